//! PID 1 of the container: it builds the view that commands get, then only holds it open.
//!
//! All that needs no disk is done at boot, and so once for every clone of a template.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use mamparo_transfer::{read_message, write_message};
use mamparo_wire::Message;
use mamparo_wire::setup::{DriveMount, Reply};
use rustix::fs::CWD;
use rustix::mount::{self, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::thread::UnshareFlags;
use serde::{Deserialize, Serialize};

use super::{ROOT, accounts, cgroup, confine, disks, identity, system};
use crate::Context;
use crate::process::{self, Child, unshare};

pub(super) struct Init {
    pub(super) process: Child,
    line: UnixStream,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Layout {
    pub(super) workdir: Option<PathBuf>,
    pub(super) drives: Vec<DriveMount>,
}

impl Message for Layout {}

/// Mounts that are attached nowhere, by their places in the container.
struct Fittings {
    identity: Vec<(PathBuf, OwnedFd)>,
    system: Vec<(PathBuf, OwnedFd)>,
}

impl Init {
    /// Leaves the caller's later children in the new PID namespace.
    pub(super) fn start() -> io::Result<Self> {
        // The disks that the agent mounts later then appear in the container's namespace too.
        mount::mount_change("/", MountPropagationFlags::SHARED)?;
        let (line, mut far_end) = UnixStream::pair()?;
        unshare(UnshareFlags::NEWPID)?;
        let process = process::fork(move || {
            let outcome = process::close_inherited(&far_end).and_then(|()| {
                let fittings = prepare()?;
                write_message(&mut far_end, &Reply::Done)?;
                move_in(fittings, &read_message(&mut far_end)?)
            });
            let _ = write_message(&mut far_end, &crate::reply(outcome));
            drop(far_end);
            hold_open()
        })?;
        let mut init = Self { process, line };
        init.hear().map(|()| init)
    }

    /// Every process that has entered the container moves to the new root with it.
    pub(super) fn take_root(&mut self, layout: &Layout) -> io::Result<()> {
        write_message(&mut self.line, layout)?;
        self.hear()
    }

    fn hear(&mut self) -> io::Result<()> {
        read_message::<Reply>(&mut self.line)?.into_result()
    }
}

fn hold_open() -> ! {
    // SAFETY: ignoring a signal installs no handler. It makes the kernel reap every orphan for us.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_IGN) };
    loop {
        rustix::event::pause();
    }
}

fn prepare() -> io::Result<Fittings> {
    cgroup::join_root()?;
    unshare(
        UnshareFlags::NEWNS | UnshareFlags::NEWIPC | UnshareFlags::NEWUTS | UnshareFlags::NEWCGROUP,
    )?;
    mount::mount_change("/", MountPropagationFlags::DOWNSTREAM)?;
    system::mount_all()?;
    let null = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&null)?;
    rustix::stdio::dup2_stdout(&null)?;
    rustix::stdio::dup2_stderr(&null)?;

    let identity = identity::FILES.iter().map(|name| {
        Ok((Path::new("/etc").join(name), take_along(&Path::new(identity::DIRECTORY).join(name))?))
    });
    let system = system::MOUNT_POINTS.iter().map(|at| Ok((at.into(), take_along(at.as_ref())?)));
    let fittings = Fittings {
        identity: identity.collect::<io::Result<_>>()?,
        system: system.collect::<io::Result<_>>()?,
    };
    Ok(fittings)
}

fn move_in(fittings: Fittings, Layout { workdir, drives }: &Layout) -> io::Result<()> {
    let drives: Vec<_> =
        (0..).zip(drives).map(|(slot, it)| (&it.path, take_along(&disks::drive(slot)))).collect();

    // From here on, a link in the image can lead only to more of the image.
    rustix::process::chdir(ROOT)?;
    rustix::process::pivot_root(".", ".")?;
    mount::unmount(".", UnmountFlags::DETACH)?;

    furnish(workdir.as_deref())?;
    for (path, file) in &fittings.identity {
        cover(path, file).context(path.display())?;
    }
    for (path, drive) in drives {
        let place = accounts::Account::user().provide_path(path.as_ref());
        place.and_then(|()| attach(&drive?, &fs::canonicalize(path)?)).context(path)?;
    }
    for (path, tree) in &fittings.system {
        attach(tree, path).context(path.display())?;
    }
    confine::drop_all_capabilities()
}

/// With all that is mounted beneath it.
fn take_along(path: &Path) -> io::Result<OwnedFd> {
    let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC;
    Ok(mount::open_tree(CWD, path, flags | OpenTreeFlags::AT_RECURSIVE)?)
}

/// Adds what an image may lack.
fn furnish(workdir: Option<&Path>) -> io::Result<()> {
    for mount_point in system::MOUNT_POINTS {
        if !Path::new(mount_point).symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let _ = fs::remove_file(mount_point);
            fs::create_dir(mount_point).context(mount_point)?;
        }
    }
    fs::create_dir_all("/etc").context("/etc")?;
    if fs::create_dir("/tmp").is_ok() {
        fs::set_permissions("/tmp", fs::Permissions::from_mode(0o1777))?;
    }
    accounts::provide_user(workdir).context("adding the default user")
}

fn cover(path: &Path, file: &OwnedFd) -> io::Result<()> {
    if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        let _ = fs::remove_file(path);
        File::create(path)?;
    }
    attach(file, path)
}

fn attach(tree: &OwnedFd, at: &Path) -> io::Result<()> {
    Ok(mount::move_mount(tree, "", CWD, at, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?)
}
