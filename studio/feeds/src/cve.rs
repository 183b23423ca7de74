//! The CVE list: a log of about 30 days of changes, beside one file for each record.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Deserialize;
use url::Url;

use crate::cursor::{Change, parse_time};
use crate::fault::Fault;
use crate::visit::Visit;

/// Known records that are asked for in one run though the log does not name them.
const RECHECKED: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Delta {
    fetch_time: String,
    #[serde(default)]
    new: Vec<Changed>,
    #[serde(default)]
    updated: Vec<Changed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Changed {
    cve_id: Option<String>,
}

pub(crate) fn fetch(visit: &mut Visit<'_>) -> Result<(), Fault> {
    let (log, now) = (&visit.feed.url.0, visit.now);
    if let Some(deltas) = visit.if_changed(log, |body| Ok(serde_json::from_slice(&body)?))? {
        follow_log(visit, deltas);
    }
    let settled = visit.work_off(&to_recheck(visit), &|id| locate(log, id));
    let checked = &mut visit.harvest.cursor.checked;
    checked.retain(|id, _| visit.known.names.contains(id));
    checked.extend(settled.into_iter().map(|id| (id, now)));
    Ok(())
}

pub(crate) fn follow_log(visit: &mut Visit<'_>, deltas: Vec<Delta>) {
    let (harvest, mut changes, mut malformed) = (&mut visit.harvest, Vec::new(), 0);
    let start = deltas.iter().filter_map(|it| parse_time(&it.fetch_time)).min();
    for Delta { fetch_time, new, updated } in deltas {
        let time = parse_time(&fetch_time);
        for Changed { cve_id } in new.into_iter().chain(updated) {
            match cve_id.filter(|it| is_id(it)).zip(time) {
                Some((name, time)) => changes.push(Change { name, time }),
                None => malformed += 1,
            }
        }
    }
    if malformed > 0 {
        harvest.notes.push(format!("{malformed} of the log's entries lack a CVE id or a time"));
    }
    if let Some(start) = start.filter(|it| *it > harvest.cursor.floor) {
        let show = |time| Timestamp::from_second(time).unwrap_or_default();
        harvest.failures.push(format!(
            "the log reaches back only to {}, and not to {}; for new flaws from between, give \
             `advisory import` a copy of the list",
            show(start),
            show(harvest.cursor.floor),
        ));
        harvest.cursor.checked.clear();
    }
    harvest.cursor.note(&changes);
    harvest.cursor.advance(visit.now, 0);
}

/// Every known CVE of which the log may have missed a change, and the others in turn.
fn to_recheck(visit: &Visit<'_>) -> BTreeSet<String> {
    let checked = &visit.harvest.cursor.checked;
    let mut ids = Vec::from_iter(visit.known.names.iter().filter(|it| is_id(it)));
    ids.sort_by_key(|id| checked.get(*id));
    let unchecked = ids.partition_point(|id| !checked.contains_key(*id));
    ids.into_iter().take(unchecked + RECHECKED).cloned().collect()
}

/// Where the log's own `githubLink` points; but in a mirror's log, that still points at GitHub.
pub(crate) fn locate(log: &Url, id: &str) -> Result<Url, Fault> {
    let (year, number) = parts(id).ok_or_else(|| Fault::unusable("this is not a CVE id"))?;
    Ok(log.join(&format!("{year}/{}xxx/{id}.json", number / 1000))?)
}

pub(crate) fn is_id(name: &str) -> bool {
    parts(name).is_some()
}

fn parts(id: &str) -> Option<(u16, u64)> {
    let (year, number) = id.strip_prefix("CVE-")?.split_once('-')?;
    Some((year.parse().ok()?, number.parse().ok()?))
}
