//! What a sandbox gives back, and what is done to start it sooner.

use std::os::unix::fs::MetadataExt;

use serde_json::json;

use crate::support::server::with_server;
use crate::support::{Invoke, eventually, run, sh};

#[test]
fn memory_that_a_guest_has_freed_goes_back_to_the_host() {
    let script = "cd /dev/shm; head -c 200M /dev/zero >large; echo kept >small; echo full
        read; rm large; read
        yes | head -c 16M >again; yes | head -c 16M | cmp - again && cat small";
    let mut running = sh(&["--memory=512"], script).start();
    running.line();
    let vmm = running.process().vmm();
    let full = vmm.anonymous_kib();
    running.say("");
    eventually("it is returned", || (vmm.anonymous_kib() + (150 << 10) < full).then_some(()));
    running.say("");
    assert_eq!(running.finish().text(), "kept");
    // The template, whose pages those were at first, is whole.
    assert_eq!(sh(&["--memory=512"], "python3 -c 'print(6 * 7)'").text(), "42");
}

#[test]
fn a_snapshot_costs_the_blocks_that_are_in_use() {
    with_server("", |server, api| {
        api.post("/v1/drives/data", json!({ "maxSizeBytes": 64 << 20 })).json();
        let mounts = json!({ "/data": { "drive": "data" } });
        let sandbox = api.create(json!({ "name": "box", "persistent": true, "mounts": mounts }));
        // What stays lies before, between and after what goes.
        let sums = sandbox.sh("head -c 1M /dev/urandom >seed
            for place in . /data; do for n in 1 2 3; do
                head -c ${n}001 seed >$place/kept$n; yes | head -c 16M >$place/gone$n; sync
            done; cp seed $place/kept4; done; rm gone? /data/gone?; md5sum kept? /data/kept?");
        let size = sandbox.stop()["snapshot"]["sizeBytes"].as_u64().unwrap();
        assert!((2 << 20..12 << 20).contains(&size), "{size}");
        let stored =
            server.disks().into_iter().map(|it| it.join("disk").metadata().unwrap().blocks());
        assert_eq!(stored.filter(|blocks| blocks * 512 < 12 << 20).count(), 2);
        assert_eq!(api.resume("box").sh("md5sum kept? /data/kept?"), sums);
    });
}

#[test]
fn a_tenant_who_has_spoilt_what_a_start_writes_can_still_resume() {
    with_server("", |_, api| {
        let sandbox = api.create(json!({ "name": "box", "persistent": true }));
        let files = "/etc/sudoers.d/mamparo /etc/ssl/certs/ca-certificates.crt";
        let spoil = format!("rm {files}; mkfifo {files}");
        let command =
            json!({ "command": "sh", "args": ["-ec", spoil], "sudo": true, "wait": true });
        assert_eq!(sandbox.post("/cmd", command).lines()[1]["command"]["exitCode"], 0);
        sandbox.stop();
        assert_eq!(api.resume("box").sh("echo back"), "back");
    });
}

#[test]
fn a_command_runs_whatever_root_has_done_to_the_standby() {
    with_server("", |_, api| {
        let sandbox = api.create(json!({}));
        let find = "until standby=$(pgrep -nx init) && [ $standby != 1 ]; do sleep 0.1; done";
        for signal in ["KILL", "STOP"] {
            let meddler = sandbox.detach(&format!("{find}; sudo kill -{signal} $standby"), false);
            sandbox.sh("true");
            assert_eq!(api.get(&format!("{meddler}?wait=true")).json()["command"]["exitCode"], 0);
            assert_eq!(sandbox.sh("id -un"), "sandbox");
        }
        // It was forked before this, and must not have made up its mind then.
        sandbox.sh("sudo sed -i 's/^sandbox:/renamed:/' /etc/passwd");
        assert_eq!(sandbox.sh("echo $USER"), "renamed");
    });
}

#[test]
fn timings_name_each_phase_and_leave_stdout_alone() {
    let finished = run(&["--timings"], &["echo", "out"]).finish();
    finished.expect(0, &["start the VMM", "wake the guest", "run the command"]);
    assert_eq!(finished.printed(), "out");
}

/// SAY-THE-MODE
#[test]
fn addresses_are_random_unless_the_operator_says_otherwise() {
    let stacks = |setting: &str| {
        let options = ["--engine=qemu-emulated", "--memory=512", "--verbose"];
        let mut command = sh(&options, "for _ in 1 2; do grep stack /proc/self/maps; done | uniq");
        let finished = command.env("MAMPARO_EMULATED_ASLR", setting).finish();
        (finished.text().lines().count(), finished.stderr.contains("fixed addresses"))
    };
    assert_eq!([stacks(""), stacks("off")], [(2, false), (1, true)]);
}
