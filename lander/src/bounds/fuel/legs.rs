//! A table of legs by the easier robot, and the cheapest tour that there could be over it.
//!
//! A leg may begin at any velocity. So that this is no gift, it buys the [`worth`] of its first
//! velocity and sells that of its last. It also pays for the height that it loses, which makes the
//! table nearly symmetric. Both cancel from leg to leg, whatever their prices.
//!
//! Only the legs to near stops are flown. The others are bounded by their length, and so is the rest
//! of a leg, to drop the robots that can bring no near stop below what is known.

use engine::tour::CostTable;
use engine::{Cost, Halt, Run};
use itertools::{Itertools, iproduct};

use super::flood::{Flood, Robots, Watcher};
use super::gears::{Gear, Gearbox, credit};
use super::length::{Lengths, PIXELS_PER_FUEL, Surplus, most_fall, whole_fuel};
use crate::bounds::Gaps;
use crate::bounds::lanes::{Lanes, lane, speeds};
use crate::bounds::strip::{REACH, Strip, Touches};
use crate::world::{MAX_SPEED, Mission, Position, Velocity};

/// Added to each leg of the table, since one can sell more than it spends.
const OFFSET: i64 = 1_000;

/// No flight burns less. From each stop it flies the legs to so many `near` ones.
pub fn by_legs(
    mission: &Mission,
    gaps: &Gaps,
    gearbox: &Gearbox,
    near: usize,
    run: &Run,
) -> Result<u64, Halt> {
    let stops = (0..gaps.stops()).collect_vec();
    let _memory = run.budget().reserve(stops.len() * (near + 4) * size_of::<Leg>())?;
    let mut table = Table::by_length(gaps, gearbox);
    let bytes_each = Flood::bytes_for(squares_from_stop(mission, near), gearbox);
    table.flown = run.try_map(&stops, bytes_each, |&from| table.fly(from, near, mission, run))?;
    let tour = gaps.least_cost(&table, run)? as i64 - OFFSET * gaps.legs() as i64;
    // The flight gets its first velocity for nothing, and any height that it does not regain.
    let at_rest = worth(&gearbox.gears[gearbox.neutral()], 0);
    Ok(whole_fuel(tour - in_pixels(at_rest) - most_fall(mission)))
}

/// About how many open squares the legs from one stop cover, where the stops are spread evenly.
pub fn squares_from_stop(mission: &Mission, near: usize) -> usize {
    let (squares, choices) = (mission.cave().open_squares(), mission.choices());
    if choices <= near { squares } else { 3 * squares / choices.max(3) }
}

/// About the fuel that a velocity saves: a jet for each 2 of vertical speed, short of a fall that
/// stone could stop for free, and one for a fast gear.
#[inline(always)]
fn worth(gear: &Gear, speed: i32) -> u32 {
    (3 - speed).max(0) as u32 / 2 + u32::from(gear.slowest.abs() > MAX_SPEED / 2)
}

/// A real robot also holds its credit, which it has paid for and its shadow has not.
fn real_worth(gearbox: &Gearbox, Velocity { x, y }: Velocity) -> u32 {
    let gear = gearbox.gears.iter().find(|gear| gear.speeds.contains(&x));
    gear.map_or(0, |gear| worth(gear, y) + credit(x, gear.slowest))
}

#[inline(always)]
fn in_pixels(fuel: u32) -> i64 {
    i64::from(fuel) * PIXELS_PER_FUEL
}

/// Costs are in pixels of toll, with the worth of the velocities and the height that is lost.
struct Table<'a> {
    gaps: &'a Gaps,
    gearbox: &'a Gearbox,
    /// By gear and vertical speed: the least by which the rest of a leg exceeds its toll.
    surplus: Vec<[i64; Velocity::SPAN]>,
    /// The same for a whole leg.
    least_surplus: i64,
    /// For each stop, its legs to near ones.
    flown: Vec<Vec<Leg>>,
}

struct Leg {
    to: usize,
    end: Position,
    cost: i64,
}

