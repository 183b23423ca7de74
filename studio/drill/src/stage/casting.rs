//! Which of the company's platforms a scenario befalls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mamparo_analysis::spread::{Barriers, Position};
use mamparo_analysis::{Graph, Refusal, Scenario as Flaws, some_of};
use mamparo_estate::catalogue::{ComponentId, Effect};
use mamparo_estate::{Item, Language, Model, Tenancy, Truth, say};

use crate::prices;
use crate::scenario::{Flaw, Host};
use crate::time::DAY;

/// Of platforms whose harm is worked out. Those with the most workloads are tried.
const MAX_TRIED: usize = 50;

/// Each list has positions, in the order in which the attacker comes to them.
#[derive(Default)]
pub(crate) struct Reach {
    /// Those on the hosts come first.
    pub(crate) workloads: Vec<usize>,
    on_hosts: usize,
    pub(crate) credentials: Vec<usize>,
    /// The costliest first.
    pub(crate) data: Vec<usize>,
    /// For each of those, the item that gives it up first.
    through: BTreeMap<Item, Item>,
    is_entered: bool,
    harm: f64,
}

impl Reach {
    pub(super) fn of(graph: &Graph<'_>, pool: usize, flaw: ComponentId, effect: Effect) -> Self {
        let (model, none, mut flaws) = (graph.model, Barriers::default(), Flaws::default());
        flaws.fail(Some(pool), flaw, effect, Truth::Yes);
        let start = Position::new(graph, &flaws, &none);
        let hosted = (0..model.links.len())
            .filter(|it| model.links[*it].pools().any(|pool| start.is_on(pool)));
        let workloads = Vec::from_iter(hosted);
        let down = start.down().filter(|_| effect == Effect::Crash);
        let harm = down.map(|it| prices::of_outage(&model.estate.workloads[it], DAY)).sum();
        let (on_hosts, is_entered) = (workloads.len(), start.is_on(pool));
        let mut reach = Self { workloads, on_hosts, is_entered, harm, ..Self::default() };

        let mut seen = BTreeSet::from_iter(reach.workloads.iter().copied().map(Item::Workload));
        loop {
            let mut new = Vec::from_iter(Position::new(graph, &flaws, &none).openings());
            new.retain(|it| seen.insert(it.item));
            if new.is_empty() {
                break;
            }
            for opening in new {
                flaws.lose(opening.item);
                reach.through.insert(opening.item, opening.through);
                match opening.item {
                    Item::Workload(it) => reach.workloads.push(it),
                    Item::Credential(it) => reach.credentials.push(it),
                    Item::Data(it) => reach.data.push(it),
                    Item::Pool(_) => {}
                }
            }
        }
        let price = |it: &usize| prices::of_losing(&model.estate.data[*it]);
        reach.data.sort_by(|one, other| price(other).total_cmp(&price(one)));
        reach.harm += reach.data.iter().map(price).sum::<f64>();
        reach
    }

    /// From an item of data back to the workload on the hosts from which the attacker gets there.
    pub(crate) fn chain(&self, data: usize) -> impl Iterator<Item = Item> {
        std::iter::successors(Some(Item::Data(data)), |item| self.through.get(item).copied())
    }

    pub(crate) fn worst_chain(&self) -> impl Iterator<Item = Item> {
        self.data.first().into_iter().flat_map(|it| self.chain(*it))
    }

    pub(crate) fn hosted(&self) -> &[usize] {
        &self.workloads[..self.on_hosts]
    }
}

pub(super) fn choose(
    graph: &Graph<'_>,
    flaw: &Flaw,
    platform: Option<&str>,
) -> Result<(usize, ComponentId), Refusal> {
    let (all, pools) = (candidates(graph, flaw), &graph.model.pools);
    let Some((name, first)) = platform.zip(all.first()) else {
        return all.first().copied().ok_or_else(|| misfit(flaw, Language::En));
    };
    let named = (0..pools.len()).filter(|it| pools[*it].goes_by(name));
    let fitting = named.filter_map(|pool| Some((pool, try_on(graph, flaw, pool)?.0))).next();
    fitting.ok_or_else(|| {
        let others = some_of([first].into_iter().chain(&all[1..]).map(|it| &pools[it.0].id));
        Refusal::new(
            format!("this scenario cannot be set on `{name}`"),
            format!("it can on {others}"),
        )
    })
}

