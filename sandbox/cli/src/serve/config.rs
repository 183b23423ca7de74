//! The configuration file, and what of it goes to control and to the node.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use mamparo_control::{Certificate, Origins, ProjectSettings, Quota, SandboxLimits, Settings};
use mamparo_feedback::{Problem, Result};
use mamparo_gateway::Limits;
use mamparo_image::ImageName;
use mamparo_node::Size;
use mamparo_node::service::{HostLimits, Stock, Terms};
use mamparo_placement::Class;
use mamparo_policy::{Name, Range, Site};
use mamparo_protocol::Project;
use mamparo_wire::flow::MAX_FLOWS;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::membership::{FleetTable, NodeTable};
use crate::network::{PROXY_VARIABLE, authorities};
use crate::options::image_name;
use crate::text_file;

const MAX_MIB: u64 = 4;
const MAX_POOL_SIZE: u32 = 1024;
const SEE_THE_MANUAL: &str = "correct it; docs/serve.md lists the settings";

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    pub(super) listen: SocketAddr,
    public_url: Option<Parsed<Url>>,
    ports_domain: Option<Name>,
    region: String,
    pub(super) allow_emulation: bool,
    allow_plain_http: bool,
    pub(super) tls: Option<Tls>,
    sandbox: SandboxLimits,
    host: HostLimits,
    network: Network,
    pool: Vec<PoolTable>,
    quota: Quota,
    images: BTreeMap<String, String>,
    projects: BTreeMap<Project, ProjectTable>,
    pub(super) fleet: Option<FleetTable>,
    pub(super) node: Option<NodeTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tls {
    certificate: PathBuf,
    key: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Network {
    hosts: BTreeMap<String, IpAddr>,
    upstream_ca: Vec<PathBuf>,
    upstream_proxy: Option<String>,
    max_flows: Option<u32>,
    max_flow_rate: Option<u32>,
    max_mib_per_second: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProjectTable {
    allow_private: Vec<Parsed<Range>>,
    private_ports: bool,
    placement: Class,
    untrusted_code: Option<bool>,
    quota: Quota,
    images: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PoolTable {
    #[serde(deserialize_with = "read_image_name")]
    image: ImageName,
    vcpus: Option<u32>,
    size: u32,
}

impl Default for PoolTable {
    fn default() -> Self {
        Self { image: ImageName::default_image(), vcpus: None, size: 2 }
    }
}

fn read_image_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ImageName, D::Error> {
    let explain = |how| serde::de::Error::custom(format!("that is no image's name; {how}"));
    image_name(&String::deserialize(deserializer)?).map_err(explain)
}

/// Read from text, so that a mistake in it is shown with its line.
struct Parsed<T>(T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7700).into(),
            public_url: None,
            ports_domain: None,
            // What the official clients assume.
            region: "iad1".into(),
            allow_emulation: false,
            allow_plain_http: false,
            tls: None,
            sandbox: SandboxLimits::default(),
            host: HostLimits::default(),
            network: Network::default(),
            pool: vec![PoolTable::default()],
            quota: Quota::default(),
            images: BTreeMap::new(),
            projects: BTreeMap::new(),
            fleet: None,
            node: None,
        }
    }
}

pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let not_text = |_| Problem::new(format!("{} is not UTF-8", path.display()), "save it as UTF-8");
    let text =
        String::from_utf8(text_file::read(path, MAX_MIB, SEE_THE_MANUAL)?).map_err(not_text)?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The line itself is not quoted, as it may have the proxy's password.
    toml::from_str(&text).map_err(|error| {
        let line = text
            .get(..error.span().unwrap_or_default().start)
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        Problem::new(
            format!("{}, line {line}: {}", path.display(), error.message()),
            SEE_THE_MANUAL,
        )
    })
}

