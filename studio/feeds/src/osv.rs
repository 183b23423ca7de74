//! The OSV API, which is asked about each package that is part of a wall.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::cursor::parse_time;
use crate::fault::{Cause, Fault};
use crate::feed::{BUILT_IN, Package};
use crate::known::document_id;
use crate::visit::{Visit, read};

/// Of one package. A page has up to 1,000 records.
const MAX_PAGES: usize = 20;

/// A package with no flaws is `{}`, and a page may have a token and nothing else.
#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    vulns: Vec<Value>,
    next_page_token: Option<String>,
}

/// A query cannot ask for changes alone, so the cursor's floor stays where the first run put it.
pub(crate) fn fetch(visit: &mut Visit<'_>) -> Result<(), Fault> {
    for package in &BUILT_IN.packages {
        match query(visit, package) {
            Err(fault) if fault.cause == Cause::Unusable => visit.fail(&package.name, &fault),
            outcome => outcome?,
        }
    }
    // Queries leave out a record that has been withdrawn. Only asking for it by id tells.
    let listed = BTreeSet::from_iter(visit.harvest.records.iter().map(document_id));
    let unlisted = visit.known.osv.iter().filter(|id| !listed.contains(id.as_str()));
    let (unlisted, api) = (unlisted.cloned().collect(), &visit.feed.url.0);
    visit.work_off(&unlisted, &|id| Ok(locate(api, id)));
    Ok(())
}

fn query(visit: &mut Visit<'_>, package: &Package) -> Result<(), Fault> {
    let mut question = json!({ "package": package });
    for _ in 0..MAX_PAGES {
        let reply = visit.client.post(&visit.feed.url.0, &question)?;
        match take_page(visit, &reply.body)? {
            Some(token) => question["page_token"] = token.into(),
            None => return Ok(()),
        }
    }
    Err(Fault::down(format!("{} has over {MAX_PAGES} pages", package.name)))
}

/// Returns the token for the next page, if there is one.
pub(crate) fn take_page(visit: &mut Visit<'_>, body: &[u8]) -> Result<Option<String>, Fault> {
    let Page { vulns, next_page_token } = serde_json::from_slice(body)?;
    vulns.iter().for_each(|entry| take(visit, entry));
    Ok(next_page_token.filter(|it| !it.is_empty()))
}

/// Each is read by itself, so that one that is malformed does not spoil its page.
fn take(visit: &mut Visit<'_>, entry: &Value) {
    let id = entry["id"].as_str().unwrap_or("a record with no id");
    let modified = entry["modified"].as_str().and_then(parse_time);
    let is_recent = modified.is_none_or(|it| it >= visit.harvest.cursor.floor);
    match read(&locate(&visit.feed.url.0, id), entry.to_string().into(), visit.known) {
        Ok(reading) if is_recent || reading.records.iter().any(|it| visit.known.has(it)) => {
            visit.keep(id, reading);
        }
        Ok(_) => {}
        Err(fault) => visit.harvest.notes.push(format!("{id}: {}", fault.message)),
    }
}

/// From `/v1/query` to `/v1/vulns/ID`.
fn locate(api: &Url, id: &str) -> Url {
    let mut url = api.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().pop().extend(["vulns", id]);
    }
    url
}
