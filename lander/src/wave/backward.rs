//! The kernel that runs the wave back from the goal, and logs every state that it reaches.
//!
//! It drops a plane if the forward wave first had that velocity in that tile too late to be there and
//! still finish at the known cost. That leaves a thin tube around the cheapest flights.

use engine::layered::{Layers, Region};
use engine::{Cost, DEAD_END, Halt};

use super::clearance::Clearance;
use super::exchange::Part;
use super::kernel::{Direction, TileVisit};
use super::motion::{Motion, ORIGINS};
use super::plane::Plane;
use super::scratch::Scratch;
use super::table::Table;
use super::tile::Tile;
use super::vectors::Vectors;
use crate::model::{Course, Stage, Walls};

#[derive(Clone, Copy)]
pub struct Backward<'a> {
    pub forward: &'a Layers,
    /// The cost at which the forward wave found the goal.
    pub total: Cost,
}

impl Backward<'_> {
    pub fn first_arrival(&self, region: Region) -> Result<Cost, Halt> {
        let mut first = 0_u32;
        let was_reached = self.forward.read_head(region, bytemuck::bytes_of_mut(&mut first))?;
        Ok(if was_reached { first.into() } else { DEAD_END })
    }
}

impl Direction for Backward<'_> {
    #[inline(always)]
    fn expand(&self, vectors: impl Vectors, mut work: TileVisit) -> Result<(), Halt> {
        let page = work.exchange.visit.table()?;
        let mut page = page.pin_mut()?;
        let (table, is_new) = Table::open(&mut page, work.exchange.tile, work.course.cave);
        if is_new {
            let arrivals = bytemuck::bytes_of_mut(&mut table.arrivals);
            self.forward.read_head(work.exchange.visit.region(), arrivals)?;
        }

        let Scratch { states, thrust, moves, .. } = &mut *work.scratch;
        work.exchange.receive(vectors, table, [states, thrust, moves])?;

        let step_cost = Cost::from(work.course.weights.step());
        loop {
            work.undo_walls(vectors, &table.clearance);
            work.undo_jets(vectors);
            work.settle(vectors, table, self.total)?;
            work.undo_touches(vectors, &table.clearance)?;
            work.undo_last_landing(vectors, &table.clearance)?;
            let Scratch { fresh, moves, outgoing, .. } = &mut *work.scratch;
            let fresh = fresh.take();
            if !work.course.ends_anywhere_at(work.exchange.tile.stage) {
                for (motion, plane) in fresh.iter() {
                    let stayed =
                        outgoing.shift(vectors, motion, plane, motion.velocity().reversed());
                    match step_cost {
                        0 => moves.add_if_any(vectors, motion, stayed),
                        _ => outgoing.stay(vectors, motion, stayed),
                    }
                }
            }
            if moves.is_empty() || outgoing.is_crowded() {
                outgoing.send(&mut work.exchange, step_cost, Part::Move)?;
            }
            if moves.is_empty() {
                return work.send_dearer_origins(vectors);
            }
        }
    }
}

/// The planes, after the jets, of the landings that end in `resting`.
#[inline(always)]
fn landings(
    vectors: impl Vectors,
    resting: Plane,
    ground: Plane,
    clearance: &Clearance,
) -> impl Iterator<Item = (Motion, Plane)> {
    let landed = vectors.and(resting, ground);
    let gentle = Motion::all().filter(|motion| motion.velocity().is_gentle());
    gentle.map(move |motion| (motion, vectors.minus(landed, clearance.clear_at(motion))))
}

impl TileVisit<'_, '_> {
    /// Finds the velocities that the jets may have given, for the walls to leave these moves.
    #[inline(always)]
    fn undo_walls(&mut self, vectors: impl Vectors, clearance: &Clearance) {
        let Scratch { moves, thrust, braking, hit, spare, .. } = &mut *self.scratch;
        let may_have_hit = clearance.is_near_stone() && self.course.walls == Walls::Brake;
        let open = clearance.clear_at(Motion::REST);
        let mut resting = Plane::EMPTY;
        for (motion, plane) in moves.drain() {
            let plane = vectors.and(plane, open);
            thrust.add_if_any(vectors, motion, plane);
            if motion == Motion::REST {
                resting = plane;
            }
            if may_have_hit {
                spare.push(vectors, motion, plane);
            }
        }
        let (origins, braked) =
            (&*ORIGINS, if self.course.weights.wall() == 0 { thrust } else { hit });
        if self.course.walls == Walls::Land && vectors.any(resting) {
            let ground = self.exchange.tile.supported(self.course.cave);
            for (motion, plane) in landings(vectors, resting, ground, clearance) {
                braked.add_if_any(vectors, motion, plane);
            }
        }
        while !spare.is_empty() {
            for (motion, plane) in spare.take().iter() {
                for &faster in &origins[motion.index()].doubled {
                    let blocked = vectors.minus(plane, clearance.clear_at(faster));
                    braking.add_if_any(vectors, faster, blocked);
                }
            }
            for (motion, plane) in braking.drain() {
                braked.add(vectors, motion, plane);
                spare.push(vectors, motion, plane);
            }
        }
    }

