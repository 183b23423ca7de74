//! Limits that keep commands from starving the agent, and the record of which one was hit.
//!
//! ```text
//! /               the agent and the container's init, without limits
//! /container      memory and process limits; the root as commands see it
//! /container/N    one task and all its descendants
//! ```

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use mamparo_wire::task::Resource;
use rustix::process::Pid;

use crate::Context;

const TOP: &str = "/sys/fs/cgroup";
const CONTAINER: &str = "/sys/fs/cgroup/container";
/// Kept back for the agent's buffers and the kernel's own needs.
const RESERVED_KIB: u64 = 32 << 10;
/// Forks are refused well before their own weight uses up the memory.
const KIB_PER_PROCESS: u64 = 1 << 10;

pub(crate) struct Cgroups {
    next: AtomicU64,
    process_limit: u32,
}

pub(crate) struct Cgroup {
    path: PathBuf,
    process_limit: u32,
}

pub(super) fn create_root() -> io::Result<()> {
    // With `cpu`, the agent keeps its share however many processes the container has.
    set(TOP, "cgroup.subtree_control", "+cpu +memory +pids")?;
    fs::create_dir(CONTAINER)
}

pub(super) fn join_root() -> io::Result<()> {
    set(CONTAINER, "cgroup.procs", "0")
}

/// The most that the container has had at once, its cached files included.
pub(crate) fn peak_memory_bytes() -> u64 {
    let text = fs::read_to_string(Path::new(CONTAINER).join("memory.peak")).unwrap_or_default();
    text.trim().parse().unwrap_or(u64::MAX)
}

impl Cgroups {
    /// `init` joined the container's cgroup only to root a namespace there, and now moves out.
    pub(super) fn limit(init: Pid) -> io::Result<Self> {
        let available = counter("/proc/meminfo", "MemAvailable:").saturating_sub(RESERVED_KIB);
        let process_limit = (available / KIB_PER_PROCESS).clamp(128, 16_384) as u32;
        set(TOP, "cgroup.procs", init)?;
        set(CONTAINER, "memory.max", available << 10)?;
        set(CONTAINER, "pids.max", process_limit)?;
        set(CONTAINER, "cgroup.subtree_control", "+memory +pids")?;
        Ok(Self { next: AtomicU64::new(1), process_limit })
    }

    pub(crate) fn create(&self) -> io::Result<Cgroup> {
        let path = Path::new(CONTAINER).join(self.next.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path)?;
        set(&path, "memory.oom.group", 1)?;
        Ok(Cgroup { path, process_limit: self.process_limit })
    }

    pub(crate) fn kill_all(&self) -> io::Result<()> {
        set(CONTAINER, "cgroup.kill", 1)
    }
}

impl Cgroup {
    pub(super) fn join(&self) -> io::Result<()> {
        set(&self.path, "cgroup.procs", 0)
    }

    pub(crate) fn kill(&self) -> io::Result<()> {
        set(&self.path, "cgroup.kill", 1)
    }

    pub(crate) fn exhausted(&self) -> Option<Resource> {
        if counter(self.path.join("memory.events"), "oom_kill") > 0 {
            return Some(Resource::Memory);
        }
        let refused_forks = counter(self.path.join("pids.events"), "max");
        (refused_forks > 0).then_some(Resource::Processes { limit: self.process_limit })
    }

    /// Fails while a process that the task left behind still runs.
    pub(crate) fn remove(&self) -> io::Result<()> {
        fs::remove_dir(&self.path)
    }
}

fn set(cgroup: impl AsRef<Path>, file: &str, value: impl ToString) -> io::Result<()> {
    fs::write(cgroup.as_ref().join(file), value.to_string()).context(file)
}

/// Reads from a file of `name value` lines.
fn counter(file: impl AsRef<Path>, name: &str) -> u64 {
    let text = fs::read_to_string(file).unwrap_or_default();
    let mut words = text.split_whitespace().skip_while(|word| *word != name);
    words.nth(1).and_then(|value| value.parse().ok()).unwrap_or(0)
}
