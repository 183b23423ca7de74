//! A session's commands. Each runs to its end whoever is listening, and is replayed from its log.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fs, io};

use mamparo_channel::{Receiver, Sender};
use mamparo_feedback::Doing;
use mamparo_protocol::{
    CommandState, Commands, Fault, FaultKind, Feed, Follow, Id, Look, Program, Run, Signal, now,
};
use mamparo_wire::task::{Command, Control, Exit, Refusal, Resource, TerminalSize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, watch};

use super::dispatch::Line;
use super::logs::{BLOCK, Decoder, KILLED, LogWriter};
use super::session::Session;
use super::{Outcome, Service, host_fault, lock, not_running};
use crate::{Controls, Ending, Process, blocking};

const MAX_RUNNING: usize = 512;
/// Less than any client waits for an answer.
const STDIN_PATIENCE: Duration = Duration::from_secs(20);
/// HOSTILE-GUEST: a signal is a few bytes, for which only a guest that reads none has no room.
const CONTROL_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Running {
    progress: watch::Sender<Progress>,
    controls: Mutex<Controls>,
    stdin: Mutex<Stdin>,
}

struct Progress {
    state: CommandState,
    logged_bytes: u64,
}

struct Stdin {
    pipe: Option<Sender>,
    written: u64,
}

impl Running {
    fn state(&self) -> CommandState {
        self.progress.borrow().state.clone()
    }

    async fn control(&self, control: Control) {
        let send = async { self.controls.lock().await.send(control).await };
        let _ = tokio::time::timeout(CONTROL_PATIENCE, send).await;
    }

    /// Returns once the command has ended and all its output is in the log.
    async fn record(
        &self,
        outputs: [Receiver; 2],
        ending: Ending,
        log: &Mutex<LogWriter>,
    ) -> Option<Exit> {
        let copy = async |mut output: Receiver, name| {
            let mut decoder = Decoder::default();
            loop {
                let bytes = output.fill_buf().await.unwrap_or_default();
                let (length, mut log) = (bytes.len(), log.lock().await);
                log.record(name, &decoder.decode(bytes)).await;
                self.progress.send_modify(|progress| progress.logged_bytes = log.length);
                output.consume(length);
                if length == 0 {
                    return;
                }
            }
        };
        let [stdout, stderr] = outputs;
        tokio::join!(copy(stdout, "stdout"), copy(stderr, "stderr"), ending.wait()).2.ok()
    }
}

impl Session {
    pub(super) async fn launch(
        &self,
        program: Program,
        terminal: Option<TerminalSize>,
    ) -> Outcome<Process> {
        let Program { name, args, env, workdir, as_root } = program;
        let command = Command {
            argv: [name.clone()].into_iter().chain(args).map(Into::into).collect(),
            env: env.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            workdir: Some(workdir.clone().into()),
            as_root,
            as_if_by_sudo: as_root,
            terminal,
        };
        self.sandbox.run(command).await.map_err(|problem| self.fault(&problem))?.map_err(|refusal| match refusal {
            Refusal::NotFound => FaultKind::NoProgram.because(format!(
                "the sandbox has no program `{name:.200}`; no shell is involved, so run a line with `sh -c`"
            )),
            Refusal::NoWorkdir(why) => FaultKind::Invalid.because(format!("could not enter {workdir}: {why}")),
            refusal => refused(&name, refusal),
        })
    }

    /// A guest that does not answer is the tenant's own doing, until it is found to have failed.
    pub(super) fn fault(&self, problem: &mamparo_feedback::Problem) -> Fault {
        match self.is_running() {
            true => FaultKind::Busy.because(format!("{}; try again", problem.what())),
            false => not_running(),
        }
    }

    fn explain(&self, exhausted: Resource) -> String {
        match exhausted {
            Resource::Memory => {
                format!("the command ran out of memory: the sandbox has {} MiB", self.memory_mib)
            }
            Resource::Processes { limit } => {
                format!("the command reached the limit of {limit} processes")
            }
            Resource::Disk => "the sandbox's disk is full".into(),
        }
    }
}

