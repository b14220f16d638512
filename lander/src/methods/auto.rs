//! Which methods run, in which order. That depends on the input alone, never on the clock.

use super::{Method, Options, Store, corridor, exact};
use crate::wave::Wave;
use crate::world::{Mission, Rules, Weights};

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

/// Above this height, each thread of a scan can need over 32 MiB.
const TALL_SQUARES: i32 = 1_100;

/// The widths of beam, as for fewest steps, that find a flight to prune by and a flight to keep.
const FIRST_BEAM: u32 = 3;
const FINAL_BEAM: u32 = 16;
/// Long windows change the flight roughly, so middling ones come again after them.
const WINDOWS: [u32; 10] = [12, 20, 28, 36, 48, 64, 90, 32, 42, 56];

/// One piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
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
    /// The scan near the best flight.
    ScanTube {
        width: u32,
    },
    Improve {
        window: u32,
        is_hurried: bool,
    },
    Prove {
        store: Store,
    },
}

impl Phase {
    pub fn method(self) -> Option<(Method, Store)> {
        match self {
            Phase::Survey | Phase::BoundTour | Phase::EstimateOrder => None,
            Phase::Rough => Some((Method::Rough, Store::Hash)),
            Phase::PackedTube { .. } => Some((Method::Corridor, Store::Packed)),
            Phase::ScanTube { .. } => Some((Method::Corridor, Store::Scan)),
            Phase::Improve { .. } => Some((Method::Improve, Store::Hash)),
            Phase::Prove { store } => Some((Method::Exact, store)),
            _ => Some((Method::Corridor, Store::Bits)),
        }
    }

    pub fn is_proof(&self) -> bool {
        matches!(self, Phase::Prove { .. })
    }
}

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
    rules: Rules,
    targets: usize,
    proof_work: Option<u64>,
}

impl Schedule {
    pub fn new(mission: &Mission, weights: Weights, options: Options) -> Schedule {
        let proof_work = exact::work(mission);
        let store = match options.store {
            Store::Auto if suits_wave(mission, weights) && options.ties.is_empty() => Store::Bits,
            Store::Auto => Store::Scan,
            store => store,
        };
        let (rules, targets) = (mission.rules(), mission.targets().len());
        Schedule { options, weights, store, rules, targets, proof_work }
    }

    pub fn round(&self, round: u32) -> Vec<Phase> {
        match round {
            0 => self.first_round(),
            _ if self.options.keep_going => self.later_round(round),
            _ => Vec::new(),
        }
    }

    /// The round and the phase that follow so many finished ones, in a checkpoint of version 1.
    /// That had no scan, and is otherwise today's schedule. A test sees to that.
    pub fn phase_in_v1(&self, done: usize) -> Option<(u32, Phase)> {
        let store = match self.store {
            Store::Scan if Wave::takes(self.weights) => Store::Bits,
            Store::Scan => Store::Packed,
            store => store,
        };
        let v1 = Schedule { store, ..self.clone() };
        let rounds = (0..1 << 22).map(|round| (round, v1.round(round)));
        let rounds = rounds.take_while(|(_, phases)| !phases.is_empty());
        rounds
            .flat_map(|(round, phases)| phases.into_iter().map(move |phase| (round, phase)))
            .nth(done)
    }

    /// The last round that must fit in the memory cap: that of a proof that comes soon, or else the
    /// first of `--keep-going`. Later ones give way.
    pub fn last_sure_round(&self) -> u32 {
        let last = if self.is_modest_proof(64) { 6 } else { 1 };
        (0..last).find(|&round| self.round(round).iter().any(Phase::is_proof)).unwrap_or(last)
    }

    pub fn sure_phases(&self) -> impl Iterator<Item = Phase> {
        (0..=self.last_sure_round()).flat_map(|round| self.round(round))
    }

    /// `phase` as it was in the first round, for when it has outgrown the memory.
    pub fn narrowed(&self, phase: Phase) -> Option<Phase> {
        let width = self.options.beam.unwrap_or(self.beam_like(FINAL_BEAM));
        match phase {
            Phase::Beam { .. } => Some(Phase::Beam { width }),
            Phase::Tube { .. } => Some(Phase::Tube { width }),
            Phase::ScanTube { .. } => Some(Phase::ScanTube { width }),
            _ => None,
        }
    }

    /// Whether it was made for a mission like this one.
    pub fn suits(&self, mission: &Mission) -> bool {
        (self.rules, self.targets, self.proof_work)
            == (mission.rules(), mission.targets().len(), exact::work(mission))
    }

    pub fn beam_like(&self, for_steps: u32) -> u32 {
        corridor::width_like(for_steps, self.weights, self.rules)
    }

