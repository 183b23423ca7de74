//! Starting a session. One that fails to start leaves nothing behind.

use std::time::Instant;

use mamparo_api::{self as api, Status};
use mamparo_protocol::{Attachment, Id, Origin, Plan, ReplacePolicy, Start, Stop, now};

use super::configure::read_policy;
use super::images::without_digest;
use super::set_status;
use super::source::Fetch;
use crate::Control;
use crate::error::{Error, Result};
use crate::fleet::ledger::{self, Kind};
use crate::fleet::local_host;
use crate::node::NodeLink;
use crate::quota::Demand;
use crate::store::{Batch, Guard, Sandbox, Session};

/// Any number would do that is unlikely to be a published port, which the CLI would then hide.
const INTERACTIVE_PORT: u16 = 26661;

/// How many hosts may turn a session down before its tenant hears of it.
const MAX_HOSTS_TRIED: usize = 4;

#[derive(Default)]
pub(crate) struct Occasion {
    /// What the store has of the sandbox, if anything.
    pub(crate) before: Option<Sandbox>,
    pub(crate) fetch: Option<Fetch>,
    /// In place of the sandbox's own.
    pub(crate) timeout: Option<i64>,
    /// In place of the sandbox's current one.
    pub(crate) snapshot_id: Option<String>,
}

/// A session that the store has as pending, and what it is to start from.
struct Admitted {
    session: Session,
    origin: Origin,
    drives: Vec<Attachment>,
}

impl Control {
    pub(crate) async fn start(
        &self,
        guard: &Guard,
        sandbox: &mut Sandbox,
        occasion: Occasion,
    ) -> Result<Session> {
        let (mut tried, mut refusal) = (Vec::new(), None);
        loop {
            let admitted = self.admit(guard, sandbox, &occasion, &tried).await;
            let mut admitted = admitted.map_err(|error| refusal.take().unwrap_or(error))?;
            let booted = self.boot(sandbox, &mut admitted, occasion.fetch.as_ref()).await;
            let mut session = admitted.session;
            let error = match booted {
                Ok(()) => match self.mark_running(guard, sandbox, &mut session).await {
                    Ok(()) => return Ok(session),
                    // It may be in use already. If not, the upkeep ends it.
                    Err(error) if error.is_in_doubt() => return Err(error),
                    Err(error) => error,
                },
                Err(error) => error,
            };
            self.undo(guard, sandbox, &session, &occasion).await?;
            if self.fleet.is_none() || !error.is_of_one_host() {
                return Err(error);
            }
            tracing::warn!(host = %session.host, why = error.detail.message, "a host turned a session down");
            self.contacts.note_refusal(&session.host);
            tried.push(session.host);
            if tried.len() == MAX_HOSTS_TRIED {
                return Err(error);
            }
            refusal = Some(error);
        }
    }

    async fn undo(
        &self,
        guard: &Guard,
        sandbox: &Sandbox,
        session: &Session,
        occasion: &Occasion,
    ) -> Result<()> {
        let stop = Stop { session: session.id.clone(), keeps_disk: false };
        let mut batch = Batch::under(guard);
        match self.in_time(async { self.contacts.node(&session.host)?.call(stop).await }).await {
            Ok(_) => ledger::close(&session.id, &mut batch),
            // It has only copies of its drives, and is stopped when its host is back or lapses.
            Err(error) if self.fleet.is_some() && error.is_of_one_host() => {}
            Err(error) => return Err(error),
        }
        self.drives_of(session)
            .await?
            .iter_mut()
            .for_each(|drive| drive.set_writer(None, &mut batch));
        match &occasion.before {
            Some(before) => batch.save(before).delete(session),
            None => batch.delete(sandbox),
        };
        self.store.commit(&batch).await?;
        self.sweep_is_due.notify_one();
        Ok(())
    }

    async fn admit(
        &self,
        guard: &Guard,
        sandbox: &mut Sandbox,
        occasion: &Occasion,
        tried: &[Id],
    ) -> Result<Admitted> {
        let (admission, mut batch) = (self.store.admit().await?, Batch::under(guard));
        if self.closing.is_cancelled() {
            return Err(Error::closing());
        }
        let source = occasion.snapshot_id.clone().or(sandbox.shown.current_snapshot_id.clone());
        let origin = match &source {
            Some(id) => {
                let mut snapshot = self.snapshot_to_resume(&sandbox.project, id).await?;
                snapshot.mark_used();
                batch.save(&snapshot);
                sandbox.base = snapshot.base;
                Origin::Disk(snapshot.disk)
            }
            None => Origin::Image(self.local_image(&sandbox.project, &sandbox.base.image)?),
        };
        let mut session = pending_session(sandbox, source);
        session.shown.timeout = occasion.timeout.unwrap_or(session.shown.timeout);
        if let Some(fleet) = &self.fleet {
            session.image = match &origin {
                Origin::Image(name) => Some(fleet.vault.image_named(name).await?),
                Origin::Disk(disk) | Origin::Delivered(disk) => {
                    session.loans.push(disk.clone());
                    fleet.vault.require(disk.as_str()).await?.image
                }
            };
        }
        let drives = self.claim_drives(sandbox, &mut session, &mut batch).await?;
        session.disk_bytes +=
            drives.iter().filter(|it| it.mount.is_read_only).map(|copy| copy.bytes).sum::<u64>();
        let (vcpus, memory_mib, disk_bytes) =
            (session.shown.vcpus, session.shown.memory, session.disk_bytes);
        self.check_quota(&sandbox.project, Demand { sandboxes: 1, vcpus, memory_mib, disk_bytes })
            .await?;
        self.place(&admission, &mut session, tried, &mut batch).await?;
        let id = &session.id;
        ledger::open(&session, &mut batch);
        ledger::note_policy(id, &sandbox.shown.network_policy, &mut batch);
        ledger::note(
            id,
            Kind::Secret,
            occasion.fetch.iter().filter_map(Fetch::secret_name),
            &mut batch,
        );
        ledger::note(
            id,
            Kind::Drive,
            sandbox.shown.mounts.values().map(|it| &it.drive),
            &mut batch,
        );
        ledger::note(id, Kind::Variable, self.secrets(sandbox)?.env.keys(), &mut batch);
        sandbox.shown.current_session_id = session.shown.id.clone();
        set_status(sandbox, &mut session, Status::Pending);
        admission.commit(batch.save(sandbox).save(&session)).await?;
        Ok(Admitted { session, origin, drives })
    }

