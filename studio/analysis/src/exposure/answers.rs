//! One item's answer, with its reason.

use mamparo_estate::catalogue::Effect;
use mamparo_estate::{Item, Sensitivity, Tenancy, Truth};
use schemars::JsonSchema;
use serde::Serialize;

use super::Solved;
use super::reasons::{why_it_stands, why_pool_stands};
use crate::engine::Fact;
use crate::steps::Narrator;
use crate::{Scenario, State, Step};

/// What every kind of item has.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ItemAnswer")]
pub struct Answer<'a> {
    #[serde(skip)]
    pub item: Item,
    pub id: &'a str,
    pub name: Option<&'a str>,
    pub owner: Option<&'a str>,
    /// It falls with no flaw at all, and the failure adds nothing to that.
    pub standing: bool,
    /// It is `unknown` only because the flaw is not confirmed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub claimed: bool,
    /// Those of its answers that are not `no` without the failure.
    pub without_failure: Vec<Verdict>,
    pub reason: String,
    /// The last step of a chain for each answer that is not `no`, unless another implies it.
    pub because: Vec<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "StateVerdict")]
pub struct Verdict {
    pub state: State,
    pub is: Truth,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct DataAnswer<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub read: Truth,
    pub sensitivity: Sensitivity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<u64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CredentialAnswer<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub usable: Truth,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct WorkloadAnswer<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub control: Truth,
    pub read: Truth,
    pub down: Truth,
    pub platform: &'a str,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PlatformAnswer<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub execute: Truth,
    pub leak: Truth,
    pub crash: Truth,
    pub foothold: Truth,
    pub vendor: Option<&'a str>,
    /// Its name in a Mamparo fleet, if it is a host of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<&'a str>,
    pub stacks: &'a [&'a str],
    pub tenancy: Tenancy,
}

impl WorkloadAnswer<'_> {
    pub fn worst(&self) -> Truth {
        self.control.max(self.read).max(self.down)
    }
}

pub(super) struct Answerer<'a, 's> {
    standing: Narrator<'a, 's>,
    failed: Narrator<'a, 's>,
    scenario: &'s Scenario,
    /// Many workloads share a pool, and so its reason.
    pool_reasons: Vec<Option<String>>,
}

impl<'a, 's> Answerer<'a, 's> {
    pub(super) fn new(
        (standing, quiet): Solved<'a, 's>,
        (outcome, scenario): Solved<'a, 's>,
    ) -> Self {
        Self {
            standing: Narrator::new(standing, quiet),
            failed: Narrator::new(outcome, scenario),
            scenario,
            pool_reasons: vec![None; outcome.graph.model.pools.len()],
        }
    }

    pub(super) fn data(&mut self, it: usize, steps: &mut Vec<Step<'a>>) -> DataAnswer<'a> {
        let outcome = self.failed.outcome;
        let data = &outcome.graph.model.estate.data[it];
        DataAnswer {
            answer: self.answer(Item::Data(it), (data.name.as_deref(), &data.owner), steps),
            read: outcome.of(Fact::DataRead(it)),
            sensitivity: data.sensitivity,
            records: data.records,
        }
    }

    pub(super) fn credential(
        &mut self,
        it: usize,
        steps: &mut Vec<Step<'a>>,
    ) -> CredentialAnswer<'a> {
        let outcome = self.failed.outcome;
        let credential = &outcome.graph.model.estate.credentials[it];
        let labels = (credential.name.as_deref(), &credential.owner);
        CredentialAnswer {
            answer: self.answer(Item::Credential(it), labels, steps),
            usable: outcome.of(Fact::Usable(it)),
        }
    }

    pub(super) fn workload(&mut self, it: usize, steps: &mut Vec<Step<'a>>) -> WorkloadAnswer<'a> {
        let (outcome, model) = (self.failed.outcome, self.failed.outcome.graph.model);
        let workload = &model.estate.workloads[it];
        WorkloadAnswer {
            answer: self.answer(
                Item::Workload(it),
                (workload.name.as_deref(), &workload.owner),
                steps,
            ),
            control: outcome.of(Fact::Controlled(it)),
            read: outcome.of(Fact::Read(it)),
            down: outcome.of(Fact::Down(it)),
            platform: &model.pools[model.links[it].pool].id,
        }
    }

    pub(super) fn platform(&mut self, it: usize, steps: &mut Vec<Step<'a>>) -> PlatformAnswer<'a> {
        let outcome = self.failed.outcome;
        let pool = &outcome.graph.model.pools[it];
        let owner = pool.platform.map_or(&None, |platform| &platform.owner);
        let [execute, leak, crash] = Effect::ALL.map(|effect| outcome.of(Fact::Host(it, effect)));
        PlatformAnswer {
            answer: self.answer(Item::Pool(it), (pool.name(), owner), steps),
            execute,
            leak,
            crash,
            foothold: outcome.of(Fact::Foothold(it)),
            vendor: pool.vendor,
            host: pool.platform.and_then(|it| it.host.as_deref()),
            stacks: &pool.stacks,
            tenancy: pool.tenancy,
        }
    }

    fn answer(
        &mut self,
        item: Item,
        (name, owner): (Option<&'a str>, &'a Option<String>),
        steps: &mut Vec<Step<'a>>,
    ) -> Answer<'a> {
        let (before, now) = (self.standing.outcome, self.failed.outcome);
        let graph = now.graph;
        let without_failure =
            Fact::about(item).map(|fact| Verdict { state: fact.into(), is: before.of(fact) });
        let without_failure: Vec<_> =
            without_failure.filter(|verdict| verdict.is.is_possible()).collect();
        let standing =
            !without_failure.is_empty() && Fact::about(item).all(|it| before.of(it) == now.of(it));

        let (mut because, mut implied) = (Vec::new(), Truth::No);
        for (position, fact) in Fact::about(item).enumerate() {
            if now.of(fact) > implied {
                let is_old = before.of(fact) == now.of(fact);
                let narrator = if is_old { &mut self.standing } else { &mut self.failed };
                because.push((now.of(fact), narrator.tell(graph.id(fact), steps)));
            }
            if position == 0 {
                implied = now.of(fact);
            }
        }
        // The surest first, as that is the one by which the item is listed.
        because.sort_by_key(|(truth, _)| std::cmp::Reverse(*truth));
        let because: Vec<_> = because.into_iter().map(|(_, step)| step).collect();
        let reason = match (because.first(), item) {
            (Some(last), _) => super::reason(steps, *last),
            (None, Item::Pool(pool)) => self.pool_reason(pool),
            (None, Item::Workload(it)) => self.pool_reason(graph.model.links[it].pool),
            (None, _) => why_it_stands(now, item),
        };
        let id = graph.model.id(item);
        Answer {
            item,
            id,
            name,
            owner: owner.as_deref(),
            standing,
            claimed: false,
            without_failure,
            reason,
            because,
        }
    }

    fn pool_reason(&mut self, pool: usize) -> String {
        let explain = || why_pool_stands(self.failed.outcome, self.scenario, pool);
        self.pool_reasons[pool].get_or_insert_with(explain).clone()
    }
}
