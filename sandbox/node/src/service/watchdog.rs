//! A timer in the kernel that kills this process, and with it every jail. It needs nothing of the
//! process, so it works on one that hangs or has been stopped.

use std::io;
use std::time::Duration;

use nix::sys::signal::{SigEvent, SigevNotify, Signal};
use nix::sys::timer::{Expiration, Timer, TimerSetTimeFlags};
use nix::time::ClockId;

pub(super) struct Watchdog(Timer);

impl Watchdog {
    pub(super) fn new() -> io::Result<Self> {
        let kill = SigEvent::new(SigevNotify::SigevSignal { signal: Signal::SIGKILL, si_value: 0 });
        Ok(Self(Timer::new(ClockId::CLOCK_BOOTTIME, kill)?))
    }

    /// By [`clock_ms`](super::lease::clock_ms). `None` disarms it.
    pub(super) fn set(&mut self, at_ms: Option<u64>) -> io::Result<()> {
        let at = Expiration::OneShot(Duration::from_millis(at_ms.unwrap_or(0)).into());
        Ok(self.0.set(at, TimerSetTimeFlags::TFD_TIMER_ABSTIME)?)
    }
}
