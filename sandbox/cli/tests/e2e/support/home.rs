use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::scratch;

pub(crate) const MAMPARO: &str = env!("CARGO_BIN_EXE_mamparo");

/// For tests that change nothing in it.
pub(crate) fn shared_home() -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("home");
    assert!(home.join("images/names.json").exists(), "run these tests with `make test`");
    home
}

pub(crate) fn mamparo(args: &[&str]) -> Command {
    let mut command = Command::new(MAMPARO);
    command.args(args).env("MAMPARO_HOME", shared_home());
    // Neither the developer's logins nor their proxy may be used, and a busy machine is slow.
    command.env("DOCKER_CONFIG", "/nonexistent").env("MAMPARO_GUEST_TIMEOUT", "5m");
    for proxy in ["http_proxy", "https_proxy", "all_proxy", "mamparo_upstream_proxy"] {
        command.env_remove(proxy).env_remove(proxy.to_uppercase());
    }
    command
}

pub(crate) fn run(options: &[&str], argv: &[&str]) -> Command {
    mamparo(&[&["run"], options, &["--"], argv].concat())
}

pub(crate) fn sh(options: &[&str], script: &str) -> Command {
    run(options, &["bash", "-c", script])
}

/// A `MAMPARO_HOME` of one test's own, which borrows what would be slow to make.
pub(crate) struct Home(TempDir);

impl Home {
    pub(crate) fn empty() -> Self {
        Self(scratch())
    }

    /// With the kernel and the default image, but no template.
    pub(crate) fn cold() -> Self {
        let home = Self::empty();
        Self::lend_to(home.root());
        home
    }

    pub(crate) fn warm() -> Self {
        let home = Self::empty();
        home.make_warm();
        home
    }

    pub(crate) fn make_warm(&self) {
        Self::lend_to(self.root());
        let cache = shared_home().join("cache");
        fs::create_dir_all(&cache).unwrap();
        symlink(cache, self.path("cache")).unwrap();
    }

    pub(crate) fn lend_to(root: &Path) {
        let shared = shared_home();
        symlink(shared.join("kernel"), root.join("kernel")).unwrap();
        fs::create_dir(root.join("images")).unwrap();
        for entry in fs::read_dir(shared.join("images")).unwrap().map(Result::unwrap) {
            let here = root.join("images").join(entry.file_name());
            if entry.path().is_dir() {
                symlink(entry.path(), here).unwrap();
            } else {
                fs::copy(entry.path(), here).unwrap();
            }
        }
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub(crate) fn entries(&self, directory: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(directory)).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    pub(crate) fn mamparo(&self, args: &[&str]) -> Command {
        let mut command = mamparo(args);
        command.env("MAMPARO_HOME", self.root());
        command
    }

    pub(crate) fn run(&self, options: &[&str], argv: &[&str]) -> Command {
        self.mamparo(&[&["run"], options, &["--"], argv].concat())
    }

    pub(crate) fn image_names(&self) -> Vec<String> {
        use super::Invoke;
        let list = self.mamparo(&["image", "list", "--format", "json"]).json();
        list.as_array()
            .unwrap()
            .iter()
            .map(|image| image["name"].as_str().unwrap().into())
            .collect()
    }
}
