//! KEPT-APART

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use super::*;

const PROJECTS: &str = "host.cpu_overcommit = 100\n[projects]
    'bank/web'.placement = 'dedicated'
    'bank/vault'.placement = 'sensitive'
    'clinic/web'.placement = 'dedicated'";

#[test]
fn rivals_who_race_for_hosts_through_three_controls_never_share_one() {
    with_fleet("30s", PROJECTS, |server, _| {
        let names = ["acme/web", "shop/web", "bank/web", "bank/vault", "clinic/web"];
        let tenants = names
            .map(|name| name.split_once('/').map(|(team, it)| server.tenant(team, it)).unwrap());
        for round in 0..3 {
            let race = |api: &Api| {
                api.post("/v3/sandboxes", json!({ "persistent": false, "timeout": 3_600_000 }))
            };
            let replies = thread::scope(|scope| {
                let entrants = (0..10).map(|it| (it + round * 2) % names.len());
                let tenants = &tenants;
                let racers = Vec::from_iter(
                    entrants.map(|it| scope.spawn(move || (it, race(&tenants[it])))),
                );
                Vec::from_iter(racers.into_iter().map(|racer| racer.join().unwrap()))
            });
            let (mut neighbours, mut running) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::new());
            for (tenant, reply) in replies {
                if reply.status == 409 {
                    reply.refused(409, "placement_refused", "no host may run it");
                    continue;
                }
                let sandbox =
                    running.push_mut(Sandbox { api: tenants[tenant].clone(), reply: reply.json() });
                neighbours.entry(host_of(server, sandbox)).or_default().insert(names[tenant]);
            }
            // Four kinds cannot share, and there are three hosts.
            assert!(neighbours.len() == 3 && running.len() < 10, "{neighbours:?}");
            let shared = BTreeSet::from(["acme/web", "shop/web"]);
            assert!(neighbours.values().all(|it| it.len() == 1 || *it == shared), "{neighbours:?}");

            running.iter().for_each(Sandbox::delete);
            if round < 2 {
                server.operate("rebuilt h1 h2 h3").text();
                for name in HOSTS {
                    server.fleet().host(name).node.stop(Signal::KILL);
                    std::fs::remove_file(server.path(&format!("{name}.pem"))).unwrap();
                }
                server.start();
            }
        }
    });
}

#[test]
fn a_single_host_remembers_its_tenants_until_it_is_rebuilt() {
    with_server(PROJECTS, |server, stranger| {
        let (bank, vault) = (server.tenant("bank", "web"), server.tenant("bank", "vault"));
        let is_refused = |api: &Api| {
            _ = api.post("/v3/sandboxes", json!({})).refused(409, "placement_refused", "rebuild")
        };
        let first = stranger.create(json!({ "name": "first", "env": { "API_KEY": "value" } }));
        first.post("/cmd", json!({ "command": "true", "env": { "ONE_OFF": "value" } })).json();
        first.post("/network-policy", brokering("Bearer one")).json();
        server.operate("rebuilt local").finish().expect(1, &["has sessions", "drain it"]);
        first.delete();
        is_refused(&bank);

        server.operate("rebuilt local --dry-run").text();
        is_refused(&bank);
        server.operate("rebuilt local").text();
        let later = jiff::Timestamp::now();
        bank.create(json!({ "name": "second" }));
        [&stranger, &vault].into_iter().for_each(is_refused);
        server.tenant("bank", "ci").create(json!({}));

        let all = server.operate("blast-radius --host local --since 1h").text();
        for name in ["first", "second", "API_KEY", "ONE_OFF", "web.test: authorization"] {
            assert!(all.contains(name), "{all}");
        }
        let since = server
            .operate(&format!("blast-radius --host local --since {later} --format json"))
            .json();
        let projects =
            Vec::from_iter(since["projects"].as_array().unwrap().iter().map(|it| &it["project"]));
        assert_eq!(projects, ["bank/ci", "bank/web"]);
    });
}

#[test]
#[ignore = "`make test-fleet` runs it"]
fn a_stricter_placement_holds_on_every_control_and_beside_running_sessions_once_one_has_read_it() {
    with_fleet("30s", "", |server, api| {
        on(server, "h1", || api.create(json!({})));
        server.configure("projects.'acme/web'.placement = 'dedicated'");
        let control = &mut server.fleet().host("h1").control;
        control.stop(Signal::TERM);
        control.start();
        let stranger = server.tenant("shop", "web").at(&server.fleet().host("h2").control_url());
        on(server, "h1", || stranger.post("/v3/sandboxes", json!({}))).refused(503, "no_host", "");
        assert_ne!(host_of(server, &stranger.create(json!({}))), "h1");
    });
}
