//! Which phases run, in which order. That depends on the input alone, never on the clock.

use super::{Method, Options, Store};
use crate::space::{Stages, Wave};
use crate::world::{Mission, Replay, Rules, Weights};

// A proof's work is counted in open squares times sets of targets.
/// Below this, a proof is done before a first flight could help it.
const SMALL_WORK: u64 = 1_500;
/// Above these, a user would wait for the first flight of a beam, or of a whole wave.
const SLOW_BEAM_WORK: u64 = 750_000;
const SLOW_WAVE_WORK: u64 = 30_000;
/// What `auto` proves unasked, which takes up to a minute or so: on the wave with a good bound, on
/// the wave without one, and one state at a time.
const MODEST_PRUNED_WORK: u64 = 4_000_000;
const MODEST_WAVE_WORK: u64 = 250_000;
const MODEST_SCALAR_WORK: u64 = 10_000;

/// Up to this, the packed store makes a table of climbs: about 100 MiB at most, in a roomy cave.
const CLIMB_TABLE_WORK: u64 = 100_000;

/// The widths of beam, as for fewest steps, that find a flight to prune by and a flight to keep.
const FIRST_BEAM: u32 = 3;
const FINAL_BEAM: u32 = 16;
/// Long windows change the flight roughly, so middling ones come again after them.
const WINDOWS: [u32; 10] = [12, 20, 28, 36, 48, 64, 90, 32, 42, 56];
/// How many free steps count as one unit of fuel, in all windows but the last.
const STEPS_TO_A_JET: u32 = 8;

/// One piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Look for a target that is sealed off, and find a lower bound.
    Survey,
    /// Find a better bound, by the distances between all targets.
    BoundTour,
    /// Order the targets by their distances.
    EstimateOrder,
    Rough,
    /// Fly the short legs, for the cost table.
    MeasureLegs,
    /// Anneal over that table, and try the best orders.
    ChooseOrder {
        round: u32,
    },
    /// The wave near its leader.
    Beam {
        width: u32,
    },
    /// The wave near the best flight.
    Tube {
        width: u32,
    },
    /// The packed store near the best flight.
    PackedTube {
        width: u32,
    },
    Improve {
        window: u32,
        weights: Weights,
    },
    Prove,
}

/// Options that have been checked against a mission, and the work that follows from them.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) options: Options,
    /// In lowest terms. All costs inside the planner are by these.
    pub(super) weights: Weights,
    /// The weights as they were given.
    pub(super) given_weights: Weights,
    /// The store of a proof.
    pub(super) store: Store,
    rules: Rules,
    targets: usize,
    open_squares: u64,
}

/// Why options do not suit a mission.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    /// The wave cannot take the weights.
    #[error(
        "the bits store cannot take the weights {0}: it needs a step or fuel cost, and none above \
         {max} once their common factor is taken out; use --store packed",
        max = Wave::MAX_WEIGHT
    )]
    WeightsBeyondBits(Weights),
    /// There are too many sets of targets to search.
    #[error(
        "an exact search takes at most {max} targets, and this map has {0}; use --method auto",
        max = Stages::MAX_UNORDERED
    )]
    TooManyTargets(usize),
    /// The method has no use for an option.
    #[error("--method {0} cannot use {1}")]
    Unused(Method, String),
    /// The flight to start from is no solution.
    #[error("the --from flight does not complete the mission; `lander verify` says why")]
    IncompleteFlight,
}

impl Plan {
    /// Checks `options`.
    pub fn new(mission: &Mission, weights: Weights, options: Options) -> Result<Plan, PlanError> {
        if let Some(option) = unused_option(&options) {
            return Err(PlanError::Unused(options.method, option));
        }
        let (reduced, _) = weights.in_lowest_terms();
        let store = match (options.store, Wave::takes(reduced)) {
            (Store::Auto, true) => Store::Bits,
            (Store::Auto, false) => Store::Packed,
            (Store::Bits, false) => return Err(PlanError::WeightsBeyondBits(weights)),
            (store, _) => store,
        };
        let targets = mission.targets().len();
        if options.method == Method::Exact && targets > Stages::MAX_UNORDERED {
            return Err(PlanError::TooManyTargets(targets));
        }
        if options.from.as_ref().is_some_and(|flight| !Replay::of(mission, flight).complete) {
            return Err(PlanError::IncompleteFlight);
        }
        let open_squares = mission.cave().open_squares() as u64;
        Ok(Plan {
            options,
            weights: reduced,
            given_weights: weights,
            store,
            rules: mission.rules(),
            targets,
            open_squares,
        })
    }

    /// The method and the store of the last phase, `--keep-going` aside.
    pub fn main_method(&self) -> (Method, Store) {
        let last = self.first_round().into_iter().rev().find_map(|phase| self.method_of(phase));
        last.unwrap_or((Method::Rough, Store::Hash))
    }

