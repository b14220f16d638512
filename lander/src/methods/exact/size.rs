//! How large a proof is, with its pruning in place.
//!
//! The rates here were measured on generated caves, mazes and rooms, on one core of a Zen 3.

use std::time::Duration;

use engine::memory::PAGE_BYTES;
use engine::store::HashStore;
use engine::{Cost, Halt};

use super::reach::{Pace, Reach, Ways};
use super::scope::{bounds_steps, most_targets, packs_by_climbs, work};
use super::waves::guiding_legs;
use crate::bounds::{Distances, RowClimbs, StepBound, Tours};
use crate::methods::{Ranking, Store, Task};
use crate::model::{Stages, State, Stops};
use crate::scan::{self, Setting};
use crate::wave::{Tile, TileClimbs};
use crate::world::{Cave, Mission, Rules, Score, Weights};

const PAGE: u64 = PAGE_BYTES as u64;
/// What a page costs in RAM even while it is spilled, with its place in a directory.
pub const INDEX_BYTES: u64 = 250;
/// The same for a tile that the wave has left behind, and what it keeps in pages.
pub const RETIRED_BYTES: u64 = 80;
const ARRIVALS_BYTES: u64 = 450;
/// A square's array and its bits, in the packed store.
pub const SQUARE_BYTES: u64 = SQUARE_STATES * 25 / 8;
const SQUARE_STATES: u64 = 44_100;
/// The scan's pages for a square of which it reaches every state.
const SCANNED_SQUARE_BYTES: f64 = 17_000.0;

/// What cannot spill is counted for so many times the tiles that are expected.
const MARGIN: u64 = 3;
/// The share of the fuel that the length of the way accounts for.
const SEEN_BY_LENGTH: f64 = 0.3;
/// A flight over the shortest tour, where no flight is known.
const USUAL_DETOUR: f64 = 1.25;
/// The share of a flight's steps beyond the shortest tour that the bound by climbs accounts for:
/// the usual one where it is not measured, and about the least for a cheapest flight.
const SEEN_BY_CLIMBS: f64 = 0.5;
const LEAST_SEEN: f64 = 0.4;
/// What it accounts for is spread unevenly, and prunes like so much of it.
const EVENNESS: f64 = 0.92;
/// Up to so many open squares times stops, the legs are measured by climbs.
const MOST_FLOODED: usize = 1_000_000;

/// What a proof is expected to take. It follows from the input and the known flight alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The memory that cannot spill, the threads' own aside. It errs on the high side.
    pub fixed_bytes: u64,
    /// The memory that can.
    pub page_bytes: u64,
    /// What each thread of a scan needs.
    pub scan_thread_bytes: u64,
    /// The states that it expands, as a run counts them.
    pub states: u64,
    /// Its time on one core, if nothing spills.
    pub time: Duration,
}

/// A proof, as far as its size goes.
struct Proof<'a> {
    mission: &'a Mission,
    store: Store,
    weights: Weights,
    /// The limit and the rows of a scan.
    scan: (Cost, [i32; 2]),
    /// Without wall hits, positions and speeds across stay even.
    shuns_walls: bool,
    /// The distances of its bound by squares.
    distance_bytes: u64,
    /// The tiles for which a bound by climbs is counted.
    climbed_tiles: u64,
    /// Those that its pass from the start floods, if it has one.
    flooded_tiles: u64,
}

