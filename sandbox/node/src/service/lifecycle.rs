//! Watching sessions, and stopping them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use mamparo_protocol::{Id, Measure, Remains, Report, Stop, Usage, Vitals};

use super::lease::clock_ms;
use super::session::Session;
use super::{Outcome, Service, host_fault, lock};

impl Service {
    pub(super) async fn stop(&self, Stop { session: id, keeps_disk }: Stop) -> Outcome<Remains> {
        let project = lock(&self.sessions).get(&id).map(|it| it.project.clone());
        project.map(|it| self.require_free(&it)).transpose()?;
        self.end(&id, keeps_disk).await
    }

    pub(super) async fn end(&self, id: &Id, keeps_disk: bool) -> Outcome<Remains> {
        let (found, mut usage) = (lock(&self.sessions).get(id).cloned(), None);
        if let Some(session) = found {
            if let Some(problem) = session.sandbox.failure() {
                tracing::warn!(session = %id, problem = problem.what(), "a sandbox failed");
            }
            let ended = session.end(keeps_disk).await;
            if self.terms.is_in_a_fleet {
                let mut ended = lock(&self.ended);
                ended.retain(|id, _| self.depot.has_any_of(id));
                ended.insert(id.clone(), session.project.clone());
            }
            lock(&self.sessions).remove(id);
            ended.map_err(host_fault)?;
            usage = Some(session.usage());
        }
        let disk_bytes = self.depot.shelf.bytes(id).filter(|_| keeps_disk);
        Ok(Remains { usage, disk_bytes, log_bytes: self.depot.logs.bytes(id) })
    }

    /// For when control has gone without stopping them. The next one finds their disks whole.
    pub async fn stop_all(self: &Arc<Self>) {
        let mut stops = tokio::task::JoinSet::new();
        for Report { session, .. } in self.reports() {
            let service = self.clone();
            stops.spawn(async move { service.end(&session, true).await });
        }
        tokio::join!(stops.join_all(), self.pool.empty());
    }

    pub(super) fn vitals(&self) -> Vitals {
        let edition = lock(&self.restraint).edition;
        let (sessions, spares) = (self.reports(), self.pool.len() as u32);
        let is_leaving = self.is_leaving.load(Relaxed);
        Vitals { clock_ms: clock_ms(), edition, sessions, spares, is_leaving }
    }

    /// Control asks twice a second, and stops those that have failed.
    fn reports(&self) -> Vec<Report> {
        let sessions = lock(&self.sessions).clone();
        if self.capacity.is_disk_nearly_full() {
            let growths = sessions.iter().map(|(id, session)| (session.growth(), id, session));
            if let Some((1.., id, session)) = growths.max_by_key(|(growth, ..)| *growth) {
                tracing::error!(session = %id, "the host's disk is nearly full, so its busiest writer is ended");
                session.is_filling_the_host.store(true, Relaxed);
            }
        }
        let report = |(id, session): (&Id, &Arc<Session>)| Report {
            session: id.clone(),
            has_failed: !session.is_running()
                || self.lease.term().is_some_and(|it| it != session.term),
            frozen_ms: session
                .sandbox
                .frozen_for()
                .map(|it| it.as_millis().try_into().unwrap_or(u32::MAX)),
        };
        sessions.iter().map(report).collect()
    }

    pub(super) fn measure(&self, Measure { session }: &Measure) -> Outcome<Usage> {
        self.running(session).map(|session| session.usage())
    }
}
