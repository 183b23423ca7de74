//! The bodies of requests.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::rust::double_option;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use crate::{Mount, Retention};

/// To create, fork or update a sandbox. A field that is left out keeps its default or its value.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SandboxRequest {
    pub project_id: Option<String>,
    /// Not for an update.
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$")]
    pub name: Option<String>,
    /// Not for an update.
    pub image: Option<String>,
    /// An older way to name an image. Not for an update.
    pub runtime: Option<String>,
    /// Only to create one.
    pub source: Option<Source>,
    /// Only for an update: the next session starts from it.
    pub current_snapshot_id: Option<String>,
    pub persistent: Option<bool>,
    pub resources: Option<Resources>,
    /// How long each session may run.
    #[schema(minimum = 1000)]
    pub timeout: Option<i64>,
    /// The whole list.
    #[schema(max_items = 15)]
    pub ports: Option<Vec<u16>>,
    /// Visitors of its ports need a token.
    #[serde(rename = "__privatePorts")]
    pub private_ports: Option<bool>,
    pub env: Option<BTreeMap<String, String>>,
    pub tags: Option<BTreeMap<String, String>>,
    /// By absolute path.
    pub mounts: Option<BTreeMap<String, Mount>>,
    #[schema(value_type = Option<Object>)]
    pub network_policy: Option<Value>,
    /// Counted from a snapshot's last use; 0 is never.
    pub snapshot_expiration: Option<i64>,
    /// `null` clears it.
    #[serde(default, deserialize_with = "double_option::deserialize")]
    #[schema(value_type = Option<Retention>)]
    pub keep_last_snapshots: Option<Option<Retention>>,
    /// It must be this server's.
    pub region: Option<String>,
    /// Refused unless it is empty.
    pub failover_regions: Option<Vec<String>>,
    /// Refused.
    pub network_id: Option<String>,
    /// Refused.
    pub expiry_notification_lead_time: Option<i64>,
    /// Refused if any is `true`.
    pub credentials: Option<BTreeMap<String, bool>>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", deny_unknown_fields, rename_all = "lowercase")]
pub enum Source {
    Git {
        url: String,
        depth: Option<u32>,
        revision: Option<String>,
        username: Option<String>,
        /// The gateway adds it to git's requests. It is not stored, and never enters the sandbox.
        password: Option<String>,
    },
    Tarball {
        url: String,
    },
    Snapshot {
        #[serde(rename = "snapshotId")]
        snapshot_id: String,
    },
}

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Resources {
    #[schema(minimum = 1)]
    pub vcpus: Option<u32>,
    /// By default it follows from `vcpus`.
    pub memory: Option<u32>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ExtendRequest {
    #[schema(minimum = 1000)]
    pub duration: i64,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SnapshotRequest {
    /// Counted from its last use; 0 is never.
    pub expiration: Option<i64>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct CommandRequest {
    /// A program. No shell is involved.
    pub command: String,
    pub args: Option<Vec<String>>,
    pub cwd: Option<String>,
    pub env: Option<BTreeMap<String, String>>,
    pub sudo: Option<bool>,
    /// It is then killed, with all that it started.
    #[schema(minimum = 1)]
    pub timeout: Option<u64>,
    pub attach_stdin: Option<bool>,
    /// Answer with a stream that ends when the command does.
    pub wait: Option<bool>,
    /// Put its output into that stream.
    pub logs: Option<bool>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KillRequest {
    /// Linux's number for it. It goes to the command's process group.
    #[schema(minimum = 1, maximum = 64)]
    pub signal: u8,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct StdinRequest {
    /// In base64.
    pub data: Option<String>,
    /// The position of its first byte in the whole input. Bytes already written are skipped.
    pub offset: Option<u64>,
    pub close: Option<bool>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReadRequest {
    pub path: String,
    pub cwd: Option<String>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct MkdirRequest {
    pub path: String,
    pub cwd: Option<String>,
    /// The default is `true`.
    pub recursive: Option<bool>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct DriveRequest {
    pub project_id: Option<String>,
    pub region: Option<String>,
    pub max_size_bytes: Option<u64>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ForkDriveRequest {
    pub name: String,
}
