use std::io::{Read, Write};

use tar::EntryType::{Link, Regular, Symlink};

use super::*;
use crate::support::Process;
use crate::support::api::ADDRESS;

#[test]
fn a_request_that_cannot_be_honoured_is_refused_with_the_reason() {
    with_server("", |server, api| {
        let git =
            |url: &str| json!({ "source": { "type": "git", "url": url, "password": "secret" } });
        for (request, phrase) in [
            (json!([]), "not a JSON object"),
            (json!({ "timeOut": 5 }), "unknown field `timeOut`"),
            (json!({ "ports": ["80"] }), "ports[0]"),
            (json!({ "ports": Vec::from_iter(1..17) }), "at most 15"),
            (json!({ "name": "../up" }), "letters, digits"),
            (json!({ "name": "sessions" }), "route of the API"),
            (json!({ "region": "fra1" }), "one region is iad1"),
            (json!({ "failoverRegions": ["fra1"] }), "failoverRegions"),
            (json!({ "networkId": "net" }), "networkId"),
            (json!({ "credentials": { "npm": true } }), "credentials"),
            (json!({ "expiryNotificationLeadTime": 60000 }), "no webhooks"),
            (json!({ "resources": { "vcpus": 99 } }), "from 1 to 8"),
            (json!({ "env": { "A=B": "" } }), "no `=`"),
            (
                json!({ "mounts": { "/a": { "drive": "x" }, "/a/b": { "drive": "y" } } }),
                "lies within",
            ),
            (
                json!({ "networkPolicy": { "subnets": { "allow": ["10.0.0.0/33"] } } }),
                "10.0.0.0/33",
            ),
            (
                json!({ "networkPolicy": { "allow": { "a.test": [{ "transform": [{ "headers": { "a": "<redacted>" } }] }] } } }),
                "read back",
            ),
            (git("http://web.test/repo.git"), "only over https"),
            (git("--upload-pack=sh"), "https://"),
        ] {
            api.post("/v3/sandboxes", request).refused(400, "bad_request", phrase);
        }
        api.send("POST", "/v3/sandboxes", "{\"name\":").refused(400, "bad_request", "not JSON");
        api.send("POST", "/v3/sandboxes", "[".repeat(100_000)).refused(
            400,
            "bad_request",
            "recursion limit",
        );
        api.send("POST", "/v3/sandboxes", " ".repeat((2 << 20) + 1)).refused(
            413,
            "payload_too_large",
            "2 MiB",
        );
        for (query, phrase) in
            [("limit=0", "1 to 100"), ("cursor=x", "not from this list"), ("since=1", "`since`")]
        {
            api.get(&format!("/v2/sandboxes?{query}")).refused(400, "bad_request", phrase);
        }
        api.get("/v9/nothing").refused(404, "not_found", "no such route");
        api.send("PUT", "/v3/sandboxes", "").refused(405, "method_not_allowed", "");
        assert_eq!(
            (api.get("/v2/sandboxes").json()["pagination"]["count"].take(), server.disks().len()),
            (json!(0), 0)
        );
    });
}

/// NO-HOST-PARSE.
#[test]
fn an_archive_that_climbs_links_or_explodes_is_refused() {
    with_server("sandbox.upload_mib = 4", |_, api| {
        let sandbox = api.create(json!({}));
        let whole = gzipped_tar(&[("file", Regular, b"text")]);
        for (archive, phrase) in [
            (gzipped_tar(&[("../tmp/out", Regular, b"text")]), "leaves the destination"),
            (gzipped_tar(&[("link", Symlink, b"")]), "it is a link"),
            (gzipped_tar(&[("link", Link, b"")]), "it is a link"),
            (gzipped_tar(&[("bomb", Regular, &vec![0; 64 << 20])]), "over its limit"),
            (b"not gzip at all".into(), "gzip"),
            (whole[..whole.len() - 4].into(), "could not unpack"),
        ] {
            sandbox.upload(archive).refused(400, "bad_request", phrase);
        }
        sandbox.upload(vec![0; 5 << 20]).refused(413, "payload_too_large", "4 MiB");
        let as_root = api.with("x-cwd", "/").send(
            "POST",
            &sandbox.path("/fs/write"),
            gzipped_tar(&[("etc/passwd", Regular, b"")]),
        );
        as_root.refused(400, "bad_request", "Permission denied");
        sandbox.post("/fs/read", json!({ "path": "/dev/zero" })).refused(
            400,
            "bad_request",
            "not a regular file",
        );
        sandbox.post("/fs/mkdir", json!({ "path": "a/b", "recursive": false })).refused(
            400,
            "bad_request",
            "No such file",
        );
        sandbox.upload(whole).json();
        assert_eq!(sandbox.sh("ls -A . /tmp"), ".:\nfile\n\n/tmp:");
    });
}

#[test]
fn endless_output_and_readers_that_stall_cost_a_bounded_amount_and_nobody_else() {
    with_one_host("sandbox.command_log_mib = 16", |server, api| {
        let (sandbox, neighbour) =
            (api.create(json!({})), server.tenant("acme", "other").create(json!({})));
        let processes = [server.process(), server.control()];
        let resident_mib = || {
            processes
                .map(|it: Process| {
                    it.status("RssAnon").trim_end_matches(" kB").parse::<u64>().unwrap() >> 10
                })
                .iter()
                .sum::<u64>()
        };
        let before = resident_mib();

        let command = sandbox.detach(&format!("exec yes {}", "x".repeat(1000)), false);
        let log = server
            .host_home()
            .entries(&format!("serve/logs/{}", sandbox.text("/session/id")))
            .into_iter()
            .find(|it| it.extension().unwrap() == "log");
        let stalled: Vec<_> =
            (0..20).map(|_| api.ask_only(&format!("GET {command}/logs"), &json!({}))).collect();
        let mut half_asked = std::net::TcpStream::connect(ADDRESS).unwrap();
        half_asked.write_all(b"POST /v3/sandboxes HTTP/1.1\r\n").unwrap();
        let size = || log.as_ref().unwrap().metadata().unwrap().len();
        eventually("the log is full", || (size() >= 16 << 20).then_some(()));
        assert_eq!(neighbour.sh("echo fine"), "fine");
        // Twenty readers with all of it waiting in memory would be 320 MiB.
        assert!(resident_mib() < before + 100, "{before} MiB grew to {}", resident_mib());
        drop(stalled);

        api.post(&format!("{command}/kill"), json!({ "signal": 15 })).json();
        assert!(
            api.get(&format!("{command}/logs")).printed("stderr").contains("limit of 16 MiB")
                && size() < 17 << 20
        );

        let sleeper = sandbox.detach("sleep 3000", false);
        let follow = || {
            let (mut socket, mut status) =
                (api.ask_only(&format!("GET {sleeper}/logs"), &json!({})), [0; 12]);
            socket.read_exact(&mut status).unwrap();
            status.ends_with(b"200").then_some(socket)
        };
        let waiting: Vec<_> = std::iter::from_fn(follow).take(600).collect();
        assert!((400..=512).contains(&waiting.len()), "{}", waiting.len());
        assert_eq!(neighbour.sh("echo fine"), "fine");
        drop(waiting);
        eventually("those that vanished free their places", follow);
    });
}
