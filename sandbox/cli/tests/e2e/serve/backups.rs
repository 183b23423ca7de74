use std::fs;

use rustix::process::Signal;

use super::*;
use crate::support::Home;

#[test]
fn a_backup_restores_tokens_disks_logs_and_secrets() {
    with_sqlite("", |server, api| {
        api.post("/v1/drives/cache", json!({})).json();
        let policy = json!({ "allow": { "api.test": [{ "transform": [{ "headers": { "x-key": "sealed-secret" } }] }] } });
        let sandbox = api.create(json!({ "name": "box", "networkPolicy": policy, "mounts": { "/data": { "drive": "cache" } } }));
        let command = sandbox.detach("echo own >note; echo shared | tee /data/note", false);
        api.get(&format!("{command}?wait=true")).json();
        // Only a filesystem with reflinks can copy a drive that is being written.
        let early = server.mamparo(&["backup", "early"]).finish();
        assert!(
            early.code == 0
                || early.stderr.contains("is writing to the drive")
                    && !server.path("early").exists()
        );
        let taken = sandbox.stop()["snapshot"].take();
        api.create(json!({ "name": "crashed" })).sh("echo synced >note; sync");
        server.mamparo(&["backup", "live"]).finish().expect(0, &["the secrets key"]);
        server.mamparo(&["restore", "live"]).finish().expect(1, &["a server is already using"]);
        server.stop(Signal::KILL);
        server.mamparo(&["backup", "saved"]).finish().expect(0, &["3 disks"]);
        server.mamparo(&["backup", "saved"]).finish().expect(1, &["choose another path"]);

        fs::remove_dir_all(server.home.path("serve/control")).unwrap();
        server.mamparo(&["serve"]).finish().expect(1, &["the store that names them is missing"]);
        server.mamparo(&["restore", "saved"]).finish().expect(1, &["store or disks already"]);

        server.home = Home::warm();
        server.mamparo(&["image", "remove", "default"]).text();
        server.mamparo(&["restore", "."]).finish().expect(1, &["is no backup"]);
        server.mamparo(&["restore", "saved"]).finish().expect(0, &["3 disks"]);
        let image = server.home.entries("images/pins").pop().unwrap();
        let names = json!({ "format": 1, "names": { "default": format!("sha256:{}", image.file_name().unwrap().display()) } });
        // The server would otherwise build a default image, which needs the network.
        fs::write(server.home.path("images/names.json"), names.to_string()).unwrap();
        server.start();
        let revived =
            api.get(&format!("/v2/sandboxes/snapshots/{}", taken["id"].as_str().unwrap())).json();
        assert!(revived["snapshot"]["expiresAt"].as_i64() > taken["expiresAt"].as_i64());
        assert_eq!(api.get(&format!("{command}/logs")).printed("stdout"), "shared\n");
        assert_eq!(
            api.resume("box").sh("cat note /data/note; curl -s https://api.test/"),
            "own\nshared\nhello"
        );
        assert_eq!(server.web.seen("x-key"), ["api.test/ sealed-secret"]);
        assert_eq!(api.resume("crashed").sh("cat note"), "synced");
    });
}
