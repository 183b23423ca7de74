//! A real server, in a world of its own. It is a single host, or else a whole fleet.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, OnceLock};

use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;

use super::api::{Api, URL};
use super::fleet::{Fleet, HOSTS, Role};
use super::web::Web;
use super::world::{World, isolated};
use super::{Home, Invoke, Process, eventually, scratch};

/// Small sandboxes, so that all tests share a template and any host has room.
pub(crate) const USUAL: &str = r#"
ports_domain = "ports.test"
allow_emulation = true
network.upstream_ca = ["ca.pem"]
host.reserved_disk_gib = 0
sandbox.vcpus = 1
sandbox.memory_mib_per_vcpu = 512
sandbox.disk_gib = 2
sandbox.drive_gib = 1
"#;

pub(crate) struct Server {
    child: Option<Child>,
    pub(crate) fleet: Option<Fleet>,
    is_unprivileged: bool,
    pub(crate) env: Vec<(&'static str, OsString)>,
    operator: OnceLock<Api>,
    pub(crate) home: Home,
    pub(crate) directory: TempDir,
    pub(crate) web: Arc<Web>,
    pub(crate) world: World,
}

/// `api` is of the project `acme/web`. With `MAMPARO_TEST_FLEET` set, the server is a fleet.
pub(crate) fn with_server(config: &str, test: impl FnOnce(&mut Server, Api)) {
    with(|server| _ = wants_a_fleet().then(|| server.become_fleet()), config, test);
}

/// The same, for a test that fills a host or looks into it. Its fleet has one control and one node.
pub(crate) fn with_one_host(config: &str, test: impl FnOnce(&mut Server, Api)) {
    with(|server| _ = wants_a_fleet().then(|| server.become_fleet_of(1)), config, test);
}

/// For what a fleet does not have.
pub(crate) fn with_sqlite(config: &str, test: impl FnOnce(&mut Server, Api)) {
    with(|_| (), config, test);
}

fn wants_a_fleet() -> bool {
    std::env::var_os("MAMPARO_TEST_FLEET").is_some()
}

pub(crate) fn with_fleet(lease: &'static str, config: &str, test: impl FnOnce(&mut Server, Api)) {
    with(|server| server.become_fleet().lease = lease, config, test);
}

fn with(prepare: impl FnOnce(&mut Server), config: &str, test: impl FnOnce(&mut Server, Api)) {
    isolated(|| {
        let mut server = Server::new();
        prepare(&mut server);
        server.configure(config);
        server.start();
        let api = server.tenant("acme", "web");
        test(&mut server, api);
        server.stop(Signal::KILL);
    });
}

impl Server {
    /// Call it in a network namespace of the caller's own. It has yet to be configured and started.
    pub(crate) fn new() -> Self {
        let (world, directory) = (World::new(), scratch());
        let web = Web::start(&world, directory.path());
        let (child, fleet, is_unprivileged, env, operator) = Default::default();
        Self {
            child,
            fleet,
            is_unprivileged,
            env,
            operator,
            home: Home::warm(),
            directory,
            web,
            world,
        }
    }

    /// There is no pool unless `lines` ask for one, so that every VMM is a session's.
    pub(crate) fn configure(&self, lines: &str) {
        let pool = if lines.contains("pool") { "" } else { "pool = []\n" };
        self.configure_wholly(&format!("{USUAL}{pool}{lines}"));
    }

    pub(crate) fn configure_wholly(&self, text: &str) {
        match &self.fleet {
            Some(fleet) => fleet.configure(text),
            None => fs::write(self.path("serve.toml"), text).unwrap(),
        }
    }

    pub(crate) fn become_fleet(&mut self) -> &mut Fleet {
        self.become_fleet_of(HOSTS.len())
    }

    fn become_fleet_of(&mut self, size: usize) -> &mut Fleet {
        self.operator = OnceLock::new();
        self.fleet.insert(Fleet::new(self.directory.path(), size))
    }

    pub(crate) fn fleet(&mut self) -> &mut Fleet {
        self.fleet.as_mut().unwrap()
    }

    /// `mamparo fleet`, with an operator's token.
    pub(crate) fn operate(&self, line: &str) -> Command {
        let mut command = self.mamparo(&["fleet"]);
        command.args(line.split(' ')).env("MAMPARO_TOKEN", &self.operator().token);
        command
    }

