//! What is stored. These are formats: a field may be added with a default, and none may go.

use mamparo_api as api;
use mamparo_protocol::{Id, Project};
use serde::{Deserialize, Serialize};

use super::{Batch, Record, Value, number, text};
use crate::fleet::local_host;
use crate::sandboxes::Stopping;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    /// Its name may be used again, and this never is.
    pub(crate) id: Id,
    pub(crate) project: Project,
    pub(crate) shown: api::Sandbox,
    pub(crate) base: Base,
    pub(crate) ports: Vec<Port>,
    pub(crate) has_private_ports: bool,
    /// Its variables and its policy, sealed for its id.
    pub(crate) secrets: String,
}

/// What a sandbox's disk lies over. It passes to each snapshot, and on to what starts from that.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Base {
    /// As the tenant named it.
    pub(crate) image: String,
    pub(crate) runtime: Option<String>,
    pub(crate) workdir: Option<String>,
    pub(crate) disk_gib: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Port {
    pub(crate) number: u16,
    pub(crate) subdomain: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Session {
    pub(crate) id: Id,
    pub(crate) project: Project,
    pub(crate) sandbox_id: Id,
    pub(crate) shown: api::Session,
    /// All that its disks could grow to while it is live, and then the size of its logs.
    pub(crate) disk_bytes: u64,
    #[serde(default = "local_host")]
    pub(crate) host: Id,
    /// Of that host's lease.
    #[serde(default)]
    pub(crate) term: i64,
    /// In a fleet, the digest of its image.
    pub(crate) image: Option<String>,
    /// In a fleet, the other objects from which it starts.
    #[serde(default)]
    pub(crate) loans: Vec<Id>,
    /// Its latest periodic snapshot.
    pub(crate) checkpoint: Option<String>,
    pub(crate) next_checkpoint_at: Option<i64>,
    pub(crate) stopping: Option<Stopping>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) project: Project,
    pub(crate) sandbox_id: Id,
    pub(crate) sandbox_name: String,
    pub(crate) shown: api::Snapshot,
    /// The very disk that its session had, so taking it copies nothing.
    pub(crate) disk: Id,
    pub(crate) base: Base,
    /// How long it is kept after each use; 0 is for ever.
    pub(crate) lifetime: i64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Drive {
    pub(crate) id: Id,
    pub(crate) project: Project,
    pub(crate) shown: api::Drive,
    /// In a fleet, the object that has its files, once it has been written to.
    pub(crate) disk: Option<Id>,
}

fn text_or_empty(value: &Option<String>) -> Value {
    text(value.as_deref().unwrap_or_default())
}

impl Session {
    /// When the upkeep must look at it, whatever its host says. A start or a stop may have lost
    /// its control.
    fn due_at(&self) -> i64 {
        match self.shown.status {
            api::Status::Running => self.next_checkpoint_at.unwrap_or(i64::MAX),
            _ => self.stopping.map_or(0, |it| it.retry_at),
        }
    }

    pub(crate) fn deadline(&self) -> i64 {
        self.shown.started_at.map_or(i64::MAX, |start| start + self.shown.timeout)
    }
}

impl Snapshot {
    pub(crate) fn exists(&self) -> bool {
        self.shown.status == api::SnapshotStatus::Created
    }
}

impl Record for Sandbox {
    const TABLE: &str = "sandboxes";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        let shown = &self.shown;
        vec![
            ("id", text(&self.id)),
            ("project", text(&self.project)),
            ("name", text(&shown.name)),
            ("status", text(shown.status)),
            ("session_id", text(&shown.current_session_id)),
            ("snapshot_id", text_or_empty(&shown.current_snapshot_id)),
            ("created_at", number(shown.created_at)),
            ("status_updated_at", number(shown.status_updated_at)),
        ]
    }

    fn index(&self, batch: &mut Batch) {
        batch.run("DELETE FROM tags WHERE sandbox_id = $1", &[text(&self.id)]);
        for (key, value) in &self.shown.tags {
            batch.run(
                "INSERT INTO tags VALUES ($1, $2)",
                &[text(&self.id), text(format!("{key}:{value}"))],
            );
        }
        batch.run("DELETE FROM routes WHERE sandbox_id = $1", &[text(&self.id)]);
        for port in &self.ports {
            batch.run(
                "INSERT INTO routes VALUES ($1, $2)",
                &[text(&port.subdomain), text(&self.id)],
            );
        }
    }
}

impl Record for Session {
    const TABLE: &str = "sessions";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        let shown = &self.shown;
        vec![
            ("id", text(&self.id)),
            ("project", text(&self.project)),
            ("sandbox_id", text(&self.sandbox_id)),
            ("sandbox_name", text(&shown.source_sandbox_name)),
            ("is_live", number(shown.status.is_live())),
            ("created_at", number(shown.created_at)),
            ("ends_at", number(shown.stopped_at.unwrap_or_else(|| self.deadline()))),
            ("vcpus", number(shown.vcpus)),
            ("memory_mib", number(shown.memory)),
            ("disk_bytes", number(self.disk_bytes)),
            ("host", text(&self.host)),
            ("term", number(self.term)),
            ("due_at", number(self.due_at())),
        ]
    }

    fn index(&self, batch: &mut Batch) {
        let Some(image) = &self.image else { return };
        batch.run("DELETE FROM loans WHERE session_id = $1", &[text(&self.id)]);
        let names = self.loans.iter().map(Id::as_str).chain([&**image]);
        for name in names.filter(|_| self.shown.status.is_live()) {
            let lend = "INSERT INTO loans VALUES ($1, $2) ON CONFLICT DO NOTHING";
            batch.run(lend, &[text(&self.id), text(name)]);
        }
    }
}

impl Record for Snapshot {
    const TABLE: &str = "snapshots";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        let shown = &self.shown;
        let (disk, bytes, ends_at) = match self.exists() {
            true => (self.disk.as_str(), shown.size_bytes, shown.expires_at.unwrap_or(i64::MAX)),
            false => ("", 0, shown.updated_at),
        };
        vec![
            ("id", text(&shown.id)),
            ("project", text(&self.project)),
            ("sandbox_id", text(&self.sandbox_id)),
            ("sandbox_name", text(&self.sandbox_name)),
            ("parent_id", text_or_empty(&shown.parent_id)),
            ("disk", text(disk)),
            ("disk_bytes", number(bytes)),
            ("created_at", number(shown.created_at)),
            ("ends_at", number(ends_at)),
        ]
    }
}

impl Record for Drive {
    const TABLE: &str = "drives";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        let shown = &self.shown;
        vec![
            ("id", text(&self.id)),
            ("project", text(&self.project)),
            ("name", text(&shown.name)),
            ("session_id", text_or_empty(&shown.current_session_id)),
            ("disk_bytes", number(shown.max_size_bytes)),
            ("disk", text(self.disk.as_ref().map_or("", Id::as_str))),
            ("created_at", number(shown.created_at)),
            ("updated_at", number(shown.updated_at)),
        ]
    }
}