    pub(super) fn method_of(&self, phase: Phase) -> Option<(Method, Store)> {
        match phase {
            Phase::Survey | Phase::BoundTour | Phase::EstimateOrder => None,
            Phase::Rough => Some((Method::Rough, Store::Hash)),
            Phase::MeasureLegs
            | Phase::ChooseOrder { .. }
            | Phase::Beam { .. }
            | Phase::Tube { .. } => Some((Method::Corridor, Store::Bits)),
            Phase::PackedTube { .. } => Some((Method::Corridor, Store::Packed)),
            Phase::Improve { .. } => Some((Method::Improve, Store::Hash)),
            Phase::Prove => Some((Method::Exact, self.store)),
        }
    }

    pub(super) fn phases(&self) -> impl Iterator<Item = Phase> {
        let later_rounds = (1..=u32::MAX).take_while(|_| self.options.keep_going);
        self.first_round().into_iter().chain(later_rounds.flat_map(|round| self.later_round(round)))
    }

    /// The phases that must fit in the memory cap: those of `--keep-going` up to a proof that comes
    /// soon, or else for one more round. Later ones give way.
    pub(super) fn sure_phases(&self) -> Vec<Phase> {
        let rounds = if self.is_modest_proof(64) { 6 } else { 1 };
        let later = (1..=rounds)
            .filter(|_| self.options.keep_going)
            .flat_map(|round| self.later_round(round));
        let mut phases: Vec<Phase> = self.first_round().into_iter().chain(later).collect();
        phases.truncate(
            phases
                .iter()
                .position(|&phase| phase == Phase::Prove)
                .map_or(usize::MAX, |last| last + 1),
        );
        phases
    }

    /// `phase` as it was in the first round, for when it has outgrown the memory.
    pub(super) fn narrowed(&self, phase: Phase) -> Option<Phase> {
        let width = self.options.beam.unwrap_or(self.beam_like(FINAL_BEAM));
        match phase {
            Phase::Beam { .. } => Some(Phase::Beam { width }),
            Phase::Tube { .. } => Some(Phase::Tube { width }),
            _ => None,
        }
    }

    /// Whether it was made for a mission like this one.
    pub(super) fn suits(&self, mission: &Mission) -> bool {
        (self.rules, self.targets, self.open_squares)
            == (mission.rules(), mission.targets().len(), mission.cave().open_squares() as u64)
    }

    /// The squares times the stages of an exact search, if there can be one.
    pub(super) fn proof_work(&self) -> Option<u64> {
        (self.targets <= Stages::MAX_UNORDERED).then(|| self.open_squares << self.targets)
    }

    /// The width of a beam that is as good as one of `for_steps` squares is for fewest steps. Fuel
    /// needs more, since a robot that has just fallen leads by far and has gained nothing.
    pub(super) fn beam_like(&self, for_steps: u32) -> u32 {
        let width =
            if self.weights.step() >= self.weights.fuel() { for_steps } else { 3 * for_steps };
        // Under safe rules the leader may be too fast to survive.
        width + if self.rules == Rules::Safe { 6 } else { 0 }
    }

    /// Whether a proof on the packed store makes a table of climbs, which cannot spill.
    pub(super) fn packs_by_climbs(&self) -> bool {
        self.weights.step() > 0 && self.proof_work().is_some_and(|work| work <= CLIMB_TABLE_WORK)
    }

    fn is_modest_proof(&self, patience: u64) -> bool {
        let is_well_bounded = self.weights == Weights::STEPS && self.targets <= 3;
        let modest = match (self.store, is_well_bounded) {
            (Store::Bits, true) => MODEST_PRUNED_WORK,
            (Store::Bits, false) => MODEST_WAVE_WORK,
            _ => MODEST_SCALAR_WORK,
        };
        self.proof_work().is_some_and(|work| work <= modest.saturating_mul(patience))
    }

    pub(super) fn first_round(&self) -> Vec<Phase> {
        let has_flight = self.options.from.is_some();
        let rough = [Phase::EstimateOrder, Phase::Rough, Phase::BoundTour];
        let start = if has_flight { &rough[2..] } else { &rough };
        let width = self.options.beam.unwrap_or(self.beam_like(FINAL_BEAM));
        let order = [Phase::MeasureLegs, Phase::ChooseOrder { round: 0 }];
        let mut phases = vec![Phase::Survey];
        match self.options.method {
            Method::Exact => phases.extend(self.proof()),
            Method::Auto if self.is_modest_proof(1) => phases.extend(self.proof()),
            Method::Auto => {
                phases.extend(start.iter().chain(&order));
                phases.push(Phase::Beam { width });
                phases.extend(has_flight.then_some(Phase::Tube { width }));
                // Unless it is asked for, the packed store gains too little over windows for its time.
                phases.extend(
                    (self.options.store == Store::Packed).then_some(Phase::PackedTube { width }),
                );
                if self.store != Store::Bits || self.options.window.is_some() {
                    phases.extend(self.windows(4));
                }
            }
            Method::Corridor => {
                phases.push(Phase::BoundTour);
                if has_flight {
                    phases.push(Phase::Tube { width });
                } else {
                    phases.extend(
                        [Phase::EstimateOrder].iter().chain(&order).chain(&[Phase::Beam { width }]),
                    );
                }
                phases.extend((self.store == Store::Packed).then_some(Phase::PackedTube { width }));
            }
            Method::Improve => {
                phases.extend(start.iter().copied().chain(self.windows(WINDOWS.len())))
            }
            Method::Rough => phases.extend(rough),
        }
        phases
    }

