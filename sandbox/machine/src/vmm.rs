//! What is the same for every VMM: a jailed process, its output, and the ways in which it ends.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use mamparo_feedback::{Problem, Result};
use mamparo_jail::Child;
use tokio::net::UnixStream;

use crate::console::Console;

/// A crash reboots the guest at once, which ends its VMM.
pub(crate) const KERNEL_ARGUMENTS: &str = "console=ttyS0 quiet loglevel=3 panic=-1 \
    cryptomgr.notests i8042.nokbd i8042.noaux transparent_hugepage=madvise audit=0 psi=0 nowatchdog \
    lsm=landlock,yama";
/// The state of the CPUs and devices, firmware included, is under a megabyte.
pub(crate) const MAX_STATE_BYTES: u64 = 64 << 20;
/// The type byte of every KVM request.
pub(crate) const KVM_IOCTLS: u32 = 0xae00;
/// How long a VMM that has stopped talking gets to exit with a reason of its own.
const EXIT_GRACE: Duration = Duration::from_secs(1);
const ASK_THE_DOCTOR: &str = "run `mamparo doctor` to check this host";

pub(crate) struct Vmm {
    name: &'static str,
    pub(crate) child: Child,
    pub(crate) console: Console,
}

impl Vmm {
    pub(crate) fn new(name: &'static str, child: Child, console: UnixStream) -> Self {
        Self { name, child, console: Console::follow(console) }
    }

    /// A request mostly fails because the VMM is on its way out, saying why.
    /// `what` completes a sentence that starts with its name.
    pub(crate) async fn explain<T>(&mut self, outcome: io::Result<T>, what: &str) -> Result<T> {
        let error = match outcome {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let problem = match tokio::time::timeout(EXIT_GRACE, self.child.wait()).await {
            Ok(_) if self.child.outgrew_its_quota() => self.ending().await,
            Ok(status) => {
                self.console.drain().await;
                Problem::new(format!("{} {what} ({status})", self.name), ASK_THE_DOCTOR)
            }
            Err(_still_running) => {
                Problem::new(format!("{} {what}", self.name), ASK_THE_DOCTOR).because(&error)
            }
        };
        Err(problem.with_output(self.console.last_lines()))
    }

    /// Why it has ended, or is about to.
    pub(crate) async fn ending(&mut self) -> Problem {
        if tokio::time::timeout(EXIT_GRACE, self.child.wait()).await.is_err() {
            self.child.kill();
        }
        let (status, name) = (self.child.wait().await, self.name);
        self.console.drain().await;
        // Firecracker catches the signal and exits with this code. KVM reports a bad address.
        let is_bus_error = status.signal() == Some(libc::SIGBUS)
            || status.code() == Some(149)
            || self.console.last_lines().iter().any(|line| line.contains("Bad address"));
        let problem = if status.success() && !is_bus_error {
            Problem::new(
                "the guest crashed or shut itself down",
                "try again, perhaps with more --memory",
            )
        } else if self.child.outgrew_its_quota() {
            let what = format!("{name} was killed at its cgroup's memory limit");
            Problem::new(
                what,
                "if it happens with any command, report it; if not, distrust this one",
            )
        } else if status.signal() == Some(libc::SIGKILL) {
            Problem::new(
                format!("{name} was killed"),
                "look in `dmesg`: the host may have run out of memory",
            )
        } else if is_bus_error {
            // On tmpfs, even reading a hole in the template takes space.
            let what = "the guest's memory could not be mapped: the host's disk is full or failing";
            Problem::new(what, Problem::FREE_DISK_SPACE)
        } else {
            Problem::new(format!("{name} failed ({status})"), ASK_THE_DOCTOR)
        };
        problem.with_output(self.console.last_lines())
    }

    pub(crate) async fn stop(self) {
        self.child.kill();
        self.child.wait().await;
    }
}

pub(crate) fn disk_failure(is_full: bool, reason: &str) -> Problem {
    if is_full {
        let what = "the host's disk is full, so the sandbox could not write to its own";
        return Problem::new(what, Problem::FREE_DISK_SPACE);
    }
    let what = format!("the host could not read or write the sandbox's disk: {reason}");
    Problem::new(what, "check the disk and the quota where MAMPARO_HOME lies")
}

/// Our end, and the end for the VMM.
pub(crate) fn socket_pair() -> io::Result<(UnixStream, OwnedFd)> {
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    Ok((UnixStream::from_std(ours)?, theirs.into()))
}
