//! Sandboxes and their sessions.
//!
//! ```text
//! pending --> running --> stopping -----> stopped    asked to, timed out, or the server shut down
//!    |           |  \---> snapshotting --> stopped
//!    +-----------+-----------------------> failed     the guest, the server or the host did
//! ```
//!
//! Each state is in the store before the node is asked to act on it, so after a crash the store
//! names every disk that the node has. A session that was running keeps its disk however it ends,
//! unless its host is lost.

mod checkpoint;
mod configure;
mod images;
mod source;
mod start;
mod stop;

use std::collections::BTreeMap;

pub(crate) use configure::{check_env, check_lifetime, check_name, check_region};
use http::StatusCode;
use mamparo_api::{self as api, SandboxReply, SandboxRequest, Source, Status};
use mamparo_protocol::{Project, ReplacePolicy, now};
use serde::{Deserialize, Serialize};
use serde_json::json;
pub(crate) use start::Occasion;
pub(crate) use stop::{Ending, Stopping};

use crate::Control;
use crate::error::{Error, Result, require};
use crate::fleet::ledger;
use crate::store::{Batch, Guard, Sandbox, Session, text};

/// SECRETS-OUTSIDE: the store has these only sealed, and no answer has them at all.
#[derive(Serialize, Deserialize)]
pub(crate) struct Secrets {
    pub(crate) env: BTreeMap<String, String>,
    /// As the tenant wrote it.
    policy: serde_json::Value,
}

/// A sandbox that nobody else can change meanwhile, and its latest session.
pub(crate) struct Locked {
    pub(crate) sandbox: Sandbox,
    pub(crate) session: Session,
    pub(crate) guard: Guard,
}

impl Locked {
    /// Since the session began, its tenant has chosen another snapshot for the next.
    pub(crate) fn is_rolled_back(&self) -> bool {
        let own =
            self.session.checkpoint.as_ref().or(self.session.shown.source_snapshot_id.as_ref());
        self.sandbox.shown.current_snapshot_id.as_ref() != own
    }

    /// With both as they are now.
    fn saved(&self) -> Batch {
        let mut batch = Batch::under(&self.guard);
        batch.save(&self.sandbox).save(&self.session);
        batch
    }
}

pub(crate) fn lock_name(project: &Project, name: &str) -> String {
    format!("sandbox {project} {name}")
}

impl Control {
    pub(crate) async fn sandbox(&self, project: &Project, name: &str) -> Result<Sandbox> {
        let found =
            self.store.find("project = $1 AND name = $2", &[text(project), text(name)]).await?;
        found.ok_or_else(|| Error::not_found("sandbox", name))
    }

    pub(crate) async fn session(&self, project: &Project, id: &str) -> Result<Session> {
        let found = self.store.find("project = $1 AND id = $2", &[text(project), text(id)]).await?;
        found.ok_or_else(|| Error::not_found("session", id))
    }

    pub(crate) async fn sandbox_of(&self, session: &Session) -> Result<Sandbox> {
        let found = self.store.find("id = $1", &[text(&session.sandbox_id)]).await?;
        found.ok_or_else(|| Error::not_found("session", session.id.as_str()))
    }

    /// Waits out a start or a stop that is under way. It refuses a sandbox that is contained.
    pub(crate) async fn lock(&self, project: &Project, name: &str) -> Result<Locked> {
        let locked =
            self.load(self.store.lock(lock_name(project, name)).await?, project, name).await?;
        self.containments().await?.require_free(&locked.session).map(|()| locked)
    }

    pub(crate) async fn load(&self, guard: Guard, project: &Project, name: &str) -> Result<Locked> {
        let sandbox = self.sandbox(project, name).await?;
        let session = self.session(project, &sandbox.shown.current_session_id).await?;
        Ok(Locked { sandbox, session, guard })
    }

    /// Fails unless this session is still running.
    pub(crate) async fn lock_running(&self, session: &Session) -> Result<Locked> {
        let locked = self.lock(&session.project, &session.shown.source_sandbox_name).await?;
        match (locked.session.id == session.id, locked.session.shown.status) {
            (true, Status::Running) => Ok(locked),
            _ => Err(Error::not_running(Status::Stopped)),
        }
    }

