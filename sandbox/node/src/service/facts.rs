//! SAY-THE-MODE: what this host really runs.

use mamparo_machine::EngineKind;
use mamparo_protocol::Facts;

use super::Service;

impl Service {
    pub(super) fn facts(&self) -> Facts {
        let (engine, vmm) = match self.node.mode().engine {
            EngineKind::Firecracker => ("firecracker", "firecracker"),
            EngineKind::QemuKvm => ("qemu-kvm", "qemu"),
            EngineKind::QemuEmulated => ("qemu-emulated", "qemu"),
        };
        let (system, (vcpus, memory_mib)) = (rustix::system::uname(), self.capacity.in_all());
        let [release, build] = [system.release(), system.version()].map(|it| it.to_string_lossy());
        let vmm_version = self.node.vmm_version();
        Facts {
            kernel: debians(&build).unwrap_or(&release).into(),
            engine: engine.into(),
            vmm: vmm.into(),
            vmm_version: debians(vmm_version)
                .or(vmm_version.split(' ').next())
                .unwrap_or_default()
                .into(),
            mamparo: env!("CARGO_PKG_VERSION").into(),
            vcpus,
            memory_mib,
        }
    }
}

/// Debian's advisories go by the package's version, which its programs print after its name.
fn debians(text: &str) -> Option<&str> {
    text.split_once("Debian ")?.1.split([' ', ')']).next()
}

#[cfg(test)]
mod tests {
    use super::debians;

    #[test]
    fn a_debian_build_goes_by_its_package() {
        assert_eq!(
            debians("#1 SMP PREEMPT_DYNAMIC Debian 6.1.140-1 (2025-05-22)"),
            Some("6.1.140-1")
        );
        assert_eq!(debians("7.2.22 (Debian 1:7.2+dfsg-7+deb12u18)"), Some("1:7.2+dfsg-7+deb12u18"));
        assert_eq!(debians("#40-Ubuntu SMP PREEMPT_DYNAMIC"), None);
    }
}
