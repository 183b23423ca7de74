//! Ending a session, for whatever reason. It has stopped by the time that this returns.

use mamparo_api::{self as api, Status, Transfer};
use mamparo_protocol::{Beat, Remains, ReplacePolicy, Stop, Usage, now};
use serde::{Deserialize, Serialize};

use super::configure::read_policy;
use super::{Locked, set_status};
use crate::Control;
use crate::error::Result;
use crate::fleet::{Cargo, ledger};
use crate::store::{Batch, Session, text};

/// A host that lies about a session's logs takes no more of its project's quota than this.
const MAX_LOG_BYTES: u64 = 64 << 30;

/// Before the upkeep tries again to store a stopped session's disks.
const RETRY_PAUSE_MS: i64 = 5000;

/// A stop that has begun, as whoever finishes it needs to know it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stopping {
    pub(crate) ending: Ending,
    /// Known once the guest has stopped.
    usage: Option<Usage>,
    pub(crate) retry_at: i64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Requested,
    Snapshot {
        lifetime: Option<i64>,
    },
    Timeout,
    Shutdown,
    /// Its host is being emptied, so even a sandbox that is not persistent keeps its files.
    Drain,
    /// The guest or the server crashed.
    Failure,
    /// Its host has lost its lease, and nothing more is taken from there.
    Lost,
    Deleted {
        with_snapshots: bool,
    },
}

impl Ending {
    fn deletes(self) -> bool {
        matches!(self, Self::Deleted { .. })
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Requested | Self::Deleted { .. } => "requested",
            Self::Snapshot { .. } => "snapshot",
            Self::Timeout => "timeout",
            Self::Shutdown => "shutdown",
            Self::Drain => "drain",
            Self::Failure | Self::Lost => "error",
        }
    }
}

impl Session {
    pub(crate) fn show_usage(&mut self, Usage { cpu_ms, ingress_bytes, egress_bytes }: Usage) {
        self.shown.active_cpu_duration_ms = Some(cpu_ms);
        self.shown.network_transfer =
            Some(Transfer { ingress: ingress_bytes, egress: egress_bytes });
    }
}

impl Control {
    /// Ends the session if its time is up, if it has failed, or if its host knows nothing of it.
    /// Thaws it if it has been released.
    pub(crate) async fn attend_to(&self, locked: &mut Locked) -> Result<()> {
        let session = &locked.session;
        let was_pending = session.shown.status == Status::Pending;
        if !session.shown.status.is_live() {
            return Ok(());
        }
        if let Some(Ending::Deleted { with_snapshots }) = session.stopping.map(|it| it.ending) {
            return self.delete(locked, with_snapshots).await;
        }
        let Some(ending) = self.due_ending(locked).await? else { return Ok(()) };
        let earlier = "SELECT COUNT(*) FROM sessions WHERE sandbox_id = $1 AND is_live = 0";
        // Nobody was told that it exists, and whoever asked will ask again with the same name.
        let is_new =
            was_pending && self.store.numbers(earlier, &[text(&locked.sandbox.id)]).await? == [0];
        self.end(locked, ending).await?;
        if is_new {
            self.store.commit(Batch::under(&locked.guard).delete(&locked.sandbox)).await?;
        }
        Ok(())
    }

    async fn due_ending(&self, locked: &mut Locked) -> Result<Option<Ending>> {
        let session = &locked.session;
        if self.term_of(&session.host).await? != session.term {
            return Ok(Some(Ending::Lost));
        }
        let node = self.contacts.node(&session.host)?;
        let vitals = self.patiently(node.call(Beat {})).await?;
        let report = vitals.sessions.iter().find(|it| it.session == session.id && !it.has_failed);
        let Some(report) = report.filter(|_| session.shown.status == Status::Running) else {
            return Ok(Some(Ending::Failure));
        };
        if let Some(frozen_ms) = report.frozen_ms {
            self.thaw(locked, frozen_ms).await?;
        }
        let timeout = (locked.session.deadline() <= now()).then_some(Ending::Timeout);
        Ok(timeout.or(vitals.is_leaving.then_some(Ending::Shutdown)))
    }

    /// The time that it was frozen does not count against its timeout.
    async fn thaw(&self, locked: &mut Locked, frozen_ms: u32) -> Result<()> {
        let Locked { sandbox, session, .. } = &mut *locked;
        let policy = read_policy(&self.secrets(sandbox)?.policy).await?.into();
        let node = self.reach(session).await?;
        self.patiently(node.call(ReplacePolicy { session: session.id.clone(), policy })).await?;
        session.shown.timeout += i64::from(frozen_ms).min(now() - session.shown.created_at);
        sandbox.shown.expires_at = Some(session.deadline());
        self.store.commit(&locked.saved()).await
    }

