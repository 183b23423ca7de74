//! Snapshots: how long they are kept, and which came from which.

use http::StatusCode;
use mamparo_api::{self as api, Pagination, SnapshotStatus, SortOrder, Tree, TreeNode};
use mamparo_protocol::{Project, now};

use crate::Control;
use crate::error::{Error, Result};
use crate::store::{Batch, Paging, Sandbox, Session, Snapshot, number, text};

const DEFAULT_LIFETIME: i64 = 30 * 24 * 3_600_000;
const MAX_SIBLINGS: usize = 20;

pub(crate) fn of(
    sandbox: &Sandbox,
    session: &Session,
    size_bytes: u64,
    is_manual: bool,
    lifetime: Option<i64>,
) -> Snapshot {
    let of_the_kept = sandbox.shown.keep_last_snapshots.and_then(|retention| retention.expiration);
    let time = now();
    let mut snapshot = Snapshot {
        project: sandbox.project.clone(),
        sandbox_id: sandbox.id.clone(),
        sandbox_name: sandbox.shown.name.clone(),
        shown: api::Snapshot {
            id: crate::new_id("snap").to_string(),
            source_session_id: session.shown.id.clone(),
            parent_id: session.shown.source_snapshot_id.clone(),
            status: SnapshotStatus::Created,
            creation_method: if is_manual { "manual" } else { "automatic" }.into(),
            region: session.shown.region.clone(),
            size_bytes,
            created_at: time,
            updated_at: time,
            last_used_at: time,
            expires_at: None,
        },
        disk: session.id.clone(),
        base: sandbox.base.clone(),
        lifetime: lifetime
            .or(of_the_kept)
            .or(sandbox.shown.snapshot_expiration)
            .unwrap_or(DEFAULT_LIFETIME),
    };
    snapshot.mark_used();
    snapshot
}

impl Snapshot {
    pub(crate) fn mark_used(&mut self) {
        self.shown.last_used_at = now();
        self.shown.expires_at =
            (self.lifetime > 0).then(|| self.shown.last_used_at + self.lifetime);
    }

    /// Its row stays for a while, so that its descendants keep their lineage.
    pub(crate) fn mark_deleted(&mut self, batch: &mut Batch) {
        if self.exists() {
            (self.shown.status, self.shown.updated_at) = (SnapshotStatus::Deleted, now());
            batch.save(self);
        }
    }
}

impl Control {
    pub(crate) async fn snapshot(&self, project: &Project, id: &str) -> Result<Snapshot> {
        self.find_snapshot(project, id).await?.ok_or_else(|| Error::not_found("snapshot", id))
    }

    /// For one that a request names.
    pub(crate) async fn usable_snapshot(&self, project: &Project, id: &str) -> Result<Snapshot> {
        Some(self.snapshot(project, id).await?).filter(Snapshot::exists).ok_or_else(|| gone(id))
    }

    /// For one that a sandbox names, and that may have been forgotten since.
    pub(crate) async fn snapshot_to_resume(&self, project: &Project, id: &str) -> Result<Snapshot> {
        self.find_snapshot(project, id).await?.filter(Snapshot::exists).ok_or_else(|| gone(id))
    }

    pub(crate) async fn find_snapshot(
        &self,
        project: &Project,
        id: &str,
    ) -> Result<Option<Snapshot>> {
        self.store.find("project = $1 AND id = $2", &[text(project), text(id)]).await
    }

    pub(crate) async fn delete_snapshot(&self, project: &Project, id: &str) -> Result<Snapshot> {
        self.require_uncontained(project).await?;
        let (admission, mut batch) = (self.store.admit().await?, Batch::default());
        let mut snapshot = self.snapshot(project, id).await?;
        snapshot.mark_deleted(&mut batch);
        admission.commit(&batch).await?;
        self.sweep_is_due.notify_one();
        Ok(snapshot)
    }

