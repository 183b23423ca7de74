//! From typing `mamparo fleet contain` until the far end of a running download finds it broken.

use std::io::{Read, Write};
use std::thread;
use std::time::Instant;

use rustix::process::Signal;
use serde_json::json;

use crate::support::Invoke;
use crate::support::server::Server;
use crate::table::{self, Samples, Target};

const ROUNDS: usize = 21;
const PORT: u16 = 8081;

/// It leaves the server a fleet, so it is the last part.
pub(crate) fn cut_a_download(server: &mut Server) {
    measure(server, "Containment, on one host");
    server.stop(Signal::TERM);
    server.become_fleet();
    measure(server, "Containment, in a fleet");
}

fn measure(server: &mut Server, title: &str) {
    server.configure("");
    server.start();
    let (listener, sandbox) =
        (server.world.listen(PORT), server.tenant("acme", "web").create(json!({})));
    let [mut listings, mut cuts] =
        ["mamparo fleet hosts", "until the download breaks"].map(Samples::times);
    for _ in 0..ROUNDS {
        sandbox.detach(&format!("curl -so /dev/null http://second.test:{PORT}/"), false);
        let ((mut socket, _), block) = (listener.accept().unwrap(), vec![0; 1 << 16]);
        assert!(socket.read(&mut [0; 4096]).unwrap() > 0);
        socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        // More than every buffer on the way holds, so the guest is reading.
        (0..512).for_each(|_| socket.write_all(&block).unwrap());
        let sending = thread::spawn(move || {
            while socket.write_all(&block).is_ok() {}
            Instant::now()
        });

        let (mut list, began) = (server.operate("hosts"), Instant::now());
        list.text();
        listings.add_time(began.elapsed());
        let (mut contain, began) = (server.operate("contain --project acme/web"), Instant::now());
        assert!(!sending.is_finished());
        contain.text();
        cuts.add_time(sending.join().unwrap() - began);
        server.operate("release --project acme/web").text();
    }
    sandbox.delete();
    table::print(title, &listings, &[(&cuts, Target::None)]);
}
