//! What an operator sees and sets.

use std::fs;

use rustix::process::Signal;

use super::*;
use crate::support::{Home, scratch};

#[test]
fn control_is_jailed_and_only_it_has_the_store() {
    with_sqlite("", |server, api| {
        api.create(json!({}));
        let (node, control) = (server.process(), server.control());
        control.assert_jailed(&["mnt", "pid", "net", "ipc", "uts", "user"]);
        let has_store = |process: crate::support::Process| {
            process.descriptors().iter().any(|it| it.contains("store.sqlite"))
        };
        assert_eq!([node, control].map(has_store), [false, true]);
        assert!(control.path("root/control/secrets.key").exists());
        assert!(
            !control
                .path("root")
                .join(server.home.path("serve").strip_prefix("/").unwrap())
                .exists()
        );
        server
            .mamparo(&["serve", "--listen=127.0.0.1:0"])
            .finish()
            .expect(1, &["a server is already using"]);
    });
}

#[test]
fn metrics_logs_and_the_audit_log_tell_what_happened() {
    with_one_host("", |server, api| {
        let operator = Api::new(
            &server.mamparo(&["token", "create", "--operator", "--label=a\x1b[2Jb"]).text(),
        );
        let sandbox = api.create(json!({}));
        api.get("/v2/sandboxes/missing").refused(404, "not_found", "");
        let metrics = operator.get("/metrics").text;
        for line in [
            r#"mamparo_sessions{project="acme/web"} 1"#,
            r#"mamparo_requests_total{route="GET /v2/sandboxes/{name}",status="404"} 1"#,
            "mamparo_start_seconds_count 1",
        ] {
            assert!(metrics.contains(line), "{metrics}");
        }
        let log: Vec<Value> =
            server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(
            log[0]["engine"].is_string()
                && log.iter().any(|it| it["session"] == sandbox.text("/session/id")),
            "{log:?}"
        );

        let tokens = server.mamparo(&["token", "list"]).text();
        assert!(
            tokens.contains(r"a\u{1b}[2Jb") && !tokens.contains(&api.token[api.token.len() - 20..]),
            "{tokens}"
        );
        let calls = eventually("both are audited", || {
            Some(server.audited("acme/web")).filter(|it| it.len() == 2)
        });
        assert_eq!(
            [&calls[0]["path"], &calls[1]["status"]],
            [&json!("/v3/sandboxes"), &json!(404)]
        );
        assert!(tokens.contains(calls[0]["token"].as_str().unwrap()));

        let brief = Api::new(
            &server
                .mamparo(&["token", "create", "--team=a", "--project=b", "--expires=1ms"])
                .text(),
        );
        brief.get("/v2/sandboxes").refused(401, "unauthorized", "expired");
    });
}

#[test]
fn tls_is_built_in_and_sighup_takes_a_new_certificate() {
    with_sqlite("", |server, api| {
        let issue = |server: &Server| {
            let issued =
                rcgen::generate_simple_self_signed(["api.ports.test".into(), "127.0.0.1".into()])
                    .unwrap();
            fs::write(server.path("chain.pem"), issued.cert.pem()).unwrap();
            fs::write(server.path("key.pem"), issued.signing_key.serialize_pem()).unwrap();
        };
        let list = |server: &Server| {
            let mut command = server.mamparo(&["sandbox", "list", "--url=https://127.0.0.1:7700"]);
            command
                .env("MAMPARO_TOKEN", &api.token)
                .env("SSL_CERT_FILE", "chain.pem")
                .env_remove("SSL_CERT_DIR")
                .finish()
        };
        server.stop(Signal::TERM);
        server.configure("tls = { certificate = 'chain.pem', key = 'key.pem' }");
        issue(server);
        server.start();
        list(server).expect(0, &[]);
        issue(server);
        list(server).expect(1, &["could not reach https://127.0.0.1:7700", "certificate"]);
        server.process().signal(Signal::HUP);
        eventually("it is in use", || (list(server).code == 0).then_some(()));
    });
}

#[test]
fn a_mistake_in_the_configuration_is_named() {
    let (home, directory) = (Home::cold(), scratch());
    let check = |text: &[u8]| {
        fs::write(directory.path().join("serve.toml"), text).unwrap();
        home.mamparo(&["serve", "--check", "--config=serve.toml"]).current_dir(&directory).finish()
    };
    for (text, phrase) in [
        ("\n[quota]\nsandbox = 1", "line 3: unknown field `sandbox`"),
        ("listen = '0.0.0.0:80'", "add a [tls] table"),
        (
            "public_url = 'https://api.example.com'\nports_domain = 'example.com'",
            "a domain of their own",
        ),
        ("[projects.web]", "TEAM/PROJECT"),
        ("projects.'a/b'.allow_private = ['10/8']", "line 1"),
        ("sandbox.vcpus = 9", "from 1 to 8"),
        ("[[pool]]\nvcpus = 9", "pool.vcpus is 9"),
        ("[[pool]]\nimage = 'A B'", "line 2: that is no image's name"),
        ("sandbox.max_timeout = 5", "line 1"),
        ("tls = { certificate = 'serve.toml', key = 'serve.toml' }", "has no whole certificate"),
    ] {
        check(text.as_bytes()).expect(1, &[phrase]);
    }
    let packaged = include_str!("../../../../../packaging/serve.toml").replace('\n', "\r\n");
    check(&Vec::from_iter(format!("\u{feff}{packaged}").encode_utf16().flat_map(u16::to_le_bytes)))
        .expect(0, &[]);
    let emulated =
        home.mamparo(&["serve", "--listen=127.0.0.1:0", "--engine=qemu-emulated"]).finish();
    emulated.expect(1, &["no security boundary", "--allow-emulation"]);
}

#[test]
fn the_published_openapi_document_is_current() {
    let published: Value =
        serde_json::from_str(include_str!("../../../../../docs/openapi.json")).unwrap();
    assert!(
        Home::empty().mamparo(&["serve", "--openapi"]).json() == published,
        "run `make schema`"
    );
}
