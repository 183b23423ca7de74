//! What one project may take, so that it leaves enough for the others.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, RateLimiter};
use mamparo_protocol::Project;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::Control;
use crate::error::{Error, Result};
use crate::store::text;

/// Streams, waits and terminals count for as long as they last.
const MAX_OPEN_REQUESTS: usize = 512;
const MAX_VISITORS: usize = 1024;
/// Stopped ones too.
const MAX_SANDBOXES: i64 = 100_000;

const TAKEN: &str = "
    SELECT COUNT(*), CAST(COALESCE(SUM(vcpus), 0) AS BIGINT), CAST(COALESCE(SUM(memory_mib), 0) AS BIGINT),
        (SELECT COUNT(*) FROM sandboxes WHERE project = $1),
        (SELECT CAST(COALESCE(SUM(disk_bytes), 0) AS BIGINT) FROM (
            SELECT disk_bytes FROM sessions WHERE project = $1
            UNION ALL SELECT disk_bytes FROM snapshots WHERE project = $1
            UNION ALL SELECT disk_bytes FROM drives WHERE project = $1) AS disks)
    FROM sessions WHERE project = $1 AND is_live = 1";

#[derive(Default)]
pub(crate) struct Turnstiles(Mutex<HashMap<Project, Arc<Turnstile>>>);

struct Turnstile {
    rate: DefaultDirectRateLimiter,
    requests: Arc<Semaphore>,
    visitors: Arc<Semaphore>,
}

/// A request's or a visitor's, until the last copy is dropped.
#[derive(Clone)]
pub(crate) struct Place {
    _permit: Arc<OwnedSemaphorePermit>,
}

#[derive(Default)]
pub(crate) struct Demand {
    pub(crate) sandboxes: u32,
    pub(crate) vcpus: u32,
    pub(crate) memory_mib: u32,
    pub(crate) disk_bytes: u64,
}

impl Control {
    pub(crate) fn admit_request(&self, project: &Project) -> Result<Place> {
        let turnstile = self.turnstile(project);
        turnstile.rate.check().map_err(|refusal| {
            let wait = refusal.wait_time_from(turnstile.rate.clock().now()).as_secs() + 1;
            let limit = self.settings.allowance(project).requests_per_minute;
            let message =
                format!("this project is at its quota of {limit} requests a minute; slow down");
            Error::busy("rate_limited", message).retry_after(wait)
        })?;
        take_place(&turnstile.requests, MAX_OPEN_REQUESTS, "requests")
    }

    pub(crate) fn admit_visitor(&self, project: &Project) -> Result<Place> {
        take_place(&self.turnstile(project).visitors, MAX_VISITORS, "connections to its ports")
    }

    /// The caller holds the admission until the store has what was asked for.
    pub(crate) async fn check_quota(&self, project: &Project, demand: Demand) -> Result<()> {
        let allowed = self.settings.allowance(project);
        let [running, vcpus, memory_mib, stored, disk_bytes] =
            self.store.numbers(TAKEN, &[text(project)]).await?;
        let (stop, delete) = ("stop a sandbox", "stop a sandbox, or delete snapshots or drives");
        for (what, unit, taken, wanted, limit, remedy) in [
            (
                "running sandboxes",
                1,
                running,
                demand.sandboxes.into(),
                allowed.sandboxes.into(),
                stop,
            ),
            ("vCPUs", 1, vcpus, demand.vcpus.into(), allowed.vcpus.into(), stop),
            (
                "MiB of memory",
                1,
                memory_mib,
                demand.memory_mib.into(),
                allowed.memory_mib.into(),
                stop,
            ),
            (
                "GiB of disk",
                1 << 30,
                disk_bytes,
                demand.disk_bytes as i64,
                allowed.disk_gib.into(),
                delete,
            ),
            ("sandboxes", 1, stored, demand.sandboxes.into(), MAX_SANDBOXES, "delete some"),
        ] {
            if wanted > 0 && taken + wanted > limit * unit {
                let taken = taken / unit;
                let message =
                    format!("this project's quota is {limit} {what}, and it has {taken}; {remedy}");
                return Err(Error::busy("quota_exceeded", message));
            }
        }
        Ok(())
    }

    fn turnstile(&self, project: &Project) -> Arc<Turnstile> {
        let mut turnstiles = self.turnstiles.0.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || {
            let rate = NonZero::new(self.settings.allowance(project).requests_per_minute);
            Arc::new(Turnstile {
                rate: RateLimiter::direct(governor::Quota::per_minute(
                    rate.unwrap_or(NonZero::<u32>::MIN),
                )),
                requests: Semaphore::new(MAX_OPEN_REQUESTS).into(),
                visitors: Semaphore::new(MAX_VISITORS).into(),
            })
        };
        turnstiles.entry(project.clone()).or_insert_with(new).clone()
    }
}

fn take_place(places: &Arc<Semaphore>, limit: usize, what: &str) -> Result<Place> {
    let full = |_| {
        Error::busy("rate_limited", format!("this project has {limit} {what} open; close some"))
    };
    places.clone().try_acquire_owned().map(|permit| Place { _permit: permit.into() }).map_err(full)
}
