//! A flaw, from its first rumour to its last patch.

mod hosts;
mod news;
pub mod records;
mod statement;
mod view;

pub use hosts::{Reach, ReachedHost};
use mamparo_analysis::Refusal;
use mamparo_analysis::advisory::Assessment;
use mamparo_estate::{Advisory, Date};
use mamparo_workspace::State;
pub use news::{Correcting, NewAdvisory, News, merge};
pub use statement::Statement;
pub use view::{Dossier, Filter, Listing, Period, Summary};

use crate::{Error, Loaded, Result, today};

/// By its id, or else by any name that it goes by.
pub fn find<'a>(advisories: &'a [Advisory], name: &str) -> Result<&'a Advisory> {
    let by_id = advisories.iter().find(|it| it.id == name);
    by_id.or_else(|| advisories.iter().find(|it| it.goes_by(name))).ok_or_else(|| {
        let help = "`mamparo-studio advisory list --all` shows them, and `advisory add` starts one";
        // One CVE's number is no misspelling of another's.
        let known = advisories.iter().map(|it| &*it.id).filter(|id| !id.starts_with("CVE-"));
        Error::missing(
            Refusal::unknown(("advisory", name), known, help),
            "choose another, or add it",
        )
    })
}

/// UNKNOWN-IS-NOT-SAFE: one that is in no wall yet would seem to expose nothing, so it is refused.
pub(crate) fn assess<'a>(
    loaded: &Loaded<'a>,
    names: &[String],
    as_of: Option<Date>,
) -> Result<Vec<Assessment<'a>>> {
    let advisories = names.iter().map(|it| loaded.advisory(it)).collect::<Result<Vec<_>>>()?;
    if let Some(it) = advisories.iter().find(|it| !it.is_placed()) {
        let message = format!("nothing says which wall {} is in", it.id);
        return Err(Error::new(
            message,
            "record a claim that names its component, or import its record",
        )
        .at_a_terminal("record that with `advisory claim`, or `advisory import` its record"));
    }
    let as_of = as_of.unwrap_or_else(today);
    Ok(advisories.into_iter().map(|it| Assessment::of(loaded.graph, it, as_of)).collect())
}

/// `change` returns what the history says of it, and this the whole summary.
fn record(
    state: &mut State,
    name: &str,
    change: impl FnOnce(&mut State, &mut Advisory) -> Result<String>,
) -> Result<String> {
    let mut advisory = find(&state.advisories()?, name)?.clone();
    let (summary, id) = (change(state, &mut advisory)?, advisory.id.clone());
    state.amend(&id, |it| *it = advisory)?;
    Ok(format!("advisory {id}: {summary}"))
}

/// Within a day the order counts, so what is said again moves to the end.
fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|earlier| *earlier != item);
    list.push(item);
}

fn source(given: &str) -> Result<String> {
    Some(given.trim()).filter(|it| !it.is_empty()).map(String::from).ok_or_else(|| {
        Error::new("this has no source", "give its URL, or who said it")
            .at_a_terminal("add --source with its URL, or with who said it")
    })
}

/// It is already tomorrow somewhere.
fn day_said(given: Option<Date>) -> Result<Date> {
    match given.unwrap_or_else(today) {
        date if date.days_since(today()) > 1 => {
            Err(Error::new(format!("{date} has not come yet"), "give the day on which it was said"))
        }
        date => Ok(date),
    }
}