    /// Returns the snapshot that it leaves.
    pub(crate) async fn end(
        &self,
        locked: &mut Locked,
        asked: Ending,
    ) -> Result<Option<api::Snapshot>> {
        let Locked { sandbox, session, .. } = &mut *locked;
        let was = session.shown.status;
        if !was.is_live() {
            return Ok(None);
        }
        if self.term_of(&session.host).await? != session.term {
            return self
                .write_end(locked, Ending::Lost, Remains::default(), &Cargo::default())
                .await;
        }
        let node = self.contacts.node(&session.host)?;
        let earlier = session.stopping;
        let ending = earlier.filter(|_| !asked.deletes()).map_or(asked, |it| it.ending);
        let mut stopping = Stopping { ending, usage: earlier.and_then(|it| it.usage), retry_at: 0 };
        let is_manual = matches!(ending, Ending::Snapshot { .. }) || was == Status::Snapshotting;
        // A disk whose session never ran may be only half copied.
        let has_run = was != Status::Pending;
        let keeps_disk = (is_manual || ending == Ending::Drain || sandbox.shown.persistent)
            && has_run
            && !ending.deletes();
        if was == Status::Running {
            (session.shown.requested_stop_at, session.stopping) = (Some(now()), Some(stopping));
            set_status(
                sandbox,
                session,
                if is_manual { Status::Snapshotting } else { Status::Stopping },
            );
            // Even with a store that cannot be written, the guest must stop.
            let _ = self.store.commit(&locked.saved()).await;
        }
        let stop = Stop { session: locked.session.id.clone(), keeps_disk };
        let mut remains = self.in_time(node.call(stop)).await?;
        remains.usage = remains.usage.or(stopping.usage);
        stopping.usage = remains.usage;

        let mut cargo = Cargo::default();
        if has_run && self.fleet.is_some() {
            self.note_progress(locked, stopping).await?;
            let own = remains.disk_bytes.and(Some(&locked.session.id));
            match self.unload(&node, &locked.session, own).await {
                Ok(unloaded) => cargo = unloaded,
                // The host keeps the disks, and the upkeep tries again.
                Err(error) => return self.note_progress(locked, stopping).await.and(Err(error)),
            }
        }
        let ended = self.write_end(locked, ending, remains, &cargo).await;
        self.unless_confirmed(&cargo, ended).await
    }

    async fn note_progress(&self, locked: &mut Locked, stopping: Stopping) -> Result<()> {
        locked.session.stopping = Some(Stopping { retry_at: now() + RETRY_PAUSE_MS, ..stopping });
        self.store.commit(&locked.saved()).await
    }

    async fn write_end(
        &self,
        locked: &mut Locked,
        ending: Ending,
        remains: Remains,
        cargo: &Cargo,
    ) -> Result<Option<api::Snapshot>> {
        let is_rolled_back = locked.is_rolled_back();
        let Locked { sandbox, session, guard } = locked;
        let is_manual = session.shown.status == Status::Snapshotting;
        let (time, usage) = (now(), remains.usage.unwrap_or_default());
        let duration = time.min(session.deadline()) - session.shown.started_at.unwrap_or(time);
        let totals = &mut sandbox.shown.totals;
        totals.total_duration_ms += duration;
        for (total, more) in [
            (&mut totals.total_active_cpu_duration_ms, usage.cpu_ms),
            (&mut totals.total_ingress_bytes, usage.ingress_bytes),
            (&mut totals.total_egress_bytes, usage.egress_bytes),
        ] {
            *total = total.saturating_add(more);
        }
        session.show_usage(usage);
        let most_bytes =
            std::mem::replace(&mut session.disk_bytes, remains.log_bytes.min(MAX_LOG_BYTES));
        (session.shown.stopped_at, session.shown.duration) = (Some(time), Some(duration));
        // With no usage, nobody has seen the guest stop in good order.
        let has_failed = ending == Ending::Failure || remains.usage.is_none();
        let reason = if has_failed { Ending::Failure } else { ending }.reason();
        (session.shown.stop_reason, session.stopping) = (Some(reason.into()), None);
        set_status(sandbox, session, if has_failed { Status::Failed } else { Status::Stopped });

        let (admission, mut batch) = (self.store.admit().await?, Batch::under(guard));
        if ending != Ending::Lost {
            self.require_lease(session, &mut batch);
            ledger::close(&session.id, &mut batch);
        }
        let mut snapshot = None;
        if let Some(bytes) = remains.disk_bytes {
            let lifetime = if let Ending::Snapshot { lifetime } = ending { lifetime } else { None };
            let taken =
                crate::snapshots::of(sandbox, session, bytes.min(most_bytes), is_manual, lifetime);
            if is_manual || !is_rolled_back {
                sandbox.shown.current_snapshot_id = Some(taken.shown.id.clone());
            }
            let retention =
                sandbox.shown.keep_last_snapshots.filter(|it| it.delete_evicted != Some(false));
            let replaced = self.replace_checkpoint(sandbox, session, &mut batch).await?;
            if let Some(retention) = retention.filter(|_| ending != Ending::Drain) {
                self.evict(
                    sandbox,
                    usize::from(retention.count) - 1 + usize::from(replaced),
                    &mut batch,
                )
                .await?;
            }
            session.shown.snapshotted_at = Some(time);
            batch.save(&taken);
            snapshot = Some(taken.shown);
        }
        let mut drives = self.drives_of(session).await?;
        cargo.confirm(&mut drives, &mut batch);
        drives.iter_mut().for_each(|drive| drive.set_writer(None, &mut batch));
        admission.commit(batch.save(sandbox).save(session)).await?;
        self.sweep_is_due.notify_one();
        self.metrics.count_end(reason);
        let project = &sandbox.project;
        tracing::info!(%project, sandbox = sandbox.shown.name, session = %session.id, reason, "stopped");
        Ok(snapshot)
    }
}