pub(super) fn refused(subject: &str, refusal: Refusal) -> Fault {
    let (kind, why) = match refusal {
        Refusal::NotFound => (FaultKind::NotFound, "it is not there".into()),
        Refusal::NoSuchFile(why) => (FaultKind::NotFound, why),
        Refusal::NotExecutable(why)
        | Refusal::NoWorkdir(why)
        | Refusal::UnusableFile(why)
        | Refusal::Other(why) => (FaultKind::Invalid, why),
    };
    kind.because(format!("{subject:.200}: {}", why.split(" (os error ").next().unwrap_or_default()))
}

impl Service {
    pub(super) async fn run(self: &Arc<Self>, request: Run) -> Outcome<CommandState> {
        let Run { session: session_id, command: id, program, timeout, has_stdin } = request;
        if let Ok((state, _)) = self.find(&session_id, &id) {
            return Ok(state);
        }
        let session = self.running(&session_id)?;
        let _recording = session.recorders.token();
        if session.recorders.len() > MAX_RUNNING {
            let why = format!("the sandbox is at its limit of {MAX_RUNNING} commands at once");
            return Err(FaultKind::Busy.because(why));
        }
        // Output stops at the limit itself, so that there is still room to run what mends that.
        if session.log_bytes.load(Relaxed) > 2 * self.terms.max_session_log_bytes {
            return Err(FaultKind::Invalid
                .because("the session has run too many commands; stop the sandbox and resume it"));
        }
        let (name, args, workdir) =
            (program.name.clone(), program.args.clone(), program.workdir.clone());
        let state = CommandState {
            id: id.clone(),
            name,
            args,
            workdir,
            started_at: now(),
            exit_code: None,
            duration_ms: None,
        };
        // Before it runs: a client repeats a request that fails for the host's sake.
        let open_log = || {
            fs::create_dir_all(self.depot.logs.directory(&session_id))?;
            fs::File::create(self.depot.logs.log(&session_id, &id))
        };
        let log = open_log().doing("make a command's log").map_err(host_fault)?;
        let log = Mutex::new(LogWriter::new(log, session.log_bytes.clone(), &self.terms));
        let (began, launched) = (Instant::now(), session.launch(program, None).await);
        let Process { mut stdin, stdout, stderr, controls, ending } = launched
            .inspect_err(|_| drop(fs::remove_file(self.depot.logs.log(&session_id, &id))))?;
        if !has_stdin {
            stdin.finish();
        }
        let running = Arc::new(Running {
            progress: watch::Sender::new(Progress { state: state.clone(), logged_bytes: 0 }),
            controls: Mutex::new(controls),
            stdin: Mutex::new(Stdin { pipe: has_stdin.then_some(stdin), written: 0 }),
        });
        lock(&session.commands).insert(id.clone(), running.clone());
        session.log_bytes.fetch_add(self.save(&session_id, &state) + BLOCK, Relaxed);

        let (service, recorders) = (self.clone(), session.recorders.clone());
        recorders.spawn(async move {
            let time_out = async {
                tokio::time::sleep(timeout.unwrap_or(Duration::MAX)).await;
                running.control(Control::Kill).await;
                std::future::pending().await
            };
            let exit = tokio::select! {
                exit = running.record([stdout, stderr], ending, &log) => exit,
                never = time_out => never,
            };
            let mut log = log.into_inner();
            if let Some(exhausted) = exit.and_then(|exit| exit.exhausted) {
                log.remark(&session.explain(exhausted)).await;
            }
            let exit_code = Some(exit.map_or(KILLED, |exit| exit.status.shell_code()));
            let state = CommandState {
                exit_code,
                duration_ms: Some(began.elapsed().as_millis() as i64),
                ..running.state()
            };
            service.save(&session_id, &state);
            running.progress.send_replace(Progress { state, logged_bytes: log.length });
            lock(&session.commands).remove(&id);
        });
        Ok(state)
    }

    fn save(&self, session: &Id, state: &CommandState) -> u64 {
        let saved = self.depot.logs.save(session, state);
        saved
            .inspect_err(|error| tracing::error!(%error, "could not record a command"))
            .unwrap_or(0)
    }

