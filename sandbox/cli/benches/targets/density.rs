//! What an idle sandbox costs, alone and among many.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::bare::Template;
use crate::starts::{WITH_NO_POOL, serve, to_first_output};
use crate::support::Process;
use crate::support::api::{Api, Sandbox};
use crate::support::server::Server;
use crate::table::{self, Samples, Target};

/// Each has run `uname`, and has then been left alone for this long.
const IDLE_TIME: Duration = Duration::from_secs(10);
const FEW: usize = 5;
const MANY: usize = 50;
const ROUNDS: usize = 3;
const CREATES: usize = 10;

/// Pages that no other process maps, and its page tables.
fn private_mib(process: Process) -> f64 {
    let text = process.read("smaps_rollup") + &process.read("status");
    let kib = text.lines().filter_map(|line| {
        let (name, value) = line.strip_suffix(" kB")?.split_once(':')?;
        let counts = ["Private_Clean", "Private_Dirty", "VmPTE"].contains(&name);
        value.trim().parse::<f64>().ok().filter(|_| counts)
    });
    kib.sum::<f64>() / 1024.0
}

/// The node, control, and every VMM, gateway and dialler.
fn whole_mib(server: &Server) -> f64 {
    let node = server.process();
    node.descendants().into_iter().chain([node]).map(private_mib).sum()
}

fn grow(live: &mut Vec<Sandbox>, count: usize, api: &Api) {
    live.drain(count.min(live.len())..).for_each(|sandbox| sandbox.delete());
    live.resize_with(count, || to_first_output(|| api.create(json!({}))).0);
    sleep(IDLE_TIME);
}

pub(crate) fn idle_memory(server: &mut Server) {
    let (api, template) = (serve(server, WITH_NO_POOL), Template::make());
    let [mut bare, mut ours] =
        ["bare QEMU, restored", "mamparo serve"].map(|name| Samples::new(name, "MiB"));
    let (before, mut live) = (whole_mib(server), Vec::new());
    for _ in 0..ROUNDS {
        let guests = [(); FEW].map(|()| template.restore());
        grow(&mut live, FEW, &api);
        bare.add(guests.iter().map(|it| private_mib(it.process())).sum::<f64>() / FEW as f64);
        ours.add((whole_mib(server) - before) / FEW as f64);
        live.drain(..).for_each(|sandbox| sandbox.delete());
    }
    table::print("Private memory of an idle sandbox", &bare, &[(&ours, Target::AtMost(1.4))]);
}

/// Few, then many twice over, then few again. With no pool, as a pool would hide the start.
pub(crate) fn in_a_crowd(server: &mut Server) {
    let (api, names) = (serve(server, WITH_NO_POOL), ["among 5", "among 50"]);
    let (mut times, mut sizes) =
        (names.map(Samples::times), names.map(|it| Samples::new(it, "MiB")));
    let (before, mut live) = (whole_mib(server), Vec::new());
    for (crowd, count) in [(0, FEW), (1, MANY), (1, MANY), (0, FEW)] {
        grow(&mut live, count, &api);
        sizes[crowd].add((whole_mib(server) - before) / count as f64);
        for _ in 0..CREATES {
            let (sandbox, time) = to_first_output(|| api.create(json!({})));
            times[crowd].add_time(time);
            sandbox.delete();
        }
    }
    for (title, [few, many]) in [("Create, in a crowd", times), ("Memory each, in a crowd", sizes)]
    {
        table::print(title, &few, &[(&many, Target::AtMost(1.25))]);
    }
}
