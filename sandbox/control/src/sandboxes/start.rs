//! Starting a session. One that fails to start leaves nothing behind.

use std::time::Instant;

use mamparo_api::{self as api, Status};
use mamparo_protocol::{Attachment, Origin, Plan, ReplacePolicy, Start, Stop, now};

use super::configure::read_policy;
use super::images::without_digest;
use super::set_status;
use super::source::Fetch;
use crate::Control;
use crate::error::{Error, Result};
use crate::quota::Demand;
use crate::store::{Batch, Sandbox, Session};

/// Any number would do that is unlikely to be a published port, which the CLI would then hide.
const INTERACTIVE_PORT: u16 = 26661;

impl Control {
    /// The caller holds the sandbox's lock. `before` is what the store has of it, if anything.
    pub(super) async fn start(
        &self,
        sandbox: &mut Sandbox,
        before: Option<Sandbox>,
        fetch: Option<Fetch>,
    ) -> Result<Session> {
        let (mut session, origin, drives) = self.admit(sandbox).await?;
        let Err(error) = self.boot(sandbox, &mut session, origin, drives, fetch).await else {
            return Ok(session);
        };
        self.node.call(Stop { session: session.id.clone(), keeps_disk: false }).await?;
        let mut batch = Batch::default();
        self.release_drives(&session, &mut batch).await?;
        match &before {
            Some(before) => batch.save(before).delete(&session),
            None => batch.delete(sandbox),
        };
        self.store.commit(&batch).await?;
        self.sweep_is_due.notify_one();
        Err(error)
    }

    async fn admit(&self, sandbox: &mut Sandbox) -> Result<(Session, Origin, Vec<Attachment>)> {
        let (_admitting, mut batch) = (self.admitting.lock().await, Batch::default());
        if self.closing.is_cancelled() {
            return Err(Error::closing());
        }
        let origin = match &sandbox.shown.current_snapshot_id {
            Some(id) => {
                let mut snapshot = self.snapshot_to_resume(&sandbox.project, id).await?;
                snapshot.mark_used();
                batch.save(&snapshot);
                sandbox.base = snapshot.base;
                Origin::Disk(snapshot.disk)
            }
            None => Origin::Image(self.local_image(&sandbox.project, &sandbox.base.image)?),
        };
        let mut session = pending_session(sandbox);
        let drives = self.claim_drives(sandbox, &session, &mut batch).await?;
        session.disk_bytes +=
            drives.iter().filter(|it| it.mount.is_read_only).map(|copy| copy.bytes).sum::<u64>();
        let (vcpus, memory_mib, disk_bytes) =
            (session.shown.vcpus, session.shown.memory, session.disk_bytes);
        self.check_quota(&sandbox.project, Demand { sandboxes: 1, vcpus, memory_mib, disk_bytes })
            .await?;
        sandbox.shown.current_session_id = session.shown.id.clone();
        set_status(sandbox, &mut session, Status::Pending);
        self.store.commit(batch.save(sandbox).save(&session)).await?;
        Ok((session, origin, drives))
    }

    async fn boot(
        &self,
        sandbox: &mut Sandbox,
        session: &mut Session,
        origin: Origin,
        drives: Vec<Attachment>,
        fetch: Option<Fetch>,
    ) -> Result<()> {
        let (began, policy) = (Instant::now(), read_policy(&self.secrets(sandbox)?.policy).await?);
        let plan = Plan {
            project: sandbox.project.clone(),
            origin,
            vcpus: session.shown.vcpus,
            memory_mib: session.shown.memory,
            disk_gib: sandbox.base.disk_gib,
            workdir: sandbox.base.workdir.clone(),
            drives,
            policy: match &fetch {
                Some(fetch) => fetch.policy(&sandbox.shown.network_policy).await?,
                None => policy.clone(),
            },
        };
        let started =
            self.node.call(Start { session: session.id.clone(), plan: plan.into() }).await?;
        self.metrics.count_start(began.elapsed(), started.is_from_pool);
        let (asked, shown) = (&sandbox.base.image, &mut sandbox.shown);
        shown.image = format!("{}@{}", without_digest(asked), started.image_digest);
        if asked.contains('@') && *asked != shown.image {
            return Err(Error::not_found("image", asked));
        }
        (shown.runtime, shown.cwd, session.shown.cwd) =
            (sandbox.base.runtime.clone(), started.workdir.clone(), started.workdir);
        if let Some(fetch) = &fetch {
            self.fetch(fetch, &sandbox.base, session).await?;
            self.node
                .call(ReplacePolicy { session: session.id.clone(), policy: policy.into() })
                .await?;
        }
        session.shown.started_at = Some(now());
        set_status(sandbox, session, Status::Running);
        self.store.commit(Batch::default().save(sandbox).save(session)).await?;
        tracing::info!(project = %sandbox.project, sandbox = sandbox.shown.name, session = %session.id, "started");
        Ok(())
    }
}

fn pending_session(
    Sandbox { id: sandbox_id, project, shown: sandbox, base, .. }: &Sandbox,
) -> Session {
    let (id, time) = (crate::new_id("sbx"), now());
    let shown = api::Session {
        id: id.to_string(),
        project_id: sandbox.project_id.clone(),
        source_sandbox_name: sandbox.name.clone(),
        source_snapshot_id: sandbox.current_snapshot_id.clone(),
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
    }
}
