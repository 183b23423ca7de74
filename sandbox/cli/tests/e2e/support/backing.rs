//! PostgreSQL and SeaweedFS, in the test's own network namespace.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{Invoke, Process, eventually};

pub(crate) const DATABASE_PASSWORD: &str = "password-of-the-database";
pub(crate) const BUCKET_KEY: &str = "secret-key-of-the-bucket";
/// The usual one is left to the tests of what a guest may reach.
pub(crate) const DATABASE_PORT: &str = "15432";
/// A control reaches the database at an address of its own, so that it alone can be cut off.
pub(crate) const DATABASE_ADDRESSES: [&str; 4] = ["10.7.0.1", "10.7.0.2", "10.7.0.3", "10.7.0.9"];

/// Killed when it is dropped.
pub(crate) struct Daemon {
    child: Child,
    log: PathBuf,
}

pub(crate) struct Backing {
    root: PathBuf,
    database: Option<Daemon>,
    bucket: Option<Daemon>,
}

impl Daemon {
    pub(crate) fn start(command: &mut Command, log: PathBuf) -> Self {
        let file = File::create(&log).unwrap();
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        Self { child: command.spawn().unwrap(), log }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    pub(crate) fn wait_until(&mut self, is_ready: impl Fn(&Self) -> bool) {
        eventually(&format!("{} is ready", self.log.display()), || {
            assert!(self.child.try_wait().unwrap().is_none(), "{}", self.log());
            is_ready(self).then_some(())
        });
    }

    pub(crate) fn process(&self) -> Process {
        Process(self.child.id())
    }

    /// Returns its exit code, once none of its processes is left.
    pub(crate) fn stop(mut self, signal: Signal) -> Option<i32> {
        let family = self.process().descendants();
        self.process().signal(signal);
        let status = eventually("it ends", || self.child.try_wait().unwrap());
        eventually("its children end", || family.iter().all(|it| !it.is_alive()).then_some(()));
        status.code()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let lines = Vec::from_iter(log.lines());
            let last = lines[lines.len().saturating_sub(25)..].join("\n");
            eprintln!("{} ends:\n{last}", self.log.display());
        }
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let family = self.process().descendants().into_iter();
            for pid in family.filter_map(|it| Pid::from_raw(it.0 as i32)) {
                let _ = kill_process(pid, Signal::KILL);
            }
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Backing {
    /// It leaves the database's certificate in `root`, as `database.pem`.
    pub(crate) fn start(root: &Path) -> Self {
        let mut backing = Self { root: root.into(), database: None, bucket: None };
        let identities = serde_json::json!({ "identities": [{
            "name": "fleet",
            "credentials": [{ "accessKey": "fleet", "secretKey": BUCKET_KEY }],
            "actions": ["Admin", "Read", "Write", "List"],
        }] });
        fs::create_dir(root.join("bucket")).unwrap();
        fs::write(root.join("bucket/s3.json"), identities.to_string()).unwrap();
        backing.launch_bucket();

        let issued =
            rcgen::generate_simple_self_signed(DATABASE_ADDRESSES.map(String::from)).unwrap();
        fs::write(root.join("password"), DATABASE_PASSWORD).unwrap();
        let options = "--username=mamparo --pwfile=password --auth=scram-sha-256 --no-sync --no-locale -E UTF8";
        backing.postgres("initdb").args(options.split(' ')).arg("database").text();
        fs::write(root.join("database.pem"), issued.cert.pem()).unwrap();
        fs::write(root.join("database/server.crt"), issued.cert.pem()).unwrap();
        fs::write(root.join("database/server.key"), issued.signing_key.serialize_pem()).unwrap();
        fs::set_permissions(root.join("database/server.key"), PermissionsExt::from_mode(0o600))
            .unwrap();
        fs::write(root.join("database/pg_hba.conf"), "hostssl all all all scram-sha-256\n")
            .unwrap();
        backing.start_database();
        backing.await_bucket();
        backing
    }

    pub(crate) fn start_database(&mut self) {
        let mut command = self.postgres("postgres");
        // No test cuts the machine's power, so a write that reached the kernel is safe.
        command.args(["-D", "database", "-h", "0.0.0.0", "-k", "", "--ssl=on", "--fsync=off"]);
        let database =
            self.database.insert(Daemon::start(&mut command, self.root.join("database.log")));
        database.wait_until(|it| it.log().contains("ready to accept connections"));
    }

    /// As in a crash: it must recover from its log.
    pub(crate) fn stop_database(&mut self) {
        self.database.take().map(|database| database.stop(Signal::QUIT));
    }

    pub(crate) fn start_bucket(&mut self) {
        self.launch_bucket();
        self.await_bucket();
    }

    pub(crate) fn bucket_process(&self) -> Process {
        self.bucket.as_ref().unwrap().process()
    }

    pub(crate) fn kill_bucket(&mut self) {
        self.bucket.take().map(|bucket| bucket.stop(Signal::KILL));
    }

    /// A line for each row.
    pub(crate) fn query(&self, sql: &str) -> Vec<String> {
        let mut psql = self.postgres("psql");
        psql.args(["-h", DATABASE_ADDRESSES[3], "-U", "mamparo", "-d", "postgres", "-XAtc", sql]);
        psql.env("PGPASSWORD", DATABASE_PASSWORD).text().lines().map(String::from).collect()
    }

    /// The status of a request for a key in the bucket.
    pub(crate) fn ask_bucket(&self, key: &str, options: &[&str]) -> String {
        self.curl(key, Path::new("/dev/null"), options)
    }

    pub(crate) fn download(&self, key: &str, to: &Path) {
        assert_eq!(self.curl(key, to, &[]), "200");
    }

    fn curl(&self, key: &str, output: &Path, options: &[&str]) -> String {
        let mut curl = Command::new("curl");
        curl.env_clear().args([
            "-qs",
            "-m5",
            "-w%{http_code}",
            "--aws-sigv4",
            "aws:amz:us-east-1:s3",
        ]);
        curl.args([
            "-u",
            &format!("fleet:{BUCKET_KEY}"),
            "-Hx-amz-content-sha256: UNSIGNED-PAYLOAD",
        ]);
        curl.args(options)
            .arg("-o")
            .arg(output)
            .arg(format!("http://127.0.0.1:8333/fleet/{key}"))
            .finish()
            .printed()
    }

    /// It has sockets under fixed names in /tmp, so its own directory takes that place.
    fn launch_bucket(&mut self) {
        let weed = Path::new(env!("CARGO_TARGET_TMPDIR")).join("clients/seaweedfs/bin/weed");
        assert!(weed.exists(), "run these tests with `make test`");
        let script = "exec 3<\"$0\"; mount --bind \"$1\" /tmp; cd /tmp
            exec /proc/self/fd/3 server -dir=/tmp -ip=127.0.0.1 -s3 -s3.config=s3.json -s3.port.iceberg=0 \
            -master.telemetry=false -master.volumeSizeLimitMB=1024 -volume.max=100 -volume.minFreeSpace=0";
        let mut command = Command::new("unshare");
        command.args(["--mount", "sh", "-ec", script]).arg(weed).arg(self.root.join("bucket"));
        command.env_clear().env("PATH", "/usr/bin:/bin");
        self.bucket = Some(Daemon::start(&mut command, self.root.join("bucket.log")));
    }

    /// The first write also makes the bucket.
    fn await_bucket(&mut self) {
        let mut bucket = self.bucket.take().unwrap();
        bucket.wait_until(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            self.ask_bucket("probe", &["-XPUT", "-dprobe"]) == "200"
        });
        self.bucket = Some(bucket);
    }

    /// Its programs refuse to run as root.
    fn postgres(&self, program: &str) -> Command {
        let versions =
            fs::read_dir("/usr/lib/postgresql").expect("run these tests with `make test`");
        let newest = versions
            .map(|it| it.unwrap().path().join("bin"))
            .filter(|it| it.join("initdb").exists())
            .max();
        let mut command = Command::new("unshare");
        command.args(["--map-user=65534", "--map-group=65534"]).arg(newest.unwrap().join(program));
        command
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("PGPORT", DATABASE_PORT)
            .current_dir(&self.root);
        command
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.stop_database();
        }
    }
}
