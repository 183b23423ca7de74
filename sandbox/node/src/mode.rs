//! SAY-THE-MODE: which engine and which confinement are in force, and why.

use std::fmt;

use mamparo_feedback::{Problem, Result};
use mamparo_home::Home;
use mamparo_image::Kernel;
use mamparo_machine::firecracker::{Firecracker, FirecrackerInstallation};
use mamparo_machine::{Engine, EngineKind, Qemu, QemuInstallation, Trial};
use serde::Serialize;

use crate::patience::Patience;

const BEST_FIRST: [EngineKind; 3] =
    [EngineKind::Firecracker, EngineKind::QemuKvm, EngineKind::QemuEmulated];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineChoice {
    /// The best that works.
    Automatic,
    /// This one or none.
    Only(EngineKind),
}

pub struct Mode {
    pub engine: EngineKind,
    /// The better engines that the automatic choice could not use, best first.
    passed_over: Vec<(EngineKind, Problem)>,
    pub confinement: Confinement,
}

/// The parts of JAILED that depend on who runs us. The rest holds everywhere, or nothing starts.
#[derive(Clone, Copy, Serialize)]
pub struct Confinement {
    pub uid_per_sandbox: bool,
    pub cgroup_limits: bool,
}

impl Confinement {
    pub fn here() -> Self {
        Self {
            uid_per_sandbox: mamparo_jail::is_privileged(),
            cgroup_limits: mamparo_jail::cgroup_parent().is_ok(),
        }
    }
}

/// Without a kernel to try on it, KVM gets only the quick checks.
pub async fn choose_engine(
    choice: EngineChoice,
    home: &Home,
    kernel: Option<&Kernel>,
) -> Result<(Box<dyn Engine>, Mode)> {
    let (kernel, time_limit) = (kernel.map(Kernel::elf), Patience::from_environment()?.limit());
    let open = async |kind| -> Result<Box<dyn Engine>> {
        let (trial, cache) =
            (kernel.as_deref().map(|kernel| Trial { kernel, time_limit }), &home.cache);
        Ok::<Box<dyn Engine>, _>(match kind {
            EngineKind::Firecracker => Box::new(
                Firecracker::on_kvm(FirecrackerInstallation::find(home)?, trial, cache).await?,
            ),
            EngineKind::QemuKvm => {
                Box::new(Qemu::on_kvm(QemuInstallation::find(cache)?, trial, cache).await?)
            }
            EngineKind::QemuEmulated => Box::new(Qemu::emulated(QemuInstallation::find(cache)?)),
        })
    };
    let candidates: &[_] = match &choice {
        EngineChoice::Only(kind) => std::slice::from_ref(kind),
        EngineChoice::Automatic => &BEST_FIRST,
    };
    let mut passed_over = Vec::new();
    for &kind in candidates {
        match open(kind).await {
            Ok(engine) => {
                let confinement = Confinement::here();
                return Ok((engine, Mode { engine: kind, passed_over, confinement }));
            }
            Err(why) => passed_over.push((kind, why)),
        }
    }
    // A host that has only Firecracker wants to hear what is wrong with that.
    let told = if FirecrackerInstallation::find(home).is_ok() { 0 } else { candidates.len() - 1 };
    Err(passed_over.swap_remove(told).1)
}

impl Mode {
    pub fn lacks_aslr(&self) -> bool {
        self.engine == EngineKind::QemuEmulated && mamparo_machine::is_aslr_off()
    }

    pub fn why_not(&self, engine: EngineKind) -> Option<&Problem> {
        self.passed_over.iter().find(|(kind, _)| *kind == engine).map(|(_, why)| why)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "engine: {}", self.engine.description())?;
        if let Some((_, why)) = self.passed_over.last() {
            writeln!(f, "  {}; {}", why.what(), why.next_step())?;
        }
        if self.engine == EngineKind::QemuEmulated {
            writeln!(
                f,
                "  Emulation is no security boundary, so the jail around QEMU is the wall."
            )?;
        }
        if self.lacks_aslr() {
            writeln!(f, "  By MAMPARO_EMULATED_ASLR, the guest's programs have fixed addresses.")?;
        }
        write!(f, "  jail: {}", self.confinement)
    }
}

impl fmt::Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uid = if self.uid_per_sandbox { "a uid of its own" } else { "your own uid" };
        let limits = if self.cgroup_limits { "cgroup limits" } else { "no cgroup limits" };
        write!(f, "namespaces, seccomp, no capabilities, rlimits; {uid}; {limits}")
    }
}
