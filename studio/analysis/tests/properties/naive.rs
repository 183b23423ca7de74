//! The rules as plainly as they can be put. It shares no code and no table with the engine.

use std::collections::BTreeSet;

use mamparo_analysis::State::{self, *};
use mamparo_estate::catalogue::Effect;
use mamparo_estate::{Estate, List, Platform, Tenancy, Truth};

pub(crate) const COMPONENTS: [&str; 16] = [
    "container-runtime",
    "linux/syscall",
    "linux/net",
    "linux/remote",
    "v8",
    "wasm-runtime",
    "gvisor",
    "kvm",
    "firecracker",
    "qemu",
    "mamparo-node",
    "mamparo-gateway",
    "xen",
    "hyper-v",
    "nitro",
    "cpu",
];

/// Each with its doors, its unknown doors, and the first and second flaws of its chains.
#[rustfmt::skip]
pub(crate) const STACKS: [(&str, [&str; 4]); 11] = [
    ("container", ["container-runtime linux/syscall linux/net linux/remote", "", "", ""]),
    ("v8-isolate", ["v8", "linux/remote", "", ""]),
    ("wasm", ["wasm-runtime", "linux/remote", "", ""]),
    ("gvisor", ["linux/remote", "linux/net", "gvisor", "linux/syscall linux/net"]),
    ("firecracker", ["kvm linux/net linux/remote", "", "firecracker", "linux/syscall"]),
    ("qemu-kvm", ["kvm qemu linux/net linux/remote", "", "", ""]),
    ("mamparo", ["kvm mamparo-node linux/remote", "", "firecracker mamparo-gateway", "linux/syscall linux/net"]),
    ("xen", ["xen linux/net linux/remote", "", "", ""]),
    ("hyper-v", ["hyper-v", "", "", ""]),
    ("nitro", ["nitro", "kvm", "", ""]),
    ("undisclosed", ["", "*", "", ""]),
];

#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub(crate) platform: Option<String>,
    pub(crate) component: &'static str,
    pub(crate) effect: Effect,
    pub(crate) certainty: Truth,
}

pub(crate) type Facts<'a> = BTreeSet<(&'a str, u8)>;

/// An estate in which every unknown is taken as `assumed`.
pub(crate) struct World<'a> {
    pub(crate) estate: &'a Estate,
    pub(crate) flaws: &'a [Flaw],
    pub(crate) assumed: bool,
}

impl Flaw {
    pub(crate) fn everywhere(component: &str) -> Self {
        // No stack here has these for a door, so they open only the undisclosed one.
        let mut all = COMPONENTS.into_iter().chain(["google-vmm", "vmware", "other"]);
        let component = all.find(|it| *it == component).unwrap();
        Self { platform: None, component, effect: Effect::Execute, certainty: Truth::Yes }
    }
}

