//! The warm pool.

use std::collections::HashSet;
use std::fs;
use std::time::UNIX_EPOCH;

use rustix::process::Signal;

use super::*;
use crate::support::oci::{Compression, Layer, Layout};
use crate::support::world::{HOST, shell};

const ONE_SPARE: &str = "pool = [{ size = 1 }]\n";

/// A figure from `/metrics`.
fn metric(server: &Server, name: &str) -> u32 {
    let metrics = server.operator().get("/metrics").text;
    let value = metrics.lines().find_map(|line| line.strip_prefix(&format!("mamparo_{name} ")));
    value.map_or(0, |value| value.parse().unwrap())
}

fn await_spares(server: &Server, count: u32) {
    eventually("the pool has its size", || (metric(server, "spares") == count).then_some(()));
}

fn hits(server: &Server) -> u32 {
    metric(server, r#"sessions_started_total{from="pool"}"#)
}

/// FRESH-CLONE, JAILED
#[test]
fn a_spare_is_jailed_and_new_and_goes_to_one_tenant() {
    with_one_host(ONE_SPARE, |server, api| {
        let facts = "date +%s; pwd; ls /tmp; touch /tmp/trace; head -c16 /dev/urandom | base64
            cat /proc/sys/kernel/random/boot_id /etc/machine-id; hostname
            md5sum </usr/local/share/ca-certificates/mamparo.crt";
        let mut seen = HashSet::new();
        for (round, api) in (1..).zip([api.clone(), server.tenant("other", "web")]) {
            await_spares(server, 1);
            let spare = server.process().vmm();
            spare.assert_jailed(&["mnt", "pid", "net", "ipc", "uts", "user"]);
            let (before, sandbox) =
                (UNIX_EPOCH.elapsed().unwrap().as_secs(), api.create(json!({})));
            assert_eq!(hits(server), round);
            let facts = sandbox.sh(facts);
            let [time, "/vercel", unique @ ..] = &Vec::from_iter(facts.lines())[..] else {
                panic!("{facts}");
            };
            let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
            assert!((before - 1..=now + 1).contains(&time.parse().unwrap()), "{time}");
            assert_eq!(unique.len(), 5, "{facts}");
            assert!(unique.iter().all(|fact| seen.insert(fact.to_string())), "{facts}");
            sandbox.delete();
            assert!(!spare.is_alive());
        }
        await_spares(server, 1);
        assert_eq!(server.stop(Signal::TERM), Some(0));
        assert_eq!(
            [server.host_home().entries("staging"), server.disks()].concat(),
            [""; 0].map(std::path::PathBuf::from)
        );
    });
}

#[test]
fn a_spare_takes_its_tenants_policy_and_keeps_its_files_through_a_crash() {
    let config = format!("{ONE_SPARE}projects.'acme/web'.allow_private = ['{HOST}/32']");
    with_one_host(&config, |server, api| {
        let own = std::net::TcpListener::bind((HOST, 0)).unwrap();
        let knock =
            format!("exec 3<>/dev/tcp/{HOST}/{}; cat <&3", own.local_addr().unwrap().port());
        std::thread::spawn(move || {
            own.incoming()
                .for_each(|it| std::io::Write::write_all(&mut it.unwrap(), b"in").unwrap());
        });
        let policy = json!({
            "allow": { "api.test": [{ "transform": [{ "headers": { "authorization": "s3cret-word" } }] }] },
            "subnets": { "allow": [format!("{HOST}/32")] },
        });
        let request = json!({ "name": "kept", "persistent": true, "networkPolicy": policy });

        await_spares(server, 1);
        let sandbox = api.create(request.clone());
        assert_eq!(sandbox.sh(&knock), "in");
        sandbox.sh("curl -sS https://api.test/version && ! curl -sS https://web.test/; echo $? >file; sync");
        assert_eq!(server.web.seen("authorization"), ["api.test/version s3cret-word"]);
        await_spares(server, 1);
        assert_eq!(
            server.tenant("acme", "other").create(request).run(&knock).printed("stdout"),
            ""
        );
        assert_eq!(hits(server), 2);

        server.stop(Signal::KILL);
        server.start();
        assert_eq!(api.resume("kept").sh("cat file"), "0");
    });
}

#[test]
fn a_spare_that_is_dead_outdated_or_of_another_size_is_passed_over() {
    let config = "pool = [{ image = 'small', size = 1 }]\nimages.small = 'small'";
    with_one_host(config, |server, api| {
        let home = server.host_home().root().to_owned();
        let at_the_host = |args: &[&str]| server.mamparo(args).env("MAMPARO_HOME", &home).text();
        let import = |version| {
            let layer = Layer::new().file("version", version);
            let layout = Layout::of(vec![(layer, Compression::None)]);
            at_the_host(&["image", "import", layout.path(), "--name=small"]);
            if server.fleet.is_some() {
                at_the_host(&["fleet", "image", "push", "small"]);
            }
        };
        let version =
            |request| api.create(request).post("/fs/read", json!({ "path": "/version" })).text;
        eventually("the missing image is named", || {
            server.log().find("could not fill the warm pool")
        });
        import("one");
        await_spares(server, 1);
        let spare = server.process().vmm();
        spare.signal(Signal::KILL);
        eventually("it is replaced", || (server.process().vmm() != spare).then_some(()));
        await_spares(server, 1);

        api.create(json!({ "image": "small", "resources": { "vcpus": 2 } }));
        import("two");
        assert_eq!((version(json!({ "image": "small" })), hits(server)), ("two".into(), 0));
        await_spares(server, 1);
        assert_eq!((version(json!({ "image": "small" })), hits(server)), ("two".into(), 1));
    });
}

#[test]
fn the_pool_is_given_up_before_any_tenant_is_refused_for_memory() {
    with_one_host(ONE_SPARE, |server, api| {
        await_spares(server, 1);
        let (spare, figures) = (server.process().vmm(), server.path("meminfo"));
        fs::write(&figures, "MemTotal: 8388608 kB\nMemAvailable: 1048576 kB\n").unwrap();
        shell(&format!("mount --bind {} /proc/meminfo", figures.display()));
        eventually("it is given up", || server.log().find("the warm pool was given up"));
        assert!(!spare.is_alive());
        assert_eq!(api.create(json!({})).sh("echo served"), "served");
        assert_eq!((metric(server, "spares"), hits(server)), (0, 0));
        shell("umount --lazy /proc/meminfo");
        await_spares(server, 1);
    });
}

/// JAILED
#[test]
fn without_root_a_spare_that_lived_beside_one_team_never_goes_to_another() {
    with_one_host(ONE_SPARE, |server, _| {
        server.restart_unprivileged();
        for (team, expected) in [("acme", 1), ("acme", 2), ("other", 2), ("other", 3)] {
            await_spares(server, 1);
            server.tenant(team, "web").create(json!({})).delete();
            assert_eq!(hits(server), expected, "{team}");
        }
    });
}
