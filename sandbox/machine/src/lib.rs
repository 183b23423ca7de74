//! Engines that run a microVM: one trait, and a module for each VMM.
//!
//! An engine has no time limits of its own. Its caller has them, and dropping a [`Machine`] or an
//! unfinished call kills the VMM.

mod console;
pub mod firecracker;
pub mod host;
mod installation;
mod qemu;
mod trial;
mod vmm;

use std::fs::File;
use std::path::PathBuf;

use async_trait::async_trait;
pub use installation::{Installation, Parts};
use mamparo_feedback::{Doing, Problem, Result};
pub use qemu::{Acceleration, Qemu, QemuInstallation, is_aslr_off};
use serde::Serialize;
use tokio::net::UnixStream;
pub use trial::Trial;

/// For each disk, beside its [`Hardware::disk_mib_per_second`].
const DISK_OPERATIONS_PER_SECOND: u64 = 50_000;

#[async_trait]
pub trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// The VMM's, as it prints it.
    fn version(&self) -> &str;

    /// All that a snapshot depends on here: the VMM, its settings and the host's CPU.
    fn fingerprint(&self) -> serde_json::Value;

    async fn boot(&self, system: &System, hardware: Hardware) -> Result<Started>;

    /// The snapshot is mapped copy-on-write, and the VMM can only read its files.
    async fn restore(&self, snapshot: Snapshot, hardware: Hardware) -> Result<Started>;
}

#[async_trait]
pub trait Machine: Send {
    /// Pauses a machine that was booted, for good, and writes it into two empty files.
    async fn save(&mut self, into: &Snapshot) -> Result<()>;

    /// Completes if the machine stops running by itself. Safe to cancel.
    async fn failure(&mut self) -> Problem;

    /// The last lines from the guest's console and the VMM.
    fn last_words(&self) -> Vec<String>;

    /// The VMM.
    fn process(&self) -> &mamparo_jail::Child;

    /// Kills the VMM and waits until it is gone.
    async fn stop(self: Box<Self>);
}

pub struct Started {
    pub machine: Box<dyn Machine>,
    pub channels: Channels,
}

/// The host's ends.
pub struct Channels {
    pub commands: UnixStream,
    pub egress: UnixStream,
}

/// What a guest boots from.
pub struct System {
    /// An ELF file with a PVH entry point.
    pub kernel: PathBuf,
    pub initramfs: Option<PathBuf>,
    /// Only then may [`Machine::save`] be called.
    pub will_be_saved: bool,
}

/// NO-PACKETS: there is no field for a network card.
///
/// Each file, like those of a [`Snapshot`], must have a name until the machine has started.
pub struct Hardware {
    pub cpus: u32,
    pub memory_mib: u32,
    /// `/dev/vda`, which the guest cannot write to.
    pub image: File,
    /// `/dev/vdb`.
    pub writable: File,
    /// `/dev/vdc` and on. A snapshot restores only with as many as it was taken with.
    pub drives: Vec<File>,
    pub disk_mib_per_second: u32,
}

impl Hardware {
    /// No file may grow past this.
    fn largest_disk_bytes(&self) -> Result<u64> {
        let mut disks = self.drives.iter().chain([&self.writable]);
        disks
            .try_fold(0, |most, disk| disk.metadata().map(|it| it.len().max(most)))
            .doing("measure a disk")
    }
}

pub struct Snapshot {
    pub memory: File,
    /// The CPUs and the devices.
    pub state: File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EngineKind {
    Firecracker,
    QemuKvm,
    QemuEmulated,
}

impl EngineKind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Firecracker => "Firecracker on KVM",
            Self::QemuKvm => "QEMU on KVM",
            Self::QemuEmulated => "QEMU by software emulation",
        }
    }
}
