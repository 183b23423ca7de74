//! The agent: PID 1 of a sandbox's microVM.
//!
//! It prepares one container, runs the host's tasks in it and carries its connections. It has a
//! single thread, which is what lets a forked child run ordinary Rust before it calls `exec`.
//!
//! The host does not trust any of this (HOSTILE-GUEST). The container is a second wall: it keeps
//! a command away from the channels and from most of the guest's kernel.

#![allow(unsafe_code)]

mod balloon;
mod boot;
mod container;
mod descriptor;
mod fresh;
mod network;
mod port;
mod process;
mod session;
mod stand_in;
mod task;

use std::process::ExitCode;
use std::{fmt, io};

use mamparo_wire::setup::Reply;
#[doc(hidden)]
pub use {
    port::Port,
    stand_in::{StandIn, stand_in},
};

pub fn main() -> ExitCode {
    as_init(async {
        let [commands, egress] = port::sources().context("listening for the host")?;
        network::start(egress).await.context("preparing the network")?;
        session::run(commands).await
    })
}

fn as_init(work: impl Future<Output = io::Result<()>>) -> ExitCode {
    // PID 1 of a container is not the guest's: only the kernel starts a program as `/init`.
    if std::process::id() != 1 || std::env::args_os().next().is_none_or(|name| name != "/init") {
        eprintln!("mamparo-agent runs inside a sandbox's microVM. You want `mamparo run`.");
        return ExitCode::FAILURE;
    }
    if let Err(error) = run(work) {
        eprintln!("agent: {error}");
    }
    // An exit would bury that line under the kernel's panic.
    let _ = rustix::termios::tcdrain(io::stderr());
    let _ = rustix::system::reboot(rustix::system::RebootCommand::Restart);
    ExitCode::FAILURE
}

fn run(work: impl Future<Output = io::Result<()>>) -> io::Result<()> {
    boot::prepare_system()?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}

/// Says what was being attempted when a system call failed.
trait Context<T> {
    fn context(self, action: impl fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn context(self, action: impl fmt::Display) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("{action}: {error}"))
        })
    }
}

fn reply(outcome: io::Result<()>) -> Reply {
    outcome.map_or_else(|error| Reply::Failed(error.to_string()), |()| Reply::Done)
}

/// Turns the C convention for failure into a `Result`.
fn checked(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
