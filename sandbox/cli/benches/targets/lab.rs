//! Firecracker beside two other microVM sandboxes, each with a local image of busybox alone.
//!
//! The peers are timed inside a Python that is already running, and we from the start of a process.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::starts::first_output;
use crate::support::oci::{Compression, Layer, Layout};
use crate::support::{Home, Invoke, Running, scratch};
use crate::table::{self, Samples, Target};

const ROUNDS: usize = 5;
const ROOT_ACCOUNT: &[u8] = b"root:x:0:0::/:/bin/busybox\n";

pub(crate) fn compare() {
    let (home, root, busybox) = (Home::warm(), scratch(), fs::read("/bin/busybox").unwrap());
    let (mut layout, mut layer) = (Layout::new(), Layer::new());
    for (name, contents) in [("bin/busybox", &*busybox), ("etc/passwd", ROOT_ACCOUNT)] {
        let path = root.path().join(name);
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        layer = layer.owned_file(name, contents, 0o755, 0);
    }
    let config = json!({ "Cmd": ["/bin/busybox", "sleep", "600"], "Env": ["PATH=/bin"] });
    let image = layout.image("amd64", config, vec![(layer, Compression::Gzip)]);
    layout.tag(image);
    home.mamparo(&["image", "import", layout.path(), "--name=busybox"]).text();
    let run = || home.run(&["--engine=firecracker", "--image=busybox"], &["/bin/busybox", "uname"]);
    run().text();

    for name in ["microsandbox", "boxlite"] {
        let state = scratch();
        let mut python =
            Command::new(std::env::var_os("PEERS_PYTHON").expect("run `make bench-lab`"));
        python.args(["-c", include_str!("peers.py"), name, layout.path()]).arg(root.path());
        let mut peer = python.env("HOME", state.path()).start();
        // The first start fills its caches, as ours made its template.
        let (mut theirs, mut ours) = (Samples::times(name), Samples::times("mamparo run"));
        let rounds = ask(&mut peer).and_then(|_| {
            (0..ROUNDS).try_for_each(|_| {
                ours.add_time(first_output(&mut run()));
                ask(&mut peer).map(|time| theirs.add_time(time))
            })
        });
        match rounds {
            Ok(()) => table::print("Start in the lab", &theirs, &[(&ours, Target::AtMost(0.5))]),
            Err(why) => println!("Start in the lab: NOT RUN, as {name} fails there: {why}"),
        }
    }
}

fn ask(peer: &mut Running) -> Result<Duration, String> {
    peer.say("");
    let line = peer.line();
    line.parse().map(Duration::from_secs_f64).map_err(|_| line)
}
