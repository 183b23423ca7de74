//! One item of any of an estate's lists, for code that treats them all alike.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::ANYWHERE;
use crate::{
    Actor, Advisory, Credential, Data, Estate, Evidence, Exercise, Flow, Platform, Risk, Runbook,
    Threat, Vendor, Workload, Zone,
};

/// What one of the lists is made of.
pub trait Listed: Default + Into<Entry> {
    const SECTION: Section;

    fn within(entry: &mut Entry) -> Option<&mut Self>;
}

macro_rules! sections {
    ($($kind:ident $list:ident $noun:literal),*) => {
        /// One of the lists, in the order of the file.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum Section {
            $($kind),*
        }

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum Entry {
            $($kind(Box<$kind>)),*
        }

        impl Section {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its key in the file.
            pub fn list(self) -> &'static str {
                match self { $(Self::$kind => stringify!($list)),* }
            }

            pub fn noun(self) -> &'static str {
                match self { $(Self::$kind => $noun),* }
            }

            fn default_entry(self) -> Entry {
                match self { $(Self::$kind => $kind::default().into()),* }
            }
        }

        impl Entry {
            pub fn section(&self) -> Section {
                match self { $(Self::$kind(_) => Section::$kind),* }
            }

            /// Only a flow can lack one.
            pub fn id(&self) -> Option<&str> {
                match self { $(Self::$kind(it) => Option::<&String>::from(&it.id).map(|id| &**id)),* }
            }

            pub fn set_id(&mut self, id: String) {
                match self { $(Self::$kind(it) => it.id = id.into()),* }
            }

            pub fn name(&self) -> Option<&str> {
                match self { $(Self::$kind(it) => it.name.as_deref()),* }
            }

            pub fn evidence_mut(&mut self) -> &mut Vec<Evidence> {
                match self { $(Self::$kind(it) => &mut it.evidence),* }
            }
        }

        impl Estate {
            pub fn push(&mut self, entry: Entry) {
                match entry { $(Entry::$kind(it) => self.$list.push(*it)),* }
            }

            /// What is left is the estate's name and settings.
            pub fn take_entries(&mut self) -> Vec<Entry> {
                let mut entries = Vec::new();
                $(entries.extend(std::mem::take(&mut self.$list).into_iter().map(Entry::from));)*
                entries
            }

            /// Every id, with its list and its position there.
            pub fn ids(&self) -> impl Iterator<Item = (&str, Section, usize)> {
                std::iter::empty()$(.chain(self.$list.iter().enumerate().filter_map(|(index, it)| {
                    Some((&**Option::<&String>::from(&it.id)?, Section::$kind, index))
                })))*
            }
        }

        $(
            impl From<$kind> for Entry {
                fn from(it: $kind) -> Self {
                    Self::$kind(Box::new(it))
                }
            }

            impl Listed for $kind {
                const SECTION: Section = Section::$kind;

                fn within(entry: &mut Entry) -> Option<&mut Self> {
                    if let Entry::$kind(it) = entry { Some(it) } else { None }
                }
            }
        )*
    };
}

sections! {
    Vendor vendors "vendor",
    Zone zones "zone",
    Platform platforms "platform",
    Workload workloads "workload",
    Credential credentials "credential",
    Data data "data item",
    Actor actors "actor",
    Flow flows "flow",
    Threat threats "threat",
    Advisory advisories "advisory",
    Risk risks "risk",
    Runbook runbooks "runbook",
    Exercise exercises "exercise"
}

impl Entry {
    /// One of which nothing is said but its id.
    pub fn blank(section: Section, id: &str) -> Self {
        let mut entry = section.default_entry();
        entry.set_id(id.into());
        if let Self::Workload(workload) = &mut entry {
            workload.platform = ANYWHERE.into();
        }
        entry
    }

    /// Shows `keep` every id that it names, to rewrite or refuse.
    /// Returns false if it cannot stand without one that was refused, as a flow without an end.
    pub fn retain_references(&mut self, mut keep: impl FnMut(&mut String) -> bool) -> bool {
        let options = match self {
            Self::Zone(it) => vec![&mut it.within],
            Self::Platform(it) => vec![&mut it.vendor, &mut it.runs_on],
            Self::Workload(it) => {
                if !keep(&mut it.platform) {
                    it.platform = ANYWHERE.into();
                }
                vec![&mut it.zone, &mut it.vendor]
            }
            Self::Data(it) => vec![&mut it.zone, &mut it.encrypted_with],
            Self::Actor(it) => vec![&mut it.zone],
            Self::Flow(it) => match keep(&mut it.from) && keep(&mut it.to) {
                true => vec![],
                false => return false,
            },
            _ => vec![],
        };
        for option in options {
            option.take_if(|id| !keep(id));
        }
        self.lists_mut().into_iter().for_each(|list| list.retain_mut(&mut keep));
        true
    }

    pub fn references(mut self) -> Vec<String> {
        let mut ids = Vec::new();
        self.retain_references(|id| {
            ids.push(std::mem::take(id));
            true
        });
        ids
    }

    /// Its lists of ids.
    pub fn lists_mut(&mut self) -> Vec<&mut Vec<String>> {
        match self {
            Self::Vendor(it) => vec![&mut it.sub_processors],
            Self::Workload(it) => {
                vec![
                    &mut it.handles,
                    &mut it.holds,
                    &mut it.uses,
                    &mut it.depends_on,
                    &mut it.also_on,
                ]
            }
            Self::Credential(it) => vec![&mut it.grants],
            Self::Flow(it) => vec![&mut it.data, &mut it.crosses],
            Self::Threat(it) => vec![&mut it.about],
            Self::Risk(it) => vec![&mut it.about],
            _ => vec![],
        }
    }
}
