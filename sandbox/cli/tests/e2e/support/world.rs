//! Two network namespaces joined by one wire, with no route out of either.
//!
//! The test and `mamparo` live in the first, which plays the host. Servers live in the second.
//! Their addresses look public, so that no test needs a private range opened.

use std::fs::{self, File};
use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};
use std::os::fd::AsFd;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use hickory_proto::op::{Message, ResponseCode};
use hickory_proto::rr::{RData, Record};
use rustix::thread::move_into_link_name_space;
use tempfile::TempDir;

use super::{Invoke, Running, scratch};

pub(crate) const HOST: &str = "11.0.0.1";
pub(crate) const SERVER: &str = "11.0.0.2";
pub(crate) const SECOND_SERVER: &str = "11.0.0.3";
pub(crate) const SERVER_V6: &str = "3000::2";
const MARK: &str = "MAMPARO_TEST_NAMESPACE";

/// This program again, in new namespaces; or `None` if it is in them already.
pub(crate) fn rerun_isolated() -> Option<Command> {
    if std::env::var_os(MARK).is_some() {
        assert_eq!(shell("ip -oneline link show up"), "", "this is no new namespace");
        shell("ip link set lo up");
        return None;
    }
    let mut command = Command::new("unshare");
    if !rustix::process::geteuid().is_root() {
        command.arg("--map-root-user");
    }
    command.args(["--net", "--mount"]).arg(std::env::current_exe().unwrap()).env(MARK, "1");
    Some(command)
}

/// Runs the calling test in a network namespace that has only loopback.
pub(crate) fn isolated(test: impl FnOnce()) {
    let Some(mut command) = rerun_isolated() else { return test() };
    command.args(["--include-ignored", "--exact", thread::current().name().unwrap()]);
    if std::env::args().any(|word| word == "--nocapture") {
        command.arg("--nocapture").stderr(Stdio::inherit());
    }
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(stdout.contains("test result: ok. 1 passed"), "{stdout}{stderr}");
}

#[track_caller]
pub(crate) fn shell(script: &str) -> String {
    Command::new("sh").args(["-ec", script]).env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin").text()
}

pub(crate) struct World {
    outside: File,
    asked: Arc<Mutex<Vec<String>>>,
    _keeper: Running,
    _files: TempDir,
}

impl World {
    pub(crate) fn new() -> Self {
        let mut keeper = Command::new("unshare").args(["--net", "sh", "-c", "echo; cat"]).start();
        keeper.line();
        let (pid, files) = (keeper.process().0, scratch());
        let resolver = files.path().join("resolv.conf");
        fs::write(&resolver, format!("nameserver {SERVER}\nsearch corp.test\n")).unwrap();
        shell(&format!(
            "cd {}; echo {SECOND_SERVER} listed.test >hosts
            mount --bind resolv.conf /etc/resolv.conf; mount --bind hosts /etc/hosts
            ip link add name near type veth peer name far netns {pid}
            ip address add {HOST}/24 dev near; ip address add 3000::1/64 dev near nodad
            ip link set near up
            outside() {{ nsenter --net=/proc/{pid}/ns/net ip \"$@\"; }}
            outside address add {SERVER}/24 dev far; outside address add {SECOND_SERVER}/24 dev far
            outside address add {SERVER_V6}/64 dev far nodad; outside link set far up",
            files.path().display()
        ));
        let outside = File::open(keeper.process().path("ns/net")).unwrap();
        let world = Self { outside, asked: Arc::default(), _keeper: keeper, _files: files };
        let (socket, asked) =
            (world.outside(|| UdpSocket::bind((SERVER, 53)).unwrap()), world.asked.clone());
        thread::spawn(move || serve_dns(&socket, &asked));
        world
    }

    /// On every address of the servers' namespace.
    pub(crate) fn listen(&self, port: u16) -> TcpListener {
        let listener =
            self.outside(|| TcpListener::bind(SocketAddr::from(([0u16; 8], port))).unwrap());
        rustix::net::listen(&listener, 4096).unwrap();
        listener
    }

    /// Every name that has reached the DNS server, with its final dot.
    pub(crate) fn names_asked(&self) -> Vec<String> {
        let mut asked = self.asked.lock().unwrap().clone();
        asked.sort();
        asked.dedup();
        asked
    }

    /// A socket stays in the namespace in which it was made.
    pub(crate) fn outside<T: Send>(&self, make: impl FnOnce() -> T + Send) -> T {
        thread::scope(|scope| {
            let there = scope.spawn(|| {
                move_into_link_name_space(self.outside.as_fd(), None).unwrap();
                make()
            });
            there.join().unwrap()
        })
    }
}

fn serve_dns(socket: &UdpSocket, asked: &Mutex<Vec<String>>) {
    let (mut packet, mut has_rebound) = ([0; 1500], false);
    while let Ok((length, client)) = socket.recv_from(&mut packet) {
        let mut message = Message::from_vec(&packet[..length]).unwrap().into_response();
        let question = message.queries[0].clone();
        let name = question.name.to_ascii().to_lowercase();
        let addresses = match name.as_str() {
            "own.test." => vec![HOST],
            "second.test." => vec![SECOND_SERVER],
            "v6.test." => vec![SERVER_V6],
            "rebind.test." if has_rebound => vec![HOST],
            name if name.ends_with(".ports.test.") => vec!["127.0.0.1"],
            "mixed.test." => vec![HOST, SERVER],
            name if name.ends_with(".test.") && !name.starts_with("missing.") => vec![SERVER],
            _ => vec![],
        };
        if addresses.is_empty() {
            message.metadata.response_code = ResponseCode::NXDomain;
        }
        let data = addresses.iter().map(|address| RData::from(address.parse::<IpAddr>().unwrap()));
        let data = data.filter(|data| data.record_type() == question.query_type);
        message.answers =
            data.map(|data| Record::from_rdata(question.name.clone(), 0, data)).collect();
        has_rebound |= name == "rebind.test." && !message.answers.is_empty();
        asked.lock().unwrap().push(name);
        socket.send_to(&message.to_vec().unwrap(), client).unwrap();
    }
}
