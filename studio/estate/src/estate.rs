//! The file, as it is written. The comments on these types are the published schema's.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::Additions;
use crate::{
    Advisory, Cost, Date, Estimate, Evidence, Exercise, Exported, Lifetime, Obligations, Risk,
    Runbook, Threat, Truth,
};

/// What a company runs, where, and with which secrets and data. An id is unique in the whole file.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
    BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Estate {
    /// The version of the format.
    #[schemars(range(min = 1, max = 1))]
    pub mamparo: u32,
    pub name: Option<String>,
    /// Of every loss and cost. The default is USD.
    pub currency: Option<String>,
    /// Those that the catalogue lacks, or of which there is more to say.
    pub vendors: Vec<Vendor>,
    pub zones: Vec<Zone>,
    pub platforms: Vec<Platform>,
    pub workloads: Vec<Workload>,
    pub credentials: Vec<Credential>,
    pub data: Vec<Data>,
    pub actors: Vec<Actor>,
    pub flows: Vec<Flow>,
    pub threats: Vec<Threat>,
    pub advisories: Vec<Advisory>,
    pub risks: Vec<Risk>,
    pub runbooks: Vec<Runbook>,
    pub exercises: Vec<Exercise>,
    /// Attacks a year, by the component whose flaw they use, or `standing` for those that need none.
    pub frequencies: BTreeMap<String, Estimate>,
    /// The most that the company could bear to lose in a year.
    pub loss_tolerance: Option<u64>,
    /// By kind of change, `per-workload`, or the id of one change.
    pub costs: BTreeMap<String, Cost>,
    pub obligations: Option<Obligations>,
    /// Entries that add to the built-in catalogue, or override it.
    pub catalogue: Option<Additions>,
    /// Written by `export`. The analysis does not use it.
    pub exported: Option<Box<Exported>>,
}

#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
    BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vendor {
    pub id: String,
    pub name: Option<String>,
    /// Who answers for it in the company.
    pub owner: Option<String>,
    /// Where its security team can be reached.
    pub contact: Option<String>,
    /// How much the company relies on it.
    pub criticality: Option<Criticality>,
    /// The vendors to whom it hands the company's data.
    pub sub_processors: Vec<String>,
    /// When it was last assessed.
    pub reviewed: Option<Date>,
    /// When its contract ends or renews.
    pub renewal: Option<Date>,
    /// What obliges it to answer, as a letter is to cite it: `clause 9.2 of the DPA`.
    pub clause: Option<String>,
    /// Whether it offers hosts that only the company would use.
    pub offers_dedicated: Option<bool>,
    pub notes: Option<String>,
    /// Columns of a spreadsheet that have no field here.
    pub extra: BTreeMap<String, String>,
    pub evidence: Vec<Evidence>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Criticality {
    Low,
    Medium,
    High,
    Critical,
}

/// A trust zone: workloads and data that are trusted alike.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub id: String,
    pub name: Option<String>,
    /// The zone that it lies in.
    pub within: Option<String>,
    pub notes: Option<String>,
    pub evidence: Vec<Evidence>,
}

/// A person or an outside system, at one end of a flow.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Actor {
    pub id: String,
    pub name: Option<String>,
    pub zone: Option<String>,
    pub notes: Option<String>,
    pub evidence: Vec<Evidence>,
}

/// One pool of hosts. Anything on it may share a host.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
    BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    pub id: String,
    pub name: Option<String>,
    pub owner: Option<String>,
    pub vendor: Option<String>,
    /// A service in the catalogue, which supplies whatever is not given here.
    pub service: Option<String>,
    /// How tenants are kept apart: a stack in the catalogue. The default is `undisclosed`.
    pub stack: Option<String>,
    /// The default is `unknown`.
    pub tenancy: Option<Tenancy>,
    /// The platform or service on which its hosts are themselves tenants, or `bare-metal`.
    pub runs_on: Option<String>,
    /// Whether one flaw in a component reaches the host, where that differs from the stack.
    pub doors: BTreeMap<String, Truth>,
    /// If it is one host of a Mamparo fleet, the name that `mamparo fleet` knows it by.
    pub host: Option<String>,
    /// What its hosts have booted, like `kernel: 6.12.113`. Several versions have commas between them.
    pub versions: BTreeMap<String, String>,
    pub notes: Option<String>,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tenancy {
    /// Strangers run on its hosts.
    Shared,
    Dedicated,
    Unknown,
}

