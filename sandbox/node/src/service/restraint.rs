//! Containment, as a node carries it out.
//!
//! It lives only in memory: sessions end with the node, and control refuses new ones by itself.

use std::sync::Arc;

use mamparo_protocol::{Fault, FaultKind, Id, Project, ReplacePolicy, Restraint};
use tokio::task::JoinSet;

use super::session::Session;
use super::{Outcome, Service, lock, not_running};

impl Service {
    /// A session that it no longer covers stays frozen until it has its policy back.
    pub(super) async fn restrain(&self, new: Restraint) {
        let covered = {
            let mut restraint = lock(&self.restraint);
            if new.edition > restraint.edition {
                *restraint = new;
            }
            let sessions = lock(&self.sessions);
            Vec::from_iter(sessions.values().filter(|it| restraint.covers(&it.project)).cloned())
        };
        // Before any waiting, and again after it, as a thaw may have been under way.
        covered.iter().for_each(|session| session.sandbox.freeze());
        let _alone = self.restraining.write().await;
        let suspend = async |session: Arc<Session>| {
            session.sandbox.freeze();
            session.suspend_network().await;
        };
        JoinSet::from_iter(covered.into_iter().map(suspend)).join_all().await;
    }

    pub(super) fn require_free(&self, project: &Project) -> Outcome<()> {
        if lock(&self.restraint).covers(project) { Err(contained()) } else { Ok(()) }
    }

    /// Gives the session back if it must not run.
    pub(super) fn add(&self, id: &Id, session: Session) -> Result<(), Box<Session>> {
        let restraint = lock(&self.restraint);
        if restraint.covers(&session.project) {
            return Err(session.into());
        }
        lock(&self.sessions).insert(id.clone(), session.into());
        Ok(())
    }

    pub(super) async fn replace_policy(&self, request: ReplacePolicy) -> Outcome<()> {
        let session = self.present(&request.session)?;
        let _not_restraining = self.restraining.read().await;
        self.require_free(&session.project)?;
        let was_frozen = session.sandbox.is_frozen();
        session.resume_network();
        let replaced = session.sandbox.network().replace_policy(*request.policy).await;
        if was_frozen {
            session.sandbox.thaw();
        }
        replaced.map_err(|problem| match session.is_running() {
            true => FaultKind::Invalid
                .because(format!("{}; stop the sandbox and resume it", problem.what())),
            false => not_running(),
        })
    }
}

pub(super) fn contained() -> Fault {
    FaultKind::Contained.because("the session is frozen")
}
