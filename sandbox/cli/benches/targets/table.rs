//! Samples, and the table that they make.

use std::time::Duration;

pub(crate) struct Samples {
    name: &'static str,
    unit: &'static str,
    values: Vec<f64>,
}

/// For the ratio of our median to the peer's.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

impl Samples {
    pub(crate) fn new(name: &'static str, unit: &'static str) -> Self {
        Self { name, unit, values: Vec::new() }
    }

    pub(crate) fn times(name: &'static str) -> Self {
        Self::new(name, "ms")
    }

    pub(crate) fn add(&mut self, value: f64) {
        self.values.insert(self.values.partition_point(|other| *other < value), value);
    }

    pub(crate) fn add_time(&mut self, time: Duration) {
        self.add(time.as_secs_f64() * 1000.0);
    }

    /// By nearest rank, so with up to 100 samples the 99th is the worst.
    fn percentile(&self, percent: usize) -> f64 {
        self.values[(self.values.len() * percent).div_ceil(100) - 1]
    }

    fn row(&self) -> String {
        let Self { name, unit, values } = self;
        let is_rate = unit.ends_with("/s");
        let [median, worst] = [50, if is_rate { 1 } else { 99 }].map(|it| self.percentile(it));
        format!("  {name:44} {:>4} {median:>9.1} {worst:>9.1} {unit:5}", values.len())
    }
}

pub(crate) fn print_head() {
    println!("  {:44} {:>4} {:>9} {:>9} {:5} {:>6}  target", "", "n", "median", "p99", "", "ratio");
}

pub(crate) fn print(title: &str, peer: &Samples, others: &[(&Samples, Target)]) {
    println!("{title}\n{} {:>6}", peer.row(), 1);
    for (samples, target) in others {
        let ratio = samples.percentile(50) / peer.percentile(50);
        let verdict = |is_met| if is_met { "met" } else { "MISSED" };
        let target = match *target {
            Target::AtMost(most) => format!("  at most {most}: {}", verdict(ratio <= most)),
            Target::AtLeast(least) => format!("  at least {least}: {}", verdict(ratio >= least)),
            Target::None => String::new(),
        };
        println!("{} {ratio:>6.2}{target}", samples.row());
    }
}
