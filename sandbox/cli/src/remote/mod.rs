//! `mamparo sandbox`: the sandboxes of a server.

mod blueprint;
pub(crate) mod copy;
mod exec;
mod shell;

use std::time::Duration;

pub(crate) use blueprint::Blueprint;
use clap::{Args, Subcommand};
use mamparo_api::{Sandbox, SandboxRequest};
use mamparo_client::Client;
use mamparo_feedback::{Problem, Result, printable};

use crate::options::{Format, duration};
use crate::screen::{print, print_json, print_table, say, time_of};

const TOKEN_VARIABLE: &str = "MAMPARO_TOKEN";

#[derive(Args)]
#[command(after_help = "The token is taken from MAMPARO_TOKEN.")]
pub(crate) struct Remote {
    #[command(flatten)]
    server: Server,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
pub(crate) struct Server {
    /// The server
    #[arg(long, global = true, env = "MAMPARO_URL", default_value = "http://127.0.0.1:7700")]
    url: String,
}

#[derive(Subcommand)]
enum Command {
    /// Start a sandbox, and print its name
    Create {
        /// [default: a random one]
        name: Option<String>,
        #[command(flatten)]
        blueprint: Box<Blueprint>,
        /// Keep no files when it stops
        #[arg(long)]
        ephemeral: bool,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// List the project's sandboxes
    List {
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Run a command; a sandbox that has stopped is resumed
    Exec(exec::Exec),
    /// Open a terminal
    Shell(shell::Shell),
    /// Copy a file, or a directory's contents, in or out
    Cp(copy::Cp),
    /// Show a command's output, and follow it while it runs
    Logs(exec::Logs),
    /// List the URLs of a sandbox's ports; a private one's is a link that lasts a day or two
    Ports { name: String },
    /// Stop a sandbox, keep its files as a snapshot, and print the snapshot's id
    Snapshot {
        name: String,
        /// How long after its last use it is deleted, like 7d
        #[arg(long, value_name = "DURATION", value_parser = duration)]
        expires: Option<Duration>,
    },
    /// Stop sandboxes; each keeps its files unless it is ephemeral
    Stop {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
    /// Delete sandboxes; their snapshots stay until they expire
    #[command(alias = "rm")]
    Remove {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        /// Delete those too, unless another sandbox would resume from one
        #[arg(long)]
        snapshots: bool,
    },
}

impl Server {
    pub(crate) fn client(&self) -> Result<Client> {
        self.connect_with("mamparo token create --team TEAM --project PROJECT")
    }

    /// The token has no flag, as anyone can read a command line.
    pub(crate) fn connect_with(&self, source_of_tokens: &str) -> Result<Client> {
        let token = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.trim().is_empty());
        let next_step = format!("export one from `{source_of_tokens}`");
        let unset = || Problem::new(format!("{TOKEN_VARIABLE} is not set"), next_step);
        Client::new(&self.url, &token.ok_or_else(unset)?)
    }
}

impl Remote {
    pub(crate) async fn execute(self) -> Result<u8> {
        let client = self.server.client()?;
        match self.command {
            Command::Exec(exec) => return exec.execute(&client).await,
            Command::Shell(shell) => return shell.execute(&client).await,
            Command::Cp(cp) => cp.execute(&client).await?,
            Command::Logs(logs) => logs.execute(&client).await?,
            Command::Create { name, blueprint, ephemeral, format } => {
                create(
                    &client,
                    &SandboxRequest { name, persistent: Some(!ephemeral), ..blueprint.request()? },
                    format,
                )
                .await?;
            }
            Command::List { format } => list(&client.sandboxes().await?, format)?,
            Command::Ports { name } => {
                let routes = client.get(&name).await?.routes.into_iter();
                print_table(
                    ["PORT", "URL"],
                    routes.map(|it| [it.port.to_string(), it.link.unwrap_or(it.url)]),
                )?;
            }
            Command::Snapshot { name, expires } => {
                let session = client.session(&client.resume(&name).await?.session);
                let taken = session.snapshot(expires.map(milliseconds)).await?.snapshot;
                taken.iter().try_for_each(|snapshot| print(printable(&snapshot.id)))?;
            }
            Command::Stop { names } => {
                for name in names {
                    client.session(&client.get(&name).await?.session).stop().await?;
                    say(format_args!("stopped {name}"));
                }
            }
            Command::Remove { names, snapshots } => {
                for name in names {
                    client.remove(&name, snapshots).await?;
                    say(format_args!("removed {name}"));
                }
            }
        }
        Ok(0)
    }
}

async fn create(client: &Client, request: &SandboxRequest, format: Format) -> Result<()> {
    let created = client.create(request).await?;
    if let Format::Json = format {
        return print_json(&created);
    }
    for route in &created.routes {
        say(format_args!(
            "port {} is at {}",
            route.port,
            printable(route.link.as_ref().unwrap_or(&route.url))
        ));
    }
    print(printable(&created.sandbox.name))
}

fn list(sandboxes: &[Sandbox], format: Format) -> Result<()> {
    if let Format::Json = format {
        return print_json(&sandboxes);
    }
    let row = |it: &Sandbox| {
        [
            it.name.clone(),
            it.status.to_string(),
            it.image.split('@').next().unwrap_or_default().into(),
            it.vcpus.to_string(),
            format!("{} MiB", it.memory),
            time_of(it.created_at),
            it.expires_at.map(time_of).unwrap_or_default(),
        ]
    };
    print_table(
        ["NAME", "STATUS", "IMAGE", "CPUS", "MEMORY", "CREATED", "STOPS"],
        sandboxes.iter().map(row),
    )
}

pub(crate) fn milliseconds(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}

/// `NAME=VALUE`, or `NAME` for this host's value.
fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = crate::options::variable(text.into())?;
    name.into_string().ok().zip(value.into_string().ok()).ok_or("it is not UTF-8")
}
