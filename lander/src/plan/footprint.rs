//! How much memory a plan needs.

use engine::Cost;
use engine::memory::PAGE_BYTES;
use engine::store::HashStore;

use super::{Extent, Plan};
use crate::methods::auto::Schedule;
use crate::methods::corridor::Effort;
use crate::methods::exact::{INDEX_BYTES, RETIRED_BYTES, SQUARE_BYTES};
use crate::methods::improve::{WINDOW_STATES, states_for};
use crate::methods::{Phase, Store, corridor, exact};
use crate::model::{Stages, State};
use crate::scan::{Prices, Setting, Size};
use crate::wave::{Tile, Wave};
use crate::world::{Mission, Score, Weights};

const MIB: u64 = 1 << 20;
const PAGE: u64 = PAGE_BYTES as u64;
/// Pages that must be in RAM for any search to move.
const LEAST_PAGES: u64 = 8 * MIB;

// For each step of a flight: its copies and the index of the way back, and its states where it is
// searched around or repaired.
const FLIGHT_BYTES: u64 = 50;
const STATES_BYTES: u64 = 150;
const MOMENT_BYTES: u64 = 80;
/// The pages that a beam keeps for the way back, for each square of the route.
const BEAM_PAGE_BYTES: u64 = 10_000;
/// The pages for each tile in a beam, with its batches and the tiles that wait to be freed.
const TILE_PAGES: u64 = 4;
/// A window's legs in other orders.
const ORDERS_BYTES: u64 = 5 * MIB;

/// Bytes of an engine's budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// What must stay in RAM. It is enough to finish.
    pub least: u64,
    /// About what it takes to do without a spill file.
    pub ample: u64,
}

impl Footprint {
    /// No plan needs less.
    pub const FLOOR: u64 = LEAST_PAGES;

    /// The footprint of `plan`'s hungriest phase.
    pub fn of(mission: &Mission, plan: &Plan, extent: Extent, threads: usize) -> Footprint {
        let sizes = Sizes::new(mission, &plan.schedule, extent, threads as u64);
        let always = sizes.steps * FLIGHT_BYTES + sizes.stops * 1_000;
        let phases = extent.phases(plan).into_iter().map(|phase| sizes.footprint(phase));
        let Footprint { least, ample } = phases.fold(Footprint::default(), Footprint::max);
        Footprint { least: least + always, ample: ample + always }
    }

    fn max(self, other: Footprint) -> Footprint {
        Footprint { least: self.least.max(other.least), ample: self.ample.max(other.ample) }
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
            steps: (extent.route * extent.steps_a_square).max(given_steps),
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
            Footprint::new(
                guide + wave + index + more,
                self.extent.tiles_in_beam(width).min(live) * TILE_PAGES * PAGE
                    + route * BEAM_PAGE_BYTES,
            )
        };
        match phase {
            Phase::Survey | Phase::EstimateOrder => {
                Footprint::new(field, threads.min(stops) * field)
            }
            Phase::BoundTour => {
                let has_fuel = self.schedule.weights.fuel() > 0;
                let floods = if has_fuel { open_squares.min(800_000) * 700 } else { 0 };
                Footprint::new(field, threads.min(stops) * field + floods)
            }
            Phase::Rough => Footprint::new(guide + hashed(WINDOW_STATES).max(wave), 0),
            Phase::MeasureLegs | Phase::ChooseOrder { .. } => {
                beam(self.schedule.ladder.beam_like(4), 0)
            }
            Phase::Beam { width } => beam(width, 0),
            Phase::FlyOrder { width, effort } => beam(width, 0).max(self.repair(effort)),
            Phase::Repair(effort) => self.repair(effort),
            Phase::ProveWithin { .. } => {
                Footprint::new(exact::Size::bytes_to_count(self.mission), 0)
            }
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

    fn repair(&self, effort: Effort) -> Footprint {
        let Sizes { threads, tiles, stops, steps, field, wave, extent, .. } = *self;
        let choices = self.mission.choices() as u64;
        let sets = stops.max(1 << choices.min(Stages::MAX_UNORDERED as u64));
        let most_live = if choices > 1 { u64::MAX } else { extent.tiles_in_beam(effort.width) };
        let live = most_live.min(effort.tiles.into()).min(tiles * sets);
        let length = (extent.route * u64::from(effort.legs) / stops).clamp(1, effort.steps.into());
        // A tile stays in the beam for eight squares of the way or more.
        let passed = (length * live / 8).min(tiles * sets);
        let index = live
            * (TILE_PAGES * INDEX_BYTES + exact::frontier_bytes(self.schedule.weights))
            + passed * RETIRED_BYTES;
        let guide = (stops * field).min(4 * field + ORDERS_BYTES) + sets * choices.min(16) * 8;
        let windows = threads.min(extent.route.div_ceil(length).max(1));
        let pages = extent.tiles_in_repair(effort, choices as usize).min(live) * TILE_PAGES * PAGE;
        let fixed = guide + wave + index + steps * MOMENT_BYTES;
        Footprint::new(fixed, windows * pages + (windows - 1) * wave)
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
        // A stretch seldom fills its tube.
        self.scan(fixed, pages * PAGE / 3, size.thread_bytes())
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
