//! How much memory a plan needs, estimated from the map alone.

use engine::memory::PAGE_BYTES;
use engine::store::HashStore;

use super::improve::{WINDOW_STATES, states_for};
use super::{Method, Phase, Plan, Store};
use crate::space::wave::Tile;
use crate::space::{ClimbBound, Distances, State, Wave};
use crate::world::Mission;

const MIB: u64 = 1 << 20;
const PAGE: u64 = PAGE_BYTES as u64;
/// Pages that must be in RAM for any search to move.
const LEAST_PAGES: u64 = 8 * MIB;
/// What a page costs in RAM even while it is spilled, with its place in a directory.
const INDEX_BYTES: u64 = 250;
/// The index of a tile's mail while it is in the frontier, for each cost that a step can have.
const MAIL_BYTES: u64 = 1_200;
/// A square's array and its bits.
const SQUARE_BYTES: u64 = 44_100 * 25 / 8;
/// About the states that a search reaches in a square.
const STATES_IN_SQUARE: usize = 30_000;

// For each step of a flight, as measured on caves: the flight's copies, the index of the tiles that
// a beam has passed, and the pages that it keeps for the way back.
const FLIGHT_BYTES: u64 = 100;
const BEAM_INDEX_BYTES: u64 = 1_000;
const BEAM_PAGE_BYTES: u64 = 20_000;

/// Bytes of an engine's budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// What must stay in RAM. It is enough to work in.
    pub least: u64,
    /// What it takes to do without a spill file. It errs on the high side.
    pub ample: u64,
}

impl Needs {
    /// The needs of `plan`'s hungriest phase. Of `--keep-going`, one more round is counted.
    pub fn of(mission: &Mission, plan: &Plan, threads: usize) -> Needs {
        let sizes = Sizes::new(mission, plan, threads as u64);
        let always = sizes.steps * FLIGHT_BYTES + sizes.stops * 1_000;
        let more = plan.options.keep_going.then(|| plan.later_round(1));
        let phases = plan.first_round().into_iter().chain(more.into_iter().flatten());
        phases.map(|phase| sizes.needs(phase)).fold(Needs::default(), |all, phase| Needs {
            least: all.least.max(phase.least + always),
            ample: all.ample.max(phase.ample + always),
        })
    }

    fn new(fixed: u64, pages: u64) -> Needs {
        Needs { least: fixed + LEAST_PAGES, ample: fixed + LEAST_PAGES + pages }
    }
}

struct Sizes<'a> {
    plan: &'a Plan,
    threads: u64,
    open_squares: u64,
    tiles: u64,
    stops: u64,
    /// The likely length of a flight.
    steps: u64,
    /// One field of distances.
    field: u64,
    /// One stage of the packed store's table of climbs.
    climbs: u64,
    /// The threads' scratch for a wave.
    wave: u64,
}

impl<'a> Sizes<'a> {
    fn new(mission: &Mission, plan: &'a Plan, threads: u64) -> Sizes<'a> {
        let (cave, stops) = (mission.cave(), mission.targets().len() as u64 + 1);
        let open_squares = cave.open_squares() as u64;
        // The first is the length of a tour of random points, and the second of a winding cave.
        let likely_steps = (open_squares * stops).isqrt().max((open_squares / 10).min(20_000));
        let given_steps = plan.options.from.as_ref().map_or(0, |flight| flight.jets().len() as u64);
        Sizes {
            plan,
            threads,
            open_squares,
            tiles: Tile::count_in(cave).min(open_squares.div_ceil(3)),
            stops,
            steps: likely_steps.max(given_steps),
            field: (Distances::bytes_in(cave) as u64).min(open_squares * 512 + MIB),
            climbs: ClimbBound::<1>::stage_bytes(cave) as u64,
            wave: threads * (Wave::THREAD_BYTES as u64 + 8 * PAGE) + 2 * MIB,
        }
    }

    fn needs(&self, phase: Phase) -> Needs {
        let Sizes { threads, open_squares, stops, steps, field, wave, .. } = *self;
        let guide = stops.min(4) * field;
        let beam = |width: u32| {
            let tiles = (u64::from(width) + 8).pow(2).min(open_squares) * 4;
            Needs::new(
                guide + wave + steps * BEAM_INDEX_BYTES,
                tiles * PAGE + steps * BEAM_PAGE_BYTES,
            )
        };
        match phase {
            Phase::Survey | Phase::BoundTour | Phase::EstimateOrder => {
                Needs::new(field, threads.min(stops) * field)
            }
            Phase::Rough => Needs::new(guide + hashed(WINDOW_STATES).max(wave), 0),
            Phase::MeasureLegs | Phase::ChooseOrder { .. } => beam(1),
            Phase::Beam { width } | Phase::Tube { width } => beam(width),
            // A stretch of the tube covers about 60 squares for each of the beam's width.
            Phase::PackedTube { width } => {
                Needs::new(0, open_squares.min(60 * u64::from(width)) * SQUARE_BYTES)
            }
            Phase::Improve { window, .. } => {
                let search = hashed(states_for(self.plan, window));
                Needs::new(search, (threads - 1) * search)
            }
            Phase::Prove => self.proof(),
        }
    }

    /// How many different costs a step can have.
    fn step_costs(&self) -> u64 {
        let weights = self.plan.weights;
        (if weights.fuel() > 0 { 3 } else { 1 }) * (if weights.wall() > 0 { 2 } else { 1 })
    }

    fn proof(&self) -> Needs {
        let stages = self.plan.proof_work().unwrap_or(0) / self.open_squares;
        let is_pruned = self.plan.weights.step() > 0;
        let bound = if is_pruned { self.stops * self.field } else { 0 };
        let (squares, tiles) = (self.open_squares * stages, self.tiles * stages);
        let has_climbs = self.plan.store == Store::Packed && self.plan.packs_by_climbs();
        let bound = bound + if has_climbs { stages * self.climbs } else { 0 };
        let (pages, front) = match self.plan.store {
            Store::Hash => {
                return Needs {
                    least: bound + LEAST_PAGES,
                    ample: bound + squares * hashed(STATES_IN_SQUARE),
                };
            }
            Store::Packed => (squares * SQUARE_BYTES / PAGE, 0),
            Store::Bits | Store::Auto => {
                // In each stage, the front is a band some 15 tiles deep across the cave.
                let front = (15 * self.tiles.isqrt()).min(self.tiles) * stages;
                (if is_pruned { 2 * front } else { tiles } + front, front)
            }
        };
        let index = pages * INDEX_BYTES + front * MAIL_BYTES * self.step_costs();
        // A bound rules out most sets of many targets, so a user who asks for the proof may try.
        let is_users_gamble = is_pruned && self.plan.options.method == Method::Exact;
        let index = if is_users_gamble { index / (stages / 8).max(1) } else { index };
        Needs::new(bound + self.wave + index, pages * PAGE)
    }
}

fn hashed(states: usize) -> u64 {
    HashStore::<State>::bytes_for(states) as u64
}
