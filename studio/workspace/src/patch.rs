//! What a person changed in an item that came from files. It outlives changes to the rest.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use mamparo_estate::{Entry, Section, Truth};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Result;

pub(crate) type Fields = Map<String, Value>;

/// Lists change by their members, so that what a file later adds to one still arrives.
#[serde_with::apply(BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patch {
    /// `null` takes a field away.
    set: BTreeMap<String, Value>,
    added: BTreeMap<String, Vec<Value>>,
    dropped: BTreeMap<String, Vec<Value>>,
}

impl Patch {
    pub(crate) fn between(before: &Fields, after: &Fields) -> Self {
        let mut patch = Self::default();
        patch.absorb(before, after);
        patch
    }

    pub(crate) fn absorb(&mut self, before: &Fields, after: &Fields) {
        for (field, old, new) in differing(before, after) {
            if !old.is_array() && !new.is_array() {
                self.set.insert(field.into(), new.clone());
                continue;
            }
            let (added, dropped) = (
                self.added.entry(field.into()).or_default(),
                self.dropped.entry(field.into()).or_default(),
            );
            let now: HashMap<_, _> = members(new).iter().zip(0..).collect();
            let taken_back: HashSet<_> = added.extract_if(.., |it| !now.contains_key(it)).collect();
            dropped.retain(|it| !now.contains_key(it));
            added.extend(lacking(new, old).cloned());
            // A member that was edited keeps its place.
            added.sort_by_cached_key(|it| now.get(it).copied());
            dropped.extend(lacking(old, new).filter(|it| !taken_back.contains(it)).cloned());
        }
    }

    /// What a person's `own` item says, to lay over `other`. A field that it leaves out says nothing;
    /// but by the format, its workload then runs no strangers' code, which settles an `unknown`.
    pub(crate) fn overlay(own: &Entry, other: &Entry) -> Result<Self> {
        let blank = Entry::blank(own.section(), own.id().unwrap_or_default());
        let (fields, mut patch) = (fields_of(own)?, Self::default());
        patch.absorb(&fields_of(&blank)?, &fields);
        if matches!(other, Entry::Workload(it) if it.untrusted_code == Truth::Unknown) {
            patch.pin("untrusted_code", &fields);
        }
        Ok(patch)
    }

    pub(crate) fn pin(&mut self, field: &str, fields: &Fields) {
        if !is_list(field) {
            self.hold(field, fields);
        }
    }

    pub(crate) fn hold(&mut self, field: &str, fields: &Fields) {
        self.set.insert(field.into(), fields.get(field).cloned().unwrap_or_default());
    }

    pub(crate) fn fields(&self) -> Vec<String> {
        let changed = self.added.iter().chain(&self.dropped).filter(|it| !it.1.is_empty());
        BTreeSet::from_iter(self.set.keys().chain(changed.map(|it| it.0)).cloned())
            .into_iter()
            .collect()
    }

    pub(crate) fn sets(&self, field: &str) -> bool {
        self.set.contains_key(field)
    }

    pub(crate) fn apply(&self, fields: &mut Fields) {
        for (field, value) in &self.set {
            match value {
                Value::Null => fields.shift_remove(field),
                value => fields.insert(field.clone(), value.clone()),
            };
        }
        for (field, added) in &self.added {
            let Value::Array(list) = fields.entry(field).or_insert(Value::Array(Vec::new())) else {
                continue;
            };
            let dropped: HashSet<_> = self.dropped.get(field).into_iter().flatten().collect();
            list.retain(|it| !dropped.contains(it));
            let present: HashSet<_> = list.iter().cloned().collect();
            list.extend(added.iter().filter(|it| !present.contains(it)).cloned());
        }
    }

    pub(crate) fn applied_to(&self, entry: &Entry) -> Result<Entry> {
        let mut fields = fields_of(entry)?;
        self.apply(&mut fields);
        entry_of(entry.section(), fields)
    }
}

/// Each field that differs, with what it was and what it is. One that is left out is `null`.
pub(crate) fn differing<'a>(
    before: &'a Fields,
    after: &'a Fields,
) -> impl Iterator<Item = (&'a str, &'a Value, &'a Value)> {
    let fields = before.keys().chain(after.keys().filter(|field| !before.contains_key(*field)));
    let values = fields.map(|field| {
        (
            &**field,
            before.get(field).unwrap_or(&Value::Null),
            after.get(field).unwrap_or(&Value::Null),
        )
    });
    values.filter(|(_, old, new)| old != new)
}

pub(crate) fn is_list(field: &str) -> bool {
    const LISTS: &str = "handles holds uses depends_on also_on incomplete grants sub_processors crosses about data aliases ground";
    LISTS.split(' ').any(|list| list == field) || is_list_of_maps(field)
}

pub(crate) fn is_list_of_maps(field: &str) -> bool {
    matches!(field, "evidence" | "claims" | "corrections" | "asked" | "statements" | "actions")
}

/// What a field means when it is left out.
pub(crate) fn unwritten(field: &str) -> Value {
    if matches!(field, "untrusted_code" | "provisional") { false.into() } else { Value::Null }
}

pub(crate) fn members(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], |it| it)
}

/// The members of `list` that `other` has not.
pub(crate) fn lacking<'a>(list: &'a Value, other: &'a Value) -> impl Iterator<Item = &'a Value> {
    let others: HashSet<_> = members(other).iter().collect();
    members(list).iter().filter(move |it| !others.contains(it))
}

pub(crate) fn fields_of(entry: &Entry) -> Result<Fields> {
    let mut tagged = serde_json::to_value(entry)?;
    Ok(serde_json::from_value(tagged[entry.section().to_string()].take())?)
}

pub(crate) fn entry_of(section: Section, fields: Fields) -> Result<Entry> {
    Ok(serde_json::from_value(Fields::from_iter([(section.to_string(), fields.into())]).into())?)
}