#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
    BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Workload {
    pub id: String,
    pub name: Option<String>,
    pub owner: Option<String>,
    pub zone: Option<String>,
    /// A platform in this file, a service in the catalogue, or `unknown`.
    pub platform: String,
    /// Other platforms on which it runs too.
    pub also_on: Vec<String>,
    /// The vendor who runs it for the company.
    pub vendor: Option<String>,
    /// It stands for whatever that vendor runs, until the vendor says more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub provisional: bool,
    /// It runs code that strangers supply.
    #[serde(default, skip_serializing_if = "Truth::is_no", serialize_with = "Truth::as_flag")]
    #[schemars(schema_with = "Truth::flag_schema")]
    pub untrusted_code: Truth,
    /// Data that is in clear in its memory.
    pub handles: Vec<String>,
    /// Credentials that are in its memory, or are brokered on its host.
    pub holds: Vec<String>,
    /// Credentials that it can use and never sees, as in a key service.
    pub uses: Vec<String>,
    /// Workloads without which it is down.
    pub depends_on: Vec<String>,
    /// Those of its lists that may lack something.
    pub incomplete: Vec<List>,
    /// What it costs each time that it is down.
    pub outage_loss: Option<Estimate>,
    pub notes: Option<String>,
    /// Columns of a spreadsheet that have no field here.
    pub extra: BTreeMap<String, String>,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Handles,
    Holds,
    Uses,
    DependsOn,
    Grants,
}

#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Credential {
    pub id: String,
    pub name: Option<String>,
    pub owner: Option<String>,
    /// Data that it can fetch, workloads that it can take over, credentials that it can obtain.
    pub grants: Vec<String>,
    /// `[grants]`, if that list may lack something.
    pub incomplete: Vec<List>,
    /// How long a stolen copy works.
    pub lifetime: Option<Lifetime>,
    /// When it was last replaced.
    pub rotated: Option<Date>,
    pub notes: Option<String>,
    pub evidence: Vec<Evidence>,
}

#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Data {
    pub id: String,
    pub name: Option<String>,
    pub owner: Option<String>,
    pub zone: Option<String>,
    #[serde(default)]
    pub sensitivity: Sensitivity,
    /// The credential needed to read the stored copy. Not for encryption that the store undoes.
    pub encrypted_with: Option<String>,
    pub records: Option<u64>,
    /// What it costs each time that it is read.
    pub loss: Option<Estimate>,
    pub notes: Option<String>,
    pub evidence: Vec<Evidence>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Sensitivity {
    Public,
    #[default]
    Internal,
    Confidential,
    CrownJewel,
}

/// Data on its way between two workloads, stores, actors or zones.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    pub id: Option<String>,
    pub name: Option<String>,
    pub from: String,
    pub to: String,
    /// The data that it carries.
    pub data: Vec<String>,
    pub protocol: Option<String>,
    /// In transit.
    pub encrypted: Option<bool>,
    /// The zones whose boundary it is drawn across.
    pub crosses: Vec<String>,
    pub notes: Option<String>,
    pub evidence: Vec<Evidence>,
}

impl Estate {
    pub fn currency(&self) -> &str {
        self.currency.as_deref().unwrap_or("USD")
    }
}

impl Tenancy {
    pub fn is_shared(self) -> Truth {
        match self {
            Self::Shared => Truth::Yes,
            Self::Dedicated => Truth::No,
            Self::Unknown => Truth::Unknown,
        }
    }
}

impl Sensitivity {
    pub const WORST_FIRST: [Self; 4] =
        [Self::CrownJewel, Self::Confidential, Self::Internal, Self::Public];
}

/// Each is shown as a file spells it.
macro_rules! display_as_written {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}

display_as_written!(
    Criticality,
    List,
    Sensitivity,
    Tenancy,
    crate::ConcernKind,
    crate::Grade,
    crate::Proof,
    crate::RecordFormat,
    crate::Response,
    crate::Section,
    crate::Standing,
    crate::Status,
    crate::ThreatStatus,
    crate::catalogue::Effect
);
