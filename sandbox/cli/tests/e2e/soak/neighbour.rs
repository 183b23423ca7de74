//! A tenant who uses up all that they can.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::json;

use super::Progress;
use super::tenant::{Setback, call, create};
use crate::support::api::Api;

const BOUT: Duration = Duration::from_secs(8);
/// On a host with two cores, the soak would otherwise take hours.
const REST: Duration = Duration::from_secs(6);
const ABUSES: [(&str, &str); 5] = [
    ("fork", "bomb() { bomb | bomb & }; bomb; sleep 600"),
    ("fill memory", "while :; do tail /dev/zero; done"),
    ("fill the disk", "fallocate -l 1900M most; while :; do yes >>rest; done"),
    ("flood output", "yes & exec yes >&2"),
    ("open connections", "ulimit -n 60000; while :; do exec {held}<>/dev/tcp/11.0.0.2/80; done"),
];

pub(super) fn abuse(api: &Api, progress: &Progress) {
    let mut counts = BTreeMap::<_, u32>::new();
    for (name, script) in ABUSES.into_iter().cycle().take_while(|_| progress.goes_on()) {
        let bout = || -> Result<(), Setback> {
            let sandbox = create(api, json!({}))?;
            let command = json!({ "command": "bash", "args": ["-c", script] });
            call(api, "POST", &sandbox.path("/cmd"), command.to_string())?;
            progress.pause(BOUT);
            Ok(())
        };
        *counts.entry(name).or_default() += u32::from(bout().is_ok());
        super::tenant::delete_everything(api);
        progress.pause(REST);
    }
    eprintln!("the neighbour's bouts: {counts:?}");
}
