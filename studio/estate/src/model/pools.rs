//! Pools of hosts: the estate's platforms, the services that it names, and what lies beneath those.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Model;
use super::names::Names;
use crate::catalogue::{ANYWHERE, ComponentId, Route, SOME_VM, Service, UNDISCLOSED, set_door};
use crate::{
    BARE_METAL, Catalogue, Estate, Evidence, Mistake, Path, Place, Platform, Section, Tenancy,
};

#[derive(Clone, Debug)]
pub struct Pool<'a> {
    pub id: String,
    /// Its entry in the file, if it has one.
    pub platform: Option<&'a Platform>,
    pub service: Option<&'a Service>,
    pub vendor: Option<&'a str>,
    /// One; or several, if it is a service whose variants differ.
    pub stacks: Vec<&'a str>,
    pub tenancy: Tenancy,
    pub routes: Vec<Route>,
    pub beneath: Option<usize>,
    /// For the hosts that a provider rents, and that we cannot change: the pool above.
    pub rented_for: Option<usize>,
    /// The list, the position and the field at which the file first names it.
    named_at: (&'static str, usize, &'static str),
}

/// A fact about a pool that a step can rest on.
#[derive(Clone, Copy, Debug)]
pub enum Aspect {
    Tenancy,
    RunsOn,
    Door(ComponentId),
}

struct Builder<'a, 'n> {
    estate: &'a Estate,
    catalogue: &'a Catalogue,
    names: &'n mut Names<'a>,
    pools: Vec<Pool<'a>>,
    by_service: HashMap<&'a str, usize>,
    /// A service's routes are costly to work out, and many platforms may share them.
    like_service: HashMap<&'a str, (Vec<&'a str>, Vec<Route>)>,
    implied_ids: HashSet<String>,
}

/// Also returns the pool of each workload and its others, which mean nothing if a mistake was reported.
pub(super) fn resolve<'a>(
    estate: &'a Estate,
    catalogue: &'a Catalogue,
    names: &mut Names<'a>,
) -> (Vec<Pool<'a>>, Vec<(usize, Vec<usize>)>) {
    let (pools, by_service, like_service, implied_ids) = Default::default();
    let mut builder =
        Builder { estate, catalogue, names, pools, by_service, like_service, implied_ids };
    for (index, platform) in estate.platforms.iter().enumerate() {
        builder.check(platform, index);
        builder.declare(platform, index);
    }
    for (index, platform) in estate.platforms.iter().enumerate() {
        match platform.runs_on.as_deref() {
            Some(BARE_METAL) => {}
            Some(id) => {
                builder.pools[index].beneath = builder.find(id, ("platforms", index, "runs_on"))
            }
            None => builder.rent_hosts_for(index),
        }
    }
    builder.check_for_circles();
    let workloads = estate.workloads.iter().enumerate();
    let placements = workloads.map(|(index, it)| {
        let first =
            builder.find(&it.platform, ("workloads", index, "platform")).unwrap_or_default();
        let others =
            it.also_on.iter().filter_map(|id| builder.find(id, ("workloads", index, "also_on")));
        (first, Vec::from_iter(BTreeSet::from_iter(others.filter(|other| *other != first))))
    });
    let placements = placements.collect();
    (builder.pools, placements)
}

