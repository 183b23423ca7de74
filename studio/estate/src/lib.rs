//! What a company runs and where, and what its providers say of their walls. No I/O.
//!
//! ```text
//! bytes --decode--> text --Document::read--> Estate --+
//!                                                     +--Model::resolve--> Model
//! data files, and the user's Additions --> Catalogue -+
//! ```
//!
//! An [`Estate`] is the file as it was written, and names things by id. A [`Model`] has every id
//! checked and numbered, and every platform's doors worked out. Each stage returns all the
//! [`Mistake`]s that it finds, and a [`Document`] says on which line each one is.

mod advisory;
pub mod catalogue;
mod change_kind;
mod entry;
mod estate;
mod exported;
mod hazards;
mod language;
mod mistake;
mod model;
mod obligations;
mod preparation;
mod record;
mod risk;
mod truth;
mod values;
mod yaml;

pub use advisory::{Advisory, Claim, Correction, Enquiry, Proof, Standing, Statement, Status};
pub use catalogue::Catalogue;
pub use change_kind::{ChangeKind, Cost, PER_WORKLOAD, check_cost_key};
pub use entry::{Entry, Listed, Section};
pub use estate::{
    Actor, Credential, Criticality, Data, Estate, Flow, List, Platform, Sensitivity, Tenancy,
    Vendor, Workload, Zone,
};
pub use exported::{Exported, ExportedFile, Provenance};
pub use hazards::{Threat, ThreatStatus};
pub use language::Language;
pub use mamparo_tree::decode;
pub use mistake::{MAX_MISTAKES, Mistake, Path, Place, suggest};
pub use model::{Aspect, Item, Links, Model, Pool};
pub use obligations::{
    Contract, GdprRole, Obligations, Period, PeriodUnit, Regime, Trigger, ZoneName,
};
pub use preparation::{Exercise, Runbook};
pub use record::{
    Affected, Classification, Epss, ProductStatus, Record, RecordFormat, VersionRange,
};
pub use risk::{
    Acceptance, Action, Concern, ConcernKind, Level, RatedRisk, Rating, Response, Risk, Stage,
    Translation,
};
pub use truth::Truth;
pub use values::{Date, Estimate, Evidence, Grade, Lifetime, parse_duration};
pub use yaml::{Document, MAX_FILE_BYTES, Reading, to_yaml};

/// The value of `mamparo:` in a file.
pub const FORMAT: u32 = 1;
/// In `runs_on`: the hosts are nobody's tenants.
pub const BARE_METAL: &str = "bare-metal";
/// In `frequencies`: somebody takes what needs no flaw to take.
pub const STANDING: &str = "standing";

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Estate)
}
