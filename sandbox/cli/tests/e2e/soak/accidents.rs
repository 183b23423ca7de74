//! What goes wrong on the host, at random moments.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{Progress, random_below};
use crate::support::server::Server;
use crate::support::world::shell;

/// For the server to notice, and for its answers to arrive.
const AFTERMATH: Duration = Duration::from_secs(2);
/// A restart would hide a leak, so the last part of the soak has none.
const LAST_RESTART: f64 = 0.6;
const KINDS: [&str; 5] = ["-nodefaults", "the server", "__gateway", "a full disk", "__dialler"];

/// It is odd while an accident lasts.
#[derive(Default)]
pub(super) struct Accidents(AtomicU64);

impl Accidents {
    /// Also says whether an accident overlapped `work`.
    pub(super) fn during<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let (before, outcome) = (self.0.load(SeqCst), work());
        (outcome, before % 2 == 1 || self.0.load(SeqCst) != before)
    }

    pub(super) fn befall(&self, server: &mut Server, progress: &Progress) {
        let mut counts = BTreeMap::<_, u32>::new();
        for kind in KINDS.into_iter().cycle() {
            progress.pause(Duration::from_millis(4000 + random_below(8000) as u64));
            if !progress.goes_on() {
                break;
            }
            self.0.fetch_add(1, SeqCst);
            let has_happened = match kind {
                "the server" if progress.fraction() > LAST_RESTART => false,
                "the server" => restart(server),
                "a full disk" => fill_the_disk(server),
                word => kill_one(server, word),
            };
            sleep(AFTERMATH);
            self.0.fetch_add(1, SeqCst);
            let name = if kind == KINDS[0] { "a VMM" } else { kind.trim_start_matches('_') };
            *counts.entry(name).or_default() += u32::from(has_happened);
        }
        eprintln!("accidents: {counts:?}");
    }
}

fn restart(server: &mut Server) -> bool {
    server.stop(Signal::KILL);
    server.start();
    true
}

/// To the last byte, so that the store and the logs cannot be written either.
fn fill_the_disk(server: &Server) -> bool {
    let ballast = server.home.path("ballast").display().to_string();
    shell(&format!("cat /dev/zero >{ballast} 2>&- || sleep 3; rm {ballast}"));
    true
}

/// One of the server's jails, whoever's it is. It may end by itself first.
fn kill_one(server: &Server, word: &str) -> bool {
    let mut jails = server.process().descendants();
    jails.retain(|process| process.read("cmdline").contains(word));
    let victim = jails.get(random_below(jails.len().max(1)));
    victim.is_some_and(|it| kill_process(Pid::from_raw(it.0 as i32).unwrap(), Signal::KILL).is_ok())
}