    pub(crate) async fn delete_expired_snapshots(&self) -> Result<()> {
        let (admission, mut batch) = (self.store.admit().await?, Batch::default());
        let containments = self.containments().await?;
        for mut expired in
            self.store.all::<Snapshot>("disk <> '' AND ends_at <= $1", &[number(now())]).await?
        {
            if !containments.holds_project(&expired.project) {
                expired.mark_deleted(&mut batch);
            }
        }
        admission.commit(&batch).await
    }

    /// Deletes a sandbox's snapshots, but for the newest and those that any would resume from.
    pub(crate) async fn evict(
        &self,
        sandbox: &Sandbox,
        kept: usize,
        batch: &mut Batch,
    ) -> Result<()> {
        let (own, id) =
            ("sandbox_id = $1 AND disk <> '' ORDER BY created_at DESC", [text(&sandbox.id)]);
        let of_others = "SELECT DISTINCT snapshot_id FROM sandboxes
            WHERE id <> $1 AND snapshot_id IN (SELECT id FROM snapshots WHERE sandbox_id = $1)";
        let mut needed = self.store.texts(of_others, &id).await?;
        needed.extend(sandbox.shown.current_snapshot_id.clone());
        let older = self.store.all::<Snapshot>(own, &id).await?.into_iter().skip(kept);
        older.filter(|it| !needed.contains(&it.shown.id)).for_each(|mut it| it.mark_deleted(batch));
        Ok(())
    }

    /// Whether any sandbox would resume from it. The store may be behind on `own`.
    pub(crate) async fn is_needed(&self, snapshot: &Snapshot, own: &Sandbox) -> Result<bool> {
        let (id, others) = (
            &snapshot.shown.id,
            "SELECT COUNT(*) FROM sandboxes WHERE snapshot_id = $1 AND id <> $2",
        );
        Ok(own.shown.current_snapshot_id.as_ref() == Some(id)
            || self.store.numbers(others, &[text(id), text(&own.id)]).await? != [0])
    }

    /// The next page is the tree that is anchored on this one's last node.
    pub(crate) async fn tree(&self, anchor: Snapshot, paging: Paging) -> Result<Tree> {
        let (limit, mut line) = (paging.limit()?, vec![anchor]);
        while let Some(last) = line.last().filter(|_| line.len() < limit + 2) {
            let next = match paging.sort_order {
                Some(SortOrder::Asc) => self.children(&last.shown.id, 1).await?.pop(),
                _ => {
                    self.find_snapshot(
                        &last.project,
                        last.shown.parent_id.as_deref().unwrap_or_default(),
                    )
                    .await?
                }
            };
            let Some(next) = next else { break };
            line.push(next);
        }
        let next = line.get(limit + 1).map(|_| line[limit].shown.id.clone());
        let mut snapshots = Vec::new();
        for snapshot in line.into_iter().take(limit + 1) {
            snapshots.push(self.tree_node(snapshot.shown).await?);
        }
        let anchor = snapshots.remove(0);
        Ok(Tree { anchor, pagination: Pagination { count: snapshots.len(), next }, snapshots })
    }

    async fn tree_node(&self, snapshot: api::Snapshot) -> Result<TreeNode> {
        let Some(parent) = &snapshot.parent_id else {
            return Ok(TreeNode { snapshot, siblings: Vec::new(), count: "1".into() });
        };
        let [count] = self
            .store
            .numbers("SELECT COUNT(*) FROM snapshots WHERE parent_id = $1", &[text(parent)])
            .await?;
        let children = self.children(parent, MAX_SIBLINGS).await?.into_iter();
        let siblings = children.map(|it| it.shown).filter(|it| it.id != snapshot.id).collect();
        Ok(TreeNode { snapshot, siblings, count: count.to_string() })
    }

    async fn children(&self, parent: &str, most: usize) -> Result<Vec<Snapshot>> {
        self.store
            .all("parent_id = $1 ORDER BY created_at DESC LIMIT $2", &[text(parent), number(most)])
            .await
    }
}

fn gone(id: &str) -> Error {
    let message = format!(
        "the snapshot {id} has expired or was deleted; start from another, or from an image"
    );
    Error::new(StatusCode::GONE, "snapshot_not_found", message)
}