    pub(crate) fn secrets(&self, sandbox: &Sandbox) -> Result<Secrets> {
        self.keys.open(sandbox.id.as_str(), &sandbox.secrets)
    }

    pub(crate) async fn create(
        &self,
        project: &Project,
        mut request: SandboxRequest,
    ) -> Result<SandboxReply> {
        require(
            request.current_snapshot_id.is_none(),
            || "currentSnapshotId is for an update; give a source",
        )?;
        let (snapshot_id, fetch) = match request.source.take() {
            Some(Source::Snapshot { snapshot_id }) => (Some(snapshot_id), None),
            other => (None, other.map(source::Fetch::new).transpose()?),
        };
        let base = match &snapshot_id {
            Some(id) => {
                let has_image = request.image.is_some() || request.runtime.is_some();
                require(
                    !has_image,
                    || "a snapshot has its own image; leave out image and runtime",
                )?;
                self.usable_snapshot(project, id).await?.base
            }
            None => self.base(project, &request)?,
        };
        let mut sandbox = self.blank(project, base);
        sandbox.shown.current_snapshot_id = snapshot_id;
        let secrets = Secrets { env: BTreeMap::new(), policy: json!({ "mode": "allow-all" }) };
        self.add(sandbox, secrets, request, fetch).await
    }

    pub(crate) async fn fork(
        &self,
        parent: Sandbox,
        request: SandboxRequest,
    ) -> Result<SandboxReply> {
        let (project, name) = (parent.project.clone(), parent.shown.name.clone());
        match self.fork_once(parent, request.clone()).await {
            // The parent's periodic snapshot may have been replaced a moment ago.
            Err(error) if error.status == StatusCode::GONE => {
                self.fork_once(self.sandbox(&project, &name).await?, request).await
            }
            forked => forked,
        }
    }

    async fn fork_once(&self, parent: Sandbox, request: SandboxRequest) -> Result<SandboxReply> {
        let has_source = request.source.is_some() || request.current_snapshot_id.is_some();
        require(
            !has_source,
            || "a fork starts from its parent; leave out source and currentSnapshotId",
        )?;
        let secrets = self.secrets(&parent)?;
        let blank = self.blank(&parent.project, parent.base.clone());
        let api::Sandbox { name, created_at, totals, mounts, .. } = blank.shown;
        let shown = api::Sandbox { name, created_at, totals, mounts, ..parent.shown };
        let ports = parent.ports.iter().map(|port| configure::new_port(port.number)).collect();
        let mut sandbox = Sandbox { id: blank.id, shown, ports, ..parent };
        if request.image.is_some() || request.runtime.is_some() {
            (sandbox.base, sandbox.shown.current_snapshot_id) =
                (self.base(&sandbox.project, &request)?, None);
        }
        self.add(sandbox, secrets, request, None).await
    }

    async fn add(
        &self,
        mut sandbox: Sandbox,
        secrets: Secrets,
        mut request: SandboxRequest,
        fetch: Option<source::Fetch>,
    ) -> Result<SandboxReply> {
        if let Some(name) = request.name.take() {
            check_name("name", &name)?;
            let is_route = ["sessions", "snapshots", "drives"].contains(&&*name);
            require(!is_route, || format!("`{name}` is a route of the API; choose another name"))?;
            sandbox.shown.name = name;
        }
        self.configure(&mut sandbox, secrets, request).await?;
        let (project, name) = (&sandbox.project, &sandbox.shown.name);
        let guard = self.store.lock(lock_name(project, name)).await?;
        let twin = self
            .store
            .find::<Sandbox>("project = $1 AND name = $2", &[text(project), text(name)])
            .await?;
        require(twin.is_none(), || {
            format!("a sandbox named `{name}` already exists; get that, or choose another name")
        })?;
        let session =
            self.start(&guard, &mut sandbox, Occasion { fetch, ..Occasion::default() }).await?;
        Ok(self.reply(sandbox, session, false))
    }

