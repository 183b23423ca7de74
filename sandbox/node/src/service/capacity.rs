//! Whether this host has room for one more sandbox.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mamparo_protocol::{Fault, FaultKind, Project};
use serde::Deserialize;

use super::{Outcome, lock};

/// What a start needs at once, for its VMM, its gateway and the guest's first pages.
const FIRST_MEMORY_MIB: u64 = 256;

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HostLimits {
    /// How many times over the host's memory may be promised.
    pub memory_overcommit: u32,
    pub cpu_overcommit: u32,
    pub reserved_memory_mib: u64,
    pub reserved_disk_gib: u64,
}

impl Default for HostLimits {
    fn default() -> Self {
        Self {
            memory_overcommit: 1,
            cpu_overcommit: 8,
            reserved_memory_mib: 1024,
            reserved_disk_gib: 2,
        }
    }
}

pub(super) struct Capacity {
    limits: HostLimits,
    disks: PathBuf,
    claims: Mutex<Vec<Claim>>,
}

#[derive(Clone, PartialEq)]
struct Claim {
    team: String,
    vcpus: u64,
    memory_mib: u64,
}

/// What the host has left. Tenants are refused only well below `Short`, so the pool goes first.
#[derive(PartialEq)]
pub(super) enum Memory {
    Short,
    /// One more sandbox might make it short.
    Tight,
    Ample,
}

/// Dropping it frees the room.
pub(super) struct Reservation(Arc<Capacity>, Claim);

impl Capacity {
    pub(super) fn new(limits: HostLimits, disks: PathBuf) -> Self {
        Self { limits, disks, claims: Mutex::default() }
    }

    pub(super) fn reserve(
        self: &Arc<Self>,
        project: &Project,
        vcpus: u32,
        memory_mib: u32,
    ) -> Outcome<Reservation> {
        let limits = self.limits;
        let (memory, (all_cpus, all_memory)) = (self.usable_memory_mib(), self.in_all());
        let claim = Claim {
            team: project.team().into(),
            vcpus: vcpus.into(),
            memory_mib: memory_mib.into(),
        };
        let mut claims = lock(&self.claims);
        // JAILED: jails that share a uid are no wall between tenants.
        if !mamparo_jail::is_privileged() && claims.iter().any(|other| other.team != claim.team) {
            let why = "a server that is not root takes one team at a time; wait for the other's sandboxes to stop";
            return Err(FaultKind::Busy.because(why));
        }
        let total = |of: fn(&Claim) -> u64| claims.iter().map(of).sum::<u64>();
        for (what, wanted, taken, alone, together) in [
            ("vCPUs", claim.vcpus, total(|it| it.vcpus), all_cpus, all_cpus),
            ("MiB of memory", claim.memory_mib, total(|it| it.memory_mib), memory, all_memory),
        ] {
            if wanted > alone {
                let why =
                    format!("this host can give a sandbox at most {alone} {what}; ask for less");
                return Err(FaultKind::Invalid.because(why));
            }
            if taken + wanted > together {
                return Err(no_room(&format!("{wanted} more {what}")));
            }
        }
        if meminfo_mib("MemAvailable:") < limits.reserved_memory_mib / 2 + FIRST_MEMORY_MIB {
            return Err(no_room("more in its memory"));
        }
        claims.push(claim.clone());
        Ok(Reservation(self.clone(), claim))
    }

    /// The vCPUs, and the MiB of memory, that may be promised.
    pub(super) fn in_all(&self) -> (u64, u64) {
        let cpus = std::thread::available_parallelism().map_or(1, |count| count.get() as u64);
        let HostLimits { cpu_overcommit, memory_overcommit, .. } = self.limits;
        (cpus * u64::from(cpu_overcommit), self.usable_memory_mib() * u64::from(memory_overcommit))
    }

    fn usable_memory_mib(&self) -> u64 {
        meminfo_mib("MemTotal:").saturating_sub(self.limits.reserved_memory_mib)
    }

    pub(super) fn memory(&self) -> Memory {
        let spare = meminfo_mib("MemAvailable:").saturating_sub(self.limits.reserved_memory_mib);
        match spare / FIRST_MEMORY_MIB {
            0 => Memory::Short,
            1 => Memory::Tight,
            _ => Memory::Ample,
        }
    }

    pub(super) fn require_disk(&self, bytes: u64) -> Outcome<()> {
        let is_room =
            self.free_bytes() >= bytes.saturating_add(self.limits.reserved_disk_gib << 30);
        if is_room { Ok(()) } else { Err(no_room("more on its disk")) }
    }

    pub(super) async fn until_disk_is_short(&self) -> Fault {
        loop {
            match self.require_disk(0) {
                Ok(()) => tokio::time::sleep(Duration::from_millis(100)).await,
                Err(fault) => return fault,
            }
        }
    }

    /// What is left is for the store, without which nothing could even be deleted.
    pub(super) fn is_disk_nearly_full(&self) -> bool {
        self.free_bytes() < self.limits.reserved_disk_gib << 29
    }

    fn free_bytes(&self) -> u64 {
        rustix::fs::statvfs(&self.disks).map_or(0, |disk| disk.f_bavail * disk.f_frsize)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut claims = lock(&self.0.claims);
        if let Some(position) = claims.iter().position(|claim| *claim == self.1) {
            claims.swap_remove(position);
        }
    }
}

fn no_room(what: &str) -> mamparo_protocol::Fault {
    FaultKind::Busy
        .because(format!("the host has no room for {what} now; stop a sandbox, or try again soon"))
}

fn meminfo_mib(field: &str) -> u64 {
    let text = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let kib = text.split_whitespace().skip_while(|word| *word != field).nth(1);
    kib.and_then(|kib| kib.parse::<u64>().ok()).unwrap_or(0) >> 10
}
