//! The warm pool: sandboxes that are restored, jailed and ready, and that no tenant has had.
//!
//! FRESH-CLONE: a spare leaves the pool once, and nothing is ever put back.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mamparo_image::{Digest, ImageName};
use mamparo_protocol::{FaultKind, Origin, Project};
use mamparo_wire::task::Command;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::capacity::Memory;
use super::start::Prepared;
use super::{Outcome, Service, host_fault, lock};
use crate::Size;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A refill would take the CPU from the first command of the sandbox that it replaces.
const HEAD_START: Duration = Duration::from_millis(150);
const AFTER_A_FAILURE: Duration = Duration::from_secs(15);
/// A spare has read the host's resolver settings, and holds an image that may have been removed.
const MAX_AGE: Duration = Duration::from_secs(600);
/// The first command in a guest takes several times as long as the second.
const REHEARSAL: [&str; 3] = ["sh", "-c", "exec ls /"];

/// How many spares to keep of one kind.
#[derive(Clone)]
pub struct Stock {
    pub image: ImageName,
    pub size: Size,
    pub count: usize,
}

pub(super) struct Pool {
    stocks: Vec<Stock>,
    /// The oldest first.
    spares: Mutex<Vec<Spare>>,
    was_drawn_on: Notify,
    /// The team that started a sandbox last, and when it took over from another.
    latest_team: Mutex<Option<(String, Option<Instant>)>>,
}

struct Spare {
    /// A position in `stocks`.
    stock: usize,
    born: Instant,
    prepared: Prepared,
}

impl Pool {
    pub(super) fn new(stocks: Vec<Stock>) -> Self {
        let (spares, latest_team) = Default::default();
        Self { stocks, spares, was_drawn_on: Notify::new(), latest_team }
    }

    pub(super) fn len(&self) -> usize {
        lock(&self.spares).len()
    }

    /// `image` is what `name` stands for now. Spares that are found unfit are ended.
    pub(super) fn take(&self, name: &ImageName, image: Digest, size: Size) -> Option<Prepared> {
        let handover = lock(&self.latest_team).as_ref().and_then(|(_, since)| *since);
        let mut spares = lock(&self.spares);
        spares.retain(|Spare { stock, born, prepared }| {
            let is_namesake = self.stocks[*stock].image.to_string() == name.to_string();
            let is_outdated = is_namesake && prepared.image.id != image;
            prepared.is_well() && !is_outdated && Some(*born) > handover
        });
        self.was_drawn_on.notify_one();
        let fits = |it: &Spare| (it.prepared.image.id, self.stocks[it.stock].size) == (image, size);
        let oldest = spares.iter().position(fits)?;
        Some(spares.remove(oldest).prepared)
    }

    /// JAILED: jails that share a uid are no wall between tenants, so a spare that has lived
    /// beside one team is of no use to the next.
    pub(super) fn note_team(&self, project: &Project) {
        let mut latest = lock(&self.latest_team);
        let (team, since) = latest.get_or_insert_with(|| (project.team().into(), None));
        if team != project.team() && !mamparo_jail::is_privileged() {
            (*team, *since) = (project.team().into(), Some(Instant::now()));
            lock(&self.spares).clear();
        }
    }

    /// Returns how many there were, once they have gone.
    pub(super) async fn empty(&self) -> usize {
        let spares = std::mem::take(&mut *lock(&self.spares));
        for spare in &spares {
            spare.prepared.sandbox.stop().await;
        }
        spares.len()
    }

    /// A position in `stocks` for each spare that is missing, the emptiest kinds first.
    fn shortfall(&self) -> Vec<usize> {
        let mut spares = lock(&self.spares);
        spares.retain(|it| it.prepared.is_well());
        // One at a time, as spares that were made together grow old together.
        if spares.first().is_some_and(|oldest| oldest.born.elapsed() > MAX_AGE) {
            spares.remove(0);
        }
        let mut gaps = Vec::new();
        for (stock, Stock { count, .. }) in self.stocks.iter().enumerate() {
            let present = spares.iter().filter(|it| it.stock == stock).count();
            gaps.extend((present..*count).map(|place| (place, stock)));
        }
        gaps.sort();
        gaps.into_iter().map(|(_, stock)| stock).collect()
    }
}

impl Service {
    /// Runs until it is dropped.
    pub async fn keep_pool(self: &Arc<Self>) {
        let at_once = std::thread::available_parallelism().map_or(1, |it| it.get().div_ceil(2));
        let mut failed_at = vec![None::<Instant>; self.pool.stocks.len()];
        loop {
            let mut gaps = self.pool.shortfall();
            gaps.retain(|&stock| failed_at[stock].is_none_or(|it| it.elapsed() > AFTER_A_FAILURE));
            match self.capacity.memory() {
                Memory::Short => self.give_up_pool().await,
                Memory::Ample if !gaps.is_empty() => {
                    let refills = gaps.into_iter().take(at_once).map(|it| self.clone().refill(it));
                    for stock in JoinSet::from_iter(refills).join_all().await.into_iter().flatten()
                    {
                        failed_at[stock] = Some(Instant::now());
                    }
                    continue;
                }
                Memory::Ample | Memory::Tight => {}
            }
            if tokio::time::timeout(LOOK_EVERY, self.pool.was_drawn_on.notified()).await.is_ok() {
                tokio::time::sleep(HEAD_START).await;
            }
        }
    }

    pub(super) async fn give_up_pool(&self) {
        if let spares @ 1.. = self.pool.empty().await {
            tracing::warn!(spares, "the host is short of memory, so the warm pool was given up");
        }
    }

    /// Returns `stock` if it fails.
    async fn refill(self: Arc<Self>, stock: usize) -> Option<usize> {
        let (born, wanted) = (Instant::now(), &self.pool.stocks[stock]);
        match self.make_spare(wanted).await {
            Ok(prepared) => lock(&self.pool.spares).push(Spare { stock, born, prepared }),
            Err(fault) => {
                let (image, problem) = (wanted.image.to_string(), fault.message);
                tracing::warn!(image, problem, "could not fill the warm pool");
                return Some(stock);
            }
        }
        None
    }

    async fn make_spare(self: &Arc<Self>, Stock { image, size, .. }: &Stock) -> Outcome<Prepared> {
        let origin = Origin::Image(image.to_string());
        let image = self.image_for(&origin).await?;
        let prepared = self.prepare(image, &origin, *size, Vec::new()).await?;
        let command = Command { argv: REHEARSAL.map(Into::into).into(), ..Command::default() };
        prepared.sandbox.rehearse(command).await.map_err(host_fault)?;
        prepared.write_out().await.map_err(host_fault)?;
        let unfit = || FaultKind::Host.because("its gateway or its trust store is not ready");
        Some(prepared).filter(|it| it.is_well() && it.sandbox.trusts_gateway).ok_or_else(unfit)
    }
}
