use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const HOSTS: usize = 4;
const CLASSES: [Class; 3] = [Class::Shared, Class::Dedicated, Class::Sensitive];

#[derive(Clone, Debug)]
enum Event {
    /// A project may have another class each time, as controls may differ in their configuration.
    Start(Tenant, [(bool, bool, u64); HOSTS]),
    Rebuild(usize),
}

fn tenant(name: &str, class: Class, untrusted_code: bool) -> Tenant {
    Tenant { project: name.to_owned().try_into().unwrap(), class, untrusted_code }
}

fn event() -> impl Strategy<Value = Event> {
    let tenants = ("[abc]/[xyz]", 0..3usize, any::<bool>())
        .prop_map(|(name, class, untrusted)| tenant(&name, CLASSES[class], untrusted));
    let states = prop::array::uniform((prop::bool::weighted(0.8), any::<bool>(), 0..1000u64));
    prop_oneof![
        4 => (tenants, states).prop_map(|(tenant, states)| Event::Start(tenant, states)),
        1 => (0..HOSTS).prop_map(Event::Rebuild),
    ]
}

/// The rules as the manual has them, with none of the crate's code.
fn breaks_a_rule(history: &BTreeSet<Tenant>, is_reserved: bool) -> bool {
    let teams = BTreeSet::from_iter(history.iter().map(|it| it.project.team()));
    let has = |class| history.iter().any(|it| it.class == class);
    let beside_untrusted = |sensitive: &Tenant| {
        history.iter().any(|it| it.untrusted_code && it.project != sensitive.project)
    };
    is_reserved && has(Class::Shared)
        || teams.len() > 1 && (has(Class::Dedicated) || has(Class::Sensitive))
        || history.iter().filter(|it| it.class == Class::Sensitive).any(beside_untrusted)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(2026), ..Default::default() })]

    /// KEPT-APART
    #[test]
    fn no_history_breaks_a_rule_and_none_is_refused_that_would_not(
        reserved: [bool; HOSTS],
        events in prop::collection::vec(event(), 0..60),
    ) {
        let mut histories = [(); HOSTS].map(|()| BTreeSet::new());
        for event in events {
            let (tenant, states) = match event {
                Event::Start(tenant, states) => (tenant, states),
                Event::Rebuild(host) => { histories[host].clear(); continue }
            };
            let hosts = Vec::from_iter((0..HOSTS).map(|host| {
                let (is_open, has_room, load) = states[host];
                Candidate { tenants: &histories[host], is_reserved: reserved[host], is_open, has_room, load }
            }));
            let allowed = Vec::from_iter((0..HOSTS).filter(|&host| {
                let with_it = histories[host].iter().chain([&tenant]).cloned().collect();
                !breaks_a_rule(&with_it, reserved[host])
            }));
            match choose(&hosts, &tenant) {
                Ok(host) => {
                    prop_assert!(allowed.contains(&host) && states[host].0);
                    histories[host].insert(tenant);
                }
                Err(Refusal::NoneFit) => prop_assert!(allowed.is_empty()),
                Err(Refusal::NoneOpen) => {
                    prop_assert!(!allowed.is_empty() && allowed.iter().all(|&host| !states[host].0));
                }
            }
        }
    }
}

#[test]
fn a_clean_host_is_claimed_only_when_the_projects_own_are_full() {
    let own = tenant("a/x", Class::Dedicated, true);
    let (clean, claimed) = (BTreeSet::new(), BTreeSet::from([own.clone()]));
    let host = |tenants, is_reserved, has_room, load| Candidate {
        tenants,
        is_reserved,
        is_open: true,
        has_room,
        load,
    };
    let among = |has_room| {
        [
            host(&clean, false, true, 0),
            host(&clean, true, true, 0),
            host(&claimed, false, has_room, 900),
        ]
    };
    assert_eq!([true, false].map(|has_room| choose(&among(has_room), &own)), [Ok(2), Ok(1)]);
}