impl Size {
    /// For the proof on `store` that prunes by the score of a `known` flight. It fails with
    /// [`Halt::StateLimit`] if there can be no such proof, or if it is too large to count.
    pub fn of(task: &Task, store: Store, known: Option<Score>) -> Result<Size, Halt> {
        let Task { mission, weights, run, .. } = *task;
        let (cave, choices) = (mission.cave(), mission.choices());
        let is_wave = matches!(store, Store::Bits | Store::Auto);
        let climbs = is_wave || store == Store::Packed && packs_by_climbs(mission, weights);
        let most_steps = known.and_then(|known| RowClimbs::most_steps(weights, weights.of(known)));
        let climbed_steps = most_steps.filter(|_| climbs);
        let most = climbed_steps.map_or(Stages::MAX_UNORDERED, |_| most_targets(store, weights));
        let stops = Stops::of(mission).filter(|_| choices <= most).ok_or(Halt::StateLimit)?;

        let by_squares = StepBound::through(&stops, cave, run)?;
        let flooded = climbed_steps.filter(|_| cave.open_squares() * choices <= MOST_FLOODED);
        let legs = flooded.map_or(Ok(None), |steps| guiding_legs(task, &by_squares, steps))?;
        let better = legs.map(|legs| Tours::new(&stops, legs, run)).transpose()?;
        let ways = Ways::new(cave, &by_squares, better.as_ref(), run)?;
        let Some(shortest) = ways.shortest() else { return Ok(Size::default()) };

        // Among crowded targets nearly every order ties, and the count would be as slow as a proof.
        if ways.sets_near_shortest(choices as u32 / 3) > 1 << Stages::MAX_UNORDERED {
            return Err(Halt::StateLimit);
        }

        let priced = known.filter(|_| weights.step() > 0);
        let usual = (shortest * USUAL_DETOUR) as u64;
        let flight =
            priced.unwrap_or(Score { steps: usual + 1, fuel: usual * 2 / 3, wall_hits: 0 });
        let mut limit = shortest.max(flight.steps as f64);
        let by_climbs = ways.by_climbs(mission, limit, run)?;
        let gain = by_climbs.map(|steps| steps - shortest);
        // Rising limits end such a proof near the optimum, however poor the known flight is.
        if let Some(gain) = gain.filter(|_| choices > Stages::MAX_UNORDERED && weights.fuel() == 0)
        {
            limit = limit.min(shortest + gain / LEAST_SEEN);
        }
        let gain = gain.map_or(SEEN_BY_CLIMBS * (limit - shortest), |gain| gain * EVENNESS);
        let so_far = limit / shortest;
        // The wave has no use for a bound without a flight, which a long proof by fuel always gets.
        let by_steps = (flight.steps * u64::from(weights.step())) as f64;
        let seen = match (is_wave, weights.step(), known) {
            (true, 0, _) => SEEN_BY_LENGTH * weights.of(flight) as f64,
            (true, _, None) => 0.0,
            _ => by_steps,
        };
        let sharpness = climbed_steps.map_or(1.0, |_| 1.0 + gain / shortest);
        let by_legs = seen / weights.of(flight).max(1) as f64;
        let to_go = sharpness * by_legs;

        let tiles = |is_counted: bool, rest| {
            let reach = || ways.reach(Pace { so_far: to_go, to_go: rest, limit }, run);
            is_counted.then(reach).map_or(Ok(0), |reach| reach.map(|reach| reach.tiles))
        };
        let ranking = known.and_then(|known| Ranking::new(task, known).ok());
        let is_wall_dear = |known| 8 * Cost::from(weights.wall()) > weights.of(known);
        let proof = Proof {
            mission,
            store,
            weights,
            scan: ranking.map_or((Cost::MAX, Setting::ALL_ROWS), |by| (by.limit, by.rows)),
            shuns_walls: mission.rules() == Rules::Safe || known.is_some_and(is_wall_dear),
            distance_bytes: by_squares.distance_bytes() as u64,
            climbed_tiles: tiles(climbed_steps.is_some(), to_go)?,
            flooded_tiles: tiles(by_climbs.is_some(), by_legs)?,
        };
        Ok(proof.size(ways.reach(Pace { so_far, to_go, limit }, run)?))
    }

    /// The memory that [`Size::of`] needs.
    pub fn bytes_to_count(mission: &Mission) -> u64 {
        let tours = Stops::of(mission).map_or(0, |stops| Tours::bytes_for(&stops) as u64);
        most_distance_bytes(mission) + 2 * tours
    }

    /// The most that a proof can take, if a scan's limit is `scan_limit`. It looks at no square.
    pub fn most(mission: &Mission, store: Store, weights: Weights, scan_limit: Cost) -> Size {
        let (whole, scan) = (Reach::whole(mission), (scan_limit, Setting::ALL_ROWS));
        let climbed_tiles = if weights.step() > 0 { whole.tiles } else { 0 };
        Proof {
            mission,
            store,
            weights,
            scan,
            shuns_walls: false,
            distance_bytes: most_distance_bytes(mission),
            climbed_tiles,
            flooded_tiles: 0,
        }
        .size(whole)
    }
}

