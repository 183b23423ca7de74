//! Chooses changes so that the fewest goals have a broken clause, and then for the least cost.
//! It knows changes, clauses and goals only as numbers.

mod exact;
mod greedy;
mod tally;

use std::collections::BTreeMap;

use exact::Exact;
use foldhash::HashMap;
use tally::Tally;

/// If all of `given` are made, so must one of `fixes` be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    pub(super) given: Vec<usize>,
    pub(super) fixes: Vec<usize>,
}

/// The less, the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub(super) open: usize,
    pub(super) cost: u64,
}

pub(super) struct Cover {
    costs: Vec<u64>,
    /// For each change, the choice of which it is one answer, and how many answers that takes.
    choices: Vec<Option<(usize, usize)>>,
    clauses: Vec<Clause>,
    positions: HashMap<Clause, usize>,
    /// For each clause, the goals that need it; and the other way round.
    goals: Vec<Vec<usize>>,
    clauses_of_goal: Vec<Vec<usize>>,
    /// For each change, the clauses that have it among their fixes, and among their givens.
    fixed_by: Vec<Vec<usize>>,
    given_by: Vec<Vec<usize>>,
    /// For each goal, whether it has a clause that nothing can mend.
    is_doomed: Vec<bool>,
}

impl Clause {
    /// Both lists are sorted.
    fn implies(&self, other: &Self) -> bool {
        let is_within = |ours: &[usize], theirs: &[usize]| {
            ours.iter().all(|it| theirs.binary_search(it).is_ok())
        };
        is_within(&self.fixes, &other.fixes) && is_within(&self.given, &other.given)
    }
}

impl Cover {
    pub(super) fn new(costs: Vec<u64>, choices: Vec<Option<(usize, usize)>>, goals: usize) -> Self {
        Self {
            clauses: Vec::new(),
            positions: HashMap::default(),
            goals: Vec::new(),
            clauses_of_goal: vec![Vec::new(); goals],
            fixed_by: vec![Vec::new(); costs.len()],
            given_by: vec![Vec::new(); costs.len()],
            is_doomed: vec![false; goals],
            costs,
            choices,
        }
    }

    pub(super) fn require(&mut self, clause: Clause, goal: usize) {
        if self.clauses_of_goal[goal].iter().any(|known| self.clauses[*known].implies(&clause)) {
            return;
        }
        self.is_doomed[goal] |= clause.given.is_empty() && clause.fixes.is_empty();
        let position = *self.positions.entry(clause).or_insert_with_key(|clause| {
            let position = self.clauses.len();
            clause.fixes.iter().for_each(|change| self.fixed_by[*change].push(position));
            clause.given.iter().for_each(|change| self.given_by[*change].push(position));
            self.clauses.push(clause.clone());
            self.goals.push(Vec::new());
            position
        });
        self.goals[position].push(goal);
        self.clauses_of_goal[goal].push(position);
    }

    pub(super) fn cost_of(&self, changes: &[usize]) -> u64 {
        changes.iter().map(|change| self.costs[*change]).fold(0, u64::saturating_add)
    }

    pub(super) fn open_goals(&self, changes: &[usize]) -> Vec<bool> {
        let tally = Tally::of(self, changes);
        (0..self.is_doomed.len()).map(|goal| tally.is_open(goal)).collect()
    }

    pub(super) fn in_order(&self, changes: &[usize]) -> Vec<usize> {
        let mut order = greedy::by_worth(self, Some(changes), u64::MAX);
        let rest: Vec<_> = changes.iter().filter(|change| !order.contains(change)).collect();
        order.extend(rest);
        order
    }

    /// A bound on the cost of closing all goals but the `open` ones.
    pub(super) fn least_cost(&self, open: &[bool]) -> u64 {
        let needed = self.clauses.iter().zip(&self.goals);
        let needed = needed
            .filter(|(it, goals)| it.given.is_empty() && goals.iter().any(|goal| !open[*goal]));
        let mut fixes: Vec<_> = needed.map(|(clause, _)| &clause.fixes).collect();
        fixes.sort_by_key(|fixes| fixes.len());
        let mut slack = self.costs.clone();
        fixes
            .into_iter()
            .map(|fixes| exact::pay_for(fixes.iter().copied(), &mut slack))
            .fold(0, u64::saturating_add)
    }

