//! An estate with every id checked and numbered, and every platform's doors worked out.

mod checks;
mod names;
mod pools;

pub(crate) use checks::{check_frequency, check_id};
use names::Names;
pub use pools::{Aspect, Pool};
use serde::Serialize;

use crate::{Catalogue, Estate, Mistake, Path, Section, Sensitivity, Vendor};

/// Each holds a position in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Item {
    Pool(usize),
    Workload(usize),
    Credential(usize),
    Data(usize),
}

/// A workload's fields, as positions.
#[derive(Debug)]
pub struct Links {
    /// The one that it is listed under.
    pub pool: usize,
    pub also_on: Vec<usize>,
    pub handles: Vec<usize>,
    pub holds: Vec<usize>,
    pub uses: Vec<usize>,
    pub depends_on: Vec<usize>,
}

impl Links {
    pub fn pools(&self) -> impl Iterator<Item = usize> {
        [self.pool].into_iter().chain(self.also_on.iter().copied())
    }

    /// Whether an attacker gains any data or secret by it.
    pub fn has_anything(&self) -> bool {
        [&self.handles, &self.holds, &self.uses].iter().any(|it| !it.is_empty())
    }
}

pub struct Model<'a> {
    pub estate: &'a Estate,
    pub catalogue: &'a Catalogue,
    /// The estate's platforms in their order, then the services in use and what lies beneath them.
    pub pools: Vec<Pool<'a>>,
    /// The pool that stands for wherever the workloads with `platform: unknown` are.
    pub anywhere: Option<usize>,
    /// For each workload.
    pub links: Vec<Links>,
    /// For each credential.
    pub grants: Vec<Vec<Item>>,
    /// For each item of data, the credential that it is encrypted with.
    pub keys: Vec<Option<usize>>,
    names: Names<'a>,
}

impl<'a> Model<'a> {
    /// `catalogue` must have the estate's own additions in it.
    pub fn resolve(estate: &'a Estate, catalogue: &'a Catalogue) -> Result<Self, Vec<Mistake>> {
        Self::resolve_despite(estate, catalogue, &[])
    }

    /// For a file that was only partly read: naming one of `lost_ids` is not reported again.
    pub fn resolve_despite(
        estate: &'a Estate,
        catalogue: &'a Catalogue,
        lost_ids: &'a [String],
    ) -> Result<Self, Vec<Mistake>> {
        let mut names = Names::declare(estate, lost_ids);
        let (pools, placements) = pools::resolve(estate, catalogue, &mut names);

        let links = estate.workloads.iter().zip(placements).enumerate().map(
            |(index, (workload, (pool, also_on)))| {
                let mut list = |field, ids, kind| {
                    let path = || Path::top("workloads").index(index).field(field);
                    names
                        .list(ids, &[kind], path)
                        .into_iter()
                        .map(|(_, position)| position)
                        .collect()
                };
                Links {
                    pool,
                    also_on,
                    handles: list("handles", &workload.handles, Section::Data),
                    holds: list("holds", &workload.holds, Section::Credential),
                    uses: list("uses", &workload.uses, Section::Credential),
                    depends_on: list("depends_on", &workload.depends_on, Section::Workload),
                }
            },
        );
        let links = links.collect();

        let grants = estate.credentials.iter().enumerate().map(|(index, credential)| {
            let path = || Path::top("credentials").index(index).field("grants");
            let kinds = [Section::Data, Section::Workload, Section::Credential];
            names.list(&credential.grants, &kinds, path).into_iter().filter_map(as_item).collect()
        });
        let grants = grants.collect();

        let keys = estate.data.iter().enumerate().map(|(index, data)| {
            let path = || Path::top("data").index(index).field("encrypted_with");
            Some(names.one(data.encrypted_with.as_ref()?, &[Section::Credential], path)?.1)
        });
        let keys = keys.collect();

        checks::check_the_rest(estate, catalogue, &mut names);
        if names.is_sound() {
            let anywhere = pools.iter().position(Pool::is_anywhere);
            return Ok(Self { estate, catalogue, pools, anywhere, links, grants, keys, names });
        }
        Err(names.mistakes)
    }

    /// Whether each id is well formed and unique, whatever it names.
    pub fn check_ids(estate: &Estate) -> Vec<Mistake> {
        Names::declare(estate, &[]).mistakes
    }

