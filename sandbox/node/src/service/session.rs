//! A tenant's running sandbox, and all that it holds of the host.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mamparo_feedback::{Doing, Result};
use mamparo_gateway::Record;
use mamparo_protocol::{Id, Project, Usage};
use mamparo_wire::task::{Extent, FreeSpace};
use rustix::fs::{FallocateFlags, fallocate};
use tokio::sync::RwLock;
use tokio_util::task::TaskTracker;

use super::capacity::Reservation;
use super::commands::Running;
use super::shelf::Held;
use crate::{Sandbox, blocking};

/// HOSTILE-GUEST: for a guest to write out its disks. They are then kept as they are.
const SETTLING_TIME: Duration = Duration::from_secs(60);

pub(super) struct Session {
    pub(super) sandbox: Sandbox,
    pub(super) project: Project,
    /// Of the lease under which it began.
    pub(super) term: i64,
    pub(super) memory_mib: u32,
    /// By slot, where it is their writer.
    pub(super) written_drives: Vec<Option<Id>>,
    /// Shared by those who are copying one of its drives, and taken to stop.
    pub(super) holdings: RwLock<Option<Holdings>>,
    pub(super) commands: Mutex<HashMap<Id, Arc<Running>>>,
    /// The tasks that write its commands' logs.
    pub(super) recorders: TaskTracker,
    pub(super) log_bytes: Arc<AtomicU64>,
    pub(super) is_filling_the_host: AtomicBool,
    pub(super) last_checkpoint: Mutex<Option<Id>>,
    meters: Arc<Meters>,
    /// The room that its disks took at the last look, while the host's was nearly full.
    last_disk_bytes: AtomicU64,
    is_network_suspended: AtomicBool,
    is_stopping: AtomicBool,
}

pub(super) struct Holdings {
    pub(super) root: Held,
    /// By slot, where it is their writer.
    pub(super) drives: Vec<Option<(Id, Held)>>,
    pub(super) _reservation: Reservation,
}

#[derive(Default)]
pub(super) struct Meters {
    /// What the VMM had used before it was this tenant's.
    earlier_cpu: Duration,
    cpu_ms: AtomicU64,
    ingress_bytes: AtomicU64,
    egress_bytes: AtomicU64,
}

impl Meters {
    pub(super) fn since(earlier_cpu: Duration) -> Self {
        Self { earlier_cpu, ..Self::default() }
    }

    pub(super) fn count(&self, record: &Record) {
        self.egress_bytes.fetch_add(record.bytes_sent.unwrap_or(0), Relaxed);
        self.ingress_bytes.fetch_add(record.bytes_received.unwrap_or(0), Relaxed);
    }
}

impl Holdings {
    /// In the guest's order.
    fn disks(&self) -> impl Iterator<Item = Option<&File>> {
        let drives = self.drives.iter().map(|drive| drive.as_ref().map(|(_, held)| &held.file));
        [Some(&self.root.file)].into_iter().chain(drives)
    }

    fn stored_bytes(&self) -> Vec<u64> {
        let bytes = |disk: Option<&File>| Some(disk?.metadata().ok()?.blocks() * 512);
        self.disks().map(|disk| bytes(disk).unwrap_or(0)).collect()
    }

    /// HOSTILE-GUEST: a guest that lies about its free space loses only its own files.
    fn write_out(&self, free: &[FreeSpace]) -> std::io::Result<()> {
        let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        for (disk, FreeSpace(extents)) in self.disks().zip(free) {
            // A filesystem that has no holes only keeps the bytes.
            let punch = |it: &Extent| fallocate(disk?, hole, it.offset, it.length).ok();
            extents.iter().take(FreeSpace::MAX_EXTENTS).try_for_each(punch);
        }
        self.disks().flatten().try_for_each(File::sync_all)
    }
}

impl Session {
    pub(super) fn new(
        sandbox: Sandbox,
        (project, term): (Project, i64),
        memory_mib: u32,
        holdings: Holdings,
        meters: Arc<Meters>,
    ) -> Self {
        let drives = holdings.drives.iter().map(|drive| Some(drive.as_ref()?.0.clone()));
        Self {
            sandbox,
            project,
            term,
            memory_mib,
            written_drives: drives.collect(),
            holdings: RwLock::new(Some(holdings)),
            commands: Mutex::default(),
            recorders: TaskTracker::new(),
            log_bytes: Arc::default(),
            is_filling_the_host: false.into(),
            last_checkpoint: Mutex::default(),
            meters,
            last_disk_bytes: u64::MAX.into(),
            is_network_suspended: false.into(),
            is_stopping: false.into(),
        }
    }

    pub(super) fn is_running(&self) -> bool {
        !self.is_stopping.load(Relaxed) && !self.has_failed()
    }

    /// Returns whether it had not yet.
    pub(super) fn begin_to_stop(&self) -> bool {
        !self.is_stopping.swap(true, Relaxed)
    }

    pub(super) async fn suspend_network(&self) {
        if !self.is_network_suspended.swap(true, Relaxed) {
            self.sandbox.network().suspend().await;
        }
    }

    pub(super) fn resume_network(&self) {
        if self.is_network_suspended.swap(false, Relaxed) {
            self.sandbox.network().resume();
        }
    }

    fn has_failed(&self) -> bool {
        self.sandbox.failure().is_some() || self.is_filling_the_host.load(Relaxed)
    }

    /// Since the last call.
    pub(super) fn growth(&self) -> u64 {
        let Ok(holdings) = self.holdings.try_read() else { return 0 };
        let bytes = holdings.iter().flat_map(Holdings::stored_bytes).sum::<u64>();
        bytes.saturating_sub(self.last_disk_bytes.swap(bytes, Relaxed))
    }

    pub(super) fn usage(&self) -> Usage {
        let Meters { earlier_cpu, cpu_ms, ingress_bytes, egress_bytes } = &*self.meters;
        let cpu = self.sandbox.cpu_time().unwrap_or_default().saturating_sub(*earlier_cpu);
        cpu_ms.fetch_max(cpu.as_millis() as u64, Relaxed);
        let [cpu_ms, ingress_bytes, egress_bytes] =
            [cpu_ms, ingress_bytes, egress_bytes].map(|it| it.load(Relaxed));
        Usage { cpu_ms, ingress_bytes, egress_bytes }
    }

    pub(super) async fn end(&self, keeps_disk: bool) -> Result<()> {
        self.begin_to_stop();
        let mut slot = self.holdings.write().await;
        let Some(holdings) = slot.take() else { return Ok(()) };
        let keeps_any = keeps_disk || self.written_drives.iter().any(Option::is_some);
        let mut free = Vec::new();
        // A frozen guest never runs again, and its disks stay just as they are.
        if keeps_any && !self.has_failed() && !self.sandbox.is_frozen() {
            let settling = self.sandbox.settle(holdings.stored_bytes());
            free =
                tokio::time::timeout(SETTLING_TIME, settling).await.ok().flatten().unwrap_or(free);
        }
        self.usage();
        if self.sandbox.is_frozen() {
            self.sandbox.network().sever();
        }
        self.sandbox.stop().await;
        self.recorders.close();
        self.recorders.wait().await;
        if !keeps_any {
            return Ok(());
        }
        blocking(move || holdings.write_out(&free).doing("write a sandbox's disk")).await
    }
}
