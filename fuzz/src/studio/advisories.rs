//! Published records of flaws, and the versions that they are asked about.

use mamparo_advisory::{affects, read};
use mamparo_estate::{Record, Truth};

use crate::Parser;
use crate::input::{as_text, files, headed, texts};

pub const TARGET: &[Parser] = &[
    Parser { read: records, seeds },
    Parser { read: |bytes| as_text(bytes, range), seeds: ranges },
];

/// A host's version on one line, and then a file.
fn records(bytes: &[u8]) -> bool {
    let Some((version, file)) = headed(bytes) else { return false };
    let Ok(reading) = read("source", file.into(), &|_| true) else { return false };
    let stored = serde_json::to_string(&reading.records).unwrap();
    let again: Vec<Record> = serde_json::from_str(&stored).expect("a stored record reads back");
    assert_eq!(again, reading.records);
    let records = Vec::from_iter(&reading.records);
    for block in records.iter().flat_map(|record| &record.affected).take(4) {
        let verdict = affects(&records, &block.program, version);
        assert!(verdict.is_none_or(|it| !it.reason.is_empty()), "UNKNOWN-IS-NOT-SAFE");
    }
    !records.is_empty()
}

fn seeds() -> Vec<Vec<u8>> {
    let files = files![
        "fuzz/seeds/advisories/bulletin.xml",
        "fuzz/seeds/advisories/csaf.json",
        "fuzz/seeds/advisories/cve.json",
        "fuzz/seeds/advisories/epss.csv",
        "fuzz/seeds/advisories/list.json",
        "fuzz/seeds/advisories/osv.json",
    ];
    let asked = |version: &'static str| files.iter().map(|it| [version.as_bytes(), it].concat());
    ["6.1.7\n", "6.1.7-1\n"].into_iter().flat_map(asked).collect()
}

/// A line each for a host's version, a distribution or none, and a range's start and end.
fn range(text: &str) -> bool {
    let [version, ecosystem, start, end] = Vec::from_iter(text.split('\n'))[..] else {
        return false;
    };
    let record = match ecosystem {
        "" => serde_json::json!({
            "cveMetadata": {"cveId": "CVE-2026-0001"},
            "containers": {"cna": {"affected": [{"vendor": "Linux", "product": "Linux", "versions": [
                {"version": start, "lessThan": (!end.is_empty()).then_some(end), "status": "affected"},
            ]}]}},
        }),
        _ => serde_json::json!({"id": "CVE-2026-0001", "affected": [{
            "package": {"name": "linux", "ecosystem": ecosystem},
            "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": start}, {"fixed": end}]}],
        }]}),
    };
    let Ok(reading) = read("source", record.to_string().into(), &|_| true) else { return false };
    affects(&Vec::from_iter(&reading.records), "kernel", version)
        .is_some_and(|verdict| verdict.affected != Truth::Unknown)
}

fn ranges() -> Vec<Vec<u8>> {
    texts(&[
        "6.1.7\n\n6.1-rc2\n6.1.9",
        "6.1.7\n\n>= 6.1, < 6.1.9\n",
        "6.1.7-1\nDebian:12\n0\n6.1.9-1~deb12u1",
        "6.8.0-40-generic\nUbuntu:24.04:LTS\n0\n6.8.0-45.45",
        "5.14.0-427.13.1.el9_4.x86_64\nRed Hat:enterprise_linux:9\n0\n0:5.14.0-427.20.1.el9_4",
    ])
}
