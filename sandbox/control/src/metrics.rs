//! Figures for Prometheus. No label holds text that a tenant chose.

use std::sync::Mutex;
use std::time::Duration;

use mamparo_api::fleet::Host;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::error::{Error, Result};
use crate::store::Session;

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    request_seconds: Family<Labels, Histogram, fn() -> Histogram>,
    start_seconds: Histogram,
    started: Family<Labels, Counter>,
    ended: Family<Labels, Counter>,
    spares: Gauge,
    hosts: Family<Labels, Gauge>,
    rendering: Mutex<()>,
    live: [Family<Labels, Gauge>; 3],
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let seconds = || Histogram::new(exponential_buckets(0.002, 2.0, 15));
        let mut metrics = Self {
            registry: Registry::with_prefix("mamparo"),
            requests: Family::default(),
            request_seconds: Family::new_with_constructor(seconds),
            start_seconds: seconds(),
            started: Family::default(),
            ended: Family::default(),
            spares: Gauge::default(),
            hosts: Family::default(),
            rendering: Mutex::default(),
            live: Default::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "API requests", metrics.requests.clone());
        registry.register(
            "request_seconds",
            "Time to the head of an answer",
            metrics.request_seconds.clone(),
        );
        registry.register(
            "start_seconds",
            "Time to start a session, without its source",
            metrics.start_seconds.clone(),
        );
        registry.register(
            "sessions_started",
            "Sessions that have started",
            metrics.started.clone(),
        );
        registry.register("spares", "Sandboxes in the warm pool", metrics.spares.clone());
        registry.register("hosts", "Hosts, by their state", metrics.hosts.clone());
        registry.register("sessions_ended", "Sessions that have ended", metrics.ended.clone());
        let [sessions, vcpus, memory] = metrics.live.clone();
        registry.register("sessions", "Live sessions", sessions);
        registry.register("vcpus", "The vCPUs of live sessions", vcpus);
        registry.register("memory_bytes", "The memory promised to live sessions", memory);
        metrics
    }

    pub(crate) fn count_request(&self, route: String, status: u16, took: Duration) {
        self.request_seconds
            .get_or_create(&vec![("route", route.clone())])
            .observe(took.as_secs_f64());
        self.requests.get_or_create(&vec![("route", route), ("status", status.to_string())]).inc();
    }

    pub(crate) fn count_start(&self, took: Duration, is_from_pool: bool) {
        let source = if is_from_pool { "pool" } else { "template" };
        self.started.get_or_create(&vec![("from", source.into())]).inc();
        self.start_seconds.observe(took.as_secs_f64());
    }

    pub(crate) fn count_end(&self, reason: &str) {
        self.ended.get_or_create(&vec![("reason", reason.into())]).inc();
    }

    pub(crate) fn render(&self, live: &[Session], hosts: &[Host]) -> Result<String> {
        let _alone = self.rendering.lock();
        self.spares.set(hosts.iter().map(|host| i64::from(host.spares)).sum());
        self.hosts.clear();
        for host in hosts {
            self.hosts.get_or_create(&vec![("state", host.state.to_string())]).inc();
        }
        self.live.iter().for_each(Family::clear);
        for Session { project, shown, .. } in live {
            let amounts = [1, i64::from(shown.vcpus), i64::from(shown.memory) << 20];
            for (gauge, amount) in self.live.iter().zip(amounts) {
                gauge.get_or_create(&vec![("project", project.to_string())]).inc_by(amount);
            }
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .map_err(Error::internal)?;
        Ok(text)
    }
}
