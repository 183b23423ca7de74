//! Firecracker on KVM: the engine for production.

mod api;
mod installation;
mod jail;
mod machine;

use async_trait::async_trait;
pub use installation::{FirecrackerInstallation, INSTALLED, supported_version};
use machine::FirecrackerMachine;
use mamparo_feedback::{Result, lap};
use mamparo_home::Area;
use serde_json::{Value, json};

use crate::vmm::KERNEL_ARGUMENTS;
use crate::{
    DISK_OPERATIONS_PER_SECOND, Engine, EngineKind, Hardware, Snapshot, Started, System, Trial,
};

/// A reset through the keyboard controller is the one that Firecracker takes for a clean end.
const OWN_KERNEL_ARGUMENTS: &str = "reboot=k swiotlb=noforce";
/// The lowest that is not reserved. Nothing but the host can address it, so all guests share it.
const GUEST_CID: u32 = 3;
/// Above a guest's largest request. One just over its bucket stalls a disk for good in 1.16.1.
const LEAST_DISK_BUCKET: u64 = 2 << 20;
/// HOSTILE-GUEST: we read the console outside the VMM's cgroup. What is over this is dropped.
const CONSOLE_BYTES_PER_SECOND: u64 = 32 << 10;

pub struct Firecracker {
    installation: FirecrackerInstallation,
}

impl Firecracker {
    pub async fn on_kvm(
        installation: FirecrackerInstallation,
        trial: Option<Trial<'_>>,
        cache: &Area,
    ) -> Result<Self> {
        let mut engine = Self { installation };
        if let Some(trial) = engine.installation.due(trial)? {
            let staging = cache.stage()?;
            let system =
                System { kernel: trial.kernel.into(), initramfs: None, will_be_saved: false };
            let machine = engine.power_on(&system, trial.hardware(&staging)?).await?;
            let machine = machine.map(|machine| Box::new(machine) as _);
            engine.installation.stand_trial(trial, machine, cache).await?;
        }
        Ok(engine)
    }

    /// The outer error is the host's, and the inner one is Firecracker's refusal to run the guest.
    async fn power_on(
        &self,
        system: &System,
        hardware: Hardware,
    ) -> Result<Result<FirecrackerMachine>> {
        let requests = description(system, &hardware);
        let mut jail =
            jail::build(self.installation.program.clone(), hardware, system.will_be_saved)?;
        jail.show(&system.kernel, jail::KERNEL);
        if let Some(initramfs) = &system.initramfs {
            jail.show(initramfs, jail::INITRAMFS);
        }
        let mut machine = FirecrackerMachine::launch(jail).await?;
        Ok(machine.configure(requests, "could not boot the guest").await.map(|()| machine))
    }
}

/// It holds a tenth of a second's worth, or `least`.
fn bucket(per_second: u64, least: u64) -> Value {
    let size = least.max(per_second / 10);
    json!({ "size": size, "refill_time": (size * 1000).div_ceil(per_second) })
}

/// A snapshot does not carry it.
fn console_limit() -> (&'static str, Value) {
    (
        "/serial",
        json!({ "rate_limiter": bucket(CONSOLE_BYTES_PER_SECOND, CONSOLE_BYTES_PER_SECOND) }),
    )
}

/// NO-PACKETS: there is no network interface, and so no metadata service either.
fn description(system: &System, hardware: &Hardware) -> Vec<(String, Value)> {
    let drive = |id: &str, path: &str, is_read_only| {
        let drive = json!({
            "drive_id": id,
            "path_on_host": path,
            "is_root_device": false,
            "is_read_only": is_read_only,
            // The default would never pass a guest's flush on to the host's disk.
            "cache_type": "Writeback",
            "rate_limiter": {
                "bandwidth": bucket(u64::from(hardware.disk_mib_per_second) << 20, LEAST_DISK_BUCKET),
                "ops": bucket(DISK_OPERATIONS_PER_SECOND, 1),
            },
        });
        (format!("/drives/{id}"), drive)
    };
    let size = json!({ "vcpu_count": hardware.cpus, "mem_size_mib": hardware.memory_mib, "track_dirty_pages": system.will_be_saved });
    let boot = json!({
        "kernel_image_path": jail::KERNEL,
        "initrd_path": system.initramfs.as_ref().map(|_| jail::INITRAMFS),
        "boot_args": format!("{KERNEL_ARGUMENTS} {OWN_KERNEL_ARGUMENTS} {}=1", mamparo_wire::VSOCK_VARIABLE),
    });
    let disks = [drive("image", jail::IMAGE, true), drive("writable", jail::WRITABLE, false)];
    let drives = (0..hardware.drives.len())
        .map(|slot| drive(&format!("drive{slot}"), &jail::drive(slot), false));
    let rest = [
        console_limit(),
        ("/machine-config", size),
        ("/boot-source", boot),
        ("/vsock", json!({ "guest_cid": GUEST_CID, "uds_path": jail::VSOCK })),
        ("/entropy", json!({ "rate_limiter": { "bandwidth": bucket(1 << 20, 1) } })),
        (
            "/balloon",
            json!({ "amount_mib": 0, "deflate_on_oom": false, "free_page_reporting": true }),
        ),
        ("/actions", json!({ "action_type": "InstanceStart" })),
    ];
    disks.into_iter().chain(drives).chain(rest.map(|(path, body)| (path.into(), body))).collect()
}

#[async_trait]
impl Engine for Firecracker {
    fn kind(&self) -> EngineKind {
        EngineKind::Firecracker
    }

    fn version(&self) -> &str {
        &self.installation.version
    }

    fn fingerprint(&self) -> Value {
        let FirecrackerInstallation { version, stamp, cpu, .. } = &self.installation;
        // KVM's state is good only for the kernel that saved it.
        let host_kernel = rustix::system::uname().release().to_string_lossy().into_owned();
        json!({ "firecracker": version, "file": stamp, "cpu": cpu.identity, "host_kernel": host_kernel })
    }

    async fn boot(&self, system: &System, hardware: Hardware) -> Result<Started> {
        self.power_on(system, hardware).await??.into_started().await
    }

    async fn restore(&self, snapshot: Snapshot, hardware: Hardware) -> Result<Started> {
        let mut jail = jail::build(self.installation.program.clone(), hardware, false)?;
        jail.show_file(snapshot.memory, jail::MEMORY).show_file(snapshot.state, jail::STATE);
        let load = json!({
            "snapshot_path": jail::STATE,
            "mem_backend": { "backend_type": "File", "backend_path": jail::MEMORY },
            "resume_vm": true,
        });
        let mut machine = FirecrackerMachine::launch(jail).await?;
        machine
            .configure(
                vec![console_limit(), ("/snapshot/load", load)],
                "could not restore the template",
            )
            .await?;
        lap("load the template");
        machine.into_started().await
    }
}
