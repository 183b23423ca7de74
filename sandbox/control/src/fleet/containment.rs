//! Containment. It is in the store before any host hears of it, so it holds across a restart, and
//! every control enforces it by itself.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use http::StatusCode;
use mamparo_api::fleet::{ContainReply, ContainRequest, Unreached};
use mamparo_protocol::{Id, Project, Restrain, Restraint, now};
use serde::{Deserialize, Serialize};

use super::{Host, local_host};
use crate::error::{Error, Result, require};
use crate::store::{Batch, Session, Store, text};
use crate::{Control, Token};

const FACT: &str = "containments";
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// A host freezes its guests at once, and then gives each gateway two seconds.
const HOST_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Scope {
    All,
    Host(Id),
    Project(Project),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Containments {
    edition: u64,
    scopes: BTreeSet<Scope>,
}

impl Scope {
    fn covers(&self, session: &Session) -> bool {
        match self {
            Self::All => true,
            Self::Host(host) => *host == session.host,
            Self::Project(project) => *project == session.project,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::All => "all".into(),
            Self::Host(host) => format!("host {host}"),
            Self::Project(project) => format!("project {project}"),
        }
    }
}

impl Containments {
    pub(super) async fn read(store: &Store) -> Result<(Self, Option<String>)> {
        let stored = store.fact(FACT).await?;
        let read = stored.as_deref().map(serde_json::from_str).transpose();
        Ok((read.map_err(Error::internal)?.unwrap_or_default(), stored))
    }

    pub(crate) fn holds_host(&self, host: &Id) -> bool {
        self.scopes.contains(&Scope::All) || self.scopes.contains(&Scope::Host(host.clone()))
    }

    /// A single host has all that its projects have stored, so to contain it is to contain them.
    pub(crate) fn holds_project(&self, project: &Project) -> bool {
        self.holds_host(&local_host()) || self.scopes.contains(&Scope::Project(project.clone()))
    }

    /// One that has ended is no longer held by its host.
    pub(crate) fn holds(&self, session: &Session) -> bool {
        self.holds_project(&session.project)
            || session.shown.status.is_live() && self.holds_host(&session.host)
    }

    pub(crate) fn require_free(&self, session: &Session) -> Result<()> {
        if self.holds(session) { Err(Error::contained()) } else { Ok(()) }
    }

    pub(crate) fn projects(&self) -> impl Iterator<Item = &Project> {
        self.scopes
            .iter()
            .filter_map(|it| if let Scope::Project(it) = it { Some(it) } else { None })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    pub(super) fn restraint(&self, host: &Id) -> Restraint {
        let (is_total, projects) = (self.holds_host(host), self.projects().cloned().collect());
        Restraint { edition: self.edition, is_total, projects }
    }

    pub(crate) fn describe(&self) -> Vec<String> {
        self.scopes.iter().map(Scope::describe).collect()
    }
}

impl Control {
    pub(crate) async fn containments(&self) -> Result<Containments> {
        Ok(Containments::read(&self.store).await?.0)
    }

    /// For a change to what a project has stored, which is kept for examination.
    pub(crate) async fn require_uncontained(&self, project: &Project) -> Result<()> {
        if self.containments().await?.holds_project(project) {
            Err(Error::contained())
        } else {
            Ok(())
        }
    }

    pub(crate) async fn until_contained(&self, session: &Session) {
        while !self.containments().await.is_ok_and(|it| it.holds(session)) {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    pub(crate) async fn contain(&self, request: ContainRequest) -> Result<ContainReply> {
        let (scope, is_dry_run) = (self.scope(&request).await?, request.dry_run);
        let revoked = match &scope {
            _ if !request.revoke => None,
            Scope::Host(host) if self.fleet.is_some() => Some(host),
            _ => {
                return Err(Error::invalid(
                    "only a host of a fleet has a certificate to revoke; leave that out",
                ));
            }
        };
        let began = now();
        let add = |scopes: &mut BTreeSet<Scope>| {
            scopes.insert(scope.clone());
            Ok(())
        };
        let containments = self.edit(is_dry_run, add).await?;
        let unreached = self.tell_hosts(&scope, &containments, is_dry_run).await?;
        if let Some(host) = revoked {
            self.change_host(host, is_dry_run, Host::revoke).await?;
            self.contacts.keep_to(&self.hosts().await?);
        }
        let since = match &scope {
            Scope::Host(host) => self.host(host.as_str()).await?.rebuilt_at.unwrap_or(0),
            Scope::Project(_) | Scope::All => began,
        };
        // It is in force by now, and the answer must say so.
        let exposed = self.blast_radius(&scope, request.since.unwrap_or(since)).await.ok();
        let live = self.store.all::<Session>("is_live = 1", &[]).await?;
        let sessions = live.iter().filter(|it| scope.covers(it)).count();
        Ok(ContainReply { sessions, unreached, in_force: containments.describe(), exposed })
    }

    pub(crate) async fn release(self: &Arc<Self>, request: ContainRequest) -> Result<ContainReply> {
        require(
            !request.revoke && request.since.is_none(),
            || "revoke and since are for containing; leave them out",
        )?;
        let (scope, is_dry_run) = (self.scope(&request).await?, request.dry_run);
        let not_contained = || {
            let message = format!(
                "{} is not contained; `mamparo fleet hosts` shows what is",
                scope.describe()
            );
            Error::conflict("not_contained", message)
        };
        let lift = |scopes: &mut BTreeSet<Scope>| {
            scopes.remove(&scope).then_some(()).ok_or_else(not_contained)
        };
        let containments = self.edit(is_dry_run, lift).await?;
        let live = self.store.all::<Session>("is_live = 1", &[]).await?;
        let freed =
            Vec::from_iter(live.iter().filter(|it| scope.covers(it) && !containments.holds(it)));
        let unreached = self.tell_hosts(&scope, &containments, is_dry_run).await?;
        if !is_dry_run {
            // The upkeep would do this within a second, and does it for those that fail here.
            let thaws = freed.iter().map(|session| {
                let (control, Session { project, shown, .. }) = (self.clone(), (*session).clone());
                tokio::spawn(async move {
                    control
                        .attend_to(&mut control.lock(&project, &shown.source_sandbox_name).await?)
                        .await
                })
            });
            let _ = tokio::time::timeout(HOST_PATIENCE, join_all(thaws)).await;
            self.sweep_is_due.notify_one();
        }
        Ok(ContainReply {
            sessions: freed.len(),
            unreached,
            in_force: containments.describe(),
            exposed: None,
        })
    }

    async fn scope(&self, request: &ContainRequest) -> Result<Scope> {
        match (&request.host, &request.project, request.all) {
            (None, None, true) => Ok(Scope::All),
            (Some(name), None, false) => match name.parse().map(Scope::Host) {
                // It may have been removed since.
                Ok(scope) if self.containments().await?.scopes.contains(&scope) => Ok(scope),
                _ => Ok(Scope::Host(self.host(name).await?.name)),
            },
            (None, Some(name), false) => {
                let tokens = self.store.all::<Token>("TRUE", &[]).await?;
                let mut projects = tokens.into_iter().filter_map(|token| token.project);
                let message = format!(
                    "there is no project `{name:.140}`; write it as TEAM/PROJECT, as `mamparo token list` does"
                );
                let found = projects.find(|project| project.as_str() == name).map(Scope::Project);
                found.ok_or_else(|| Error::new(StatusCode::NOT_FOUND, "not_found", message))
            }
            _ => Err(Error::invalid("give one of host, project and all")),
        }
    }

    /// It takes no lock, as nothing may hold a containment up.
    async fn edit(
        &self,
        is_dry_run: bool,
        change: impl Fn(&mut BTreeSet<Scope>) -> Result<()>,
    ) -> Result<Containments> {
        let swap = "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET record = $2 WHERE facts.record = $3";
        loop {
            let (mut containments, before) = Containments::read(&self.store).await?;
            change(&mut containments.scopes)?;
            // By the clock too, so that it still rises after the store was restored from a backup.
            containments.edition = now().unsigned_abs().max(containments.edition + 1);
            if is_dry_run {
                return Ok(containments);
            }
            let after = serde_json::to_string(&containments).map_err(Error::internal)?;
            let values = [text(FACT), text(after), text(before.unwrap_or_default())];
            match self
                .store
                .commit(Batch::default().require(swap, &values, Error::conflict("raced", "")))
                .await
            {
                Err(error) if error.status == StatusCode::CONFLICT => {}
                swapped => return swapped.map(|()| containments),
            }
        }
    }

    /// Returns those that did not confirm it, or that could not be asked.
    async fn tell_hosts(
        &self,
        scope: &Scope,
        containments: &Containments,
        is_dry_run: bool,
    ) -> Result<Vec<Unreached>> {
        let is_concerned = |host: &Host| match scope {
            Scope::All => true,
            Scope::Host(name) => host.name == *name,
            Scope::Project(project) => host.tenants.iter().any(|it| it.project == *project),
        };
        let tell = async |Host { name, .. }: Host| {
            let contact = self.contacts.of(&name);
            let restrain = Restrain { restraint: containments.restraint(&name) };
            let why = match contact.node {
                Some(_) if is_dry_run => return None,
                Some(node) => {
                    match tokio::time::timeout(HOST_PATIENCE, node.call(restrain)).await {
                        Ok(Ok(())) => return None,
                        _ => None,
                    }
                }
                None => contact.trouble,
            };
            Some(Unreached {
                host: name.to_string(),
                why: why.unwrap_or_else(|| "it does not answer".into()),
            })
        };
        let hosts = self.hosts().await?;
        self.contacts.keep_to(&hosts);
        let told = join_all(hosts.into_iter().filter(is_concerned).map(tell)).await;
        Ok(told.into_iter().flatten().collect())
    }
}
