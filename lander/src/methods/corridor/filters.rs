//! Where the tiles of a course lie for a beam and for a tube.

use engine::layered::{self, Beam, Filter, Region, Tube};
use engine::{Cost, Halt, Run};

use crate::bounds::Guide;
use crate::model::{Course, State};
use crate::wave::Tile;
use crate::world::{Cave, SQUARE_PIXELS};

/// A beam's price of depth when only fuel counts.
const FUEL_DEPTH_PRICE: u64 = 6;

/// A beam of `width` squares, for a course whose stops come in order.
pub fn beam<'a>(course: &'a Course, width: u32, run: &'a Run) -> Result<impl Filter + Send, Halt> {
    // Where fuel counts, a robot that leads because it has fallen has gained less than it seems.
    let (step, fuel) = (u64::from(course.weights.step()), u64::from(course.weights.fuel()));
    let depth_price = FUEL_DEPTH_PRICE * fuel / (2 * step + fuel).max(1);
    let margin = width.saturating_add(Tile::SQUARES_ACROSS);
    let guide = Guide::new(course, margin.saturating_mul(1 + u32::from(depth_price > 0)), run)?;
    Ok(Beam::new(TileGuide { guide, depth_price }, width.into()))
}

struct TileGuide<'a> {
    guide: Guide<'a>,
    /// What a row of depth counts as, in 16ths of a square.
    depth_price: u64,
}

impl TileGuide<'_> {
    /// The distances to the end of the tile's squares, where they are known.
    #[inline]
    fn distances(&self, tile: Tile) -> Result<impl Iterator<Item = u64>, Halt> {
        let (leg, after) = (self.guide.leg(tile.stage)?, self.guide.after(tile.stage));
        let depth = self.depth_price * tile.corner().square().y as u64 / 16;
        let to_stop = tile.squares().filter_map(move |square| leg?.known(square));
        Ok(to_stop.map(move |distance| after + depth + u64::from(distance)))
    }
}

impl layered::Guide for TileGuide<'_> {
    fn distance(&self, region: Region) -> Result<Option<u64>, Halt> {
        let extremes = |(best, worst): (u64, u64), own: u64| (own.min(best), own.max(worst));
        let (best, worst) = self.distances(region.into())?.fold((u64::MAX, 0), extremes);
        // In a tile that reaches across a thin wall, only the worst square is sure to be matched.
        let is_one_room = worst <= best.saturating_add(Tile::SQUARES_ACROSS.into());
        Ok((best <= worst).then_some(if is_one_room { best } else { worst }))
    }

    #[inline]
    fn is_within(&self, region: Region, distance: u64) -> Result<bool, Halt> {
        let tile = Tile::from(region);
        // Beyond the last stop there is no telling which way is forward.
        Ok(self.guide.after(tile.stage) <= distance
            && (self.guide.leg(tile.stage)?.is_none()
                || self.distances(tile)?.any(|own| own <= distance)))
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