impl<'a> World<'a> {
    pub(crate) fn solve(&self, lost: &'a [String]) -> Facts<'a> {
        let states = |id: &str| match &id[..1] {
            "p" => vec![Execute, Leak, Crash],
            "w" => vec![Control],
            _ => vec![Usable],
        };
        let mut facts: Facts<'_> =
            lost.iter().flat_map(|id| states(id).into_iter().map(|it| (&**id, it as u8))).collect();
        loop {
            let count = facts.len();
            facts.extend(self.one_step_from(&facts));
            if facts.len() == count {
                return facts;
            }
        }
    }

    fn holds(&self, truth: Truth) -> bool {
        truth == Truth::Yes || truth == Truth::Unknown && self.assumed
    }

    fn has_failed(&self, platform: &Platform, component: &str, effect: Effect) -> bool {
        [effect, Effect::Execute].into_iter().any(|effect| {
            let latest = |place: Option<&String>| {
                self.flaws.iter().rfind(|it| {
                    (it.platform.as_ref(), it.component, it.effect) == (place, component, effect)
                })
            };
            latest(Some(&platform.id))
                .or(latest(None))
                .is_some_and(|flaw| self.holds(flaw.certainty))
        })
    }

    fn is_breached(&self, platform: &Platform, effect: Effect) -> bool {
        let [doors, unknown, first, then] =
            STACKS.iter().find(|it| Some(it.0) == platform.stack.as_deref()).unwrap().1;
        let any = |list: &str, effect| match list {
            "*" => self
                .flaws
                .iter()
                .any(|it| it.component != "cpu" && self.has_failed(platform, it.component, effect)),
            _ => list.split(' ').any(|component| self.has_failed(platform, component, effect)),
        };
        any(doors, effect)
            || self.assumed && any(unknown, effect)
            || any(first, Effect::Execute) && any(then, effect)
    }

    pub(crate) fn one_step_from(&self, facts: &Facts<'_>) -> Facts<'a> {
        let (estate, mut new) = (self.estate, Facts::new());
        let has = |id: &str, state: State| facts.contains(&(id, state as u8));
        let mut add =
            |holds: bool, id: &'a str, state: State| new.extend(holds.then_some((id, state as u8)));
        let all_data = || estate.data.iter().map(|it| &it.id);
        let all_credentials = || estate.credentials.iter().map(|it| &it.id);
        let all_workloads = || estate.workloads.iter().map(|it| &it.id);
        let or_any =
            |listed: &'a [String], incomplete: &[List], list, any: Vec<&'a String>| match self
                .assumed
                && incomplete.contains(&list)
            {
                true => any,
                false => listed.iter().collect(),
            };

        for platform in &estate.platforms {
            let (id, beneath) =
                (&*platform.id, platform.runs_on.as_deref().filter(|it| *it != "bare-metal"));
            add(
                platform.tenancy == Some(Tenancy::Shared)
                    || self.assumed && platform.tenancy == Some(Tenancy::Unknown),
                id,
                Foothold,
            );
            add(
                (has(id, Foothold) || has(id, FootholdAbove))
                    && self.has_failed(platform, "cpu", Effect::Leak),
                id,
                Leak,
            );
            for (effect, state) in
                [(Effect::Execute, Execute), (Effect::Leak, Leak), (Effect::Crash, Crash)]
            {
                add(has(id, Foothold) && self.is_breached(platform, effect), id, state);
                add(beneath.is_some_and(|beneath| has(beneath, state)), id, state);
            }
            if let Some(beneath) = beneath {
                add(has(id, Execute), beneath, Foothold);
                add(has(id, Foothold) || has(id, FootholdAbove), beneath, FootholdAbove);
            }
        }
        for it in &estate.workloads {
            let (id, is_untrusted) = (&*it.id, self.holds(it.untrusted_code));
            for platform in it.also_on.iter().chain([&it.platform]) {
                add(is_untrusted || has(id, Control), platform, Foothold);
                add(has(platform, Execute), id, Control);
                add(has(platform, Leak) || has(id, Control), id, Read);
                add(has(platform, Crash) || has(id, Control), id, Down);
            }
            let needed =
                or_any(&it.depends_on, &it.incomplete, List::DependsOn, all_workloads().collect());
            add(needed.iter().any(|other| has(other, Down)), id, Down);
            for data in or_any(&it.handles, &it.incomplete, List::Handles, all_data().collect()) {
                add(has(id, Read), data, Read);
            }
            for held in or_any(&it.holds, &it.incomplete, List::Holds, all_credentials().collect())
            {
                add(is_untrusted || has(id, Read), held, Usable);
            }
            for used in or_any(&it.uses, &it.incomplete, List::Uses, all_credentials().collect()) {
                add(is_untrusted || has(id, Control), used, Usable);
            }
        }
        for it in estate.credentials.iter().filter(|it| has(&it.id, Usable)) {
            let anything = all_data().chain(all_credentials()).chain(all_workloads()).collect();
            for target in or_any(&it.grants, &it.incomplete, List::Grants, anything) {
                match estate.data.iter().find(|data| data.id == *target) {
                    Some(data) => add(
                        data.encrypted_with.as_ref().is_none_or(|key| has(key, Usable)),
                        target,
                        Read,
                    ),
                    None => {
                        add(true, target, if target.starts_with('w') { Control } else { Usable })
                    }
                }
            }
        }
        for id in all_data() {
            let is_placed = estate.workloads.iter().any(|it| it.handles.contains(id))
                || estate.credentials.iter().any(|it| it.grants.contains(id));
            add(self.assumed && !is_placed, id, Read);
        }
        new
    }
}

/// The answer for any item and state.
pub(crate) fn answers<'a>(
    estate: &'a Estate,
    flaws: &'a [Flaw],
    lost: &'a [String],
) -> impl Fn(&str, State) -> Truth {
    let [sure, possible] =
        [false, true].map(|assumed| World { estate, flaws, assumed }.solve(lost));
    move |id, state| {
        Truth::from(sure.contains(&(id, state as u8)))
            .either(possible.contains(&(id, state as u8)).into())
    }
}
