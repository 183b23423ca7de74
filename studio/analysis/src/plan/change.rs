//! One change, and what it does to an estate.

use mamparo_estate::{BARE_METAL, ChangeKind, Credential, Estate, Item, Model, Platform, Tenancy};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Graph;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "PlanChange")]
pub struct Change {
    /// Its kind and what it is about. It is the key for a cost of its own.
    pub id: String,
    pub kind: ChangeKind,
    pub text: String,
    pub cost: u64,
    /// The ids of the items that it is about, with those that it changes first.
    pub about: Vec<String>,
    /// That of the first of them that has one.
    pub owner: Option<String>,
    #[serde(skip)]
    pub(crate) edit: Edit,
    #[serde(skip)]
    pub(super) choice: Option<Choice>,
}

/// Of the changes that share one, a plan has at most so many.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Choice {
    pub(super) about: (ChangeKind, String),
    pub(super) most: usize,
}

/// They are made in this order, so that a later one finds what an earlier one left.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Narrow {
        credential: usize,
        target: Item,
    },
    StopHolding {
        workload: usize,
        credential: usize,
    },
    /// Without a credential of its own, it only loses the shared one.
    Unshare {
        workload: usize,
        credential: usize,
        own: Option<Box<Credential>>,
    },
    Encrypt {
        data: usize,
        key: String,
        readers: Vec<usize>,
    },
    Move {
        workloads: Vec<usize>,
        to: Box<Platform>,
    },
    Dedicate {
        pool: usize,
    },
    /// It does nothing to a platform that another change would have made.
    Restack {
        platform: String,
        stack: String,
    },
}

impl Change {
    /// Whether one plan may have them all.
    pub fn are_compatible(changes: &[&Self]) -> bool {
        let choices = || changes.iter().filter_map(|change| change.choice.as_ref());
        choices().all(|choice| choices().filter(|other| *other == choice).count() <= choice.most)
    }

    pub(super) fn concern(&mut self, model: &Model<'_>, items: &[Item]) {
        self.about = items.iter().map(|it| model.id(*it).into()).collect();
        let mut owners = items.iter().filter_map(|it| model.owner(*it));
        self.owner = owners.find(|it| !it.trim().is_empty()).map(String::from);
    }

    fn turn(&self) -> u8 {
        match &self.edit {
            Edit::Narrow { .. } => 0,
            Edit::StopHolding { .. } => 1,
            Edit::Unshare { .. } => 2,
            Edit::Encrypt { .. } => 3,
            Edit::Move { workloads, .. } if workloads.len() > 1 => 4,
            Edit::Move { .. } => 5,
            Edit::Dedicate { .. } => 6,
            Edit::Restack { .. } => 7,
        }
    }
}

impl Edit {
    pub(super) fn items(&self, model: &Model<'_>) -> Vec<Item> {
        match self {
            Self::Narrow { credential, target } => vec![Item::Credential(*credential), *target],
            Self::StopHolding { workload, credential }
            | Self::Unshare { workload, credential, .. } => {
                vec![Item::Credential(*credential), Item::Workload(*workload)]
            }
            Self::Encrypt { data, .. } => vec![Item::Data(*data)],
            Self::Move { workloads, .. } => workloads.iter().copied().map(Item::Workload).collect(),
            Self::Dedicate { pool } => vec![Item::Pool(*pool)],
            Self::Restack { platform, .. } => Vec::from_iter(model.find(platform)),
        }
    }
}

/// The estate with these changes made, in whichever order they are given.
pub fn apply<'c>(model: &Model<'_>, changes: impl IntoIterator<Item = &'c Change>) -> Estate {
    let (mut estate, mut changes) = (model.estate.clone(), Vec::from_iter(changes));
    changes.sort_by_key(|change| (change.turn(), &change.id));
    changes.into_iter().for_each(|change| edit(&mut estate, model, &change.edit));
    estate
}

