//! Expiry, and the removal of what nothing names. What is contained stays, for examination.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use mamparo_protocol::{Holdings, Id, Inventory, Remove, now};

use crate::error::Result;
use crate::fleet::{Vault, ledger, local_host};
use crate::logs::archive_name;
use crate::node::NodeLink;
use crate::sandboxes::Locked;
use crate::store::{Batch, Sandbox, Session, number, text};
use crate::{Control, ID_OF_SESSION_BYTES};

const DAY: i64 = 24 * 3_600_000;
const SWEEP_EVERY: Duration = Duration::from_secs(60);
/// Between sweeps that stops and deletions ask for.
const SWEEP_PAUSE: Duration = Duration::from_secs(1);
const HOSTS_PATIENCE: Duration = Duration::from_secs(3);
/// From one host, which may have made them up.
const MAX_LOGS_AT_ONCE: usize = 2000;

/// One statement, so that a disk is not missed as it passes from a session to its snapshot.
pub(crate) const NAMED_DISKS: &str = "SELECT id FROM sessions WHERE is_live = 1
    UNION ALL SELECT disk FROM snapshots WHERE disk <> '' UNION ALL SELECT id FROM drives";
const MAX_ANSWER_BYTES: i64 = 64 << 20;
const ANSWERS_OVER_BUDGET: &str = "DELETE FROM answers WHERE id IN (SELECT id FROM (
    SELECT id, SUM(bytes) OVER (PARTITION BY project ORDER BY created_at DESC) AS with_newer FROM answers
    ) AS sums WHERE with_newer > $1)";
const BEYOND_RESUMING: &str = "status IN ('stopped', 'failed') AND status_updated_at < $1
    AND snapshot_id NOT IN (SELECT id FROM snapshots WHERE disk <> '')";

impl Control {
    pub(crate) async fn keep_sweeping(self: &Arc<Self>) {
        loop {
            let _ = tokio::time::timeout(SWEEP_EVERY, self.sweep_is_due.notified()).await;
            let _ = self.sweep().await;
            tokio::time::sleep(SWEEP_PAUSE).await;
        }
    }

    pub(crate) async fn sweep(self: &Arc<Self>) -> Result<()> {
        self.delete_expired_snapshots().await?;
        self.forget_the_old().await?;
        let Some(fleet) = &self.fleet else { return self.sweep_host(&local_host()).await };
        let sweeps = self.hosts().await?.into_iter().map(|host| {
            let control = self.clone();
            tokio::spawn(async move { control.sweep_host(&host.name).await })
        });
        // The sweep of a slow host goes on by itself.
        let _ = tokio::time::timeout(HOSTS_PATIENCE, join_all(sweeps)).await;
        self.store.release_stray_locks().await?;
        fleet.vault.sweep().await
    }

    pub(crate) async fn sweep_host(&self, host: &Id) -> Result<()> {
        self.contacts.node(host)?;
        let sweep = async {
            let _alone = self.store.lock(format!("sweep {host}")).await?;
            self.remove_from(host).await
        };
        self.in_time(sweep).await
    }

    async fn remove_from(&self, host: &Id) -> Result<()> {
        let (node, containments) = (self.contacts.node(host)?, self.containments().await?);
        if containments.holds_host(host) {
            return Ok(());
        }
        let mut held = self.patiently(node.call(Inventory {})).await?;
        for project in containments.projects() {
            let stays = "SELECT session_id FROM ledger WHERE host = $1 AND project = $2";
            let kept =
                HashSet::from_iter(self.store.texts(stays, &[text(host), text(project)]).await?);
            spare(&mut held, &kept);
        }
        let holdings = match &self.fleet {
            Some(fleet) => self.leftovers(&fleet.vault, host, &node, held).await?,
            None => self.unnamed(held).await?,
        };
        node.call(Remove { holdings }).await?;
        let mut batch = Batch::default();
        if self.fleet.is_some() && containments.projects().next().is_none() {
            ledger::close_all_but_the_live(host, &mut batch);
        }
        self.store.commit(&batch).await
    }

    /// A single host keeps all that the store names.
    async fn unnamed(&self, mut held: Holdings) -> Result<Holdings> {
        // In this order, as a disk passes from each to the next with no gap.
        let copies = self.unnamed_disks.lock().await.clone();
        let disks = HashSet::<String>::from_iter(self.store.texts(NAMED_DISKS, &[]).await?);
        let logs =
            HashSet::<String>::from_iter(self.store.texts("SELECT id FROM sessions", &[]).await?);
        held.disks.retain(|disk| !copies.contains(disk) && !disks.contains(disk.as_str()));
        held.logs.retain(|session| !logs.contains(session.as_str()));
        Ok(held)
    }

    /// ONE-HOST-IS-NOT-THE-FLEET: a host in a fleet keeps only what its live sessions have.
    async fn leftovers(
        &self,
        vault: &Vault,
        host: &Id,
        node: &NodeLink,
        mut held: Holdings,
    ) -> Result<Holdings> {
        let live = "SELECT id FROM sessions WHERE is_live = 1 AND host = $1";
        spare(&mut held, &HashSet::from_iter(self.store.texts(live, &[text(host)]).await?));
        held.logs.truncate(MAX_LOGS_AT_ONCE);
        for id in &held.logs {
            let own = self
                .store
                .find::<Session>("id = $1 AND host = $2", &[text(id), text(host)])
                .await?;
            if own.is_some() && vault.find(&archive_name(id)).await?.is_none() {
                let mut batch = Batch::default();
                vault.take_logs(node, id).await?.confirm(&mut batch);
                self.store.commit(&batch).await?;
            }
        }
        Ok(held)
    }

    async fn forget_the_old(&self) -> Result<()> {
        let ago = |span: i64| [number(now() - span)];
        for Sandbox { project, shown, .. } in
            self.store.all(BEYOND_RESUMING, &ago(14 * DAY)).await?
        {
            let Ok(Locked { sandbox, guard, .. }) = &self.lock(&project, &shown.name).await else {
                continue;
            };
            if sandbox.shown.updated_at == shown.updated_at {
                self.store.commit(Batch::under(guard).delete(sandbox)).await?;
            }
        }
        let keep_logs = self.settings.sandbox.keep_logs.as_millis() as i64;
        let mut batch = Batch::default();
        batch.run("DELETE FROM answers WHERE created_at < $1", &ago(DAY));
        batch.run(ANSWERS_OVER_BUDGET, &[number(MAX_ANSWER_BYTES)]);
        batch.run("DELETE FROM snapshots WHERE disk = '' AND ends_at < $1", &ago(30 * DAY));
        ledger::forget_the_old(&mut batch);
        // A sandbox that is starting goes back to its last session if that fails.
        let sessions = "DELETE FROM sessions WHERE is_live = 0 AND ends_at < $1
            AND sandbox_id IN (SELECT id FROM sandboxes WHERE status <> 'pending')
            AND id NOT IN (SELECT session_id FROM sandboxes)";
        if self.containments().await?.is_empty() {
            batch.run(sessions, &ago(keep_logs));
        }
        self.store.commit(&batch).await
    }
}

/// Takes out all that belongs to these sessions.
fn spare(held: &mut Holdings, sessions: &HashSet<String>) {
    let is_theirs =
        |id: &Id| id.as_str().get(..ID_OF_SESSION_BYTES).is_some_and(|it| sessions.contains(it));
    held.disks.retain(|disk| !is_theirs(disk));
    held.logs.retain(|session| !is_theirs(session));
}
