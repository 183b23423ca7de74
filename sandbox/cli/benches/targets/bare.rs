//! The least that a restore can be: QEMU with no jail and no disk, and a busybox shell on a port.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Invoke, Running, plain_qemu, scratch};

const SHELL: &str = "until [ -e /dev/vport0p1 ]; do sleep 0.1; done; sleep 1
    sh </dev/null -c 'exec 0<>/dev/vport0p1 1>&0; echo ready; exec sh'";

pub(crate) struct Template {
    directory: TempDir,
    monitor: UnixListener,
}

struct Monitor(BufReader<UnixStream>);

impl Template {
    pub(crate) fn make() -> Self {
        let directory = scratch();
        let monitor = UnixListener::bind(directory.path().join("monitor")).unwrap();
        let template = Self { directory, monitor };
        let guest =
            plain_qemu::busybox_guest(template.directory.path(), "virtio_console", SHELL, vec![]);
        let (mut guest, mut monitor) = template.start(guest, "on");
        assert_eq!(guest.line(), "ready");
        uname(&mut guest);
        monitor.execute("stop", json!({}));
        monitor.migrate("migrate", "exec:cat >state");
        template
    }

    /// Returns once `uname` has printed.
    pub(crate) fn restore(&self) -> Running {
        let mut qemu = plain_qemu::machine();
        qemu.args(["-incoming", "defer"]);
        let (mut guest, mut monitor) = self.start(qemu, "off");
        monitor.migrate("migrate-incoming", "exec:cat state");
        monitor.execute("cont", json!({}));
        uname(&mut guest);
        guest
    }

    fn start(&self, mut qemu: Command, share: &str) -> (Running, Monitor) {
        let memory = format!("memory-backend-file,id=ram,size=1G,mem-path=memory,share={share}");
        qemu.current_dir(&self.directory).args(["-object", &memory, "-M", "memory-backend=ram"]);
        qemu.args(["-serial", "null", "-qmp", "unix:monitor", "-chardev", "stdio,id=shell"]);
        qemu.args(["-device", "virtio-serial-device,max_ports=4"]);
        let guest = qemu.args(["-device", "virtserialport,chardev=shell"]).start();
        let mut monitor = Monitor(BufReader::new(self.monitor.accept().unwrap().0));
        monitor.execute("qmp_capabilities", json!({}));
        (guest, monitor)
    }
}

/// By its path, or the shell would answer with no new process.
fn uname(guest: &mut Running) {
    guest.say("/bin/uname");
    assert_eq!(guest.line(), "Linux");
}

impl Monitor {
    fn migrate(&mut self, command: &str, uri: &str) {
        let wanted =
            ["x-ignore-shared", "events"].map(|it| json!({ "capability": it, "state": true }));
        self.execute("migrate-set-capabilities", json!({ "capabilities": wanted }));
        self.send(command, json!({ "uri": uri }));
        self.await_message(|message| message["data"]["status"] == "completed");
    }

    fn execute(&mut self, command: &str, arguments: Value) {
        self.send(command, arguments);
        self.await_message(|message| message["id"] == command);
    }

    fn send(&mut self, command: &str, arguments: Value) {
        let request = json!({ "execute": command, "id": command, "arguments": arguments });
        self.0.get_mut().write_all(request.to_string().as_bytes()).unwrap();
    }

    fn await_message(&mut self, is_wanted: impl Fn(&Value) -> bool) {
        let mut messages =
            (&mut self.0).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
        let found = messages.find(|message| is_wanted(message) || message.get("error").is_some());
        assert_eq!(found.expect("QEMU goes on running").get("error"), None);
    }
}
