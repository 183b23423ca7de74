//! `mamparo fleet drain`.

use std::time::Duration;

use clap::Args;
use mamparo_api::fleet::Moved;
use mamparo_client::Client;
use mamparo_feedback::Result;

use super::Named;
use crate::options::Format;
use crate::screen::{print_json, print_table, say};

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(
    after_help = "Files move, and processes end. It exits with 1 if a sandbox is still there."
)]
pub(super) struct Drain {
    #[command(flatten)]
    named: Named,
    /// Move nothing, and wait until the sessions end by themselves
    #[arg(long, conflicts_with = "dry_run")]
    wait: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Drain {
    pub(super) async fn execute(self, client: &Client) -> Result<u8> {
        let Named { hosts, dry_run } = &self.named;
        // All of them first, or a sandbox could move to one that is next.
        self.named.cordon(client, true).await?;
        if self.wait {
            wait_until_empty(client, hosts).await?;
        }
        let mut moves = Vec::new();
        for host in hosts {
            moves.extend(
                client.drain(host, *dry_run).await?.sandboxes.into_iter().map(|it| (host, it)),
            );
        }
        let row = |(host, it): &(&String, Moved)| {
            let fate = match (&it.to, it.stopped, &it.problem) {
                _ if *dry_run => "would be moved".into(),
                (Some(to), ..) => format!("runs on {to}"),
                (None, true, None) => "stopped".into(),
                (None, true, Some(why)) => format!("stopped, and did not start again: {why}"),
                (None, false, why) => {
                    format!("still there: {}", why.as_deref().unwrap_or_default())
                }
            };
            [host.to_string(), it.project.clone(), it.sandbox.clone(), fate]
        };
        match self.format {
            Format::Json => print_json(&Vec::from_iter(moves.iter().map(|(_, moved)| moved)))?,
            Format::Text if moves.is_empty() => say("no sandbox is running there"),
            Format::Text => {
                print_table(["HOST", "PROJECT", "SANDBOX", "NOW"], moves.iter().map(row))?
            }
        }
        Ok(u8::from(!dry_run && moves.iter().any(|(_, it)| !it.stopped)))
    }
}

async fn wait_until_empty(client: &Client, names: &[String]) -> Result<()> {
    let mut before = 0;
    loop {
        let hosts =
            client.hosts().await?.hosts.into_iter().filter(|host| names.contains(&host.name));
        let left: i64 = hosts.flat_map(|host| host.tenants).map(|tenant| tenant.sessions).sum();
        if left == 0 {
            return Ok(());
        }
        if std::mem::replace(&mut before, left) != left {
            say(format_args!("sessions to wait for: {left}"));
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}