    /// Until every control finds the host so.
    pub(crate) fn await_state(&self, name: &str, state: &str) {
        for host in &self.fleet.as_ref().unwrap().hosts {
            eventually(&format!("{name} is {state}"), || {
                let reply = self.operator().try_send(
                    "GET",
                    &format!("{}/v1/fleet/hosts", host.control_url()),
                    "",
                );
                let hosts = reply.ok().filter(|it| it.status == 200)?.json()["hosts"].take();
                hosts
                    .as_array()?
                    .iter()
                    .any(|it| it["name"] == name && it["state"] == state)
                    .then_some(())
            });
        }
    }

    fn start_fleet(&mut self) {
        let env = self.env.clone();
        self.fleet().hosts.iter_mut().for_each(|host| host.node.env.clone_from(&env));
        if self.path("h1.pem").exists() {
            self.fleet().start_all(|host| &mut host.node);
        }
        self.fleet().start_all(|host| &mut host.control);
        let hosts =
            Vec::from_iter(self.fleet().hosts.iter().map(|it| (it.name, it.node_address())));
        for (name, address) in
            hosts.iter().filter(|(name, _)| !self.path(&format!("{name}.pem")).exists())
        {
            self.operate(&format!("enrol {name} --address {address}:7701")).text();
        }
        self.fleet().start_all(|host| &mut host.node);
        if self.fleet().backing.query("SELECT 1 FROM images").is_empty() {
            self.push_token_image();
            // The tests' own tokens come first in a list, as they do on a single host.
            self.fleet().backing.query("UPDATE tokens SET created_at = 2 * created_at WHERE record LIKE '%\"runs_the_fleet\":true%'");
        }
        hosts.iter().for_each(|(name, _)| self.await_state(name, "ready"));
    }

