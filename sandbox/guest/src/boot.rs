//! From a bare kernel to a system that can hold a container.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io;

use rustix::mount::{self, MountFlags};
use rustix::process::{self, DumpableBehavior, Resource, Rlimit};

use crate::{Context, balloon};

pub(crate) const INERT: MountFlags =
    MountFlags::NOSUID.union(MountFlags::NODEV).union(MountFlags::NOEXEC);

const SYSCTLS: &[(&str, &str)] = &[
    ("kernel/modules_disabled", "1"),
    ("kernel/kexec_load_disabled", "1"),
    ("kernel/kptr_restrict", "2"),
    // These would wake an idle guest every second, and dirty pages that clones share.
    ("vm/compaction_proactiveness", "0"),
    ("vm/stat_interval", "60"),
    // A user namespace would hand the container back the capabilities that it gave up.
    ("user/max_user_namespaces", "0"),
    // Compiling the seccomp filter for each command costs more than interpreting it.
    ("net/core/bpf_jit_enable", "0"),
];

pub(crate) fn prepare_system() -> io::Result<()> {
    leave_rootfs()?;
    mount_new("proc", "/proc", INERT, c"")?;
    mount_new("sysfs", "/sys", INERT, c"")?;
    mount_new("devtmpfs", "/dev", MountFlags::NOSUID, c"")?;
    // Without `favordynmods`, each command waits out an RCU grace period to join its cgroup.
    mount_new("cgroup2", "/sys/fs/cgroup", INERT, c"favordynmods")?;
    load_modules()?;
    leave_scheduling_to_the_host()?;
    for (name, value) in SYSCTLS {
        set_sysctl(name, value)?;
    }
    let open_files = Rlimit { current: Some(1 << 16), maximum: Some(1 << 20) };
    process::setrlimit(Resource::Nofile, open_files)?;
    // Forked children hold our descriptors for a moment; this keeps them unreadable meanwhile.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    fs::write("/proc/self/oom_score_adj", "-1000")
}

/// Mounts a filesystem that needs no device, making the mount point if it is missing.
pub(crate) fn mount_new(kind: &str, at: &str, flags: MountFlags, options: &CStr) -> io::Result<()> {
    fs::create_dir_all(at).context(at)?;
    mount::mount(kind, at, kind, flags, options).context(format_args!("mounting {at}"))
}

pub(crate) fn set_sysctl(name: &str, value: &str) -> io::Result<()> {
    fs::write(format!("/proc/sys/{name}"), value).context(name)
}

/// `pivot_root` refuses to move the initial root, so the agent lives on a bind mount of it.
fn leave_rootfs() -> io::Result<()> {
    fs::create_dir("/mnt")?;
    mount::mount_bind("/", "/mnt")?;
    process::chdir("/mnt")?;
    mount::mount_move(".", "/")?;
    Ok(process::chroot(".")?)
}

/// The host orders and limits the disks' requests, so doing it here too is only more work.
fn leave_scheduling_to_the_host() -> io::Result<()> {
    fs::read_dir("/sys/block")?.try_for_each(|disk| {
        let queue = disk?.path().join("queue");
        fs::write(queue.join("scheduler"), "none").context("a disk's scheduler")?;
        fs::write(queue.join("wbt_lat_usec"), "0").context("a disk's throttle")
    })
}

fn load_modules() -> io::Result<()> {
    let entries = fs::read_dir(mamparo_wire::MODULE_DIRECTORY)?;
    let mut modules = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    modules.sort();
    for module in modules {
        if module.to_string_lossy().ends_with(balloon::MODULE) {
            balloon::hold_back()?;
        }
        rustix::system::finit_module(File::open(&module)?, c"", 0).context(module.display())?;
        fs::remove_file(module)?;
    }
    Ok(())
}