    /// A first flight prunes a proof if steps have a cost, and the wave can afford a good one. Else it
    /// is only something to show after a stop, so it must be cheap.
    fn proof(&self) -> Vec<Phase> {
        let work = self.proof_work().unwrap_or(u64::MAX);
        let mut phases = Vec::new();
        if work > SMALL_WORK && self.store != Store::Hash {
            let prunes = self.store == Store::Bits && self.weights.step() > 0;
            let is_slow = self.store == Store::Packed
                || work > if prunes { SLOW_BEAM_WORK } else { SLOW_WAVE_WORK };
            let needs_flight = self.options.from.is_none();
            phases.extend((needs_flight && (prunes || is_slow)).then_some(Phase::EstimateOrder));
            phases.extend((needs_flight && is_slow).then_some(Phase::Rough));
            let width = self.options.beam.unwrap_or(self.beam_like(FIRST_BEAM));
            phases.extend(prunes.then_some(Phase::Beam { width }));
        }
        phases.push(Phase::Prove);
        phases
    }

    /// Short windows come first, since they take out the worst of a flight for almost nothing.
    fn windows(&self, usual_count: usize) -> impl Iterator<Item = Phase> {
        let chosen = self.options.window;
        let usual = &WINDOWS[..if chosen.is_some() { WINDOWS.len() } else { usual_count }];
        let shorter =
            usual.iter().copied().take_while(move |&window| window < chosen.unwrap_or(u32::MAX));
        let mut windows = shorter.chain(chosen).peekable();
        let true_weights = self.weights;
        std::iter::from_fn(move || {
            let window = windows.next()?;
            let weights =
                if windows.peek().is_some() { hurried(true_weights) } else { true_weights };
            Some(Phase::Improve { window, weights })
        })
    }

    /// Every round tries new orders. Widths and windows grow until a round takes hours.
    pub(super) fn later_round(&self, round: u32) -> Vec<Phase> {
        let grown = |size: u32| size.saturating_mul(2 + round.min(14)) / 2;
        let width = grown(self.options.beam.unwrap_or(self.beam_like(FINAL_BEAM)));
        let mut phases =
            vec![Phase::MeasureLegs, Phase::ChooseOrder { round }, Phase::Beam { width }];
        phases.push(if self.store == Store::Bits {
            Phase::Tube { width }
        } else {
            Phase::PackedTube { width }
        });
        if self.store != Store::Bits {
            let window = grown(self.options.window.unwrap_or(WINDOWS[3]));
            phases.push(Phase::Improve { window, weights: self.weights });
        }
        // With one order there is little to try, so the proof comes sooner.
        let growth: u64 = if self.targets == 1 { 64 } else { 2 };
        phases.extend(self.is_modest_proof(growth.saturating_pow(round)).then_some(Phase::Prove));
        phases
    }
}

/// The weights with a small price on steps, if they are free and fuel is not. A window then also
/// gains by arriving sooner, which leaves later windows less gravity to burn fuel against.
fn hurried(weights: Weights) -> Weights {
    if weights.step() > 0 || weights.fuel() == 0 {
        return weights;
    }
    let scale = if weights.fuel() < STEPS_TO_A_JET { STEPS_TO_A_JET } else { 1 };
    let [fuel, wall] = [weights.fuel(), weights.wall()].map(|w| (scale * w).min(Weights::MAX));
    Weights::new(fuel / STEPS_TO_A_JET, fuel, wall).unwrap_or(weights)
}

fn unused_option(options: &Options) -> Option<String> {
    use Method::{Auto, Corridor, Exact, Improve, Rough};
    let takes_store = match (options.method, options.store) {
        (Auto | Exact, _) | (_, Store::Auto) => true,
        (Corridor, store) => store != Store::Hash,
        (Improve | Rough, store) => store == Store::Hash,
    };
    let unused = [
        (!takes_store, format!("--store {}", options.store)),
        (options.window.is_some() && !matches!(options.method, Auto | Improve), "--window".into()),
        (options.beam.is_some() && !matches!(options.method, Auto | Corridor), "--beam".into()),
        (options.keep_going && options.method != Auto, "--keep-going".into()),
    ];
    unused.into_iter().find_map(|(is_unused, option)| is_unused.then_some(option))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_steps_get_a_price_however_large_the_other_weights() {
        let weights = |[step, fuel, wall]: [u32; 3]| Weights::new(step, fuel, wall).unwrap();
        for (given, expected) in [
            ([0, 1, 5], [1, 8, 40]),
            ([0, 1, Weights::MAX], [1, 8, Weights::MAX]),
            ([0, Weights::MAX, 7], [Weights::MAX / 8, Weights::MAX, 7]),
            ([1, 1, 5], [1, 1, 5]),
            ([0, 0, 1], [0, 0, 1]),
        ] {
            assert_eq!(hurried(weights(given)), weights(expected));
        }
    }
}
