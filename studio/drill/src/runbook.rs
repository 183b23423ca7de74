//! The prepared response for the real day: whom to call, what to cut, and what to rotate.

use std::collections::{BTreeMap, BTreeSet};

use mamparo_analysis::exposure::{Exposure, PlatformAnswer};
use mamparo_analysis::spread::{Barriers, Position};
use mamparo_analysis::{Completeness, Failure, Graph, Scenario as Flaws};
use mamparo_clocks::{Deadline, Events};
use mamparo_estate::{Item, Truth};
use schemars::JsonSchema;
use serde::Serialize;

/// Every list is worst first. Items go by their names.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PreparedResponse")]
pub struct Runbook {
    pub company: Option<String>,
    pub fail: Vec<String>,
    /// The data that the failure adds to what stands open anyway.
    pub exposed: Vec<String>,
    pub unknown: Vec<String>,
    pub vendors: Vec<Call>,
    /// The company's own people.
    pub owners: Vec<Call>,
    pub cuts: Vec<Cut>,
    pub rotate: Vec<Secret>,
    pub duties: Vec<Deadline>,
    pub disclaimer: &'static str,
    pub completeness: Completeness,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RunbookCall")]
pub struct Call {
    pub name: String,
    pub contact: Option<String>,
    /// What obliges a vendor to answer.
    pub clause: Option<String>,
    /// A vendor's platforms, or an owner's items.
    pub about: Vec<String>,
}

/// What to do on one platform.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RunbookCut")]
pub struct Cut {
    pub platform: String,
    /// Whether the flaw reaches its hosts.
    pub breached: Truth,
    /// The company patches them, and no vendor.
    pub is_ours: bool,
    /// If it has any, these workloads are the only way in.
    pub cut_egress: Vec<String>,
    /// Those with data or secrets in memory, or all if the hosts can only be crashed.
    pub stop_or_move: Vec<String>,
    /// What goes down with those.
    pub takes_down: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RunbookSecret")]
pub struct Secret {
    pub id: String,
    pub name: String,
    pub usable: Truth,
    pub owner: Option<String>,
    pub opens: Option<String>,
    /// The exposed workloads that have it, and must be contained first.
    pub after: Vec<String>,
    /// The data to encrypt anew.
    pub encrypts: Vec<String>,
}

impl Runbook {
    pub fn of<'a>(graph: &'a Graph<'a>, failures: &[Failure]) -> Self {
        let (model, flaws) = (graph.model, Failure::together(failures));
        let exposure = Exposure::under(graph, &flaws);
        let added = |truth| {
            let data =
                exposure.data.iter().filter(move |it| it.read == truth && !it.answer.standing);
            Vec::from_iter(data.map(|it| model.name(it.answer.item).to_owned()))
        };
        let obligations = model.estate.obligations.clone().unwrap_or_default();
        Self {
            company: model.estate.name.clone(),
            fail: failures.iter().map(|it| it.label().into()).collect(),
            exposed: added(Truth::Yes),
            unknown: added(Truth::Unknown),
            vendors: vendors(graph, &exposure),
            owners: owners(graph, &exposure),
            cuts: exposure.platforms.iter().filter_map(|it| Cut::on(graph, &flaws, it)).collect(),
            rotate: secrets(graph, &exposure),
            duties: mamparo_clocks::deadlines(&obligations, &Events::default(), graph.language),
            disclaimer: mamparo_clocks::disclaimer(graph.language),
            completeness: exposure.completeness,
        }
    }
}

impl Cut {
    fn on(graph: &Graph<'_>, flaws: &Flaws, platform: &PlatformAnswer<'_>) -> Option<Self> {
        let (model, Item::Pool(pool)) = (graph.model, platform.answer.item) else { return None };
        let breached = Some(platform.leak.max(platform.crash)).filter(|it| it.is_possible())?;
        let hosted =
            || (0..model.links.len()).filter(|it| model.links[*it].pools().any(|it| it == pool));
        let is_at_stake =
            |it: &usize| platform.leak == Truth::No || model.links[*it].has_anything();
        let stopped = BTreeSet::from_iter(hosted().filter(is_at_stake));
        stopped.first()?;

        let strangers =
            hosted().filter(|it| model.estate.workloads[*it].untrusted_code.is_possible());
        let cut = Barriers { cut_off: strangers.collect(), ..Barriers::default() };
        let is_enough = !cut.cut_off.is_empty() && !Position::new(graph, flaws, &cut).is_on(pool);
        let (stop, quiet) = (Barriers { stopped, ..Barriers::default() }, Flaws::default());
        let position = Position::new(graph, &quiet, &stop);
        let name = |it: usize| model.name(Item::Workload(it)).to_owned();
        Some(Self {
            platform: model.name(platform.answer.item).into(),
            breached,
            is_ours: model.patcher(pool).is_none(),
            cut_egress: cut.cut_off.iter().copied().filter(|_| is_enough).map(name).collect(),
            stop_or_move: stop.stopped.iter().copied().map(name).collect(),
            takes_down: position.down().filter(|it| !stop.stopped.contains(it)).map(name).collect(),
        })
    }
}

fn vendors(graph: &Graph<'_>, exposure: &Exposure<'_>) -> Vec<Call> {
    let calls = exposure.vendors.iter().filter_map(|it| {
        let entry = graph.model.vendor(it.id?);
        let mut about = Vec::from_iter(it.platforms.iter().map(|id| name_of(graph, id)));
        // A service and the hosts that it rents may have one name.
        about.dedup();
        Some(Call {
            name: it.name?.into(),
            contact: entry.and_then(|it| it.contact.clone()),
            clause: entry.and_then(|it| it.clause.clone()),
            about,
        })
    });
    calls.collect()
}

/// Of the data that may be read, and then of the secrets and the workloads.
fn owners(graph: &Graph<'_>, exposure: &Exposure<'_>) -> Vec<Call> {
    let data = exposure.data.iter().map(|it| (&it.answer, it.read));
    let secrets = exposure.credentials.iter().map(|it| (&it.answer, it.usable));
    let workloads = exposure.workloads.iter().map(|it| (&it.answer, it.worst()));
    let (mut calls, mut places) = (Vec::<Call>::new(), BTreeMap::new());
    for (answer, truth) in data.chain(secrets).chain(workloads) {
        if let Some(owner) = answer.owner.filter(|_| truth.is_possible() && !answer.standing) {
            let place = *places.entry(owner).or_insert_with(|| {
                calls.push(Call {
                    name: owner.into(),
                    contact: None,
                    clause: None,
                    about: Vec::new(),
                });
                calls.len() - 1
            });
            calls[place].about.push(graph.model.name(answer.item).into());
        }
    }
    calls
}

fn secrets(graph: &Graph<'_>, exposure: &Exposure<'_>) -> Vec<Secret> {
    let (model, mut holders) = (graph.model, BTreeMap::<&str, Vec<String>>::new());
    for workload in exposure.workloads.iter().filter(|it| it.read.is_possible()) {
        let Item::Workload(it) = workload.answer.item else { continue };
        for held in &model.estate.workloads[it].holds {
            holders.entry(held).or_default().push(model.name(workload.answer.item).into());
        }
    }
    let secrets = exposure.rotate.iter().filter(|it| !it.standing).map(|it| Secret {
        id: it.id.into(),
        name: name_of(graph, it.id),
        usable: it.usable,
        owner: it.owner.map(String::from),
        opens: it.opens.map(|id| name_of(graph, id)),
        after: holders.remove(it.id).unwrap_or_default(),
        encrypts: it.encrypts.iter().map(|id| name_of(graph, id)).collect(),
    });
    secrets.collect()
}

fn name_of(graph: &Graph<'_>, id: &str) -> String {
    graph.model.find(id).map_or(id, |it| graph.model.name(it)).into()
}
