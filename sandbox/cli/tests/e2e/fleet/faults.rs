//! ONE-HOST-AT-A-TIME, and no acknowledged snapshot is lost.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::*;
use crate::support::random_bytes;

/// A tenant who keeps resuming a sandbox, counting up in it and on its drive, and stopping it.
#[derive(Default)]
struct Counter {
    /// The last count of which a stop returned a snapshot.
    acknowledged: AtomicU64,
    is_done: AtomicBool,
}

impl Counter {
    fn run(&self, api: &Api) {
        while !self.is_done.load(SeqCst) {
            if self.count_once(api).is_none() {
                thread::sleep(Duration::from_millis(200));
            }
        }
    }

    fn count_once(&self, api: &Api) -> Option<()> {
        let answered = |reply: reqwest::Result<crate::support::api::Reply>| {
            let reply = reply.ok()?;
            assert!([200, 410, 422, 503].contains(&reply.status), "{reply:?}");
            assert!(!reply.text.contains("snapshot_not_found"), "{reply:?}");
            Some(reply).filter(|it| it.status == 200)
        };
        let reply = answered(api.try_send("GET", "/v2/sandboxes/counter?resume=true", ""))?.json();
        let sandbox = Sandbox { api: api.clone(), reply };
        let script = "read own <count; read other </data/count; echo $own $other
            echo $((own + 1)) >new; mv new count; cp count /data/new; mv /data/new /data/count; sync";
        let run = json!({ "command": "bash", "args": ["-ec", script], "wait": true, "logs": true });
        let ran = answered(api.try_send("POST", &sandbox.path("/cmd"), run.to_string()))?;
        Some(()).filter(|()| ran.lines().last().unwrap()["command"]["exitCode"] == 0)?;
        let counts = Vec::from_iter(
            ran.printed("stdout").split_whitespace().map(|it| it.parse::<u64>().unwrap()),
        );
        assert!(
            counts.iter().all(|it| *it >= self.acknowledged.load(SeqCst)),
            "{counts:?} went back"
        );
        let stopped = answered(api.try_send("POST", &sandbox.path("/stop"), ""))?.json();
        stopped["snapshot"]["id"].as_str().map(|_| self.acknowledged.store(counts[0] + 1, SeqCst))
    }

    fn await_progress(&self, worker: &thread::ScopedJoinHandle<'_, ()>) {
        let before = self.acknowledged.load(SeqCst);
        eventually("the load goes on", || {
            assert!(!worker.is_finished());
            (self.acknowledged.load(SeqCst) > before + 1).then_some(())
        });
    }
}

/// Ends the load even if the test fails.
struct Done<'a>(&'a Counter);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.is_done.store(true, SeqCst);
    }
}

/// Each session that has called out, once for each time that it took over from another.
fn listen_for_beacons(server: &Server) -> Arc<Mutex<Vec<String>>> {
    let (listener, heard) = (server.world.listen(7000), Arc::<Mutex<Vec<String>>>::default());
    let turns = heard.clone();
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let turns = turns.clone();
            thread::spawn(move || {
                for session in BufReader::new(socket).lines().map_while(Result::ok) {
                    let mut turns = turns.lock().unwrap();
                    turns.push(session);
                    turns.dedup();
                }
            });
        }
    });
    heard
}

