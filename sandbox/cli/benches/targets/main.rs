//! The sandbox beside its peers. Each pair takes turns, which spreads the machine's moods over both.
//!
//! Arguments name the parts to run. `lab` needs KVM and is run only when it is named.

mod bare;
mod containers;
mod containment;
mod density;
mod lab;
mod network;
mod starts;
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/e2e/support/mod.rs"]
mod support;
mod table;

use std::process::ExitCode;

use support::server::Server;
use support::world::rerun_isolated;

type Part = (&'static str, fn(&mut Server));

const PARTS: [Part; 7] = [
    ("pool", starts::from_the_pool),
    ("start", starts::with_no_pool),
    ("command", starts::one_more_command),
    ("network", network::compare),
    ("memory", density::idle_memory),
    ("crowd", density::in_a_crowd),
    ("contain", containment::cut_a_download),
];

fn main() -> ExitCode {
    let asked = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if asked == ["lab"] {
        table::print_head();
        lab::compare();
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = asked.iter().find(|word| PARTS.iter().all(|(name, _)| name != word)) {
        eprintln!("There is no part `{unknown}`; choose from {:?}.", PARTS.map(|(name, _)| name));
        return ExitCode::FAILURE;
    }
    if let Some(mut isolated) = rerun_isolated() {
        let has_run = isolated.args(asked).status().unwrap().success();
        return if has_run { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    containers::hide_hybrid_cgroups();
    table::print_head();
    let mut server = Server::new();
    for (name, part) in PARTS {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            part(&mut server);
            server.stop(rustix::process::Signal::TERM);
        }
    }
    ExitCode::SUCCESS
}