impl Proof<'_> {
    fn size(&self, reach: Reach) -> Size {
        let Reach { tiles, live_tiles, squares, full_squares, .. } = reach;
        let (has_steps, has_fuel) = (self.weights.step() > 0, self.weights.fuel() > 0);
        // How often each state is expanded, and the nanoseconds for that.
        let (visits, nanos) = match self.store {
            Store::Hash => (0.2, 400.0),
            Store::Packed => (0.25, 150.0),
            Store::Scan => (4.2, 0.8),
            _ if has_steps && has_fuel => (0.45, 5.0),
            _ if has_fuel => (0.5, 3.4),
            _ => (0.42, 1.4),
        };
        let (share, slowness) = match (self.shuns_walls, self.store) {
            (false, _) => (1.0, 1.0),
            (true, Store::Scan) => (0.13, 1.7),
            (true, _) => (0.4, 1.7),
        };
        let states = full_squares * SQUARE_STATES as f64 * visits * share;

        let (sure, mut scan_thread_bytes) = (reach.times(MARGIN, self.mission), 0);
        let (fixed_bytes, page_bytes) = match self.store {
            Store::Hash => (HashStore::<State>::bytes_for(states.min(1e15) as usize) as u64, 0),
            Store::Packed => {
                let pages = |squares: f64| squares as u64 * SQUARE_BYTES / PAGE;
                (pages(sure.squares) * INDEX_BYTES, pages(squares) * PAGE)
            }
            Store::Scan => {
                let size = scan::Size::of(self.mission.cave(), self.scan.1, self.scan.0);
                scan_thread_bytes = size.thread_bytes();
                (self.scan_index(&size, sure), (full_squares * SCANNED_SQUARE_BYTES) as u64)
            }
            // The frontier takes pages too, and a tile is not freed at once.
            Store::Bits | Store::Auto => {
                (self.wave_index(sure), live_tiles * PAGE * 3 / 2 + tiles * ARRIVALS_BYTES)
            }
        };
        let (needed, optional) = self.bound_bytes();
        Size {
            fixed_bytes: fixed_bytes + needed,
            page_bytes: page_bytes + optional,
            scan_thread_bytes,
            states: states as u64,
            time: Duration::from_nanos((states * nanos * slowness) as u64) + self.bound_time(),
        }
    }

    fn wave_index(&self, Reach { stages, tiles, live_tiles, .. }: Reach) -> u64 {
        // In each stage, the front is a band some 15 tiles deep across the cave.
        let front = (15 * Tile::count_in(self.mission.cave()).isqrt() * stages).min(live_tiles);
        let retired = if self.weights.step() > 0 { tiles } else { 0 };
        let pages = live_tiles + front;
        front * frontier_bytes(self.weights) + retired * RETIRED_BYTES + pages * INDEX_BYTES
    }

    fn scan_index(&self, size: &scan::Size, Reach { stages, tiles, .. }: Reach) -> u64 {
        let (cave, stops) = (self.mission.cave(), self.mission.choices() as u64 + 1);
        let whole = scan::Size::of(cave, Setting::ALL_ROWS, self.scan.0);
        // A tile has the area of about five squares, and a block may be entered in only half of its own.
        let blocks = (tiles * 10).saturating_mul(whole.blocks) / cave.open_squares() as u64 + 64;
        let blocks = blocks.min(size.blocks * stages);
        let pages = size.pages(blocks, stages.min(tiles) * stops.div_ceil(2));
        blocks * scan::Size::BLOCK_BYTES + pages * INDEX_BYTES
    }

    /// The bytes for the bounds that the proof needs, and for those that it can do without.
    fn bound_bytes(&self) -> (u64, u64) {
        let Proof { mission, weights, climbed_tiles, .. } = *self;
        let Some(stops) = Stops::of(mission) else { return (0, 0) };
        let tours = Tours::bytes_for(&stops) as u64;
        let by_squares = self.distance_bytes + tours;
        let by_tiles = TileClimbs::bytes_for(climbed_tiles);
        match self.store {
            _ if !bounds_steps(self.store, weights) => (0, 0),
            Store::Packed if packs_by_climbs(mission, weights) => {
                // A tile has about 50 rows of squares, and a map that grows needs twice the room.
                let rows = 10 * work(mission);
                (by_squares + 2 * RowClimbs::bytes_for(rows.min(100 * climbed_tiles)), 0)
            }
            Store::Packed | Store::Hash | Store::Scan => (by_squares, 0),
            _ if Stages::of(mission).is_some() => (by_squares, by_tiles),
            _ => (by_squares + 2 * tours + MARGIN * by_tiles, 0),
        }
    }

    fn bound_time(&self) -> Duration {
        let tours = Stops::of(self.mission).map_or(0, |stops| Tours::bytes_for(&stops) as u64);
        Duration::from_micros((self.climbed_tiles + self.flooded_tiles) * 3 + tours / 40)
    }
}

/// The index of a tile's batches in the frontier, which wait for each cost that a step can have.
pub fn frontier_bytes(weights: Weights) -> u64 {
    1_200 * if weights.fuel() > 0 { 3 } else { 1 } * if weights.wall() > 0 { 2 } else { 1 }
}

/// A field of distances for the base and for each target.
fn most_distance_bytes(mission: &Mission) -> u64 {
    (mission.targets().len() as u64 + 1) * distances_bytes(mission.cave())
}

/// One field of distances.
pub fn distances_bytes(cave: &Cave) -> u64 {
    (Distances::bytes_in(cave) as u64).min(cave.open_squares() as u64 * 512 + (1 << 20))
}
