//! What the operator has decided for control. Most of these are tables of the configuration file.

use std::collections::BTreeMap;
use std::time::Duration;

use mamparo_placement::{Class, Tenant};
use mamparo_protocol::Project;
use serde::{Deserialize, Serialize};

const HOUR: u64 = 3600;

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub origins: Origins,
    pub region: String,
    pub sandbox: SandboxLimits,
    pub quota: Quota,
    /// From the names that tenants use to those of local images.
    pub images: BTreeMap<String, String>,
    pub projects: BTreeMap<Project, ProjectSettings>,
}

/// Where clients find this server.
#[derive(Serialize, Deserialize)]
pub struct Origins {
    pub is_secure: bool,
    /// With its port. Without one, a request's own `Host` is taken.
    pub api_host: Option<String>,
    /// Each name beneath it is a published port.
    pub ports_domain: String,
    pub port: u16,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SandboxLimits {
    pub vcpus: u32,
    pub max_vcpus: u32,
    pub memory_mib_per_vcpu: u32,
    pub disk_gib: u32,
    pub disk_mib_per_second: u32,
    pub drive_gib: u32,
    #[serde(with = "mamparo_feedback::duration")]
    pub max_timeout: Duration,
    pub upload_mib: u32,
    pub command_log_mib: u32,
    pub session_log_mib: u32,
    #[serde(with = "mamparo_feedback::duration")]
    pub keep_logs: Duration,
    /// Of a running sandbox that is persistent. Zero is never.
    #[serde(with = "mamparo_feedback::duration")]
    pub snapshot_every: Duration,
}

/// For each project. What a project's own leaves out comes from the general one.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quota {
    /// Running at once.
    pub sandboxes: Option<u32>,
    pub vcpus: Option<u32>,
    pub memory_mib: Option<u32>,
    pub disk_gib: Option<u32>,
    pub requests_per_minute: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ProjectSettings {
    pub quota: Quota,
    pub images: BTreeMap<String, String>,
    pub private_ports: bool,
    pub placement: Class,
    pub untrusted_code: Option<bool>,
}

pub(crate) struct Allowance {
    pub(crate) sandboxes: u32,
    pub(crate) vcpus: u32,
    pub(crate) memory_mib: u32,
    pub(crate) disk_gib: u32,
    pub(crate) requests_per_minute: u32,
}

impl Default for SandboxLimits {
    fn default() -> Self {
        Self {
            vcpus: 2,
            max_vcpus: 8,
            memory_mib_per_vcpu: 2048,
            disk_gib: 32,
            disk_mib_per_second: 256,
            drive_gib: 32,
            max_timeout: Duration::from_secs(24 * HOUR),
            upload_mib: 4096,
            command_log_mib: 64,
            session_log_mib: 256,
            keep_logs: Duration::from_secs(7 * 24 * HOUR),
            snapshot_every: Duration::ZERO,
        }
    }
}

impl Settings {
    pub(crate) fn allowance(&self, project: &Project) -> Allowance {
        let own = self.projects.get(project).map(|it| it.quota).unwrap_or_default();
        let pick = |field: fn(&Quota) -> Option<u32>, default| {
            field(&own).or(field(&self.quota)).unwrap_or(default)
        };
        Allowance {
            sandboxes: pick(|it| it.sandboxes, 20),
            vcpus: pick(|it| it.vcpus, 64),
            memory_mib: pick(|it| it.memory_mib, 128 << 10),
            disk_gib: pick(|it| it.disk_gib, 1024),
            requests_per_minute: pick(|it| it.requests_per_minute, 10_000),
        }
    }

    pub(crate) fn tenant(&self, project: &Project) -> Tenant {
        let own = self.projects.get(project);
        let class = own.map(|it| it.placement).unwrap_or_default();
        let untrusted_code =
            own.and_then(|it| it.untrusted_code).unwrap_or(class != Class::Sensitive);
        Tenant { project: project.clone(), class, untrusted_code }
    }

    pub(crate) fn keeps_ports_private(&self, project: &Project) -> bool {
        self.projects.get(project).is_some_and(|it| it.private_ports)
    }
}

impl Origins {
    pub(crate) fn scheme(&self) -> &'static str {
        if self.is_secure { "https" } else { "http" }
    }

    pub(crate) fn url_of(&self, subdomain: &str) -> String {
        let is_usual = self.port == if self.is_secure { 443 } else { 80 };
        let port = if is_usual { String::new() } else { format!(":{}", self.port) };
        format!("{}://{subdomain}.{}{port}", self.scheme(), self.ports_domain)
    }

    /// `host` is in lower case, and may have a port.
    pub fn subdomain_of<'a>(&self, host: &'a str) -> Option<&'a str> {
        let name = host.split(':').next().unwrap_or_default().trim_end_matches('.');
        name.strip_suffix(&self.ports_domain)?.strip_suffix('.')
    }
}
