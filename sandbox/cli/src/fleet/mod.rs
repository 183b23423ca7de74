//! `mamparo fleet`: the operator's commands, for many hosts or for one.

mod containing;
mod draining;
pub(crate) mod identity;
mod showing;
mod stocking;

use clap::{Args, Subcommand};
use mamparo_feedback::Result;

use crate::options::Format;
use crate::remote::Server;
use crate::screen::{print_json, say};

#[derive(Args)]
#[command(
    after_help = "An operator's token is taken from MAMPARO_TOKEN. docs/fleet.md has the rest."
)]
pub(crate) struct Fleet {
    #[command(flatten)]
    server: Server,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the hosts, with what they run and for whom
    Hosts {
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Give hosts no new sessions
    Cordon(Named),
    /// Give them new sessions again
    Uncordon(Named),
    /// Cordon hosts, save their sandboxes, and start those again elsewhere
    Drain(draining::Drain),
    /// Freeze guests, cut their network and withdraw their secrets; their disks are kept
    Contain(containing::Contain),
    /// Undo a containment
    Release(containing::Release),
    /// List the tenants, sandboxes and names of secrets that were on a host
    BlastRadius(containing::Blast),
    /// Print the fleet as an estate, for `mamparo-studio import`
    Describe,
    /// Add a host, and write the file by which it is known
    Enrol(identity::Enrol),
    /// Record that hosts have been wiped, so that any project may have them once they are enrolled
    Rebuilt(Named),
    /// Take a host out of the fleet, once it is recorded as rebuilt
    Remove { host: String },
    /// Push, list and remove the fleet's images; on a control
    Image(stocking::Image),
    /// Copy the single server in MAMPARO_HOME into the fleet; on a control
    Adopt(stocking::Adopt),
}

#[derive(Args)]
struct Named {
    #[arg(value_name = "HOST", required = true)]
    hosts: Vec<String>,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
}

impl Fleet {
    pub(crate) async fn execute(self) -> Result<u8> {
        let client = || self.server.connect_with("mamparo token create --operator");
        match self.command {
            Command::Drain(drain) => return drain.execute(&client()?).await,
            Command::Contain(contain) => return contain.execute(&client()?).await,
            Command::Release(release) => return release.execute(&client()?).await,
            Command::Hosts { format } => showing::hosts(&client()?.hosts().await?, format)?,
            Command::Cordon(named) => named.cordon(&client()?, true).await?,
            Command::Uncordon(named) => named.cordon(&client()?, false).await?,
            Command::BlastRadius(blast) => blast.execute(&client()?).await?,
            Command::Describe => print_json(&client()?.estate().await?)?,
            Command::Enrol(enrol) => enrol.execute(&client()?).await?,
            Command::Rebuilt(named) => {
                for host in &named.hosts {
                    client()?.mark_rebuilt(host, named.dry_run).await?;
                    named.report(host, "recorded as rebuilt");
                }
            }
            Command::Remove { host } => {
                client()?.remove_host(&host).await?;
                say(format_args!("removed {host}"));
            }
            Command::Image(image) => image.execute().await?,
            Command::Adopt(adopt) => adopt.execute().await?,
        }
        Ok(0)
    }
}

impl Named {
    async fn cordon(&self, client: &mamparo_client::Client, is_cordoned: bool) -> Result<()> {
        for host in &self.hosts {
            client.cordon(host, is_cordoned, self.dry_run).await?;
            self.report(host, if is_cordoned { "cordoned" } else { "no longer cordoned" });
        }
        Ok(())
    }

    fn report(&self, host: &str, state: &str) {
        say(format_args!("{host} {} {state}", if self.dry_run { "would be" } else { "is" }));
    }
}
