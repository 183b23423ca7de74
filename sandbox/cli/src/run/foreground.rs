//! Stands in for a command that runs in a sandbox: its streams, signals and exit are ours.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use mamparo_feedback::{Problem, Result, lap, printable};
use mamparo_node::{Controls, Process, Sandbox, Size};
use mamparo_wire::task::{Command, Control, Exit, Refusal, Resource, Status};

use super::signals::{self, Signals};
use super::{streams, terminal};
use crate::options::SandboxOptions;
use crate::screen::say;

/// How long a guest has to confirm a kill and hand over the last output.
const KILL_GRACE: Duration = Duration::from_secs(2);
/// HOSTILE-GUEST: above all that two pipes and two streams can hold when a command ends.
const MAX_LAST_OUTPUT: u64 = 8 << 20;

pub(crate) struct Foreground {
    signals: Signals,
    timeout: Option<Duration>,
    size: Size,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Ended(Status),
    TimedOut,
    NotExecutable,
    NotFound,
    /// A signal came when there was no command to pass it to.
    Interrupted(u8),
}

impl Outcome {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Ended(status) => status.shell_code(),
            Self::TimedOut => 124,
            Self::NotExecutable => 126,
            Self::NotFound => 127,
            Self::Interrupted(signal) => Status::Signal(signal).shell_code(),
        }
    }

    pub(super) fn left_files(self) -> bool {
        matches!(self, Self::Ended(_) | Self::TimedOut)
    }
}

impl Foreground {
    /// From here on, signals no longer end this process by themselves.
    pub(crate) fn new(options: &SandboxOptions) -> Result<Self> {
        Ok(Self { signals: Signals::catch()?, timeout: options.timeout, size: options.size() })
    }

    /// Says on stderr whatever the command cannot say for itself.
    pub(crate) async fn run(&mut self, sandbox: &Sandbox, command: Command) -> Result<Outcome> {
        let process = match self.unless_interrupted(sandbox.run(command.clone())).await {
            Ok(launched) => launched?,
            Err(interrupted) => return Ok(interrupted),
        };
        let process = match process {
            Ok(process) => process,
            Err(refusal) => return explain_refusal(refusal, &command),
        };
        lap("launch the command");
        let raw_mode = command.terminal.and_then(|_| terminal::RawMode::enter());
        let attended = self.attend(sandbox, process, command.terminal.is_some()).await;
        drop(raw_mode);
        lap("run the command");

        let (outcome, exhausted) = attended?;
        if let (Outcome::TimedOut, Some(timeout)) = (outcome, self.timeout) {
            let what =
                format!("the command was killed after {}", humantime::format_duration(timeout));
            say(Problem::new(what, "if it needs longer, raise --timeout"));
        }
        if let Some(resource) = exhausted {
            say(explain_exhaustion(resource, self.size));
        }
        Ok(outcome)
    }

    pub(crate) async fn unless_interrupted<T>(
        &mut self,
        work: impl Future<Output = T>,
    ) -> Result<T, Outcome> {
        tokio::select! {
            done = work => Ok(done),
            signal = self.signals.next_fatal() => Err(Outcome::Interrupted(signal)),
        }
    }

