//! The hosts of a Mamparo fleet that an advisory reaches.

use mamparo_analysis::Graph;
use mamparo_analysis::advisory::Assessment;
use mamparo_estate::{Date, Model, Tenancy, Truth};
use serde::Serialize;

use crate::{Error, Loaded, Result};

#[derive(Serialize)]
pub struct Reach {
    /// UNKNOWN-IS-NOT-SAFE: also those that it may reach.
    pub to_drain: Vec<String>,
    pub hosts: Vec<ReachedHost>,
}

#[derive(Serialize)]
pub struct ReachedHost {
    pub name: String,
    /// Its id in the estate.
    pub platform: String,
    /// Whether a tenant could take it over, read its memory or crash it.
    pub reached: Truth,
    pub reason: String,
}

impl Reach {
    pub fn of(loaded: &Loaded<'_>, advisory: &str, as_of: Option<Date>) -> Result<Self> {
        // A host that is idle today may be given a hostile guest tomorrow, so each is taken to have one.
        let mut estate = loaded.graph.model.estate.clone();
        let of_a_fleet = estate.platforms.iter_mut().filter(|it| it.host.is_some());
        of_a_fleet.for_each(|it| it.tenancy = Some(Tenancy::Shared));
        let model = Model::resolve(&estate, loaded.graph.model.catalogue)?;
        let graph = &Graph::new(&model).speaking(loaded.graph.language);
        let loaded = &Loaded { graph, locate: None, unwanted: Vec::new(), ..*loaded };
        let assessments = super::assess(loaded, &[advisory.into()], as_of)?;
        let mut hosts = Vec::new();
        for platform in Assessment::together(loaded.graph, &assessments).platforms {
            hosts.extend(platform.host.map(|name| ReachedHost {
                name: name.into(),
                platform: platform.answer.id.into(),
                reached: platform.execute.max(platform.leak).max(platform.crash),
                reason: platform.answer.reason,
            }));
        }
        if hosts.is_empty() {
            let help = "import what `mamparo fleet describe` prints";
            return Err(Error::new("the estate has no host of a Mamparo fleet", help));
        }
        hosts.sort_by(|one, other| one.name.cmp(&other.name));
        let reached = hosts.iter().filter(|host| host.reached.is_possible());
        Ok(Self { to_drain: reached.map(|host| host.name.clone()).collect(), hosts })
    }
}
