//! Where the tiles of a course lie for a beam and for a tube.

use engine::layered::{self, Beam, Filter, Region, Tube};
use engine::{Cost, Halt, Run};

use crate::bounds::{Corners, Guide, Way};
use crate::methods::Task;
use crate::model::{Course, State};
use crate::wave::{Tile, Wave};
use crate::world::{Cave, Jets, SQUARE_PIXELS};

/// A beam's price of depth when only fuel counts. A row costs a quarter of a unit to regain, and a
/// square on the way about 0.37.
const FUEL_DEPTH_PRICE: u64 = 11;

/// The cheapest flight through `course` within the tiles that `filter` keeps.
pub fn fly(
    task: &Task,
    course: &Course,
    mut filter: impl Filter + Send,
) -> Result<Option<Vec<Jets>>, Halt> {
    let mut wave = Wave::new(course, task.options.vectors, task.run)?;
    let goal = wave.search(&mut filter, task.run).into_result()?;
    drop(filter);
    goal.map(|goal| wave.jets_to(&goal, task.run)).transpose()
}

/// What steers a beam of `width` squares.
pub fn guide<'a>(
    course: &'a Course,
    width: u32,
    corners: Corners,
    run: &'a Run,
) -> Result<Guide<'a>, Halt> {
    let margin = width.saturating_add(Tile::SQUARES_ACROSS);
    Guide::new(course, margin.saturating_mul(1 + u32::from(depth_price(course) > 0)), corners, run)
}

/// A beam of `width` squares along `guide`.
pub fn beam_along<'a>(
    guide: Guide<'a>,
    course: &Course<'a>,
    width: u32,
) -> Beam<impl layered::Guide + Send> {
    Beam::new(
        TileGuide { guide, cave: course.cave, depth_price: depth_price(course) },
        width.into(),
    )
}

/// A beam of `width` squares along the ways that are easy to fly.
pub fn beam<'a>(course: &'a Course, width: u32, run: &'a Run) -> Result<impl Filter + Send, Halt> {
    Ok(beam_along(guide(course, width, Corners::Avoid, run)?, course, width))
}

/// Where fuel counts, a robot that leads because it has fallen has gained less than it seems.
fn depth_price(Course { weights, .. }: &Course) -> u64 {
    let (step, fuel) = (u64::from(weights.step()), u64::from(weights.fuel()));
    FUEL_DEPTH_PRICE * fuel / (2 * step + fuel).max(1)
}

struct TileGuide<'a> {
    guide: Guide<'a>,
    cave: &'a Cave,
    /// What a row of depth counts as, in 16ths of a square.
    depth_price: u64,
}

impl TileGuide<'_> {
    /// The distances to the end of the tile's squares by `way`, where they are known.
    #[inline]
    fn distances(&self, tile: Tile, way: &Way) -> Result<impl Iterator<Item = u64>, Halt> {
        let (leg, row) = (self.guide.leg(way)?, tile.corner().square().y as u64);
        let beyond = way.later + self.depth_price * row / 16;
        Ok(tile.squares().filter_map(move |square| Some(beyond + u64::from(leg.known(square)?))))
    }
}

impl layered::Guide for TileGuide<'_> {
    fn distance(&self, region: Region) -> Result<Option<u64>, Halt> {
        let (tile, mut least) = (Tile::from(region), None);
        let open_squares = tile.squares().filter(|&square| self.cave.is_open(square)).count();
        for way in self.guide.ways(tile.stage) {
            let tally = |(best, worst, known): (u64, u64, usize), own: u64| {
                (own.min(best), own.max(worst), known + 1)
            };
            let (best, worst, known) = self.distances(tile, &way)?.fold((u64::MAX, 0, 0), tally);
            // The robot may be on a side of a thin wall that is beyond the leg's reach.
            if known < open_squares {
                continue;
            }
            // In a tile that reaches across a thin wall, only the worst square is sure to be matched.
            let is_one_room = worst <= best.saturating_add(Tile::SQUARES_ACROSS.into());
            let sure = (best <= worst).then_some(if is_one_room { best } else { worst });
            least = least.into_iter().chain(sure).min();
        }
        Ok(least)
    }

    #[inline]
    fn is_within(&self, region: Region, distance: u64) -> Result<bool, Halt> {
        // Beyond the last stop there is no telling which way is forward.
        let (tile, mut is_beyond) = (Tile::from(region), true);
        for way in self.guide.ways(tile.stage) {
            if way.later <= distance && self.distances(tile, &way)?.any(|own| own <= distance) {
                return Ok(true);
            }
            is_beyond = false;
        }
        Ok(is_beyond)
    }

    fn forget_beyond(&mut self, distance: u64) {
        self.guide.forget_beyond(distance);
    }
}

/// A tube `width` squares across, around `states` and their costs so far.
pub fn tube(
    Course { cave, stages, weights, .. }: &Course,
    states: impl Iterator<Item = (State, Cost)>,
    width: u32,
    run: &Run,
) -> Result<Tube, Halt> {
    let radius = width.min(2 * Cave::MAX_SIDE) as i32 * SQUARE_PIXELS / 2;
    let grace = Cost::from(width) * Cost::from(weights.step() + weights.fuel());
    let tiles_near = |(State { robot, stage }, cost): (State, Cost)| {
        // A step that touches a stop arrives at the stage before.
        let touches = stages.leading_to(stage);
        let earlier =
            touches.filter(move |&(stop, _)| robot.position.touches(stages.stops()[stop]));
        (earlier.map(|(_, stage)| stage).chain([stage]))
            .flat_map(move |stage| Tile::around(robot.position, radius, stage, cave))
            .map(move |tile| (tile.into(), cost + grace))
    };
    Tube::new(states.flat_map(tiles_near), run)
}
