//! SECRETS-OUTSIDE

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::mpsc;

use memchr::memmem;
use rustix::fs::{SeekFrom, seek};

use super::*;
use crate::isolation::ALL_NAMESPACES;
use crate::support::web::OLD_PORT;
use crate::support::world::SERVER;
use crate::support::{Invoke, Process, eventually, shared_home};

const WITH_SECRET: [&str; 2] = [SECRET_HEADER, "--upstream-ca=ca.pem"];
const CONTROL: &str = "control-3b7a90c4e1";

/// Whether these bytes of a file hold the secret, and the control.
fn search(file: &File, ranges: impl Iterator<Item = (u64, u64)>) -> [bool; 2] {
    const STEP: u64 = 4 << 20;
    let (mut found, mut buffer) = ([false; 2], vec![0; STEP as usize + 64]);
    for start in ranges.flat_map(|(start, end)| (start..end).step_by(STEP as usize)) {
        // The kernel's own pages in a process cannot be read.
        let length = file.read_at(&mut buffer, start).unwrap_or(0);
        for (found, needle) in found.iter_mut().zip([TOKEN, CONTROL]) {
            *found |= memmem::find(&buffer[..length], needle.as_bytes()).is_some();
        }
    }
    found
}

fn search_memory(process: Process) -> [bool; 2] {
    let maps = process.read("maps");
    let readable = maps.lines().filter(|line| line.split(' ').nth(1).unwrap().starts_with('r'));
    let ranges = readable.map(|line| line.split(' ').next().unwrap().split_once('-').unwrap());
    let number = |hex| u64::from_str_radix(hex, 16).unwrap();
    search(
        &File::open(process.path("mem")).unwrap(),
        ranges.map(|(start, end)| (number(start), number(end))),
    )
}

fn search_sparse(path: &Path) -> [bool; 2] {
    let (file, mut end) = (File::open(path).unwrap(), 0);
    let next_data = || {
        let start = seek(&file, SeekFrom::Data(end)).ok()?;
        end = seek(&file, SeekFrom::Hole(start)).unwrap();
        Some((start, end))
    };
    search(&file, std::iter::from_fn(next_data))
}

fn search_text(text: &str) -> [bool; 2] {
    [TOKEN, CONTROL].map(|needle| text.contains(needle))
}

