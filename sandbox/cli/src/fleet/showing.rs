//! The fleet's answers as tables.

use mamparo_api::fleet::{BlastRadius, Exposed, Host, HostState, Hosts, Tenant};
use mamparo_feedback::{Result, printable};

use crate::options::Format;
use crate::screen::{print, print_json, print_table, say, time_of};

pub(super) fn hosts(reply: &Hosts, format: Format) -> Result<()> {
    if let Format::Json = format {
        return print_json(reply);
    }
    let row = |host: &Host| {
        let known = |fact: &Option<String>| fact.clone().unwrap_or_else(|| "-".into());
        let marks = [
            (true, &*host.state.to_string()),
            (host.contained && host.state != HostState::Contained, "contained"),
            (host.cordoned && host.state != HostState::Cordoned, "cordoned"),
            (host.reserved, "reserved"),
        ]
        .map(|(holds, mark)| holds.then(|| mark.to_owned()));
        let state = Vec::from_iter(marks.into_iter().flatten()).join(",");
        let tenants = Vec::from_iter(host.tenants.iter().map(tenant)).join(", ");
        [
            host.name.clone(),
            state,
            known(&host.kernel),
            known(&host.engine),
            known(&host.vmm_version),
            tenants,
        ]
    };
    let head = ["HOST", "STATE", "KERNEL", "ENGINE", "VMM", "TENANTS (SESSIONS)"];
    print_table(head, reply.hosts.iter().map(row))?;
    for Host { name, trouble, .. } in &reply.hosts {
        trouble.iter().for_each(|why| say(format_args!("{name}: {}", printable(why))));
    }
    if !reply.contained.is_empty() {
        say(format_args!("containments in force: {}", reply.contained.join(", ")));
    }
    Ok(())
}

fn tenant(Tenant { project, placement, sessions, .. }: &Tenant) -> String {
    match &**placement {
        "shared" => format!("{project} ({sessions})"),
        _ => format!("{project} {placement} ({sessions})"),
    }
}

pub(super) fn blast_radius(radius: &BlastRadius) -> Result<()> {
    if radius.projects.is_empty() {
        say("the ledger has no session there in that time");
        return secrets(radius);
    }
    let stays = radius.projects.iter().flat_map(|Exposed { project, sandboxes, .. }| {
        sandboxes.iter().map(|it| {
            let until = it.until.map_or("now".into(), time_of);
            [project.clone(), it.name.clone(), it.sessions.to_string(), time_of(it.from), until]
        })
    });
    print_table(["PROJECT", "SANDBOX", "SESSIONS", "FROM", "UNTIL"], stays)?;
    print("")?;
    let kinds = |it: &Exposed| [("drive", it.drives.clone()), ("snapshot", it.snapshots.clone())];
    if list(radius, "COULD HAVE BEEN ALTERED", kinds)? {
        print("")?;
    }
    secrets(radius)
}

pub(super) fn secrets(radius: &BlastRadius) -> Result<()> {
    let kinds =
        |it: &Exposed| [("brokered", it.secrets.clone()), ("variable", it.variables.clone())];
    if !list(radius, "TO ROTATE", kinds)? {
        say("those sessions had no brokered secret and no variable");
    }
    if radius.holds_the_store {
        say(
            "a single host also has the store and its key: if the host itself fell, so did every sandbox's secrets",
        );
    }
    Ok(())
}

/// Returns whether there was anything to list.
fn list(
    radius: &BlastRadius,
    heading: &str,
    kinds: impl Fn(&Exposed) -> [(&'static str, Vec<String>); 2],
) -> Result<bool> {
    let mut rows = Vec::new();
    for exposed in &radius.projects {
        for (kind, names) in kinds(exposed) {
            rows.extend(names.into_iter().map(|name| [exposed.project.clone(), kind.into(), name]));
        }
    }
    if rows.is_empty() {
        return Ok(false);
    }
    print_table(["PROJECT", "KIND", heading], rows.into_iter()).map(|()| true)
}
