//! What it takes to reach a position and a velocity along one axis, whatever the other does.

use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::world::{Jets, MAX_SPEED, Robot, Velocity};

/// Tables cover this many pixels each way. No cheapest way leaves that range, since it is longer
/// than any run-up, and a wall is assumed wherever one would help to stop.
const REACH: i32 = 500;
const TABLE_LEN: usize = (2 * REACH as usize + 1) * Velocity::SPAN;

/// Lower bounds on the steps and the fuel between two robots.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub steps: u8,
    pub fuel: u8,
}

/// The [`Effort`] from any robot to one.
pub struct AxisBound {
    end: Robot,
    across: &'static [Effort],
    down: &'static [Effort],
}

impl AxisBound {
    pub fn to(end: Robot) -> AxisBound {
        let (across, down) = (Axis::Across.table(end.velocity.x), Axis::Down.table(end.velocity.y));
        AxisBound { end, across, down }
    }

    #[inline]
    pub fn from(&self, Robot { position, velocity }: Robot) -> Effort {
        let look_up = |table: &[Effort], gap, speed| {
            index(gap, speed).map_or(Effort::default(), |i| table[i])
        };
        let across = look_up(self.across, self.end.position.x - position.x, velocity.x);
        let down = look_up(self.down, self.end.position.y - position.y, velocity.y);
        // The axes share their steps, but each has its own jets.
        Effort { steps: across.steps.max(down.steps), fuel: across.fuel.saturating_add(down.fuel) }
    }
}

#[inline]
fn index(gap: i32, speed: i32) -> Option<usize> {
    (gap.abs() <= REACH)
        .then(|| ((gap + REACH) * Velocity::SPAN as i32 + speed + MAX_SPEED) as usize)
}

#[derive(Clone, Copy)]
enum Axis {
    Across,
    Down,
}

impl Axis {
    /// By gap and speed. The tables depend on the physics alone, and come to 2 MiB in all.
    fn table(self, end_speed: i32) -> &'static [Effort] {
        static TABLES: [[OnceLock<Vec<Effort>>; Velocity::SPAN]; 2] =
            [const { [const { OnceLock::new() }; _] }; _];
        TABLES[self as usize][(end_speed + MAX_SPEED) as usize].get_or_init(|| {
            let origins = self.origins();
            let steps = least_costs(end_speed, &origins, |_| 1);
            let fuel = least_costs(end_speed, &origins, |fuel| fuel);
            steps.into_iter().zip(fuel).map(|(steps, fuel)| Effort { steps, fuel }).collect()
        })
    }

    /// For each speed, those that can lead to it in a step, with the fuel of this axis's jets.
    fn origins(self) -> Vec<Vec<(i32, u8)>> {
        let mut origins = vec![Vec::new(); Velocity::SPAN];
        for speed in -MAX_SPEED..=MAX_SPEED {
            for jets in Jets::USEFUL {
                let thrust = jets.accelerate(Velocity { x: speed, y: speed });
                let (thrust, fuel) = match self {
                    Axis::Across => (thrust.x, jets.left() || jets.right()),
                    Axis::Down => (thrust.y, jets.bottom()),
                };
                for after in std::iter::successors(Some(thrust), |&v| (v != 0).then_some(v / 2)) {
                    origins[(after + MAX_SPEED) as usize].push((speed, fuel.into()));
                }
            }
        }
        for origins in &mut origins {
            origins.sort_unstable();
            origins.dedup_by_key(|&mut (speed, _)| speed);
        }
        origins
    }
}

/// A search back from the end, over steps that cost 0 or 1.
fn least_costs(end_speed: i32, origins: &[Vec<(i32, u8)>], price: impl Fn(u8) -> u8) -> Vec<u8> {
    let mut costs = vec![u8::MAX; TABLE_LEN];
    index(0, end_speed).inspect(|&end| costs[end] = 0);
    let mut queue = VecDeque::from([(0, end_speed, 0_u8)]);
    while let Some((gap, speed, cost)) = queue.pop_front() {
        for &(before, fuel) in &origins[(speed + MAX_SPEED) as usize] {
            let (gap, cost) = (gap + speed, cost.saturating_add(price(fuel)));
            let Some(place) = index(gap, before).filter(|&i| cost < costs[i]) else { continue };
            costs[place] = cost;
            match price(fuel) {
                0 => queue.push_front((gap, before, cost)),
                _ => queue.push_back((gap, before, cost)),
            }
        }
    }
    costs
}
