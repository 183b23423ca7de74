//! What keeps tenants apart.

use std::fs;

use super::*;
use crate::support::Home;
use crate::support::world::{HOST, shell};
use crate::support::{api::URL, server::USUAL};

/// One of each kind of object, by the name of its place in a path.
fn furnish(api: &Api) -> (Sandbox, [(&'static str, String); 4]) {
    let snapshot = api.create(json!({ "name": "own" })).stop()["snapshot"].take();
    let sandbox = api.resume("own");
    api.post("/v1/drives/own", json!({})).json();
    let command = sandbox.detach("sleep 3000", true).rsplit('/').next().unwrap().into();
    let (session, snapshot) =
        (sandbox.text("/session/id").into(), snapshot["id"].as_str().unwrap().into());
    (
        sandbox,
        [
            ("name", "own".into()),
            ("session", session),
            ("command", command),
            ("snapshot", snapshot),
        ],
    )
}

#[test]
fn every_route_refuses_no_token_a_revoked_one_and_another_tenants() {
    with_server("", |server, api| {
        let ((sandbox, objects), revoked) = (furnish(&api), server.tenant("acme", "web"));
        let ticket = Sandbox { api: revoked.clone(), reply: sandbox.reply.clone() }
            .post("/interactive", json!({}))
            .json();
        let tokens = server.mamparo(&["token", "list", "--format=json"]).json();
        server.mamparo(&["token", "revoke", tokens[1]["id"].as_str().unwrap()]).text();
        let operator = Api::new(&server.mamparo(&["token", "create", "--operator"]).text());
        let strangers = [server.tenant("rival", "web"), server.tenant("acme", "other")];
        let (claims, secret) =
            (api.token.rsplit_once('.').unwrap().0, strangers[0].token.rsplit_once('.').unwrap().1);
        let (nobody, forger) = (Api::new(""), Api::new(&format!("{claims}.{secret}")));

        let (document, before, mut open) =
            (nobody.get("/openapi.json").json(), sandbox.now(), Vec::new());
        for (route, operations) in document["paths"].as_object().unwrap() {
            let path = objects
                .iter()
                .fold(route.clone(), |path, (place, id)| path.replace(&format!("{{{place}}}"), id));
            let query = if route.ends_with("/tree") {
                format!("snapshotId={}", objects[3].1)
            } else {
                String::new()
            };
            for (method, operation) in operations.as_object().unwrap() {
                let ask = |who: &Api, scope: &str| {
                    who.send(&method.to_uppercase(), &format!("{path}?{query}&{scope}"), "{}")
                };
                if operation["security"].is_null() && route != "/v1/terminal" {
                    open.push((route.as_str(), ask(&nobody, "").status));
                    continue;
                }
                [&nobody, &revoked, &forger]
                    .iter()
                    .for_each(|who| _ = ask(who, "").refused(401, "unauthorized", ""));
                if operation["security"][0]["project"].is_null() {
                    assert!(
                        strangers.iter().all(|who| [401, 403].contains(&ask(who, "").status)),
                        "{route}"
                    );
                    continue;
                }
                ask(&operator, "").refused(403, "forbidden", "operator");
                let creates = method == "post"
                    && (route.ends_with("/sandboxes") || route.ends_with("/drives/{name}"));
                for stranger in &strangers {
                    ask(stranger, "teamId=acme&projectId=web").refused(
                        404,
                        "not_found",
                        "this token has no",
                    );
                    if !creates && (route.contains('{') || !query.is_empty()) {
                        ask(stranger, "").refused(404, "not_found", "this project has no");
                    } else if !creates {
                        assert_eq!(ask(stranger, "").json()["pagination"]["count"], 0, "{route}");
                    }
                }
            }
        }
        assert_eq!(open, [("/health", 200), ("/healthz", 200), ("/openapi.json", 200)]);
        nobody.get(&format!("/v1/terminal?token={}", ticket["token"].as_str().unwrap())).refused(
            401,
            "unauthorized",
            "revoked",
        );

        let (stranger, snapshot) = (&strangers[1], &objects[3].1);
        let own = stranger.create(json!({ "name": "own" }));
        for request in [
            json!({ "source": { "type": "snapshot", "snapshotId": snapshot } }),
            json!({ "mounts": { "/d": { "drive": "own" } } }),
            json!({ "projectId": "web" }),
        ] {
            stranger.post("/v3/sandboxes", request).refused(404, "not_found", "");
        }
        stranger
            .send(
                "PATCH",
                "/v2/sandboxes/own",
                json!({ "currentSnapshotId": snapshot }).to_string(),
            )
            .refused(404, "not_found", "");
        stranger.get(&own.path(&format!("/cmd/{}/logs", objects[2].1))).refused(
            404,
            "not_found",
            "",
        );
        assert_eq!(sandbox.now(), before);
    });
}

#[test]
fn schemathesis_finds_no_server_error_and_no_answer_that_the_document_rules_out() {
    with_server(
        "[quota]\nsandboxes = 2\nrequests_per_minute = 1000000\nvcpus = 2\nmemory_mib = 1024",
        |server, api| {
            let (sandbox, objects) = furnish(&api);
            let fuzz = |options: &str| {
                let mut run = super::clients::client(server, &api, "python/bin/schemathesis");
                run.args([
                    "run",
                    &format!("{URL}/openapi.json"),
                    "--header",
                    &format!("Authorization: Bearer {}", api.token),
                ]);
                run.args([
                    "--checks=not_a_server_error,response_schema_conformance",
                    "--phases=fuzzing",
                    "--seed=1",
                    "--no-shrink",
                ]);
                let report = run
                    .args([
                        "--request-timeout=300",
                        "--suppress-health-check=all",
                        "--warnings=off",
                    ])
                    .args(options.split(' '))
                    .finish();
                assert_eq!(report.code, 0, "{}{}", report.printed(), report.stderr);
            };
            let examples = std::env::var("FUZZ_EXAMPLES").unwrap_or("15".into());
            // With real ids, so that it gets past the lookups. Those that end or outwait a session come last.
            let parameters =
                objects.map(|(place, id)| format!("\"path.{place}\" = \"{id}\"\n")).concat();
            fs::write(server.path("schemathesis.toml"), format!("[parameters]\n{parameters}"))
                .unwrap();
            let endings = "stop_session|take_snapshot|delete_|follow_logs|get_command";
            fuzz(&format!("--max-examples={examples} --exclude-operation-id-regex={endings}"));
            sandbox.stop();
            fuzz(&format!("--max-examples={examples} --include-operation-id-regex={endings}"));
            fs::remove_file(server.path("schemathesis.toml")).unwrap();
            fuzz(&format!("--max-examples={examples} --include-path-regex=[{{]"));
            let statuses: Vec<_> =
                server.audited("acme/web").iter().filter_map(|it| it["status"].as_u64()).collect();
            assert!(
                [200, 400, 404, 410].iter().all(|status| statuses.contains(status))
                    && statuses.iter().all(|it| *it < 500)
            );
        },
    );
}

#[test]
fn a_server_that_is_not_root_runs_one_team_at_a_time() {
    with_one_host("", |server, _| {
        server.restart_unprivileged();
        let (stranger, first) =
            (server.tenant("other", "web"), server.tenant("acme", "web").create(json!({})));
        stranger.post("/v3/sandboxes", json!({})).refused(429, "busy", "one team at a time");
        first.stop();
        stranger.create(json!({}));
    });
}

#[test]
fn quotas_and_the_hosts_own_capacity_answer_429_with_a_time_to_wait() {
    let quotas = "host.cpu_overcommit = 100\nhost.memory_overcommit = 1\n[projects]
        'acme/web'.quota = { sandboxes = 1, disk_gib = 3 }
        'acme/small'.quota = { vcpus = 1, memory_mib = 768 }
        'acme/chatty'.quota = { requests_per_minute = 2 }";
    with_one_host(quotas, |server, api| {
        let must_wait = |reply: Reply, code, phrase| {
            let seconds: u32 = reply.refused(429, code, phrase).headers["retry-after"]
                .to_str()
                .unwrap()
                .parse()
                .unwrap();
            assert!((1..=31).contains(&seconds));
        };
        let (small, chatty) = (server.tenant("acme", "small"), server.tenant("acme", "chatty"));
        let first = api.create(json!({ "persistent": false }));
        must_wait(api.post("/v3/sandboxes", json!({})), "quota_exceeded", "1 running sandboxes");
        must_wait(
            api.post("/v1/drives/big", json!({ "maxSizeBytes": 2u64 << 30 })),
            "quota_exceeded",
            "3 GiB of disk",
        );
        must_wait(
            small.post("/v3/sandboxes", json!({ "resources": { "vcpus": 2 } })),
            "quota_exceeded",
            "1 vCPUs",
        );
        must_wait(
            small.post("/v3/sandboxes", json!({ "resources": { "memory": 1024 } })),
            "quota_exceeded",
            "768 MiB",
        );
        (0..2).for_each(|_| drop(chatty.get("/v2/sandboxes").json()));
        must_wait(chatty.get("/v2/sandboxes"), "rate_limited", "2 requests a minute");
        first.stop();
        api.create(json!({}));

        // All but 1,000 MiB of this host is set aside, which leaves room for one sandbox.
        let total_mib = rustix::system::sysinfo().totalram >> 20;
        server.stop(rustix::process::Signal::KILL);
        server.configure(&format!("host.reserved_memory_mib = {}", total_mib - 1000));
        server.start();
        let first = api.create(json!({ "persistent": false }));
        must_wait(small.post("/v3/sandboxes", json!({})), "busy", "no room for 512 more MiB");
        small.post("/v3/sandboxes", json!({ "resources": { "memory": 1024 } })).refused(
            400,
            "bad_request",
            "at most 1000 MiB",
        );
        first.stop();
        small.create(json!({}));
    });
}

#[test]
fn a_private_range_and_an_image_are_open_to_their_own_project_alone() {
    let config =
        format!("[projects.'acme/web']\nallow_private = ['{HOST}/32']\nimages.ours = 'default'");
    with_server(&config, |server, api| {
        let listener = std::net::TcpListener::bind((HOST, 5432)).unwrap();
        std::thread::spawn(move || {
            listener.incoming().try_for_each(|it| std::io::Write::write_all(&mut it?, b"hello\n"))
        });
        let ask = format!("read greeting </dev/tcp/{HOST}/5432; echo $greeting");
        assert_eq!(api.create(json!({ "image": "ours" })).sh(&ask), "hello");
        let other = server.tenant("acme", "other");
        other.post("/v3/sandboxes", json!({ "image": "ours" })).refused(
            404,
            "not_found",
            "choose one of default,",
        );
        assert_eq!(
            other
                .create(
                    json!({ "networkPolicy": { "subnets": { "allow": [format!("{HOST}/32")] } } })
                )
                .sh(&ask),
            ""
        );
        eventually("it is audited", || {
            server
                .audited("acme/other")
                .into_iter()
                .find(|it| it["verdict"] == "denied" && it["address"] == HOST)
        });
    });
}

#[test]
fn a_tenant_who_is_filling_the_hosts_disk_is_ended_and_the_others_go_on() {
    with_one_host("", |server, _| {
        server.stop(rustix::process::Signal::KILL);
        *server.host_home() = Home::empty();
        let home = server.host_home().root().display().to_string();
        shell(&format!("mount -t tmpfs -o size=1200M none {home}"));
        server.host_home().make_warm();
        server.configure_wholly(&USUAL.replace("reserved_disk_gib = 0", "reserved_disk_gib = 1"));
        server.start();
        let [writer, neighbour] =
            ["web", "other"].map(|project| server.tenant("acme", project).create(json!({})));
        neighbour.sh("sync");
        shell(&format!("fallocate -l 700M {home}/ballast"));
        writer.detach("while head -c 1M /dev/urandom >>big; do sync; done", false);
        eventually("it is ended", || {
            (writer.now()["session"]["stopReason"] == "error").then_some(())
        });
        assert_eq!(neighbour.sh("echo fine"), "fine");
        writer.api.post("/v3/sandboxes", json!({})).refused(429, "busy", "on its disk");
        shell(&format!("umount --lazy {home}"));
    });
}
