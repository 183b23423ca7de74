//! Up to three hosts, each with a control and a node, and a balancer that takes the controls in turn.

use std::ffi::OsString;
use std::fs;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{io, thread};

use rustix::process::Signal;

use super::api::{ADDRESS, URL};
pub(crate) use super::backing::{BUCKET_KEY, DATABASE_PASSWORD};
use super::backing::{Backing, DATABASE_ADDRESSES, DATABASE_PORT, Daemon};
use super::server::without_privilege;
use super::world::shell;
use super::{Home, Process};

pub(crate) const HOSTS: [&str; 3] = ["h1", "h2", "h3"];
pub(crate) const SECRETS_KEY: &str =
    "5ec2e7505ec2e7505ec2e7505ec2e7505ec2e7505ec2e7505ec2e7505ec2e750";

const STORED_DISKS: &str =
    "SELECT id FROM objects WHERE name NOT LIKE 'sha256:%' AND name NOT LIKE '%.logs'";

pub(crate) struct Fleet {
    pub(crate) hosts: Vec<Host>,
    pub(crate) backing: Backing,
    pub(crate) lease: &'static str,
    pub(crate) bucket_host: &'static str,
    root: PathBuf,
}

pub(crate) struct Host {
    pub(crate) name: &'static str,
    pub(crate) control: Role,
    pub(crate) node: Role,
    number: usize,
}

pub(crate) struct Role {
    daemon: Option<Daemon>,
    pub(crate) home: Home,
    pub(crate) config: PathBuf,
    pub(super) env: Vec<(&'static str, OsString)>,
    pub(super) is_unprivileged: bool,
}

impl Role {
    pub(crate) fn launch(&mut self) {
        let mut command = self.home.mamparo(&["serve", "--config"]);
        command.arg(&self.config).envs(self.env.clone());
        if self.is_unprivileged {
            command = without_privilege(&command);
        }
        self.launch_as(&mut command);
    }

    pub(crate) fn launch_as(&mut self, command: &mut Command) {
        self.daemon = Some(Daemon::start(command, self.config.with_extension("log")));
    }

    pub(crate) fn await_listener(&mut self) {
        self.daemon.as_mut().unwrap().wait_until(|it| it.log().contains(r#""listening""#));
    }

    pub(crate) fn start(&mut self) {
        self.launch();
        self.await_listener();
    }

    pub(crate) fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.daemon.take()?.stop(signal)
    }

    pub(crate) fn process(&self) -> Process {
        self.daemon.as_ref().unwrap().process()
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.config.with_extension("log")).unwrap_or_default()
    }
}

impl Host {
    pub(crate) fn control_url(&self) -> String {
        format!("http://127.0.0.1:771{}", self.number)
    }

    pub(crate) fn node_address(&self) -> String {
        format!("10.7.1.{}", self.number)
    }

    /// Packets are lost without a word. Its guests keep their way out.
    pub(crate) fn cut_off(&self) {
        self.change_addresses("delete");
    }

    pub(crate) fn connect(&self) {
        self.change_addresses("add");
    }

    fn change_addresses(&self, verb: &str) {
        for address in [DATABASE_ADDRESSES[self.number - 1], &self.node_address()] {
            shell(&format!("ip address {verb} {address}/32 dev lo"));
        }
    }
}

impl Fleet {
    /// Only the database, the bucket and the balancer are running yet.
    pub(crate) fn new(root: &Path, size: usize) -> Self {
        let hosts = Vec::from_iter((0..size).map(|index| {
            let name = HOSTS[index];
            let role = |kind, home| Role {
                daemon: None,
                home,
                config: root.join(format!("{name}-{kind}.toml")),
                env: Vec::new(),
                is_unprivileged: false,
            };
            Host {
                name,
                control: role("control", Home::empty()),
                node: role("node", Home::warm()),
                number: index + 1,
            }
        }));
        hosts.iter().for_each(Host::connect);
        shell(&format!("ip address add {}/32 dev lo", DATABASE_ADDRESSES[3]));
        fs::write(root.join("secrets.key"), SECRETS_KEY).unwrap();
        let listener = TcpListener::bind(ADDRESS).unwrap();
        thread::spawn(move || balance(&listener));
        Self {
            hosts,
            backing: Backing::start(root),
            lease: "30s",
            bucket_host: "127.0.0.1",
            root: root.into(),
        }
    }

