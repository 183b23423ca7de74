//! Emptying a host: each sandbox is saved, and started again elsewhere. Its processes end.

use futures_util::{StreamExt, stream};
use mamparo_api::fleet::{DrainReply, DrainRequest, Moved};
use mamparo_protocol::{Id, now};

use super::Host;
use crate::Control;
use crate::error::{Error, Result};
use crate::sandboxes::{Ending, Locked, Occasion};
use crate::store::{Batch, Session, text};

const AT_ONCE: usize = 4;

impl Control {
    /// It may be repeated, for the sessions that could not be stopped.
    pub(crate) async fn drain(&self, host: &Host, request: DrainRequest) -> Result<DrainReply> {
        let is_dry_run = request.dry_run;
        let others = request.along_with.iter().filter_map(|name| name.parse().ok());
        let closed = Vec::from_iter(others.chain([host.name.clone()]));
        if self.containments().await?.holds_host(&host.name) {
            let message = format!(
                "{} is contained, and nothing is taken from it; release it first",
                host.name
            );
            return Err(Error::conflict("contained", message));
        }
        self.cordon(&host.name, true, is_dry_run).await?;
        let live = self
            .store
            .all("is_live = 1 AND host = $1 ORDER BY created_at", &[text(&host.name)])
            .await?;
        let moves = stream::iter(live).map(async |session: Session| {
            let (project, sandbox) =
                (session.project.to_string(), session.shown.source_sandbox_name.clone());
            let mut moved = Moved { project, sandbox, stopped: false, to: None, problem: None };
            let outcome = match is_dry_run {
                true => self.foresee(&session, &closed, &mut moved).await,
                false => self.relocate(&session, &mut moved).await,
            };
            moved.problem = outcome.err().map(|it| it.detail.message);
            moved
        });
        let sandboxes = moves.buffered(AT_ONCE).collect().await;
        if !is_dry_run && self.contacts.node(&host.name).is_ok() {
            // Its logs too must have left before it is wiped.
            self.sweep_host(&host.name).await?;
        }
        Ok(DrainReply { sandboxes })
    }

    /// Each is placed as if it alone were to move.
    async fn foresee(&self, old: &Session, closed: &[Id], moved: &mut Moved) -> Result<()> {
        self.containments().await?.require_free(old)?;
        self.contacts.node(&old.host)?;
        moved.stopped = true;
        if self.fleet.is_some() {
            moved.to = Some(self.host_for(old, closed).await?.0.name.to_string());
        }
        Ok(())
    }

    async fn relocate(&self, old: &Session, moved: &mut Moved) -> Result<()> {
        let mut locked = self.lock(&old.project, &old.shown.source_sandbox_name).await?;
        let (intended, was_rolled_back) =
            (locked.sandbox.shown.current_snapshot_id.clone(), locked.is_rolled_back());
        let time_left = locked.session.deadline() - now();
        // One that its tenant was stopping stays stopped.
        let is_to_run = locked.session.stopping.is_none_or(|it| it.ending == Ending::Drain);
        let is_there = locked.session.id == old.id && locked.session.shown.status.is_live();
        let taken = if is_there { self.end(&mut locked, Ending::Drain).await? } else { None };
        moved.stopped = true;
        if is_there && is_to_run && taken.is_none() {
            let message = "its host had lost it, so it has only its last snapshot";
            return Err(Error::conflict("lost", message));
        }
        let Some(taken) = taken.filter(|_| is_to_run && time_left > 0 && self.fleet.is_some())
        else {
            return Ok(());
        };

        let Locked { mut sandbox, guard, .. } = locked;
        let occasion = Occasion {
            before: Some(sandbox.clone()),
            fetch: None,
            timeout: Some(time_left),
            snapshot_id: Some(taken.id.clone()),
        };
        let mut session = self.start(&guard, &mut sandbox, occasion).await?;
        moved.to = Some(session.host.to_string());
        if sandbox.shown.persistent {
            return Ok(());
        }
        // It keeps its files for the move alone.
        let (admission, mut batch) = (self.store.admit().await?, Batch::under(&guard));
        self.snapshot(&sandbox.project, &taken.id).await?.mark_deleted(&mut batch);
        if !was_rolled_back {
            session.shown.source_snapshot_id.clone_from(&intended);
        }
        sandbox.shown.current_snapshot_id = intended;
        admission.commit(batch.save(&sandbox).save(&session)).await
    }
}