#[test]
fn a_killed_host_a_cut_one_and_restarts_of_both_stores_lose_nothing_that_was_acknowledged() {
    with_fleet("10s", "", |server, api| {
        let (turns, counter, mut sessions) =
            (listen_for_beacons(server), Counter::default(), Vec::new());
        api.post("/v1/drives/data", json!({ "maxSizeBytes": 32 << 20 })).json();
        let first = api.create(json!({ "name": "counter", "mounts": { "/data": { "drive": "data" } }, "keepLastSnapshots": { "count": 1 } }));
        first.sh("echo 0 | tee count >/data/count");
        first.stop();
        let resident = api.create(json!({ "name": "resident" }));
        resident.sh("echo saved >note");
        resident.stop();
        // It writes what is never saved, and calls out for as long as it runs.
        let mut settle = |api: &Api| {
            let resumed = || {
                Some(api.try_send("GET", "/v2/sandboxes/resident?resume=true", "").ok()?)
                    .filter(|it| it.status == 200)
            };
            let is_new = |reply: &Value| {
                !sessions.contains(&reply["session"]["id"].as_str().unwrap().to_owned())
            };
            let reply = eventually("it resumes", || resumed().map(|it| it.json()).filter(is_new));
            let sandbox = Sandbox { api: api.clone(), reply };
            let (note, id) =
                (sandbox.sh("cat note; echo unsaved >note; sync"), sandbox.text("/session/id"));
            sandbox.detach(
                &format!("while echo {id}; do read -t 0.1; done >/dev/tcp/web.test/7000"),
                true,
            );
            eventually("it calls out", || {
                turns.lock().unwrap().iter().any(|it| it == id).then_some(())
            });
            sessions.push(id.into());
            (sandbox, note)
        };

        thread::scope(|scope| {
            let (worker, _done) = (scope.spawn(|| counter.run(&api)), Done(&counter));
            let (resident, _) = settle(&api);
            let killed = host_of(server, &resident);
            let host = server.fleet().host(killed);
            host.node.stop(Signal::KILL);
            host.control.stop(Signal::KILL);
            let (moved, note) = settle(&api);
            assert!(note == "saved" && host_of(server, &moved) != killed);
            assert_eq!(api.get(&resident.path("")).json()["session"]["status"], "failed");
            counter.await_progress(&worker);
            server.start();

            let cut = host_of(server, &moved);
            let alone = server.fleet().host(cut).control_url();
            let beside = api.at(&server.fleet().host(killed).control_url());
            server.fleet().host(cut).cut_off();
            let (resident, note) = settle(&beside);
            assert!(note == "saved" && host_of(server, &resident) != cut);
            api.at(&alone).get("/v2/sandboxes/resident").refused(
                503,
                "store_unavailable",
                "database",
            );
            server.fleet().host(cut).connect();
            server.await_state(cut, "ready");
            let stale = server
                .fleet()
                .host(cut)
                .node
                .home
                .path(&format!("serve/disks/{}", moved.text("/session/id")));
            eventually("what the stale lease wrote is thrown away", || {
                (!stale.exists()).then_some(())
            });
            counter.await_progress(&worker);

            // For longer than any lease. No host has taken over, so what each one had still counts.
            let vmm_of_resident = host_of(server, &resident);
            server.fleet().backing.stop_database();
            let node = &server.fleet().host(vmm_of_resident).node;
            let lapse = format!(r#"stops a session","session":"{}""#, resident.text("/session/id"));
            eventually("its lease lapses", || node.log().find(&lapse));
            server.fleet().backing.start_database();
            assert_eq!(settle(&api).1, "unsaved");
            counter.await_progress(&worker);

            server.fleet().backing.kill_bucket();
            server.fleet().backing.start_bucket();
            counter.await_progress(&worker);
        });
        assert_eq!(*turns.lock().unwrap(), sessions);
    });
}

#[test]
#[ignore = "`make test-fleet` runs it"]
fn a_node_that_hangs_is_killed_with_its_guests_before_they_run_elsewhere() {
    with_fleet("10s", "", |server, api| {
        api.create(json!({ "name": "box" })).stop();
        let first = api.resume("box");
        let hung = host_of(server, &first);
        let node = server.fleet().host(hung).node.process();
        let family = [node, node.vmm(), node.descendant("__gateway")];
        node.signal(Signal::STOP);
        eventually("it has failed", || {
            let failed = first.now()["session"]["status"] == "failed";
            failed.then(|| assert!(family.iter().all(|it| !it.is_alive())))
        });
        assert_ne!(host_of(server, &api.resume("box")), hung);
    });
}

#[test]
fn a_snapshot_that_arrives_after_its_host_lost_its_lease_is_not_committed() {
    with_fleet("30s", "", |server, api| {
        api.post("/v1/drives/data", json!({ "maxSizeBytes": 32 << 20 })).json();
        let first =
            api.create(json!({ "name": "box", "mounts": { "/data": { "drive": "data" } } }));
        first.sh("echo saved | tee note >/data/note");
        first.stop();
        let second = api.resume("box");
        second.sh("echo stale | tee note >/data/note");

        // The upload is held up while another control gives the host up.
        let (host, backing) = (host_of(server, &second), &server.fleet().backing);
        backing.bucket_process().signal(Signal::STOP);
        let stopped = thread::scope(|scope| {
            let stopping = scope.spawn(|| second.post("/stop", json!({})));
            eventually("it is uploading", || {
                backing.query("SELECT 1 FROM objects WHERE state = 'draft'").pop()
            });
            backing.query(&format!("UPDATE leases SET term = term + 1 WHERE host = '{host}'"));
            backing.bucket_process().signal(Signal::CONT);
            stopping.join().unwrap()
        });
        stopped.refused(503, "host_unavailable", "");
        assert_eq!(api.resume("box").sh("cat note /data/note"), "saved\nsaved");
    });
}

#[test]
#[ignore = "`make test-fleet` runs it"]
fn a_lost_host_costs_only_what_was_written_since_the_last_periodic_snapshot() {
    with_fleet("10s", "sandbox.snapshot_every = '2s'", |server, api| {
        api.post("/v1/drives/data", json!({ "maxSizeBytes": 32 << 20 })).json();
        let sandbox =
            api.create(json!({ "name": "box", "mounts": { "/data": { "drive": "data" } } }));
        let note = hex::encode(random_bytes(8));
        sandbox.sh(&format!("echo {note} | tee note >/data/note"));
        // The first may have begun before the write.
        for _ in 0..2 {
            let current = || sandbox.now()["sandbox"]["currentSnapshotId"].take();
            let before = current();
            eventually("it takes a snapshot", || (current() != before).then_some(()));
        }
        assert_eq!(api.get("/v2/sandboxes/snapshots").json()["pagination"]["count"], 1);
        let host = host_of(server, &sandbox);
        server.fleet().host(host).node.stop(Signal::KILL);
        eventually("it has failed", || {
            (sandbox.now()["session"]["status"] == "failed").then_some(())
        });
        assert_eq!(api.resume("box").sh("cat note /data/note"), format!("{note}\n{note}"));
    });
}

#[test]
fn a_single_host_takes_periodic_snapshots_too_and_keeps_none_past_the_sessions_own() {
    with_server("sandbox.snapshot_every = '1s'", |server, api| {
        let sandbox = api.create(json!({ "name": "box", "keepLastSnapshots": { "count": 1 } }));
        sandbox.sh("echo unsynced >note");
        let forked = eventually("a fork has what was written", || {
            sandbox.now()["sandbox"]["currentSnapshotId"].as_str()?;
            let request = json!({ "persistent": false });
            let fork = Sandbox {
                api: api.clone(),
                reply: api.post("/v2/sandboxes/box/fork", request).json(),
            };
            let note = fork.sh("cat note || true");
            fork.delete();
            Some(note).filter(|it| !it.is_empty())
        });
        assert_eq!(forked, "unsynced");
        let last = sandbox.stop();
        assert_eq!(last["sandbox"]["currentSnapshotId"], last["snapshot"]["id"]);
        eventually("one disk is left", || (server.disks().len() == 1).then_some(()));
    });
}
