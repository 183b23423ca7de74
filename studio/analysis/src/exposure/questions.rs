//! The unknowns whose answer would settle the most. Each is tried both ways.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mamparo_estate::{Item, Section, Truth};
use schemars::JsonSchema;
use serde::Serialize;

use super::Solved;
use crate::engine::worlds::{FIRSTS, PAIRS, SECONDS, both_ways, pair};
use crate::engine::{Fact, FactId, Outcome, Rule, Why};
use crate::words::say;
use crate::{Graph, Scenario, some_in};

const MAX_QUESTIONS: usize = 10;
/// In rules looked at. Past it, only the unknowns with the most behind them are tried.
const EFFORT: usize = 1_000_000;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ExposureQuestion")]
pub struct Question<'a> {
    /// The item, and its field that the answer would fill.
    pub item: &'a str,
    pub field: &'static str,
    /// `None` for a service that the estate only names.
    pub kind: Option<Section>,
    pub text: String,
    /// The vendor who knows.
    pub ask: Option<&'a str>,
    /// How many unknown answers would become `no` with good news, and `yes` with bad.
    pub clears: usize,
    pub confirms: usize,
    /// Those among them.
    pub crown_jewels: BTreeSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Tenancy(usize),
    Doors(usize),
    /// What a service runs on, which is the pool here.
    Beneath(usize),
    /// Whether a flaw that is only claimed is on this pool.
    Flaw(usize),
    Code(Item),
    Lists(Item),
    Place(Item),
    /// Where the workloads of this pool, which is `unknown`, really are.
    Anywhere(usize),
}

fn doubt(graph: &Graph<'_>, scenario: &Scenario, rule: &Rule) -> Option<Doubt> {
    if scenario.allows(graph, rule) != Truth::Unknown {
        return None;
    }
    let is_unstated = |pool: usize| {
        let pool = &graph.model.pools[pool];
        pool.rented_for.is_some() && pool.service.is_none()
    };
    Some(match (rule.why, graph.fact(rule.gives).item()) {
        (Why::Anywhere, _) => Doubt::Anywhere(graph.model.anywhere?),
        (_, Some(Item::Pool(pool)))
            if graph.model.anywhere == Some(pool) && rule.why.subject().is_none() =>
        {
            Doubt::Anywhere(pool)
        }
        (Why::Incomplete { .. }, _) => Doubt::Lists(rule.why.subject()?),
        (Why::UntrustedCode { .. } | Why::WithinReach { .. }, _) => {
            Doubt::Code(rule.why.subject()?)
        }
        (_, Some(Item::Pool(pool))) if is_unstated(pool) => Doubt::Beneath(pool),
        (Why::SharedHosts, Some(Item::Pool(pool))) => Doubt::Tenancy(pool),
        (_, Some(Item::Pool(pool))) if rule.holds == Truth::Yes => Doubt::Flaw(pool),
        (_, Some(Item::Pool(pool))) => Doubt::Doors(pool),
        (_, item) => Doubt::Place(item?),
    })
}

pub(super) fn best<'a>(graph: &'a Graph<'a>, cases: &[Solved<'a, '_>]) -> Vec<Question<'a>> {
    let mut weights = BTreeMap::<Doubt, (f64, BTreeSet<usize>)>::new();
    cases.iter().for_each(|(outcome, scenario)| weigh(outcome, scenario, &mut weights));
    let mut doubts = Vec::from_iter(weights);
    doubts.sort_by(|(_, (one, _)), (_, (other, _))| other.total_cmp(one));
    doubts.truncate(PAIRS * (EFFORT / (cases.len() * graph.rules.len()).max(1)).max(1));

    let mut questions: Vec<_> =
        doubts.iter().map(|(doubt, (_, flaws))| ask(graph, *doubt, flaws)).collect();
    let doubts: Vec<_> = doubts.into_iter().map(|(doubt, _)| doubt).collect();
    for case in cases {
        for (doubts, questions) in doubts.chunks(PAIRS).zip(questions.chunks_mut(PAIRS)) {
            try_both_ways(*case, doubts, questions);
        }
    }
    questions.retain(|it| it.clears + it.confirms > 0);
    questions.sort_by_key(|it| Reverse((it.crown_jewels.len(), it.clears + it.confirms)));
    questions.truncate(MAX_QUESTIONS);
    questions
}

/// Good news clears what no other unknown leads to. Bad news confirms what needs no other.
fn try_both_ways<'a>(
    (outcome, scenario): Solved<'a, '_>,
    doubts: &[Doubt],
    questions: &mut [Question<'a>],
) {
    let graph = outcome.graph;
    let mut open = outcome.order.iter().filter(|fact| is_open(outcome, **fact)).peekable();
    if open.peek().is_none() {
        return;
    }
    // In its own pair, an unknown is true in the first world and false in the second.
    let holds = graph.solve_worlds(&scenario.lost, |rule| {
        let tried =
            doubt(graph, scenario, rule).and_then(|it| doubts.iter().position(|of| *of == it));
        both_ways(scenario.allows(graph, rule)) ^ tried.map_or(0, pair)
    });
    for &fact in open {
        let settled = holds[fact as usize] ^ SECONDS;
        for (position, question) in questions.iter_mut().enumerate() {
            let settled = settled & pair(position);
            question.confirms += usize::from(settled & FIRSTS != 0);
            question.clears += usize::from(settled & SECONDS != 0);
            if settled != 0 && is_crown_jewel(graph, fact) {
                question.crown_jewels.extend(graph.name(fact));
            }
        }
    }
}

