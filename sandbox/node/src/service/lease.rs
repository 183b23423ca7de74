//! ONE-HOST-AT-A-TIME: in a fleet, a node runs a session only while its lease for that term lasts.
//!
//! Control reads this node's clock, extends the lease in the store, and only then grants it from
//! that reading. So the lease ends here before it ends there, however late a grant arrives and
//! whatever the time of day is on either.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mamparo_protocol::{FaultKind, Renew};
use rustix::time::{ClockId, clock_gettime};

use super::watchdog::Watchdog;
use super::{Outcome, Service, lock};

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The term, and its end by [`clock_ms`].
pub(super) struct Lease(Mutex<(i64, u64)>);

/// It goes on while the host is suspended.
pub(super) fn clock_ms() -> u64 {
    Duration::try_from(clock_gettime(ClockId::Boottime)).unwrap_or_default().as_millis() as u64
}

impl Lease {
    /// A single host has one term, which never ends.
    pub(super) fn new(is_in_a_fleet: bool) -> Self {
        Self(Mutex::new((0, if is_in_a_fleet { 0 } else { u64::MAX })))
    }

    pub(super) fn renew(&self, Renew { term, until_clock_ms }: Renew) {
        let mut held = lock(&self.0);
        *held = (term, until_clock_ms).max(*held);
    }

    pub(super) fn covers(&self, term: i64) -> bool {
        self.term() == Some(term)
    }

    pub(super) fn term(&self) -> Option<i64> {
        self.held().map(|(term, _)| term)
    }

    fn held(&self) -> Option<(i64, u64)> {
        Some(*lock(&self.0)).filter(|(_, until)| clock_ms() < *until)
    }

    pub(super) fn require(&self, term: i64) -> Outcome<()> {
        let lapsed = || FaultKind::Unavailable.because("the host has no lease; try again soon");
        self.covers(term).then_some(()).ok_or_else(lapsed)
    }
}

impl Service {
    /// Runs until it is dropped. A node that is too late in stopping its sessions is killed.
    pub(super) async fn keep_lease(self: &Arc<Self>) -> io::Result<()> {
        let mut watchdog = Watchdog::new()?;
        loop {
            // Read first, so that a lease which lapses meanwhile leaves the watchdog set.
            let deadline =
                self.lease.held().map(|(_, until)| until.saturating_add(Renew::GRACE_MS));
            self.stop_the_lapsed();
            watchdog.set(deadline.filter(|_| !self.has_only_evidence()))?;
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    /// The disks are kept, and count if no other host has taken over. A frozen session serves nobody,
    /// and stays for examination.
    fn stop_the_lapsed(self: &Arc<Self>) {
        for (id, session) in lock(&self.sessions).iter() {
            if self.lease.covers(session.term) || session.sandbox.is_frozen() {
                continue;
            }
            // Also if it was stopping already, as a guest can drag that out.
            session.sandbox.network().sever();
            if session.begin_to_stop() {
                tracing::warn!(session = %id, "the host has lost its lease, so it stops a session");
                let (service, id) = (self.clone(), id.clone());
                tokio::spawn(async move { service.end(&id, true).await });
            }
        }
    }

    /// Whoever examines such a host may well stop this process too.
    fn has_only_evidence(&self) -> bool {
        let sessions = lock(&self.sessions);
        !sessions.is_empty() && sessions.values().all(|it| it.sandbox.is_frozen())
    }
}
