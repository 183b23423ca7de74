//! Emptying a host: each sandbox is saved, and started again elsewhere. Its processes end.

use futures_util::{StreamExt, stream};
use mamparo_api::fleet::{DrainReply, Moved};
use mamparo_protocol::now;

use super::Host;
use crate::Control;
use crate::error::{Error, Result};
use crate::sandboxes::{Ending, Locked, Occasion};
use crate::store::{Batch, Session, text};

const AT_ONCE: usize = 4;

impl Control {
    /// It may be repeated, for the sessions that could not be stopped.
    pub(crate) async fn drain(&self, host: &Host, is_dry_run: bool) -> Result<DrainReply> {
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
            if !is_dry_run {
                moved.problem =
                    self.relocate(&session, &mut moved).await.err().map(|it| it.detail.message);
            }
            moved
        });
        let sandboxes = moves.buffered(AT_ONCE).collect().await;
        if !is_dry_run && self.contacts.node(&host.name).is_ok() {
            // Its logs too must have left before it is wiped.
            let _alone = self.store.lock(crate::sweep::lock_name(&host.name)).await?;
            self.sweep_host(&host.name).await?;
        }
        Ok(DrainReply { sandboxes })
    }

    async fn relocate(&self, old: &Session, moved: &mut Moved) -> Result<()> {
        let mut locked = self.lock(&old.project, &old.shown.source_sandbox_name).await?;
        let (intended, was_rolled_back) =
            (locked.sandbox.shown.current_snapshot_id.clone(), locked.is_rolled_back());
        let time_left = locked.session.deadline() - now();
        let taken = if locked.session.id == old.id {
            self.end(&mut locked, Ending::Drain).await?
        } else {
            None
        };
        moved.stopped = true;
        let Some(taken) = taken.filter(|_| time_left > 0 && self.fleet.is_some()) else {
            return Ok(());
        };

        let Locked { mut sandbox, guard, .. } = locked;
        let occasion =
            Occasion { before: Some(sandbox.clone()), fetch: None, timeout: Some(time_left) };
        let mut session = self.start(&guard, &mut sandbox, occasion).await?;
        moved.to = Some(session.host.to_string());
        // The move changes neither what the sandbox would resume from, nor whether it keeps its files.
        if was_rolled_back || !sandbox.shown.persistent {
            let (admission, mut batch) = (self.store.admit().await?, Batch::under(&guard));
            self.snapshot(&sandbox.project, &taken.id).await?.mark_deleted(&mut batch);
            if !was_rolled_back {
                session.shown.source_snapshot_id.clone_from(&intended);
            }
            sandbox.shown.current_snapshot_id = intended;
            admission.commit(batch.save(&sandbox).save(&session)).await?;
        }
        Ok(())
    }
}
