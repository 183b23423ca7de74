//! Where one wall is all that there is.

use std::collections::{BTreeMap, BTreeSet};

use mamparo_estate::{Item, Truth};

use super::{Check, Inspector, Severity};
use crate::engine::{Fact, Why};
use crate::words::say;
use crate::{Failure, some_in};

impl Inspector<'_> {
    pub(super) fn single_walls(&mut self) {
        let jewels = self.model.crown_jewels();
        let mut walls = BTreeMap::<usize, [Vec<String>; 2]>::new();
        for failure in Failure::of_each(self.model.catalogue) {
            let outcome = self.graph.solve(&failure.alone());
            for &jewel in &jewels {
                let read = outcome.of(Fact::DataRead(jewel));
                if read > self.standing.of(Fact::DataRead(jewel)) {
                    walls.entry(jewel).or_default()[usize::from(read == Truth::Unknown)]
                        .push(failure.label().into());
                }
            }
        }
        for (jewel, [sure, unsure]) in walls {
            let (severity, verb, walls) = match sure.is_empty() {
                true => (
                    Severity::Medium,
                    self.language.pick("may read", "podría dejar al descubierto"),
                    unsure,
                ),
                false => (Severity::High, self.language.pick("reads", "deja al descubierto"), sure),
            };
            let any = if walls.len() > 1 {
                self.language.pick("any of ", "cualquiera de estos componentes: ")
            } else {
                ""
            };
            let message = say!(
                self.language,
                "One flaw {verb} {}, in {any}{}.",
                "Un solo fallo {verb} {}, si se da en {any}{}.",
                self.model.id(Item::Data(jewel)),
                some_in(self.language, walls)
            );
            self.report(Check::SingleWall, severity, Item::Data(jewel), message);
        }
    }

    /// On the same hosts, or on the hosts beneath them.
    pub(super) fn strangers_beside(&mut self) {
        let model = self.model;
        let mut nearest: Vec<Option<Truth>> = vec![None; model.pools.len()];
        for start in 0..model.pools.len() {
            let layers = std::iter::successors(Some(start), |pool| model.pools[*pool].beneath);
            let layers: Vec<_> = layers.take_while(|pool| nearest[*pool].is_none()).collect();
            for pool in layers.into_iter().rev() {
                let beneath =
                    model.pools[pool].beneath.and_then(|it| nearest[it]).unwrap_or_default();
                let own = [Fact::Foothold(pool), Fact::FootholdAbove(pool)]
                    .map(|it| self.standing.of(it));
                nearest[pool] = Some(beneath.max(own[0]).max(own[1]));
            }
        }
        let mut beside = BTreeMap::<_, Vec<_>>::new();
        for (workload, links) in model.links.iter().enumerate() {
            let truth = links.pools().filter_map(|pool| nearest[pool]).max().unwrap_or_default();
            for jewel in model.crown_jewels_in(workload).filter(|_| truth.is_possible()) {
                beside.entry((jewel, truth)).or_default().push(workload);
            }
        }
        for ((jewel, truth), workloads) in beside {
            let pools = workloads.iter().flat_map(|it| model.links[*it].pools());
            let pools: BTreeSet<_> =
                pools.filter(|it| nearest[*it] == Some(truth)).map(Item::Pool).collect();
            let (severity, share) = if truth == Truth::Yes {
                (Severity::High, self.language.pick("share", "hay"))
            } else {
                (Severity::Medium, self.language.pick("may share", "puede haber"))
            };
            let (id, workloads) = (
                model.id(Item::Data(jewel)),
                self.names(workloads.into_iter().map(Item::Workload)),
            );
            let message = say!(
                self.language,
                "{id} is in clear in {workloads}, and strangers {share} the hardware of {}.",
                "Los datos de {id} están sin cifrar en {workloads}, y {share} extraños en las máquinas de {}.",
                self.names(pools)
            );
            self.report(Check::BesideStrangers, severity, Item::Data(jewel), message);
        }
    }

    /// One leak of memory, or one credential, would give both the stored copy and its key.
    pub(super) fn keys_with_data(&mut self) {
        let (graph, model) = (self.graph, self.model);
        let sources = |fact, why| {
            let rules = graph.rules_giving(graph.id(fact)).filter(move |(_, rule)| rule.why == why);
            rules.filter_map(|(_, rule)| graph.fact(rule.needs[0]?).item())
        };
        let holders = |credentials: &BTreeSet<Item>| -> BTreeSet<_> {
            credentials
                .iter()
                .flat_map(|it| Fact::about(*it))
                .flat_map(|it| sources(it, Why::Holds))
                .collect()
        };
        let pools = |workloads: &BTreeSet<Item>| -> BTreeSet<_> {
            let links = workloads.iter().filter_map(|item| match item {
                Item::Workload(it) => Some(&model.links[*it]),
                _ => None,
            });
            links.flat_map(|it| it.pools()).map(Item::Pool).collect()
        };
        for (data, key) in
            model.keys.iter().enumerate().filter_map(|(data, key)| Some((data, (*key)?)))
        {
            let fetchers: BTreeSet<_> = sources(Fact::DataRead(data), Why::Grants).collect();
            let keys: BTreeSet<_> =
                sources(Fact::Usable(key), Why::Grants).chain([Item::Credential(key)]).collect();
            let (fetching, decrypting) = (holders(&fetchers), holders(&keys));
            let places = [
                (self.language.pick("come with", "se obtienen con"), &fetchers & &keys),
                (
                    self.language.pick("lie in the memory of", "están en la memoria de"),
                    &fetching & &decrypting,
                ),
                (
                    self.language.pick("lie on the hosts of", "están en los servidores de"),
                    &pools(&fetching) & &pools(&decrypting),
                ),
            ];
            if let Some((verb, both)) = places.into_iter().find(|(_, both)| !both.is_empty()) {
                let (id, key) = (model.id(Item::Data(data)), model.id(Item::Credential(key)));
                let message = say!(
                    self.language,
                    "The key of {id}, {key}, and a way to fetch it both {verb} {}.",
                    "Tanto la clave de {id}, {key}, como el acceso a esos datos {verb} {}.",
                    self.names(both)
                );
                self.report(
                    Check::KeyWithData,
                    self.severity_of(data).min(Severity::Medium),
                    Item::Data(data),
                    message,
                );
            }
        }
    }
}
