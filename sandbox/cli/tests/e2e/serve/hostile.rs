//! HOSTILE-GUEST: a tenant who owns the agent harms only their own sandbox.

use std::fs;
use std::io::Read;
use std::path::Path;

use rustix::process::Signal;

use super::*;
use crate::support::MAMPARO;

/// The host holds a window of 1 MiB for each stream, and these guests have few.
const MAX_GROWTH_KIB: u64 = 48 << 10;

fn install_agent(server: &Server, name: &str) {
    let built = Path::new(MAMPARO).with_file_name(name);
    assert!(built.exists(), "run these tests with `make test`");
    fs::copy(built, server.path("agent")).unwrap();
}

fn launch(sandbox: &Sandbox, misdeed: &str) -> Reply {
    sandbox.post("/cmd", json!({ "command": misdeed }))
}

fn outcome(sandbox: &Sandbox, misdeed: &str) -> String {
    sandbox.path(&format!(
        "/cmd/{}",
        launch(sandbox, misdeed).json()["command"]["id"].as_str().unwrap()
    ))
}

#[test]
fn an_agent_that_breaks_the_protocol_harms_only_its_own_sandbox() {
    with_one_host("sandbox.command_log_mib = 1", |server, honest| {
        // The neighbour has the real agent, and every later sandbox the hostile one.
        server.stop(Signal::TERM);
        install_agent(server, "mamparo-agent");
        server.env.push(("MAMPARO_AGENT", server.path("agent").into()));
        server.start();
        let neighbour = honest.create(json!({ "persistent": true }));
        neighbour.sh("echo mine >file");
        install_agent(server, "examples/hostile-agent");
        let (api, node) = (server.tenant("evil", "web"), server.process());
        api.create(json!({})).delete();
        let (processes, memory) = (node.descendants().len(), node.anonymous_kib());

        let logs = server.host_home().path("serve/logs");
        let check = |misdeed: &str, expect: &dyn Fn(&Sandbox, &str)| {
            let sandbox = api.create(json!({ "persistent": true }));
            expect(&sandbox, misdeed);
            assert_eq!(neighbour.sh("cat file"), "mine", "{misdeed}");
            assert!(node.anonymous_kib() < memory + MAX_GROWTH_KIB, "{misdeed}");
            sandbox.delete();
            eventually(misdeed, || (node.descendants().len() == processes).then_some(()));
        };
        for misdeed in ["oversized-event", "end-before-start"] {
            check(misdeed, &|sandbox, misdeed| {
                launch(sandbox, misdeed).refused(429, "busy", "broke the protocol");
            });
        }
        for misdeed in ["never-start", "go-deaf"] {
            let waiting = std::cell::OnceCell::new();
            check(misdeed, &|sandbox, misdeed| {
                let line = format!("POST {}", sandbox.path("/cmd"));
                waiting.get_or_init(|| api.ask_only(&line, &json!({ "command": misdeed })));
            });
            let mut status = [0; 12];
            waiting.get().unwrap().read_exact(&mut status).unwrap();
            assert_eq!(&status, b"HTTP/1.1 410");
        }
        check("start-for-ever", &|sandbox, misdeed| drop(outcome(sandbox, misdeed)));
        check("print-for-ever", &|sandbox, misdeed| {
            let log = logs.join(sandbox.text("/session/id"));
            let command = outcome(sandbox, misdeed);
            let log = log.join(format!("{}.log", command.rsplit('/').next().unwrap()));
            eventually("its log is full", || {
                fs::read_to_string(&log).ok().filter(|it| it.contains("later output is dropped"))
            });
            assert!(log.metadata().unwrap().len() < 3 << 20);
        });
        check("rubbish-for-commands", &|sandbox, misdeed| {
            launch(sandbox, misdeed);
            eventually("it fails", || {
                (sandbox.now()["session"]["status"] == "failed").then_some(())
            });
        });
        check("rubbish-for-egress", &|sandbox, misdeed| {
            outcome(sandbox, misdeed);
            eventually("it loses its network", || server.log().find("network is closed"));
        });
        for misdeed in ["oversized-flows", "silent-flows"] {
            check(misdeed, &|sandbox, misdeed| {
                outcome(sandbox, misdeed);
                let fetch = "curl -sS http://web.test/version";
                assert_eq!(neighbour.sh(fetch), "HTTP/1.1");
            });
        }
        check("lying about its free space", &|sandbox, _| {
            assert_eq!(sandbox.stop()["snapshot"]["sizeBytes"], 0);
        });

        install_agent(server, "mamparo-agent");
        neighbour.stop();
        assert_eq!(honest.resume(neighbour.text("/sandbox/name")).sh("cat file"), "mine");
    });
}
