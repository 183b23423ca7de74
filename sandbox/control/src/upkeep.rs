//! What happens to sessions with no request: timeouts, crashes, lost hosts and periodic snapshots.
//!
//! Each pass compares the store with one host, so the first after a restart is also the recovery.
//! In a fleet every control makes them all, and whichever gets a sandbox's lock acts.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use mamparo_api::Status;
use mamparo_protocol::{Id, Stop, now};
use tokio::task::JoinSet;

use crate::Control;
use crate::error::Result;
use crate::fleet::Host;
use crate::sandboxes::{Ending, lock_name};
use crate::store::{Locks, Session, text};

const WATCH_EVERY: Duration = Duration::from_millis(500);
const RECOVERY_PATIENCE: Duration = Duration::from_secs(6);
/// Sessions that a host has and the store does not. It may have made them up.
const MAX_STRAYS_AT_ONCE: usize = 16;

impl Control {
    /// Before the first request.
    pub(crate) async fn recover(self: &Arc<Self>) -> Result<()> {
        if self.fleet.is_none() {
            self.register_own_host().await?;
            return self.clone().look_after_all().await;
        }
        self.publish_tenants().await?;
        // No one host may keep a control from starting.
        let _ =
            tokio::time::timeout(RECOVERY_PATIENCE, tokio::spawn(self.clone().look_after_all()))
                .await;
        Ok(())
    }

    async fn look_after_all(self: Arc<Self>) -> Result<()> {
        let pass =
            async |host: Host| self.look_after(&host).await?.join_all().await.into_iter().collect();
        let passes: Vec<Result<()>> = join_all(self.hosts().await?.into_iter().map(pass)).await;
        passes.into_iter().collect::<Result<()>>()?;
        self.sweep().await
    }

    /// A failure has been logged where it happened, and the next pass tries again.
    pub(crate) async fn keep_up(self: &Arc<Self>) {
        let passes = Locks::default();
        let watch = async {
            loop {
                tokio::time::sleep(WATCH_EVERY).await;
                let Ok(hosts) = self.hosts().await else {
                    self.contacts.forgive_silence();
                    continue;
                };
                self.contacts.keep_to(&hosts);
                for host in hosts {
                    // A host that is slow holds up only its own passes.
                    let Ok(_alone) = passes.named(host.name.as_str()).try_lock_owned() else {
                        continue;
                    };
                    let control = self.clone();
                    tokio::spawn(async move {
                        let _ = control.look_after(&host).await.map(|mut work| work.detach_all());
                        drop(_alone);
                    });
                }
            }
        };
        tokio::join!(watch, self.keep_sweeping());
    }

    /// A fleet's sessions go on without this control.
    pub(crate) async fn shut_down(self: &Arc<Self>) -> Result<()> {
        if self.fleet.is_some() {
            return Ok(());
        }
        // Whoever was being admitted is now in the store, and nobody else will be.
        drop(self.store.admit().await?);
        let mut endings = JoinSet::new();
        for Session { project, shown, .. } in self.store.all("is_live = 1", &[]).await? {
            let control = self.clone();
            endings.spawn(async move {
                let mut locked = control.lock(&project, &shown.source_sandbox_name).await?;
                control.end(&mut locked, Ending::Shutdown).await
            });
        }
        endings.join_all().await;
        self.sweep().await
    }

    async fn look_after(self: &Arc<Self>, host: &Host) -> Result<JoinSet<Result<()>>> {
        // The host first: a session is in the store before it is on a host, and stays there longer.
        let (answer, mut work) = (self.hail(host).await?, JoinSet::new());
        let live = "SELECT id, term, ends_at, due_at FROM sessions WHERE is_live = 1 AND host = $1";
        let (live, term) =
            (self.store.rows(live, &[text(&host.name)]).await?, self.term_of(&host.name).await?);
        for row in &live {
            let (id, [own_term, ends_at, due_at]) =
                (row[0].text(), [1, 2, 3].map(|it| row[it].number()));
            let is_suspect = answer.as_ref().is_some_and(|(_, vitals)| {
                let report = vitals.sessions.iter().find(|it| it.session.as_str() == id);
                vitals.is_leaving
                    || ends_at <= now()
                    || report.is_none_or(|it| it.has_failed || it.frozen_ms.is_some())
            });
            let is_lost = own_term != term;
            if is_lost || is_suspect || answer.is_some() && due_at <= now() {
                work.spawn(self.clone().look_into(id.into(), is_lost, is_suspect));
            }
        }
        let Some((node, vitals)) = answer else { return Ok(work) };
        let is_stray = |id: &Id| live.iter().all(|row| row[0].text() != id.as_str());
        let strays = vitals.sessions.into_iter().map(|report| report.session).filter(is_stray);
        for session in strays.take(MAX_STRAYS_AT_ONCE) {
            let (control, node) = (self.clone(), node.clone());
            work.spawn(async move {
                control.patiently(node.call(Stop { session, keeps_disk: false })).await?;
                control.sweep_is_due.notify_one();
                Ok(())
            });
        }
        Ok(work)
    }

    async fn look_into(self: Arc<Self>, id: String, is_lost: bool, is_suspect: bool) -> Result<()> {
        let Some(session) = self.store.find::<Session>("id = $1", &[text(id)]).await? else {
            return Ok(());
        };
        let (project, name) = (&session.project, &session.shown.source_sandbox_name);
        // One that is contained stays as it is, past its timeout and even past its host's restart.
        if !is_lost && self.containments().await?.holds(&session) {
            return Ok(());
        }
        if !is_lost && session.stopping.is_some_and(|it| it.retry_at > now()) {
            return Ok(());
        }
        if !is_lost && !is_suspect && session.shown.status == Status::Running {
            return self.checkpoint(&session).await;
        }
        // One that is locked is starting or stopping.
        let Some(guard) = self.store.try_lock(lock_name(project, name)).await? else {
            return Ok(());
        };
        self.attend_to(&mut self.load(guard, project, name).await?).await
    }
}
