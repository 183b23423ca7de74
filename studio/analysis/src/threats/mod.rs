//! The threat model: STRIDE for each flow that crosses a trust boundary, a threat for each door
//! that a stranger can touch, and those that people wrote. `docs/studio/threats.md` has the rules.
//!
//! DECISIONS-STAY: a generated threat has an id that depends only on its rule and on what it is
//! about, and takes its status from a stored threat of that id.

mod interaction;
mod isolation;
mod kinds;
mod stored;
mod stride;

use std::cmp::Reverse;
use std::iter::successors;
use std::sync::Arc;

pub use interaction::Crossing;
pub use kinds::{Category, Origin, Rule, Severity};
use mamparo_estate::{Evidence, Item, Language, Model, Sensitivity, ThreatStatus};
use schemars::JsonSchema;
use serde::Serialize;
pub(crate) use stored::RISK_PREFIX;

use crate::{Completeness, Graph};

/// Of the items of data that a threat lists.
const MAX_DATA: usize = 20;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ThreatModel")]
pub struct Threats<'a> {
    pub completeness: Completeness,
    /// The open ones first, and among them the most severe.
    pub threats: Vec<Threat<'a>>,
    /// The flows that cross a trust boundary.
    pub crossings: Vec<Crossing<'a>>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "ModelledThreat")]
pub struct Threat<'a> {
    pub id: String,
    pub origin: Origin,
    /// `None` for one that a person wrote.
    pub rule: Option<Rule>,
    pub name: String,
    /// `None` if its author named none of STRIDE's six.
    pub category: Option<Category>,
    /// `None` if its author gave none that can be read.
    pub severity: Option<Severity>,
    /// These two are from 1 to 5, and are suggested for its risk.
    pub likelihood: Option<u8>,
    pub impact: Option<u8>,
    /// `false` if it rests on something that is not known, which counts as true.
    pub certain: bool,
    /// Ids: a flow's ends and its own, a platform's, or those that its author gave.
    pub about: Vec<&'a str>,
    /// The position of its flow among the estate's.
    pub flow: Option<usize>,
    /// The door, for a threat to a platform.
    pub component: Option<&'a str>,
    /// The facts that make it apply.
    pub why: String,
    pub mitigation: Option<String>,
    /// What is at stake, surely and perhaps; the most sensitive first.
    pub data: Vec<&'a str>,
    pub perhaps_data: Vec<&'a str>,
    /// How many more there are than those two list.
    pub more_data: usize,
    pub status: ThreatStatus,
    /// Why a person gave it that status.
    pub notes: Option<&'a str>,
    pub evidence: Vec<Evidence>,
    /// The id of its risk, if it is in the register.
    pub risk: Option<String>,
    #[serde(skip)]
    stake: Arc<Stake<'a>>,
}

/// All the data that a threat puts at stake. The doors of one platform share it.
#[derive(Debug, Default)]
struct Stake<'a> {
    surely: Vec<&'a str>,
    perhaps: Vec<&'a str>,
    worst: Option<Sensitivity>,
}

impl<'a> Threats<'a> {
    pub fn of(graph: &'a Graph<'a>) -> Self {
        Self::worded(graph, graph.language)
    }

    /// Whatever the graph speaks. What is to be stored is taken from the English.
    pub fn worded(graph: &'a Graph<'a>, language: Language) -> Self {
        let interactions = interaction::all(graph, language);
        let mut threats = Vec::from_iter(interactions.iter().flat_map(stride::of));
        threats.extend(isolation::of(graph, language));
        stored::join(graph.model, &mut threats);
        threats.sort_by_key(|it| {
            // UNKNOWN-IS-NOT-SAFE
            let severity = it.severity.unwrap_or(Severity::High);
            (
                it.status,
                Reverse((severity, it.certain, it.score(), it.stake.surely.len())),
                it.origin,
            )
        });
        let crossings = interactions.into_iter().map(|it| it.crossing).collect();
        Self { completeness: Completeness::of(graph), threats, crossings }
    }

    /// Keeps those about one item: for a workload, with those of the hosts beneath it; for a zone,
    /// those of the flows that cross it; for data, all that put it at stake.
    pub fn narrow_to(&mut self, model: &Model<'_>, id: &str) {
        let pools = match model.find(id) {
            Some(Item::Workload(it)) => model.links[it].pools().collect(),
            Some(Item::Pool(pool)) => vec![pool],
            _ => Vec::new(),
        };
        let layers = |pool| successors(Some(pool), |it: &usize| model.pools[*it].beneath);
        let hosts = pools.into_iter().flat_map(layers).map(|it| &*model.pools[it].id);
        let ids = Vec::from_iter(hosts.chain([id]));
        self.crossings.retain(|it| it.touches(id));
        let crosses = |flow| self.crossings.binary_search_by_key(&flow, |it| it.flow).is_ok();
        self.threats.retain(|it| {
            let mut named = it.about.iter().chain(&it.stake.surely).chain(&it.stake.perhaps);
            it.id == id || it.flow.is_some_and(crosses) || named.any(|it| ids.contains(it))
        });
    }
}

impl<'a> Threat<'a> {
    fn generated(
        rule: Rule,
        subject: &str,
        [likelihood, impact]: [u8; 2],
        stake: &Arc<Stake<'a>>,
    ) -> Self {
        let data = Vec::from_iter(stake.surely.iter().copied().take(MAX_DATA));
        let perhaps_data = Vec::from_iter(stake.perhaps.iter().copied().take(MAX_DATA));
        Self {
            id: stored::fitted(format!("{rule}:{subject}")),
            origin: rule.origin(),
            rule: Some(rule),
            category: Some(rule.category()),
            severity: Some(Severity::of(likelihood * impact)),
            likelihood: Some(likelihood),
            impact: Some(impact),
            more_data: stake.surely.len() + stake.perhaps.len() - data.len() - perhaps_data.len(),
            data,
            perhaps_data,
            stake: stake.clone(),
            ..Self::default()
        }
    }

    fn score(&self) -> Option<u8> {
        Some(self.likelihood? * self.impact?)
    }
}

/// On the register's scale.
fn impact_of(level: Option<Sensitivity>) -> u8 {
    match level {
        None | Some(Sensitivity::Public) => 1,
        Some(Sensitivity::Internal) => 2,
        Some(Sensitivity::Confidential) => 3,
        Some(Sensitivity::CrownJewel) => 5,
    }
}
