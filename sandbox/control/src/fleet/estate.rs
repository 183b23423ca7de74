//! The fleet as an estate, which is the studio's file: a platform for each host, a workload for each
//! project, and a credential for each secret that is brokered.

use std::collections::BTreeSet;

use mamparo_placement::{Candidate, Class, choose};
use mamparo_protocol::{Facts, Project, now};
use serde_json::{Value, json};

use super::{Host, Scope};
use crate::error::Result;
use crate::{Control, Token};

/// A secret that no session has had for this long is taken to be out of use.
const RECENT_MS: i64 = 30 * 24 * 3_600_000;

impl Control {
    pub(crate) async fn estate(&self) -> Result<Value> {
        let (hosts, tokens) = (self.hosts().await?, self.store.all::<Token>("TRUE", &[]).await?);
        let live = self
            .store
            .rows("SELECT DISTINCT project, host FROM sessions WHERE is_live = 1", &[])
            .await?;
        let recent = self.blast_radius(&Scope::All, now() - RECENT_MS).await?.projects;
        let of_tokens =
            tokens.into_iter().filter(Token::is_valid).filter_map(|token| token.project);
        let of_sessions = live.iter().filter_map(|row| row[0].text().to_owned().try_into().ok());

        let (mut workloads, mut credentials) = (Vec::new(), Vec::new());
        for project in BTreeSet::<Project>::from_iter(of_tokens.chain(of_sessions)) {
            let is_running_on = |host: &Host| {
                live.iter().any(|row| {
                    (row[0].text(), row[1].text()) == (project.as_str(), host.name.as_str())
                })
            };
            let mut places = Vec::from_iter(
                self.places_of(&project, &hosts, is_running_on).into_iter().map(platform_id),
            );
            let platform = if places.is_empty() { "unknown".into() } else { places.remove(0) };
            let secrets = recent
                .iter()
                .filter(|it| it.project == project.as_str())
                .flat_map(|it| &it.secrets)
                // Like "(and more)", which is no secret's name.
                .filter(|name| !name.starts_with('('));
            let mut holds = BTreeSet::new();
            for secret in secrets {
                let id = format!("mamparo/{project}/{:.60}", secret.replace(": ", "/"));
                if holds.insert(id.clone()) {
                    credentials.push(
                        json!({ "id": id, "name": format!("{secret}, brokered for {project}") }),
                    );
                }
            }
            let tenant = self.settings.tenant(&project);
            workloads.push(json!({
                "id": format!("mamparo/{project}"),
                "name": format!("{project} ({})", tenant.class.as_str()),
                "platform": platform,
                "also_on": places,
                "untrusted_code": tenant.untrusted_code,
                "holds": holds,
            }));
        }
        let platforms = Vec::from_iter(hosts.iter().map(platform));
        Ok(
            json!({ "mamparo": 1, "platforms": platforms, "workloads": workloads, "credentials": credentials }),
        )
    }

    /// Where it runs, and where it has run and may again. Failing those, where it would go.
    fn places_of<'a>(
        &self,
        project: &Project,
        hosts: &'a [Host],
        is_running_on: impl Fn(&Host) -> bool,
    ) -> Vec<&'a Host> {
        let has_run_on = |host: &Host| host.tenants.iter().any(|it| it.project == *project);
        let known = Vec::from_iter(
            hosts.iter().filter(|it| is_running_on(it) || has_run_on(it) && !it.is_cordoned),
        );
        if !known.is_empty() {
            return known;
        }
        let candidate = |host| Candidate {
            is_open: true,
            ..self.candidate(host, &Default::default(), &[], [0, 0])
        };
        let candidates = Vec::from_iter(hosts.iter().map(candidate));
        choose(&candidates, &self.settings.tenant(project))
            .iter()
            .map(|chosen| &hosts[*chosen])
            .collect()
    }
}

fn platform_id(host: &Host) -> String {
    format!("mamparo/{}", host.name)
}

fn platform(host: &Host) -> Value {
    let is_claimed = host.is_reserved || host.tenants.iter().any(|it| it.class != Class::Shared);
    let mut platform = json!({
        "id": platform_id(host),
        "host": host.name,
        "tenancy": if is_claimed { "dedicated" } else { "shared" },
    });
    if let Some(Facts { kernel, engine, vmm, vmm_version, mamparo, .. }) = &host.facts {
        // SAY-THE-MODE: only Firecracker is the stack that the catalogue calls `mamparo`.
        platform["stack"] = json!(match &**engine {
            "firecracker" => "mamparo",
            "qemu-kvm" => "mamparo-qemu",
            "qemu-emulated" => "mamparo-emulated",
            _ => "undisclosed",
        });
        platform["versions"] = json!({ "kernel": kernel, "mamparo": mamparo });
        if ["qemu", "firecracker"].contains(&&**vmm) {
            platform["versions"][vmm] = json!(vmm_version);
        }
    }
    platform
}
