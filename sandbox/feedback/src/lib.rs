//! What Mamparo tells a person: problems, with their next step; progress; and timings.

pub mod duration;
mod problem;
mod progress;
mod text;
mod timings;

pub use problem::{Doing, Problem, Result};
pub use progress::{Progress, Silent};
pub use text::{last_lines, printable};
pub use timings::{Timings, lap, timed};
