//! ONE-HOST-IS-NOT-THE-FLEET

use std::fs;
use std::io::{Read, Seek, SeekFrom};

use super::*;
use crate::support::Process;
use crate::support::fleet::{BUCKET_KEY, DATABASE_PASSWORD, SECRETS_KEY};

fn remembers(process: Process, text: &str) -> bool {
    let mut memory = fs::File::open(process.path("mem")).unwrap();
    let maps = process.read("maps");
    maps.lines().filter(|line| line.contains(" rw")).any(|line| {
        let (start, end) = line.split_once(' ').unwrap().0.split_once('-').unwrap();
        let [start, end] = [start, end].map(|it| u64::from_str_radix(it, 16).unwrap());
        let mut bytes = Vec::new();
        let _ = memory
            .seek(SeekFrom::Start(start))
            .and_then(|_| (&mut memory).take(end - start).read_to_end(&mut bytes));
        memchr::memmem::find(&bytes, text.as_bytes()).is_some()
    })
}

#[test]
fn a_host_has_only_what_its_own_live_sessions_need() {
    with_fleet("30s", "", |server, api| {
        let [here, there] = [("h1", "Bearer for-the-first"), ("h2", "Bearer for-the-second")].map(
            |(host, secret)| {
                on(server, host, || {
                    api.create(json!({ "name": host, "networkPolicy": brokering(secret) }))
                })
            },
        );
        let command = here.detach("echo printed; echo kept >note", false);
        api.get(&format!("{command}?wait=true")).json();

        let host = server.fleet().host("h1");
        let (node, control) = (host.node.process(), host.control.process().descendant("__control"));
        let gateway = node.descendant("__gateway");
        control.assert_jailed(&["mnt", "pid", "ipc", "uts", "user"]);
        assert!(remembers(gateway, "for-the-first") && remembers(control, DATABASE_PASSWORD));
        for text in [
            DATABASE_PASSWORD,
            BUCKET_KEY,
            SECRETS_KEY,
            "for-the-second",
            &api.token,
            there.text("/session/id"),
        ] {
            assert!(!remembers(node, text) && !remembers(gateway, text), "it has {text}");
        }

        here.stop();
        let home = &server.fleet().host("h1").node.home;
        eventually("nothing of it is left there", || {
            ["serve/disks", "serve/logs"].iter().all(|it| home.entries(it).is_empty()).then_some(())
        });
        assert_eq!(api.get(&format!("{command}/logs")).printed("stdout"), "printed\n");
        assert_eq!(api.get(&here.path("/cmd")).json()["commands"][0]["exitCode"], 0);

        let backing = &server.fleet().backing;
        let keys =
            backing.query("SELECT id FROM objects WHERE name NOT LIKE 'sha256:%' ORDER BY name");
        let length = backing.query(&format!(
            "SELECT CAST(record AS json)->>'bytes' FROM objects WHERE id = '{}'",
            keys[0]
        ));
        let forged = server.path("forged");
        fs::write(&forged, vec![0; length[0].parse().unwrap()]).unwrap();
        assert_eq!(
            server.fleet().backing.ask_bucket(&keys[0], &["-T", forged.to_str().unwrap()]),
            "200"
        );
        api.get("/v2/sandboxes/h1?resume=true").refused(500, "internal_server_error", "");
        assert!(server.fleet().hosts.iter().any(|host| host.control.log().contains("has changed")));
        here.delete();
        let backing = &server.fleet().backing;
        eventually("its objects go", || {
            keys.iter().all(|key| backing.ask_bucket(key, &[]) == "404").then_some(())
        });

        // One host's identity is good for no other, and a control with another key does not start.
        server.fleet().host("h3").node.stop(Signal::TERM);
        fs::copy(server.path("h1.pem"), server.path("h3.pem")).unwrap();
        server.fleet().host("h3").node.start();
        eventually("it is not believed", || {
            server.operate("hosts").finish().stderr.find("h3: invalid peer certificate")
        });
        fs::write(server.path("secrets.key"), SECRETS_KEY.replace('5', "6")).unwrap();
        server
            .mamparo(&["serve", "--listen=127.0.0.1:0"])
            .finish()
            .expect(1, &["is not this fleet's"]);
    });
}