    pub fn find(&self, id: &str) -> Option<Item> {
        let service = self.catalogue.service(id).map_or(id, |service| &service.id);
        let in_use = || self.pools.iter().position(|pool| pool.id == id || pool.id == service);
        self.names.get(id).and_then(as_item).or_else(|| in_use().map(Item::Pool))
    }

    /// Whether a new item would clash with one in the file. Pools that the file only implies have
    /// to be checked apart.
    pub fn is_declared(&self, id: &str) -> bool {
        self.section_of(id).is_some()
    }

    pub fn section_of(&self, id: &str) -> Option<Section> {
        self.names.get(id).map(|(section, _)| section)
    }

    pub fn id(&self, item: Item) -> &str {
        match item {
            Item::Pool(index) => &self.pools[index].id,
            Item::Workload(index) => &self.estate.workloads[index].id,
            Item::Credential(index) => &self.estate.credentials[index].id,
            Item::Data(index) => &self.estate.data[index].id,
        }
    }

    /// Its id, if it has no name.
    pub fn name(&self, item: Item) -> &str {
        let name = match item {
            Item::Pool(index) => match self.pools[index].platform {
                Some(platform) => platform.name.as_deref(),
                // After a comma, the catalogue describes a service in English.
                None => self.pools[index].name().and_then(|it| it.split(',').next()),
            },
            Item::Workload(index) => self.estate.workloads[index].name.as_deref(),
            Item::Credential(index) => self.estate.credentials[index].name.as_deref(),
            Item::Data(index) => self.estate.data[index].name.as_deref(),
        };
        name.filter(|it| !it.trim().is_empty()).unwrap_or_else(|| self.id(item))
    }

    pub fn owner(&self, item: Item) -> Option<&'a str> {
        match item {
            Item::Pool(index) => self.pools[index].platform?.owner.as_deref(),
            Item::Workload(index) => self.estate.workloads[index].owner.as_deref(),
            Item::Credential(index) => self.estate.credentials[index].owner.as_deref(),
            Item::Data(index) => self.estate.data[index].owner.as_deref(),
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Item> + use<> {
        let pools = (0..self.pools.len()).map(Item::Pool);
        pools
            .chain((0..self.links.len()).map(Item::Workload))
            .chain((0..self.grants.len()).map(Item::Credential))
            .chain((0..self.keys.len()).map(Item::Data))
    }

    /// Where it is written. For a service, that is the first place that names it.
    pub fn path(&self, item: Item) -> Path {
        match item {
            Item::Pool(index) => self.pools[index].path(),
            Item::Workload(index) => Path::top("workloads").index(index),
            Item::Credential(index) => Path::top("credentials").index(index),
            Item::Data(index) => Path::top("data").index(index),
        }
    }

    pub fn data_at_least(&self, level: Sensitivity) -> Vec<usize> {
        let all = 0..self.keys.len();
        all.filter(|data| self.estate.data[*data].sensitivity >= level).collect()
    }

    pub fn crown_jewels(&self) -> Vec<usize> {
        self.data_at_least(Sensitivity::CrownJewel)
    }

    pub fn is_crown_jewel(&self, data: usize) -> bool {
        self.estate.data[data].sensitivity == Sensitivity::CrownJewel
    }

    /// Those that a workload has in its memory.
    pub fn crown_jewels_in(&self, workload: usize) -> impl Iterator<Item = usize> {
        self.links[workload].handles.iter().copied().filter(|data| self.is_crown_jewel(*data))
    }

    /// The estate's own entry.
    pub fn vendor(&self, id: &str) -> Option<&'a Vendor> {
        let (kind, index) = self.names.get(id)?;
        (kind == Section::Vendor).then(|| &self.estate.vendors[index])
    }

    pub fn vendor_name(&self, id: &'a str) -> &'a str {
        let own = self.vendor(id).and_then(|vendor| vendor.name.as_deref());
        own.or_else(|| self.catalogue.vendor(id)?.name.as_deref()).unwrap_or(id)
    }
}

fn as_item((kind, position): (Section, usize)) -> Option<Item> {
    match kind {
        Section::Platform => Some(Item::Pool(position)),
        Section::Workload => Some(Item::Workload(position)),
        Section::Credential => Some(Item::Credential(position)),
        Section::Data => Some(Item::Data(position)),
        _ => None,
    }
}
