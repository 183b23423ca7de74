//! Control's lines for the audit log, which the process that started it writes.

use mamparo_channel::send;
use mamparo_protocol::{AuditEntry, AuditFile};
use serde_json::Value;
use tokio::net::UnixStream;
use tokio::sync::Mutex;

pub(crate) struct Audit(Mutex<UnixStream>);

impl Audit {
    pub(crate) fn new(writer: UnixStream) -> Self {
        Self(Mutex::new(writer))
    }

    /// Not safe to cancel.
    pub(crate) async fn record(&self, file: AuditFile, record: Value) {
        let entry = AuditEntry { file, record: record.to_string() };
        if let Err(error) = send(&mut *self.0.lock().await, &entry).await {
            tracing::error!(%error, "the audit log has lost a line");
        }
    }
}
