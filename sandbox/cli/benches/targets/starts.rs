//! From asking for a sandbox, or for a command, to the first output of `uname`.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::json;

use crate::bare::Template;
use crate::containers::{Bundle, runsc};
use crate::support::api::{Api, Sandbox};
use crate::support::server::Server;
use crate::support::{Invoke, run};
use crate::table::{self, Samples, Target};

const ROUNDS: usize = 31;
const POOL_ROUNDS: u32 = 60;
const COMMAND_ROUNDS: usize = 101;
/// For whatever the last contender left to do.
const PAUSE: Duration = Duration::from_millis(150);

/// The size that `mamparo run` and the bare VMM have too, and room for a crowd of them.
pub(crate) const WITH_NO_POOL: &str = "pool = []
    sandbox = { vcpus = 1, memory_mib_per_vcpu = 1024, disk_gib = 8 }
    host = { memory_overcommit = 100, cpu_overcommit = 100 }
    quota.sandboxes = 100";

/// Returns once a first sandbox has come and gone, which makes its template.
pub(crate) fn serve(server: &mut Server, config: &str) -> Api {
    std::fs::write(server.path("serve.toml"), format!("allow_emulation = true\n{config}")).unwrap();
    server.start();
    let api = server.tenant("acme", "web");
    api.create(json!({})).delete();
    api
}

/// With the server's defaults. The peers run before and after, so that no refill slows them.
pub(crate) fn from_the_pool(server: &mut Server) {
    let (api, bundle) = (serve(server, ""), Bundle::of(&["uname"]));
    let [mut gvisor, mut crun, mut ours] =
        ["runsc do", "crun run", "mamparo serve"].map(Samples::times);
    let mut peers = |rounds| {
        for _ in 0..rounds {
            gvisor.add_time(first_output(runsc().args(["do", "uname"])));
            crun.add_time(first_output(&mut bundle.crun(&["run", "peer"])));
        }
    };
    sleep(Duration::from_secs(3));
    peers(POOL_ROUNDS / 2);
    let began = Instant::now();
    for second in 1..=POOL_ROUNDS {
        let (sandbox, time) = to_first_output(|| api.create(json!({})));
        ours.add_time(time);
        sandbox.delete();
        sleep(
            (began + Duration::from_secs(second.into())).saturating_duration_since(Instant::now()),
        );
    }
    peers(POOL_ROUNDS / 2);
    let title = "Create through the API, one a second, with the pool and its misses";
    table::print(title, &gvisor, &[(&crun, Target::None), (&ours, Target::AtMost(0.5))]);
}

pub(crate) fn with_no_pool(server: &mut Server) {
    let (api, template) = (serve(server, WITH_NO_POOL), Template::make());
    let sandbox = api.create(json!({ "name": "kept", "persistent": true }));
    sandbox.sh("head -c 1M /dev/urandom >work");
    sandbox.stop();
    api.resume("kept").stop();
    run(&[], &["true"]).text();

    let names = ["bare QEMU restoring busybox", "mamparo run", "resuming a snapshot", "runsc do"];
    let [mut bare, mut ours, mut resumed, mut gvisor] = names.map(Samples::times);
    for _ in 0..ROUNDS {
        sleep(PAUSE);
        let began = Instant::now();
        let guest = template.restore();
        bare.add_time(began.elapsed());
        drop(guest);
        ours.add_time(first_output(&mut run(&[], &["uname"])));
        gvisor.add_time(first_output(runsc().args(["do", "uname"])));
        sleep(PAUSE);
        let (sandbox, time) = to_first_output(|| api.resume("kept"));
        resumed.add_time(time);
        sandbox.stop();
    }
    let others =
        [(&ours, Target::AtMost(1.5)), (&resumed, Target::AtMost(2.5)), (&gvisor, Target::None)];
    table::print("Start with no pool", &bare, &others);
}

/// These are timed to their exit, as a caller's next command waits for that.
pub(crate) fn one_more_command(server: &mut Server) {
    let bundle = Bundle::of(&["sh", "-c", "echo ready; exec cat"]);
    let mut container = bundle.runsc(&["run", "peer"]).start();
    container.line();
    let mut gvisor = Samples::times("runsc exec");
    let uname = json!({ "command": "uname", "wait": true, "logs": true });
    let settings = [("mamparo serve", ""), ("the same with MAMPARO_EMULATED_ASLR=off", "off")];
    let [usual, fixed] = settings.map(|(name, aslr)| {
        server.env.push(("MAMPARO_EMULATED_ASLR", aslr.into()));
        let (sandbox, mut ours) =
            (serve(server, WITH_NO_POOL).create(json!({})), Samples::times(name));
        for _ in 0..COMMAND_ROUNDS {
            let began = Instant::now();
            let output = bundle.runsc(&["exec", "peer", "uname"]).output().unwrap();
            gvisor.add_time(began.elapsed());
            assert_eq!(output.stdout, b"Linux\n");
            let began = Instant::now();
            assert_eq!(sandbox.post("/cmd", uname.clone()).printed("stdout"), "Linux\n");
            ours.add_time(began.elapsed());
        }
        server.stop(Signal::TERM);
        server.env.pop();
        ours
    });
    container.finish().text();
    let others = [(&usual, Target::AtMost(1.0)), (&fixed, Target::None)];
    table::print("One more command", &gvisor, &others);
}

pub(crate) fn to_first_output(start: impl FnOnce() -> Sandbox) -> (Sandbox, Duration) {
    let began = Instant::now();
    let sandbox = start();
    let uname = json!({ "command": "uname", "wait": true, "logs": true });
    let answer = sandbox.api.ask_only(&format!("POST {}", sandbox.path("/cmd")), &uname);
    let mut lines = BufReader::new(answer).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("200"));
    assert!(lines.any(|line| line.contains(r#""Linux\n""#)));
    (sandbox, began.elapsed())
}

pub(crate) fn first_output(command: &mut Command) -> Duration {
    sleep(PAUSE);
    let began = Instant::now();
    let mut running = command.start();
    assert_eq!(running.line(), "Linux");
    let time = began.elapsed();
    running.finish().text();
    time
}