    pub(crate) async fn resume(&self, project: &Project, name: &str) -> Result<SandboxReply> {
        let mut locked = self.lock(project, name).await?;
        // It may have crashed a moment ago, which is why the client is asking.
        self.attend_to(&mut locked).await?;
        self.sandbox(project, name).await?;
        let Locked { mut sandbox, session, guard } = locked;
        if session.shown.status.is_live() {
            return Ok(self.reply(sandbox, session, false));
        }
        if sandbox.shown.current_snapshot_id.is_none() {
            let message =
                "the sandbox kept no snapshot to resume from; delete it and create it again";
            return Err(Error::new(StatusCode::GONE, "snapshot_not_found", message));
        }
        let occasion = Occasion { before: Some(sandbox.clone()), ..Occasion::default() };
        let session = self.start(&guard, &mut sandbox, occasion).await?;
        Ok(self.reply(sandbox, session, true))
    }

    /// A policy, ports and variables hold at once. The rest is for the next session.
    pub(crate) async fn update(
        &self,
        locked: &mut Locked,
        mut request: SandboxRequest,
    ) -> Result<()> {
        let Locked { sandbox, session, .. } = locked;
        let fixed = [&request.name, &request.image, &request.runtime];
        let has_fixed = fixed.iter().any(|field| field.is_some()) || request.source.is_some();
        require(!has_fixed, || "name, image, runtime and source cannot change; fork the sandbox")?;
        if let Some(id) = request.current_snapshot_id.take() {
            // A periodic snapshot that its tenant has chosen is no longer the session's to replace.
            session.checkpoint.take_if(|own| *own == id);
            sandbox.shown.current_snapshot_id =
                Some(self.usable_snapshot(&sandbox.project, &id).await?.shown.id);
        }
        let policy = self.configure(sandbox, self.secrets(sandbox)?, request).await?;
        if let Some(policy) = policy.filter(|_| session.shown.status == Status::Running) {
            let (node, mut batch) = (self.reach(session).await?, Batch::default());
            ledger::note_policy(&session.id, &sandbox.shown.network_policy, &mut batch);
            self.store.commit(&batch).await?;
            node.call(ReplacePolicy { session: session.id.clone(), policy: policy.into() }).await?;
            (session.shown.network_policy, session.shown.updated_at) =
                (sandbox.shown.network_policy.clone(), now());
        }
        self.store.commit(&locked.saved()).await
    }

    pub(crate) async fn extend(&self, locked: &mut Locked, duration: i64) -> Result<()> {
        let Locked { sandbox, session, .. } = locked;
        require(duration >= 1000, || "duration is at least 1000")?;
        session.shown.timeout =
            self.check_timeout(session.shown.timeout.saturating_add(duration))?;
        (session.shown.updated_at, sandbox.shown.expires_at) = (now(), Some(session.deadline()));
        self.store.commit(&locked.saved()).await
    }

    pub(crate) async fn delete(&self, locked: &mut Locked, with_snapshots: bool) -> Result<()> {
        self.end(locked, Ending::Deleted { with_snapshots }).await?;
        let (admission, mut batch) = (self.store.admit().await?, Batch::under(&locked.guard));
        if with_snapshots {
            locked.sandbox.shown.current_snapshot_id = None;
            self.evict(&locked.sandbox, 0, &mut batch).await?;
        }
        admission.commit(batch.delete(&locked.sandbox)).await?;
        self.sweep_is_due.notify_one();
        Ok(())
    }

    pub(crate) fn reply(&self, sandbox: Sandbox, session: Session, resumed: bool) -> SandboxReply {
        SandboxReply {
            routes: self.routes(&sandbox),
            sandbox: sandbox.shown,
            session: session.shown,
            resumed,
        }
    }
}

/// A sandbox's status is its latest session's.
fn set_status(sandbox: &mut Sandbox, session: &mut Session, status: Status) {
    let time = now();
    (session.shown.status, session.shown.updated_at) = (status, time);
    let shown = &mut sandbox.shown;
    (shown.status, shown.status_updated_at, shown.updated_at) = (status, time, time);
    shown.expires_at = (status == Status::Running).then(|| session.deadline());
}
