//! JAILED: which socket calls each jail lets through, as a small program in it finds out.

use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;

use mamparo_jail::{Jail, Program};

use crate::Settings;
use crate::jails::{dialler_jail, gateway_jail};

/// Prints each call that gets past the filter. None is given an address, so none sends anything.
const PROBE: &str = r#"
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#define TRY(name, call) if ((call) >= 0 || errno != ENOSYS) printf(name " ");
int main(void) {
    struct msghdr nothing = {0};
    TRY("tcp", socket(AF_INET, SOCK_STREAM, 0))
    TRY("sctp", socket(AF_INET, SOCK_STREAM, 132))
    TRY("unix", socket(AF_UNIX, SOCK_STREAM, 0))
    TRY("packet", socket(AF_PACKET, SOCK_RAW, 0))
    TRY("connect", connect(3, 0, 0))
    TRY("listen", listen(3, 1))
    TRY("error", getsockopt(3, SOL_SOCKET, SO_ERROR, 0, 0))
    TRY("send", send(3, "", 0, 0))
    TRY("fastopen", send(3, "", 0, MSG_FASTOPEN))
    TRY("fastopen", sendmsg(3, &nothing, MSG_FASTOPEN))
    TRY("signal", fcntl(3, F_SETSIG, 0))
    TRY("signal", fcntl(3, F_SETOWN, 0))
}
"#;

fn calls_allowed<const N: usize>(jail: fn(Program, &Settings, [OwnedFd; N]) -> Jail) -> String {
    let directory = tempfile::tempdir().unwrap();
    let (source, path) = (directory.path().join("probe.c"), directory.path().join("probe"));
    std::fs::write(&source, PROBE).unwrap();
    assert!(
        Command::new("gcc")
            .arg("-static")
            .arg(source)
            .arg("-o")
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );

    let sockets = std::array::from_fn(|_| UnixStream::pair().unwrap().0.into());
    let mut jail = jail(Program { path, libraries: Vec::new() }, &Settings::default(), sockets);
    let (mut printed, (mut output, stdout)) = (String::new(), std::io::pipe().unwrap());
    jail.stdout(stdout);
    let _child = jail.spawn().unwrap();
    output.read_to_string(&mut printed).unwrap();
    printed
}

#[test]
fn the_gateway_can_neither_make_a_socket_nor_aim_one() {
    assert_eq!(calls_allowed(gateway_jail), "error send ");
}

#[test]
fn the_dialler_can_only_connect_out_over_ip() {
    assert_eq!(calls_allowed(dialler_jail), "tcp connect error send fastopen fastopen ");
}
