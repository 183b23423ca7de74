//! QEMU's command line and its jail.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use libc::*;
use mamparo_feedback::{Doing, Result};
use mamparo_jail::{Argument, Child, Jail, Limits, Quota, Syscalls};
use mamparo_wire::{COMMAND_PORT, EGRESS_PORT};
use serde_json::json;
use tokio::net::UnixStream;

use super::{Acceleration, Qemu};
use crate::host::KVM_DEVICE;
use crate::vmm::{KERNEL_ARGUMENTS, KVM_IOCTLS, socket_pair};
use crate::{Channels, DISK_OPERATIONS_PER_SECOND, Hardware};

const MACHINE: &str = "microvm,x-option-roms=off,pic=on,pit=on,rtc=on,memory-backend=ram";
/// A triple fault resets the machine, which ends QEMU.
const OWN_KERNEL_ARGUMENTS: &str = "reboot=t";
/// The mitigations guard against a real CPU's speculation, and the emulator has none of its own.
const EMULATED_KERNEL_ARGUMENTS: &str = "tsc=reliable no_timer_check mitigations=off";
/// Room for QEMU itself: its code cache, libraries, stacks and arenas. Most is never touched.
const ADDRESS_SPACE_OVERHEAD: u64 = 16 << 30;

#[rustfmt::skip]
const SYSCALLS: &[c_long] = &[
    SYS_eventfd2, SYS_signalfd4, SYS_pipe2, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_wait,
    SYS_epoll_pwait, SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_membarrier, SYS_sysinfo,
    SYS_recvmsg, SYS_sendmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername, SYS_getsockopt,
    SYS_preadv, SYS_pwritev, SYS_pwritev2, SYS_fdatasync, SYS_fallocate, SYS_fstatfs,
    SYS_fadvise64,
];
/// What QEMU really uses of that, beside the guest's memory; most of it is the emulator's cache.
const MEMORY_OVERHEAD: u64 = 512 << 20;

pub(super) enum Start<'a> {
    Boot { kernel: &'a Path, initramfs: Option<&'a Path>, will_be_saved: bool },
    Restore,
}

pub(super) struct Launched {
    pub(super) child: Child,
    pub(super) monitor: UnixStream,
    pub(super) console: UnixStream,
    pub(super) channels: Channels,
}

impl Qemu {
    /// The settings that are the same for every machine. A snapshot depends on them.
    pub(super) fn settings(&self) -> [&'static str; 4] {
        let cpu = match self.acceleration {
            Acceleration::Kvm => "host,-vmx,-svm",
            // Plain `qemu64` lacks `arat`, so an idle guest would burn CPU on timer ticks.
            // With `erms`, the guest would copy memory in a way that is emulated byte by byte.
            Acceleration::Emulated => "max,-svm,-la57,-erms,-fsrm",
        };
        ["-machine", MACHINE, "-cpu", cpu]
    }

