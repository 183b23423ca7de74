//! The changes that could be made without taking from a workload what it is known to need.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use mamparo_estate::{
    ChangeKind, Cost, Credential, Item, Language, Model, PER_WORKLOAD, Platform, Tenancy,
};

use super::change::{Change, Choice, Edit};
use super::needs::Needs;
use crate::engine::Fact;
use crate::platforms::stack_name;
use crate::words::say;
use crate::{Graph, some_in};

/// For a new pool whose workloads come from a provider's stack, which is not ours to copy.
const STACK_FOR_OUR_CODE: &str = "container";
const STACK_FOR_STRANGERS: &str = "firecracker";

struct Offers<'a> {
    graph: &'a Graph<'a>,
    model: &'a Model<'a>,
    language: Language,
    costs: BTreeMap<&'a str, Cost>,
    unused_costs: BTreeSet<&'a str>,
    /// For each fact, whether it helps to read a crown jewel; and whether with no further flaw.
    helps_to_read_jewel: Vec<bool>,
    gives_jewel: Vec<bool>,
    needs: Needs,
    /// For each credential, the workloads that hold or use it.
    carriers: Vec<Vec<usize>>,
    /// For each item, the credentials that grant it.
    granters: BTreeMap<Item, Vec<usize>>,
    handled: HashSet<usize>,
    taken_ids: HashSet<String>,
    changes: Vec<Change>,
}

/// Also returns the keys of the costs that name no change on offer.
pub(super) fn of(
    graph: &Graph<'_>,
    language: Language,
    costs: &BTreeMap<String, Cost>,
) -> (Vec<Change>, Vec<String>) {
    let model = graph.model;
    let jewels = model.crown_jewels().into_iter().map(Fact::DataRead);
    let costs: BTreeMap<_, _> =
        model.estate.costs.iter().chain(costs).map(|(key, cost)| (&**key, *cost)).collect();
    let mut offers = Offers {
        graph,
        model,
        language,
        unused_costs: costs.keys().copied().filter(|key| key.contains(':')).collect(),
        costs,
        helps_to_read_jewel: graph.leading_to(jewels.clone(), |_| true),
        gives_jewel: graph.leading_to(jewels, |rule| rule.why.follows_a_list()),
        needs: Needs::of(model),
        carriers: vec![Vec::new(); model.grants.len()],
        granters: BTreeMap::new(),
        handled: model.links.iter().flat_map(|links| links.handles.iter().copied()).collect(),
        taken_ids: model.pools.iter().map(|pool| pool.id.clone()).collect(),
        changes: Vec::new(),
    };
    let mut tenants = vec![Vec::new(); model.pools.len()];
    for (workload, links) in model.links.iter().enumerate() {
        links.pools().for_each(|pool| tenants[pool].push(workload));
        BTreeSet::from_iter(links.holds.iter().chain(&links.uses))
            .into_iter()
            .for_each(|it| offers.carriers[*it].push(workload));
    }
    for (credential, grants) in model.grants.iter().enumerate() {
        grants.iter().for_each(|item| offers.granters.entry(*item).or_default().push(credential));
    }
    for credential in 0..model.grants.len() {
        offers.narrow(credential);
        offers.unshare(credential);
        offers.move_secret(credential);
    }
    model.crown_jewels().into_iter().for_each(|data| offers.encrypt(data));
    let loads = loads(model);
    let bases: HashSet<_> = model.pools.iter().filter_map(|pool| pool.beneath).collect();
    for (pool, tenants) in tenants.iter().enumerate() {
        offers.dedicate(pool, loads[pool]);
        // A move takes a workload off all its platforms, so it is offered once.
        let listed = tenants.iter().copied().filter(|it| model.links[*it].pool == pool);
        offers.split(pool, &Vec::from_iter(listed));
        if let Some(platform) =
            model.pools[pool].platform.filter(|it| it.service.is_none() && !bases.contains(&pool))
        {
            offers.restack(platform, tenants.len());
        }
    }
    (offers.changes, offers.unused_costs.into_iter().map(String::from).collect())
}

