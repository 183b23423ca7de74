//! From the network's flags to a sandbox's network.

pub(crate) mod authorities;
mod journal;
mod options;
mod policy;

use std::io;

use journal::Journal;
use mamparo_feedback::{Problem, Result};
use mamparo_gateway::{Limits, Proxy, Settings};
use mamparo_node::{NetworkPlan, Sandbox};
use mamparo_policy::{Allowance, OWN_LOOPBACK, Site};
pub(crate) use options::{NetworkOptions, PublishedPort};
use policy::PolicySource;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;

use crate::screen::say;

pub(crate) const PROXY_VARIABLE: &str = "MAMPARO_UPSTREAM_PROXY";

/// The parts of a sandbox's network that stay with the command line.
pub(crate) struct Networking {
    source: PolicySource,
    needs_trust: bool,
    stays_closed: bool,
    authorities: Vec<Vec<u8>>,
    journal: Journal,
}

impl Networking {
    /// Reads every file and variable, so that a mistake in one shows before anything starts.
    pub(crate) fn prepare(options: &NetworkOptions) -> Result<(Self, NetworkPlan)> {
        warn_of_loopback(options);
        let source = PolicySource::new(options)?;
        let policy = source.read()?;
        let authorities = authorities::read(&options.upstream_ca)?;
        let settings = Settings {
            site: Site { opened: options.allow_private.clone(), hosts: options.add_host.clone() },
            proxy: proxy(options)?,
            authorities: authorities.clone(),
            limits: Limits {
                open_flows: options.max_flows,
                flows_per_second: options.max_flow_rate,
                bytes_per_second: options.max_bandwidth,
            },
        };
        let (journal, notices) = Journal::open(options.audit.as_deref(), options.quiet)?;
        // A file may gain rules later, when the command has long read its trust store.
        let needs_trust = policy.has_rules() || options.policy.is_some() || !authorities.is_empty();
        let stays_closed = policy.reach.allows_nothing() && options.policy.is_none();
        Ok((
            Self { source, needs_trust, stays_closed, authorities, journal },
            NetworkPlan { settings, policy, notices, is_eager: needs_trust },
        ))
    }

    pub(crate) async fn attach(&self, sandbox: &mut Sandbox) -> Result<()> {
        if self.needs_trust {
            sandbox.trust_gateway(&authorities::to_pem(&self.authorities)).await?;
        }
        if self.stays_closed {
            sandbox.discourage_retries();
        }
        tokio::spawn(self.source.clone().follow(sandbox.network().clone()));
        Ok(())
    }

    /// Call it once the sandbox has stopped. It fails if the audit log is not whole.
    pub(crate) async fn finish(self) -> Result<()> {
        self.journal.finish().await
    }
}

/// The rule is sound, but it seldom does what its writer meant.
fn warn_of_loopback(options: &NetworkOptions) {
    let is_loopback =
        |rule: &Allowance| matches!(rule, Allowance::Range(range, _) if range.is_loopback());
    if options.allow.iter().any(is_loopback) && options.add_host.is_empty() {
        say(format_args!("--allow has a loopback address: {OWN_LOOPBACK}"));
    }
}

fn proxy(options: &NetworkOptions) -> Result<Option<Proxy>> {
    let parse = |url: &str, source: &str| {
        url.parse::<Proxy>().map_err(|why| {
            Problem::new(format!("{source}: {why}"), "write it like http://proxy.example:3128")
        })
    };
    let Some(url) = &options.upstream_proxy else {
        let url = std::env::var(PROXY_VARIABLE).ok().filter(|url| !url.is_empty());
        return url.map(|url| parse(&url, PROXY_VARIABLE)).transpose();
    };
    match parse(url, "--upstream-proxy")? {
        proxy if proxy.has_login() => Err(Problem::new(
            "--upstream-proxy has a login, and anyone can read a command line",
            format!("put the URL in {PROXY_VARIABLE} instead"),
        )),
        proxy => Ok(Some(proxy)),
    }
}

/// Each connection takes a descriptor, and the usual soft limit is below ours on flows.
pub(crate) fn allow_many_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

impl PublishedPort {
    /// The listener, and the port in the sandbox that it leads to.
    pub(crate) async fn listen(self) -> Result<(TcpListener, u16)> {
        allow_many_files();
        let listener = TcpListener::bind(self.host).await.map_err(|error| {
            let next_step = match error.kind() {
                io::ErrorKind::AddrNotAvailable => "give an address that this host has".into(),
                _ => format!(
                    "choose another port on the host, or any free one with --publish 0:{}",
                    self.guest
                ),
            };
            Problem::new(format!("could not listen on {}", self.host), next_step).because(&error)
        })?;
        if let (0, Ok(chosen)) = (self.host.port(), listener.local_addr()) {
            say(format_args!("port {} is published on {chosen}", self.guest));
        }
        Ok((listener, self.guest))
    }
}
