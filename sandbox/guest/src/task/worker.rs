//! A process that has entered the container, and waits to be told its task.
//!
//! Getting that far is most of what a start costs, so one is kept [standing by](super::Standby).

use std::io;
use std::os::unix::net::UnixStream;

use mamparo_channel::{receive, send};
use mamparo_wire::setup::Furnishing;
use mamparo_wire::task::{Command, Refusal, Task, TerminalSize};

use super::stdio::Plumbing;
use super::work;
use crate::container::{Cgroup, Container};
use crate::descriptor::Descriptor;
use crate::process::Child;

/// What has to be known of a task before its process is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Pipes,
    Terminal(TerminalSize),
    /// There are the disks themselves, and the overlay with no `/proc` or `/dev` on it.
    OutsideContainer,
}

pub(super) struct Worker {
    pub(super) setting: Setting,
    pub(super) child: Child,
    pub(super) cgroup: Cgroup,
    pub(super) plumbing: Plumbing,
    line: Descriptor,
}

impl Setting {
    pub(super) fn of(task: &Task) -> Self {
        match task {
            Task::Run(Command { terminal: Some(size), .. }) => Self::Terminal(*size),
            Task::ExportRoot | Task::EndAll | Task::Freeze { .. } | Task::Settle { .. } => {
                Self::OutsideContainer
            }
            _ => Self::Pipes,
        }
    }
}

impl Worker {
    pub(super) fn hire(container: &Container, setting: Setting) -> io::Result<Self> {
        let (plumbing, streams) = match setting {
            Setting::Terminal(size) => Plumbing::terminal(container, size)?,
            _ => Plumbing::pipes()?,
        };
        let (line, far_end) = UnixStream::pair()?;
        let (line, cgroup) = (Descriptor::new(line.into())?, container.cgroups.create()?);
        let child = container.fork(|| work::run(container, &cgroup, setting, streams, far_end))?;
        Ok(Self { setting, child, cgroup, plumbing, line })
    }

    /// Also completes only once the process has nothing left to do but wait.
    pub(super) async fn furnish(&mut self, furnishing: Furnishing) -> io::Result<()> {
        send(&mut self.line, &work::Order::Furnish(furnishing)).await?;
        match receive(&mut self.line).await? {
            work::Report::Furnished(reply) => reply.into_result(),
            work::Report::Refused(refusal) => Err(io::Error::other(format!("{refusal:?}"))),
        }
    }

    /// Returns once the task is running, or with the reason why it is not.
    pub(super) async fn assign(
        &mut self,
        task: Task,
        container: &Container,
    ) -> Result<(), Refusal> {
        // A process that failed early has left its reason on the line.
        let _ = send(&mut self.line, &work::Order::Do { task, workdir: container.workdir() }).await;
        // A successful `exec` closes the line without a word.
        match receive(&mut self.line).await {
            Ok(work::Report::Refused(refusal)) => Err(refusal),
            Ok(work::Report::Furnished(_)) | Err(_) => Ok(()),
        }
    }

    /// One that has no task ends when its line closes.
    pub(super) async fn finish(self) -> io::Result<()> {
        drop(self.line);
        self.child.wait().await?;
        self.cgroup.remove()
    }
}
