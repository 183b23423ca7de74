//! `advisory sync`. STAYS-LOCAL: no other command of the studio uses the network.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use clap::Args;
use jiff::Timestamp;
use mamparo_analysis::some_of;
use mamparo_estate::{Date, Record};
use mamparo_feeds::{Choices, Client, Feed, Harvest, Known, Network, Round, Webhook};
use mamparo_workspace::{Joining, Outcome, Taken};

use super::{feeds, notify};
use crate::commands::{Format, Verdict, today};
use crate::render::sync::{self as render, FeedReport, Report};
use crate::stop::{Result, Stop};
use crate::workspace::{Editor, open};

/// The busiest feed, the CVE list, is written about every seven minutes.
const LEAST_INTERVAL: Duration = Duration::from_secs(5 * 60);
const LONGEST_DURATION: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[derive(Args)]
pub(crate) struct Synchronise {
    /// Read only this feed, even if it is off [default: every feed that is on]
    #[arg(long = "feed", value_name = "ID", value_delimiter = ',')]
    feeds: Vec<String>,
    /// Read again all that changed from this day on [default: the last sync; at first, 3 days ago]
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// Keep running, and sync this often, like 6h
    #[arg(long, value_name = "INTERVAL", value_parser = interval, conflicts_with = "dry_run")]
    every: Option<Duration>,
    /// Tell this Slack-compatible webhook when exposure has changed
    #[arg(long, value_name = "URL", env = "MAMPARO_WEBHOOK", hide_env_values = true)]
    notify: Option<String>,
    /// The longest that one request may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "2m")]
    timeout: Duration,
    /// How often a request that fails is made again
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(..=10), default_value_t = 4)]
    retries: u32,
    /// Send requests through this proxy [default: HTTPS_PROXY or HTTP_PROXY]
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Fetch, and say what would be stored; store nothing and tell nobody
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    editor: Editor,
    /// Show every change and problem, and not the first 40
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Synchronise {
    pub(crate) fn execute(self) -> Result<Verdict> {
        // A CI job with no such secret sets the variable to nothing.
        let webhook = self.notify.as_deref().filter(|it| !it.is_empty());
        let webhook = webhook.map(Webhook::new).transpose()?;
        let (timeout, retries, proxy) = (self.timeout, self.retries, self.proxy.as_deref());
        let client = Client::new(Network { timeout, retries, proxy })?;
        if self.since > Some(today()) {
            return Err(Stop::new("--since is in the future", "give today, or an earlier day"));
        }
        let round = |since| self.round(&client, webhook.as_ref(), since);

        // A mistake that is there from the start stops a schedule. One that comes later may pass.
        let mut began = Instant::now();
        let verdict = round(self.since)?;
        let Some(interval) = self.every else { return Ok(verdict) };
        loop {
            let wait = interval.saturating_sub(began.elapsed());
            anstream::eprintln!("The next sync is at {:.0}.\n", Timestamp::now() + wait);
            std::thread::sleep(wait);
            began = Instant::now();
            if let Err(stop) = round(None) {
                anstream::eprint!("{}", stop.render());
            }
        }
    }

    /// The workspace is locked only in `store`, and never while a server is waited for.
    fn round(
        &self,
        client: &Client,
        webhook: Option<&Webhook>,
        since: Option<Date>,
    ) -> Result<Verdict> {
        let (path, catalogue) = (&self.editor.place.workspace, self.editor.catalogues.read()?);
        let mut workspace = open(path)?;
        let feeds = self.chosen(&feeds::choices(&workspace)?)?;
        let known = Known::of(&workspace.estate()?.advisories);
        let mut round = Round { client, known, since, now: Timestamp::now() };

        let (mut all, mut cursors, mut reports) = (Vec::new(), Vec::new(), Vec::new());
        for feed in &feeds {
            if std::io::stderr().is_terminal() {
                anstream::eprintln!("Reading {}...", feed.id);
            }
            let Harvest { records, cursor, failures, notes } =
                round.visit(feed, feeds::cursor(&workspace, &feed.id)?);
            reports.push(FeedReport { id: &feed.id, records: records.len(), failures, notes });
            cursors.push(cursor);
            all.extend(records);
        }
        let Outcome { value: taken, number: change, .. } = self.store(all, &feeds)?;
        let mut notification = None;
        if !self.dry_run {
            for (feed, cursor) in feeds.iter().zip(&cursors) {
                feeds::save_cursor(&workspace, &feed.id, Some(cursor))?;
            }
            let tell = |webhook| notify::tell(path, catalogue, client, webhook);
            notification = webhook.map(tell).transpose()?;
        }

        let report = Report { dry_run: self.dry_run, change, feeds: reports, taken, notification };
        self.format.print(&report, || render::report(&report, path, self.all))?;
        Ok(if report.is_whole() { Verdict::Answered } else { Verdict::Incomplete })
    }

    fn chosen(&self, choices: &Choices) -> Result<Vec<Feed>> {
        self.feeds.iter().try_for_each(|id| choices.find(id).map(drop))?;
        let mut feeds = choices.feeds();
        feeds.retain(|it| if self.feeds.is_empty() { it.on } else { self.feeds.contains(&it.id) });
        match feeds.is_empty() {
            true => Err(Stop::new("no feed is on", "`advisory feeds on ID` turns one on")),
            false => Ok(feeds),
        }
    }

    fn store(&self, records: Vec<Record>, feeds: &[Feed]) -> Result<Outcome<Taken>> {
        self.editor.change(self.dry_run, |state, _| {
            let joining = Joining { into: None, only_walls: true };
            let summary = format!("advisory sync of {}", some_of(feeds.iter().map(|it| &it.id)));
            Ok((state.take_records(records, joining, today())?, summary))
        })
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = mamparo_estate::parse_duration(text);
    let is_sane = |it: &Duration| !it.is_zero() && *it <= LONGEST_DURATION;
    duration.filter(is_sane).ok_or("write it like 30s, 15m or 6h, up to a year")
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let too_short = "no feed changes that often; give 5m or more";
    Some(duration(text)?).filter(|it| *it >= LEAST_INTERVAL).ok_or(too_short)
}