    /// Changes that score better than `record`, if it finds any; and whether it tried everything.
    pub(super) fn beat(
        &self,
        record: Score,
        budget: Option<u64>,
        effort: &mut usize,
    ) -> (Option<Vec<usize>>, bool) {
        let budget = budget.unwrap_or(u64::MAX);
        let mut full = greedy::close_all(self);
        let mut is_exhaustive =
            self.cost_of(&full) <= budget && self.improve_by_parts(&mut full, effort);
        // Asked again, as closing a goal that the quick cover had left open may cost more.
        if self.cost_of(&full) > budget {
            is_exhaustive = false;
            let within = [Some(&full[..]), None].map(|only| greedy::by_worth(self, only, budget));
            full =
                within.into_iter().min_by_key(|it| Tally::of(self, it).score()).unwrap_or_default();
        }
        let mut best = Tally::of(self, &full).pruned();
        let doomed = self.is_doomed.iter().filter(|is_doomed| **is_doomed).count();
        if !(is_exhaustive && best.score().open == doomed) {
            let mut exact = Exact::new(self, best.score().min(record), budget, effort);
            let better = exact.search(&self.living_clauses());
            is_exhaustive = exact.was_exhaustive();
            best = better.map_or(best, |changes| Tally::of(self, &changes).pruned());
        }
        ((best.score() < record).then(|| best.made()), is_exhaustive)
    }

    fn living_clauses(&self) -> Vec<usize> {
        let is_living =
            |clause: &usize| self.goals[*clause].iter().any(|goal| !self.is_doomed[*goal]);
        let mut living: Vec<_> = (0..self.clauses.len()).filter(is_living).collect();
        living.sort_by_key(|clause| self.clauses[*clause].fixes.len());
        living
    }

    /// Where no goal is given up and money is no limit, clauses that share no change are problems apart.
    fn improve_by_parts(&self, changes: &mut Vec<usize>, effort: &mut usize) -> bool {
        let (tally, parts) = (Tally::of(self, changes), self.parts());
        let doomed = self.is_doomed.iter().filter(|is_doomed| **is_doomed).count();
        let (mut is_exhaustive, mut improved, mut count) = (true, Vec::new(), parts.len());
        for clauses in parts {
            let mut own: Vec<_> =
                clauses.iter().flat_map(|it| &self.clauses[*it].fixes).copied().collect();
            own.retain(|change| tally.is_made(*change));
            own.sort_unstable();
            own.dedup();
            let cost = if clauses.iter().any(|it| tally.is_broken(*it)) {
                u64::MAX
            } else {
                self.cost_of(&own)
            };
            let mut share = *effort / count;
            (*effort, count) = (*effort - share, count - 1);
            let mut exact = Exact::new(self, Score { open: doomed, cost }, u64::MAX, &mut share);
            improved.extend(exact.search(&clauses).unwrap_or(own));
            is_exhaustive &= exact.was_exhaustive();
            *effort += share;
        }
        *changes = improved;
        is_exhaustive
    }

    /// The smallest first, so that the largest gets the effort that they leave.
    fn parts(&self) -> Vec<Vec<usize>> {
        let mut leaders: Vec<_> = (0..self.costs.len()).collect();
        let leader = |leaders: &mut [usize], mut change: usize| {
            while leaders[change] != change {
                leaders[change] = leaders[leaders[change]];
                change = leaders[change];
            }
            change
        };
        let members = |clause: usize| {
            self.clauses[clause].fixes.iter().chain(&self.clauses[clause].given).copied()
        };
        let (living, mut first_answers) = (self.living_clauses(), BTreeMap::new());
        let rivals = self.choices.iter().enumerate();
        let rivals = rivals.filter_map(|(change, choice)| {
            Some((change, *first_answers.entry((*choice)?).or_insert(change)))
        });
        for (one, other) in
            living.iter().flat_map(|it| members(*it).zip(members(*it).skip(1))).chain(rivals)
        {
            let (one, other) = (leader(&mut leaders, one), leader(&mut leaders, other));
            leaders[one] = other;
        }
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for &clause in &living {
            parts
                .entry(members(clause).next().map(|it| leader(&mut leaders, it)))
                .or_default()
                .push(clause);
        }
        let mut parts = Vec::from_iter(parts.into_values());
        parts.sort_by_key(Vec::len);
        parts
    }
}
