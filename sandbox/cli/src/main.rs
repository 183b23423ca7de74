//! The `mamparo` command.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
compile_error!("mamparo runs on x86-64 Linux");

mod backup;
mod doctor;
mod fleet;
mod image;
mod mcp;
mod network;
mod options;
mod remote;
mod run;
mod screen;
mod selftest;
mod serve;
mod setup;
mod start;
mod text_file;
mod token;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use mamparo_control::{CONTROL, Clerk};
use mamparo_feedback::{Doing, Result};
use mamparo_gateway::{DIALLER, GATEWAY};
use mamparo_image::Converter;
use mamparo_jail::helper::{self, Helper};
use mamparo_node::Extractor;

/// Run untrusted code in a container inside a microVM.
#[derive(Parser)]
#[command(name = "mamparo", version, max_term_width = 100)]
#[command(after_help = "Start with:\n  mamparo run -- python3 -c 'print(6 * 7)'")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run one command in a new sandbox, as if it were a local process
    Run(Box<run::Run>),
    /// Serve sandboxes to many tenants, over Vercel Sandbox's API
    Serve(serve::Serve),
    /// Create, list and revoke API tokens
    Token(token::Tokens),
    /// See, drain and contain a server's hosts, and describe them for the studio
    Fleet(Box<fleet::Fleet>),
    /// Use the sandboxes of a server
    Sandbox(Box<remote::Remote>),
    /// Give an AI agent a sandbox on a server, over the Model Context Protocol
    Mcp(Box<mcp::Mcp>),
    /// Copy the server's store, disks and secrets key into a new directory
    Backup(backup::Backup),
    /// Bring a backup into a home that has never served
    Restore(backup::Restore),
    /// Pull, import, build, list and remove images
    #[command(subcommand)]
    Image(image::ImageCommand),
    /// Say which engine and confinement this host gets, and what it lacks
    Doctor(doctor::Doctor),
    /// Install what this host lacks, after asking; then fetch the kernel and the default image
    Setup(setup::Setup),
    /// Check the isolation on this host with real sandboxes, and measure their start and their cost
    Selftest(selftest::Selftest),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let subcommand = std::env::args_os().nth(1).unwrap_or_default();
    // Every other code of `run` belongs to the command in the sandbox.
    let (usage_error, failure) = match subcommand.to_str() {
        Some(Converter::NAME) => return helper::serve::<Converter>(),
        Some(Extractor::NAME) => return helper::serve::<Extractor>(),
        Some(role @ (GATEWAY | DIALLER)) => return mamparo_gateway::serve(role),
        Some(Clerk::NAME) => return helper::serve::<Clerk>(),
        Some(CONTROL) => {
            serve::start_logging();
            return mamparo_control::serve();
        }
        Some("sandbox") if std::env::args_os().any(|word| word == "exec" || word == "shell") => {
            (run::OWN_FAILURE, run::OWN_FAILURE)
        }
        Some("run") => (run::OWN_FAILURE, run::OWN_FAILURE),
        _ => (2, 1),
    };
    let code = match Cli::try_parse() {
        Ok(cli) => execute(cli.command).unwrap_or_else(|problem| {
            screen::say(problem);
            failure
        }),
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { usage_error } else { 0 }
        }
    };
    ExitCode::from(code)
}

fn execute(command: Command) -> Result<u8> {
    let mut builder = match command {
        Command::Serve(_) => tokio::runtime::Builder::new_multi_thread(),
        _ => tokio::runtime::Builder::new_current_thread(),
    };
    let runtime = builder.enable_all().build().doing("start")?;
    let code = runtime.block_on(async {
        match command {
            Command::Run(run) => run.execute().await,
            Command::Serve(serve) => serve.execute().await.map(|()| 0),
            Command::Token(token) => token.execute().map(|()| 0),
            Command::Fleet(fleet) => fleet.execute().await,
            Command::Sandbox(remote) => remote.execute().await,
            Command::Mcp(mcp) => mcp.execute().await.map(|()| 0),
            Command::Backup(backup) => backup.execute().map(|()| 0),
            Command::Restore(restore) => restore.execute().map(|()| 0),
            Command::Image(image) => image.execute().await.map(|()| 0),
            Command::Doctor(doctor) => doctor.execute().await,
            Command::Selftest(selftest) => selftest.execute().await,
            Command::Setup(setup) => setup.execute().await.map(|()| 0),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "mamparo", &mut script);
                screen::print(String::from_utf8_lossy(&script).trim_end()).map(|()| 0)
            }
        }
    });
    // A thread may still be blocked on our stdin or stdout.
    runtime.shutdown_background();
    code
}