/// For each pool, the workloads that move if it does: its own, and those of the pools above it.
fn loads(model: &Model<'_>) -> Vec<usize> {
    let mut loads = vec![0; model.pools.len()];
    for pool in model.links.iter().flat_map(|links| links.pools()) {
        let layers = std::iter::successors(Some(pool), |pool| model.pools[*pool].beneath);
        layers.for_each(|pool| loads[pool] += 1);
    }
    loads
}

impl Offers<'_> {
    fn offer(
        &mut self,
        kind: ChangeKind,
        about: &[&str],
        workloads: usize,
        text: String,
        edit: Edit,
    ) {
        let id = [&[kind.key()], about].concat().join(":");
        self.unused_costs.remove(&*id);
        let amount = |key, default| match self.costs.get(key) {
            Some(Cost::Never) => None,
            Some(Cost::Amount(amount)) => Some(*amount),
            None => default,
        };
        let moving = amount(PER_WORKLOAD.0, Some(PER_WORKLOAD.1)).unwrap_or(0) * workloads as u64;
        let usual = amount(kind.key(), Some(kind.default_cost())).map(|base| base + moving);
        if let Some(cost) = amount(&id, usual) {
            let (items, (about, owner, choice)) = (edit.items(self.model), Default::default());
            let change = Change { id, kind, text, cost, about, owner, edit, choice };
            self.changes.push_mut(change).concern(self.model, &items);
        }
    }

    fn matters(&self, item: Item) -> bool {
        Fact::about(item).any(|fact| self.helps_to_read_jewel[self.graph.id(fact) as usize])
    }

    fn is_untrusted(&self, workload: usize) -> bool {
        self.model.estate.workloads[workload].untrusted_code.is_possible()
    }

    /// Of the changes that were offered since there were `since`, a plan may have at most `most`.
    fn limit(&mut self, since: usize, about: &str, most: usize) {
        for change in &mut self.changes[since..] {
            change.choice = Some(Choice { about: (change.kind, about.into()), most });
        }
    }

    fn new_id(&mut self, stem: &str, ending: &str) -> String {
        let stem = &stem[..stem.floor_char_boundary(150)];
        let ids = (1..).map(|count| {
            if count == 1 { format!("{stem}-{ending}") } else { format!("{stem}-{ending}-{count}") }
        });
        let is_free =
            |id: &String| !self.model.is_declared(id) && self.model.catalogue.service(id).is_none();
        ids.filter(is_free).find(|id| self.taken_ids.insert(id.clone())).unwrap_or_default()
    }

    /// A credential keeps a grant, and data keeps a way to be fetched.
    fn narrow(&mut self, credential: usize) {
        let (model, grants, since) =
            (self.model, &self.model.grants[credential], self.changes.len());
        let id = model.id(Item::Credential(credential));
        for &target in grants.iter().filter(|_| grants.len() > 1) {
            let is_only_way = matches!(target, Item::Data(data) if !self.handled.contains(&data))
                && self.keeper_of(target) == Some(credential);
            if !self.matters(target) || self.needs.has_grant(credential, target) || is_only_way {
                continue;
            }
            let mut text = say!(
                self.language,
                "Take {} out of what {id} grants",
                "Retirar a {id} el acceso a {}",
                model.id(target)
            );
            if matches!(target, Item::Workload(_)) && self.granters[&target].len() == 1 {
                text += self.language.pick(
                    ", and manage it with a credential that no workload holds",
                    " y gestionar ese sistema con una credencial que ningún otro guarde",
                );
            }
            self.offer(
                ChangeKind::NarrowGrant,
                &[id, model.id(target)],
                0,
                text,
                Edit::Narrow { credential, target },
            );
        }
        if self.changes.len() - since == grants.len() {
            self.limit(since, id, grants.len().saturating_sub(1));
        }
    }

    /// Of the credentials that grant an item, the one that is most plainly meant for it.
    fn keeper_of(&self, item: Item) -> Option<usize> {
        let rank =
            |it: &usize| (self.model.grants[*it].len(), self.model.id(Item::Credential(*it)));
        self.granters[&item].iter().copied().min_by_key(rank)
    }

    /// It stays with at least one workload that runs our own code, if one has it.
    fn unshare(&mut self, credential: usize) {
        let (item, carriers) = (Item::Credential(credential), self.carriers[credential].clone());
        let (untrusted, trusted): (Vec<_>, Vec<_>) =
            carriers.into_iter().partition(|it| self.is_untrusted(*it));
        if !self.matters(item) {
            return;
        }
        // A key is no use in part, so only strangers' code loses one.
        let is_key = self.model.keys.contains(&Some(credential));
        untrusted.into_iter().for_each(|workload| self.take_from(workload, credential, is_key));
        if trusted.len() > 1 && !is_key {
            let since = self.changes.len();
            trusted.iter().for_each(|workload| self.take_from(*workload, credential, false));
            if self.changes.len() - since == trusted.len() {
                self.limit(since, self.model.id(item), trusted.len() - 1);
            }
        }
    }

    fn take_from(&mut self, workload: usize, credential: usize, is_key: bool) {
        let (model, grants) = (self.model, &self.model.grants[credential]);
        let kept: Vec<_> = grants
            .iter()
            .filter(|it| !self.matters(**it) || self.needs.has(workload, **it))
            .collect();
        if kept.len() == grants.len() && !is_key {
            return;
        }
        let about = [model.id(Item::Credential(credential)), model.id(Item::Workload(workload))];
        let own = (!kept.is_empty()).then(|| {
            let (id, shared) =
                (self.new_id(&about.join("-for-"), "alone"), &model.estate.credentials[credential]);
            let grants = kept.iter().map(|grant| model.id(**grant).into()).collect();
            let (owner, lifetime) = (shared.owner.clone(), shared.lifetime.clone());
            Box::new(Credential { id, owner, grants, lifetime, ..Credential::default() })
        });
        let text = match &own {
            Some(own) => say!(
                self.language,
                "In place of {}, give {} a credential for only {}",
                "En lugar de {}, dar a {} una credencial solo para {}",
                about[0],
                about[1],
                some_in(self.language, &own.grants)
            ),
            None => {
                say!(self.language, "Take {} away from {}", "Retirar {} de {}", about[0], about[1])
            }
        };
        self.offer(
            ChangeKind::SplitCredential,
            &about,
            0,
            text,
            Edit::Unshare { workload, credential, own },
        );
    }

    fn move_secret(&mut self, credential: usize) {
        let model = self.model;
        for workload in self.carriers[credential].clone() {
            if model.links[workload].holds.contains(&credential) && !self.is_untrusted(workload) {
                let about =
                    [model.id(Item::Credential(credential)), model.id(Item::Workload(workload))];
                let text = say!(
                    self.language,
                    "Move {} off the hosts of {}, into a key service that it calls",
                    "Sacar {} de los servidores de {} y llevarla a un servicio de claves",
                    about[0],
                    about[1]
                );
                self.offer(
                    ChangeKind::MoveSecret,
                    &about,
                    0,
                    text,
                    Edit::StopHolding { workload, credential },
                );
            }
        }
    }

    /// Whoever handles it, or can fetch it, must be able to use its key.
    fn encrypt(&mut self, data: usize) {
        let (readers, is_stored) =
            (self.needs.readers[data].clone(), self.granters.contains_key(&Item::Data(data)));
        if self.model.keys[data].is_some() || !is_stored || readers.is_empty() {
            return;
        }
        let (model, id) = (self.model, self.model.id(Item::Data(data)));
        let names =
            some_in(self.language, readers.iter().map(|reader| model.id(Item::Workload(*reader))));
        let text = say!(
            self.language,
            "Encrypt {id} with a key that stays in a key service, for use by {names}",
            "Cifrar {id} con una clave que no salga de un servicio de claves, para uso de {names}"
        );
        let edit = Edit::Encrypt {
            data,
            key: self.new_id(id, "key"),
            readers: readers.into_iter().collect(),
        };
        self.offer(ChangeKind::Encrypt, &[id], 0, text, edit);
    }

    /// A service must have that option; or be a cluster of our own, on a service that has.
    fn dedicate(&mut self, pool: usize, workloads: usize) {
        let (pools, this) = (&self.model.pools, &self.model.pools[pool]);
        let option = |pool: usize| pools[pool].service?.single_tenant.as_ref();
        let option = option(pool)
            .or_else(|| option(this.beneath.filter(|_| this.tenancy == Tenancy::Dedicated)?));
        let is_ours_already = this.tenancy == Tenancy::Dedicated && this.beneath.is_none();
        if this.rented_for.is_some()
            || is_ours_already
            || this.service.is_some() && option.is_none()
        {
            return;
        }
        let how = match (option, this.beneath) {
            (Some(option), _) => format!(": {}", option.is),
            _ if this.is_undisclosed() || this.vendor.is_some() => {
                say!(self.language, ", if its provider offers that", ", si su proveedor las ofrece")
            }
            (None, Some(beneath)) => say!(
                self.language,
                ", which means leaving {}",
                ", lo que supone dejar {}",
                pools[beneath].id
            ),
            (None, None) => String::new(),
        };
        let text = say!(
            self.language,
            "Put {} on hardware that no stranger shares{how}",
            "Llevar {} a máquinas de uso exclusivo{how}",
            this.id
        );
        self.offer(
            ChangeKind::DedicatedHosts,
            &[&this.id],
            workloads,
            text,
            Edit::Dedicate { pool },
        );
    }

    /// Each workload alone, all those that run strangers' code, or all those that lead to a jewel.
    fn split(&mut self, pool: usize, tenants: &[usize]) {
        let model = self.model;
        let (untrusted, mut sensitive): (Vec<usize>, Vec<usize>) =
            tenants.iter().partition(|it| self.is_untrusted(**it));
        sensitive.retain(|it| self.gives_jewel[self.graph.id(Fact::Controlled(*it)) as usize]);
        for &workload in tenants {
            self.move_out(pool, vec![workload], model.id(Item::Workload(workload)));
        }
        for group in [untrusted, sensitive].into_iter().filter(|group| group.len() > 1) {
            self.move_out(pool, group, &model.pools[pool].id);
        }
    }

    fn move_out(&mut self, pool: usize, workloads: Vec<usize>, about: &str) {
        let (model, from, count) = (self.model, &self.model.pools[pool], workloads.len());
        let (kind, stack, ending) = match self.is_untrusted(workloads[0]) {
            true => (ChangeKind::MoveUntrustedCode, STACK_FOR_STRANGERS, "sandboxes"),
            false => (ChangeKind::SplitPool, STACK_FOR_OUR_CODE, "hosts"),
        };
        let copied = from.platform.filter(|it| it.service.is_none() && !from.is_undisclosed());
        let to = Platform {
            id: self.new_id(about, ending),
            stack: copied.map_or(Some(stack.into()), |it| it.stack.clone()),
            doors: copied.map(|it| it.doors.clone()).unwrap_or_default(),
            tenancy: Some(Tenancy::Dedicated),
            ..Platform::default()
        };
        let names = some_in(
            self.language,
            workloads.iter().map(|workload| model.id(Item::Workload(*workload))),
        );
        let text = say!(
            self.language,
            "Move {names} from {} to new dedicated hosts, {}",
            "Trasladar {names} de {} a servidores nuevos de uso exclusivo, {}",
            from.id,
            to.id
        );
        if kind == ChangeKind::MoveUntrustedCode {
            let (since, moved) =
                (self.changes.len(), workloads.iter().copied().map(Item::Workload));
            self.restack(&to, count);
            // Their platform is not in the estate yet.
            let moved = Vec::from_iter(moved);
            self.changes[since..].iter_mut().for_each(|it| it.concern(model, &moved));
        }
        self.offer(kind, &[about], count, text, Edit::Move { workloads, to: to.into() });
    }

    fn restack(&mut self, platform: &Platform, workloads: usize) {
        let (stacks, since) = (self.model.catalogue.stacks(), self.changes.len());
        for stack in stacks.filter(|it| it.can_adopt && platform.stack.as_ref() != Some(&it.id)) {
            let text = say!(
                self.language,
                "Change the stack of {} to {}: {}",
                "Cambiar el aislamiento de {} a {}: {}",
                platform.id,
                stack.id,
                stack_name(stack, self.language)
            );
            let edit = Edit::Restack { platform: platform.id.clone(), stack: stack.id.clone() };
            self.offer(ChangeKind::ChangeStack, &[&platform.id, &stack.id], workloads, text, edit);
        }
        self.limit(since, &platform.id, 1);
    }
}