    #[inline(always)]
    fn undo_jets(&mut self, vectors: impl Vectors) {
        let Scratch { states, thrust, fuelled, .. } = &mut *self.scratch;
        let (origins, fuel_is_free) = (&*ORIGINS, self.course.weights.fuel() == 0);
        for (motion, plane) in thrust.drain() {
            for &(before, fuel) in &origins[motion.index()].before_jets {
                let is_free = fuel_is_free || fuel == 0;
                let set = if is_free { &mut *states } else { &mut fuelled[fuel as usize - 1] };
                set.add(vectors, before, plane);
            }
        }
    }

    /// Keeps and logs the states that are new, and that the forward wave may have had in time.
    #[inline(always)]
    fn settle(
        &mut self,
        vectors: impl Vectors,
        table: &mut Table,
        total: Cost,
    ) -> Result<(), Halt> {
        let Scratch { states, fresh, .. } = &mut *self.scratch;
        let in_time = table.arrivals.promptness(total - self.exchange.visit.cost());
        for (motion, plane) in states.drain() {
            if table.arrivals.may_have_come(motion, in_time) {
                let plane = table.see(vectors, motion, plane);
                fresh.push(vectors, motion, plane);
            }
        }
        let (start, tile) = (self.course.start, self.exchange.tile);
        if tile == Tile::holding(start.position, Stage::FIRST)
            && fresh.planes().contain(start, tile)
        {
            self.exchange.visit.found_goal();
        }
        fresh.planes().batches().try_for_each(|parts| self.exchange.visit.log(&parts))
    }

    /// Hands the fresh states that touch a stop to the stage before that touch as well.
    #[inline(always)]
    fn undo_touches(&mut self, vectors: impl Vectors, clearance: &Clearance) -> Result<(), Halt> {
        let (stages, Scratch { fresh, spare, .. }) = (&self.course.stages, &mut *self.scratch);
        let tile = self.exchange.tile;
        for (stop, earlier) in stages.leading_to(tile.stage) {
            let Some(touching) = tile.touching(stages.stops()[stop]) else { continue };
            // The goal's tiles start out full, stone and all.
            let touching = vectors.and(touching, clearance.clear_at(Motion::REST));
            for (motion, plane) in fresh.planes().iter() {
                spare.push(vectors, motion, vectors.and(plane, touching));
            }
            self.exchange.send_to_stage(earlier, (0, Part::State), spare.take())?;
        }
        Ok(())
    }

    /// Hands the robots at rest on the ground, when all is done, to the step that landed them.
    #[inline(always)]
    fn undo_last_landing(
        &mut self,
        vectors: impl Vectors,
        clearance: &Clearance,
    ) -> Result<(), Halt> {
        let (Course { stages, weights, cave, .. }, tile) = (self.course, self.exchange.tile);
        let Some(landing) = stages.landing().filter(|_| tile.stage == stages.done()) else {
            return Ok(());
        };
        let open = clearance.clear_at(Motion::REST);
        for (motion, plane) in landings(vectors, open, tile.supported(cave), clearance) {
            self.scratch.spare.push(vectors, motion, plane);
        }
        let when = ((weights.step() + weights.wall()).into(), Part::Thrust);
        self.exchange.send_to_stage(landing, when, self.scratch.spare.take())
    }

    /// Sends the steps that cost more than coasting.
    #[inline(always)]
    fn send_dearer_origins(&mut self, vectors: impl Vectors) -> Result<(), Halt> {
        let (weights, Scratch { hit, fuelled, outgoing, .. }) =
            (self.course.weights, &mut *self.scratch);
        let [one_jet, two_jets] = fuelled;
        let dearer = [
            (hit, weights.wall(), Part::Thrust),
            (one_jet, weights.fuel(), Part::State),
            (two_jets, 2 * weights.fuel(), Part::State),
        ];
        for (set, cost, part) in dearer.into_iter().filter(|(set, ..)| !set.is_empty()) {
            for (motion, plane) in set.drain() {
                outgoing.hold(vectors, &self.exchange, motion, plane, motion.velocity().reversed());
            }
            outgoing.send_held(&mut self.exchange, cost.into(), part)?;
        }
        Ok(())
    }
}
