//! The risks that follow from the estate on a day when nothing has failed.

use std::collections::{BTreeMap, BTreeSet};

use mamparo_estate::{Data, Estimate, Model, Rating, Risk, STANDING, Sensitivity, Truth};

use super::phrases::{self, Phrase};
use super::rating::{Odds, Rater, Stake};
use crate::engine::Fact;
use crate::loss::{STANDING_FREQUENCY, through_flaws};
use crate::words::{decimal, say};
use crate::{Failure, Graph, Scenario};

/// What is sure and then what may be; in each, with a flaw and then with none.
type Wording = [[Phrase; 2]; 2];

const READING: Wording = [
    [phrases::FLAW_READS, phrases::STRANGER_READS],
    [phrases::FLAW_MAY_READ, phrases::STRANGER_MAY_READ],
];
const STOPPING: Wording = [
    [phrases::FLAW_STOPS, phrases::STRANGER_STOPS],
    [phrases::FLAW_MAY_STOP, phrases::STRANGER_MAY_STOP],
];

#[derive(Default)]
pub(super) struct Proposal {
    /// As it would be stored.
    pub(super) risk: Risk,
    pub(super) suggested_owner: Option<String>,
    pub(super) rating: Rating,
}

/// A flaw in one component, or none; as `loss` counts them.
struct Cause<'a> {
    id: &'a str,
    /// Attacks a year.
    frequency: f64,
    is_assumed: bool,
    /// By fact.
    gives: Vec<Truth>,
}

struct Proposer<'a> {
    graph: &'a Graph<'a>,
    model: &'a Model<'a>,
    causes: Vec<Cause<'a>>,
}

pub(super) fn of<'a>(graph: &'a Graph<'a>) -> Vec<Proposal> {
    let (model, proposer) = (graph.model, Proposer::new(graph));
    let sensitive = model.data_at_least(Sensitivity::Confidential);
    let reads = sensitive.into_iter().filter_map(|it| proposer.read(it));
    let outages = (0..model.links.len()).filter_map(|it| proposer.outage(it));
    let vendors = in_the_dark(model).into_iter().map(|(id, held)| proposer.vendor(id, &held));
    reads.chain(outages).chain(vendors).collect()
}

impl Proposal {
    /// `subject` is the id of what it is about.
    pub(super) fn new(
        model: &Model<'_>,
        (kind, subject): (&str, &str),
        (category, name): (Phrase, String),
        mut ground: Vec<String>,
    ) -> Self {
        ground.sort_unstable();
        ground.dedup();
        let risk = Risk {
            id: format!("{kind}:{subject}"),
            name: Some(name),
            about: Vec::from_iter(model.is_declared(subject).then(|| subject.into())),
            category: Some(category.stored(&[])),
            ground,
            ..Risk::default()
        };
        Self { risk, ..Self::default() }
    }
}

