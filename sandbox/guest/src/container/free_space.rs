//! Where a frozen disk has nothing, so that the host need neither keep nor copy deleted files.
//!
//! A discard would do the same, but Firecracker's disks have none.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use mamparo_wire::task::{Extent, FreeSpace};

use crate::{Context, checked};

// From `linux/fsmap.h`.
const FS_IOC_GETFSMAP: libc::Ioctl = 0xc0c0_583b;
const SPECIAL_OWNER: u32 = 0x10;
const OWNER_FREE: u64 = 1;

/// Mapping a disk reads all its bitmaps, which less than this is not worth.
const LEAST_GAIN: u64 = 16 << 20;
const LEAST_EXTENT: u64 = 64 << 10;
const BATCH: usize = 512;

/// `struct fsmap`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Mapping {
    device: u32,
    flags: u32,
    physical: u64,
    owner: u64,
    offset: u64,
    length: u64,
    reserved: [u64; 3],
}

/// `struct fsmap_head`, and room for its answer.
#[repr(C)]
struct Query {
    flags: [u32; 2],
    room: u32,
    found: u32,
    reserved: [u64; 6],
    after: Mapping,
    until: Mapping,
    mappings: [Mapping; BATCH],
}

/// `stored_bytes` is what the disk takes on the host.
pub(super) fn find(mount_point: &Path, stored_bytes: u64) -> io::Result<FreeSpace> {
    let (root, mut extents) = (File::open(mount_point)?, Vec::new());
    let usage = rustix::fs::fstatvfs(&root)?;
    if stored_bytes < (usage.f_blocks - usage.f_bfree) * usage.f_frsize + LEAST_GAIN {
        return Ok(FreeSpace(extents));
    }
    let (nothing, most) = (Mapping::default(), u64::MAX);
    let until =
        Mapping { device: !0, flags: !0, physical: most, owner: most, offset: most, ..nothing };
    let mut query = Query {
        flags: [0; 2],
        room: BATCH as u32,
        found: 0,
        reserved: [0; 6],
        after: nothing,
        until,
        mappings: [nothing; BATCH],
    };
    while extents.len() < FreeSpace::MAX_EXTENTS {
        // SAFETY: `query` has the layout that this request reads, and the room that it claims.
        checked(unsafe { libc::ioctl(root.as_raw_fd(), FS_IOC_GETFSMAP, &raw mut query) })
            .context("mapping a disk")?;
        let found = &query.mappings[..query.found as usize];
        let free =
            found.iter().filter(|it| it.flags & SPECIAL_OWNER != 0 && it.owner == OWNER_FREE);
        let large = free.filter(|it| it.length >= LEAST_EXTENT);
        extents.extend(large.map(|it| Extent { offset: it.physical, length: it.length }));
        match found {
            [.., last] if found.len() == BATCH => query.after = *last,
            _ => break,
        }
    }
    extents.truncate(FreeSpace::MAX_EXTENTS);
    Ok(FreeSpace(extents))
}
