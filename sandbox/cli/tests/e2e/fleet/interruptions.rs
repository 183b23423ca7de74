//! Starts and stops that their control does not see through.

use std::thread;

use super::*;

/// Its source never arrives, so the sandbox stays pending with a guest that is well.
fn stuck() -> Value {
    json!({ "name": "stuck", "source": { "type": "tarball", "url": "http://second.test:8080/a.tar.gz" } })
}

#[test]
#[ignore = "`make test-fleet` runs it"]
fn another_control_undoes_a_start_and_finishes_a_snapshot_as_it_was_asked_for() {
    with_fleet("30s", "", |server, api| {
        let (listener, doomed) =
            (server.world.listen(8080), api.at(&server.fleet().host("h1").control_url()));
        let sandbox = api.create(json!({ "name": "box", "persistent": false }));
        sandbox.sh("echo kept >note");
        let (fleet, path) = (server.fleet(), sandbox.path("/snapshot"));
        let _download = thread::scope(|scope| {
            scope.spawn(|| {
                doomed.try_send("POST", "/v3/sandboxes", stuck().to_string()).unwrap_err()
            });
            let download = listener.accept().unwrap();
            fleet.backing.bucket_process().signal(Signal::STOP);
            let request = json!({ "expiration": 0 }).to_string();
            scope.spawn(|| doomed.try_send("POST", &path, request).unwrap_err());
            eventually("it is uploading", || {
                fleet.backing.query("SELECT 1 FROM objects WHERE state = 'draft'").pop()
            });
            fleet.host("h1").control.stop(Signal::KILL);
            download
        });
        // A control starts without the bucket, as it may be needed to contain something.
        fleet.host("h1").control.start();
        fleet.backing.bucket_process().signal(Signal::CONT);

        eventually("the start is undone", || {
            (api.get("/v2/sandboxes/stuck").status == 404).then_some(())
        });
        let snapshot = eventually("the snapshot is stored", || {
            api.get("/v2/sandboxes/snapshots").json()["snapshots"].as_array_mut()?.pop()
        });
        assert_eq!(
            (&snapshot["creationMethod"], &snapshot["expiresAt"]),
            (&json!("manual"), &Value::Null)
        );
        assert_eq!(sandbox.now()["session"]["status"], "stopped");
        assert_eq!(api.resume("box").sh("cat note"), "kept");
    });
}

#[test]
fn a_start_that_is_contained_while_it_fetches_is_refused_and_undone_at_the_release() {
    with_server("", |server, api| {
        let listener = server.world.listen(8080);
        thread::scope(|scope| {
            let creating = scope.spawn(|| api.post("/v3/sandboxes", stuck()));
            let _download = listener.accept().unwrap();
            server.operate("contain --project acme/web").text();
            creating.join().unwrap().refused(423, "contained", "operator");
        });
        server.operate("release --project acme/web").text();
        assert_eq!(api.create(json!({ "name": "stuck" })).sh("echo free"), "free");
    });
}

#[test]
fn a_deletion_that_a_crash_cuts_short_is_finished_with_its_snapshots() {
    with_server("", |server, api| {
        api.post("/v1/drives/data", json!({ "maxSizeBytes": 32 << 20 })).json();
        api.create(json!({ "name": "box", "mounts": { "/data": { "drive": "data" } } })).stop();
        let (sandbox, path) = (api.resume("box"), "/v2/sandboxes/box?deleteOrphanSnapshots=true");
        // The stop waits for the guest to write its drive out.
        server.process().vmm().signal(Signal::STOP);
        thread::scope(|scope| {
            scope.spawn(|| api.try_send("DELETE", path, "").unwrap_err());
            eventually("it is stopping", || {
                (sandbox.now()["session"]["status"] == "stopping").then_some(())
            });
            server.stop(Signal::KILL);
        });
        server.start();
        assert_eq!(api.get("/v2/sandboxes/box").status, 404);
        assert_eq!(api.get("/v2/sandboxes/snapshots").json()["snapshots"][0]["status"], "deleted");
    });
}