#[test]
fn the_server_gets_the_secret_and_nothing_on_the_guests_side_holds_it() {
    on_stage(|stage| {
        let script = format!(
            "curl -isS https://api.test/reflect https://api.test/{CONTROL} >kept; env >>kept; sync
            curl -s https://{CONTROL}.test; echo ready; read; cat kept"
        );
        let mut running = stage
            .sh(&[&WITH_SECRET[..], &["-e", &format!("PLANTED={CONTROL}")]].concat(), &script)
            .start();
        running.line();
        assert_eq!(stage.web.seen("authorization")[0], format!("api.test/reflect Bearer {TOKEN}"));

        let (only_control, node) = ([false, true], running.process());
        let [vmm, gateway, dialler] =
            [node.vmm(), node.descendant("__gateway"), node.descendant("__dialler")];
        assert_eq!(search_memory(vmm), only_control);
        assert!(search_memory(gateway)[0] && !search_memory(dialler)[0]);
        let files = fs::read_dir(vmm.path("fd"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file());
        let in_disks: Vec<_> = files.map(|path| search_sparse(&path)).collect();
        assert!(
            in_disks.contains(&only_control) && in_disks.iter().all(|found| !found[0]),
            "{in_disks:?}"
        );
        let mut in_cache = Command::new("grep");
        in_cache
            .args(["-rls", "--exclude=disk", "--exclude=memory", "--exclude-dir=staging", TOKEN])
            .arg(shared_home().join("cache"));
        assert_eq!(in_cache.finish().printed(), "");

        let family = [vec![node], node.descendants()].concat();
        assert_eq!(
            search_text(&family.iter().map(|process| process.read("cmdline")).collect::<String>()),
            only_control
        );
        assert!(search_text(&node.read("environ"))[0]);
        assert_eq!(
            family[1..].iter().map(|process| process.read("environ")).collect::<String>(),
            ""
        );

        running.say("");
        let finished = running.finish();
        let audit = fs::read_to_string(stage.path("audit.jsonl")).unwrap();
        assert_eq!(
            [&finished.text(), &finished.stderr, &audit].map(|text| search_text(text)),
            [only_control; 3]
        );
        assert_eq!(stage.audited("end", "name headers"), [r#"api.test ["authorization"]"#]);
    });
}

/// JAILED. A resolver that saw no `resolv.conf` blocked everything in boxlite-ai/boxlite#849.
#[test]
fn the_gateway_has_no_network_and_both_are_jailed() {
    on_stage(|stage| {
        let mut running = stage.sh(&WITH_SECRET, "curl -sS https://api.test/; read").start();
        assert_eq!(running.line(), "hello");
        let [gateway, dialler] =
            ["__gateway", "__dialler"].map(|role| running.process().descendant(role));
        gateway.assert_jailed(ALL_NAMESPACES);
        assert_eq!(gateway.read("net/fib_trie") + &gateway.read("net/if_inet6"), "");
        dialler.assert_jailed(
            &ALL_NAMESPACES.iter().copied().filter(|kind| *kind != "net").collect::<Vec<_>>(),
        );

        running.signal(rustix::process::Signal::KILL);
        eventually("both end with the node", || {
            (!gateway.is_alive() && !dialler.is_alive()).then_some(())
        });
        let mut idle = stage.sh(&["--allow-all"], "echo; read").start();
        idle.line();
        assert_eq!(idle.process().descendants().len(), 1, "an unused network costs no process");
    });
}

#[test]
fn a_secret_goes_only_over_verified_tls_to_its_own_name() {
    on_stage(|stage| {
        let script = r#"issuer() { curl -sv https://$1/issuer 2>&1 | grep -o 'issuer: .*'; }
            issuer api.test; issuer other.test
            curl -s http://api.test/plain; curl -sL https://api.test/redirect
            curl -s https://api.test/own -H 'Authorization: mine' -H 'Authorization: too'
            curl -s https://impostor.test/ | head -1"#;
        let options = ["--allow=*.test", "--secret-header=impostor.test:Authorization=${TOKEN}"];
        let printed = stage.sh(&[&WITH_SECRET[..], &options].concat(), script).text();
        assert!(
            printed.starts_with(
                "issuer: CN=Mamparo sandbox CA\nissuer: CN=Test authority\nhello\nhello\nhello\n"
            ),
            "{printed}"
        );
        assert!(
            printed.contains("TLS with impostor.test failed: invalid peer certificate"),
            "{printed}"
        );
        let seen = stage.web.seen("authorization").join(", ").replace(TOKEN, "T");
        assert_eq!(
            seen,
            "api.test/issuer Bearer T, other.test/issuer, api.test/plain, api.test/redirect Bearer T, other.test/landed, api.test/own Bearer T"
        );

        let unknown_authority =
            stage.sh(&[SECRET_HEADER], "curl -fsS https://api.test/unverified").finish();
        unknown_authority.expect(22, &["502", "UnknownIssuer", "--upstream-ca"]);
        assert_eq!(stage.web.seen("").len(), 6);
    });
}

/// A body that quoted a placeholder was blocked in superradcompany/microsandbox#1354.
#[test]
fn both_versions_of_http_carry_bodies_and_events_as_streams() {
    on_stage(|stage| {
        let script = format!(
            r#"{{ echo 'Bearer ${{TOKEN}}'; head -c 3M /dev/urandom; }} >body
            for version in --http1.1 --http2; do for port in 443 {OLD_PORT}; do
                c() {{ curl -sS $version https://api.test:$port"$@"; }}
                c /version -H 'Cookie: a=1' -w '%{{http_version}}\n'
                c /mirror -T - <body | cmp - body; c /mirror --data-binary @body | cmp - body
                c /events -N | {{ read one; c /go-on; echo $one $(cat); }}
                c /reflect -D - | tr -d '\r' | grep Bearer
            done; done"#
        );
        let printed = stage
            .sh(&[&WITH_SECRET[..], &[&format!("--allow=api.test:{OLD_PORT}")]].concat(), &script)
            .text();
        let masked = format!("Bearer {}", "*".repeat(TOKEN.len()));
        let expected =
            [("1.1", "1.1"), ("1.1", "1.1"), ("2.0", "2"), ("1.1", "2")].map(|(server, guest)| {
                format!(
                    "HTTP/{server}\n{guest}\ndata: one data: two\nx-login: {masked}\n[{masked}]"
                )
            });
        assert_eq!(printed, expected.join("\n"));
        assert!(stage.web.seen("authorization").iter().all(|line| line.ends_with(TOKEN)));
    });
}

#[test]
fn a_websocket_gets_the_secret_and_cannot_send_it_back() {
    on_stage(|stage| {
        let script = r"
connection = secure(dial('api.test', 443), 'api.test'); reader = connection.makefile('rb')
connection.sendall(b'GET /socket HTTP/1.1\r\nHost: api.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n')
print(b's3pPLMBiTxaQ9kYGzzhZRbK+xOo=' in b''.join(iter(reader.readline, b'\r\n')))
for word in [b'one', b'two']:
    connection.sendall(b'\x81\x83' + bytes(4) + word)
    print(reader.read(reader.read(2)[1]).decode())";
        let masked = "*".repeat(TOKEN.len());
        assert_eq!(
            stage.python(&WITH_SECRET, script).text(),
            format!("True\none, Bearer {masked}\ntwo, Bearer {masked}")
        );
        assert_eq!(stage.web.seen("authorization"), [format!("api.test/socket Bearer {TOKEN}")]);
    });
}

/// Secrets were not set behind a proxy in superradcompany/microsandbox#752.
#[test]
fn flows_and_secrets_go_through_a_connect_proxy() {
    on_stage(|stage| {
        stage.serve(7, greet);
        let (asked, requests) = mpsc::channel();
        stage.serve(3128, move |mut client| {
            let head: Vec<_> = BufReader::new(&client)
                .lines()
                .map_while(|line| line.ok().filter(|line| !line.is_empty()))
                .collect();
            asked.send(head[0].clone()).unwrap();
            if !head.contains(&"Proxy-Authorization: Basic YW5hOnBAc3M=".into()) {
                return client.write_all(b"HTTP/1.1 407 Log in\r\n\r\n");
            }
            let port: u16 = head[0].split([' ', ':']).nth(2).unwrap().parse().unwrap();
            let server = TcpStream::connect((SERVER, port))?;
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            std::thread::scope(|scope| {
                scope.spawn(|| std::io::copy(&mut &server, &mut &client));
                std::io::copy(&mut &client, &mut &server)
                    .and(server.shutdown(std::net::Shutdown::Both))
            })
        });
        // Only the proxy can resolve `inside.corp`.
        let options = [
            "--secret-header=inside.corp:X-Key=${TOKEN}",
            "--upstream-ca=ca.pem",
            "--allow=*.test:7",
        ];
        let script = "curl -fsS https://inside.corp/; head -1 </dev/tcp/web.test/7; head -1 </dev/tcp/own.test/7; true";
        let mut command = stage.sh(&options, script);
        let finished =
            command.env("MAMPARO_UPSTREAM_PROXY", "http://ana:p%40ss@proxy.test:3128").finish();
        assert_eq!(finished.expect(0, &["denied own.test:7"]).printed(), "hello\n220 ready");
        assert_eq!(stage.web.seen("x-key"), [format!("inside.corp/ {TOKEN}")]);
        assert_eq!(
            requests.try_iter().collect::<Vec<_>>(),
            ["CONNECT inside.corp:443 HTTP/1.1", "CONNECT web.test:7 HTTP/1.1"]
        );

        // A range vouches for no name whose address only the proxy would learn.
        let by_range = ["--allow=inside.corp:7", &format!("--allow={SERVER}")];
        let mut command = stage.sh(&by_range, "curl -fsS http://inside.corp:8/ || echo failed");
        let command = command.env("MAMPARO_UPSTREAM_PROXY", "http://ana:p%40ss@proxy.test:3128");
        assert_eq!((&*command.text(), requests.try_recv().ok()), ("failed", None));

        let without_login = [&options[..], &["--upstream-proxy=proxy.test:3128"]].concat();
        stage
            .sh(&without_login, script)
            .finish()
            .expect(0, &["the proxy proxy.test:3128 gave no tunnel: it answered 407"]);
    });
}

/// A resumed guest was 75 minutes behind, so that certificates were not yet valid, in
/// earendil-works/gondolin#148. Here the server's certificate begins after the template was taken.
#[test]
fn a_certificate_that_is_younger_than_the_template_is_valid() {
    on_stage(|stage| {
        stage.sh(&[], "true").text();
        std::thread::sleep(std::time::Duration::from_secs(4));
        let key = rcgen::KeyPair::generate().unwrap();
        let mut params = rcgen::CertificateParams::new(["web.test".into()]).unwrap();
        params.not_before =
            (std::time::SystemTime::now() - std::time::Duration::from_secs(1)).into();
        let certificate = params.self_signed(&key).unwrap();
        fs::write(stage.path("young.der"), certificate.der()).unwrap();
        let tls = crate::support::web::server_config(certificate, &key);
        stage.serve(7, move |socket| {
            rustls::StreamOwned::new(rustls::ServerConnection::new(tls.clone()).unwrap(), socket)
                .write_all(b"valid")
        });
        let script = "print(ssl.create_default_context().wrap_socket(dial('web.test', 7), server_hostname='web.test').recv(5).decode())";
        assert_eq!(
            stage.python(&["--allow=web.test:7", "--upstream-ca=young.der"], script).text(),
            "valid"
        );
    });
}
