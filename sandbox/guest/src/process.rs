//! Child processes of the agent.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::panic::{AssertUnwindSafe, catch_unwind};

use mamparo_wire::task::Status;
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, pidfd_open, pidfd_send_signal, waitid,
};
use rustix::thread::{UnshareFlags, unshare_unsafe};
use tokio::io::unix::AsyncFd;

use crate::descriptor::register;
use crate::{Context, checked};

pub(crate) struct Child {
    pub(crate) pid: Pid,
    handle: AsyncFd<OwnedFd>,
}

/// Runs `body` in a copy of the agent, which then exits with the code that `body` returns.
pub(crate) fn fork(body: impl FnOnce() -> i32) -> io::Result<Child> {
    // SAFETY: the agent has one thread, so the child inherits no lock that is held.
    let pid = unsafe { libc::fork() };
    checked(pid)?;
    let Some(pid) = Pid::from_raw(pid) else {
        let code = catch_unwind(AssertUnwindSafe(body)).unwrap_or(libc::EXIT_FAILURE);
        // SAFETY: ends the child without running destructors that belong to the agent.
        unsafe { libc::_exit(code) }
    };
    Ok(Child { pid, handle: register(pidfd_open(pid, PidfdFlags::empty())?)? })
}

/// In a forked child: closes the channels, and all else but the standard streams and `keep`.
pub(crate) fn close_inherited(keep: impl AsFd) -> io::Result<()> {
    let keep = keep.as_fd().as_raw_fd() as u32;
    for (first, last) in [(3, keep - 1), (keep + 1, u32::MAX)] {
        if first <= last {
            // SAFETY: the child never returns to the code that owns these descriptors.
            checked(unsafe { libc::syscall(libc::SYS_close_range, first, last, 0) })?;
        }
    }
    Ok(())
}

pub(crate) fn unshare(namespaces: UnshareFlags) -> io::Result<()> {
    // SAFETY: the danger lies in unsharing the descriptor table, and these are only namespaces.
    unsafe { unshare_unsafe(namespaces) }.context("making namespaces")
}

impl Child {
    /// It has neither ended nor been stopped.
    pub(crate) fn is_untouched(&self) -> bool {
        let changes = WaitIdOptions::EXITED | WaitIdOptions::STOPPED;
        let options = changes | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(waitid(WaitId::PidFd(self.as_fd()), options), Ok(None))
    }

    pub(crate) fn kill(&self) -> io::Result<()> {
        Ok(pidfd_send_signal(self, Signal::KILL)?)
    }

    /// Safe to cancel.
    pub(crate) async fn wait(&self) -> io::Result<Status> {
        self.handle.readable().await?.retain_ready();
        let status = waitid(WaitId::PidFd(self.as_fd()), WaitIdOptions::EXITED)?;
        let status = status.ok_or_else(|| io::Error::other("a child ended without a status"))?;
        Ok(match status.terminating_signal() {
            Some(signal) => Status::Signal(signal as u8),
            None => Status::Code(status.exit_status().unwrap_or_default() as u8),
        })
    }
}

impl AsFd for Child {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.handle.as_fd()
    }
}
