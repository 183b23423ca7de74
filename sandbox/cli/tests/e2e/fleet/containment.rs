use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};

use super::*;
use crate::support::Process;

/// A download with no end, which the guest has begun to read.
fn begin_download(listener: &TcpListener, sandbox: &Sandbox) -> TcpStream {
    sandbox.detach(
        "curl -s http://second.test:8080/ | (head -c 1M >/dev/null; touch begun; cat >/dev/null)",
        false,
    );
    let (mut socket, _) = listener.accept().unwrap();
    assert!(socket.read(&mut [0; 4096]).unwrap() > 0);
    socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    socket.write_all(&[0; 2 << 20]).unwrap();
    sandbox.sh("until [ -e begun ]; do sleep 0.1; done");
    socket
}

/// With no waiting: it must have happened by the time that the command returned.
fn is_cut(download: &TcpStream) -> bool {
    download.set_nonblocking(true).unwrap();
    !download.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

fn is_frozen(process: Process) -> bool {
    process.threads().iter().all(|thread| thread.status("State").starts_with('T'))
}

#[test]
fn a_project_is_frozen_and_cut_off_until_it_is_released_and_its_neighbour_goes_on() {
    with_server("", |server, api| {
        // A frozen guest must not be taken for one that has failed.
        server.stop(Signal::TERM);
        server.env.push(("MAMPARO_GUEST_TIMEOUT", "20s".into()));
        server.start();
        let (listener, request) = (
            server.world.listen(8080),
            json!({ "name": "box", "ports": [3000], "networkPolicy": brokering("Bearer one") }),
        );
        let sandbox = api.create(request);
        let (vmm, gateway) = (server.process().vmm(), server.process().descendant("__gateway"));
        let (waiter, download) =
            (sandbox.detach("read -r line; echo $line", true), begin_download(&listener, &sandbox));

        let plan = server.operate("contain --project acme/web --dry-run").finish();
        assert!(
            plan.expect(0, &["that would be contained: 1"])
                .printed()
                .contains("web.test: authorization")
        );
        assert!(!is_cut(&download) && !is_frozen(vmm));
        server.operate("contain --project acme/wbe").finish().expect(1, &["no project `acme/wbe`"]);
        api.post("/v1/fleet/contain", json!({ "all": true })).refused(
            403,
            "forbidden",
            "--operator",
        );
        let watcher = Api::new(&server.mamparo(&["token", "create", "--metrics"]).text());
        watcher.post("/v1/fleet/contain", json!({ "all": true })).refused(
            403,
            "forbidden",
            "--operator",
        );

        server.operate("contain --project acme/web").finish().expect(0, &["sessions contained: 1"]);
        assert!(is_cut(&download));
        eventually("both stand still", || (is_frozen(vmm) && is_frozen(gateway)).then_some(()));
        let frozen_at = std::time::Instant::now();
        for refused in [
            sandbox.run("true"),
            sandbox.post("/stop", json!({})),
            api.send("DELETE", "/v2/sandboxes/box", ""),
            api.post("/v3/sandboxes", json!({})),
            Api::new("").get(sandbox.text("/routes/0/url")),
        ] {
            refused.refused(423, "contained", "operator");
        }
        let neighbour = server.tenant("acme", "other").create(json!({}));
        assert_eq!(neighbour.sh("echo fine"), "fine");
        std::thread::sleep(std::time::Duration::from_secs(24).saturating_sub(frozen_at.elapsed()));

        server.operate("release --all").finish().expect(1, &["all is not contained"]);
        server.operate("release --project acme/web").finish().expect(0, &["sessions released: 1"]);
        let timeout = |reply: &Value| reply["session"]["timeout"].as_i64().unwrap();
        assert!(timeout(&sandbox.now()) >= timeout(&sandbox.reply) + 24_000);
        api.post(&format!("{waiter}/stdin"), json!({ "data": "dGhhd2VkCg==" })).json();
        assert_eq!(api.get(&format!("{waiter}/logs")).printed("stdout"), "thawed\n");
        sandbox.sh("curl -s https://web.test/version");
        assert!(server.web.seen("authorization").last().unwrap().ends_with("Bearer one"));
        let audited =
            Vec::from_iter(server.audited("fleet").into_iter().filter(|it| it["event"] == "fleet"));
        assert_eq!(
            [&audited[0]["request"]["dryRun"], &audited[2]["path"]],
            [&json!(true), &json!("/v1/fleet/contain")]
        );
    });
}

#[test]
fn containment_and_the_disks_that_it_keeps_outlast_a_restart() {
    with_server("", |server, api| {
        let [kept, passing] = [("kept", true), ("passing", false)].map(|(name, persistent)| {
            api.create(json!({ "name": name, "persistent": persistent }))
        });
        [&kept, &passing].iter().for_each(|it| drop(it.sh("echo evidence >note; sync")));
        server.operate("contain --all").text();
        for signal in [Signal::TERM, Signal::KILL] {
            server.stop(signal);
            server.start();
            api.get("/v2/sandboxes/kept?resume=true").refused(423, "contained", "");
            assert_eq!(
                server.files_with("evidence\n").iter().filter(|it| it.ends_with("disk")).count(),
                2
            );
        }
        server.operate("release --all").text();
        assert_eq!(api.resume("kept").sh("cat note"), "evidence");
        eventually("the other's disk goes", || (server.disks().len() == 2).then_some(()));
    });
}

#[test]
fn a_host_that_cannot_be_reached_is_named_and_one_that_is_revoked_is_believed_no_more() {
    with_fleet("10s", "", |server, api| {
        let listener = server.world.listen(8080);
        let near = on(server, "h1", || {
            api.create(json!({ "name": "near", "networkPolicy": brokering("Bearer one") }))
        });
        near.sh("echo before >note");
        near.stop();
        let near = on(server, "h1", || api.resume("near"));
        near.sh("echo tampered >note; sync");
        let far = on(server, "h2", || api.create(json!({ "name": "far" })));
        let [reachable, beyond] = [&near, &far].map(|sandbox| begin_download(&listener, sandbox));

        let url = format!("--url={}", server.fleet().host("h3").control_url());
        server.fleet().host("h2").cut_off();
        let contained = server.operate(&format!("contain --all {url}")).finish();
        contained.expect(1, &["COULD NOT REACH h2"]);
        assert!(is_cut(&reachable) && !contained.stderr.contains("REACH h1"));
        eventually("the other's lease ends", || is_cut(&beyond).then_some(()));
        server.fleet().host("h2").connect();
        server.await_state("h2", "contained");

        let rotate = server.operate("contain --host h1 --revoke").text();
        assert!(rotate.contains("web.test: authorization"), "{rotate}");
        server
            .operate("release --all")
            .finish()
            .expect(1, &["in force: host h1", "COULD NOT REACH h1"]);
        eventually("its session is given up", || {
            (near.now()["session"]["status"] == "failed").then_some(())
        });
        let again = api.resume("near");
        assert!(again.sh("cat note") == "before" && host_of(server, &again) != "h1");
        assert!(
            host_of(server, &near) == "h1"
                && is_frozen(server.fleet().host("h1").node.process().vmm())
        );
        server.await_state("h1", "revoked");
        server.operate("remove h1").finish().expect(1, &["has had tenants", "fleet rebuilt h1"]);
        server.operate("rebuilt h1").text();
        server.operate("remove h1").text();
    });
}
