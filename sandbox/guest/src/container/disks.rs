//! The container's root: the read-only image beneath the sandbox's own disk. And its drives.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use mamparo_wire::setup::DriveMount;
use mamparo_wire::task::FreeSpace;
use rustix::mount::{MountFlags, mount};

use super::free_space;
use crate::{Context, checked};

pub(crate) const ROOT: &str = "/container";
pub(crate) const IMAGE: &str = "/image";
const WRITABLE: &str = "/writable";
const DRIVES: &str = "/drives";
/// A new disk is all holes: filling in its inode tables would only make it take up room,
/// and reading its bitmaps ahead would fall into each clone's first moments.
const EXT4_OPTIONS: &CStr = c"noinit_itable,no_prefetch_block_bitmaps";
const FIFREEZE: libc::Ioctl = 0xc004_5877;
const FITHAW: libc::Ioctl = 0xc004_5878;

pub(super) fn make_mount_points() -> io::Result<()> {
    [ROOT, IMAGE, WRITABLE].into_iter().try_for_each(fs::create_dir)
}

/// A template may have it mounted already.
pub(crate) fn mount_image() -> io::Result<()> {
    if fs::metadata(IMAGE)?.dev() != fs::metadata("/")?.dev() {
        return Ok(());
    }
    mount("/dev/vda", IMAGE, "erofs", MountFlags::RDONLY, None).context("mounting the image")
}

pub(super) fn mount_root() -> io::Result<()> {
    mount_image()?;
    mount("/dev/vdb", WRITABLE, "ext4", MountFlags::NOATIME, EXT4_OPTIONS)
        .context("mounting the writable disk")?;
    fs::create_dir_all("/writable/upper")?;
    fs::create_dir_all("/writable/work")?;
    let layers = c"lowerdir=/image,upperdir=/writable/upper,workdir=/writable/work,\
        redirect_dir=on,xino=on";
    // NODEV: an image could bring a node for one of the agent's channels.
    mount("overlay", ROOT, "overlay", MountFlags::NODEV | MountFlags::NOATIME, layers)
        .context("mounting the container's root")
}

pub(super) fn drive(slot: u8) -> PathBuf {
    Path::new(DRIVES).join(slot.to_string())
}

pub(super) fn mount_drives(drives: &[DriveMount]) -> io::Result<()> {
    for (slot, DriveMount { path, is_read_only }) in (0..).zip(drives) {
        let (device, at) = (format!("/dev/vd{}", char::from(b'c' + slot)), drive(slot));
        let mut flags = MountFlags::NODEV | MountFlags::NOATIME;
        flags.set(MountFlags::RDONLY, *is_read_only);
        fs::create_dir_all(&at)?;
        mount(device, &at, "ext4", flags, EXT4_OPTIONS)
            .context(format_args!("mounting the drive for {path}"))?;
        // `git clone` and its like want a new drive to be empty.
        let _ = fs::remove_dir(at.join("lost+found"));
    }
    Ok(())
}

/// Writers wait meanwhile, and the disk is as it would be if it were unmounted.
pub(crate) fn while_frozen(
    slot: Option<u8>,
    wait: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let disk = slot.map_or(WRITABLE.into(), drive);
    request(&disk, FIFREEZE)?;
    let waited = wait();
    request(&disk, FITHAW).and(waited)
}

/// Freezes the writable disk and each drive, and tries them all even if one fails.
pub(crate) fn settle(stored_bytes: &[u64]) -> io::Result<Vec<FreeSpace>> {
    let disks = [WRITABLE.into()].into_iter().chain((0..).map(drive)).zip(stored_bytes);
    let frozen = Vec::from_iter(disks.clone().map(|(disk, _)| request(&disk, FIFREEZE)));
    frozen.into_iter().collect::<io::Result<()>>()?;
    disks.map(|(disk, bytes)| free_space::find(&disk, *bytes)).collect()
}

fn request(mount_point: &Path, request: libc::Ioctl) -> io::Result<()> {
    let root = File::open(mount_point)?;
    // SAFETY: neither of these requests looks at its argument.
    checked(unsafe { libc::ioctl(root.as_raw_fd(), request, 0) }).context("freezing a disk")
}

pub(crate) fn is_disk_full() -> bool {
    rustix::fs::statvfs(WRITABLE)
        .is_ok_and(|disk| disk.f_bavail * disk.f_bsize < 1 << 20 || disk.f_favail == 0)
}
