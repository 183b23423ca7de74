use std::ops::RangeInclusive;

use mamparo_feedback::{Problem, Result};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Size {
    pub cpus: u32,
    pub memory_mib: u32,
    pub disk_gib: u32,
    pub disk_mib_per_second: u32,
}

impl Size {
    pub const DEFAULT: Self =
        Self { cpus: 1, memory_mib: 1024, disk_gib: 8, disk_mib_per_second: 1024 };
    pub const CPUS: RangeInclusive<u32> = 1..=32;
    pub const MEMORY_MIB: RangeInclusive<u32> = 256..=262_144;
    pub const DISK_GIB: RangeInclusive<u32> = 1..=1024;
    pub const DISK_MIB_PER_SECOND: RangeInclusive<u32> = 1..=65_536;

    pub(crate) fn check(self) -> Result<()> {
        let host_mib = (rustix::system::sysinfo().totalram >> 20).try_into().unwrap_or(u32::MAX);
        let memory = *Self::MEMORY_MIB.start()..=host_mib.min(*Self::MEMORY_MIB.end());
        for (value, range, unit) in [
            (self.cpus, Self::CPUS, "CPUs"),
            (self.memory_mib, memory, "MiB of memory"),
            (self.disk_gib, Self::DISK_GIB, "GiB of disk"),
            (self.disk_mib_per_second, Self::DISK_MIB_PER_SECOND, "MiB a second of disk"),
        ] {
            if !range.contains(&value) {
                let next_step = format!("ask for {} to {} {unit}", range.start(), range.end());
                return Err(Problem::new(
                    format!("a sandbox on this host cannot have {value} {unit}"),
                    next_step,
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn disk_bytes(self) -> u64 {
        u64::from(self.disk_gib) << 30
    }
}
