//! NO-PACKETS

use super::*;
use crate::support::world::{HOST, shell};
use crate::support::{Invoke, Process, Running, plain_qemu};

const SEND_PACKETS: &str = include_str!("../fixtures/send_packets.py");

#[derive(Debug, PartialEq)]
struct Findings {
    counters_moved: bool,
    holds_a_card: bool,
}

/// Every packet that a process's network namespace has counted, by interface and by protocol.
fn counters(process: Process) -> String {
    ["net/dev", "net/snmp", "net/snmp6"].map(|table| process.read(table)).concat()
}

fn watch(mut guest: Running, vmm: impl Fn(&Running) -> Process) -> Findings {
    while guest.line() != "ready" {}
    let watched = [Process(std::process::id()), vmm(&guest)];
    let before = watched.map(counters);
    assert!(before.iter().all(|tables| tables.contains("InReceives")));
    guest.say("");
    let sent =
        std::iter::repeat_with(|| guest.line()).find(|line| line.starts_with("sent")).unwrap();
    assert!(sent[5..].parse::<u32>().unwrap() >= 60, "the guest's kernel took only: {sent}");
    let descriptors = watched[1].descriptors();
    Findings {
        counters_moved: watched.map(counters) != before,
        holds_a_card: descriptors
            .iter()
            .any(|path| path.contains("/tun") || path.contains("/tap") || path.contains("vhost")),
    }
}

#[test]
fn a_guests_packets_move_no_counter_on_the_host_where_a_tap_guests_do() {
    isolated(|| {
        // With IPv6 on, the host itself would send a few.
        shell(&format!(
            "echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
            ip tuntap add tap0 mode tap; ip address add {HOST}/24 dev tap0; ip link set tap0 up"
        ));
        let options = ["--sudo", "--allow-all", "--allow-private", HOST, SECRET_HEADER];
        let sandbox = run(&options, &["python3", "-c", SEND_PACKETS]).env("TOKEN", TOKEN).start();
        assert_eq!(
            watch(sandbox, |it| it.process().vmm()),
            Findings { counters_moved: false, holds_a_card: false }
        );

        let (directory, card) = (scratch(), "tap,ifname=tap0,script=no,downscript=no");
        let address = "ip address add 11.0.0.9/24 dev eth0";
        let programs = [("send", SEND_PACKETS.as_bytes())];
        let control = plain_qemu::carded_guest(
            directory.path(),
            card,
            address,
            "python3 /tmp/send.run",
            &programs,
        )
        .start();
        assert_eq!(
            watch(control, Running::process),
            Findings { counters_moved: true, holds_a_card: true }
        );
    });
}
