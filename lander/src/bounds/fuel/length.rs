//! The fuel that the length of a way takes, whatever the stone.
//!
//! Call a step's *toll* its length, which is the larger of its two parts, plus the pixels that it
//! rises. A dive has none, and the fastest climb has nearly 20 for half a unit of fuel. No cycle of
//! velocities has more toll than [`PIXELS_PER_FUEL`] for each unit that it burns, even with a wall
//! wherever one would help. So `PIXELS_PER_FUEL × fuel ≥ length + climb + surplus`, where the surplus
//! is a shortest path over the 441 velocities, and depends only on the first and the last.

use std::iter::successors;
use std::sync::{LazyLock, OnceLock};

use engine::tour::CostTable;
use engine::{Cost, Halt, Run};

use crate::bounds::Gaps;
use crate::bounds::lanes::lane;
use crate::bounds::strip::REACH;
use crate::world::{Jets, Mission, Robot, SQUARE_PIXELS, Square, Velocity};

/// The most toll that a unit of fuel pays for in the long run.
pub const PIXELS_PER_FUEL: i64 = 40;

static TO_ANY_VELOCITY: LazyLock<Surplus> = LazyLock::new(|| Surplus::until(|_| Some(0)));

/// No flight from one robot to the other burns less, if it takes at least `moves` to get from the
/// square of one to that of the other with [`Corners::Cut`](crate::bounds::Corners::Cut).
#[inline]
pub fn between(from: Robot, to: Robot, moves: u32) -> u32 {
    static TO_VELOCITY: [OnceLock<Surplus>; Velocity::COUNT] = [const { OnceLock::new() }; _];
    let surplus = TO_VELOCITY[to.velocity.index()]
        .get_or_init(|| Surplus::until(|last| (last == to.velocity).then_some(0)));
    let (right, climb) = (to.position.x - from.position.x, from.position.y - to.position.y);
    let length = least_length(moves.into()).max(right.abs().max(climb.abs()).into());
    whole_fuel(length + i64::from(climb) + surplus.from(from.velocity)) as u32
}

/// For each vertical speed, the least fuel from anywhere in `square` to a touch of `end` or of a higher square, if
/// so many `legs` take so many `moves` in all.
#[inline]
pub fn to_go(square: Square, end: Square, moves: u32, legs: u32) -> [u32; Velocity::SPAN] {
    static BY_SPEED: LazyLock<[i64; Velocity::SPAN]> = LazyLock::new(|| {
        let mut least = [i64::MAX; _];
        for velocity in (0..Velocity::COUNT).map(Velocity::from_index) {
            let least = &mut least[lane(velocity.y)];
            *least = TO_ANY_VELOCITY.from(velocity).min(*least);
        }
        least
    });
    let length = least_length(moves.into()) + (i64::from(legs) - 1) * least_length(0);
    let toll = length.max(0) + i64::from(square.corner().y - end.corner().y - REACH);
    BY_SPEED.map(|surplus| whole_fuel(toll + surplus) as u32)
}

/// No flight burns less, if it takes so many `moves` from the base to touch some target.
pub fn by_farthest(mission: &Mission, moves: u32) -> u64 {
    of_length(mission, mission.journeys() as i64 * least_length(moves.into()))
}

/// No flight burns less, by the shortest way that there could be. The `gaps` must cut corners.
pub fn by_length(mission: &Mission, gaps: &Gaps, run: &Run) -> Result<u64, Halt> {
    Ok(of_length(mission, gaps.least_cost(&Lengths(gaps), run)? as i64))
}

fn of_length(mission: &Mission, length: i64) -> u64 {
    // The last touch may be below its stop.
    whole_fuel(
        length - most_fall(mission) - i64::from(REACH) + TO_ANY_VELOCITY.from(Velocity::ZERO),
    )
}

/// The most pixels by which the last stop of a flight can lie below the base.
pub fn most_fall(mission: &Mission) -> i64 {
    let ends = mission.targets().iter().rev().take(mission.choices());
    let lowest = mission.home().or_else(|| ends.copied().max_by_key(|end| end.y));
    lowest.map_or(0, |end| (end.corner().y - mission.base().corner().y).into())
}

/// The least pixels between the touches of two stops.
pub struct Lengths<'a>(pub &'a Gaps);

impl CostTable for Lengths<'_> {
    fn stops(&self) -> usize {
        self.0.stops()
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> Cost {
        let apart = self.0.square(from).moves_to(self.0.square(to)) as i32;
        let straight = apart * SQUARE_PIXELS - 2 * REACH;
        least_length(self.0.cost(from, to)).max(straight.into()).max(0) as Cost
    }
}

/// The pixels in a way whose ends are so many `moves` apart.
///
/// Join its positions by straight lines. Mark the points 5½, 15½, … pixels along, and the end if
/// it is over 6 pixels past the last. A mark is under 5 pixels from a position, so the robot there
/// overlaps the square whose corner is nearest to the mark. Those squares are therefore open, and a
/// king can walk them from end to end.
#[inline]
fn least_length(moves: u64) -> i64 {
    (moves as i64 - 2) * i64::from(SQUARE_PIXELS)
}

/// The fuel that pays for so many `pixels` of toll.
#[inline]
pub fn whole_fuel(pixels: i64) -> u64 {
    (pixels.max(0) as u64).div_ceil(PIXELS_PER_FUEL as u64)
}

/// For each first velocity, the least by which the fuel, in pixels, exceeds the toll.
pub struct Surplus(Box<[i16; Velocity::COUNT]>);

impl Surplus {
    /// For flights that end where `at_end` allows, and have that much added.
    pub fn until(at_end: impl Fn(Velocity) -> Option<i16>) -> Surplus {
        let at_end = |index| at_end(Velocity::from_index(index)).unwrap_or(i16::MAX / 2);
        let mut least = Box::new(std::array::from_fn(at_end));
        // Bellman and Ford's rounds.
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (index, jets) in (0..Velocity::COUNT).flat_map(|i| Jets::USEFUL.map(|j| (i, j))) {
                let thrust = jets.accelerate(Velocity::from_index(index));
                for next in successors(Some(thrust), |v| (*v != Velocity::ZERO).then(|| v.halved()))
                {
                    let toll = next.x.abs().max(next.y.abs()) - next.y;
                    let paid = PIXELS_PER_FUEL as i16 * jets.fuel() as i16;
                    let surplus = paid - toll as i16 + least[next.index()];
                    if surplus < least[index] {
                        (least[index], is_settled) = (surplus, false);
                    }
                }
            }
        }
        Surplus(least)
    }

    #[inline]
    pub fn from(&self, first: Velocity) -> i64 {
        self.0[first.index()].into()
    }
}