    /// `usual` goes to controls and nodes alike. `serve.toml` is for the operator's commands.
    pub(crate) fn configure(&self, usual: &str) {
        let Self { lease, bucket_host, .. } = self;
        let of_a_control = |database: &str| {
            format!(
                "public_url = '{URL}'
                fleet.database = 'postgres://mamparo:{DATABASE_PASSWORD}@{database}:{DATABASE_PORT}/postgres?sslmode=verify-full'
                fleet.ca = ['database.pem']
                fleet.secrets_key = 'secrets.key'
                fleet.lease = '{lease}'
                fleet.bucket = {{ endpoint = 'http://{bucket_host}:8333', name = 'fleet', access_key = 'fleet', secret_key = '{BUCKET_KEY}' }}
                {usual}"
            )
        };
        fs::write(self.root.join("serve.toml"), of_a_control(DATABASE_ADDRESSES[3])).unwrap();
        for (host, database) in self.hosts.iter().zip(DATABASE_ADDRESSES) {
            let control =
                format!("listen = '127.0.0.1:771{}'\n{}", host.number, of_a_control(database));
            fs::write(&host.control.config, control).unwrap();
            let (address, name) = (host.node_address(), host.name);
            fs::write(
                &host.node.config,
                format!("listen = '{address}:7701'\nnode.identity = '{name}.pem'\n{usual}"),
            )
            .unwrap();
        }
    }

    /// Those of this kind that are not running.
    pub(crate) fn start_all(&mut self, kind: fn(&mut Host) -> &mut Role) {
        self.hosts.iter_mut().map(kind).filter(|it| it.daemon.is_none()).for_each(Role::launch);
        self.hosts.iter_mut().map(kind).for_each(Role::await_listener);
    }

    /// The nodes first, as the controls must save their sessions. Returns the worst exit code.
    pub(crate) fn stop(&mut self, signal: Signal) -> Option<i32> {
        let of_nodes = self.hosts.iter_mut().map(|host| host.node.stop(signal)).max();
        let of_controls = self.hosts.iter_mut().map(|host| host.control.stop(signal)).max();
        of_nodes.max(of_controls).flatten()
    }

    pub(crate) fn host(&mut self, name: &str) -> &mut Host {
        self.hosts.iter_mut().find(|host| host.name == name).unwrap()
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = &Role> {
        self.hosts.iter().flat_map(|host| [&host.node, &host.control])
    }

    /// Returns a directory with each disk of the bucket's, as a host would have it.
    pub(crate) fn unpack_disks(&self) -> PathBuf {
        let (root, packed) = (self.root.join("unpacked"), self.root.join("packed"));
        let _ = fs::remove_dir_all(&root);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        for key in self.backing.query(&format!("{STORED_DISKS} AND state = 'whole'")) {
            self.backing.download(&key, &packed);
            fs::create_dir_all(root.join(&key)).unwrap();
            let (bytes, disk) = (
                fs::read(&packed).unwrap(),
                fs::File::create(root.join(&key).join("disk")).unwrap(),
            );
            runtime
                .block_on(mamparo_node::service::unpack(&mut &bytes[..], disk, u64::MAX))
                .unwrap();
        }
        root
    }

    /// On the hosts, and in the bucket.
    pub(crate) fn disks(&self) -> Vec<PathBuf> {
        let stored = self.backing.query(STORED_DISKS);
        let held = self.hosts.iter().flat_map(|host| host.node.home.entries("serve/disks"));
        held.chain(stored.into_iter().map(PathBuf::from)).collect()
    }
}

fn balance(listener: &TcpListener) {
    let mut ports = [7711, 7712, 7713].into_iter().cycle();
    for client in listener.incoming().flatten() {
        let connect = |port| TcpStream::connect(("127.0.0.1", port)).ok();
        let Some(control) = ports.by_ref().take(3).find_map(connect) else { continue };
        for (from, to) in [(&client, &control), (&control, &client)] {
            let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
            thread::spawn(move || {
                let _ = to.set_nodelay(true);
                let how = if io::copy(&mut from, &mut to).is_ok() {
                    Shutdown::Write
                } else {
                    Shutdown::Both
                };
                let _ = (to.shutdown(how), (how == Shutdown::Both).then(|| from.shutdown(how)));
            });
        }
    }
}