impl<'a> Builder<'a, '_> {
    fn check(&mut self, platform: &Platform, index: usize) {
        let (catalogue, path) =
            (self.catalogue, |field| Path::top("platforms").index(index).field(field));
        if let Some(id) = platform.stack.as_ref().filter(|id| catalogue.stack(id).is_none()) {
            self.names.report_any(|| catalogue.check_stack_id(id, path("stack")));
        }
        if let Some(id) = &platform.service {
            self.names.report_any(|| catalogue.check_service_id(id, path("service")));
        }
        for id in platform.doors.keys() {
            self.names
                .report_any(|| catalogue.check_component(id, Place::Key(path("doors").field(id))));
        }
        if let Some(id) = &platform.vendor {
            self.names.vendor(id, catalogue, || path("vendor"));
        }
    }

    fn declare(&mut self, platform: &'a Platform, index: usize) {
        let service = platform.service.as_ref().and_then(|id| self.catalogue.service(id));
        let stack = platform.stack.as_deref().or(service.is_none().then_some(UNDISCLOSED));
        let mut pool = self.pool(platform.id.clone(), service, stack, ("platforms", index, "id"));
        pool.platform = Some(platform);
        pool.vendor = platform.vendor.as_deref().or(pool.vendor);
        pool.tenancy = platform.tenancy.unwrap_or(pool.tenancy);
        for (id, exists) in &platform.doors {
            if let Some(component) = self.catalogue.component_id(id) {
                set_door(&mut pool.routes, component, *exists);
            }
        }
        self.pools.push(pool);
    }

    /// A `stack` takes the place of the service's own.
    fn pool(
        &mut self,
        id: String,
        service: Option<&'a Service>,
        stack: Option<&str>,
        named_at: (&'static str, usize, &'static str),
    ) -> Pool<'a> {
        let catalogue = self.catalogue;
        let (stacks, routes) = match (stack.and_then(|id| catalogue.stack(id)), service) {
            (Some(stack), _) => (vec![&*stack.id], catalogue.routes_of_stack(stack)),
            (None, Some(service)) => {
                let work_out =
                    || (catalogue.stacks_of(service), catalogue.routes_of_service(service));
                self.like_service.entry(&service.id).or_insert_with(work_out).clone()
            }
            (None, None) => Default::default(),
        };
        let vendor = service.and_then(|service| service.vendor.as_deref());
        let tenancy =
            service.and_then(|it| it.tenancy.as_ref()).map_or(Tenancy::Unknown, |it| it.is);
        let (platform, beneath, rented_for) = (None, None, None);
        Pool {
            id,
            platform,
            service,
            vendor,
            stacks,
            tenancy,
            routes,
            beneath,
            rented_for,
            named_at,
        }
    }

    /// A platform in the file comes before a service of the same name.
    fn find(&mut self, id: &str, named_at: (&'static str, usize, &'static str)) -> Option<usize> {
        let declared =
            |id| self.names.get(id).filter(|(kind, _)| *kind == Section::Platform).map(|it| it.1);
        if let Some(index) = declared(id) {
            return Some(index);
        }
        let Some(service) = self.catalogue.service(id) else {
            let help =
                "add it to `platforms`, or name a service from `mamparo-studio catalogue list`";
            let path = Path::top(named_at.0).index(named_at.1).field(named_at.2);
            self.names.report_unknown(
                id,
                &[Section::Platform],
                self.catalogue.service_names(),
                help,
                path,
            );
            return None;
        };
        if let Some(index) = declared(&service.id).or(self.by_service.get(&*service.id).copied()) {
            return Some(index);
        }
        let (index, id) = (self.pools.len(), self.unused_id(service.id.clone()));
        let pool = self.pool(id, Some(service), None, named_at);
        self.pools.push(pool);
        self.by_service.insert(&service.id, index);
        self.rent_hosts_for(index);
        Some(index)
    }

    /// What a provider rents is a pool apart: dedicating our own VMs does nothing for theirs.
    fn rent_hosts_for(&mut self, above: usize) {
        let Some(service) = self.pools[above].service else { return };
        let landlord = match &service.runs_on {
            Some(fact) if fact.is == BARE_METAL => return,
            Some(fact) => self.catalogue.service(&fact.is),
            None if self.pools[above].could_not_be_worse(self.catalogue) => return,
            None => None,
        };
        let id = format!("{}/{}", self.pools[above].id, landlord.map_or("hosts", |it| &it.id));
        let (index, id) = (self.pools.len(), self.unused_id(id));
        let stack = landlord.is_none().then_some(SOME_VM);
        let pool = self.pool(id, landlord, stack, self.pools[above].named_at);
        let vendor = pool.vendor.or(self.pools[above].vendor);
        self.pools.push(Pool { rented_for: Some(above), vendor, ..pool });
        self.pools[above].beneath = Some(index);
        self.rent_hosts_for(index);
    }

    fn unused_id(&mut self, mut id: String) -> String {
        while self.names.get(&id).is_some() || !self.implied_ids.insert(id.clone()) {
            id += "-service";
        }
        id
    }

    fn check_for_circles(&mut self) {
        // For each pool, the walk that first came to it.
        let mut walks = vec![None; self.pools.len()];
        for start in 0..self.estate.platforms.len() {
            let mut next = Some(start);
            while let Some(pool) = next.filter(|pool| walks[*pool].is_none()) {
                walks[pool] = Some(start);
                next = self.pools[pool].beneath;
            }
            let Some(again) = next.filter(|pool| walks[*pool] == Some(start)) else { continue };
            let rest =
                std::iter::successors(self.pools[again].beneath, |it| self.pools[*it].beneath);
            let circle = [again].into_iter().chain(rest.take_while(|pool| *pool != again).take(10));
            let ids: Vec<_> = circle.chain([again]).map(|pool| &*self.pools[pool].id).collect();
            let message = format!("`runs_on` goes in a circle: {}", ids.join(" -> "));
            let path = Path::top("platforms").index(again).field("runs_on");
            let help = "remove `runs_on` from the platform that is at the bottom";
            self.names.report(|_| Mistake::new(path, message, help));
        }
    }
}

