//! What a single host has stored, in a later release and in a fleet.

use std::fs;
use std::process::Command;

use super::*;
use crate::support::world::isolated;

#[test]
#[ignore = "`make test-fleet` runs it"]
fn a_single_host_moves_into_a_fleet_with_its_tokens_files_logs_secrets_and_image() {
    with_server("", |server, api| {
        api.post("/v1/drives/data", json!({ "maxSizeBytes": 32 << 20 })).json();
        let mounts = json!({ "/data": { "drive": "data" } });
        let sandbox = api.create(
            json!({ "name": "box", "mounts": mounts, "networkPolicy": brokering("Bearer one") }),
        );
        let command = sandbox.detach("echo kept | tee note /data/note", false);
        api.get(&format!("{command}?wait=true")).json();
        server.stop(Signal::TERM);

        // These hosts have no image of their own, and find the bucket by its name.
        let fleet = server.become_fleet();
        fleet.bucket_host = "bucket.ports.test";
        fleet
            .hosts
            .iter()
            .for_each(|host| fs::remove_dir_all(host.node.home.path("images")).unwrap());
        server.configure("");
        let adopt = |server: &Server| server.mamparo(&["fleet", "adopt", "--as=h1"]).finish();
        adopt(server).expect(0, &["tokens: 1, sandboxes: 1, snapshots: 1, drives: 1, images: 1"]);
        adopt(server).expect(1, &["has adopted this host already"]);
        server.start();

        assert_eq!(api.get(&format!("{command}/logs")).printed("stdout"), "kept\n");
        let resumed = on(server, "h2", || api.resume("box"));
        assert_eq!(
            resumed.sh("curl -so /dev/null https://web.test/version; cat note /data/note"),
            "kept\nkept"
        );
        assert!(server.web.seen("authorization").last().unwrap().ends_with("Bearer one"));
        let hosts = server.operate("hosts --format=json").json();
        assert_eq!(hosts["hosts"][0]["tenants"][0]["project"], "acme/web");
        assert!(
            server.operate("blast-radius --host=h1").text().contains("web.test: authorization")
        );

        let node = server.fleet().host("h3").node.config.clone();
        server
            .home
            .mamparo(&["serve", "--config"])
            .arg(node)
            .finish()
            .expect(1, &["is a single server's"]);
    });
}

#[test]
fn a_store_from_before_there_were_hosts_opens_whole_and_its_tenants_still_count() {
    isolated(|| {
        let mut server = Server::new();
        let directory = server.home.path("serve/control");
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join("secrets.key"), "11".repeat(32)).unwrap();
        let load =
            "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())";
        let dump = include_str!("../fixtures/first_store.sql");
        Command::new("python3")
            .args(["-c", load])
            .arg(directory.join("store.sqlite"))
            .feed(dump.as_bytes())
            .text();
        server.configure("projects.'bank/web'.placement = 'dedicated'\nsandbox.keep_logs = '10y'");
        server.start();

        let token =
            |kind: &str| Api::new(dump.lines().find_map(|line| line.strip_prefix(kind)).unwrap());
        let (api, earlier) = (token("-- acme/web: "), token("-- operator: "));
        assert_eq!(api.get("/v2/sandboxes/box").json()["session"]["stopReason"], "requested");
        assert_eq!(api.get("/v2/sandboxes/snapshots").json()["pagination"]["count"], 1);
        api.get("/v1/drives/data").json();
        let fork = Sandbox {
            reply: api.post("/v2/sandboxes/box/fork", json!({ "image": "default" })).json(),
            api,
        };
        assert_eq!(fork.sh("echo $GREETING"), "hello");
        assert!(server.operate("blast-radius --host=local").text().contains("box"));
        let tenants = server.operate("hosts").text();
        assert!(tenants.contains("acme/web (1), shop/web (0)"), "{tenants}");
        server.tenant("bank", "web").post("/v3/sandboxes", json!({})).refused(
            409,
            "placement_refused",
            "",
        );
        // It was made for the metrics, and gains nothing by the upgrade.
        assert_eq!(
            [earlier.get("/metrics").status, earlier.get("/v1/fleet/hosts").status],
            [200, 403]
        );
        server.stop(Signal::KILL);
    });
}
