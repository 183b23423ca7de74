//! The container's `/dev`, `/proc` and `/sys`. They need no image, so a template holds them ready.

use std::fs;
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use rustix::fs::{CWD, FileType, Mode, makedev, mknodat};
use rustix::mount::{self, MountFlags};

use crate::boot::{INERT, mount_new, set_sysctl};

pub(super) const MOUNT_POINTS: [&str; 3] = ["/dev", "/proc", "/sys"];

const DEVICES: &[(&str, u32, u32)] = &[
    ("/dev/null", 1, 3),
    ("/dev/zero", 1, 5),
    ("/dev/full", 1, 7),
    ("/dev/random", 1, 8),
    ("/dev/urandom", 1, 9),
    ("/dev/tty", 5, 0),
];
const DEVICE_LINKS: &[(&str, &str)] = &[
    ("/dev/ptmx", "pts/ptmx"),
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
/// Root can write to these without any capability, and some run a program outside the container.
const READ_ONLY_PROC: &[&str] =
    &["/proc/sys", "/proc/sysrq-trigger", "/proc/irq", "/proc/bus", "/proc/fs", "/proc/acpi"];
const HIDDEN_PROC: &[&str] = &["/proc/kcore", "/proc/keys", "/proc/timer_list"];

/// Over the agent's own, so call it in a mount namespace of the container's.
pub(super) fn mount_all() -> io::Result<()> {
    mount_dev()?;
    mount_proc_and_sys()
}

/// Only harmless devices. The channels and the disks have no node here, and none can be made.
fn mount_dev() -> io::Result<()> {
    let no_programs = MountFlags::NOSUID | MountFlags::NOEXEC;
    mount_new("tmpfs", "/dev", no_programs, c"mode=755,size=1m")?;
    for &(path, major, minor) in DEVICES {
        mknodat(CWD, path, FileType::CharacterDevice, Mode::empty(), makedev(major, minor))?;
        fs::set_permissions(path, fs::Permissions::from_mode(0o666))?;
    }
    for (path, target) in DEVICE_LINKS {
        symlink(target, path)?;
    }
    mount_new("devpts", "/dev/pts", no_programs, c"ptmxmode=666,mode=620,gid=5")?;
    mount_new("tmpfs", "/dev/shm", MountFlags::NOSUID | MountFlags::NODEV, c"mode=1777")?;
    mount_new("mqueue", "/dev/mqueue", INERT, c"")
}

fn mount_proc_and_sys() -> io::Result<()> {
    mount_new("proc", "/proc", INERT, c"")?;
    set_sysctl("net/ipv4/ip_unprivileged_port_start", "0")?;
    set_sysctl("net/ipv4/ping_group_range", "0 2147483647")?;
    let exists = |path: &&&str| Path::new(path).exists();
    for &path in READ_ONLY_PROC.iter().filter(exists) {
        mount::mount_bind(path, path)?;
        mount::mount_remount(path, INERT | MountFlags::BIND | MountFlags::RDONLY, "")?;
    }
    for &path in HIDDEN_PROC.iter().filter(exists) {
        mount::mount_bind("/dev/null", path)?;
    }
    mount_new("sysfs", "/sys", INERT | MountFlags::RDONLY, c"")?;
    mount_new("cgroup2", "/sys/fs/cgroup", INERT | MountFlags::RDONLY, c"")
}