impl<'a> Table<'a> {
    fn by_length(gaps: &'a Gaps, gearbox: &'a Gearbox) -> Table<'a> {
        let real = Surplus::until(|last| Some(-in_pixels(real_worth(gearbox, last)) as i16));
        let least_in = |gear: &Gear, y| {
            let rest = |x| in_pixels(credit(x, gear.slowest)) + real.from(Velocity { x, y });
            gear.speeds.clone().map(rest).fold(i64::MAX, i64::min)
        };
        let by_speed = |gear| std::array::from_fn(|lane| least_in(gear, lane as i32 - MAX_SPEED));
        let whole = |(gear, y)| in_pixels(worth(gear, y)) + least_in(gear, y);
        Table {
            gaps,
            gearbox,
            surplus: gearbox.gears.iter().map(by_speed).collect(),
            least_surplus: iproduct!(&gearbox.gears, speeds()).map(whole).fold(0, i64::min),
            flown: Vec::new(),
        }
    }

    fn cost_by_length(&self, from: usize, to: usize) -> i64 {
        // The table pays for the height between the stops, and each touch can be off that.
        Lengths(self.gaps).cost(from, to) as i64 + self.least_surplus - 2 * i64::from(REACH)
    }

    fn fly(
        &self,
        from: usize,
        count: usize,
        mission: &Mission,
        run: &Run,
    ) -> Result<Vec<Leg>, Halt> {
        let Table { gaps, gearbox, .. } = *self;
        let mut near = gaps.nearest(from, count + 1).collect_vec();
        // It is enough to know that a near stop is no cheaper than the far ones.
        let cost = near.get(count).map_or(i32::MAX.into(), |&far| self.cost_by_length(from, far));
        near.truncate(count);
        let mut scout = Scout {
            table: self,
            top: gaps.square(from).corner().y,
            touches: Touches::of(near.iter().map(|&to| gaps.square(to)), gearbox.cell_width),
            legs: near.iter().map(|&to| Leg { to, end: gaps.square(to).corner(), cost }).collect(),
        };
        let mut flood = Flood::new(self.seeds(from, mission), mission.cave(), gearbox, run)?;
        while !flood.is_over() {
            flood.rise(&mut scout, run)?;
        }
        Ok(scout.legs)
    }

    fn seeds(&self, from: usize, mission: &Mission) -> Vec<Robots> {
        let gears = &self.gearbox.gears;
        if from == 0 {
            let start = Robots::at_start(mission, self.gearbox);
            return vec![Robots { fuel: worth(&gears[start.gear], 0), ..start }];
        }
        let strips = Strip::touching(self.gaps.square(from), self.gearbox.cell_width);
        let seed = |((strip, rows), gear, speed)| {
            let lanes = Lanes::by_speed(|other| if other == speed { rows } else { 0 });
            Robots { strip, gear, lanes, fuel: worth(&gears[gear], speed) }
        };
        iproduct!(strips, 0..gears.len(), speeds()).map(seed).collect()
    }
}

impl CostTable for Table<'_> {
    fn stops(&self) -> usize {
        self.gaps.stops()
    }

    fn cost(&self, from: usize, to: usize) -> Cost {
        let flown = self.flown[from].iter().filter(|leg| leg.to == to).map(|leg| leg.cost);
        (flown.fold(self.cost_by_length(from, to), i64::max) + OFFSET) as Cost
    }
}

/// Lowers the legs from one stop to the cheapest touches of their ends.
struct Scout<'a> {
    table: &'a Table<'a>,
    /// The row of pixels of that stop.
    top: i32,
    touches: Touches,
    legs: Vec<Leg>,
}

