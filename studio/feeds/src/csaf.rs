//! A CSAF provider: its metadata names indexes, which name documents (CSAF 2.0, section 7).

use serde_json::Value;
use url::Url;

use crate::cursor::{Change, DAY, parse_time};
use crate::fault::Fault;
use crate::visit::Visit;

const MAX_INDEXES: usize = 20;
/// An index gives the date that a document bears, which can be days before it was published.
const OVERLAP: i64 = 14 * DAY;

/// `None` is a line that cannot be read.
type Index = Vec<Option<Change>>;

pub(crate) fn fetch(visit: &mut Visit<'_>) -> Result<(), Fault> {
    let mut is_whole = true;
    for url in indexes(visit)? {
        match visit.if_changed(&url, |body| parse_index(&url, &body)) {
            Ok(index) => is_whole &= note(visit, &url, index.unwrap_or_default()),
            Err(fault) => {
                visit.fail(url.as_str(), &fault);
                is_whole = false;
            }
        }
    }
    if is_whole {
        visit.harvest.cursor.advance(visit.now, OVERLAP);
    }
    visit.work_off(&Default::default(), &|link| Ok(link.parse()?));
    Ok(())
}

/// The feed's address may be that of one index, for a provider whose others are not wanted.
fn indexes(visit: &Visit<'_>) -> Result<Vec<Url>, Fault> {
    let url = &visit.feed.url.0;
    if !url.path().ends_with("/provider-metadata.json") {
        return Ok(vec![url.clone()]);
    }
    parse_metadata(url, &visit.get(url)?)
}

pub(crate) fn parse_metadata(url: &Url, body: &[u8]) -> Result<Vec<Url>, Fault> {
    let metadata: Value = serde_json::from_slice(body)?;
    let links = Vec::from_iter(items(&metadata["distributions"]).flat_map(links_of));
    match links.len() {
        0 => Err(Fault::unusable("it names no directory and no public ROLIE feed")),
        1..=MAX_INDEXES => links.iter().map(|link| Ok(url.join(link)?)).collect(),
        _ => Err(Fault::unusable(format!("it names over {MAX_INDEXES} indexes"))),
    }
}

/// A distribution that has both lists the same documents in each.
fn links_of(distribution: &Value) -> Vec<String> {
    if let Some(directory) = distribution["directory_url"].as_str() {
        return vec![format!("{}/changes.csv", directory.trim_end_matches('/'))];
    }
    let needs_login =
        |it: &Value| matches!(it["tlp_label"].as_str(), Some("GREEN" | "AMBER" | "RED"));
    let public = items(&distribution["rolie"]["feeds"]).filter(|it| !needs_login(it));
    public.filter_map(|it| it["url"].as_str().map(String::from)).collect()
}

pub(crate) fn parse_index(url: &Url, body: &[u8]) -> Result<Index, Fault> {
    let change = |link: Option<&str>, time: Option<&str>| {
        Some(Change { name: url.join(link?).ok()?.into(), time: parse_time(time?)? })
    };
    let index: Index = if url.path().ends_with(".csv") {
        let mut format = csv::ReaderBuilder::new();
        let rows = format.has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(body);
        rows.into_records()
            .map(|row| row.ok().and_then(|it| change(it.get(0), it.get(1))))
            .collect()
    } else {
        let rolie: Value = serde_json::from_slice(body)?;
        let feed = rolie.get("feed").ok_or_else(|| Fault::unusable("it is not a ROLIE feed"))?;
        let entries = items(&feed["entry"]);
        entries.map(|it| change(it["content"]["src"].as_str(), it["updated"].as_str())).collect()
    };
    match index.is_empty() || index.iter().any(Option::is_some) {
        true => Ok(index),
        false => Err(Fault::unusable("no line of it has a link and a time")),
    }
}

/// Whether every line could be read. If not, the index may have been cut short.
pub(crate) fn note(visit: &mut Visit<'_>, url: &Url, index: Index) -> bool {
    let (harvest, lines) = (&mut visit.harvest, index.len());
    let changes = Vec::from_iter(index.into_iter().flatten());
    harvest.cursor.note(&changes);
    let malformed = lines - changes.len();
    if malformed > 0 {
        harvest.notes.push(format!("{url}: {malformed} of its lines lack a link or a time"));
        harvest.cursor.validators.remove(url.as_str());
    }
    malformed == 0
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