impl<'a> Proposer<'a> {
    fn new(graph: &'a Graph<'a>) -> Self {
        let model = graph.model;
        let cause = |id: &'a str, default: Estimate, gives| {
            let own = model.estate.frequencies.get(id);
            Cause {
                id,
                frequency: own.unwrap_or(&default).mean(),
                is_assumed: own.is_none(),
                gives,
            }
        };
        let flaws = Failure::of_each(model.catalogue).into_iter().map(|failure| {
            let component = &model.catalogue.components()[failure.component];
            let scenario = failure.alone();
            let gives = through_flaws(&graph.solve(&scenario), &scenario);
            cause(&component.id, component.frequency, gives)
        });
        let quiet = graph.solve(&Scenario::default());
        let standing = (0..).take(graph.fact_count()).map(|fact| quiet.at(fact)).collect();
        let causes = flaws.chain([cause(STANDING, STANDING_FREQUENCY, standing)]).collect();
        Self { graph, model, causes }
    }

    fn read(&self, index: usize) -> Option<Proposal> {
        let (data, facts) = (&self.model.estate.data[index], [Fact::DataRead(index)]);
        let mut ground = self.ground(&facts, READING)?;
        let is_jewel = self.model.is_crown_jewel(index);
        ground.push(
            if is_jewel { phrases::IS_CROWN_JEWEL } else { phrases::IS_CONFIDENTIAL }.stored(&[]),
        );
        let name = phrases::READ.stored(&[&title(&data.id, &data.name)]);
        Some(Proposal {
            suggested_owner: data.owner.clone(),
            rating: self.rating(&facts, Stake::of([data])),
            ..Proposal::new(
                self.model,
                ("read", &data.id),
                (phrases::CONFIDENTIALITY, name),
                ground,
            )
        })
    }

    fn outage(&self, index: usize) -> Option<Proposal> {
        let (workload, facts) = (&self.model.estate.workloads[index], [Fact::Down(index)]);
        let stake = Stake { loss: Some(workload.outage_loss?.mean()), ..Stake::default() };
        let ground = self.ground(&facts, STOPPING)?;
        let name = phrases::OUTAGE.stored(&[&title(&workload.id, &workload.name)]);
        Some(Proposal {
            suggested_owner: workload.owner.clone(),
            rating: self.rating(&facts, stake),
            ..Proposal::new(
                self.model,
                ("outage", &workload.id),
                (phrases::AVAILABILITY, name),
                ground,
            )
        })
    }

    fn vendor(&self, id: &'a str, held: &[(usize, usize)]) -> Proposal {
        let (model, all) = (self.model, &self.model.estate.data);
        let describe = |&(workload, data): &(usize, usize)| {
            let links = &model.links[workload];
            let pool = links.pools().find(|it| model.pools[*it].is_undisclosed());
            let pool = &model.pools[pool.unwrap_or(links.pool)];
            phrases::UNKNOWN_STACK.stored(&[&all[data].id, &pool.id])
        };
        let ground = held.iter().map(describe).collect();
        let facts: Vec<_> = held.iter().map(|it| Fact::Read(it.0)).collect();
        let data: BTreeSet<_> = held.iter().map(|it| it.1).collect();
        let name = phrases::IN_THE_DARK.stored(&[model.vendor_name(id)]);
        Proposal {
            suggested_owner: model.vendor(id).and_then(|it| it.owner.clone()),
            rating: self.rating(&facts, Stake::of(data.into_iter().map(|it| &all[it]))),
            ..Proposal::new(model, ("vendor", id), (phrases::THIRD_PARTY, name), ground)
        }
    }

    /// Those that may give any of `facts`, and how surely.
    fn causes_of(&self, facts: &[Fact]) -> Vec<(&Cause<'a>, Truth)> {
        let surest = |cause: &Cause<'_>| {
            facts.iter().map(|it| cause.gives[self.graph.id(*it) as usize]).max()
        };
        let causes = self.causes.iter().filter_map(|it| Some((it, surest(it)?)));
        causes.filter(|it| it.1.is_possible()).collect()
    }

    /// `None` if nothing gives them.
    fn ground(&self, facts: &[Fact], [surely, perhaps]: Wording) -> Option<Vec<String>> {
        let describe = |(cause, truth): (&Cause<'_>, Truth)| {
            let [by_flaw, by_stranger] = if truth == Truth::Yes { surely } else { perhaps };
            match cause.id {
                STANDING => by_stranger.stored(&[]),
                component => by_flaw.stored(&[component]),
            }
        };
        Some(Vec::from_iter(self.causes_of(facts).into_iter().map(describe)))
            .filter(|it| !it.is_empty())
    }

    /// UNKNOWN-IS-NOT-SAFE
    fn rating(&self, facts: &[Fact], stake: Stake<'_>) -> Rating {
        let causes = self.causes_of(facts);
        let total = causes.iter().fold(0.0, |total, it| total + it.0.frequency);
        let language = self.graph.language;
        let rate = |it: f64| decimal(language, format!("{it:.4}"));
        let parts = causes.iter().map(|(it, _)| format!("{} {}", it.id, rate(it.frequency)));
        let mut why =
            say!(language, "from {} attacks a year", "a partir de {} ataques al año", rate(total));
        if !causes.is_empty() {
            why += &format!(" ({})", Vec::from_iter(parts).join(language.pick(", ", "; ")));
        }
        if causes.iter().any(|it| it.1 == Truth::Unknown) {
            why += language.pick("; unknowns count as true", "; lo desconocido se da por cierto");
        }
        if causes.iter().any(|it| it.0.is_assumed) {
            why += language.pick(
                "; a frequency that is not under `frequencies` is assumed",
                "; las frecuencias que no figuran en `frequencies` son supuestos",
            );
        }
        let odds = Odds { chance: 1.0 - (-total).exp(), why };
        Rater::of(self.graph).computed(odds, stake)
    }
}

/// By vendor, each workload on an undisclosed stack with each item of sensitive data that it has.
fn in_the_dark<'a>(model: &'a Model<'a>) -> BTreeMap<&'a str, Vec<(usize, usize)>> {
    let is_sensitive = |data: &Data| data.sensitivity >= Sensitivity::Confidential;
    let mut held = BTreeMap::<_, Vec<_>>::new();
    for (index, (workload, links)) in model.estate.workloads.iter().zip(&model.links).enumerate() {
        let pools = links.pools().map(|it| &model.pools[it]).filter(|it| it.is_undisclosed());
        for vendor in
            BTreeSet::from_iter(pools.filter_map(|it| it.vendor.or(workload.vendor.as_deref())))
        {
            let data = links.handles.iter().filter(|it| is_sensitive(&model.estate.data[**it]));
            data.for_each(|data| held.entry(vendor).or_default().push((index, *data)));
        }
    }
    held
}

fn title(id: &str, name: &Option<String>) -> String {
    let name = name.as_ref().filter(|name| !name.eq_ignore_ascii_case(id));
    name.map_or(id.into(), |name| format!("{id} ({name})"))
}