fn is_open(outcome: &Outcome<'_>, fact: FactId) -> bool {
    outcome.at(fact) == Truth::Unknown && outcome.graph.fact(fact).is_about_tenants()
}

fn is_crown_jewel(graph: &Graph<'_>, fact: FactId) -> bool {
    matches!(graph.fact(fact), Fact::DataRead(data) if graph.model.is_crown_jewel(data))
}

/// Adds to each doubt the unknown answers whose chains pass where it is, and the flaws that it is about.
fn weigh(
    outcome: &Outcome<'_>,
    scenario: &Scenario,
    weights: &mut BTreeMap<Doubt, (f64, BTreeSet<usize>)>,
) {
    let graph = outcome.graph;
    let mut behind = vec![0.0_f32; graph.fact_count()];
    for &fact in outcome.order.iter().rev().take_while(|fact| outcome.at(**fact) == Truth::Unknown)
    {
        let own = if is_crown_jewel(graph, fact) { 100.0 } else { 1.0 };
        let weight = behind[fact as usize] + own;
        outcome.cause(fact).needed().for_each(|earlier| behind[earlier as usize] += weight);
        for (_, rule) in
            graph.rules_giving(fact).filter(|(_, rule)| outcome.needs(rule).is_possible())
        {
            if let Some(doubt) = doubt(graph, scenario, rule) {
                let (total, flaws) = weights.entry(doubt).or_default();
                *total += f64::from(weight);
                flaws.extend(rule.why.flaws());
            }
        }
    }
}

fn ask<'a>(graph: &Graph<'a>, doubt: Doubt, flaws: &BTreeSet<usize>) -> Question<'a> {
    let (model, language) = (graph.model, graph.language);
    let item = match doubt {
        Doubt::Beneath(pool) => Item::Pool(model.pools[pool].rented_for.unwrap_or(pool)),
        Doubt::Tenancy(pool) | Doubt::Doors(pool) | Doubt::Flaw(pool) | Doubt::Anywhere(pool) => {
            Item::Pool(pool)
        }
        Doubt::Code(item) | Doubt::Lists(item) | Doubt::Place(item) => item,
    };
    let (id, flaws) = (
        model.id(item),
        some_in(language, flaws.iter().map(|it| &model.catalogue.components()[*it].id)),
    );
    let (field, text) = match doubt {
        Doubt::Tenancy(_) => (
            "tenancy",
            say!(
                language,
                "Do strangers run on the hosts of {id}?",
                "¿Hay extraños en los servidores de {id}?"
            ),
        ),
        Doubt::Doors(pool) if model.pools[pool].is_undisclosed() => (
            "stack",
            say!(
                language,
                "What keeps tenants apart on {id}, and can they reach {flaws}?",
                "¿Qué separa a los clientes en {id}? ¿Pueden llegar a {flaws}?"
            ),
        ),
        Doubt::Doors(_) => (
            "doors",
            say!(
                language,
                "Can a tenant of {id} reach {flaws} on its host?",
                "¿Puede un cliente de {id} llegar a {flaws} en su servidor?"
            ),
        ),
        Doubt::Beneath(_) => (
            "runs_on",
            say!(
                language,
                "Is {id} on bare metal, or on whose virtual machines?",
                "¿Se ejecuta {id} en servidores físicos o en máquinas virtuales? ¿De quién?"
            ),
        ),
        Doubt::Anywhere(pool) => {
            let workloads = model.estate.workloads.iter().zip(&model.links);
            let names = workloads
                .filter(|(_, links)| links.pools().any(|it| it == pool))
                .map(|(it, _)| &it.id);
            let above = model.pools.iter().filter(|it| it.beneath == Some(pool)).map(|it| &it.id);
            (
                "platform",
                say!(
                    language,
                    "What is the platform of {}?",
                    "¿Cuál es la plataforma de {}?",
                    some_in(language, names.chain(above))
                ),
            )
        }
        Doubt::Flaw(_) => (
            "flaw",
            say!(
                language,
                "Does {id} have the flaw in {flaws}?",
                "¿Tiene {id} el fallo de {flaws}?"
            ),
        ),
        Doubt::Code(_) => (
            "untrusted_code",
            say!(
                language,
                "Does {id} run code that strangers supply?",
                "¿Ejecuta {id} código de terceros?"
            ),
        ),
        Doubt::Lists(Item::Credential(_)) => {
            ("incomplete", say!(language, "What does {id} open?", "¿A qué da acceso {id}?"))
        }
        Doubt::Lists(_) => (
            "incomplete",
            say!(
                language,
                "What is missing from the lists of {id}?",
                "¿Qué falta en las listas de {id}?"
            ),
        ),
        Doubt::Place(_) => (
            "handles",
            say!(
                language,
                "Which workloads handle {id}, and what grants it?",
                "¿Qué sistemas tratan {id} y qué credenciales dan acceso a esos datos?"
            ),
        ),
    };
    let vendor = if let Item::Pool(pool) = item { model.pools[pool].vendor } else { None };
    let ask = vendor.map(|vendor| model.vendor_name(vendor));
    let kind = model.section_of(id);
    Question {
        item: id,
        field,
        kind,
        text,
        ask,
        clears: 0,
        confirms: 0,
        crown_jewels: BTreeSet::new(),
    }
}
