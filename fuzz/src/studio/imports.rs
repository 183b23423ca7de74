//! The importers of everything but spreadsheets.

use super::intake::{content_of, store_and_link};
use crate::Parser;
use crate::input::{files, headed};

pub const TARGET: &[Parser] = &[Parser { read: repository, seeds }, super::tree::ANY_SYNTAX];

const FORM_FEED: u8 = 12;

/// Files with form feeds between them, each with its path on its first line.
fn repository(bytes: &[u8]) -> bool {
    let files = Vec::from_iter(bytes.split(|&byte| byte == FORM_FEED).filter_map(headed).take(4));
    let read = files.iter().filter_map(|(path, bytes)| Some((*path, content_of(path, bytes)?)));
    let mut read = Vec::from_iter(read);
    read.retain(|(_, content)| !matches!(content, mamparo_formats::Content::Register(_)));
    store_and_link(&Vec::from_iter(read.iter().map(|(path, content)| (*path, content))));
    !read.is_empty() && read.len() == files.len()
}

fn seeds() -> Vec<Vec<u8>> {
    macro_rules! named {
        ($($path:literal),* $(,)?) => {
            [$([concat!($path, "\n").as_bytes(), &files![$path][0]].concat()),*]
        };
    }
    let related = named![
        "examples/repository/infra/terraform.tfstate",
        "examples/repository/.github/workflows/release.yml",
        "examples/repository/deploy/apps.yaml",
        "examples/repository/deploy/cluster.yaml",
    ];
    let single = named![
        "examples/repository/web/vercel.json",
        "studio/cli/tests/fixtures/dragon-2.json",
        "fuzz/seeds/imports/kubernetes.yaml",
        "fuzz/seeds/imports/model.otm",
        "fuzz/seeds/imports/model.tm7",
        "fuzz/seeds/imports/plan.json",
        "fuzz/seeds/imports/threagile.yaml",
        "fuzz/seeds/imports/workflow.yml",
    ];
    let packages = [
        &b"package.json\n{\"name\": \"a\", \"dependencies\": {\"@vercel/sandbox\": \"1\"}}"[..],
        b"requirements.txt\ne2b[a]>=1 # b\n",
        b"pyproject.toml\n[project]\nname = \"a\"\ndependencies = [\"modal\"]\n",
    ];
    let together = [related.join(&FORM_FEED), packages.join(&FORM_FEED)];
    [&together[..], &related, &single].concat()
}
