//! `mamparo fleet drain`.

use std::time::Duration;

use clap::Args;
use mamparo_api::fleet::{DrainRequest, Moved};
use mamparo_client::Client;
use mamparo_feedback::Result;

use super::Named;
use crate::options::Format;
use crate::screen::{print_json, print_table, say};

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(
    after_help = "Files move, and processes end. It exits with 1 if a sandbox could not move."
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
        let request = DrainRequest { dry_run: *dry_run, along_with: hosts.clone() };
        let (mut moves, mut failure) = (Vec::new(), Ok(()));
        for host in hosts {
            match client.drain(host, &request).await {
                Ok(reply) => moves.extend(reply.sandboxes.into_iter().map(|it| (host, it))),
                // The others are still drained, and what has moved is still shown.
                Err(problem) => failure = failure.and(Err(problem.within(host))),
            }
        }
        let row = |(host, it): &(&String, Moved)| {
            [host.to_string(), it.project.clone(), it.sandbox.clone(), fate(it, *dry_run)]
        };
        match self.format {
            Format::Json => print_json(&Vec::from_iter(moves.iter().map(|(_, moved)| moved)))?,
            Format::Text if !moves.is_empty() => {
                print_table(["HOST", "PROJECT", "SANDBOX", "NOW"], moves.iter().map(row))?
            }
            Format::Text if failure.is_ok() => say("no sandbox is running there"),
            Format::Text => {}
        }
        failure.map(|()| u8::from(moves.iter().any(|(_, it)| it.problem.is_some())))
    }
}

fn fate(Moved { to, stopped, problem, .. }: &Moved, is_dry_run: bool) -> String {
    let what = match (to, stopped, is_dry_run) {
        (Some(to), _, false) => format!("runs on {to}"),
        (Some(to), _, true) => format!("would run on {to}"),
        (None, true, false) => "stopped".into(),
        (None, true, true) => "would be stopped".into(),
        (None, false, false) => "still there".into(),
        (None, false, true) => "would stay".into(),
    };
    problem.iter().fold(what, |what, why| format!("{what}: {why}"))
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
