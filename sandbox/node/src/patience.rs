use std::pin::pin;
use std::time::Duration;

use mamparo_feedback::{Problem, Result, duration};

const VARIABLE: &str = "MAMPARO_GUEST_TIMEOUT";
const SLICES: u32 = 10;

/// HOSTILE-GUEST: how long a guest may take over any answer.
#[derive(Clone, Copy)]
pub(crate) struct Patience(Duration);

impl Patience {
    pub(crate) fn from_environment() -> Result<Self> {
        let Some(text) = std::env::var_os(VARIABLE) else {
            return Ok(Self(Duration::from_secs(30)));
        };
        let limit = duration::parse(&text.to_string_lossy()).filter(|limit| !limit.is_zero());
        limit
            .map(Self)
            .ok_or_else(|| Problem::new(format!("{VARIABLE} is not a duration"), "set it like 90s"))
    }

    pub(crate) fn limit(self) -> Duration {
        self.0
    }

    /// Waits in slices, so that the time for which we were suspended counts as one at most.
    pub(crate) async fn wait_for<T>(self, answer: impl Future<Output = T>) -> Result<T> {
        let mut answer = pin!(answer);
        for _ in 0..SLICES {
            if let Ok(answer) = tokio::time::timeout(self.0 / SLICES, &mut answer).await {
                return Ok(answer);
            }
        }
        Err(Problem::new(
            format!("the guest did not answer for {}", duration::show(self.0)),
            format!("try again; on a slow or busy host, allow it longer with {VARIABLE}=2m"),
        ))
    }
}
