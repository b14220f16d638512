//! How much memory a plan needs.

use engine::memory::PAGE_BYTES;
use engine::store::HashStore;
use engine::{Cost, Halt, Run};

use super::solver::Solver;
use super::{Plan, Record};
use crate::bounds::{Corners, Distances};
use crate::methods::auto::{Phase, Schedule};
use crate::methods::exact::{INDEX_BYTES, RETIRED_BYTES, SQUARE_BYTES};
use crate::methods::improve::{WINDOW_STATES, states_for};
use crate::methods::{Store, Task, corridor, exact};
use crate::model::State;
use crate::scan::{Prices, Setting, Size};
use crate::wave::Tile;
use crate::wave::Wave;
use crate::world::{Cave, Mission, Score, Weights};

const MIB: u64 = 1 << 20;
const PAGE: u64 = PAGE_BYTES as u64;
/// Pages that must be in RAM for any search to move.
const LEAST_PAGES: u64 = 8 * MIB;
/// In a passage one square high, the robot may crawl a pixel a step.
const STEPS_A_SQUARE: u64 = 10;

// For each step of a flight: its copies and the index of the way back, and its states where it is
// searched around.
const FLIGHT_BYTES: u64 = 50;
const STATES_BYTES: u64 = 150;
/// The pages that a beam keeps for the way back, for each square of the route.
const BEAM_PAGE_BYTES: u64 = 20_000;

/// Bytes of an engine's budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// What must stay in RAM. It is enough to finish.
    pub least: u64,
    /// What it takes to do without a spill file. It errs on the high side.
    pub ample: u64,
}

/// What decides the size of a search, beside the size of its map.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The length of a flight, in squares.
    route: u64,
    /// `None` if nothing is known of what a proof prunes.
    proof: Option<exact::Size>,
}

impl Extent {
    /// The most that the map allows: a route goes straight, or along the stone.
    pub fn most(mission: &Mission) -> Extent {
        let (cave, stops) = (mission.cave(), mission.targets().len() as u64 + 1);
        let straight = (cave.width() + cave.height()) as u64 * stops.isqrt();
        Extent { route: 2 * (straight + shore(cave)).min(cave.open_squares() as u64), proof: None }
    }

    /// Measures the route, as far as `run`'s budget allows.
    pub fn with_route(self, mission: &Mission, run: &Run) -> Result<Extent, Halt> {
        self.or_if_short(self.routed(mission, run))
    }

    /// The same as if pruning left nothing of `plan`'s proof, if a first flight decides its size.
    pub fn hoping(self, plan: &Plan) -> Extent {
        if prunes(plan) { Extent { proof: Some(exact::Size::default()), ..self } } else { self }
    }

    /// Counts what the flight in `record` leaves of `plan`'s proof. An empty record first gets the
    /// flight that the plan would prune by. That takes a small part of the time of the proof.
    pub fn with_proof(self, plan: &Plan, record: &Record, run: &Run) -> Result<Extent, Halt> {
        self.or_if_short(self.pruned(plan, record, run))
    }

    fn or_if_short(self, measured: Result<Extent, Halt>) -> Result<Extent, Halt> {
        measured.or_else(|halt| if halt.is_shortage() { Ok(self) } else { Err(halt) })
    }

    fn routed(self, mission: &Mission, run: &Run) -> Result<Extent, Halt> {
        let (cave, targets) = (mission.cave(), mission.targets());
        let to_base = Distances::from_places(mission.base(), targets, cave, Corners::Cut, run)?;
        let distances =
            || targets.iter().filter_map(|&target| to_base.known(target)).map(u64::from);
        // A tour grows as the root of its stops.
        let tour = distances().max().unwrap_or(0) as f64 * (targets.len() as f64).sqrt();
        let route = 2 * distances().sum::<u64>().min(tour as u64);
        Ok(Extent { route: route.min(self.route), ..self })
    }

