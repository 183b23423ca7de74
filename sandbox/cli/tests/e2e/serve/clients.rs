//! The official clients, unpatched, through the adapters. Their scripts are in `adapters/`.

use std::path::Path;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::*;
use crate::support::MAMPARO;
use crate::support::api::URL;

const ADAPTERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../adapters");

/// With nothing of the developer's own environment, which may have a real login at Vercel.
pub(super) fn client(server: &Server, api: &Api, program: &str) -> Command {
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).join("clients");
    assert!(tools.join(program).exists(), "run these tests with `make test`");
    let mut command = Command::new(tools.join(program));
    command
        .env_clear()
        .current_dir(&server.directory)
        .env("HOME", server.directory.path())
        .env("CI", "1");
    command.env("MAMPARO_URL", URL).env("MAMPARO_TOKEN", &api.token);
    command
}

fn node(server: &Server, api: &Api, args: &[&str]) -> Command {
    let mut command = client(server, api, "node/node");
    command.args(args.iter().map(|arg| arg.replace("./", &format!("{ADAPTERS}/js/"))));
    command
}

fn drive_with(sdk: &str) {
    with_server("", |server, api| {
        let report = node(server, &api, &["--test-reporter=tap", "./test/sdk.mjs", sdk]).finish();
        assert!(
            report.code == 0 && report.printed().contains("# tests 9"),
            "{}{}",
            report.printed(),
            report.stderr
        );
        assert_eq!(server.world.names_asked(), [""; 0]);
    });
}

#[test]
fn version_5_of_the_javascript_sdk() {
    drive_with("@vercel/sandbox");
}

#[test]
fn version_3_of_the_javascript_sdk() {
    drive_with("sandbox-sdk-3");
}

#[test]
fn the_python_sdk() {
    with_server("", |server, api| {
        let mut python = client(server, &api, "python/bin/python");
        python.env("PYTHONPATH", format!("{ADAPTERS}/python")).args(["-B", "-m", "mamparo_vercel"]);
        python
            .arg(format!("{ADAPTERS}/python/tests/sdk.py"))
            .finish()
            .expect(0, &["Ran 7 tests", "OK"]);
        assert_eq!(server.world.names_asked(), [""; 0]);
    });
}

#[test]
fn vercels_own_command_line() {
    with_server("", |server, api| {
        let cli = |line: &str| {
            let mut command = node(
                server,
                &api,
                &["--import=./dist/register.js", "./node_modules/sandbox/bin/sandbox.mjs"],
            );
            command.args(line.split(' '));
            command
        };
        cli("create --name box --publish-port 3000 --runtime node24")
            .finish()
            .expect(0, &[".ports.test:7700"]);
        std::fs::write(server.path("note"), "copied").unwrap();
        cli("cp note box:note").text();
        assert_eq!(cli("exec box cat /vercel/sandbox/note").text(), "copied");
        let mut shell = crate::terminal::Terminal::run(cli("exec --interactive --tty box sh"));
        std::io::Write::write_all(&mut shell.master, b"echo $((6 * 7))nd; exit 7\n").unwrap();
        shell.wait_for("42nd");
        assert_eq!(shell.child.wait().unwrap().code(), Some(7));
        cli("stop box").text();
        assert!(cli("list --all").text().contains("stopped"));
        assert_eq!(server.world.names_asked(), [""; 0]);
    });
}

#[test]
fn an_mcp_client_runs_code_and_moves_files_in_a_sandbox_that_then_goes() {
    with_server("", |server, api| {
        let mut client = node(server, &api, &["./test/mcp.mjs"]);
        client.arg(MAMPARO).text();
        eventually("it is deleted", || {
            (api.get("/v2/sandboxes").json()["sandboxes"] == json!([])).then_some(())
        });
        assert_eq!(server.world.names_asked(), [""; 0]);
    });
}

/// SECRETS-OUTSIDE.
#[test]
fn a_journey_from_a_private_repository_to_a_resume() {
    with_server("", |server, api| {
        let (first, second) = ("tk-first-5f1c9e07b2d8", "tk-second-4a36c0de77e1");
        Command::new("python3")
            .arg("-c")
            .arg(include_str!("../fixtures/make_packages.py"))
            .current_dir(&server.directory)
            .text();
        let mut journey =
            node(server, &api, &["--import=./dist/register.js", "./test/journey.mjs"]);
        journey.env("FIRST_SECRET", first).env("SECOND_SECRET", second).text();

        let login = BASE64.encode(format!("git:{first}"));
        let mut logins: Vec<_> = server
            .web
            .seen("authorization")
            .iter()
            .map(|it| it.split_once(' ').unwrap_or_default().1.to_owned())
            .collect();
        logins.dedup();
        assert_eq!(
            logins,
            [format!("Basic {login}"), format!("Bearer {first}"), format!("Bearer {second}")]
        );
        assert!(server.path("repo.git/refs/heads/pushed").exists());
        for secret in [first, second, &login, &api.token] {
            let holders = server.files_with(secret);
            assert!(holders.is_empty(), "a secret is in {holders:?}");
        }
        // What was overwritten may never have reached the disk, so the control is what still stands.
        assert!(
            server.files_with("changed in the sandbox\n").iter().any(|file| file.ends_with("disk")),
            "the search finds nothing"
        );
        let audited = server.audited("acme/web");
        assert!(audited.iter().any(|it| it["event"] == "request"
            && it["headers"] == json!(["authorization"])
            && it["session"].is_string()));
    });
}
