//! What the server holds of the host when it has no sandboxes, and a full pool.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::server::Server;

/// Longer than idle threads and the sweep wait.
const SETTLING_TIME: Duration = Duration::from_secs(15);
const PATIENCE: Duration = Duration::from_secs(90);
/// An allocator keeps some of its peak, and SQLite a cache for each connection.
const MEMORY_SLACK_KIB: u64 = 32 << 10;
/// The store's pool may have opened three more connections, each with two files and a thread.
const STORE_SLACK: usize = 6;

#[derive(Debug)]
pub(super) struct Census {
    processes: usize,
    /// Of the node, and of control.
    descriptors: [usize; 2],
    threads: [usize; 2],
    /// Disks, logs and work in progress.
    files: [usize; 3],
    memory_kib: u64,
}

impl Census {
    pub(super) fn at_rest(server: &Server) -> Self {
        sleep(SETTLING_TIME);
        let census = Self::take(server);
        eprintln!("at the start: {census:?}");
        census
    }

    pub(super) fn expect_again(&self, server: &Server) {
        let began = Instant::now();
        while !Self::take(server).is_back_to(self) && began.elapsed() < PATIENCE {
            sleep(Duration::from_secs(1));
        }
        let after = Self::take(server);
        eprintln!("at the end:   {after:?}");
        assert!(after.is_back_to(self), "{:#?}", server.process().descriptors());
    }

    fn take(server: &Server) -> Self {
        let halves = [server.process(), server.process().descendant("__control")];
        Self {
            processes: server.process().descendants().len(),
            descriptors: halves.map(|it| it.descriptors().len()),
            threads: halves.map(|it| it.threads().len()),
            files: ["serve/disks", "serve/logs", "staging"].map(|it| server.home.entries(it).len()),
            memory_kib: halves.iter().map(|it| it.anonymous_kib()).sum(),
        }
    }

    fn is_back_to(&self, start: &Self) -> bool {
        let is_no_more = |[node, control]: [usize; 2], [then, control_then]: [usize; 2]| {
            node <= then && control <= control_then + STORE_SLACK
        };
        (self.processes, self.files) == (start.processes, start.files)
            && is_no_more(self.descriptors, start.descriptors)
            && is_no_more(self.threads, start.threads)
            && self.memory_kib <= start.memory_kib + MEMORY_SLACK_KIB
    }
}
