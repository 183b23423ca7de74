//! Download speed and connections a second, beside the same kernel on QEMU's user-mode card.
//!
//! The server keeps the time, on the host: an emulated guest's clock is not to be trusted.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::time::Instant;

use crate::support::plain_qemu::carded_guest;
use crate::support::server::Server;
use crate::support::world::SERVER;
use crate::support::{Invoke, Running, oci, run};
use crate::table::{self, Samples, Target};

const ROUNDS: usize = 7;
const DOWNLOAD_MIB: usize = 512;
const WEB_PORT: u16 = 8080;
const CONNECTIONS: usize = 2000;
/// A guest that runs each line that it is sent.
const OBEY: &str = "echo ready; while read -r line; do eval $line; echo done $?; done";

pub(crate) fn compare(Server { world, directory, .. }: &mut Server) {
    let (web, echo) = (world.listen(WEB_PORT), world.listen(7));
    let connect = oci::compile(include_str!("../../tests/e2e/fixtures/connect.c"));
    let program = directory.path().join("connect.run");
    std::fs::write(&program, &connect).unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();

    let network = "ip address add 10.0.2.15/24 dev eth0; ip route add default via 10.0.2.2";
    let peer =
        carded_guest(directory.path(), "user,ipv6=off", network, OBEY, &[("connect", &connect)])
            .start();
    let options = [
        "--cpus=2",
        "--max-flow-rate=100000",
        &format!("--allow=web.test:{WEB_PORT}"),
        &format!("--allow={SERVER}:7"),
    ];
    let ours = run(
        &[&options[..], &[&format!("--copy-in={}:/tmp", program.display())]].concat(),
        &["bash", "-c", OBEY],
    )
    .start();
    let mut contenders = [("QEMU's user-mode card", peer, SERVER), ("mamparo", ours, "web.test")];
    contenders.iter_mut().for_each(|(_, guest, _)| while guest.line() != "ready" {});

    let mut rates =
        contenders.each_ref().map(|(name, ..)| ["MiB/s", "/s"].map(|it| Samples::new(name, it)));
    for _ in 0..ROUNDS {
        for ((_, guest, host), [downloads, connections]) in contenders.iter_mut().zip(&mut rates) {
            downloads.add(order(
                guest,
                &format!("curl -sSo /dev/null http://{host}:{WEB_PORT}/"),
                || serve_download(&web),
            ));
            connections.add(order(
                guest,
                &format!("/tmp/connect.run {SERVER} 7 {CONNECTIONS}"),
                || serve_connections(&echo),
            ));
        }
    }
    for (at, title) in ["Download", "New connections"].into_iter().enumerate() {
        table::print(title, &rates[0][at], &[(&rates[1][at], Target::AtLeast(1.0))]);
    }
}

fn order(guest: &mut Running, line: &str, serve: impl FnOnce() -> f64) -> f64 {
    guest.say(line);
    let rate = serve();
    let outcome = std::iter::repeat_with(|| guest.line()).find(|line| line.starts_with("done"));
    assert_eq!(outcome.unwrap(), "done 0");
    rate
}

/// From the request until the client hangs up, which it does once it has read the last byte.
fn serve_download(listener: &TcpListener) -> f64 {
    let (mut socket, _) = listener.accept().unwrap();
    assert!(socket.read(&mut [0; 4096]).unwrap() > 0);
    let (start, mebibyte) = (Instant::now(), vec![0; 1 << 20]);
    write!(socket, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", DOWNLOAD_MIB << 20).unwrap();
    (0..DOWNLOAD_MIB).for_each(|_| socket.write_all(&mebibyte).unwrap());
    socket.read_to_end(&mut Vec::new()).unwrap();
    DOWNLOAD_MIB as f64 / start.elapsed().as_secs_f64()
}

fn serve_connections(listener: &TcpListener) -> f64 {
    let serve_one = || {
        let (mut socket, _) = listener.accept().unwrap();
        socket.read_exact(&mut [0]).and_then(|()| socket.write_all(&[0])).unwrap();
    };
    serve_one();
    let start = Instant::now();
    (1..CONNECTIONS).for_each(|_| serve_one());
    (CONNECTIONS - 1) as f64 / start.elapsed().as_secs_f64()
}
