//! A pattern database: the robot's *shadow*, which follows it exactly on some axes only.
//!
//! On the other axes the shadow knows just its voxel, and may drift to the next for nothing, as no
//! robot flies more than a voxel in a step. It cannot tell what the robot hits, so it may brake at
//! will. Every flight thus casts a flight of the shadow, which costs no more.

use std::array::from_fn;

use engine::memory::Budget;
use engine::{Cost, DEAD_END, Halt};

use super::dijkstra::{Reversed, UNREACHED, spread_costs};
use super::rules::{Measure, Mission, PIXELS, Robot, TOP_SPEED, brake, touching};
use super::space::{Cuboid, Vector, add};

/// Whether the shadow is exact along x, y and z.
#[derive(Clone, Copy)]
pub struct Exact(pub [bool; 3]);

impl Exact {
    #[inline]
    fn choose(self, exact: Vector, blurred: Vector) -> Vector {
        from_fn(|axis| if self.0[axis] { exact[axis] } else { blurred[axis] })
    }

    /// In pixels on the exact axes, and in voxels on the others.
    #[inline]
    fn place(self, position: Vector) -> Vector {
        self.choose(position, position.map(|at| at / PIXELS))
    }

    /// The position at `place` that is in line with the voxels. If any there has room, this has.
    fn position(self, place: Vector) -> Vector {
        let pixels = self.choose([1; 3], [PIXELS; 3]);
        from_fn(|axis| pixels[axis] * place[axis])
    }

    #[inline]
    fn velocity(self, velocity: Vector) -> Vector {
        self.choose(velocity, [0; 3])
    }

    fn touching(self, voxel: Vector) -> Cuboid {
        Cuboid { low: self.place(touching(voxel).low), high: self.place(touching(voxel).high) }
    }
}

/// Numbers the shadow's states: a row for each place and stage, and a column for each velocity.
#[derive(Clone, Copy)]
struct Layout {
    places: Cuboid,
    velocities: Cuboid,
}

impl Layout {
    fn new(mission: &Mission, exact: Exact) -> Layout {
        let last = exact.place(mission.map.voxels.high.map(|at| PIXELS * at));
        let velocities = Cuboid::within(exact.velocity([TOP_SPEED; 3]));
        Layout { places: Cuboid { low: [0; 3], high: last }, velocities }
    }

    fn states(self) -> usize {
        2 * self.places.volume() * self.velocities.volume()
    }

    #[inline]
    fn row(self, place: Vector, has_rescued: bool) -> usize {
        (2 * self.places.number(place) + usize::from(has_rescued)) * self.velocities.volume()
    }
}

pub struct Shadow {
    exact: Exact,
    layout: Layout,
    /// What the shadow's mission still costs from each state.
    costs: Vec<u16>,
}

impl Shadow {
    /// What it takes to make one.
    pub fn bytes(mission: &Mission, exact: Exact) -> usize {
        let layout = Layout::new(mission, exact);
        layout.states() * size_of::<u16>() + layout.places.volume() * size_of::<Option<Vector>>()
    }

    pub fn new(
        mission: &Mission,
        exact: Exact,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Shadow, Halt> {
        let layout = Layout::new(mission, exact);
        let mut costs = vec![UNREACHED; layout.states()];
        for place in exact.touching(mission.base).all().filter(|&at| layout.places.contains(at)) {
            costs[layout.row(place, true)..][..layout.velocities.volume()].fill(0);
        }
        spread_costs(&mut costs, &Steps::new(mission, exact, measure), budget)?;
        Ok(Shadow { exact, layout, costs })
    }

    #[inline]
    pub fn remaining_cost(&self, robot: &Robot) -> Cost {
        let row = self.layout.row(self.exact.place(robot.position), robot.has_rescued);
        let velocity = self.exact.velocity(robot.velocity.map(i16::from));
        match self.costs[row + self.layout.velocities.number(velocity)] {
            UNREACHED => DEAD_END,
            cost => cost.into(),
        }
    }
}

/// The shadow's steps, as seen from where they end.
struct Steps {
    layout: Layout,
    /// By number, unless no robot has room there.
    places: Vec<Option<Vector>>,
    /// By the column of the velocity.
    arrivals: Vec<Arrival>,
    target: Cuboid,
}

/// The steps that end with one velocity.
struct Arrival {
    /// The ways back to the place before.
    ways_back: Vec<Vector>,
    /// The velocities before.
    origins: Vec<Origin>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    column: usize,
    cost: u16,
}

impl Steps {
    fn new(mission: &Mission, exact: Exact, measure: Measure) -> Steps {
        let layout = Layout::new(mission, exact);
        let drifts = Cuboid::within(exact.choose([0; 3], [1; 3]));
        let arrival = |velocity: Vector| {
            let ways_back = drifts.all().map(|drift| add(drift, velocity.map(|v| -v))).collect();
            Arrival { ways_back, origins: Vec::new() }
        };
        let mut arrivals: Vec<Arrival> = layout.velocities.all().map(arrival).collect();
        for (column, before) in layout.velocities.all().enumerate() {
            for jets in mission.jets() {
                let mut after = exact.velocity(jets.accelerate(before));
                // Four halvings stop the fastest robot.
                for _ in 0..=4 {
                    let origin = Origin { column, cost: measure.of(jets) as u16 };
                    arrivals[layout.velocities.number(after)].origins.push(origin);
                    after = brake(after);
                }
            }
        }
        for Arrival { origins, .. } in &mut arrivals {
            origins.sort();
            origins.dedup_by_key(|origin| origin.column);
        }
        let has_room = |&place: &Vector| mission.has_room(exact.position(place));
        let places = layout.places.all().map(|place| Some(place).filter(has_room)).collect();
        Steps { layout, places, arrivals, target: exact.touching(mission.target) }
    }
}

impl Reversed for Steps {
    #[inline]
    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, u16)) {
        let (row, column) = (state / self.arrivals.len(), state % self.arrivals.len());
        let (Some(place), has_rescued) = (self.places[row / 2], row % 2 == 1) else { return };
        let Arrival { ways_back, origins } = &self.arrivals[column];
        let all = self.layout.places;
        let has_room =
            |&place: &Vector| all.contains(place) && self.places[all.number(place)].is_some();
        for before in ways_back.iter().map(|&way| add(place, way)).filter(has_room) {
            let mut visit_row = |had_rescued| {
                let row = self.layout.row(before, had_rescued);
                origins.iter().for_each(|origin| visit(row + origin.column, origin.cost));
            };
            visit_row(has_rescued);
            if has_rescued && self.target.contains(place) {
                visit_row(false);
            }
        }
    }
}
