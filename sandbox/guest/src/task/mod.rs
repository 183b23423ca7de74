//! One task, from the host's request to the report of its end.

mod files;
mod limits;
mod standby;
mod stdio;
mod trust;
mod warm;
mod work;
mod worker;

use std::io;
use std::pin::pin;
use std::time::Duration;

use mamparo_channel::{Receiver, Stream, receive, send};
use mamparo_wire::setup::Furnishing;
use mamparo_wire::task::{Control, Event, Exit, Task};
use rustix::process::Pid;

use crate::checked;
use crate::container::{Cgroup, Container};
use crate::process::Child;
use limits::Watch;
pub(crate) use standby::Standby;
use stdio::Terminal;
use worker::{Setting, Worker};

/// Long enough for a task's last words to reach the host, as a fork holds up all else.
const BEFORE_REFILL: Duration = Duration::from_millis(2);

/// Where tasks are done.
pub(crate) struct Workshop {
    pub(crate) container: Container,
    pub(crate) standby: Standby,
}

impl Workshop {
    pub(crate) async fn supervise(
        &self,
        task: Task,
        Stream { mut sender, mut receiver, .. }: Stream,
        pipes: [Stream; 3],
    ) -> io::Result<()> {
        let mut worker = match self.find_worker(&task).await {
            Ok(worker) => worker,
            Err(error) => return send(&mut sender, &Event::Refused(work::failed(error))).await,
        };
        let assigned = worker.assign(task, &self.container).await;
        let Worker { child, cgroup, plumbing, setting, .. } = worker;
        let last_event = match assigned {
            Err(refusal) => child.wait().await.map(|_| Event::Refused(refusal))?,
            Ok(()) => {
                let (relays, terminal) = plumbing.relay(pipes);
                // If the host has left, `obey` notices and ends the task.
                let _ = send(&mut sender, &Event::Started).await;
                let exit = attend(&child, &cgroup, &mut receiver, terminal).await?;
                relays.finish();
                Event::Ended(exit)
            }
        };
        let _ = send(&mut sender, &last_event).await;
        sender.finish();
        if setting == Setting::Pipes {
            tokio::time::sleep(BEFORE_REFILL).await;
            self.standby.refill(&self.container);
        }
        loop {
            // Waiting first keeps this work from delaying the report.
            tokio::time::sleep(Duration::from_secs(2)).await;
            match cgroup.remove() {
                Err(error) if error.kind() == io::ErrorKind::ResourceBusy => {}
                removed => return removed,
            }
        }
    }

    /// The standby does it, and goes on waiting for a task.
    pub(crate) async fn furnish(&self, furnishing: Furnishing) -> io::Result<()> {
        let mut worker = self.standby.take(&self.container, Setting::Pipes).await?;
        let outcome = worker.furnish(furnishing).await;
        self.standby.put_back(worker).await;
        outcome
    }

    async fn find_worker(&self, task: &Task) -> io::Result<Worker> {
        if matches!(task, Task::EndAll | Task::ExportRoot | Task::Settle { .. }) {
            self.standby.dismiss().await;
            self.container.cgroups.kill_all()?;
        }
        self.standby.take(&self.container, Setting::of(task)).await
    }
}

async fn attend(
    child: &Child,
    cgroup: &Cgroup,
    controls: &mut Receiver,
    terminal: Option<Terminal>,
) -> io::Result<Exit> {
    let mut watch = Watch::new(cgroup, terminal.is_some());
    let mut obeying = pin!(obey(controls, child.pid, cgroup, terminal));
    let status = tokio::select! {
        status = child.wait() => status?,
        () = async { tokio::select! { () = &mut obeying => (), () = watch.overrun() => () } } => {
            cgroup.kill()?;
            child.wait().await?
        }
    };
    Ok(Exit { status, exhausted: watch.verdict(status) })
}

/// Carries out the host's controls. Returns when the host has given the task up.
async fn obey(controls: &mut Receiver, pid: Pid, cgroup: &Cgroup, terminal: Option<Terminal>) {
    let pid = pid.as_raw_pid();
    // SAFETY: `kill` touches no memory. The pid is still ours, as nobody has waited for it.
    let signal = |target, signal| checked(unsafe { libc::kill(target, signal) });
    while let Ok(control) = receive(controls).await {
        // The process may have ended a moment ago, which is no reason to stop listening.
        let _ = match control {
            Control::SignalProcess(number) => signal(pid, number),
            Control::SignalGroup(number) => signal(-pid, number),
            Control::Kill => cgroup.kill(),
            Control::Resize(size) => terminal.as_ref().map_or(Ok(()), |tty| tty.resize(size)),
        };
    }
}
