//! Which methods run, in which order. That depends on the input alone, never on the clock.

use itertools::Itertools;

use super::ladder::Ladder;
use super::{Method, Options, Phase, Store, exact};
use crate::wave::Wave;
use crate::world::{Itinerary, Mission, Rules, Weights};

// Before there is a flight to prune by, a proof's work is counted in open squares times sets of targets.
/// Below this, a proof is done before a first flight could help it.
const SMALL_WORK: u64 = 1_500;
/// Above this, a user would wait for the first flight of a beam.
const SLOW_BEAM_WORK: u64 = 750_000;
/// What `auto` proves without a closer count: by steps alone with a few targets, on the wave or the
/// scan, and one state at a time.
const SURE_PRUNED_WORK: u64 = 4_000_000;
const SURE_WORK: u64 = 15_000;
const SURE_SCALAR_WORK: u64 = 10_000;
/// Above these, each rung of the ladder is a small part of the time of a proof by fuel.
const WORK_FOR_RUNGS: [u64; 4] = [SURE_WORK, 30_000, 150_000, 4_000_000];
/// How many times less a proof takes where steps have a cost: usually, and at best.
const PRUNING: u64 = 30;
const MOST_PRUNING: u64 = 10_000;
/// No proof that prunes nothing is faster.
const MOST_WORK_A_SECOND: u64 = 15_000;

/// The seconds of one core that `auto` gives to a proof, after the first rung and near the last.
const PATIENCE: [u64; 2] = [3, 40];
/// Beyond these targets, counting a proof takes longer than the rungs, so it waits for all of them.
const QUICK_TO_COUNT: usize = 12;

/// Above this height, each thread of a scan can need over 32 MiB.
const TALL_SQUARES: i32 = 1_100;

/// The width of beam, as for fewest steps, that finds a flight to prune by.
pub const FIRST_BEAM: u32 = 3;
/// Long windows change the flight roughly, so middling ones come again after them.
const WINDOWS: [u32; 10] = [12, 20, 28, 36, 48, 64, 90, 32, 42, 56];

/// Whether the wave is the better for a proof. A price on both steps and fuel spreads its planes
/// thin. By fuel alone the two are level, and the wave loses less to a moderate cap. The scan's memory
/// that cannot spill grows with the height of the map.
fn suits_wave(mission: &Mission, weights: Weights) -> bool {
    let is_mixed = weights.step() > 0 && weights.fuel() > 0;
    Wave::takes(weights) && (!is_mixed || mission.cave().height() > TALL_SQUARES)
}

/// The phases for one mission.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub options: Options,
    /// In lowest terms.
    pub weights: Weights,
    /// The store of a proof.
    pub store: Store,
    pub ladder: Ladder,
    rules: Rules,
    itinerary: Itinerary,
    targets: usize,
    /// The targets among which an order is to be chosen.
    choices: usize,
    open_squares: usize,
    /// That of a proof that prunes nothing.
    work: u64,
}

impl Schedule {
    pub fn new(mission: &Mission, weights: Weights, options: Options) -> Schedule {
        let store = match options.store {
            Store::Auto if suits_wave(mission, weights) && options.ties.is_empty() => Store::Bits,
            Store::Auto => Store::Scan,
            store => store,
        };
        let (rules, targets) = (mission.rules(), mission.targets().len());
        let (ladder, open_squares) =
            (Ladder::new(mission, weights, &options), mission.cave().open_squares());
        Schedule {
            options,
            weights,
            store,
            ladder,
            rules,
            itinerary: mission.itinerary(),
            targets,
            choices: mission.choices(),
            open_squares,
            work: exact::work(mission),
        }
    }

    pub fn round(&self, round: u32) -> Vec<Phase> {
        let phases = match round {
            0 => self.first_round(),
            _ if self.options.keep_going => self.later_round(round),
            _ => Vec::new(),
        };
        // A checkpoint finds its place by the phase, and a narrow `--beam` can make two alike.
        phases.into_iter().unique().collect()
    }

    /// The last round that must fit in the memory cap. Later ones give way.
    pub fn last_sure_round(&self) -> u32 {
        (self.options.keep_going && !self.round(0).iter().any(Phase::is_proof)).into()
    }

    pub fn sure_phases(&self) -> impl Iterator<Item = Phase> {
        (0..=self.last_sure_round()).flat_map(|round| self.round(round))
    }

    /// `phase` as it was in the first round, for when it has outgrown the memory.
    pub fn narrowed(&self, phase: Phase) -> Option<Phase> {
        let width = self.ladder.width;
        match phase {
            Phase::Beam { .. } => Some(Phase::Beam { width }),
            Phase::Repair(_) => Some(Phase::Repair(self.ladder.repair(|size| size))),
            Phase::ScanTube { .. } => Some(Phase::ScanTube { width }),
            _ => None,
        }
    }

