//! The six rules of `docs/studio/analysis.md`, written out for one model.

use mamparo_estate::catalogue::{Effect, Route};
use mamparo_estate::{Item, List, Model, Truth};

use super::Fact::{self, Controlled, DataRead, Down, Foothold, FootholdAbove, Host, Read, Usable};
use super::fact::Numbering;
use super::{Rule, Unlisted, Why};

struct Writer<'a> {
    model: &'a Model<'a>,
    numbering: Numbering,
    rules: Vec<Rule>,
}

pub(super) fn of(model: &Model<'_>, numbering: Numbering) -> Vec<Rule> {
    let mut writer = Writer { model, numbering, rules: Vec::new() };
    (0..model.pools.len()).for_each(|pool| writer.pool(pool));
    (0..model.links.len()).for_each(|workload| writer.workload(workload));
    for (credential, grants) in model.grants.iter().enumerate() {
        grants.iter().for_each(|item| writer.grant(Usable(credential), *item, Why::Grants));
    }
    writer.unplaced_data();
    writer.incomplete_lists();
    writer.unknown_placements();
    writer.rules
}

impl Writer<'_> {
    fn certain(&mut self, needs: &[Fact], gives: Fact, why: Why) {
        self.add(Truth::Yes, needs, gives, why);
    }

    fn add(&mut self, holds: Truth, needs: &[Fact], gives: Fact, why: Why) {
        if holds.is_possible() {
            let needs =
                [0, 1].map(|position| needs.get(position).map(|fact| self.numbering.id(*fact)));
            self.rules.push(Rule { needs, gives: self.numbering.id(gives), why, holds });
        }
    }

    fn pool(&mut self, pool: usize) {
        let this = &self.model.pools[pool];
        self.add(this.tenancy.is_shared(), &[], Foothold(pool), Why::SharedHosts);
        this.routes.iter().for_each(|route| self.breaches(pool, route));
        let Some(beneath) = this.beneath else { return };
        self.certain(&[Host(pool, Effect::Execute)], Foothold(beneath), Why::EscapedToHosts);
        for foothold in [Foothold(pool), FootholdAbove(pool)] {
            self.certain(&[foothold], FootholdAbove(beneath), Why::SameProcessors);
        }
        for effect in Effect::ALL {
            self.certain(&[Host(beneath, effect)], Host(pool, effect), Why::RunsOn);
        }
    }

    fn breaches(&mut self, pool: usize, &Route { first, last, exists }: &Route) {
        let components = self.model.catalogue.components();
        if first.is_some_and(|first| components[first].only_leaks) {
            return;
        }
        let why = Why::Breach { first: first.map(|first| first as u16), last: last as u16 };
        let effects = if components[last].only_leaks { &[Effect::Leak][..] } else { &Effect::ALL };
        for &effect in effects {
            self.add(exists, &[Foothold(pool)], Host(pool, effect), why);
            if components[first.unwrap_or(last)].spans_layers {
                self.add(exists, &[FootholdAbove(pool)], Host(pool, effect), why);
            }
        }
    }

    fn workload(&mut self, it: usize) {
        let (links, workload) = (&self.model.links[it], it as u32);
        let untrusted = self.model.estate.workloads[it].untrusted_code;
        for pool in links.pools() {
            self.add(untrusted, &[], Foothold(pool), Why::UntrustedCode { workload });
            self.certain(&[Controlled(it)], Foothold(pool), Why::ControlledTenant);
            for (effect, state) in Effect::ALL.into_iter().zip(Fact::about(Item::Workload(it))) {
                self.certain(&[Host(pool, effect)], state, Why::OnHost);
            }
        }
        self.certain(&[Controlled(it)], Read(it), Why::Controlled);
        self.certain(&[Controlled(it)], Down(it), Why::Controlled);
        links
            .depends_on
            .iter()
            .for_each(|other| self.certain(&[Down(*other)], Down(it), Why::DependsOn));
        links
            .handles
            .iter()
            .for_each(|data| self.certain(&[Read(it)], DataRead(*data), Why::Handles));
        links.holds.iter().for_each(|held| self.certain(&[Read(it)], Usable(*held), Why::Holds));
        links
            .uses
            .iter()
            .for_each(|used| self.certain(&[Controlled(it)], Usable(*used), Why::Uses));
        for credential in links.holds.iter().chain(&links.uses) {
            self.add(untrusted, &[], Usable(*credential), Why::WithinReach { workload });
        }
    }

    fn grant(&mut self, from: Fact, item: Item, why: Why) {
        match item {
            Item::Data(data) => {
                let key = self.model.keys[data].map(Usable).filter(|key| *key != from);
                match key {
                    Some(key) => self.certain(&[from, key], DataRead(data), why),
                    None => self.certain(&[from], DataRead(data), why),
                }
            }
            Item::Workload(workload) => self.certain(&[from], Controlled(workload), why),
            Item::Credential(credential) => self.certain(&[from], Usable(credential), why),
            Item::Pool(_) => {}
        }
    }

    /// UNKNOWN-IS-NOT-SAFE: nobody has said where it is.
    fn unplaced_data(&mut self) {
        let mut is_placed = vec![false; self.model.keys.len()];
        for rule in &self.rules {
            if let DataRead(data) = self.numbering.fact(rule.gives) {
                is_placed[data] = true;
            }
        }
        for data in (0..is_placed.len()).filter(|data| !is_placed[*data]) {
            self.add(Truth::Unknown, &[], DataRead(data), Why::Unplaced);
        }
    }

    /// UNKNOWN-IS-NOT-SAFE: what may run anywhere may be the neighbour of anything.
    fn unknown_placements(&mut self) {
        let pools = &self.model.pools;
        let Some(anywhere) = self.model.anywhere else { return };
        let (somewhere, own) =
            (Fact::Unlisted(Unlisted::Platform), self.numbering.id(Foothold(anywhere)));
        let footholds =
            self.rules.iter().filter(|rule| rule.gives == own && rule.why != Why::SharedHosts);
        let copies: Vec<_> =
            footholds.map(|rule| Rule { gives: self.numbering.id(somewhere), ..*rule }).collect();
        self.rules.extend(copies);
        for pool in
            (0..pools.len()).filter(|pool| *pool != anywhere && pools[*pool].rented_for.is_none())
        {
            self.add(Truth::Unknown, &[somewhere], Foothold(pool), Why::Anywhere);
            self.add(
                Truth::Unknown,
                &[FootholdAbove(anywhere)],
                FootholdAbove(pool),
                Why::Anywhere,
            );
            for effect in Effect::ALL {
                self.add(
                    Truth::Unknown,
                    &[Host(pool, effect)],
                    Host(anywhere, effect),
                    Why::Anywhere,
                );
            }
        }
    }

    /// UNKNOWN-IS-NOT-SAFE: a list that may lack something may lack anything.
    fn incomplete_lists(&mut self) {
        let (model, before) = (self.model, self.rules.len());
        let [data, credential, grant, dependency] =
            [Unlisted::Data, Unlisted::Credential, Unlisted::Grant, Unlisted::Dependency]
                .map(Fact::Unlisted);
        for (it, workload) in model.estate.workloads.iter().enumerate() {
            for &list in &workload.incomplete {
                let mut maybe = |needs: &[Fact], gives| {
                    self.add(
                        Truth::Unknown,
                        needs,
                        gives,
                        Why::Incomplete { owner: it as u32, list },
                    );
                };
                match list {
                    List::Handles => maybe(&[Read(it)], data),
                    List::Holds | List::Uses if workload.untrusted_code.is_possible() => {
                        maybe(&[], credential)
                    }
                    List::Holds => maybe(&[Read(it)], credential),
                    List::Uses => maybe(&[Controlled(it)], credential),
                    List::DependsOn => maybe(&[dependency], Down(it)),
                    List::Grants => {}
                }
            }
        }
        let credentials = model.estate.credentials.iter().enumerate();
        for (it, _) in credentials.filter(|(_, it)| !it.incomplete.is_empty()) {
            let why = Why::Incomplete { owner: it as u32, list: List::Grants };
            self.add(Truth::Unknown, &[Usable(it)], grant, why);
        }
        if self.rules.len() == before {
            return;
        }
        for item in model.items() {
            self.grant(grant, item, Why::Unlisted);
            match item {
                Item::Data(it) => self.certain(&[data], DataRead(it), Why::Unlisted),
                Item::Credential(it) => self.certain(&[credential], Usable(it), Why::Unlisted),
                Item::Workload(it) => self.certain(&[Down(it)], dependency, Why::Unlisted),
                Item::Pool(_) => {}
            }
        }
    }
}
