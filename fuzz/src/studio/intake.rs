//! The road of any imported file: read, stored, and linked into an estate.

use mamparo_estate::{Estate, Model};
use mamparo_formats::{Content, File, Ids, Options, link, read};

use super::fixtures::CATALOGUE;

/// Whatever a file includes is the file itself.
pub(super) fn content_of(path: &str, bytes: &[u8]) -> Option<Content> {
    let file = File { path, bytes: bytes.into(), beside: &|_| Some(bytes.into()) };
    Some(read(file, &Options::default()).ok()?.content)
}

pub(super) fn store_and_link(files: &[(&str, &Content)]) {
    for (_, content) in files {
        let stored = serde_json::to_string(content).unwrap();
        let again: Content = serde_json::from_str(&stored).expect("a stored file reads back");
        assert_eq!(&again, *content);
    }
    let mut estate = Estate::default();
    link(files, &CATALOGUE, &Ids::default()).0.into_iter().for_each(|it| estate.push(it.entry));
    assert_eq!(Model::resolve(&estate, &CATALOGUE).err(), None, "no import makes a mistake");
}
