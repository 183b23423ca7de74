//! Periodic snapshots of a running sandbox, which bound what the loss of its host can cost.
//!
//! A session has one at a time. The next replaces it, and so does the one at the session's end.

use mamparo_protocol::{Checkpoint, Id, now};

use super::Locked;
use crate::Control;
use crate::error::Result;
use crate::fleet::{Cargo, copy_name};
use crate::store::{Batch, Guard, Sandbox, Session, Snapshot};

impl Control {
    pub(super) fn next_checkpoint_at(&self) -> Option<i64> {
        let interval = self.settings.sandbox.snapshot_every;
        (!interval.is_zero()).then(|| now() + interval.as_millis() as i64)
    }

    /// The sandbox is not locked while its disks are copied, so that it can be stopped meanwhile.
    pub(crate) async fn checkpoint(&self, session: &Session) -> Result<()> {
        let Some(alone) = self.store.try_lock(format!("checkpoint {}", session.id)).await? else {
            return Ok(());
        };
        let mut locked = self.lock_running(session).await?;
        if locked.session.next_checkpoint_at.is_none_or(|due| due > now()) {
            return Ok(());
        }
        // First, so that one which fails is not tried again at once.
        locked.session.next_checkpoint_at = self.next_checkpoint_at();
        self.store.commit(&locked.saved()).await?;
        if !locked.wants_checkpoints() {
            return Ok(());
        }
        drop(locked);

        let copy = copy_name(&session.id);
        self.unnamed_disks.lock().await.insert(copy.clone());
        let take = async {
            let node = self.reach(session).await?;
            let checkpoint = Checkpoint { session: session.id.clone(), to: copy.clone() };
            let bytes = self.in_time(node.call(checkpoint)).await?;
            let cargo = self.unload(&node, session, Some(&copy)).await?;
            let written = self.write_checkpoint(&alone, session, &copy, bytes, &cargo).await;
            self.unless_confirmed(&cargo, written).await
        };
        let taken = take.await.inspect_err(|error| {
            tracing::warn!(session = %session.id, why = error.detail.message, "a periodic snapshot was not taken");
        });
        self.unnamed_disks.lock().await.remove(&copy);
        self.sweep_is_due.notify_one();
        taken
    }

    async fn write_checkpoint(
        &self,
        alone: &Guard,
        session: &Session,
        disk: &Id,
        bytes: u64,
        cargo: &Cargo,
    ) -> Result<()> {
        let mut locked = self.lock_running(session).await?;
        crate::error::require(locked.wants_checkpoints(), || "the sandbox was changed meanwhile")?;
        let Locked { sandbox, session, guard } = &mut locked;
        let (admission, mut batch) = (self.store.admit().await?, Batch::under(guard));
        self.require_lease(session, batch.also_under(alone));
        let taken =
            crate::snapshots::of(sandbox, session, bytes.min(session.disk_bytes), false, None);
        sandbox.shown.current_snapshot_id = Some(taken.shown.id.clone());
        self.replace_checkpoint(sandbox, session, &mut batch).await?;
        session.checkpoint = Some(taken.shown.id.clone());
        // From its end, or a copy that takes longer than the interval would never let the guest write.
        session.next_checkpoint_at = self.next_checkpoint_at();
        let mut drives = self.drives_of(session).await?;
        cargo.confirm(&mut drives, &mut batch);
        drives.iter().for_each(|drive| _ = batch.save(drive));
        batch.save(&Snapshot { disk: disk.clone(), ..taken });
        admission.commit(batch.save(sandbox).save(session)).await
    }

    /// Deletes the session's, unless some sandbox would resume from it. Returns whether it did.
    pub(super) async fn replace_checkpoint(
        &self,
        sandbox: &Sandbox,
        session: &Session,
        batch: &mut Batch,
    ) -> Result<bool> {
        let Some(id) = &session.checkpoint else { return Ok(false) };
        match self.find_snapshot(&sandbox.project, id).await?.filter(Snapshot::exists) {
            Some(earlier) if !self.is_needed(&earlier, sandbox).await? => {
                // Its row goes too, as nothing descends from it and a busy session would leave thousands.
                batch.delete(&earlier);
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

impl Locked {
    fn wants_checkpoints(&self) -> bool {
        self.sandbox.shown.persistent && !self.is_rolled_back()
    }
}
