//! The invariants of SECURITY.md, seen from outside.

use std::collections::HashSet;
use std::fs;
use std::time::{Duration, SystemTime};

use crate::support::{Home, Invoke, run, sh};

pub(crate) const ALL_NAMESPACES: &[&str] = &["user", "mnt", "pid", "net", "ipc", "uts", "cgroup"];

#[test]
fn the_guest_has_a_kernel_of_its_own() {
    // The lab's own kernel is the very release that guests run.
    let files = ["/proc/version", "/proc/cmdline", "/proc/sys/kernel/random/boot_id"];
    for file in &files[usize::from(crate::support::is_in_lab())..] {
        let guest = run(&[], &["cat", file]).text();
        assert!(guest.len() >= 36);
        assert_ne!(guest, fs::read_to_string(file).unwrap().trim_end());
    }
}

/// FRESH-CLONE
#[test]
fn clones_of_one_template_differ_and_know_the_time() {
    let script = "read; date +%s.%N; head -c16 /dev/urandom | base64
        cat /proc/sys/kernel/random/boot_id /etc/machine-id; hostname; grep -m1 stack /proc/self/maps";
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    let mut seen = HashSet::new();
    for _ in 0..3 {
        // A clone that kept its template's clock would be further behind each time.
        std::thread::sleep(Duration::from_secs(2));
        let mut running = sh(&[], &format!("echo ready; {script}")).start();
        running.line();
        let before = now();
        running.say("");
        let time: f64 = running.line().parse().unwrap();
        assert!(before - 1.0 < time && time < now() + 1.0, "{time} is not {before}");
        let facts = running.finish().text();
        assert_eq!(facts.lines().count(), 5);
        facts.lines().for_each(|fact| assert!(seen.insert(fact.to_owned()), "{fact} came twice"));
    }
}

/// FRESH-CLONE
#[test]
fn nothing_that_one_sandbox_wrote_reaches_another() {
    let places = "/trace /tmp/trace /dev/shm/trace /usr/bin/trace";
    let write =
        format!("echo x | tee {places} >/dev/null; rm /usr/bin/git; sync; echo written; read");
    let look = || sh(&[], &format!("ls {places} /usr/bin/git; true")).text();
    let mut first = sh(&["--sudo"], &write).start();
    first.line();
    assert_eq!(look(), "/usr/bin/git");
    first.say("");
    first.finish().text();
    assert_eq!(look(), "/usr/bin/git");
}

/// JAILED
#[test]
fn the_vmm_is_jailed_after_a_boot_and_after_a_restore() {
    for options in [&["--cold-boot"][..], &[]] {
        let mut running = sh(options, "echo ready; read").env("HOST_SECRET", "1").start();
        running.line();
        running.process().vmm().assert_jailed(ALL_NAMESPACES);
    }
}

/// JAILED
#[test]
fn the_vmm_cannot_write_to_the_template_or_the_image() {
    let mut running = sh(&[], "echo ready; read").start();
    running.line();
    let vmm = running.process().vmm();
    let mut shared = 0;
    for entry in fs::read_dir(vmm.path("fd")).unwrap().map(Result::unwrap) {
        let target = fs::read_link(entry.path()).unwrap();
        if target.ends_with("memory") || target.ends_with("disk.erofs") {
            let info = vmm.read(&format!("fdinfo/{}", entry.file_name().display()));
            let flags = info.lines().find_map(|line| line.strip_prefix("flags:")).unwrap();
            assert!(flags.ends_with('0'), "{} is open for writing", target.display());
            shared += 1;
        }
    }
    assert!(shared >= 2);
}

/// NO-PACKETS
#[test]
fn neither_the_guest_nor_the_vmm_has_a_network_device() {
    let mut running = sh(&[], "echo $(cat /sys/bus/virtio/devices/*/device); read").start();
    // virtio numbers a network card 1, a disk 2, a serial port 3, entropy 4, a balloon 5 and a
    // vsock 0x13.
    let mut devices: Vec<_> = running.line().split(' ').map(String::from).collect();
    devices.sort();
    let expected = ["0x0002 0x0002 0x0003 0x0005", "0x0002 0x0002 0x0004 0x0005 0x0013"];
    assert!(expected.contains(&&*devices.join(" ")), "{devices:?}");

    let vmm = running.process().vmm();
    // An interface that is up has routes of the kernel's own making.
    assert_eq!(vmm.read("net/fib_trie"), "");
    assert_eq!(vmm.read("net/if_inet6"), "");
    assert!(vmm.read("net/dev").contains(" lo:"));
    let descriptors = vmm.descriptors();
    assert!(!descriptors.iter().any(|path| path.contains("/tun") || path.contains("vhost")));
}

/// NO-HOST-PARSE, JAILED
#[test]
fn an_archive_from_a_guest_is_unpacked_in_a_jail() {
    let out = crate::support::scratch();
    let pair = format!("/tmp:{}", out.path().display());
    let running = sh(&["--copy-out", &pair], "truncate -s 4G /tmp/large").start();
    let helper = running.process().descendant("__extract");
    // It takes the uid of the destination's owner, which here may be root's.
    helper.assert_confined(ALL_NAMESPACES);
}

/// SAY-THE-MODE
#[test]
fn the_mode_is_said_once_and_on_request() {
    let home = Home::cold();
    let emulated = |options: &[&str]| {
        let finished = home.run(options, &["true"]).env("MAMPARO_ENGINE", "qemu-emulated").finish();
        finished.expect(0, &[]).stderr.clone()
    };
    let first = emulated(&[]);
    assert!(first.contains("software emulation") && first.contains("the jail around QEMU"));
    assert_eq!(emulated(&[]), "");
    assert_eq!(emulated(&["-v"]), first);
}
