//! A real server, in a world of its own.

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
    is_unprivileged: bool,
    pub(crate) env: Vec<(&'static str, OsString)>,
    operator: OnceLock<Api>,
    pub(crate) home: Home,
    pub(crate) directory: TempDir,
    pub(crate) web: Arc<Web>,
    pub(crate) world: World,
}

/// `api` is of the project `acme/web`.
pub(crate) fn with_server(config: &str, test: impl FnOnce(&mut Server, Api)) {
    isolated(|| {
        let mut server = Server::new();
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
        let (child, is_unprivileged, env, operator) = Default::default();
        Self { child, is_unprivileged, env, operator, home: Home::warm(), directory, web, world }
    }

    /// There is no pool unless `lines` ask for one, so that every VMM is a session's.
    pub(crate) fn configure(&self, lines: &str) {
        let pool = if lines.contains("pool") { "" } else { "pool = []\n" };
        fs::write(self.path("serve.toml"), format!("{USUAL}{pool}{lines}")).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub(crate) fn mamparo(&self, args: &[&str]) -> Command {
        let mut command = self.home.mamparo(args);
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

    /// With a new store, as root has given the old one to a uid of control's own.
    pub(crate) fn restart_unprivileged(&mut self) {
        self.stop(Signal::TERM);
        fs::remove_dir_all(self.home.path("serve")).unwrap();
        (self.is_unprivileged, self.operator) = (true, OnceLock::new());
        self.start();
    }

    pub(crate) fn start(&mut self) {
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
        let mut child = self.child.take()?;
        let family = Process(child.id()).descendants();
        Process(child.id()).signal(signal);
        let status = eventually("the server ends", || child.try_wait().unwrap());
        eventually("its jails end", || family.iter().all(|it| !it.is_alive()).then_some(()));
        status.code()
    }

    pub(crate) fn process(&self) -> Process {
        Process(self.child.as_ref().unwrap().id())
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    pub(crate) fn tenant(&self, team: &str, project: &str) -> Api {
        Api::new(&self.mamparo(&["token", "create", "--team", team, "--project", project]).text())
    }

    pub(crate) fn operator(&self) -> &Api {
        self.operator
            .get_or_init(|| Api::new(&self.mamparo(&["token", "create", "--operator"]).text()))
    }

    pub(crate) fn disks(&self) -> Vec<PathBuf> {
        self.home.entries("serve/disks")
    }

    pub(crate) fn audited(&self, project: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.home.path(&format!("serve/audit/{project}.jsonl")))
            .unwrap_or_default();
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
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
        files(&self.home.path("serve"))
            .into_iter()
            .chain([self.path("log")])
            .filter(|it| holds(it).is_some())
            .collect()
    }
}

/// In a user namespace, where it has no capability and yet owns its files.
fn without_privilege(usual: &Command) -> Command {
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
