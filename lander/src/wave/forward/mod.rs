//! The kernel that spreads the wave from the start.
//!
//! A state is marked as seen just before its move, in the tile that it leaves. Repeats are then
//! dropped before they are braked, shifted or sent, and only new states ever travel.

mod moves;

use engine::{Cost, Halt};

use super::exchange::Part;
use super::kernel::{Direction, TileVisit};
use super::motion::{CHANGES, Motion};
use super::scratch::Scratch;
use super::table::{Arrivals, Deadlines, Table};
use super::vectors::Vectors;
use super::{Pruning, Tile};
use crate::model::Course;
use crate::world::{Jets, MAX_SPEED};

pub struct Forward<'a>(pub Option<&'a Pruning>);

impl Direction for Forward<'_> {
    const KEPT_BYTES: usize = size_of::<Arrivals>();

    #[inline(always)]
    fn expand(&self, vectors: impl Vectors, mut work: TileVisit) -> Result<(), Halt> {
        let page = work.exchange.visit.table()?;
        let mut page = page.pin_mut()?;
        let (table, is_new) = Table::open(&mut page, work.exchange.tile, work.course.cave);
        if is_new {
            table.arrivals.first = work.exchange.visit.cost().try_into().unwrap_or(u32::MAX);
            table.deadlines =
                self.0.map_or(Deadlines::NONE, |pruning| pruning.deadlines(work.exchange.tile));
        }
        let Scratch { states, thrust, .. } = &mut *work.scratch;
        work.exchange.receive(vectors, table, [states, thrust])?;
        if self.0.is_some() {
            let open = table.deadlines.open_at(work.exchange.visit.cost());
            work.scratch.states.retain(|motion| open >> (motion.velocity().y + MAX_SPEED) & 1 != 0);
        }
        if work.course.ends_anywhere_at(work.exchange.tile.stage) {
            work.record_arrivals(&mut table.arrivals);
            work.scratch.states.drain().for_each(drop);
            work.exchange.visit.found_goal();
            return Ok(());
        }

        let step_cost = Cost::from(work.course.weights.step());
        if step_cost == 0 {
            // A state that touches a stop thus also coasts on at this stage. That is harmless, since
            // the real robot, which has made the touch, can only finish sooner.
            work.coast(vectors, table)?;
        }
        work.record_arrivals(&mut table.arrivals);
        work.touch_stops(vectors)?;
        work.look_for_end(vectors);
        work.fire_jets(vectors);
        if step_cost > 0 {
            work.step(vectors, table);
        }
        work.scratch.outgoing.send(&mut work.exchange, step_cost, Part::State)?;
        work.send_dearer_steps(vectors, table)
    }
}

impl TileVisit<'_, '_> {
    #[inline(always)]
    fn record_arrivals(&mut self, arrivals: &mut Arrivals) {
        let now = arrivals.promptness(self.exchange.visit.cost());
        for &motion in self.scratch.states.members() {
            arrivals.record(motion, now);
        }
    }

    #[inline(always)]
    fn look_for_end(&mut self, vectors: impl Vectors) {
        let (Course { end, stages, .. }, tile) = (self.course, self.exchange.tile);
        if let Some(end) = end.filter(|end| tile == Tile::holding(end.position, stages.done())) {
            let plane = self.scratch.states.get(Motion::of(end.velocity));
            if vectors.any(vectors.and(plane, tile.only(end.position))) {
                self.exchange.visit.found_goal();
            }
        }
    }

    /// Hands the states that touch an awaited stop to the stage that follows.
    #[inline(always)]
    fn touch_stops(&mut self, vectors: impl Vectors) -> Result<(), Halt> {
        let (stages, Scratch { states, spare, .. }) = (&self.course.stages, &mut *self.scratch);
        let tile = self.exchange.tile;
        for (stop, next) in stages.awaited(tile.stage) {
            let Some(touching) = tile.touching(stages.stops()[stop]) else { continue };
            let (motions, planes) = states.members_mut();
            for &motion in motions {
                let touched;
                (touched, planes[motion.index()]) = vectors.split(planes[motion.index()], touching);
                spare.push(vectors, motion, touched);
            }
            self.exchange.send_to_stage(next, (0, Part::State), spare.take())?;
        }
        Ok(())
    }

    /// Applies every jet setting to the states. Those that cost fuel wait for their layer.
    #[inline(always)]
    fn fire_jets(&mut self, vectors: impl Vectors) {
        let Scratch { states, thrust, fuelled, .. } = &mut *self.scratch;
        let (changes, weights) = (&*CHANGES, self.course.weights);
        let (fuel_is_free, has_coasted) = (weights.fuel() == 0, weights.step() == 0);
        for (motion, plane) in states.drain() {
            let after_jets = changes[motion.index()].after_jets;
            if fuel_is_free {
                for after in after_jets {
                    thrust.add(vectors, after, plane);
                }
                continue;
            }
            for (after, jets) in after_jets.into_iter().zip(Jets::USEFUL) {
                match jets.fuel() {
                    0 if has_coasted => {}
                    0 => thrust.add(vectors, after, plane),
                    fuel => fuelled[fuel as usize - 1].add(vectors, after, plane),
                }
            }
        }
    }

    /// Sends the steps that cost more than coasting, less those that can be made for less.
    #[inline(always)]
    fn send_dearer_steps(&mut self, vectors: impl Vectors, table: &Table) -> Result<(), Halt> {
        let Course { weights, stages, .. } = self.course;
        let (Scratch { hit, fuelled, spare, outgoing, .. }, exchange) =
            (&mut *self.scratch, &mut self.exchange);
        if stages.landing() == Some(exchange.tile.stage) {
            for (motion, plane) in hit.drain() {
                spare.push(vectors, motion, plane);
            }
            let when = ((weights.step() + weights.wall()).into(), Part::State);
            exchange.send_to_stage(stages.done(), when, spare.take())?;
        }
        let [one_jet, two_jets] = fuelled;
        // Two jets go first, while `one_jet` still says which of their moves are cheaper.
        if !two_jets.is_empty() {
            for (motion, plane) in two_jets.drain() {
                let plane =
                    table.unseen(vectors, motion, vectors.minus(plane, one_jet.get(motion)));
                outgoing.hold(vectors, exchange, motion, plane, motion.velocity());
            }
            outgoing.send_held(exchange, (2 * weights.fuel()).into(), Part::Thrust)?;
        }
        let dearer = [(hit, weights.wall()), (one_jet, weights.fuel())];
        for (set, cost) in dearer.into_iter().filter(|(set, _)| !set.is_empty()) {
            for (motion, plane) in set.drain() {
                let plane = table.unseen(vectors, motion, plane);
                outgoing.hold(vectors, exchange, motion, plane, motion.velocity());
            }
            outgoing.send_held(exchange, cost.into(), Part::Thrust)?;
        }
        Ok(())
    }
}
