//! `mamparo run`.

mod foreground;
mod signals;
mod streams;
pub(crate) mod terminal;

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
pub(crate) use foreground::{Foreground, Outcome};
use mamparo_feedback::{Problem, Result, lap, timed};
use mamparo_home::Home;
use mamparo_image::ImageName;
use mamparo_node::Sandbox;
use mamparo_wire::task::Command;

use crate::network::{NetworkOptions, PublishedPort};
use crate::options::{CopyPair, SandboxOptions, image_name};
use crate::screen::say;
use crate::start::{remark, start};

pub(crate) const OWN_FAILURE: u8 = 125;
const LEAST_COPY_TIME: Duration = Duration::from_secs(60);

const EXIT_CODES: &str = "Exit code:
  the command's own, or 128+n if signal n ended it
  124  it timed out
  125  mamparo itself failed
  126  it could not be run
  127  it was not found";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub(crate) struct Run {
    /// An image from `mamparo image list`; one that names its registry is pulled if it is missing
    #[arg(long, value_name = "REF", default_value = "default", value_parser = image_name)]
    image: ImageName,
    #[command(flatten)]
    sandbox: SandboxOptions,
    /// The working directory [default: the image's, or else the user's home]
    #[arg(short, long, value_name = "DIR")]
    workdir: Option<OsString>,
    /// Run as root of the container, not as uid 1000
    #[arg(long)]
    sudo: bool,
    /// Give the command a terminal
    #[arg(short, long)]
    tty: bool,
    /// Copy a file, or a directory's contents, out after the command ends
    #[arg(long, value_name = "SRC:DST", value_parser = OsStringValueParser::new().try_map(CopyPair::outward))]
    copy_out: Vec<CopyPair>,
    /// Afterwards, say on stderr how long each phase took
    #[arg(long)]
    timings: bool,
    /// The program and its arguments; no shell is involved
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    argv: Vec<OsString>,
    #[command(flatten)]
    network: NetworkOptions,
    /// Reach a port of the sandbox from the host's loopback, or from ADDRESS
    #[arg(short, long, value_name = "[[ADDRESS:]HOST_PORT:]GUEST_PORT", value_parser = PublishedPort::parse)]
    publish: Vec<PublishedPort>,
}

impl Run {
    pub(crate) async fn execute(self) -> Result<u8> {
        let (code, timings) = timed(self.run_once()).await;
        if self.timings {
            say(format_args!("timings\n{timings}"));
        }
        code
    }

    async fn run_once(&self) -> Result<u8> {
        let mut listeners = Vec::new();
        for port in &self.publish {
            listeners.push(port.listen().await?);
        }
        let home = Home::locate()?.prepare()?;
        let (sandbox, _, networking) =
            start(&home, &self.image, &self.sandbox, &self.network).await?;
        listeners
            .into_iter()
            .for_each(|(listener, port)| sandbox.network().publish(listener, port));
        let code = self.run_in(&sandbox).await;
        sandbox.stop().await;
        lap("stop the sandbox");
        networking.finish().await.and(code)
    }

    async fn run_in(&self, sandbox: &Sandbox) -> Result<u8> {
        let mut foreground = Foreground::new(&self.sandbox)?;
        let outcome = foreground.run(sandbox, self.command()).await?;
        if !outcome.left_files() || self.copy_out.is_empty() {
            return Ok(outcome.code());
        }
        // HOSTILE-GUEST: whoever set a time limit does not want to wait on a slow copy for days.
        let limit =
            self.sandbox.timeout.map_or(Duration::MAX, |timeout| timeout.max(LEAST_COPY_TIME));
        let copy = tokio::time::timeout(limit, self.copy_out(sandbox, outcome.code()));
        let too_slow = |_| {
            let what = format!("copying out took over {}", humantime::format_duration(limit));
            Problem::new(what, "raise --timeout, which also limits the copy")
        };
        match foreground.unless_interrupted(copy).await {
            Ok(copied) => copied.map_err(too_slow)?,
            Err(interrupted) => Ok(interrupted.code()),
        }
    }

    fn command(&self) -> Command {
        let terminal_type = || ("TERM".into(), std::env::var_os("TERM").unwrap_or("xterm".into()));
        Command {
            argv: self.argv.clone(),
            env: self.tty.then(terminal_type).into_iter().chain(self.sandbox.env.clone()).collect(),
            workdir: self.workdir.clone(),
            as_root: self.sudo,
            as_if_by_sudo: false,
            terminal: self.tty.then(terminal::size),
        }
    }

    /// Tries every copy. A command that failed keeps its code: that is the likelier cause.
    async fn copy_out(&self, sandbox: &Sandbox, mut code: u8) -> Result<u8> {
        sandbox.end_all_tasks().await?;
        for pair in &self.copy_out {
            match sandbox.copy_out(&pair.guest, &pair.host).await {
                Ok(remarks) => remark(remarks),
                Err(problem) => {
                    say(problem);
                    code = if code == 0 { OWN_FAILURE } else { code };
                }
            }
        }
        Ok(code)
    }
}
