use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rustix::fs::{self, Mode, OFlags, ResolveFlags};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, pidfd_send_signal, waitid};
use tokio::sync::Notify;

use crate::cgroup::Cgroup;

/// A running child. Dropping it kills it and all its descendants.
pub struct Child {
    pid: Pid,
    shared: Arc<Shared>,
}

/// Signals a child without owning it. Once the child has ended, it does nothing.
#[derive(Clone)]
pub struct Leash(Arc<Shared>);

/// The keeper thread's hold on a child.
pub(crate) struct Reaper(Arc<Shared>, Option<Cgroup>);

struct Shared {
    pidfd: OwnedFd,
    status: OnceLock<ExitStatus>,
    outgrew_its_quota: AtomicBool,
    ended: Notify,
}

impl Child {
    pub(crate) fn new(pid: Pid, pidfd: OwnedFd, cgroup: Option<Cgroup>) -> (Self, Reaper) {
        let shared = Arc::new(Shared {
            pidfd,
            status: OnceLock::new(),
            outgrew_its_quota: AtomicBool::new(false),
            ended: Notify::new(),
        });
        (Self { pid, shared: shared.clone() }, Reaper(shared, cgroup))
    }

    pub fn pid(&self) -> u32 {
        self.pid.as_raw_pid().unsigned_abs()
    }

    /// Opens a file as the child sees it. No link is followed, as the child may have made it.
    pub fn open(&self, path: &str, flags: OFlags) -> io::Result<OwnedFd> {
        let root = fs::open(
            format!("/proc/{}/root", self.pid),
            OFlags::PATH | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        // Its number is still its own only if it had not been reaped by then.
        pidfd_send_signal(&self.shared.pidfd, Signal::CONT)?;
        let resolve = ResolveFlags::IN_ROOT | ResolveFlags::NO_SYMLINKS;
        Ok(fs::openat2(root, path, flags | OFlags::CLOEXEC, Mode::empty(), resolve)?)
    }

    /// Once it has ended: whether its cgroup's memory limit was why.
    pub fn outgrew_its_quota(&self) -> bool {
        self.shared.outgrew_its_quota.load(Ordering::Relaxed)
    }

    pub fn kill(&self) {
        self.leash().kill();
    }

    pub fn leash(&self) -> Leash {
        Leash(self.shared.clone())
    }

    pub async fn wait(&self) -> ExitStatus {
        loop {
            let ended = self.shared.ended.notified();
            if let Some(status) = self.shared.status.get() {
                return *status;
            }
            ended.await;
        }
    }

    pub fn wait_blocking(&self) -> ExitStatus {
        *self.shared.status.wait()
    }
}

impl Leash {
    /// The kernel stops every thread, whatever the program thinks of it.
    pub fn freeze(&self) {
        self.signal(Signal::STOP);
    }

    pub fn thaw(&self) {
        self.signal(Signal::CONT);
    }

    pub fn kill(&self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        // Fails only if the child has ended already.
        let _ = pidfd_send_signal(&self.0.pidfd, signal);
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Reaper {
    pub(crate) fn reap(self) {
        let wait = || waitid(WaitId::PidFd(self.0.pidfd.as_fd()), WaitIdOptions::EXITED);
        let status = rustix::io::retry_on_intr(wait).ok().flatten();
        let exited = status.as_ref().and_then(|status| status.exit_status()).map(|code| code << 8);
        let killed = status.and_then(|status| status.terminating_signal());
        let outgrew = self.1.is_some_and(|cgroup| cgroup.has_killed_for_memory());
        self.0.outgrew_its_quota.store(outgrew, Ordering::Relaxed);
        let _ = self.0.status.set(ExitStatus::from_raw(exited.or(killed).unwrap_or(libc::SIGKILL)));
        self.0.ended.notify_waiters();
    }
}
