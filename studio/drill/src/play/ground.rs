//! What is true in a drill, whoever knows it: what the attacker has, and what is down.

use std::collections::{BTreeMap, BTreeSet};

use mamparo_analysis::spread::{Barriers, Opening, Position};
use mamparo_analysis::{Graph, Scenario as Flaws};
use mamparo_estate::catalogue::Effect;
use mamparo_estate::{Estate, Item, Platform, Tenancy, Truth};

use crate::stage::DEDICATED;
use crate::{Minutes, Stage, prices};

#[derive(Default)]
pub(crate) struct Ground {
    pub(crate) barriers: Barriers,
    /// For a workload, where it has gone.
    pub(crate) moved: BTreeMap<usize, String>,
    pub(crate) down: BTreeSet<usize>,
    /// For each workload. One whose egress is cut gains one a minute, and one that is down two.
    half_minutes_down: BTreeMap<usize, Minutes>,
    /// The first of each item.
    pub(crate) thefts: Vec<Theft>,
    /// What the attacker has now, and when they could last have taken it afresh.
    held: BTreeMap<Item, Minutes>,
    /// The ids of pools. Whoever runs code on a host stays there until it is fixed.
    held_hosts: BTreeSet<String>,
    /// On the hosts of whoever patches the drill's platform, and on all others.
    is_open_here: bool,
    is_open_elsewhere: bool,
    moves: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Theft {
    pub(crate) at: Minutes,
    pub(crate) item: Item,
    /// `None` if it was from its host.
    pub(crate) through: Option<Item>,
}

impl Ground {
    pub(super) fn open(&mut self) {
        (self.is_open_here, self.is_open_elsewhere) = (true, true);
    }

    pub(super) fn fix(&mut self, everywhere: bool) {
        self.is_open_here = false;
        self.is_open_elsewhere &= !everywhere;
    }

    pub(super) fn moves(&self) -> usize {
        self.moves
    }

    pub(crate) fn holds(&self, item: Item) -> bool {
        self.held.contains_key(&item)
    }

    /// Returns what is taken for the first time.
    pub(super) fn step(&mut self, stage: &Stage<'_>, graph: &Graph<'_>, now: Minutes) -> Vec<Item> {
        self.age_secrets(stage, graph, now);
        let flaws = self.standing(stage, graph);
        let position = Position::new(graph, &flaws, &self.barriers);
        if stage.setup.scenario.flaw.effect == Effect::Execute {
            let entered = self.attacked(stage, graph).into_iter().filter(|it| position.is_on(*it));
            self.held_hosts.extend(entered.map(|it| graph.model.pools[it].id.clone()));
        }
        let (mut taken, mut known) = (Vec::new(), BTreeSet::from_iter(self.stolen()));
        for opening in position.openings() {
            self.held.insert(opening.item, now);
            if known.insert(opening.item) {
                let through = Some(opening.through).filter(|it| !matches!(it, Item::Pool(_)));
                self.thefts.push(Theft { at: now, item: opening.item, through });
                taken.push(opening.item);
            }
        }
        taken
    }

