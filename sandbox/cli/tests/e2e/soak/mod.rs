//! `make soak`: one server, a tenant who behaves, a neighbour who does not, and accidents.
//!
//! A request of the tenant's may fail only while an accident lasts, and the neighbour is no excuse.
//! Nothing excuses a wrong answer, or the loss of what was acknowledged.

mod accidents;
mod census;
mod neighbour;
mod tenant;

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use accidents::Accidents;
use census::Census;
use tenant::Tenant;

use crate::support::server::{Server, USUAL};
use crate::support::world::{isolated, shell};
use crate::support::{Home, random_bytes};

const WORKERS: usize = 2;
const CONFIG: &str = "
host.reserved_disk_gib = 1
host.memory_overcommit = 8
host.cpu_overcommit = 32
sandbox.command_log_mib = 8
";

/// How far the soak has come. It is over at the first failure too.
struct Progress {
    lifetimes: AtomicU32,
    wanted: u32,
    has_failed: std::sync::atomic::AtomicBool,
}

impl Progress {
    fn fraction(&self) -> f64 {
        f64::from(self.lifetimes.load(Relaxed)) / f64::from(self.wanted)
    }

    fn goes_on(&self) -> bool {
        self.fraction() < 1.0 && !self.has_failed.load(Relaxed)
    }

    /// Ends early if the soak does.
    fn pause(&self, time: Duration) {
        let began = Instant::now();
        while began.elapsed() < time && self.goes_on() {
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// If `work` panics, everyone else stops.
    fn watching<T>(&self, work: impl FnOnce() -> T) -> T {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.has_failed.store(true, Relaxed);
            std::panic::resume_unwind(panic)
        })
    }
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn random_below(limit: usize) -> usize {
    usize::from_ne_bytes(random_bytes(size_of::<usize>()).try_into().unwrap()) % limit
}

#[test]
#[ignore = "it takes a quarter of an hour; run `make soak`"]
fn the_server_stays_up_under_abuse() {
    isolated(|| {
        let deadline = Instant::now() + Duration::from_mins(setting("SOAK_MINUTES", 60).into());
        let (lifetimes, has_failed) = Default::default();
        let progress = Progress { lifetimes, wanted: setting("SOAK_LIFETIMES", 1000), has_failed };
        let mut server = Server::new();
        server.home = Home::empty();
        shell(&format!("mount -t tmpfs -o size=4G none {}", server.home.root().display()));
        server.home.make_warm();
        let usual = USUAL.replace("host.reserved_disk_gib = 0", "");
        std::fs::write(server.path("serve.toml"), usual + CONFIG).unwrap();
        server.env.push(("MAMPARO_GUEST_TIMEOUT", "30s".into()));
        server.start();

        let accidents = Accidents::default();
        let tenant = Tenant::new(server.tenant("acme", "web"), &accidents);
        let neighbour = server.tenant("noisy", "web");
        tenant.try_everything();
        let before = Census::at_rest(&server);

        thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| progress.watching(|| tenant.work(&progress, deadline)));
            }
            scope.spawn(|| progress.watching(|| neighbour::abuse(&neighbour, &progress)));
            progress.watching(|| accidents.befall(&mut server, &progress));
        });
        tenant.check_what_was_kept();
        tenant::delete_everything(&neighbour);
        before.expect_again(&server);

        assert_eq!(server.stop(rustix::process::Signal::TERM), Some(0));
        shell(&format!("umount --lazy {}", server.home.root().display()));
    });
}