    fn pruned(self, plan: &Plan, record: &Record, run: &Run) -> Result<Extent, Halt> {
        let Schedule { weights, store, ref options, .. } = plan.schedule;
        if !plan.schedule.sure_phases().any(|phase| phase.is_proof()) {
            return Ok(self);
        }
        if prunes(plan) && record.method().is_none() {
            Solver::new(plan, record).first_flight(run)?;
        }
        let task = &Task { mission: record.mission, weights, options, run };
        let size = || exact::Size::of(task, store, record.score());
        let proof = record.no_flight().map_or_else(size, |_| Ok(exact::Size::default()))?;
        Ok(Extent { proof: Some(proof), ..self })
    }
}

fn prunes(Plan { schedule, weights }: &Plan) -> bool {
    (schedule.store == Store::Scan || weights.step() > 0 && schedule.store != Store::Hash)
        && schedule.sure_phases().any(|phase| phase.is_proof())
}

/// About the number of edges between open squares and stone.
fn shore(cave: &Cave) -> u64 {
    let words = cave.words();
    let edges_at = |distance: usize| {
        let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
        let beyond = |index| (word(index + 1) << 64 | word(index)) >> (distance % 64);
        let differences =
            (0..words.len()).map(|index| words[index] ^ beyond(index + distance / 64) as u64);
        differences.map(|bits| u64::from(bits.count_ones())).sum::<u64>()
    };
    edges_at(1) + edges_at(cave.width() as usize)
}

impl Footprint {
    /// No plan needs less.
    pub const FLOOR: u64 = LEAST_PAGES;

    /// The footprint of `plan`'s hungriest phase.
    pub fn of(mission: &Mission, plan: &Plan, extent: Extent, threads: usize) -> Footprint {
        let sizes = Sizes::new(mission, &plan.schedule, extent, threads as u64);
        let always = sizes.steps * FLIGHT_BYTES + sizes.stops * 1_000;
        let phases = plan.schedule.sure_phases().map(|phase| sizes.footprint(phase));
        phases.fold(Footprint::default(), |all, phase| Footprint {
            least: all.least.max(phase.least + always),
            ample: all.ample.max(phase.ample + always),
        })
    }

    fn new(fixed: u64, pages: u64) -> Footprint {
        Footprint { least: fixed + LEAST_PAGES, ample: fixed + LEAST_PAGES + pages }
    }
}

struct Sizes<'a> {
    mission: &'a Mission,
    schedule: &'a Schedule,
    extent: Extent,
    threads: u64,
    open_squares: u64,
    tiles: u64,
    stops: u64,
    /// The most in a flight.
    steps: u64,
    /// One field of distances.
    field: u64,
    /// The threads' scratch for a wave.
    wave: u64,
}

