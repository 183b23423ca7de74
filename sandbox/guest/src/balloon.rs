//! Reports free pages to the host, which takes them back.
//!
//! A driver's first report covers all free memory and writes to a page for every 4 MiB of it, which
//! clones would no longer share. So the device gets its driver only once there is something to return.

use std::time::Duration;
use std::{fs, io};

use crate::container;

pub(crate) const MODULE: &str = "virtio_balloon.ko";
const BUS: &str = "/sys/bus/virtio";
const LOOK_EVERY: Duration = Duration::from_secs(5);
const WORTH_RETURNING: u64 = 32 << 20;

/// Call it before the module is loaded, and after those of every other device.
pub(crate) fn hold_back() -> io::Result<()> {
    fs::write(format!("{BUS}/drivers_autoprobe"), "0")
}

pub(crate) async fn start_when_needed() -> io::Result<()> {
    tokio::time::sleep(LOOK_EVERY).await;
    while container::peak_memory_bytes() < WORTH_RETURNING {
        tokio::time::sleep(LOOK_EVERY).await;
    }
    // A device that has its driver ignores this.
    fs::read_dir(format!("{BUS}/devices"))?.try_for_each(|device| {
        fs::write(format!("{BUS}/drivers_probe"), device?.file_name().as_encoded_bytes())
    })
}
