//! What the ledger has for a host, a project or the whole fleet.

use std::collections::BTreeMap;

use mamparo_api::fleet::{BlastRadius, Exposed, Stay};

use super::containment::Scope;
use super::ledger::{Kind, OPEN};
use crate::Control;
use crate::error::Result;
use crate::store::{Row, number, text};

const WITHIN: &str =
    "ended_at >= $1 AND (host = $2 OR $2 = '') AND (ledger.project = $3 OR $3 = '')";

impl Control {
    pub(crate) async fn blast_radius(&self, scope: &Scope, since: i64) -> Result<BlastRadius> {
        let (host, project) = match scope {
            Scope::Host(host) => (host.as_str(), ""),
            Scope::Project(project) => ("", project.as_str()),
            Scope::All => ("", ""),
        };
        let values = [number(since), text(host), text(project)];
        let ask = async |sql: String| self.store.rows(&sql, &values).await;
        let stays = ask(format!(
            "SELECT project, sandbox_name, COUNT(*), MIN(began_at), MAX(ended_at) FROM ledger
            WHERE {WITHIN} GROUP BY project, sandbox_name ORDER BY sandbox_name"
        ));
        let belongings = ask(format!(
            "SELECT DISTINCT project, kind, name FROM ledger JOIN belongings USING (session_id)
            WHERE {WITHIN} ORDER BY name"
        ));
        let snapshots = ask(format!(
            "SELECT snapshots.project, id FROM snapshots JOIN ledger
            ON session_id = substr(disk, 1, {}) WHERE {WITHIN} ORDER BY created_at",
            crate::ID_OF_SESSION_BYTES
        ));
        let (stays, belongings, snapshots) = tokio::try_join!(stays, belongings, snapshots)?;

        let mut projects = BTreeMap::new();
        for row in &stays {
            of(&mut projects, row).sandboxes.push(Stay {
                name: row[1].text().into(),
                sessions: row[2].number(),
                from: row[3].number(),
                until: Some(row[4].number()).filter(|end| *end != OPEN),
            });
        }
        for row in &belongings {
            let exposed = of(&mut projects, row);
            let list = match row[1].text() {
                kind if kind == Kind::Secret.as_str() => &mut exposed.secrets,
                kind if kind == Kind::Variable.as_str() => &mut exposed.variables,
                _ => &mut exposed.drives,
            };
            list.push(row[2].text().into());
        }
        snapshots
            .iter()
            .for_each(|row| of(&mut projects, row).snapshots.push(row[1].text().into()));
        let holds_the_store = self.fleet.is_none() && !matches!(scope, Scope::Project(_));
        Ok(BlastRadius { since, holds_the_store, projects: projects.into_values().collect() })
    }
}

fn of<'a>(projects: &'a mut BTreeMap<String, Exposed>, row: &Row) -> &'a mut Exposed {
    let project = row[0].text();
    projects
        .entry(project.into())
        .or_insert_with(|| Exposed { project: project.into(), ..Exposed::default() })
}
