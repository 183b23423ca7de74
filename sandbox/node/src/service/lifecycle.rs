//! Watching sessions, changing their policies, and stopping them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use mamparo_protocol::{FaultKind, Id, Measure, Remains, ReplacePolicy, Report, Stop, Usage};

use super::session::Session;
use super::{Outcome, Service, host_fault, lock, not_running};

impl Service {
    pub(super) async fn stop(&self, Stop { session: id, keeps_disk }: Stop) -> Outcome<Remains> {
        let (found, mut usage) = (lock(&self.sessions).get(&id).cloned(), None);
        if let Some(session) = found {
            if let Some(problem) = session.sandbox.failure() {
                tracing::warn!(session = %id, problem = problem.what(), "a sandbox failed");
            }
            let ended = session.end(keeps_disk).await;
            lock(&self.sessions).remove(&id);
            ended.map_err(host_fault)?;
            usage = Some(session.usage());
        }
        let disk_bytes = self.shelf.bytes(&id).filter(|_| keeps_disk);
        Ok(Remains { usage, disk_bytes, log_bytes: self.logs.bytes(&id) })
    }

    /// For when control has gone without stopping them. The next one finds their disks whole.
    pub async fn stop_all(self: &Arc<Self>) {
        let mut stops = tokio::task::JoinSet::new();
        for Report { session, .. } in self.reports() {
            let service = self.clone();
            stops.spawn(async move { service.stop(Stop { session, keeps_disk: true }).await });
        }
        tokio::join!(stops.join_all(), self.pool.empty());
        self.audit.flush().await;
    }

    /// Control asks twice a second, and stops those that have failed.
    pub(super) fn reports(&self) -> Vec<Report> {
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
            has_failed: session.has_failed(),
        };
        sessions.iter().map(report).collect()
    }

    pub(super) fn measure(&self, Measure { session }: &Measure) -> Outcome<Usage> {
        self.running(session).map(|session| session.usage())
    }

    pub(super) async fn replace_policy(&self, request: ReplacePolicy) -> Outcome<()> {
        let session = self.running(&request.session)?;
        let replaced = session.sandbox.network().replace_policy(*request.policy).await;
        replaced.map_err(|problem| match session.is_running() {
            true => FaultKind::Invalid
                .because(format!("{}; stop the sandbox and resume it", problem.what())),
            false => not_running(),
        })
    }
}