    async fn attend(
        &mut self,
        sandbox: &Sandbox,
        process: Process,
        has_terminal: bool,
    ) -> Result<(Outcome, Option<Resource>)> {
        let Process { stdin, stdout, stderr, mut controls, ending } = process;
        streams::relay_stdin(stdin);
        let backlog = Arc::new(streams::Backlog::default());
        let mut output = pin!(streams::relay_output(sandbox, stdout, stderr, backlog.clone()));
        let mut ending = pin!(ending.wait());
        let mut deadline = pin!(tokio::time::sleep(self.timeout.unwrap_or(Duration::MAX)));

        let (mut exit, mut is_output_done) = (None, false);
        let (mut written_at_exit, mut written_at_look) = (0, 0);
        loop {
            if let (Some(Exit { status, exhausted }), true) = (exit, is_output_done) {
                return Ok((Outcome::Ended(status), exhausted));
            }
            tokio::select! {
                ended = &mut ending, if exit.is_none() => (exit, written_at_exit) = (Some(ended?), backlog.written()),
                relayed = &mut output, if !is_output_done => is_output_done = relayed.map(|()| true)?,
                signal = self.signals.next() => match exit {
                    None => pass_on(signal, &mut controls, has_terminal).await,
                    Some(_) if signals::is_fatal(signal) => return Ok((Outcome::Interrupted(signal as u8), None)),
                    Some(_) => {}
                },
                // The host keeps this time, so a guest cannot stretch it.
                () = &mut deadline => {
                    let written = backlog.written();
                    let has_flowed = written - std::mem::replace(&mut written_at_look, written) >= 64 << 10;
                    let is_draining = backlog.is_waiting_for_reader() || has_flowed;
                    if exit.is_none() || !is_draining || written - written_at_exit > MAX_LAST_OUTPUT {
                        break;
                    }
                    // The command ended in time, and only our reader is late.
                    deadline.set(tokio::time::sleep(KILL_GRACE));
                }
            }
        }
        let _ = tokio::time::timeout(KILL_GRACE, async {
            controls.send(Control::Kill).await;
            if !is_output_done {
                let _ = output.await;
            }
        })
        .await;
        Ok((Outcome::TimedOut, None))
    }
}

async fn pass_on(signal: i32, controls: &mut Controls, has_terminal: bool) {
    let control = match signal {
        libc::SIGWINCH if has_terminal => Control::Resize(terminal::size()),
        // The command leads its own session, where the kernel ignores a plain Ctrl-Z.
        libc::SIGTSTP => Control::SignalGroup(libc::SIGSTOP),
        // A terminal sends these to a whole job.
        libc::SIGINT | libc::SIGQUIT | libc::SIGHUP | libc::SIGCONT | libc::SIGWINCH => {
            Control::SignalGroup(signal)
        }
        _ => Control::SignalProcess(signal),
    };
    // A guest that has stopped listening must not hold up the time limit.
    let _ = tokio::time::timeout(KILL_GRACE, controls.send(control)).await;
    if signal == libc::SIGTSTP {
        signals::suspend().await;
    }
}

fn explain_refusal(refusal: Refusal, command: &Command) -> Result<Outcome> {
    let program = printable(&command.argv[0].to_string_lossy());
    match refusal {
        Refusal::NotFound => {
            let next_step = match program.contains(' ') {
                true => "for a shell line, write `-- sh -c '...'`",
                false => {
                    "check its name and, for a script, its #! line; or choose an --image that has it"
                }
            };
            say(Problem::new(format!("{program}: command not found in the sandbox"), next_step));
            Ok(Outcome::NotFound)
        }
        Refusal::NotExecutable(reason) => {
            let next_step =
                "check that it is an x86-64 program or a script, with execute permission";
            say(Problem::new(format!("{program}: {reason}"), next_step));
            Ok(Outcome::NotExecutable)
        }
        Refusal::NoWorkdir(reason) => {
            let directory =
                command.workdir.as_deref().unwrap_or("the image's working directory".as_ref());
            let what = format!("could not enter {} in the sandbox: {reason}", directory.display());
            Err(Problem::new(
                what,
                "give -w a directory that the image has, or that --copy-in makes",
            ))
        }
        Refusal::NoSuchFile(reason) | Refusal::UnusableFile(reason) | Refusal::Other(reason) => {
            Err(Problem::new(
                format!("the guest could not start {program}: {reason}"),
                "give the sandbox more --memory",
            ))
        }
    }
}

fn explain_exhaustion(resource: Resource, size: Size) -> Problem {
    match resource {
        Resource::Memory => Problem::new(
            format!("the command ran out of memory: the sandbox has {} MiB", size.memory_mib),
            "give it more with --memory",
        ),
        Resource::Processes { limit } => Problem::new(
            format!("the command reached the sandbox's limit of {limit} processes and threads"),
            "if it is no fork bomb, give it more --memory, with which the limit grows",
        ),
        Resource::Disk => Problem::new(
            format!("the sandbox's disk is full: it has {} GiB", size.disk_gib),
            "give it more with --disk",
        ),
    }
}
