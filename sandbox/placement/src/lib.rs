//! Which projects may share a host, and which host a session gets. No I/O.
//!
//! KEPT-APART: a host remembers every project that it has run until it is rebuilt, as a tenant who
//! escaped may have stayed, and one who has left may have left something behind.

use std::collections::BTreeSet;

use mamparo_protocol::Project;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    #[default]
    Shared,
    /// Its hosts run no other team.
    Dedicated,
    /// Nor any other project that runs untrusted code.
    Sensitive,
}

/// A project, as the configuration had it when it was placed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tenant {
    pub project: Project,
    pub class: Class,
    pub untrusted_code: bool,
}

pub struct Candidate<'a> {
    /// Since it was last rebuilt.
    pub tenants: &'a BTreeSet<Tenant>,
    /// No shared project goes there.
    pub is_reserved: bool,
    /// It answers, and is neither cordoned nor contained.
    pub is_open: bool,
    pub has_room: bool,
    /// Of its memory, in thousandths.
    pub load: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Every host would break a rule.
    NoneFit,
    NoneOpen,
}

impl Class {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Dedicated => "dedicated",
            Self::Sensitive => "sensitive",
        }
    }
}

impl Tenant {
    fn bars(&self, other: &Self) -> bool {
        let is_stranger = other.project.team() != self.project.team();
        match self.class {
            _ if other.project == self.project => false,
            Class::Shared => false,
            Class::Dedicated => is_stranger,
            Class::Sensitive => is_stranger || other.untrusted_code,
        }
    }
}

impl Candidate<'_> {
    fn fits(&self, tenant: &Tenant) -> bool {
        let is_barred = self.tenants.iter().any(|it| it.bars(tenant) || tenant.bars(it));
        !(is_barred || self.is_reserved && tenant.class == Class::Shared)
    }

    /// What it would cost the others to put the tenant here.
    fn cost(&self, tenant: &Tenant) -> u8 {
        let claim = self.tenants.iter().map(|it| it.class).max().unwrap_or_default();
        match claim.cmp(&tenant.class) {
            std::cmp::Ordering::Equal => 0,
            std::cmp::Ordering::Greater => 1,
            std::cmp::Ordering::Less if self.is_reserved => 2,
            std::cmp::Ordering::Less => 3,
        }
    }
}

/// A position in `hosts`. One that seems full is still tried last, as only it can be sure.
pub fn choose(hosts: &[Candidate<'_>], tenant: &Tenant) -> Result<usize, Refusal> {
    let mut fit = hosts.iter().enumerate().filter(|(_, host)| host.fits(tenant)).peekable();
    if fit.peek().is_none() && !hosts.is_empty() {
        return Err(Refusal::NoneFit);
    }
    let open = fit.filter(|(_, host)| host.is_open);
    let best = open.min_by_key(|(_, host)| (!host.has_room, host.cost(tenant), host.load));
    best.map(|(position, _)| position).ok_or(Refusal::NoneOpen)
}

#[cfg(test)]
mod tests;