    /// Whether it was made for a mission like this one.
    pub fn suits(&self, mission: &Mission) -> bool {
        (self.rules, self.itinerary, self.targets, self.open_squares)
            == (
                mission.rules(),
                mission.itinerary(),
                mission.targets().len(),
                mission.cave().open_squares(),
            )
    }

    /// Whether a proof could take more than a moment.
    pub fn may_be_long(&self) -> bool {
        let is_scalar = matches!(self.store, Store::Packed | Store::Hash);
        let is_steps_only = self.weights.fuel() == 0;
        self.work
            > if is_scalar {
                SMALL_WORK
            } else if is_steps_only {
                SLOW_BEAM_WORK
            } else {
                SURE_WORK
            }
    }

    fn is_proof_sure(&self) -> bool {
        self.work
            <= match self.store {
                Store::Bits if self.weights == Weights::STEPS && self.targets <= 3 => {
                    SURE_PRUNED_WORK
                }
                Store::Bits | Store::Scan => SURE_WORK,
                _ => SURE_SCALAR_WORK,
            }
    }

    fn first_round(&self) -> Vec<Phase> {
        let rest = match self.options.method {
            Method::Auto if !self.is_proof_sure() => self.by_ladder(),
            Method::Auto | Method::Exact => self.proof(),
            Method::Corridor => self.corridor(),
            Method::Improve => self.improvement(),
            Method::Rough => vec![Phase::EstimateOrder, Phase::Rough, Phase::BoundTour],
        };
        [Phase::Survey].into_iter().chain(rest).collect()
    }

    /// A flight and an order, unless the user has brought them.
    fn start(&self) -> Vec<Phase> {
        if self.options.from.is_some() { vec![] } else { vec![Phase::EstimateOrder, Phase::Rough] }
    }

    fn by_ladder(&self) -> Vec<Phase> {
        let ([first, second, third, last], width) = (self.ladder.rungs(), self.ladder.width);
        let [soon, late] = PATIENCE.map(|seconds| Vec::from_iter(self.proof_within(seconds)));
        let (start, bound) = (self.start(), vec![Phase::BoundTour]);
        let mut phases = match self.choices {
            // With one order, the bound takes as long as the first three rungs.
            1 => [start, first, soon, second, third, bound, late, last].concat(),
            ..=QUICK_TO_COUNT => [start, first, soon, bound, second, third, late, last].concat(),
            _ if self.weights.fuel() == 0 => {
                [start, bound, first, second, third, last, late].concat()
            }
            _ => [start, first, bound, second, third, last, late].concat(),
        };
        phases.extend(self.options.from.is_some().then_some(Phase::Tube { width }));
        // Unless it is asked for, the packed store gains too little over windows for its time.
        phases.extend((self.options.store == Store::Packed).then_some(Phase::PackedTube { width }));
        phases.extend(self.scan_tube(width));
        if !matches!(self.store, Store::Bits | Store::Scan) || self.options.window.is_some() {
            phases.extend(self.windows(4));
        }
        phases
    }

    fn corridor(&self) -> Vec<Phase> {
        let width = self.ladder.width;
        let mut phases = match self.options.from {
            Some(_) => vec![Phase::Tube { width }],
            None => {
                let [measure, choose, _] = self.ladder.new_order(0);
                vec![Phase::EstimateOrder, measure, choose, Phase::Beam { width }]
            }
        };
        phases.push(Phase::BoundTour);
        phases.extend((self.choices > 1).then(|| self.ladder.windows(u32::MAX)[1]));
        phases.extend((self.store == Store::Packed).then_some(Phase::PackedTube { width }));
        phases.extend(self.scan_tube(width));
        phases
    }

    /// Long windows on the wave leave little for the long ones that go a state at a time.
    fn improvement(&self) -> Vec<Phase> {
        let (mut phases, uses_wave) = (self.start(), self.options.store == Store::Auto);
        let on_wave = self.ladder.windows(self.options.window.unwrap_or(u32::MAX));
        phases.extend(on_wave.into_iter().filter(|_| uses_wave));
        phases.push(Phase::BoundTour);
        phases.extend(self.windows(if uses_wave { 2 } else { WINDOWS.len() }));
        phases
    }

