//! A scenario as a [`Problem`]. A move goes to one of 26 neighbours, and cuts no corner.

use std::sync::LazyLock;

use engine::{Cost, Problem};

use super::map::Map;
use super::scenarios::Scenario;
use super::space::{Cuboid, Vector, add};

/// The cost of a length of 1.
pub const UNIT: Cost = 1_000_000_000;
/// The cost of a move by how many coordinates it changes. These are the square roots to nine
/// decimals, as in the benchmarks' own lengths, whose last digits finer roots would not match.
const COSTS: [Cost; 4] = [0, UNIT, 1_414_213_562, 1_732_050_808];

/// Bit `i` of a set of neighbours stands for `MOVES[i]`.
static MOVES: LazyLock<Vec<Move>> = LazyLock::new(|| {
    let steps = || Cuboid::within([1; 3]).all().filter(|&step| step != [0; 3]);
    let move_by = |step: Vector| {
        let is_swept = |by: Vector| (0..3).all(|axis| by[axis] == 0 || by[axis] == step[axis]);
        let changes = step.iter().filter(|&&by| by != 0).count();
        Move { step, cost: COSTS[changes], swept: set_of(steps().map(is_swept)) }
    };
    steps().map(move_by).collect()
});

struct Move {
    step: Vector,
    cost: Cost,
    /// The neighbours in the smallest box that holds both ends. All must be open.
    swept: u32,
}

fn set_of(members: impl Iterator<Item = bool>) -> u32 {
    members.enumerate().map(|(bit, is_member)| u32::from(is_member) << bit).sum()
}

pub struct Route<'a> {
    pub map: &'a Map,
    pub scenario: Scenario,
}

impl Problem for Route<'_> {
    type State = Vector;

    fn start(&self) -> Vector {
        self.scenario.start
    }

    #[inline]
    fn successors(&self, &voxel: &Vector, mut visit: impl FnMut(Vector, Cost)) {
        let open = set_of(MOVES.iter().map(|by| self.map.is_open(add(voxel, by.step))));
        for by in MOVES.iter().filter(|by| open & by.swept == by.swept) {
            visit(add(voxel, by.step), by.cost);
        }
    }

    fn is_goal(&self, voxel: &Vector) -> bool {
        *voxel == self.scenario.goal
    }

    /// The cost in empty space.
    #[inline]
    fn remaining_cost(&self, voxel: &Vector) -> Cost {
        let [x, y, z] = [0, 1, 2].map(|axis| voxel[axis].abs_diff(self.scenario.goal[axis]).into());
        let (least, most): (Cost, Cost) = (Cost::min(x, y).min(z), x.max(y).max(z));
        let middle = x + y + z - least - most;
        least * COSTS[3] + (middle - least) * COSTS[2] + (most - middle) * COSTS[1]
    }
}
