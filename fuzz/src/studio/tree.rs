//! YAML, JSON and XML, whatever they are about.

use mamparo_tree::{MAX_DEPTH, Tree, decode};

use crate::Parser;
use crate::input::texts;

pub(super) const ANY_SYNTAX: Parser = Parser { read, seeds };

fn read(bytes: &[u8]) -> bool {
    let Ok(text) = decode(bytes.into()) else { return false };
    let lines = 1..=text.split('\n').count();
    let mut is_accepted = false;
    for tree in [Tree::yaml(&text, MAX_DEPTH), Tree::json(&text), Tree::xml(&text)] {
        is_accepted |= tree.is_ok();
        let mistakes = tree.map_or_else(
            |mistake| vec![mistake],
            |tree| {
                // Aliases can stand for millions of values.
                let mut parts = tree.documents().flat_map(|it| it.descendants()).take(10_000);
                assert!(parts.all(|part| lines.contains(&part.line())));
                drop(parts);
                tree.repeated_keys
            },
        );
        for mistake in mistakes {
            assert!(text.get(mistake.bytes.clone()).is_some(), "{mistake:?} is not in the text");
        }
    }
    is_accepted
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = texts(&[
        "a: &b {c: [1, ~, \"\\u00e9\"]}\nd:\n  <<: [*b]\n  e: |\n    ñ\na: !!str 2\n---\n- f\n",
        r#"{"a": [1.5e3, -2, true, null, "ñ\n"], "b": {}}"#,
        r#"<?xml version="1.0"?><a:b><link href="c&amp;d"/><e>&#233;<![CDATA[ñ]]></e></a:b>"#,
    ]);
    seeds.push("\u{feff}a: ñ\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect());
    seeds
}
