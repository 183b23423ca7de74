//! A drill's scenario, and the times and periods that people type.

use mamparo_drill::{Eye, Pack, Play, Review, Scenario, Setup, Span, Stage};
use mamparo_estate::{Date, Language, Lifetime, Obligations, Period, Regime};
use mamparo_operations::clocks::Request;

use super::estate::show;
use super::fixtures::{CATALOGUE, STARTER};
use crate::Parser;
use crate::input::{as_text, survives_display, texts};

pub const TARGET: &[Parser] = &[
    Parser {
        read: |bytes| as_text(bytes, |text| scenario(text).is_some()),
        seeds: || Scenario::built_in().map(|(_, text)| text.into()).collect(),
    },
    Parser {
        read: |bytes| as_text(bytes, period),
        seeds: || texts(&["2 business days", "-1d 2h to 90m", "never", "2026-10-15"]),
    },
    Parser {
        read: |bytes| as_text(bytes, incident),
        seeds: || {
            texts(&[
                "2026-10-23T14:30\nEurope/Madrid\n2026-10-24 02:30\n2026-12-24T23:00-05:00\n\
                 nis2-notification=2026-10-25T14:30Z",
                "2026-03-28T02:30:15.5+02:00",
            ])
        },
    },
];

/// One that is accepted is stored, read back, and played to its end with nobody acting.
fn scenario(text: &str) -> Option<()> {
    let scenario = Scenario::read(&mut Scenario::parse(text).ok()?, &CATALOGUE).ok()?;
    let start = "2026-10-23T14:30Z".parse().unwrap();
    let Ok(setup) = Setup::new(scenario, &STARTER, None, 1, start) else { return Some(()) };
    let setup: Setup = serde_json::from_value(serde_json::json!(setup)).expect("it reads back");
    let stage = Stage::new(&setup, &STARTER, Language::default()).unwrap();
    show(Play::until(&stage, &[], stage.length).view(Eye::Facilitator));
    show(Pack::of(&stage));
    show(Review::of(&stage, &[], stage.length));
    Some(())
}

fn period(text: &str) -> bool {
    let span = text.parse::<Span>().ok().inspect(|span| {
        let again: Span = String::from(span.clone()).parse().expect("it reads back");
        assert_eq!((again.least, again.most), (span.least, span.most));
    });
    survives_display::<Period>(text)
        | survives_display::<Date>(text)
        | Lifetime::try_from(text.to_owned()).is_ok()
        | span.is_some()
}

/// A line each for awareness, the zone, the classification, materiality and any submissions.
fn incident(text: &str) -> bool {
    let mut lines = text.lines().map(String::from);
    let request = Request {
        aware: lines.next(),
        zone: lines.next().and_then(|zone| zone.parse().ok()),
        classified: lines.next(),
        material: lines.next(),
        submitted: lines.collect(),
        ..Request::default()
    };
    let regimes = vec![Regime::Gdpr, Regime::Nis2, Regime::Dora, Regime::Sec];
    let obligations = Obligations { regimes, ..Obligations::default() };
    request.answer(Some(&obligations), Language::default()).map(show).is_ok()
}
