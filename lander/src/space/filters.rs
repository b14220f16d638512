//! The filters that keep a wave to a corridor.

use engine::layered::{Filter, Region, Verdict};
use engine::memory::{Reservation, map_bytes};
use engine::{Cost, Halt, Run};
use rustc_hash::FxHashMap;

use super::wave::Tile;
use super::{Course, Guide, State};
use crate::world::SQUARE_PIXELS;

fn keep_if(wanted: bool) -> Result<Verdict, Halt> {
    Ok(if wanted { Verdict::Keep } else { Verdict::Retire })
}

/// A beam's price of depth when only fuel counts.
const FUEL_DEPTH_PRICE: u64 = 6;

/// Keeps the tiles that are at most so many squares farther from the end than the leader.
pub struct Beam<'a> {
    guide: Guide<'a>,
    width: u64,
    /// What a row of depth counts as, in 16ths of a square.
    depth_price: u64,
    /// The farthest from the end that a kept tile may be.
    rear: u64,
}

impl<'a> Beam<'a> {
    /// A beam of `width` squares, for a course whose stops come in order.
    pub fn new(course: &'a Course<'a>, width: u32, run: &'a Run) -> Result<Beam<'a>, Halt> {
        // Where fuel counts, a robot that leads because it has fallen has gained less than it seems.
        let (step, fuel) = (u64::from(course.weights.step()), u64::from(course.weights.fuel()));
        let depth_price = FUEL_DEPTH_PRICE * fuel / (2 * step + fuel).max(1);
        let margin = width
            .saturating_add(Tile::SQUARES_ACROSS)
            .saturating_mul(if depth_price > 0 { 2 } else { 1 });
        Ok(Beam {
            guide: Guide::new(course, margin, run)?,
            depth_price,
            width: width.into(),
            rear: u64::MAX,
        })
    }

    /// The distances to the end of the tile's squares, where they are known.
    #[inline]
    fn distances(&self, tile: Tile) -> Result<impl Iterator<Item = u64>, Halt> {
        let (leg, after) = (self.guide.leg(tile.stage)?, self.guide.after(tile.stage));
        let to_stop = move |square| leg?.known(square);
        let depth =
            self.depth_price * tile.squares().next().map_or(0, |square| square.y as u64) / 16;
        Ok(tile
            .squares()
            .filter_map(to_stop)
            .map(move |distance| after + depth + u64::from(distance)))
    }
}

impl Filter for Beam<'_> {
    #[inline]
    fn verdict(&self, region: Region, _: Cost) -> Result<Verdict, Halt> {
        let tile = Tile::from(region);
        let is_current = self.guide.after(tile.stage) <= self.rear;
        // Beyond the last stop there is no telling which way is forward.
        let is_past_stops = is_current && self.guide.leg(tile.stage)?.is_none();
        keep_if(
            is_past_stops
                || is_current && self.distances(tile)?.any(|distance| distance <= self.rear),
        )
    }

    fn layer_done(&mut self, entered: &[Region]) -> Result<(), Halt> {
        let mut rear = self.rear;
        for &region in entered {
            // In a tile that reaches across a thin wall, only the worst square is sure to be matched.
            let (best, worst) =
                self.distances(region.into())?.fold((u64::MAX, 0), |(best, worst), distance| {
                    (distance.min(best), distance.max(worst))
                });
            let is_one_room = worst <= best.saturating_add(Tile::SQUARES_ACROSS.into());
            let leader = (best <= worst).then_some(if is_one_room { best } else { worst });
            rear = rear.min(leader.map_or(rear, |leader| leader + self.width));
        }
        self.rear = rear;
        self.guide.forget_beyond(rear);
        Ok(())
    }
}

/// Keeps the tiles near a known flight, until that flight has long passed them.
pub struct Tube {
    closing_costs: FxHashMap<Region, Cost>,
    _memory: Reservation,
}

impl Tube {
    /// A tube `width` squares across, around `states` and their costs so far.
    pub fn new(
        course: &Course,
        states: impl Iterator<Item = (State, Cost)>,
        width: u32,
        run: &Run,
    ) -> Result<Tube, Halt> {
        let radius = width.min(2 * crate::world::Cave::MAX_SIDE) as i32 * SQUARE_PIXELS / 2;
        let grace = Cost::from(width) * Cost::from(course.weights.step() + course.weights.fuel());
        let (mut closing_costs, mut memory) =
            (FxHashMap::default(), Reservation::empty(run.budget()));
        for (State { robot, stage }, cost) in states {
            run.check()?;
            // A step that touches a stop arrives at the stage before.
            let earlier = course
                .stages
                .leading_to(stage)
                .filter(|&(stop, _)| robot.position.touches(course.stages.stops()[stop]));
            for stage in earlier.map(|(_, stage)| stage).chain([stage]) {
                for tile in Tile::around(robot.position, radius, stage, course.cave) {
                    memory.cover(map_bytes::<Region, Cost>(closing_costs.len() + 1))?;
                    closing_costs.insert(tile.into(), cost + grace);
                }
            }
        }
        Ok(Tube { closing_costs, _memory: memory })
    }
}

impl Filter for Tube {
    #[inline]
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt> {
        keep_if(self.closing_costs.get(&region).is_some_and(|&closing| cost <= closing))
    }
}
