//! An estate's file and a catalogue's, and the analyses of whatever is accepted.

use mamparo_analysis::Graph;
use mamparo_analysis::readiness::Readiness;
use mamparo_analysis::register::Register;
use mamparo_analysis::vendor::Vendors;
use mamparo_estate::catalogue::CatalogueFile;
use mamparo_estate::{Catalogue, Document, Estate, Language, Mistake, Model, decode, to_yaml};
use mamparo_operations::{Error, Loaded, check, clocks, exposure, loss};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fixtures::{CATALOGUE, STARTER, TODAY};
use crate::Parser;
use crate::input::files;

pub const TARGET: &[Parser] = &[
    Parser {
        read: |bytes| with_document(bytes, estate),
        seeds: || {
            files![
                "examples/starter.yaml",
                "examples/company.yaml",
                "examples/october-2026.yaml",
                "fuzz/seeds/estate/decisions.yaml",
            ]
        },
    },
    Parser {
        read: |bytes| with_document(bytes, catalogue),
        seeds: || {
            files!["studio/estate/data/stacks.yaml", "studio/estate/data/services/vercel.yaml"]
        },
    },
];

/// Every mistake must have a place in the text, as the terminal quotes it.
fn with_document<T: DeserializeOwned>(bytes: &[u8], check: fn(T) -> Vec<Mistake>) -> bool {
    let Ok(text) = decode(bytes.into()) else { return false };
    let Ok(mut document) = Document::parse(&text) else { return false };
    let reading = document.read::<T>();
    assert!(reading.value.is_some() || !reading.mistakes.is_empty(), "a refusal has a reason");
    let mistakes = [reading.mistakes, reading.value.map(check).unwrap_or_default()].concat();
    for mistake in &mistakes {
        assert!(text.get(document.locate(&mistake.place)).is_some(), "{mistake:?} has no place");
    }
    mistakes.is_empty()
}

fn estate(estate: Estate) -> Vec<Mistake> {
    let mut catalogue = std::borrow::Cow::Borrowed(&*CATALOGUE);
    let mistakes = estate.catalogue.as_ref().map(|it| catalogue.to_mut().extend(it));
    if let Some(mistakes) = mistakes.filter(|it| !it.is_empty()) {
        return mistakes;
    }
    let mistakes = analyse(&estate, &catalogue);
    if mistakes.is_empty() {
        let written = to_yaml(&estate).unwrap();
        assert_eq!(Document::built_in::<Estate>(&written), estate, "an export reads back");
    }
    mistakes
}

fn catalogue(file: CatalogueFile) -> Vec<Mistake> {
    let mut catalogue = CATALOGUE.clone();
    let mistakes = catalogue.extend(&file.catalogue);
    if mistakes.is_empty() {
        analyse(STARTER.model.estate, &catalogue);
    }
    mistakes
}

fn analyse(estate: &Estate, catalogue: &Catalogue) -> Vec<Mistake> {
    let model = match Model::resolve(estate, catalogue) {
        Ok(model) => model,
        Err(mistakes) => return mistakes,
    };
    let graph = &Graph::new(&model);
    let loaded = Loaded { graph, name: "", locate: None, unwanted: vec![], other_advisories: &[] };
    show(check::Report::of(&loaded));
    let advisory = estate.advisories.iter().map(|it| it.id.clone()).collect();
    let exposure = exposure::Request { advisory, as_of: Some(TODAY), ..Default::default() };
    let _ = exposure.answer(&loaded, |report| {
        show(report);
        Ok::<_, Error>(())
    });
    let fail = vec!["linux/net".into()];
    let loss = loss::Request { fail, trials: Some(20), ..Default::default() };
    show(loss.answer(&loaded).ok());
    let clocks = clocks::Request { aware: Some("2026-10-23T14:30Z".into()), ..Default::default() };
    show(clocks.answer(estate.obligations.as_ref(), Language::default()).ok());
    show(Register::of(graph, TODAY, |_| false));
    show(Readiness::of(graph, TODAY));
    show(Vendors::of(graph, TODAY).list());
    Vec::new()
}

pub(super) fn show(answer: impl Serialize) {
    serde_json::to_writer(std::io::sink(), &answer).expect("every answer has a form in JSON");
}
