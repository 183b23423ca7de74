//! Spreadsheets: lists to import, the register as it comes back, and vendors' questionnaires.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::sync::LazyLock;

use mamparo_analysis::register::Register;
use mamparo_formats::Content;
use mamparo_formats::questionnaire::{self, Kind, Reader};
use mamparo_formats::register::{self, Present};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::fixtures::{CATALOGUE, STARTER, TODAY};
use super::intake::{content_of, store_and_link};
use crate::Parser;
use crate::input::{files, texts};

pub const TARGET: &[Parser] = &[
    Parser { read: |bytes| import("a.csv", bytes), seeds: tables },
    Parser { read: open_document, seeds: || files!["fuzz/seeds/sheets/content.xml"] },
    Parser {
        read: |sheet| import("a.xlsx", &excel(sheet)),
        seeds: || files!["fuzz/seeds/sheets/worksheet.xml"],
    },
    Parser { read: replies, seeds: || texts(&[REPLIES]) },
];

const REPLIES: &str = "Question;Answer;Comment;Key\n\
    When?;3 de octubre de 2026;Soon;MQ-20261015-8C1F04A2D7-51B0E6C93A\n\
    Who?;AWS and Acme, Inc.;;MQ-20261015-8C1F04A2D7-51B0E6C93B-0123456789\n";

static REGISTER: LazyLock<Register> = LazyLock::new(|| Register::of(&STARTER, TODAY, |_| false));
static ANSWERS: LazyLock<Reader> = LazyLock::new(|| Reader::new(&CATALOGUE, None));

fn import(path: &str, bytes: &[u8]) -> bool {
    match content_of(path, bytes) {
        Some(Content::Register(returned)) => {
            let ids = STARTER.model.estate.ids().map(|it| it.0.into()).collect();
            let (risks, unwanted) = (&REGISTER.risks[..], BTreeSet::new());
            returned.merge(&Present { risks, ids, unwanted, today: TODAY });
        }
        Some(content) => store_and_link(&[(path, &content)]),
        None => return false,
    }
    true
}

fn tables() -> Vec<Vec<u8>> {
    let mut tables = files![
        "examples/vendors.csv",
        "fuzz/seeds/sheets/risks.csv",
        "fuzz/seeds/sheets/workloads.csv"
    ];
    tables.push(register::csv(&REGISTER.risks[..2]).unwrap());
    tables
}

/// Leaves out counts that are within the limit on cells, and would only be slow.
fn open_document(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    let counts = text.split("repeated").skip(1).filter_map(|it| it.split(['"', '\'']).nth(1));
    !counts.flat_map(str::parse::<u32>).any(|count| (300..=10_000_000).contains(&count))
        && import("a.ods", &zipped(&[("content.xml", content)]))
}

/// The fuzzer gets what is inside a workbook, as no mutation survives a zip file's checksums.
fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, contents) in parts {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn excel(sheet: &[u8]) -> Vec<u8> {
    let relation = |kind, target| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        let one = format!(r#"<Relationship Id="a" Type="{kinds}/{kind}" Target="{target}"/>"#);
        format!("<Relationships>{one}</Relationships>").into_bytes()
    };
    let date_style = br#"<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    zipped(&[
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", br#"<workbook><sheets><sheet name="a" r:id="a"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/a.xml")),
        ("xl/styles.xml", date_style),
        ("xl/sharedStrings.xml", b"<sst><si><t>Vendor</t></si></sst>"),
        ("xl/worksheets/a.xml", sheet),
    ])
}

fn replies(bytes: &[u8]) -> bool {
    use Kind::{Date, Names, RunsOn, Stack, Status, Tenancy, Text, YesOrNo};
    let Ok(replies) = questionnaire::read("a.csv", bytes.into()) else { return false };
    for reply in replies.iter().take(4) {
        for kind in [Status, Stack, Tenancy, RunsOn, YesOrNo, Date, Names, Text] {
            let _ = ANSWERS.understand(kind, &reply.answer);
        }
    }
    true
}
