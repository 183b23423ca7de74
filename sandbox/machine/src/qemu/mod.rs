//! QEMU's `microvm` machine: on KVM where that works, and by software emulation anywhere.

mod installation;
mod launch;
mod machine;
mod monitor;

use std::fs::File;
use std::io;

use async_trait::async_trait;
pub use installation::QemuInstallation;
use launch::Start;
use machine::QemuMachine;
use mamparo_feedback::{Doing, Result, lap};
use mamparo_home::Area;
use rustix::fs::{MemfdFlags, memfd_create};
use serde_json::json;

use crate::{Engine, EngineKind, Hardware, Snapshot, Started, System, Trial};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceleration {
    Kvm,
    Emulated,
}

pub struct Qemu {
    installation: QemuInstallation,
    acceleration: Acceleration,
}

/// Whether the operator has asked for it. It holds only under emulation, which translates a library
/// again for each address at which it is loaded.
pub fn is_aslr_off() -> bool {
    std::env::var_os("MAMPARO_EMULATED_ASLR").is_some_and(|value| value == "off")
}

impl Qemu {
    pub fn emulated(installation: QemuInstallation) -> Self {
        Self { installation, acceleration: Acceleration::Emulated }
    }

    pub async fn on_kvm(
        installation: QemuInstallation,
        trial: Option<Trial<'_>>,
        cache: &Area,
    ) -> Result<Self> {
        let mut qemu = Self { installation, acceleration: Acceleration::Kvm };
        if let Some(trial) = qemu.installation.due(trial)? {
            let hardware = trial.hardware(&cache.stage()?)?;
            let memory = new_memory(hardware.memory_mib).doing("set aside the guest's memory")?;
            let launched = qemu.launch(
                Start::Boot { kernel: trial.kernel, initramfs: None, will_be_saved: false },
                memory,
                hardware,
            )?;
            let (machine, _channels) = QemuMachine::new(launched, None);
            qemu.installation.stand_trial(trial, Ok(Box::new(machine)), cache).await?;
        }
        Ok(qemu)
    }
}

#[async_trait]
impl Engine for Qemu {
    fn kind(&self) -> EngineKind {
        match self.acceleration {
            Acceleration::Kvm => EngineKind::QemuKvm,
            Acceleration::Emulated => EngineKind::QemuEmulated,
        }
    }

    fn version(&self) -> &str {
        &self.installation.version
    }

    fn fingerprint(&self) -> serde_json::Value {
        let QemuInstallation { version, stamp, cpu, parts, .. } = &self.installation;
        json!({
            "qemu": version,
            "file": stamp,
            "firmware": parts.firmware.iter().map(mamparo_home::Stamp::of).collect::<Vec<_>>(),
            "settings": self.settings(),
            "aslr": !is_aslr_off(),
            "kvm": self.acceleration == Acceleration::Kvm,
            "cpu": cpu.identity,
            // Coarse enough to be the same from one measurement to the next.
            "tsc_mhz": (cpu.tsc_khz + 500) / 1000,
        })
    }

    async fn boot(&self, system: &System, hardware: Hardware) -> Result<Started> {
        let memory = new_memory(hardware.memory_mib).doing("set aside the guest's memory")?;
        let kept = memory.try_clone().doing("set aside the guest's memory")?;
        let (kernel, initramfs) = (&system.kernel, system.initramfs.as_deref());
        let start = Start::Boot { kernel, initramfs, will_be_saved: system.will_be_saved };
        let (mut machine, channels) =
            QemuMachine::new(self.launch(start, memory, hardware)?, Some(kept));
        machine.connect().await?;
        Ok(Started { machine: Box::new(machine), channels })
    }

    async fn restore(&self, snapshot: Snapshot, hardware: Hardware) -> Result<Started> {
        let launched = self.launch(Start::Restore, snapshot.memory, hardware)?;
        let (mut machine, channels) = QemuMachine::new(launched, None);
        lap("build the jail");
        machine.connect().await?;
        lap("start the VMM");
        machine.load(snapshot.state).await?;
        lap("load the template");
        Ok(Started { machine: Box::new(machine), channels })
    }
}

/// In RAM, because a full disk beneath a mapped file would be a SIGBUS and not an error.
fn new_memory(mib: u32) -> io::Result<File> {
    let memory = File::from(memfd_create("guest-memory", MemfdFlags::CLOEXEC)?);
    memory.set_len(u64::from(mib) << 20)?;
    Ok(memory)
}