    /// The scan flies by the true prices where the wave has had to round them, or is asked for.
    fn scan_tube(&self, width: u32) -> Option<Phase> {
        let is_wave_exact = Wave::takes(self.weights)
            && self.options.ties.is_empty()
            && self.options.store == Store::Auto;
        (self.store == Store::Scan && !is_wave_exact).then_some(Phase::ScanTube { width })
    }

    /// A flight comes first, to prune by and to show after a stop. The longer the proof, the better.
    fn proof(&self) -> Vec<Phase> {
        let (work, is_scan) = (self.work, self.store == Store::Scan);
        // A flight's cost also sets the scan's lanes and rules out dear hits.
        let prunes = match self.store {
            Store::Scan => self.weights != Weights::FUEL,
            store => store == Store::Bits && self.weights.step() > 0 && work > SMALL_WORK,
        };
        let is_steps_only = self.weights.fuel() == 0;
        let rungs = match self.store {
            Store::Packed | Store::Hash => 0,
            _ if is_steps_only && self.targets <= 2 => 0,
            _ => {
                let work = if is_steps_only { work / PRUNING } else { work };
                WORK_FOR_RUNGS.iter().filter(|&&least| work > least).count()
            }
        };
        let is_slow = match self.store {
            Store::Packed => work > SMALL_WORK,
            _ => rungs > 0 || is_scan && !prunes || prunes && work > SLOW_BEAM_WORK,
        };
        let mut phases = self.start();
        phases.truncate(if is_slow { 2 } else { prunes.into() });
        let width = self.options.beam.unwrap_or(self.ladder.beam_like(FIRST_BEAM));
        phases.extend(prunes.then_some(Phase::Beam { width }));
        phases.extend(self.ladder.rungs().into_iter().take(rungs).flatten());
        // The bound of a proof by fuel starts from nothing.
        phases.extend((rungs > 2 && !is_steps_only).then_some(Phase::BoundTour));
        phases.push(Phase::Prove { store: self.store });
        phases
    }

    /// Even the count takes time and memory, so it is left out where there is no hope.
    fn proof_within(&self, seconds: u64) -> Option<Phase> {
        let pruning = if self.weights.step() > 0 { MOST_PRUNING } else { 1 };
        let fields = self.open_squares as u64 * (self.targets as u64 + 1);
        let has_hope = self.choices <= exact::most_targets(self.store, self.weights)
            && (self.work / pruning).max(fields / PRUNING) / MOST_WORK_A_SECOND <= seconds;
        has_hope.then_some(Phase::ProveWithin { store: self.store, seconds })
    }

    /// Short windows come first, since they take out the worst of a flight for almost nothing.
    fn windows(&self, usual_count: usize) -> impl Iterator<Item = Phase> {
        let chosen = self.options.window;
        let usual = &WINDOWS[..if chosen.is_some() { WINDOWS.len() } else { usual_count }];
        let shorter =
            usual.iter().copied().take_while(move |&window| window < chosen.unwrap_or(u32::MAX));
        let mut windows = shorter.chain(chosen).peekable();
        std::iter::from_fn(move || {
            Some(Phase::Improve { window: windows.next()?, is_hurried: windows.peek().is_some() })
        })
    }

    /// Every round tries new orders. Widths and windows grow until a round takes hours.
    fn later_round(&self, round: u32) -> Vec<Phase> {
        let grown = |size: u32| size.saturating_mul(2 + round.min(14)) / 2;
        let width = grown(self.ladder.width);
        let mut phases = match self.choices {
            1 => vec![Phase::Beam { width }],
            _ => self.ladder.new_order(round).into(),
        };
        phases.push(Phase::Repair(self.ladder.repair(grown)));
        phases.extend(self.scan_tube(width));
        if !matches!(self.store, Store::Bits | Store::Scan) {
            phases.push(Phase::PackedTube { width });
            let window = grown(self.options.window.unwrap_or(WINDOWS[3]));
            phases.push(Phase::Improve { window, is_hurried: false });
        }
        // With one order there is little to try, so the proof comes sooner.
        let growth: u64 = if self.choices == 1 { 64 } else { 2 };
        phases.extend(self.proof_within(PATIENCE[1].saturating_mul(growth.saturating_pow(round))));
        phases
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_keeps_going_allows_ever_longer_proofs() {
        let mission = include_str!("../../../maps/tour-12.txt").parse().unwrap();
        let options = Options { keep_going: true, ..Options::default() };
        let schedule = Schedule::new(&mission, Weights::FUEL, options);
        let patience = |round| match schedule.round(round).pop() {
            Some(Phase::ProveWithin { seconds, .. }) => Some(seconds),
            _ => None,
        };
        assert_eq!([1, 7, 8].map(patience), [None, Some(5_120), Some(10_240)]);
    }
}
