//! Who has still to say whether their hosts have a flaw.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mamparo_estate::{Criticality, Model, Truth};

use crate::advisory::{Assessment, Basis};

/// Of the vendors that the company deals with. Each answers for the hosts that it rents too.
#[derive(Debug, Default)]
pub(crate) struct Replies<'a> {
    pub(crate) answered: Vec<&'a str>,
    /// The weightiest first, each with an advisory on which it is silent or only looking into it.
    pub(crate) awaited: Vec<(&'a str, &'a str)>,
}

impl<'a> Replies<'a> {
    pub(crate) fn to(model: &Model<'a>, assessments: &[Assessment<'a>]) -> Self {
        let mut silent_on = BTreeMap::new();
        for assessment in assessments {
            let settled = assessment
                .platforms
                .iter()
                .filter(|it| it.basis == Basis::Statement || it.affected == Truth::No);
            let settled = BTreeSet::from_iter(settled.map(|it| (it.pool, it.component)));
            for ruling in &assessment.platforms {
                let above = |pool: &usize| model.pools[*pool].rented_for;
                let layers = || std::iter::successors(Some(ruling.pool), above);
                let Some(vendor) = layers().last().and_then(|top| model.patcher(top)) else {
                    continue;
                };
                let silence: &mut Option<_> = silent_on.entry(vendor).or_default();
                if !layers().any(|pool| settled.contains(&(pool, ruling.component))) {
                    silence.get_or_insert(assessment.id);
                }
            }
        }
        let mut replies = Self::default();
        for (vendor, silence) in silent_on {
            match silence {
                Some(advisory) => replies.awaited.push((vendor, advisory)),
                None => replies.answered.push(vendor),
            }
        }
        replies.awaited.sort_by_cached_key(|(vendor, _)| Reverse(weight(model, vendor)));
        replies
    }
}

/// How much the company relies on it, and then how many workloads it runs.
fn weight(model: &Model<'_>, vendor: &str) -> (Criticality, usize) {
    let criticality = model.vendor(vendor).and_then(|it| it.criticality);
    let workloads =
        model.links.iter().filter(|it| it.pools().any(|it| model.pools[it].vendor == Some(vendor)));
    (criticality.unwrap_or(Criticality::Medium), workloads.count())
}
