//! Where the time of a start goes. Any code on its path may end a phase, and needs no handle to.

use std::cell::RefCell;
use std::fmt;
use std::time::{Duration, Instant};

tokio::task_local! {
    static TIMINGS: RefCell<Timings>;
}

/// Phases in their order, with no gap between them.
pub struct Timings {
    phases: Vec<(&'static str, Duration)>,
    last_lap: Instant,
}

/// Gathers the laps of `work`, but not those of tasks that it spawns.
pub async fn timed<T>(work: impl Future<Output = T>) -> (T, Timings) {
    let blank = || Timings { phases: Vec::new(), last_lap: Instant::now() };
    let gather = async { (work.await, TIMINGS.with(|timings| timings.replace(blank()))) };
    TIMINGS.scope(blank().into(), gather).await
}

/// Names the time since the last lap. Outside [`timed`] it does nothing.
pub fn lap(phase: &'static str) {
    let _ = TIMINGS.try_with(|timings| {
        let Timings { phases, last_lap } = &mut *timings.borrow_mut();
        let now = Instant::now();
        phases.push((phase, now - std::mem::replace(last_lap, now)));
    });
}

impl Timings {
    /// On one line, for a log.
    pub fn summary(&self) -> String {
        let each = |(phase, took): &(_, Duration)| format!("{phase} {:.1} ms", millis(*took));
        Vec::from_iter(self.phases.iter().map(each)).join(", ")
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>8} {:>8}  phase", "ms", "so far")?;
        let mut total = Duration::ZERO;
        for &(phase, took) in &self.phases {
            total += took;
            write!(f, "\n{:8.1} {:8.1}  {phase}", millis(took), millis(total))?;
        }
        Ok(())
    }
}

fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