    fn find(&self, session: &Id, command: &Id) -> Outcome<(CommandState, Option<Arc<Running>>)> {
        let live = lock(&self.sessions)
            .get(session)
            .and_then(|it| lock(&it.commands).get(command).cloned());
        let state =
            live.as_deref().map(Running::state).or_else(|| self.depot.logs.load(session, command));
        let unknown = || {
            FaultKind::NotFound.because("the session has no such command, or its logs have expired")
        };
        Ok((state.ok_or_else(unknown)?, live))
    }

    pub(super) async fn commands(
        self: &Arc<Self>,
        Commands { session }: Commands,
    ) -> Outcome<Vec<CommandState>> {
        let service = self.clone();
        let list = move || {
            let ids = service.depot.logs.newest(&session).into_iter();
            let mut states: Vec<_> =
                ids.filter_map(|id| Some(service.find(&session, &id).ok()?.0)).collect();
            states.sort_by_key(|state| Reverse(state.started_at));
            Ok(states)
        };
        blocking(list).await.map_err(host_fault)
    }

    pub(super) async fn look(&self, request: Look) -> Outcome<CommandState> {
        let (state, live) = self.find(&request.session, &request.command)?;
        let Some(running) = live.filter(|_| request.waits_for_end) else { return Ok(state) };
        let _ = running.progress.subscribe().wait_for(|it| it.state.exit_code.is_some()).await;
        Ok(running.state())
    }

    pub(super) async fn follow(
        &self,
        Follow { session, command }: Follow,
        line: &mut Line,
    ) -> io::Result<()> {
        let Some((_, live)) = line.accept::<Follow, _>(self.find(&session, &command)).await? else {
            return Ok(());
        };
        let file = tokio::fs::File::open(self.depot.logs.log(&session, &command)).await?;
        let (mut log, sender) = (BufReader::with_capacity(64 << 10, file), &mut line.0.sender);
        let Some(running) = live else {
            return tokio::io::copy_buf(&mut log, sender).await.map(drop);
        };
        let (mut progress, mut sent) = (running.progress.subscribe(), 0);
        loop {
            let (logged, has_ended) = {
                let now = progress.borrow_and_update();
                (now.logged_bytes, now.state.exit_code.is_some())
            };
            sent += tokio::io::copy_buf(&mut (&mut log).take(logged - sent), sender).await?;
            if has_ended {
                return Ok(());
            }
            tokio::select! {
                _ = progress.changed() => {}
                closed = sender.closed() => return closed,
            }
        }
    }

    /// To its process group, as a terminal would send it, so that a script's children go too.
    pub(super) async fn signal(&self, request: Signal) -> Outcome<CommandState> {
        let (state, live) = self.find(&request.session, &request.command)?;
        if let Some(running) = live {
            running.control(Control::SignalGroup(request.number)).await;
        }
        Ok(state)
    }

    pub(super) async fn feed(&self, request: Feed) -> Outcome<(CommandState, u64)> {
        let Feed { session, command, bytes, offset, closes } = request;
        let closed = || {
            FaultKind::NoStdin
                .because("the command has ended, or its stdin is closed or was never attached")
        };
        let running = self.find(&session, &command)?.1.ok_or_else(closed)?;
        let Stdin { pipe, written } = &mut *running.stdin.lock().await;
        let Some(repeated) = written.checked_sub(offset.unwrap_or(*written)) else {
            return Err(FaultKind::Invalid
                .because(format!("the offset is past the {written} bytes that were written")));
        };
        let mut rest = bytes.get(repeated as usize..).unwrap_or_default();
        if pipe.is_none() && !(closes && rest.is_empty()) {
            return Err(closed());
        }
        let deadline = tokio::time::Instant::now() + STDIN_PATIENCE;
        while let Some(pipe) = pipe.as_mut().filter(|_| !rest.is_empty()) {
            let stalled = FaultKind::StdinStalled { written: *written };
            let wrote = tokio::time::timeout_at(deadline, pipe.write(rest)).await;
            let length = wrote
                .map_err(|_| stalled.because("the command is not reading its stdin"))?
                .map_err(|_| closed())?;
            (*written, rest) = (*written + length as u64, &rest[length..]);
        }
        if let Some(mut pipe) = pipe.take_if(|_| closes) {
            pipe.finish();
        }
        Ok((running.state(), *written))
    }
}
