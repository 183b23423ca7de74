//! What inputs are read against. Each is made once.

use std::sync::LazyLock;

use mamparo_analysis::Graph;
use mamparo_estate::{Catalogue, Date, Document, Estate, Model};

pub(super) const TODAY: Date = Date(jiff::civil::date(2026, 10, 20));

pub(super) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::built_in);

static ESTATE: LazyLock<Estate> =
    LazyLock::new(|| Document::built_in(include_str!("../../../examples/starter.yaml")));
static MODEL: LazyLock<Model> = LazyLock::new(|| Model::resolve(&ESTATE, &CATALOGUE).unwrap());
pub(super) static STARTER: LazyLock<Graph> = LazyLock::new(|| Graph::new(&MODEL));