impl Config {
    pub(super) fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let mut config: Self = read_toml(path)?;
        let tls_files = config.tls.iter_mut().flat_map(|tls| [&mut tls.certificate, &mut tls.key]);
        let fleet_files = config.fleet.iter_mut().flat_map(FleetTable::files);
        let identity = config.node.iter_mut().map(|node| &mut node.identity);
        for file in
            tls_files.chain(&mut config.network.upstream_ca).chain(fleet_files).chain(identity)
        {
            *file = path.parent().unwrap_or(path).join(&file);
        }
        Ok(config)
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.fleet.is_some() && self.node.is_some() {
            let what = "the file has both [fleet] and [node], and a node must not have a control's credentials";
            return Err(Problem::new(what, "give each a file of its own, and best a machine"));
        }
        let is_open = self.tls.is_none() && self.node.is_none() && !self.listen.ip().is_loopback();
        if is_open && !self.allow_plain_http {
            let what = format!(
                "on {} with no TLS, tokens would cross the network in the clear",
                self.listen
            );
            return Err(Problem::new(
                what,
                "add a [tls] table; or, behind a proxy that does TLS, set allow_plain_http = true",
            ));
        }
        if let Some(Parsed(url)) = &self.public_url {
            if !["http", "https"].contains(&url.scheme()) || url.path() != "/" {
                return Err(Problem::new(
                    "public_url is not a bare origin",
                    "write it like https://sandbox.example.com",
                ));
            }
            if self.origins(0).subdomain_of(url.host_str().unwrap_or_default()).is_some() {
                let what = "public_url lies beneath ports_domain, where every name is a tenant's";
                return Err(Problem::new(what, "give published ports a domain of their own"));
            }
        }
        let (sandbox, network, any) = (&self.sandbox, &self.network, 1..=1 << 24);
        let quotas = self.projects.values().map(|project| &project.quota).chain([&self.quota]);
        let rates = quotas.map(|quota| {
            ("requests_per_minute", quota.requests_per_minute.unwrap_or(1), any.clone())
        });
        let pools = self.pool.iter().flat_map(|pool| {
            let vcpus = ("pool.vcpus", pool.vcpus.unwrap_or(1), 1..=sandbox.max_vcpus);
            [vcpus, ("pool.size", pool.size, 0..=MAX_POOL_SIZE)]
        });
        let ranges: [(&str, u32, RangeInclusive<u32>); _] = [
            ("sandbox.max_vcpus", sandbox.max_vcpus, Size::CPUS),
            ("sandbox.vcpus", sandbox.vcpus, 1..=sandbox.max_vcpus),
            ("sandbox.memory_mib_per_vcpu", sandbox.memory_mib_per_vcpu, 256..=8192),
            ("sandbox.disk_gib", sandbox.disk_gib, Size::DISK_GIB),
            ("sandbox.drive_gib", sandbox.drive_gib, Size::DISK_GIB),
            ("sandbox.disk_mib_per_second", sandbox.disk_mib_per_second, Size::DISK_MIB_PER_SECOND),
            ("sandbox.max_timeout, in seconds,", seconds(sandbox.max_timeout), 1..=366 * 86_400),
            ("sandbox.keep_logs, in seconds,", seconds(sandbox.keep_logs), 0..=3660 * 86_400),
            (
                "sandbox.snapshot_every, in seconds,",
                if sandbox.snapshot_every.is_zero() { 1 } else { seconds(sandbox.snapshot_every) },
                1..=86_400,
            ),
            ("sandbox.upload_mib", sandbox.upload_mib, any.clone()),
            ("sandbox.command_log_mib", sandbox.command_log_mib, any.clone()),
            ("sandbox.session_log_mib", sandbox.session_log_mib, any.clone()),
            ("host.memory_overcommit", self.host.memory_overcommit, 1..=100),
            ("host.cpu_overcommit", self.host.cpu_overcommit, 1..=100),
            ("network.max_flows", network.max_flows.unwrap_or(1), 1..=MAX_FLOWS),
            ("network.max_flow_rate", network.max_flow_rate.unwrap_or(1), 1..=1_000_000),
            ("network.max_mib_per_second", network.max_mib_per_second.unwrap_or(1), any.clone()),
        ];
        if let Some((name, value, range)) = ranges
            .into_iter()
            .chain(rates)
            .chain(pools)
            .find(|(_, value, range)| !range.contains(value))
        {
            return Err(Problem::new(
                format!("{name} is {value}"),
                format!("set it from {} to {}", range.start(), range.end()),
            ));
        }
        match sandbox.memory_mib_per_vcpu.is_multiple_of(256) {
            true => Ok(()),
            false => Err(Problem::new(
                "sandbox.memory_mib_per_vcpu is not a multiple of 256",
                "round it to one",
            )),
        }
    }

    pub(super) fn certificate(&self) -> Result<Option<Certificate>> {
        let Some(Tls { certificate, key }) = &self.tls else { return Ok(None) };
        let next_step = "give [tls] a certificate chain and a key with no password, both in PEM";
        let lacks = |path: &Path, what| {
            Problem::new(format!("{} has no {what}", path.display()), next_step)
        };
        let chain =
            CertificateDer::pem_slice_iter(&text_file::read(certificate, MAX_MIB, next_step)?)
                .collect::<Result<Vec<_>, _>>();
        let chain = chain
            .ok()
            .filter(|chain| !chain.is_empty())
            .ok_or_else(|| lacks(certificate, "whole certificate"))?;
        let key = PrivateKeyDer::from_pem_slice(&text_file::read(key, MAX_MIB, next_step)?)
            .map_err(|_| lacks(key, "private key"))?;
        Ok(Some(Certificate {
            chain: chain.iter().map(|der| der.to_vec()).collect(),
            key: key.secret_der().into(),
        }))
    }

    pub(super) fn settings(&self, port: u16) -> Settings {
        let projects = self.projects.iter().map(|(project, table)| {
            let ProjectTable { quota, images, private_ports, placement, untrusted_code, .. } =
                table;
            (
                project.clone(),
                ProjectSettings {
                    quota: *quota,
                    images: images.clone(),
                    private_ports: *private_ports,
                    placement: *placement,
                    untrusted_code: *untrusted_code,
                },
            )
        });
        Settings {
            origins: self.origins(port),
            region: self.region.clone(),
            sandbox: self.sandbox.clone(),
            quota: self.quota,
            images: self.images.clone(),
            projects: projects.collect(),
        }
    }

    pub(super) fn terms(&self, logs_timings: bool) -> Result<Terms> {
        let (network, bytes) = (&self.network, |mib: u32| u64::from(mib) << 20);
        let mistake =
            |setting: &str, why| Problem::new(format!("network.{setting}: {why}"), SEE_THE_MANUAL);
        let hosts = network.hosts.iter().map(|(name, address)| Ok((name.parse()?, *address)));
        let proxy = network
            .upstream_proxy
            .clone()
            .or(std::env::var(PROXY_VARIABLE).ok())
            .filter(|url| !url.is_empty());
        let trusted = authorities::read(&network.upstream_ca)?;
        let opened = self.projects.iter().map(|(project, table)| {
            (project.clone(), table.allow_private.iter().map(|it| it.0).collect())
        });
        Ok(Terms {
            authorities: authorities::to_pem(&trusted),
            network: mamparo_gateway::Settings {
                site: Site {
                    opened: Vec::new(),
                    hosts: hosts.collect::<Result<_, _>>().map_err(|why| mistake("hosts", why))?,
                },
                proxy: proxy
                    .map(|url| url.parse())
                    .transpose()
                    .map_err(|why| mistake("upstream_proxy", why))?,
                authorities: trusted,
                limits: Limits {
                    open_flows: network.max_flows.unwrap_or(Limits::DEFAULT.open_flows),
                    flows_per_second: network
                        .max_flow_rate
                        .unwrap_or(Limits::DEFAULT.flows_per_second),
                    bytes_per_second: network.max_mib_per_second.map(bytes),
                },
            },
            opened: opened.collect(),
            host: self.host,
            disk_mib_per_second: self.sandbox.disk_mib_per_second,
            max_command_log_bytes: bytes(self.sandbox.command_log_mib),
            max_session_log_bytes: bytes(self.sandbox.session_log_mib),
            max_upload_bytes: bytes(self.sandbox.upload_mib),
            pool: self.pool.iter().map(|table| self.stock(table)).collect(),
            logs_timings,
            is_in_a_fleet: self.node.is_some(),
        })
    }

    fn stock(&self, PoolTable { image, vcpus, size: count }: &PoolTable) -> Stock {
        let SandboxLimits { memory_mib_per_vcpu, disk_gib, disk_mib_per_second, .. } = self.sandbox;
        let cpus = vcpus.unwrap_or(self.sandbox.vcpus);
        let size =
            Size { cpus, memory_mib: cpus * memory_mib_per_vcpu, disk_gib, disk_mib_per_second };
        Stock { image: image.clone(), size, count: *count as usize }
    }

    fn origins(&self, port: u16) -> Origins {
        let url = self.public_url.as_ref().map(|url| &url.0);
        Origins {
            is_secure: url.map_or(self.tls.is_some(), |url| url.scheme() == "https"),
            api_host: url
                .map(|url| url[url::Position::BeforeHost..url::Position::AfterPort].into()),
            ports_domain: self.ports_domain.as_ref().map_or("localhost".into(), Name::to_string),
            port: url.and_then(Url::port_or_known_default).unwrap_or(port),
        }
    }
}

fn seconds(duration: std::time::Duration) -> u32 {
    duration.as_secs().try_into().unwrap_or(u32::MAX)
}
