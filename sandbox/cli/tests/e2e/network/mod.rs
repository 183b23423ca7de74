//! Every test here runs in network namespaces of its own, against servers that it starts.

mod clients;
mod flows;
mod http;
mod inputs;
mod no_packets;
mod policy;
mod publish;
mod secrets;

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::web::Web;
use crate::support::world::{World, isolated};
use crate::support::{patience, run, scratch};

const TOKEN: &str = "tk-5f1c9e07b2d84a36";
const SECRET_HEADER: &str = "--secret-header=api.test:Authorization=Bearer ${TOKEN}";

/// A world with a web server in it, and a directory in which `mamparo` runs.
struct Stage {
    world: World,
    web: Arc<Web>,
    directory: TempDir,
}

fn on_stage(test: impl FnOnce(&Stage)) {
    isolated(|| {
        let (world, directory) = (World::new(), scratch());
        test(&Stage { web: Web::start(&world, directory.path()), world, directory });
    });
}

impl Stage {
    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn run(&self, options: &[&str], argv: &[&str]) -> Command {
        let mut command = run(&[&["--audit=audit.jsonl"], options].concat(), argv);
        command.current_dir(&self.directory).env("TOKEN", TOKEN);
        command
    }

    fn sh(&self, options: &[&str], script: &str) -> Command {
        self.run(options, &["bash", "-c", script])
    }

    fn python(&self, options: &[&str], script: &str) -> Command {
        let script = format!("{}\n{script}", include_str!("../fixtures/network.py"));
        self.run(options, &["python3", "-u", "-c", &script])
    }

    fn write_policy(&self, policy: Value) {
        fs::write(self.path("policy.json"), policy.to_string()).unwrap();
    }

    /// These fields of each record of this event, with spaces between them.
    fn audited(&self, event: &str, fields: &str) -> Vec<String> {
        let log = fs::read_to_string(self.path("audit.jsonl")).unwrap();
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let records = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
        let show = |record: Value| {
            let values = fields.split(' ').filter_map(|field| record.get(field));
            values
                .map(|value| value.as_str().map_or(value.to_string(), Into::into))
                .collect::<Vec<_>>()
                .join(" ")
        };
        records.filter(|record| record["event"] == event).map(show).collect()
    }

    /// Gives each connection to this port a thread.
    fn serve(
        &self,
        port: u16,
        handle: impl Fn(TcpStream) -> std::io::Result<()> + Clone + Send + 'static,
    ) {
        let listener = self.world.listen(port);
        std::thread::spawn(move || {
            for socket in listener.incoming().map(Result::unwrap) {
                let handle = handle.clone();
                std::thread::spawn(move || handle(socket));
            }
        });
    }
}

fn echo(socket: TcpStream) -> std::io::Result<()> {
    std::io::copy(&mut &socket, &mut &socket).map(drop)
}

fn greet(mut socket: TcpStream) -> std::io::Result<()> {
    socket.write_all(b"220 ready\n")?;
    echo(socket)
}

fn read_all(mut socket: &TcpStream) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    socket.set_read_timeout(Some(patience()))?;
    socket.read_to_end(&mut bytes).map(|_| bytes)
}