    fn accelerator(&self, start: &Start<'_>) -> &'static str {
        match (self.acceleration, start) {
            (Acceleration::Kvm, _) => "kvm",
            // A kernel rewrites its own code as it boots, and another thread of the emulator may
            // go on running the old code (QEMU's commit deba78709a). So a template's CPUs take turns.
            (_, Start::Boot { will_be_saved: true, .. }) => "tcg,tb-size=256,thread=single",
            _ => "tcg,tb-size=256",
        }
    }

    pub(super) fn kernel_arguments(&self) -> String {
        match self.acceleration {
            Acceleration::Kvm => format!("{KERNEL_ARGUMENTS} {OWN_KERNEL_ARGUMENTS}"),
            Acceleration::Emulated => {
                let khz = self.installation.cpu.tsc_khz;
                let layout = if super::is_aslr_off() { " norandmaps" } else { "" };
                format!(
                    "{KERNEL_ARGUMENTS} {OWN_KERNEL_ARGUMENTS} {EMULATED_KERNEL_ARGUMENTS} tsc_early_khz={khz}{layout}"
                )
            }
        }
    }

    /// `memory` is written to by a boot, and only read by a restore.
    pub(super) fn launch(
        &self,
        start: Start<'_>,
        memory: File,
        hardware: Hardware,
    ) -> Result<Launched> {
        let file_bytes = hardware.largest_disk_bytes()?;
        let Hardware { cpus, memory_mib, image, writable, drives, disk_mib_per_second } = hardware;
        let memory_bytes = u64::from(memory_mib) << 20;
        let mut jail = self.jail(&start);
        jail.limits(Limits {
            address_space_bytes: memory_bytes + ADDRESS_SPACE_OVERHEAD,
            file_bytes,
            open_files: 128 + u64::from(cpus),
            threads: 96 + u64::from(cpus),
        });
        jail.quota(Quota {
            memory_bytes: memory_bytes + memory_bytes / 128 + MEMORY_OVERHEAD,
            cpus,
        });

        // NO-PACKETS: `-nodefaults` is what leaves out the network card.
        jail.args(["-nodefaults", "-no-user-config", "-display", "none", "-no-reboot"]);
        jail.args(["-accel", self.accelerator(&start)]);
        jail.args(self.settings()).args(["-smp", &cpus.to_string(), "-m", &memory_mib.to_string()]);

        let share = if matches!(start, Start::Restore) { "off" } else { "on" };
        let backend = format!(
            "memory-backend-file,id=ram,size={memory_bytes},mem-path=/memory,share={share}"
        );
        jail.stdin(memory).args(["-object", &backend]);

        let sockets = connect(&mut jail).doing("make sockets for QEMU")?;
        attach_disk(&mut jail, 0, image, "read-only=on", disk_mib_per_second);
        for (slot, disk) in (1..).zip([writable].into_iter().chain(drives)) {
            attach_disk(&mut jail, slot, disk, "read-only=off,discard=unmap", disk_mib_per_second);
        }

        jail.args(["-device", "virtio-balloon-device,free-page-reporting=on"]);

        match start {
            Start::Restore => drop(jail.args(["-incoming", "defer"])),
            Start::Boot { kernel, initramfs, .. } => {
                jail.show(kernel, "/kernel").args([
                    "-kernel",
                    "/kernel",
                    "-append",
                    &self.kernel_arguments(),
                ]);
                if let Some(initramfs) = initramfs {
                    jail.show(initramfs, "/initramfs").args(["-initrd", "/initramfs"]);
                }
            }
        }
        let [monitor, console, commands, egress] = sockets;
        Ok(Launched {
            child: jail.spawn()?,
            monitor,
            console,
            channels: Channels { commands, egress },
        })
    }

    fn jail(&self, start: &Start<'_>) -> Jail {
        let mut syscalls = Syscalls::base().allow(SYSCALLS).allow_threads();
        if self.acceleration == Acceleration::Kvm {
            syscalls = syscalls.allow_if(SYS_ioctl, &[Argument::masked(1, 0xff00, KVM_IOCTLS)]);
        }
        // QEMU opens the memory for writing even to map it privately, and so is given stdin.
        syscalls = syscalls.feign_success(SYS_openat, &[Argument::is(2, O_RDWR)]);
        if matches!(start, Start::Restore) {
            // It would also punch each page that the guest frees out of the template, and it
            // drops its own copy only if that works.
            syscalls = syscalls.feign_success(SYS_fallocate, &[Argument::is(0, STDIN_FILENO)]);
        }
        let mut jail = Jail::new(self.installation.program.clone(), syscalls);
        for file in &self.installation.parts.firmware {
            jail.show(file, Path::new("/firmware").join(file.file_name().unwrap_or_default()));
        }
        jail.args(["-L", "/firmware"]);
        match (self.acceleration, &self.installation.parts.emulator_module) {
            (Acceleration::Kvm, _) => drop(jail.show(KVM_DEVICE, KVM_DEVICE)),
            (Acceleration::Emulated, Some(module)) => drop(jail.show(module, module)),
            (Acceleration::Emulated, None) => {}
        }
        jail
    }
}

/// QEMU cannot make a socket, so it is given one each for its monitor, console and ports.
fn connect(jail: &mut Jail) -> io::Result<[UnixStream; 4]> {
    let mut character_device = |id: &str| -> io::Result<(UnixStream, OwnedFd)> {
        let (ours, theirs) = socket_pair()?;
        let number = jail.pass(theirs.try_clone()?);
        jail.args(["-chardev", &format!("socket,id={id},fd={number}")]);
        Ok((ours, theirs))
    };
    let (monitor, _) = character_device("monitor")?;
    let (console, stderr) = character_device("console")?;
    let (commands, _) = character_device("commands")?;
    let (egress, _) = character_device("egress")?;
    jail.stderr(stderr).args([
        "-mon",
        "chardev=monitor,mode=control",
        "-serial",
        "chardev:console",
    ]);
    jail.args(["-device", "virtio-serial-device,max_ports=4"]);
    for (id, name) in [("commands", COMMAND_PORT), ("egress", EGRESS_PORT)] {
        jail.args(["-device", &format!("virtserialport,chardev={id},name={name}")]);
    }
    Ok([monitor, console, commands, egress])
}

/// NO-HOST-PARSE: a plain `file` node, so QEMU never looks for a disk format in a tenant's bytes.
fn attach_disk(jail: &mut Jail, slot: u32, file: File, options: &str, mib_per_second: u32) {
    let number = jail.pass(file);
    let node =
        format!("file,node-name=file{slot},filename=/dev/fdset/{slot},locking=off,{options}");
    let limits = json!({ "bps-total": u64::from(mib_per_second) << 20, "iops-total": DISK_OPERATIONS_PER_SECOND });
    let rate =
        json!({ "qom-type": "throttle-group", "id": format!("rate{slot}"), "limits": limits });
    let throttle = format!(
        "throttle,node-name=disk{slot},file=file{slot},throttle-group=rate{slot},{options}"
    );
    // A failed write pauses the guest and tells us, where an error would corrupt its filesystem.
    let device = format!("virtio-blk-device,drive=disk{slot},werror=stop,rerror=stop");
    jail.args([
        "-add-fd",
        &format!("fd={number},set={slot}"),
        "-blockdev",
        &node,
        "-object",
        &rate.to_string(),
        "-blockdev",
        &throttle,
        "-device",
        &device,
    ]);
}
