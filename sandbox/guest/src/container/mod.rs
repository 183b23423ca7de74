//! The one container of a sandbox.
//!
//! It is prepared once and held open by a process that does nothing. A command then costs a
//! `fork` and a `setns`, where an OCI runtime would build all of this anew.

mod accounts;
mod cgroup;
mod confine;
mod disks;
mod free_space;
mod identity;
mod init;
mod system;
mod text;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

pub(crate) use accounts::Account;
pub(crate) use cgroup::{Cgroup, peak_memory_bytes};
pub(crate) use disks::{IMAGE, ROOT, is_disk_full, mount_image, settle, while_frozen};
use init::{Init, Layout};
use mamparo_wire::setup::DriveMount;
use rustix::fs::{Mode, OFlags};
use rustix::process::{PidfdFlags, getpid, pidfd_open};
use rustix::thread::{ThreadNameSpaceType as Namespace, move_into_thread_name_spaces as setns};
pub(crate) use text::read_text;

use crate::Context;
use crate::process::{self, Child};

pub(crate) struct Container {
    init: Init,
    agent: OwnedFd,
    confinement: confine::Confinement,
    pub(crate) cgroups: cgroup::Cgroups,
    identity: identity::Identity,
    /// `None` until it has its root.
    layout: Option<Layout>,
}

impl Container {
    /// Until it is assembled, it has the agent's own files, and must run nothing of a tenant's.
    pub(crate) fn prepare() -> io::Result<Self> {
        let agent = pidfd_open(getpid(), PidfdFlags::empty())?;
        let identity = identity::Identity::create()?;
        disks::make_mount_points()?;
        cgroup::create_root()?;
        let init = Init::start();
        setns(agent.as_fd(), Namespace::PROCESS_ID)?;
        let init = init?;
        // The agent has no use for a name of its own, so it stays in this namespace.
        setns(init.process.as_fd(), Namespace::HOST_NAME_AND_NIS_DOMAIN_NAME)?;
        let cgroups = cgroup::Cgroups::limit(init.process.pid)?;
        let confinement = confine::Confinement::new()?;
        Ok(Self { init, agent, confinement, cgroups, identity, layout: None })
    }

    pub(crate) fn assemble(
        &mut self,
        workdir: Option<String>,
        drives: Vec<DriveMount>,
    ) -> io::Result<()> {
        disks::mount_root()?;
        disks::mount_drives(&drives)?;
        let layout = Layout { workdir: workdir.map(|it| Path::new("/").join(it)), drives };
        self.init.take_root(&layout).context("preparing the container")?;
        self.layout = Some(layout);
        Ok(())
    }

    pub(crate) fn is_assembled(&self) -> bool {
        self.layout.is_some()
    }

    pub(crate) fn set_identity(&self, hostname: &str, machine_id: &str) -> io::Result<()> {
        self.identity.assign(hostname, machine_id)
    }

    /// Forks into the container's process tree. The child must call [`Self::enter`] first.
    pub(crate) fn fork(&self, body: impl FnOnce() -> i32) -> io::Result<Child> {
        setns(self.init.process.as_fd(), Namespace::PROCESS_ID)?;
        let child = process::fork(body);
        setns(self.agent.as_fd(), Namespace::PROCESS_ID)?;
        child
    }

    /// Makes a forked child root of the container, holding nothing of the agent's but `keep`.
    pub(crate) fn enter(&self, cgroup: &Cgroup, keep: impl AsFd) -> io::Result<()> {
        cgroup.join()?;
        std::fs::write("/proc/self/oom_score_adj", "0")?;
        let namespaces = Namespace::MOUNT
            | Namespace::INTER_PROCESS_COMMUNICATION
            | Namespace::HOST_NAME_AND_NIS_DOMAIN_NAME
            | Namespace::CONTROL_GROUP;
        setns(self.init.process.as_fd(), namespaces)?;
        process::close_inherited(keep)?;
        self.confinement.apply()
    }

    /// The image's working directory, if it names one.
    pub(crate) fn workdir(&self) -> Option<PathBuf> {
        self.layout.as_ref()?.workdir.clone()
    }

    /// Opens the master of a new terminal in the container's own `/dev/pts`.
    pub(crate) fn open_terminal(&self) -> io::Result<OwnedFd> {
        // Both directories are mount points, which nothing in the container can replace.
        let ptmx = format!("/proc/{}/root/dev/pts/ptmx", self.init.process.pid);
        Ok(rustix::fs::open(ptmx, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?)
    }
}
