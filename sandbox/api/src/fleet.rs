//! The operator's routes, which are Mamparo's own.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use utoipa::{IntoParams, ToSchema};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Hosts {
    pub hosts: Vec<Host>,
    /// Each is `all`, `host NAME` or `project TEAM/PROJECT`.
    pub contained: Vec<String>,
}

/// Its versions are its own word, from when it was last reached.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Host {
    pub name: String,
    pub state: HostState,
    /// Why it is unreachable.
    pub trouble: Option<String>,
    pub cordoned: bool,
    pub contained: bool,
    /// It is kept for dedicated and sensitive projects.
    pub reserved: bool,
    pub address: Option<String>,
    pub kernel: Option<String>,
    pub engine: Option<String>,
    pub vmm: Option<String>,
    pub vmm_version: Option<String>,
    pub mamparo: Option<String>,
    pub rebuilt_at: Option<i64>,
    /// In its warm pool.
    pub spares: u32,
    /// Since it was last rebuilt.
    pub tenants: Vec<Tenant>,
}

/// The first of these that holds.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum HostState {
    /// It has no certificate.
    Revoked,
    Unreachable,
    Contained,
    Cordoned,
    Ready,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Tenant {
    pub project: String,
    /// `shared`, `dedicated` or `sensitive`: the strictest that it has had there.
    pub placement: String,
    /// Live there now.
    pub sessions: i64,
    pub contained: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EnrolRequest {
    /// Where controls reach it, like `node1.internal:7701`.
    pub address: String,
    /// The host's, as DER in base64. Its key is never sent.
    pub certificate: String,
    #[serde(default)]
    pub reserved: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct EnrolReply {
    /// The one that the host is to trust, as DER in base64.
    pub certificate: String,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Intent {
    /// Say what would be done, and do nothing.
    pub dry_run: bool,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DrainRequest {
    /// Say what would be done, and do nothing.
    pub dry_run: bool,
    /// For a dry run, other hosts that would be cordoned by then.
    pub along_with: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct DrainReply {
    pub sandboxes: Vec<Moved>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Moved {
    pub project: String,
    pub sandbox: String,
    /// It no longer runs on the drained host.
    pub stopped: bool,
    /// The host on which it has started again.
    pub to: Option<String>,
    pub problem: Option<String>,
}

/// With one of `host`, `project` and `all`.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ContainRequest {
    pub host: Option<String>,
    /// `TEAM/PROJECT`.
    pub project: Option<String>,
    pub all: bool,
    /// Also forget the host's certificate.
    pub revoke: bool,
    /// From when to list what was exposed. For a host the default is its last rebuild, and else now.
    pub since: Option<i64>,
    pub dry_run: bool,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContainReply {
    /// How many live ones it concerns.
    pub sessions: usize,
    /// Each is told as soon as it can be. Until its lease ends, its guests may go on as they were.
    pub unreached: Vec<Unreached>,
    /// Every containment that holds from now on.
    pub in_force: Vec<String>,
    /// What to rotate. A release has none.
    pub exposed: Option<BlastRadius>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Unreached {
    pub host: String,
    pub why: String,
}

#[derive(Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct SinceQuery {
    /// Without it, as far back as the ledger goes.
    pub since: Option<i64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlastRadius {
    pub since: i64,
    /// It is a single host, so whoever owns it also has the store, its key and every snapshot.
    pub holds_the_store: bool,
    pub projects: Vec<Exposed>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Exposed {
    pub project: String,
    pub sandboxes: Vec<Stay>,
    /// The brokered headers, like `api.example.com: authorization`.
    pub secrets: Vec<String>,
    /// The names of those that were given to sandboxes and commands.
    pub variables: Vec<String>,
    pub drives: Vec<String>,
    /// Those that were taken there and still exist, which the host could have altered.
    pub snapshots: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Stay {
    /// Of the sandbox, which may have been deleted since.
    pub name: String,
    pub sessions: i64,
    pub from: i64,
    /// Left out if it may still be there.
    pub until: Option<i64>,
}

impl fmt::Display for HostState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
