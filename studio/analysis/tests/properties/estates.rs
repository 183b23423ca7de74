//! Small, dense estates, in which most rules come into play.

use mamparo_analysis::{Graph, Scenario};
use mamparo_estate::catalogue::Effect;
use mamparo_estate::{
    Catalogue, Credential, Data, Estate, Item, List, Model, Platform, Sensitivity, Tenancy, Truth,
    Workload,
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::naive::{COMPONENTS, Flaw, STACKS};

pub(crate) static CATALOGUE: std::sync::LazyLock<Catalogue> =
    std::sync::LazyLock::new(Catalogue::built_in);

pub(crate) struct Dice(Xoshiro256PlusPlus);

/// A failure prints the seed and the estate.
pub(crate) fn for_each_seed(cases: u64, test: impl Fn(&mut Dice, &Estate)) {
    for seed in 0..cases {
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        let estate = dice.estate();
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&mut dice, &estate)))
            .is_err()
        {
            panic!("seed {seed}:\n{}", mamparo_estate::to_yaml(&estate).unwrap());
        }
    }
}

pub(crate) fn with_graph<T>(estate: &Estate, look: impl FnOnce(&Graph<'_>) -> T) -> T {
    look(&Graph::new(&Model::resolve(estate, &CATALOGUE).unwrap()))
}

pub(crate) fn scenario(model: &Model<'_>, flaws: &[Flaw], lost: &[String]) -> Scenario {
    let mut scenario = Scenario::default();
    for flaw in flaws {
        let pool = flaw.platform.as_ref().map(|id| match model.find(id) {
            Some(Item::Pool(pool)) => pool,
            _ => panic!("{id} is no platform"),
        });
        scenario.fail(
            pool,
            CATALOGUE.component_id(flaw.component).unwrap(),
            flaw.effect,
            flaw.certainty,
        );
    }
    lost.iter().for_each(|id| scenario.lose(model.find(id).unwrap()));
    scenario
}

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn some(&mut self, ids: &[String], odds: usize) -> Vec<String> {
        ids.iter().filter(|_| self.one_in(odds)).cloned().collect()
    }

    /// Those that most stacks have come up the most.
    pub(crate) fn component(&mut self) -> &'static str {
        match self.one_in(2) {
            true => self.pick(&["linux/net", "linux/syscall", "kvm", "firecracker", "cpu"]),
            false => self.pick(&COMPONENTS),
        }
    }

    pub(crate) fn flaw(&mut self, estate: &Estate) -> Flaw {
        Flaw {
            platform: self.one_in(4).then(|| self.pick(&estate.platforms).id),
            component: self.component(),
            effect: self.pick(&[Effect::Execute, Effect::Execute, Effect::Leak, Effect::Crash]),
            certainty: self.pick(&[Truth::Yes, Truth::Yes, Truth::Yes, Truth::Unknown, Truth::No]),
        }
    }

    pub(crate) fn flaws(&mut self, estate: &Estate) -> Vec<Flaw> {
        (0..self.below(4)).map(|_| self.flaw(estate)).collect()
    }

    pub(crate) fn lost(&mut self, estate: &Estate) -> Vec<String> {
        let ids = [
            self.pick(&estate.workloads).id,
            self.pick(&estate.credentials).id,
            self.pick(&estate.platforms).id,
        ];
        self.some(&ids, 9)
    }

    fn estate(&mut self) -> Estate {
        let [platforms, workloads, credentials, data] = [("p", 4), ("w", 6), ("c", 5), ("d", 4)]
            .map(|(letter, most)| {
                Vec::from_iter((0..=self.below(most)).map(|number| format!("{letter}{number}")))
            });
        let mut estate = Estate { mamparo: 1, ..Estate::default() };
        for (position, id) in platforms.iter().enumerate() {
            estate.platforms.push(Platform {
                id: id.clone(),
                stack: Some(self.pick(&STACKS).0.into()),
                tenancy: Some(self.pick(&[
                    Tenancy::Shared,
                    Tenancy::Dedicated,
                    Tenancy::Dedicated,
                    Tenancy::Unknown,
                ])),
                runs_on: (position > 0 && self.one_in(2))
                    .then(|| self.pick(&platforms[..position])),
                ..Platform::default()
            });
        }
        for id in &workloads {
            let lists = [List::Handles, List::Holds, List::Uses, List::DependsOn];
            estate.workloads.push(Workload {
                id: id.clone(),
                platform: self.pick(&platforms),
                also_on: self.some(&platforms, 8),
                untrusted_code: if self.one_in(5) {
                    self.pick(&[Truth::Yes, Truth::Unknown])
                } else {
                    Truth::No
                },
                handles: self.some(&data, 5),
                holds: self.some(&credentials, 4),
                uses: self.some(&credentials, 7),
                depends_on: self.some(&workloads, 6),
                incomplete: lists.into_iter().filter(|_| self.one_in(60)).collect(),
                ..Workload::default()
            });
        }
        for id in &credentials {
            let grants =
                [self.some(&data, 3), self.some(&workloads, 7), self.some(&credentials, 7)]
                    .concat();
            let incomplete = Vec::from_iter(self.one_in(60).then_some(List::Grants));
            estate.credentials.push(Credential {
                id: id.clone(),
                grants,
                incomplete,
                ..Credential::default()
            });
        }
        for id in data {
            let sensitivity = self.pick(&[
                Sensitivity::CrownJewel,
                Sensitivity::CrownJewel,
                Sensitivity::Internal,
            ]);
            let encrypted_with = self.one_in(3).then(|| self.pick(&credentials));
            estate.data.push(Data { id, sensitivity, encrypted_with, ..Data::default() });
        }
        estate
    }
}