impl Watcher for Scout<'_> {
    #[inline(always)]
    fn meet(&mut self, robots: &mut Robots) {
        let Table { gearbox, ref surplus, .. } = *self.table;
        let spent = in_pixels(robots.fuel);
        for touch in self.touches.in_strip(robots.strip) {
            let leg = &mut self.legs[touch.stop];
            for speed in speeds().filter(|&speed| robots.lanes.at(speed) & touch.rows != 0) {
                let sold = in_pixels(worth(&gearbox.gears[robots.gear], speed));
                leg.cost = leg.cost.min(spent - sold + i64::from(leg.end.y - self.top));
            }
        }
        // No row of a strip has less toll to any stop than its first.
        let Position { x, y } = robots.strip.corner(gearbox.cell_width);
        let room = |leg: &Leg| {
            let across = (x - leg.end.x).max(leg.end.x - x - gearbox.cell_width + 1);
            leg.cost - i64::from(across.max((y - leg.end.y).abs()) + y - self.top - 2 * REACH)
        };
        let room = self.legs.iter().map(room).fold(i64::MIN / 2, i64::max) - spent;
        let surplus = &surplus[robots.gear];
        robots.lanes =
            Lanes::by_speed(
                |speed| if surplus[lane(speed)] < room { robots.lanes.at(speed) } else { 0 },
            );
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::bounds::Corners;
    use crate::world::{Cave, Rules, Square};

    fn random_mission(seed: u64) -> Option<Mission> {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (width, height) = [(20, 6), (5, 22), (11, 11)][seed as usize % 3];
        let mut cave = Cave::solid(width as u32, height as u32)?;
        let mut square =
            || Square { x: dice.random_range(0..width), y: dice.random_range(0..height) };
        let dug = (0..2 * width * height).map(|_| square()).collect_vec();
        dug.iter().for_each(|&square| cave.dig(square));
        Mission::new(cave, dug[0], dug[1..4].to_vec()).ok()
    }

    /// With cells of one pixel a flood is exact. This one drops nothing.
    struct RealLegs<'a> {
        real: &'a Gearbox,
        priced_by: &'a Gearbox,
        touches: Touches,
        fuel: Vec<i64>,
    }

    impl Watcher for RealLegs<'_> {
        fn meet(&mut self, robots: &mut Robots) {
            for (touch, y) in iproduct!(self.touches.in_strip(robots.strip), speeds()) {
                if robots.lanes.at(y) & touch.rows != 0 {
                    let x = self.real.gears[robots.gear].slowest;
                    let sold = real_worth(self.priced_by, Velocity { x, y });
                    let least = &mut self.fuel[touch.stop];
                    *least = (i64::from(robots.fuel) - i64::from(sold)).min(*least);
                }
            }
        }
    }

    /// A tour leaves too much slack to show a fault in one leg.
    #[test]
    fn no_leg_of_the_table_is_above_the_real_one() {
        let (run, real) = (&Run::default(), &Gearbox::new(1, Rules::Contest));
        for (mission, width) in
            (0..12).filter_map(random_mission).zip([1, 5, 5, 10].into_iter().cycle())
        {
            let gaps = Gaps::measure(&mission, Corners::Cut, run).unwrap();
            let (stops, priced_by) = (0..gaps.stops(), &Gearbox::new(width, Rules::Contest));
            let table = Table::by_length(&gaps, priced_by);
            for from in stops.clone() {
                let mut seeds = Table::by_length(&gaps, real).seeds(from, &mission);
                for seed in &mut seeds {
                    let y = speeds().find(|&y| seed.lanes.at(y) != 0).unwrap();
                    seed.fuel =
                        real_worth(priced_by, Velocity { x: real.gears[seed.gear].slowest, y });
                }
                let touches = Touches::of(stops.clone().map(|stop| gaps.square(stop)), 1);
                let mut legs =
                    RealLegs { real, priced_by, touches, fuel: vec![1 << 40; stops.len()] };
                let mut flood = Flood::new(seeds, mission.cave(), real, run).unwrap();
                while !flood.is_over() {
                    flood.rise(&mut legs, run).unwrap();
                }
                let fall =
                    |to| i64::from(gaps.square(to).corner().y - gaps.square(from).corner().y);
                let real_cost = |to: usize| legs.fuel[to] * PIXELS_PER_FUEL + fall(to);
                for to in stops.clone().filter(|&to| to != from) {
                    assert!(table.cost_by_length(from, to) <= real_cost(to));
                }
                for leg in
                    (1..stops.len()).flat_map(|near| table.fly(from, near, &mission, run).unwrap())
                {
                    assert!(leg.cost <= real_cost(leg.to));
                }
            }
        }
    }
}