/// Best first: a door that is surely open, a believable rumour, and then the most harm.
pub(super) fn candidates(graph: &Graph<'_>, flaw: &Flaw) -> Vec<(usize, ComponentId)> {
    let model = graph.model;
    let rumour = flaw.rumour.as_ref().and_then(|it| model.catalogue.component_id(it));
    let busiest = by_use(model).into_iter().filter(|pool| is_of_kind(model, *pool, flaw.at));
    let tried = busiest.take(MAX_TRIED).filter_map(|pool| {
        let (component, reach) = try_on(graph, flaw, pool)?;
        let is_believable = rumour.is_none_or(|it| door(model, pool, it).is_possible());
        let has_stakes = reach.harm > 0.0;
        let rank = (has_stakes, is_believable, door(model, pool, component), reach.harm as u64);
        Some((Reverse(rank), pool, component))
    });
    BTreeSet::from_iter(tried).into_iter().map(|(_, pool, component)| (pool, component)).collect()
}

pub(super) fn misfit(flaw: &Flaw, language: Language) -> Refusal {
    let doors = language.list(&flaw.components);
    let message = match flaw.at {
        Host::Provider => say!(
            language,
            "no workload runs at a provider where strangers could reach one of {doors}",
            "ninguna carga de trabajo se ejecuta en un proveedor donde un tercero alcance {doors}"
        ),
        Host::OwnFleet => say!(
            language,
            "no workload runs strangers' code on hosts that the company patches itself",
            "ninguna carga de trabajo ejecuta código ajeno en servidores que parchee la propia empresa"
        ),
    };
    let help = say!(
        language,
        "add one to the model, or choose another scenario",
        "añada una al modelo, o elija otro escenario"
    );
    Refusal::new(message, help)
}

/// One whose walls are undisclosed is mostly a vendor's product, and no place to run anything.
pub(super) fn others_in_use(model: &Model<'_>, pool: usize, most: usize) -> Vec<usize> {
    let is_another = |it: &usize| *it != pool && !model.pools[*it].is_undisclosed();
    by_use(model).into_iter().filter(is_another).take(most).collect()
}

/// The pools that workloads are known to be on, those with the most first.
fn by_use(model: &Model<'_>) -> Vec<usize> {
    let mut counts = vec![0; model.pools.len()];
    model.links.iter().flat_map(|it| it.pools()).for_each(|pool| counts[pool] += 1);
    let used = (0..counts.len()).filter(|it| counts[*it] > 0 && Some(*it) != model.anywhere);
    let mut used = Vec::from_iter(used);
    used.sort_by_key(|it| Reverse(counts[*it]));
    used
}

fn is_of_kind(model: &Model<'_>, pool: usize, kind: Host) -> bool {
    let (has_patcher, tenancy) = (model.patcher(pool).is_some(), model.pools[pool].tenancy);
    match kind {
        Host::Provider => has_patcher || tenancy == Tenancy::Shared,
        Host::OwnFleet => !has_patcher && tenancy != Tenancy::Shared,
    }
}

fn try_on(graph: &Graph<'_>, flaw: &Flaw, pool: usize) -> Option<(ComponentId, Reach)> {
    let model = graph.model;
    let named = flaw.components.iter().filter_map(|it| model.catalogue.component_id(it));
    let component = named.min_by_key(|it| Reverse(door(model, pool, *it)))?;
    let reach = Reach::of(graph, pool, component, flaw.effect);
    let fits = is_of_kind(model, pool, flaw.at) && reach.is_entered && reach.on_hosts > 0;
    fits.then_some((component, reach))
}

/// Whether one flaw in the component reaches the hosts.
pub(crate) fn door(model: &Model<'_>, pool: usize, component: ComponentId) -> Truth {
    let routes = model.pools[pool].routes.iter();
    let doors = routes.filter(|it| it.first.is_none() && it.last == component);
    doors.map(|it| it.exists).max().unwrap_or_default()
}
