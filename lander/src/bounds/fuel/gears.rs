//! The sideways motion of an easier robot, which knows only its cell and its gear.
//!
//! A *cell* is a few columns of pixels, and a *gear* is a range of horizontal speeds. The robot may
//! do whatever a real one could from any column of its cell, at any speed of its gear.
//!
//! A jet or a wall need not change the gear, so the fuel is kept on account. A speed has a *credit*:
//! the halvings that it is ahead of its gear's slowest. Each change is priced at its fuel, less the
//! credit that it gains, at the least over the gear. Credit starts at 0 and is never negative, so the
//! prices of a real flight add up to no more than its fuel.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::bounds::lanes::Lanes;
use crate::world::{Jets, MAX_SPEED, Rules, Velocity};

/// No change of gear costs more.
pub const MAX_PRICE: u32 = 2;

/// All the gears, for one width of cell.
pub struct Gearbox {
    /// In pixels. It divides a square.
    pub cell_width: i32,
    /// From the fastest, since only slowing down can be free.
    pub gears: Vec<Gear>,
    /// The vertical speeds at which the rules allow a hit.
    pub may_hit: Lanes,
}

pub struct Gear {
    /// The speed nearest to 0.
    pub slowest: i32,
    pub speeds: RangeInclusive<i32>,
    /// How far to the right a move can go.
    pub cells: RangeInclusive<i32>,
    /// What a side jet can do.
    pub shifts: Vec<Change>,
    /// What one halving can do.
    pub hits: Vec<Change>,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub gear: usize,
    pub price: u32,
}

impl Gearbox {
    /// The speeds 0 and 1 have their own gears, or a robot could slide along a floor for free.
    /// The others share one if they take the same cells to cover.
    pub fn new(cell_width: i32, rules: Rules) -> Gearbox {
        let slowest = |speed: i32| match speed.abs() {
            0 | 1 => speed,
            size => speed.signum() * ((size - 1) / cell_width * cell_width + 1).max(2),
        };
        let all_speeds = || (-MAX_SPEED..=MAX_SPEED).sorted_by_key(|speed| -speed.abs());
        let names: Vec<i32> = all_speeds().map(slowest).unique().collect();
        let credit = |speed| credit(speed, slowest(speed));
        let change = |from: i32, to: i32, fuel: u32| Change {
            gear: names.iter().take_while(|&&name| name != slowest(to)).count(),
            price: fuel + credit(from) - credit(to),
        };
        let may_hit = |x, y| rules == Rules::Contest || Velocity { x, y }.is_gentle();

        let gear = |&name: &i32| {
            let speeds = || all_speeds().filter(move |&speed| slowest(speed) == name);
            let side_jets = Jets::USEFUL.into_iter().filter(|jets| !jets.bottom());
            let shifts = speeds().cartesian_product(side_jets).filter_map(|(x, jets)| {
                let next = jets.accelerate(Velocity { x, y: 0 }).x;
                (slowest(next) != name).then(|| change(x, next, jets.fuel()))
            });
            let hits = speeds().filter(|&x| may_hit(x, 0)).map(|x| change(x, x / 2, 0));
            let (least, most) = (speeds().fold(name, i32::min), speeds().fold(name, i32::max));
            let cells =
                least.div_euclid(cell_width)..=(most + cell_width - 1).div_euclid(cell_width);
            Gear {
                slowest: name,
                speeds: least..=most,
                cells,
                shifts: cheapest(shifts),
                hits: cheapest(hits),
            }
        };
        let may_hit = Lanes::by_speed(|y| if may_hit(0, y) { u64::MAX } else { 0 });
        Gearbox { cell_width, gears: names.iter().map(gear).collect(), may_hit }
    }

    /// The gear of a robot that does not move sideways.
    pub fn neutral(&self) -> usize {
        self.gears.len() - 1
    }
}

/// The credit of `speed`, in the gear that begins at `slowest`.
pub fn credit(speed: i32, slowest: i32) -> u32 {
    let halvings = |speed: i32| speed.unsigned_abs().max(1).ilog2();
    halvings(speed) - halvings(slowest)
}

fn cheapest(changes: impl Iterator<Item = Change>) -> Vec<Change> {
    changes.sorted_by_key(|change| change.price).unique_by(|change| change.gear).collect()
}