    async fn boot(
        &self,
        sandbox: &mut Sandbox,
        Admitted { session, origin, drives }: &mut Admitted,
        fetch: Option<&Fetch>,
    ) -> Result<()> {
        let (began, policy) = (Instant::now(), read_policy(&self.secrets(sandbox)?.policy).await?);
        let mut copies = Vec::new();
        let supplied = self.supply(session, (origin, drives), &mut copies).await;
        self.abandon(copies.iter().collect()).await;
        supplied?;
        let plan = Plan {
            project: sandbox.project.clone(),
            origin: origin.clone(),
            vcpus: session.shown.vcpus,
            memory_mib: session.shown.memory,
            disk_gib: sandbox.base.disk_gib,
            workdir: sandbox.base.workdir.clone(),
            drives: std::mem::take(drives),
            policy: match fetch {
                Some(fetch) => fetch.policy(&sandbox.shown.network_policy).await?,
                None => policy.clone(),
            },
        };
        // The disks may have taken minutes, and the plan has the secrets.
        let node = self.reach_to_start(session).await?;
        let start = Start { session: session.id.clone(), term: session.term, plan: plan.into() };
        let mut started = self.in_time(node.call(start)).await?;
        started.workdir = format!("{:.4096}", started.workdir);
        if session.image.as_ref().is_some_and(|image| *image != started.image_digest) {
            return Err(Error::busy("busy", "the image was being replaced; try again"));
        }
        self.metrics.count_start(began.elapsed(), started.is_from_pool);
        let (asked, shown) = (&sandbox.base.image, &mut sandbox.shown);
        shown.image = format!("{}@{}", without_digest(asked), started.image_digest);
        if asked.contains('@') && *asked != shown.image {
            return Err(Error::not_found("image", asked));
        }
        (shown.runtime, shown.cwd, session.shown.cwd) =
            (sandbox.base.runtime.clone(), started.workdir.clone(), started.workdir);
        if let Some(fetch) = fetch {
            self.fetch(&node, fetch, &sandbox.base, session).await?;
            node.call(ReplacePolicy { session: session.id.clone(), policy: policy.into() }).await?;
        }
        Ok(())
    }

    pub(crate) async fn reach_to_start(&self, session: &Session) -> Result<NodeLink> {
        let containments = self.containments().await?;
        match (containments.holds_project(&session.project), containments.holds(session)) {
            (true, _) => Err(Error::contained()),
            // Only its host is, so another may take it.
            (_, true) => Err(Error::host_unavailable()),
            _ => self.contacts.node(&session.host),
        }
    }

    async fn mark_running(
        &self,
        guard: &Guard,
        sandbox: &mut Sandbox,
        session: &mut Session,
    ) -> Result<()> {
        session.shown.started_at = Some(now());
        session.next_checkpoint_at = self.next_checkpoint_at();
        set_status(sandbox, session, Status::Running);
        let mut batch = Batch::under(guard);
        self.require_lease(session, &mut batch);
        self.store.commit(batch.save(sandbox).save(session)).await?;
        tracing::info!(project = %sandbox.project, sandbox = sandbox.shown.name, session = %session.id, host = %session.host, "started");
        Ok(())
    }
}

fn pending_session(
    Sandbox { id: sandbox_id, project, shown: sandbox, base, .. }: &Sandbox,
    source_snapshot_id: Option<String>,
) -> Session {
    let (id, time) = (crate::new_id("sbx"), now());
    let shown = api::Session {
        id: id.to_string(),
        project_id: sandbox.project_id.clone(),
        source_sandbox_name: sandbox.name.clone(),
        source_snapshot_id,
        status: Status::Pending,
        stop_reason: None,
        region: sandbox.region.clone(),
        runtime: base.image.clone(),
        cwd: sandbox.cwd.clone(),
        vcpus: sandbox.vcpus,
        memory: sandbox.memory,
        timeout: sandbox.timeout,
        network_policy: sandbox.network_policy.clone(),
        interactive_port: INTERACTIVE_PORT,
        requested_at: time,
        created_at: time,
        updated_at: time,
        started_at: None,
        requested_stop_at: None,
        stopped_at: None,
        snapshotted_at: None,
        duration: None,
        active_cpu_duration_ms: None,
        network_transfer: None,
    };
    Session {
        id,
        project: project.clone(),
        sandbox_id: sandbox_id.clone(),
        shown,
        disk_bytes: u64::from(base.disk_gib) << 30,
        host: local_host(),
        term: 0,
        image: None,
        loans: Vec::new(),
        checkpoint: None,
        next_checkpoint_at: None,
        stopping: None,
    }
}
