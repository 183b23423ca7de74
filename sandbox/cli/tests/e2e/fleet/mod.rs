//! Hosts, one or many, as their operator uses them. A fleet is three hosts, with PostgreSQL and
//! SeaweedFS, in network namespaces with no route out.

mod adoption;
mod containment;
mod faults;
mod guide;
mod interruptions;
mod placement;
mod trust;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::api::{Api, Sandbox};
use crate::support::fleet::HOSTS;
use crate::support::server::{Server, with_fleet, with_server};
use crate::support::{Invoke, eventually};

/// The host that has the sandbox's session on its disk, whatever control may say.
fn host_of(server: &Server, sandbox: &Sandbox) -> &'static str {
    let disk = format!("serve/disks/{}", sandbox.text("/session/id"));
    let hosts = server.fleet.iter().flat_map(|fleet| &fleet.hosts);
    let holders = Vec::from_iter(hosts.filter(|host| host.node.home.path(&disk).exists()));
    assert_eq!(holders.len(), 1);
    holders[0].name
}

/// Runs `start` while only this host takes sessions.
fn on<T>(server: &Server, host: &str, start: impl FnOnce() -> T) -> T {
    let others = Vec::from_iter(HOSTS.into_iter().filter(|it| *it != host)).join(" ");
    server.operate(&format!("cordon {others}")).text();
    let started = start();
    server.operate(&format!("uncordon {others}")).text();
    started
}

fn brokering(secret: &str) -> Value {
    json!({ "allow": { "*": [], "web.test": [{ "transform": [{ "headers": { "authorization": secret } }] }] } })
}
