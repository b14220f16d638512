//! Whether there is room to jump between two stones that meet at a corner.
//!
//! That jump is the only way between rooms that share no edge. It starts exactly on one square and
//! ends exactly on the next, at full speed on both axes.

use rustc_hash::FxHashSet;

use crate::world::{Cave, Jets, MAX_SPEED, Robot, Square, Terrain, Velocity};

/// A run-up that has not been ruled out by then counts as possible.
const MOST_STATES: usize = 2_000;

/// False only if no flight can jump from `from` to its diagonal neighbour `to`. It searches back
/// from the jump for a robot at rest, as at the start.
pub fn may_jump(from: Square, to: Square, cave: &Cave) -> bool {
    let velocity = Velocity { x: (to.x - from.x) * MAX_SPEED, y: (to.y - from.y) * MAX_SPEED };
    let (mut waiting, mut seen) =
        (vec![Robot { position: to.corner(), velocity }], FxHashSet::default());
    while let Some(robot) = waiting.pop() {
        if robot.velocity == Velocity::ZERO || seen.len() > MOST_STATES {
            return true;
        }
        let first = waiting.len();
        waiting.extend(origins(robot, cave).filter(|&origin| seen.insert(origin)));
        waiting[first..].sort_by_key(|robot| -robot.velocity.x.abs() - robot.velocity.y.abs());
    }
    false
}

/// The robots that a step can turn into `robot`, and that a step can have brought where they are.
fn origins(robot: Robot, cave: &Cave) -> impl Iterator<Item = Robot> {
    let position = robot.position + robot.velocity.reversed();
    let count = if cave.fits(position) { Velocity::COUNT } else { 0 };
    let Velocity { x, y } = robot.velocity;
    let may_have_braked = x.abs().max(y.abs()) <= MAX_SPEED / 2;
    let is_near = move |before: &Velocity| (before.x - x).abs().max((before.y - y).abs()) <= 2;
    let velocities = (0..count).map(Velocity::from_index);
    let candidates = velocities.filter(move |before| may_have_braked || is_near(before));
    candidates.map(move |velocity| Robot { position, velocity }).filter(move |origin| {
        cave.fits(position + origin.velocity.reversed())
            && Jets::USEFUL.iter().any(|&jets| origin.step(jets, cave).robot == robot)
    })
}