    /// Every host has the default image already, so the fleet is given a page of zeros under its
    /// digest, which spares each test from moving 500 MB.
    fn push_token_image(&self) {
        let (home, own) =
            (Home::empty(), self.home.mamparo(&["image", "list", "--format=json"]).json());
        let digest = own[0]["id"].as_str().unwrap().trim_start_matches("sha256:");
        let (from, to) = (self.home.path("images"), home.path("images"));
        fs::create_dir_all(to.join(digest)).unwrap();
        fs::copy(from.join("names.json"), to.join("names.json")).unwrap();
        let mut record: Value =
            serde_json::from_slice(&fs::read(from.join(digest).join("image.json")).unwrap())
                .unwrap();
        record["disk_bytes"] = 4096.into();
        fs::write(to.join(digest).join("image.json"), record.to_string()).unwrap();
        fs::write(to.join(digest).join("disk.erofs"), [0; 4096]).unwrap();
        self.mamparo(&["fleet", "image", "push"]).env("MAMPARO_HOME", home.root()).text();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub(crate) fn mamparo(&self, args: &[&str]) -> Command {
        let is_the_fleets = self.fleet.is_some() && args.starts_with(&["image", "remove"]);
        let mut command =
            self.home.mamparo(&[&["fleet"][..usize::from(is_the_fleets)], args].concat());
        if self.is_unprivileged {
            command = without_privilege(&command);
        }
        command
            .current_dir(&self.directory)
            .envs(self.env.clone())
            .env("MAMPARO_URL", URL)
            .env("MAMPARO_CONFIG", "serve.toml");
        command
    }

    /// A single host gets a new store, as root has given the old one to a uid of control's own.
    pub(crate) fn restart_unprivileged(&mut self) {
        self.stop(Signal::TERM);
        fs::remove_dir_all(self.host_home().path("serve")).unwrap();
        match &mut self.fleet {
            Some(fleet) => fleet.hosts[0].node.is_unprivileged = true,
            None => (self.is_unprivileged, self.operator) = (true, OnceLock::new()),
        }
        self.start();
    }

    pub(crate) fn start(&mut self) {
        if self.fleet.is_some() {
            return self.start_fleet();
        }
        let (mut command, log) =
            (self.mamparo(&["serve"]), File::create(self.path("log")).unwrap());
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn().unwrap();
        eventually("the server listens", || {
            assert!(child.try_wait().unwrap().is_none(), "{}", self.log());
            self.log().contains(r#""listening""#).then_some(())
        });
        self.child = Some(child);
    }

    /// Returns its exit code, once none of its processes is left.
    pub(crate) fn stop(&mut self, signal: Signal) -> Option<i32> {
        if let Some(fleet) = &mut self.fleet {
            return fleet.stop(signal);
        }
        let mut child = self.child.take()?;
        let family = Process(child.id()).descendants();
        Process(child.id()).signal(signal);
        let status = eventually("the server ends", || child.try_wait().unwrap());
        eventually("its jails end", || family.iter().all(|it| !it.is_alive()).then_some(()));
        status.code()
    }

    /// In a fleet, the busiest node.
    pub(crate) fn process(&self) -> Process {
        let nodes =
            self.fleet.iter().flat_map(|fleet| &fleet.hosts).map(|host| host.node.process());
        nodes
            .max_by_key(|it| it.descendants().len())
            .unwrap_or_else(|| Process(self.child.as_ref().unwrap().id()))
    }

    /// In a fleet, the first.
    pub(crate) fn control(&self) -> Process {
        let own = self.fleet.as_ref().map(|fleet| fleet.hosts[0].control.process());
        own.unwrap_or_else(|| self.process()).descendant("__control")
    }

    /// In a fleet, the first node's.
    pub(crate) fn host_home(&mut self) -> &mut Home {
        self.fleet.as_mut().map_or(&mut self.home, |fleet| &mut fleet.hosts[0].node.home)
    }

    pub(crate) fn log(&self) -> String {
        match &self.fleet {
            Some(fleet) => fleet.roles().map(Role::log).collect(),
            None => fs::read_to_string(self.path("log")).unwrap_or_default(),
        }
    }

    pub(crate) fn tenant(&self, team: &str, project: &str) -> Api {
        Api::new(&self.mamparo(&["token", "create", "--team", team, "--project", project]).text())
    }

    pub(crate) fn operator(&self) -> &Api {
        self.operator
            .get_or_init(|| Api::new(&self.mamparo(&["token", "create", "--operator"]).text()))
    }

    pub(crate) fn disks(&self) -> Vec<PathBuf> {
        self.fleet.as_ref().map_or_else(|| self.home.entries("serve/disks"), Fleet::disks)
    }

    pub(crate) fn audited(&self, project: &str) -> Vec<Value> {
        let path = format!("serve/audit/{project}.jsonl");
        let log = String::from_iter(
            self.homes().filter_map(|home| fs::read_to_string(home.path(&path)).ok()),
        );
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn homes(&self) -> impl Iterator<Item = &Home> {
        self.fleet.iter().flat_map(Fleet::roles).map(|role| &role.home).chain([&self.home])
    }

    /// The files of the server's, and of its log, that hold this text.
    pub(crate) fn files_with(&self, text: &str) -> Vec<PathBuf> {
        fn files(path: &Path) -> Vec<PathBuf> {
            let entries = path.read_dir().into_iter().flatten().flatten();
            entries
                .flat_map(|entry| files(&entry.path()))
                .chain(path.is_file().then(|| path.into()))
                .collect()
        }
        let holds = |path: &PathBuf| {
            let (mut file, mut at) = (File::open(path).ok()?, 0);
            while let Ok(start) = rustix::fs::seek(&file, rustix::fs::SeekFrom::Data(at)) {
                at = rustix::fs::seek(&file, rustix::fs::SeekFrom::Hole(start)).ok()?;
                rustix::fs::seek(&file, rustix::fs::SeekFrom::Start(start)).ok()?;
                let mut bytes = Vec::new();
                (&mut file).take(at - start).read_to_end(&mut bytes).ok()?;
                if memchr::memmem::find(&bytes, text.as_bytes()).is_some() {
                    return Some(());
                }
            }
            None
        };
        let logs =
            self.fleet.iter().flat_map(Fleet::roles).map(|role| role.config.with_extension("log"));
        self.homes()
            .map(|home| home.path("serve"))
            .chain(["log", "database/base", "bucket"].map(|name| self.path(name)))
            .chain(logs)
            .chain(self.fleet.iter().map(Fleet::unpack_disks))
            .flat_map(|place| files(&place))
            .filter(|it| holds(it).is_some())
            .collect()
    }
}

/// In a user namespace, where it has no capability and yet owns its files.
pub(super) fn without_privilege(usual: &Command) -> Command {
    let mut command = Command::new("unshare");
    command.args(["--map-user=1000", "--map-group=1000"]);
    command.arg(usual.get_program()).args(usual.get_args());
    for (name, value) in usual.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let log = self.log();
            let lines = Vec::from_iter(log.lines());
            eprintln!(
                "the server's log ends:\n{}",
                lines[lines.len().saturating_sub(60)..].join("\n")
            );
            let _ = (child.kill(), child.wait());
        }
    }
}