    /// A stolen secret that expires lasts from the last moment at which a new one could be had.
    /// Call it before the ground changes.
    pub(super) fn age_secrets(&mut self, stage: &Stage<'_>, graph: &Graph<'_>, now: Minutes) {
        if self.held.keys().all(|item| lifetime(stage, *item).is_none()) {
            return;
        }
        let good_until = |held: &BTreeMap<Item, Minutes>, item| {
            let end = held.get(&item).zip(lifetime(stage, item));
            end.map_or(now, |(fresh, life)| fresh.saturating_add(life).min(now))
        };
        let mut sources = self.openings(stage, graph);
        sources.retain(|it| self.holds(it.item) && lifetime(stage, it.item).is_some());
        // One that expires may be what another is had by.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for Opening { item, through } in &sources {
                let fresh = good_until(&self.held, *through);
                if fresh > self.held[item] {
                    self.held.insert(*item, fresh);
                    has_changed = true;
                }
            }
        }
        let before = self.held.clone();
        self.held.retain(|item, _| good_until(&before, *item) == now);
    }

    /// Takes items back from the attacker. Returns those that they take again at once.
    pub(super) fn reclaim(
        &mut self,
        items: &[Item],
        stage: &Stage<'_>,
        graph: &Graph<'_>,
    ) -> Vec<Item> {
        let mut lost = Vec::from_iter(items.iter().filter_map(|it| self.held.remove_entry(it)));
        if !lost.is_empty() {
            let within_reach =
                BTreeSet::from_iter(self.openings(stage, graph).iter().map(|it| it.item));
            lost.retain(|(item, _)| within_reach.contains(item));
        }
        self.held.extend(lost.iter().copied());
        lost.into_iter().map(|(item, _)| item).collect()
    }

    pub(super) fn stop(&mut self, workload: usize) {
        self.barriers.stopped.insert(workload);
        self.held.remove(&Item::Workload(workload));
    }

    pub(super) fn start(&mut self, workload: usize) {
        self.barriers.stopped.remove(&workload);
        self.barriers.cut_off.remove(&workload);
    }

    pub(super) fn start_elsewhere(&mut self, workload: usize, destination: &str) {
        self.start(workload);
        self.held.remove(&Item::Workload(workload));
        self.moved.insert(workload, destination.into());
        self.moves += 1;
    }

    pub(super) fn find_what_is_down(&mut self, stage: &Stage<'_>, graph: &Graph<'_>) {
        // An attacker who runs code keeps quiet, though they could crash the host too.
        let is_crash = stage.setup.scenario.flaw.effect == Effect::Crash;
        let flaws = if is_crash { self.flaws(stage, graph) } else { Flaws::default() };
        self.down = Position::new(graph, &flaws, &self.barriers).down().collect();
    }

    pub(super) fn bear_outages(&mut self, length: Minutes) {
        let half_down = self.barriers.cut_off.difference(&self.down).map(|it| (it, 1));
        for (workload, halves) in self.down.iter().map(|it| (it, 2)).chain(half_down) {
            *self.half_minutes_down.entry(*workload).or_default() += halves * length;
        }
    }

    /// For each workload that has been.
    pub(crate) fn minutes_down(&self) -> impl Iterator<Item = (usize, Minutes)> {
        self.half_minutes_down.iter().map(|(workload, halves)| (*workload, halves / 2))
    }

    pub(crate) fn stolen(&self) -> impl Iterator<Item = Item> {
        self.thefts.iter().map(|it| it.item)
    }

    pub(crate) fn lost_data(&self) -> impl Iterator<Item = usize> {
        self.stolen().filter_map(|it| if let Item::Data(data) = it { Some(data) } else { None })
    }

    /// Of the data that is lost, and of the outages.
    pub(crate) fn costs(&self, estate: &Estate) -> [u64; 2] {
        let data = self.lost_data().map(|it| prices::of_losing(&estate.data[it]));
        let outages = self
            .minutes_down()
            .map(|(it, length)| prices::of_outage(&estate.workloads[it], length));
        [data.sum::<f64>(), outages.sum()].map(|it| it.round() as u64)
    }

    /// Each destination is a new pool like the one that it is named after, so that an attacker who
    /// follows a workload there does not find all else that the company has at that service.
    pub(super) fn estate_with_moves(&self, stage: &Stage<'_>) -> Estate {
        let mut estate = stage.model.estate.clone();
        for destination in BTreeSet::from_iter(self.moved.values()) {
            let named =
                stage.destinations.iter().find(|it| stage.model.pools[**it].id == *destination);
            let like = &stage.model.pools[*named.unwrap_or(&stage.pool)];
            let service = like.service.map(|it| it.id.clone());
            let platform =
                like.platform.cloned().unwrap_or(Platform { service, ..Platform::default() });
            estate.platforms.push(Platform {
                id: refuge(stage, destination),
                tenancy: (destination == DEDICATED)
                    .then_some(Tenancy::Dedicated)
                    .or(platform.tenancy),
                ..platform
            });
        }
        for (workload, destination) in &self.moved {
            let moved = &mut estate.workloads[*workload];
            (moved.platform, moved.also_on) = (refuge(stage, destination), Vec::new());
        }
        estate
    }

    fn openings(&self, stage: &Stage<'_>, graph: &Graph<'_>) -> Vec<Opening> {
        Position::new(graph, &self.standing(stage, graph), &self.barriers).openings().collect()
    }

    /// The flaws, and all that the attacker has.
    fn standing(&self, stage: &Stage<'_>, graph: &Graph<'_>) -> Flaws {
        let (mut flaws, mut hosts) = (self.flaws(stage, graph), self.attacked(stage, graph));
        hosts.retain(|it| self.held_hosts.contains(&graph.model.pools[*it].id));
        let lost = self.held.keys().copied().chain(hosts.into_iter().map(Item::Pool));
        lost.for_each(|it| flaws.lose(it));
        flaws
    }

    fn flaws(&self, stage: &Stage<'_>, graph: &Graph<'_>) -> Flaws {
        let mut flaws = Flaws::default();
        for pool in self.attacked(stage, graph) {
            flaws.fail(Some(pool), stage.component, stage.setup.scenario.flaw.effect, Truth::Yes);
        }
        flaws
    }

    /// The drill's platform, and each destination with what lies beneath it, until they are fixed.
    fn attacked(&self, stage: &Stage<'_>, graph: &Graph<'_>) -> Vec<usize> {
        let (model, patcher) = (graph.model, stage.model.patcher(stage.pool));
        let refuges = BTreeSet::from_iter(self.moved.values()).into_iter();
        let layers = |id: String| {
            std::iter::successors(pool_named(graph, &id), |it| model.pools[*it].beneath)
        };
        let followed = refuges.flat_map(|it| layers(refuge(stage, it)));
        let is_open = |pool: &usize| match model.patcher(*pool) == patcher {
            true => self.is_open_here,
            false => self.is_open_elsewhere,
        };
        pool_named(graph, stage.platform_id()).into_iter().chain(followed).filter(is_open).collect()
    }
}

/// A move renumbers the pools, and a service that has lost its last workload has none.
fn pool_named(graph: &Graph<'_>, id: &str) -> Option<usize> {
    graph.model.pools.iter().position(|it| it.id == id)
}

fn refuge(stage: &Stage<'_>, destination: &str) -> String {
    let place = stage.destinations.iter().position(|it| stage.model.pools[*it].id == destination);
    let mut id = format!("refuge-{}", place.map_or(0, |it| it + 1));
    while stage.model.is_declared(&id) {
        id.push('x');
    }
    id
}

fn lifetime(stage: &Stage<'_>, item: Item) -> Option<Minutes> {
    let Item::Credential(it) = item else { return None };
    let duration = stage.model.estate.credentials[it].lifetime.as_ref()?.duration?;
    Minutes::try_from(duration.as_secs() / 60).ok()
}
