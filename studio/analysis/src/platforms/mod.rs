//! Each pool of hosts opened up: who is on it, its walls, and every door that a tenant can touch.

mod descriptions;
mod walls;

pub use descriptions::translated;
pub(crate) use descriptions::{component_name, mitigation, stack_name};
use mamparo_estate::{Language, Tenancy, Truth};
use schemars::JsonSchema;
use serde::Serialize;
pub use walls::{Door, TwoFlaws, Wall};

use crate::brief::Named;
use crate::engine::{Fact, Outcome};
use crate::sentences::sentence;
use crate::vendor::runs_on;
use crate::{Completeness, Graph, Scenario};

/// Of the sentences on who has a foothold.
const MAX_FOOTHOLDS: usize = 3;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Platforms<'a> {
    pub completeness: Completeness,
    /// The estate's own, then the services that it names and the hosts beneath those.
    pub platforms: Vec<Platform<'a>>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ResolvedPlatform")]
pub struct Platform<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    /// It is an item of the estate, and can be edited. Any other follows from the catalogue.
    pub declared: bool,
    pub owner: Option<&'a str>,
    pub vendor: Option<Named>,
    pub service: Option<&'a str>,
    /// Several, if it is a service whose variants differ.
    pub stacks: Vec<Named>,
    pub tenancy: Tenancy,
    /// Another of these platforms, or `bare-metal`.
    pub runs_on: Option<&'a str>,
    /// For hosts that a provider rents: the platform that it runs on them.
    pub rented_for: Option<&'a str>,
    pub workloads: Vec<&'a str>,
    /// Whether a stranger runs code on it with no flaw at all, and how.
    pub foothold: Truth,
    pub footholds: Vec<String>,
    /// From a tenant's code outwards, and down through what it runs on.
    pub walls: Vec<Wall<'a>>,
    /// One for each component of the catalogue: the open, the unknown, and then the closed.
    pub doors: Vec<Door<'a>>,
    pub two_flaws: Vec<TwoFlaws<'a>>,
}

impl<'a> Platforms<'a> {
    pub fn of(graph: &'a Graph<'a>) -> Self {
        let (model, language, quiet) = (graph.model, graph.language, Scenario::default());
        let mut tenants = vec![Vec::new(); model.pools.len()];
        for (workload, links) in model.estate.workloads.iter().zip(&model.links) {
            links.pools().for_each(|pool| tenants[pool].push(&*workload.id));
        }
        let standing = graph.solve(&quiet);
        let describe = |(pool, workloads): (usize, Vec<&'a str>)| {
            let this = &model.pools[pool];
            let stacks = this.stacks.iter().filter_map(|id| model.catalogue.stack(id));
            Platform {
                id: &this.id,
                name: this.name(),
                declared: this.platform.is_some(),
                owner: this.platform.and_then(|it| it.owner.as_deref()),
                vendor: this.vendor.map(|id| Named::vendor(model, id)),
                service: this.service.map(|it| &*it.id),
                stacks: stacks
                    .map(|it| Named::new(&it.id, Some(stack_name(it, language))))
                    .collect(),
                tenancy: this.tenancy,
                runs_on: this.beneath.map(|it| &*model.pools[it].id).or(runs_on(model, pool)),
                rented_for: this.rented_for.map(|it| &*model.pools[it].id),
                workloads,
                foothold: standing.of(Fact::Foothold(pool)),
                footholds: footholds(&standing, Fact::Foothold(pool), language),
                walls: walls::of(model, pool, language),
                doors: walls::doors(model, pool, language),
                two_flaws: TwoFlaws::among(model.catalogue, &this.routes),
            }
        };
        let platforms = tenants.into_iter().enumerate().map(describe).collect();
        Self { completeness: Completeness::of(graph), platforms }
    }
}

/// Who has that foothold: the surest way, and others that need nothing first.
pub(crate) fn footholds(outcome: &Outcome<'_>, foothold: Fact, language: Language) -> Vec<String> {
    let (graph, fact) = (outcome.graph, outcome.graph.id(foothold));
    if !outcome.at(fact).is_possible() {
        return Vec::new();
    }
    let surest = outcome.cause(fact);
    let others = graph.rules_giving(fact).map(|(_, rule)| rule);
    let others = others.filter(|rule| rule.needs[0].is_none() && **rule != surest);
    let shown = [&surest].into_iter().chain(others).take(MAX_FOOTHOLDS);
    shown.map(|rule| sentence(graph, language, rule, rule.holds == Truth::Yes) + ".").collect()
}
