//! docs/patching.md, step by step.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::*;
use crate::support::{MAMPARO, shared_home};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn studio(server: &Server, line: &str) -> Command {
    let program = Path::new(MAMPARO).with_file_name("mamparo-studio");
    assert!(program.exists(), "run these tests with `make test`");
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("USER", "operator")
        .current_dir(&server.directory)
        .args(line.split(' '));
    command
}

/// Imports the fleet as it is now, and the two advisories.
fn take_stock(server: &Server) {
    fs::write(server.path("fleet.yaml"), server.operate("describe").text()).unwrap();
    studio(server, "import fleet.yaml").text();
    for (id, component) in [("kvm-escape", "kvm"), ("packets", "linux/net")] {
        let source = "--standing confirmed --source https://news.example/escape";
        studio(server, &format!("advisory add {id} --component {component} {source}")).text();
    }
    assert_eq!(studio(server, "advisory hosts packets").text(), "");
    assert_eq!(exposed(server, "packets"), [""; 0]);
}

fn exposed(server: &Server, advisory: &str) -> Vec<String> {
    let exposure = studio(server, &format!("exposure --advisory {advisory} --format json")).json();
    let workloads = exposure["workloads"].as_array().unwrap().iter();
    workloads.filter(|it| it["read"] != "no").map(|it| it["id"].as_str().unwrap().into()).collect()
}

/// Returns the sandbox as it runs now.
fn find_intact(server: &Server, before: &Sandbox, sums: &str) -> Sandbox {
    before.run("true").refused(410, "sandbox_stopped", "resume");
    let now = before.api.resume(before.text("/sandbox/name"));
    assert_eq!((&now.reply["resumed"], &*now.sh("sha256sum work")), (&json!(false), sums));
    assert_eq!(host_of(server, &now), "h3");
    now
}

fn work(sandbox: &Sandbox) -> String {
    sandbox.sh("head -c 1M /dev/urandom >work; sha256sum work")
}

#[test]
fn emulated_hosts_are_not_reached_through_kvm_and_are_drained_for_a_flaw_that_does_reach_them() {
    with_fleet("30s", "", |server, api| {
        let kept = on(server, "h1", || {
            api.create(json!({ "name": "kept", "networkPolicy": brokering("Bearer one") }))
        });
        let passing =
            on(server, "h2", || api.create(json!({ "name": "passing", "persistent": false })));
        let chosen = kept.stop()["snapshot"]["id"].take();
        api.resume("kept").stop();
        let kept = on(server, "h1", || api.resume("kept"));
        api.send("PATCH", "/v2/sandboxes/kept", json!({ "currentSnapshotId": chosen }).to_string())
            .json();
        let sums = [&kept, &passing].map(work);
        take_stock(server);
        assert_eq!(studio(server, "advisory hosts kvm-escape").text(), "");

        let source = "--source https://news.example/flaw";
        studio(
            server,
            &format!("advisory add calls --component linux/syscall --standing confirmed {source}"),
        )
        .text();
        // The idle host too, as it could be given a session at any time.
        assert_eq!(studio(server, "advisory hosts calls").text(), "h1\nh2\nh3");
        // The project is listed under its first host, and falls with its second too.
        for (patched, left) in [("h3", "h1\nh2"), ("h1", "h2")] {
            if patched == "h1" {
                let plan = server.operate("drain h1 h2 --dry-run").text();
                assert_eq!(plan.matches("would run on h3").count(), 2, "{plan}");
                let plan = server.operate("drain h1 h2 h3 --dry-run").finish();
                assert!(plan.expect(1, &[]).printed().contains("would be stopped: no host"));
                assert_eq!(kept.sh("echo untouched"), "untouched");
            }
            studio(server, &format!("advisory statement calls --platform mamparo/{patched} --status patched {source}")).text();
            assert_eq!(studio(server, "advisory hosts calls").text(), left);
            assert_eq!(exposed(server, "calls"), ["mamparo/acme/web"]);
        }
        let moves = server.operate("drain h1 h2").text();
        assert_eq!(moves.matches("runs on h3").count(), 2, "{moves}");
        let moved = find_intact(server, &kept, &sums[0]);
        assert_eq!(
            moved.reply["sandbox"]["currentSnapshotId"], chosen,
            "its tenant's rollback still holds"
        );
        find_intact(server, &passing, &sums[1]).stop();
        api.get("/v2/sandboxes/passing?resume=true").refused(
            410,
            "snapshot_not_found",
            "kept no snapshot",
        );

        let mut waiting = server.operate("drain h3 --wait").start();
        server.await_state("h3", "cordoned");
        api.post("/v3/sandboxes", json!({})).refused(503, "no_host", "");
        assert!(waiting.process().is_alive());
        api.resume("kept").stop();
        waiting.finish().expect(0, &["no sandbox is running there"]);
    });
}

#[test]
#[ignore = "boots the lab, so `make test-fleet` runs it"]
fn a_flaw_in_kvm_names_the_host_that_has_it_and_its_sandboxes_move_with_their_files() {
    with_fleet("10m", "", |server, api| {
        let host = server.fleet().host("h1");
        host.node.stop(Signal::TERM);
        // The lab has a disk of its own where the test's files are, so its two are on a command line.
        let config = fs::read_to_string(&host.node.config)
            .unwrap()
            .replace("10.7.1.1", "0.0.0.0")
            .replace("\"ca.pem\"", "");
        let identity = fs::read_to_string(host.node.config.with_file_name("h1.pem")).unwrap();
        let script = "cd /tmp; echo \"$1\" >node.toml; echo \"$2\" >h1.pem
            MAMPARO_GUEST_TIMEOUT=10m exec \"$0\" serve --engine=qemu-kvm --config=node.toml";
        let mut lab = Command::new(format!("{ROOT}/scripts/lab"));
        lab.arg(shared_home()).args(["sh", "-c", script, MAMPARO, &config, &identity]);
        host.node.launch_as(lab.env("LAB_FORWARD", "10.7.1.1:7701"));
        host.node.await_listener();
        server.await_state("h1", "ready");

        let sandbox = on(server, "h1", || api.create(json!({ "name": "box" })));
        let sums = work(&sandbox);
        server.operate("cordon h2").text();
        take_stock(server);
        let hosts = studio(server, "advisory hosts kvm-escape").text();
        assert_eq!(
            (&*hosts, exposed(server, "kvm-escape")),
            ("h1", vec!["mamparo/acme/web".into()])
        );
        server.operate(&format!("drain {hosts}")).text();
        find_intact(server, &sandbox, &sums);

        fs::write(server.path("fleet.yaml"), server.operate("describe").text()).unwrap();
        studio(server, "import fleet.yaml").text();
        assert_eq!(exposed(server, "kvm-escape"), [""; 0]);
        let lab = server.fleet().host("h1").node.process();
        lab.descendant("q35").descendant("q35").signal(Signal::TERM);
        eventually("the lab ends", || (!lab.is_alive()).then_some(()));
    });
}
