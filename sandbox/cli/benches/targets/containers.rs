//! gVisor and crun, each running the host's own programs with no network and no cgroup.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::support::scratch;
use crate::support::world::shell;

/// An OCI bundle, and the runtime's state beside it.
pub(crate) struct Bundle(TempDir);

pub(crate) fn runsc() -> Command {
    let mut command = Command::new("runsc");
    command.args(["--network=none", "--ignore-cgroups"]);
    command
}

/// crun refuses a host that mounts both versions of cgroups, even when it is to use neither.
/// Call this in a mount namespace of the benchmark's own.
pub(crate) fn hide_hybrid_cgroups() {
    shell("! mountpoint -q /sys/fs/cgroup/unified || umount /sys/fs/cgroup/unified");
}

impl Bundle {
    pub(crate) fn of(argv: &[&str]) -> Self {
        let directory = scratch();
        let root = directory.path().join("root");
        fs::create_dir_all(root.join("usr")).unwrap();
        for name in ["bin", "lib", "lib64"] {
            symlink(format!("usr/{name}"), root.join(name)).unwrap();
        }
        let namespaces = ["pid", "mount", "ipc", "uts", "network"].map(|it| json!({ "type": it }));
        let config = json!({
            "ociVersion": "1.0.0",
            "root": { "path": "root" },
            "process": { "args": argv, "cwd": "/", "env": ["PATH=/bin"], "user": { "uid": 0, "gid": 0 } },
            "mounts": [
                { "destination": "/proc", "type": "proc", "source": "proc" },
                { "destination": "/dev", "type": "tmpfs", "source": "tmpfs" },
                { "destination": "/usr", "type": "bind", "source": "/usr", "options": ["rbind", "ro"] },
            ],
            "linux": { "namespaces": namespaces },
        });
        fs::write(directory.path().join("config.json"), config.to_string()).unwrap();
        Self(directory)
    }

    pub(crate) fn runsc(&self, args: &[&str]) -> Command {
        self.drive(runsc(), args)
    }

    pub(crate) fn crun(&self, args: &[&str]) -> Command {
        let mut command = Command::new("crun");
        command.arg("--cgroup-manager=disabled");
        self.drive(command, args)
    }

    fn drive(&self, mut runtime: Command, args: &[&str]) -> Command {
        runtime.current_dir(&self.0).arg("--root").arg(self.0.path().join("state")).args(args);
        runtime
    }
}