pub(super) fn analyse<T>(
    changed: &Estate,
    original: &Model<'_>,
    look: impl FnOnce(Graph<'_>) -> T,
) -> T {
    // Edits name only items of the original, and new ones whose ids were checked to be free.
    let model =
        Model::resolve(changed, original.catalogue).expect("a change leaves an estate sound");
    look(Graph::new(&model))
}

fn edit(estate: &mut Estate, model: &Model<'_>, edit: &Edit) {
    let credential_id = |credential| model.id(Item::Credential(credential));
    match edit {
        Edit::Narrow { credential, target } => {
            estate.credentials[*credential].grants.retain(|id| id != model.id(*target));
        }
        Edit::StopHolding { workload, credential } => {
            let (workload, id) = (&mut estate.workloads[*workload], credential_id(*credential));
            workload.holds.retain(|held| held != id);
            workload.uses.retain(|used| used != id);
            workload.uses.push(id.into());
        }
        Edit::Unshare { workload, credential, own } => {
            let (workload, id) = (&mut estate.workloads[*workload], credential_id(*credential));
            for list in [&mut workload.holds, &mut workload.uses] {
                let had_it = list.extract_if(.., |listed| listed == id).count() > 0;
                list.extend(own.iter().filter(|_| had_it).map(|own| own.id.clone()));
            }
            estate.credentials.extend(own.as_deref().cloned());
        }
        Edit::Encrypt { data, key, readers } => {
            let owner = estate.data[*data].owner.clone();
            estate.credentials.push(Credential { id: key.clone(), owner, ..Credential::default() });
            estate.data[*data].encrypted_with = Some(key.clone());
            readers.iter().for_each(|reader| estate.workloads[*reader].uses.push(key.clone()));
        }
        Edit::Move { workloads, to } => {
            for moved in workloads {
                let moved = &mut estate.workloads[*moved];
                (moved.platform, moved.also_on) = (to.id.clone(), Vec::new());
            }
            estate.platforms.push((**to).clone());
        }
        Edit::Dedicate { pool } => {
            let platform = declared(estate, model, *pool);
            platform.tenancy = Some(Tenancy::Dedicated);
            let is_a_tenant = model.pools[*pool].beneath.is_some() || platform.service.is_some();
            platform.runs_on = is_a_tenant.then(|| BARE_METAL.into());
            outdate(platform, &["tenancy", "runs_on"]);
        }
        Edit::Restack { platform, stack } => {
            if let Some(platform) = estate.platforms.iter_mut().find(|it| it.id == *platform) {
                (platform.stack, platform.doors) = (Some(stack.clone()), Default::default());
                outdate(platform, &["stack", "doors"]);
            }
        }
    }
}

/// Evidence for the old value is no evidence for the new.
fn outdate(platform: &mut Platform, fields: &[&str]) {
    platform.evidence.retain(|it| it.about.as_deref().is_none_or(|about| !fields.contains(&about)));
}

/// A service that the estate only names gets an entry, under the id that its pool had.
fn declared<'e>(estate: &'e mut Estate, model: &Model<'_>, pool: usize) -> &'e mut Platform {
    let this = &model.pools[pool];
    if this.platform.is_some() {
        return &mut estate.platforms[pool];
    }
    let links = estate.workloads.iter_mut().zip(&model.estate.workloads).zip(&model.links);
    for ((workload, _), _) in
        links.filter(|((now, was), links)| links.pool == pool && now.platform == was.platform)
    {
        workload.platform.clone_from(&this.id);
    }
    let others = estate.workloads.iter_mut().flat_map(|it| &mut it.also_on);
    others
        .filter(|id| model.find(id) == Some(Item::Pool(pool)))
        .for_each(|id| id.clone_from(&this.id));
    let above = estate.platforms.iter_mut().zip(&model.pools).take(model.estate.platforms.len());
    for (platform, _) in above.filter(|(it, was)| {
        was.beneath == Some(pool) && it.runs_on.as_ref().is_some_and(|on| on != BARE_METAL)
    }) {
        platform.runs_on = Some(this.id.clone());
    }
    let service = this.service.map(|service| service.id.clone());
    estate.platforms.push_mut(Platform { id: this.id.clone(), service, ..Platform::default() })
}