impl Pool<'_> {
    pub fn name(&self) -> Option<&str> {
        let own = self.platform.and_then(|platform| platform.name.as_deref());
        own.or_else(|| self.service?.name.as_deref())
    }

    /// Whether `name` is its id, or the service that it is or is a variant of.
    pub fn goes_by(&self, name: &str) -> bool {
        let is_named = |it: &Service| {
            [&it.id].into_iter().chain(&it.aliases).chain(&it.variant_of).any(|it| it == name)
        };
        self.id == name || self.service.is_some_and(is_named)
    }

    pub fn is_undisclosed(&self) -> bool {
        self.stacks == [UNDISCLOSED]
    }

    pub(super) fn is_anywhere(&self) -> bool {
        self.platform.is_none() && self.service.is_some_and(|service| service.id == ANYWHERE)
    }

    /// It may have strangers and every door, so nothing beneath it could add to its exposure.
    fn could_not_be_worse(&self, catalogue: &Catalogue) -> bool {
        let doors = self.routes.iter().filter(|route| route.first.is_none());
        doors.count() == catalogue.components().len() && self.tenancy != Tenancy::Dedicated
    }

    pub(super) fn path(&self) -> Path {
        let (list, index, field) = self.named_at;
        Path::top(list).index(index).field(field)
    }
}

impl<'a> Model<'a> {
    /// The vendor who patches a pool's hosts. The company does, where it has built on a vendor's
    /// machines, so that vendor's word does not clear them.
    pub fn patcher(&self, pool: usize) -> Option<&'a str> {
        let this = &self.pools[pool];
        let is_ours = match this.service {
            Some(service) => service.self_managed.as_ref().is_some_and(|it| it.is),
            None => this.beneath.is_some_and(|it| {
                self.pools[it].vendor == this.vendor && self.pools[it].service.is_some()
            }),
        };
        this.vendor.filter(|_| !is_ours)
    }

    /// SHOW-THE-PATH: the estate's own evidence for a fact, or else the catalogue's.
    pub fn evidence(&self, pool: usize, aspect: Aspect) -> Vec<Evidence> {
        let Pool { platform, service, .. } = self.pools[pool];
        let door = |component: ComponentId| &self.catalogue.components()[component].id;
        let (fields, is_own): (&[&str], _) = match aspect {
            Aspect::Tenancy => (&["tenancy"], platform.is_some_and(|it| it.tenancy.is_some())),
            Aspect::RunsOn => (&["runs_on"], platform.is_some_and(|it| it.runs_on.is_some())),
            Aspect::Door(component) => (
                &["stack", "doors"],
                platform
                    .is_some_and(|it| it.stack.is_some() || it.doors.contains_key(door(component))),
            ),
        };
        let Some(service) = service.filter(|_| !is_own) else {
            let all = platform.into_iter().flat_map(|platform| &platform.evidence);
            return all
                .filter(|it| it.about.as_deref().is_none_or(|about| fields.contains(&about)))
                .cloned()
                .collect();
        };
        match aspect {
            Aspect::Tenancy => service.tenancy.iter().map(|it| it.evidence("tenancy")).collect(),
            Aspect::RunsOn => service.runs_on.iter().map(|it| it.evidence("runs_on")).collect(),
            Aspect::Door(component) => {
                let cite = |form: &Service| {
                    let stated = form.doors.get(door(component)).map(|it| it.evidence("doors"));
                    stated.or_else(|| Some(form.stack.as_ref()?.evidence("stack")))
                };
                let mut cited: Vec<_> =
                    self.catalogue.forms_of(service).into_iter().filter_map(cite).collect();
                cited.dedup_by(|one, other| one.source == other.source);
                cited
            }
        }
    }
}