    fn is_modest_proof(&self, patience: u64) -> bool {
        let is_well_bounded = self.weights == Weights::STEPS && self.targets <= 3;
        let modest = match (self.store, is_well_bounded) {
            (Store::Bits, true) => MODEST_PRUNED_WORK,
            (Store::Bits | Store::Scan, _) => MODEST_WAVE_WORK,
            _ => MODEST_SCALAR_WORK,
        };
        self.proof_work.is_some_and(|work| work <= modest.saturating_mul(patience))
    }

    fn first_round(&self) -> Vec<Phase> {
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
                phases.extend(self.scan_tube(width));
                if !matches!(self.store, Store::Bits | Store::Scan) || self.options.window.is_some()
                {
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
                phases.extend(self.scan_tube(width));
            }
            Method::Improve => {
                phases.extend(start.iter().copied().chain(self.windows(WINDOWS.len())))
            }
            Method::Rough => phases.extend(rough),
        }
        phases
    }

    /// The scan flies by the true prices where the wave has had to round them, or is asked for.
    fn scan_tube(&self, width: u32) -> Option<Phase> {
        let is_wave_exact = Wave::takes(self.weights)
            && self.options.ties.is_empty()
            && self.options.store == Store::Auto;
        (self.store == Store::Scan && !is_wave_exact).then_some(Phase::ScanTube { width })
    }

    /// A first flight prunes a proof if steps have a cost, and the wave can afford a good one. Else it
    /// is only something to show after a stop, so it must be cheap.
    fn proof(&self) -> Vec<Phase> {
        let work = self.proof_work.unwrap_or(u64::MAX);
        let mut phases = Vec::new();
        if self.store == Store::Scan {
            // Its cost sets the scan's lanes and rules out dear hits. By fuel alone any will do.
            let (needs_flight, prunes) =
                (self.options.from.is_none(), self.weights != Weights::FUEL);
            phases.extend(needs_flight.then_some(Phase::EstimateOrder));
            phases.extend(
                (needs_flight && (!prunes || work > SLOW_BEAM_WORK)).then_some(Phase::Rough),
            );
            phases.extend(prunes.then_some(Phase::Beam { width: self.beam_like(FIRST_BEAM) }));
        } else if work > SMALL_WORK && self.store != Store::Hash {
            let prunes = self.store == Store::Bits && self.weights.step() > 0;
            let is_slow = self.store == Store::Packed
                || work > if prunes { SLOW_BEAM_WORK } else { SLOW_WAVE_WORK };
            let needs_flight = self.options.from.is_none();
            phases.extend((needs_flight && (prunes || is_slow)).then_some(Phase::EstimateOrder));
            phases.extend((needs_flight && is_slow).then_some(Phase::Rough));
            let width = self.options.beam.unwrap_or(self.beam_like(FIRST_BEAM));
            phases.extend(prunes.then_some(Phase::Beam { width }));
        }
        phases.push(Phase::Prove { store: self.store });
        phases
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
        let width = grown(self.options.beam.unwrap_or(self.beam_like(FINAL_BEAM)));
        let mut phases =
            vec![Phase::MeasureLegs, Phase::ChooseOrder { round }, Phase::Beam { width }];
        if matches!(self.store, Store::Bits | Store::Scan) {
            phases.push(self.scan_tube(width).unwrap_or(Phase::Tube { width }));
        } else {
            phases.push(Phase::PackedTube { width });
            let window = grown(self.options.window.unwrap_or(WINDOWS[3]));
            phases.push(Phase::Improve { window, is_hurried: false });
        }
        // With one order there is little to try, so the proof comes sooner.
        let growth: u64 = if self.targets == 1 { 64 } else { 2 };
        phases.extend(
            self.is_modest_proof(growth.saturating_pow(round))
                .then_some(Phase::Prove { store: self.store }),
        );
        phases
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this fails, `phase_in_v1` needs a copy of the schedule as it was.
    #[test]
    fn the_phases_that_version_1_counted_have_not_moved() {
        let maps = [
            include_str!("../../../maps/example.txt"),
            include_str!("../../../maps/cavern.txt"),
            include_str!("../../../maps/tour-12.txt"),
        ];
        let mut phases = String::new();
        for mission in maps.map(|map| map.parse::<Mission>().unwrap()) {
            for weights in [Weights::STEPS, Weights::FUEL, Weights::new(20, 7, 3).unwrap()] {
                for &method in <Method as clap::ValueEnum>::value_variants() {
                    let options = Options {
                        method,
                        keep_going: method == Method::Auto,
                        ..Options::default()
                    };
                    let schedule = Schedule::new(&mission, weights, options);
                    phases.extend((0..60).map(|done| format!("{:?}", schedule.phase_in_v1(done))));
                }
            }
        }
        assert_eq!(xxhash_rust::xxh3::xxh3_64(phases.as_bytes()), 16904569333365718974);
    }
}
