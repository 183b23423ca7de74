//! `advisory`: a flaw, from its first rumour to its last patch.

mod feeds;
mod hosts;
mod import;
mod inspect;
mod news;
mod notify;
mod statement;
mod sync;
mod view;

use clap::{Args, Subcommand};

pub(crate) use self::inspect::Classified;
use super::Verdict;
use crate::stop::Result;

const AFTER_HELP: &str = "For example:
  mamparo-studio advisory add escape --component kvm --source https://news.example/escape
  mamparo-studio exposure --advisory escape
  mamparo-studio advisory claim escape --component kvm --standing retracted --source URL
  mamparo-studio advisory import CVE-2026-99999.json --into escape
  mamparo-studio advisory diff escape";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Advisory {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start following a flaw, with or without a CVE
    Add(news::Add),
    /// Record what a source says of it
    Claim(news::Claim),
    /// Record what a vendor says of its hosts, or what you did to your own
    Statement(statement::Statement),
    /// Say which wall its records are really about, in a way that no later import overwrites
    Correct(news::Correct),
    /// Make one advisory of two that turned out to be the same flaw
    Merge(news::Merge),
    /// Take in CVE JSON 5, OSV, CSAF, OpenVEX, CISA KEV, EPSS, RSS and Atom files
    Import(import::Import),
    /// Fetch records from the public feeds and from vendors' bulletins
    Sync(sync::Synchronise),
    /// List, add, move, turn off and remove the feeds that a sync reads
    Feeds(feeds::Feeds),
    /// Say which wall a record is about, and why
    Classify(inspect::Classify),
    /// Say whether a version has the flaw: yes, no or unknown
    Affects(inspect::Affects),
    /// List the advisories, with what each exposes
    List(view::List),
    /// Show what was said of one, and where each platform stands
    Show(view::Show),
    /// Name the hosts of a Mamparo fleet that it reaches, for `mamparo fleet drain`
    Hosts(hosts::Hosts),
    /// Say what the latest news changed, and why
    Diff(view::Diff),
}

impl Advisory {
    pub(crate) fn execute(self) -> Result<Verdict> {
        let answered = |()| Verdict::Answered;
        match self.command {
            Command::Add(command) => command.execute().map(answered),
            Command::Claim(command) => command.execute().map(answered),
            Command::Statement(command) => command.execute().map(answered),
            Command::Correct(command) => command.execute().map(answered),
            Command::Merge(command) => command.execute().map(answered),
            Command::Import(command) => command.execute().map(answered),
            Command::Sync(command) => command.execute(),
            Command::Feeds(command) => command.execute().map(answered),
            Command::Classify(command) => command.execute().map(answered),
            Command::Affects(command) => command.execute().map(answered),
            Command::List(command) => command.execute().map(answered),
            Command::Show(command) => command.execute().map(answered),
            Command::Hosts(command) => command.execute().map(answered),
            Command::Diff(command) => command.execute().map(answered),
        }
    }
}
