//! A sandbox's kernel on plain QEMU, with no jail and no agent: a peer to compare.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use super::shared_home;
use super::world::shell;

const CARDED_MODULES: &str = "virtio_blk failover net_failover virtio_net libcrc32c erofs";

/// A guest of busybox alone, which loads `modules` and then runs `script`. `files` are in its root.
pub(crate) fn busybox_guest(
    directory: &Path,
    modules: &str,
    script: &str,
    mut files: Vec<(String, Vec<u8>)>,
) -> Command {
    let home = shared_home();
    let init = format!(
        "#!/busybox sh
        /busybox mkdir /bin; /busybox --install -s /bin
        for round in 1 2 3 4; do for module in /*.ko; do insmod $module 2>/dev/null; done; done
        mount -t devtmpfs dev /dev
        {script}
        reboot -f"
    );
    files.extend([
        ("init".into(), init.into()),
        ("busybox".into(), fs::read("/bin/busybox").unwrap()),
    ]);
    for name in ["virtio", "virtio_ring", "virtio_mmio"].into_iter().chain(modules.split(' ')) {
        let path = shell(&format!("find {}/kernel/modules -name {name}.ko", home.display()));
        files.push((format!("{name}.ko"), fs::read(path).unwrap()));
    }
    let entries = files.into_iter().map(|(name, bytes)| {
        (cpio::NewcBuilder::new(&name).mode(0o100_755), std::io::Cursor::new(bytes))
    });
    let initramfs = directory.join("initramfs");
    cpio::write_cpio(entries, File::create(&initramfs).unwrap()).unwrap();

    let mut qemu = machine();
    qemu.arg("-kernel").arg(home.join("kernel/vmlinux")).arg("-initrd").arg(initramfs);
    qemu.arg("-append").arg(format!(
        "console=ttyS0 quiet loglevel=0 panic=-1 reboot=t cryptomgr.notests i8042.nokbd i8042.noaux \
         tsc=reliable no_timer_check mitigations=off tsc_early_khz={}",
        mamparo_machine::host::Cpu::measure().tsc_khz
    ));
    qemu
}

/// With 1 GiB, and nothing to run.
pub(crate) fn machine() -> Command {
    let mut qemu = Command::new("qemu-system-x86_64");
    qemu.args("-nodefaults -no-user-config -display none -no-reboot -m 1024".split(' '));
    qemu.args(["-machine", "microvm,x-option-roms=off,pic=on,pit=on,rtc=on"]);
    qemu.args(["-accel", "tcg", "-cpu", "max,-svm,-la57,-erms,-fsrm"]);
    qemu
}

/// `netdev` is QEMU's back end for the card, and `network` configures it in the guest. `script`
/// then runs as root in the default image, with each of `programs` in `/tmp`.
pub(crate) fn carded_guest(
    directory: &Path,
    netdev: &str,
    network: &str,
    script: &str,
    programs: &[(&str, &[u8])],
) -> Command {
    let enter_the_image = format!(
        "mkdir /image; mount -t erofs /dev/vda /image
        mount --bind /dev /image/dev; mount -t proc proc /image/proc; mount -t tmpfs tmp /image/tmp
        cp /*.run /image/tmp; echo 1 >/image/proc/sys/net/ipv6/conf/all/disable_ipv6
        ip link set lo up; ip link set eth0 up; {network}
        chroot /image bash /tmp/script.run"
    );
    let files = [("script", script.as_bytes())].into_iter().chain(programs.iter().copied());
    let files = files.map(|(name, bytes)| (format!("{name}.run"), bytes.to_vec())).collect();
    let mut qemu = busybox_guest(directory, CARDED_MODULES, &enter_the_image, files);
    let image = shell(&format!("ls {}/images/*/disk.erofs", shared_home().display()));
    let drive = format!("file={image},format=raw,readonly=on,if=none,id=image,file.locking=off");
    qemu.args(["-serial", "stdio", "-smp", "2"]);
    qemu.args(["-drive", &drive, "-device", "virtio-blk-device,drive=image"]);
    qemu.args([
        "-netdev",
        &format!("{netdev},id=card"),
        "-device",
        "virtio-net-device,netdev=card",
    ]);
    qemu
}