impl<'a> Sizes<'a> {
    fn new(
        mission: &'a Mission,
        schedule: &'a Schedule,
        extent: Extent,
        threads: u64,
    ) -> Sizes<'a> {
        let (cave, stops) = (mission.cave(), mission.targets().len() as u64 + 1);
        let open_squares = cave.open_squares() as u64;
        let given_steps =
            schedule.options.from.as_ref().map_or(0, |flight| flight.jets().len() as u64);
        Sizes {
            mission,
            schedule,
            extent,
            threads,
            open_squares,
            tiles: Tile::count_in(cave).min(open_squares),
            stops,
            steps: (extent.route * STEPS_A_SQUARE).max(given_steps),
            field: exact::distances_bytes(cave),
            wave: threads * (Wave::THREAD_BYTES as u64 + 8 * PAGE) + 2 * MIB,
        }
    }

    fn footprint(&self, phase: Phase) -> Footprint {
        let Sizes { threads, open_squares, tiles, stops, steps, field, wave, .. } = *self;
        let (guide, route) = (stops.min(4) * field, self.extent.route);
        let beam = |width: u32, more: u64| {
            let across = u64::from(width) + 8;
            let live = (across.pow(2) / 2).min(tiles * stops);
            let passed = (route * across * 2 / 5).min(tiles * stops);
            let index = live * (INDEX_BYTES + exact::frontier_bytes(self.schedule.weights))
                + passed * RETIRED_BYTES;
            Footprint::new(guide + wave + index + more, 8 * live * PAGE + route * BEAM_PAGE_BYTES)
        };
        match phase {
            Phase::Survey | Phase::BoundTour | Phase::EstimateOrder => {
                Footprint::new(field, threads.min(stops) * field)
            }
            Phase::Rough => Footprint::new(guide + hashed(WINDOW_STATES).max(wave), 0),
            Phase::MeasureLegs | Phase::ChooseOrder { .. } => beam(self.schedule.beam_like(4), 0),
            Phase::Beam { width } => beam(width, 0),
            Phase::Tube { width } => beam(width, steps * STATES_BYTES),
            // A stretch of the tube covers about 60 squares for each of the beam's width.
            Phase::PackedTube { width } => Footprint::new(
                steps * STATES_BYTES,
                open_squares.min(60 * u64::from(width)) * SQUARE_BYTES,
            ),
            Phase::ScanTube { width } => {
                self.scan_tube(corridor::tube_radius(width, Store::Scan).into())
            }
            Phase::Improve { window, .. } => {
                let search = hashed(states_for(&self.schedule.options, window));
                Footprint::new(search + steps * STATES_BYTES, (threads - 1) * search)
            }
            Phase::Prove { .. } => self.proof(),
        }
    }

    /// The most that a scan's limit is for so many steps.
    fn scan_limit(&self, steps: u64) -> Cost {
        let Schedule { options, weights, .. } = self.schedule;
        let has_ties = !options.ties.is_empty() || *weights == Weights::WALLS;
        let score = Score { steps, fuel: 2 * steps, wall_hits: steps };
        if has_ties { Cost::MAX } else { Prices::from(*weights).of(score) }
    }

    fn scan_tube(&self, radius: u64) -> Footprint {
        // A stretch is up to 150 squares long, and its stages overlap.
        let (across, length) = (2 * radius + 14, 150);
        let whole = Size::of(self.mission.cave(), Setting::ALL_ROWS, self.scan_limit(length + 200));
        let blocks =
            (whole.blocks * self.stops).min(3 * length * across * 100 / whole.block_pixels);
        let size = whole.at_most(length + across);
        let pages = size.pages(blocks, self.stops.min(length));
        let fixed = self.steps * STATES_BYTES + blocks * Size::BLOCK_BYTES + pages * INDEX_BYTES;
        self.scan(fixed, pages * PAGE, size.thread_bytes())
    }

    fn scan(&self, fixed_bytes: u64, page_bytes: u64, thread_bytes: u64) -> Footprint {
        let fixed = fixed_bytes + 2 * MIB;
        // Threads beyond the first take no more than half of the budget.
        let scratch = (self.threads * thread_bytes).min(thread_bytes.max(fixed + LEAST_PAGES));
        Footprint::new(fixed + scratch, page_bytes + (self.threads - 1) * thread_bytes)
    }

    fn proof(&self) -> Footprint {
        let Schedule { store, weights, .. } = *self.schedule;
        let most = || exact::Size::most(self.mission, store, weights, self.scan_limit(self.steps));
        let exact::Size { fixed_bytes, page_bytes, scan_thread_bytes, .. } =
            self.extent.proof.unwrap_or_else(most);
        match store {
            // It is never refused, and stops when the cap is reached.
            Store::Hash => Footprint::new(self.stops * self.field, fixed_bytes),
            Store::Scan => self.scan(fixed_bytes, page_bytes, scan_thread_bytes),
            _ => Footprint::new(fixed_bytes + self.wave, page_bytes),
        }
    }
}

fn hashed(states: usize) -> u64 {
    HashStore::<State>::bytes_for(states) as u64
}
