//! How much memory a plan needs.

use engine::memory::PAGE_BYTES;
use engine::store::HashStore;
use engine::{Cost, Halt, Run};

use super::solver::Solver;
use super::{Plan, Record};
use crate::bounds::{ClimbBound, Corners, Distances};
use crate::methods::auto::{Phase, Schedule};
use crate::methods::improve::{WINDOW_STATES, states_for};
use crate::methods::{Ranking, Store, Task, corridor, exact};
use crate::model::State;
use crate::scan::{Prices, Setting, Size};
use crate::wave::Tile;
use crate::wave::Wave;
use crate::world::{Cave, Mission, Score, Weights};

const MIB: u64 = 1 << 20;
const PAGE: u64 = PAGE_BYTES as u64;
/// Pages that must be in RAM for any search to move.
const LEAST_PAGES: u64 = 8 * MIB;
/// What a page costs in RAM even while it is spilled, with its place in a directory.
const INDEX_BYTES: u64 = 250;
/// The same for a tile that the wave has left behind.
const RETIRED_BYTES: u64 = 80;
/// The index of a tile's batches in the frontier, for each cost that a step can have.
const FRONTIER_BYTES: u64 = 1_200;
/// What the scan keeps in RAM for a block.
const TABLE_BYTES: u64 = 1_200;
/// A square's array and its bits.
const SQUARE_BYTES: u64 = 44_100 * 25 / 8;
/// About the states that a search reaches in a square.
const STATES_IN_SQUARE: usize = 30_000;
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
    /// The tiles, over all stages, that a proof enters, and the most that it has not left behind.
    /// `None` if nothing is known of what it prunes.
    proof: Option<(u64, u64)>,
    /// The limit and the rows of a proof by the scan, if they are known.
    scan: Option<(Cost, [i32; 2])>,
}

impl Extent {
    /// The most that the map allows: a route goes straight, or along the stone.
    pub fn most(mission: &Mission) -> Extent {
        let (cave, stops) = (mission.cave(), mission.targets().len() as u64 + 1);
        let straight = (cave.width() + cave.height()) as u64 * stops.isqrt();
        Extent {
            route: 2 * (straight + shore(cave)).min(cave.open_squares() as u64),
            proof: None,
            scan: None,
        }
    }

    /// Measures the route, as far as `run`'s budget allows.
    pub fn with_route(self, mission: &Mission, run: &Run) -> Result<Extent, Halt> {
        self.or_if_short(self.routed(mission, run))
    }

    /// The same as if pruning left nothing of `plan`'s proof, if a first flight decides its size.
    pub fn hoping(self, plan: &Plan) -> Extent {
        if prunes(plan) {
            Extent { proof: Some((0, 0)), scan: Some((0, [0; 2])), ..self }
        } else {
            self
        }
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
        if !prunes(plan) {
            return Ok(self);
        }
        if record.method().is_none() {
            Solver::new(plan, record).first_flight(run)?;
        }
        let Some(known) = record.score() else {
            return Ok(Extent { proof: record.no_flight().map(|_| (0, 0)), ..self });
        };
        let Schedule { weights, ref options, .. } = plan.schedule;
        let task = &Task { mission: record.mission, weights, options, run };
        let most_steps = plan.weights.of(known).checked_div(plan.weights.step().into());
        let proof = most_steps.map(|steps| exact::tiles_within(steps, task)).transpose()?;
        let ranking = Ranking::new(task, known);
        Ok(Extent {
            proof,
            scan: ranking.ok().map(|ranking| (ranking.limit, ranking.rows)),
            ..self
        })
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
    /// One stage of the packed store's table of climbs.
    climbs: u64,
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
            field: (Distances::bytes_in(cave) as u64).min(open_squares * 512 + MIB),
            climbs: ClimbBound::<1>::stage_bytes(cave) as u64,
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
            let index = live * (INDEX_BYTES + self.frontier_bytes()) + passed * RETIRED_BYTES;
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
        self.scan(&size, blocks, self.stops.min(length), self.steps * STATES_BYTES)
    }

    /// A proof that enters so many tiles, in so many stages.
    fn scan_proof(&self, entered: u64, stages: u64, bound: u64) -> Footprint {
        let (limit, rows) =
            self.extent.scan.unwrap_or((self.scan_limit(self.steps), Setting::ALL_ROWS));
        let [size, whole] =
            [rows, Setting::ALL_ROWS].map(|rows| Size::of(self.mission.cave(), rows, limit));
        // A tile has the area of about five squares, and a block may be entered in only half of its own.
        let blocks = (entered * 10).saturating_mul(whole.blocks) / self.open_squares + 64;
        let touches = stages.min(entered) * self.stops.div_ceil(2);
        self.scan(&size, blocks.min(size.blocks * stages), touches, bound)
    }

    /// A scan of so many `blocks` and `touches`, beside `more` bytes.
    fn scan(&self, size: &Size, blocks: u64, touches: u64, more: u64) -> Footprint {
        // Once it is large, no more than one stage in two is in work.
        let ([kept, in_work], live) = (size.block_pages, blocks.min(10_000 + blocks / 2));
        let pages =
            blocks * kept + touches * size.touch_pages + (live * in_work).max(size.walk_pages());
        let fixed = more + blocks * TABLE_BYTES + pages * INDEX_BYTES + 2 * MIB;
        // Threads beyond the first take no more than half of the budget.
        let scratch =
            (self.threads * size.thread_bytes()).min(size.thread_bytes().max(fixed + LEAST_PAGES));
        Footprint::new(fixed + scratch, pages * PAGE + (self.threads - 1) * size.thread_bytes())
    }

    /// Batches wait for each cost that a step can have.
    fn frontier_bytes(&self) -> u64 {
        let weights = self.schedule.weights;
        FRONTIER_BYTES
            * if weights.fuel() > 0 { 3 } else { 1 }
            * if weights.wall() > 0 { 2 } else { 1 }
    }

    fn proof(&self) -> Footprint {
        let stages = exact::work(self.mission).unwrap_or(0) / self.open_squares;
        let bound =
            if exact::bounds_steps(self.schedule.weights) { self.stops * self.field } else { 0 };
        let has_climbs = self.schedule.store == Store::Packed
            && exact::packs_by_climbs(self.mission, self.schedule.weights);
        let bound = bound + if has_climbs { stages * self.climbs } else { 0 };
        let (entered, live) =
            self.extent.proof.unwrap_or((self.tiles * stages, self.tiles * stages));
        // A tile has the area of just over five squares.
        let squares = (self.open_squares * stages).min(entered * 21 / 4);
        let (pages, index) = match self.schedule.store {
            Store::Hash => {
                let ample = bound + self.open_squares * stages * hashed(STATES_IN_SQUARE);
                return Footprint { least: bound + LEAST_PAGES, ample };
            }
            Store::Packed => (squares * SQUARE_BYTES / PAGE, 0),
            Store::Scan => return self.scan_proof(entered, stages, bound),
            Store::Bits | Store::Auto => {
                // In each stage, the front is a band some 15 tiles deep across the cave.
                let front = (15 * self.tiles.isqrt() * stages).min(live);
                let retired = if self.schedule.weights.step() > 0 { entered } else { 0 };
                (live + front, front * self.frontier_bytes() + retired * RETIRED_BYTES)
            }
        };
        Footprint::new(bound + self.wave + index + pages * INDEX_BYTES, pages * PAGE)
    }
}

fn hashed(states: usize) -> u64 {
    HashStore::<State>::bytes_for(states) as u64
}
