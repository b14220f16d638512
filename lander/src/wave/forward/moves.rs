//! The second half of a step: from the jets' thrust, past the walls, to the new positions.

use engine::Halt;

use crate::model::{Course, Walls};
use crate::wave::exchange::Part;
use crate::wave::kernel::TileVisit;
use crate::wave::motion::{CHANGES, Motion};
use crate::wave::plane::Plane;
use crate::wave::scratch::Scratch;
use crate::wave::sets::PlaneList;
use crate::wave::table::Table;
use crate::wave::vectors::Vectors;

impl TileVisit<'_, '_> {
    /// Makes one move with all the thrust, where steps have a cost.
    #[inline(always)]
    pub(super) fn step(&mut self, vectors: impl Vectors, table: &mut Table) {
        let Scratch { thrust, fresh, spare, .. } = &mut *self.scratch;
        for (motion, plane) in thrust.drain() {
            fresh.push(vectors, motion, settle(vectors, table, spare, motion, plane));
        }
        self.brake(vectors, table);
        let hits_are_free = self.hits_are_free();
        let Scratch { fresh, hit, outgoing, .. } = &mut *self.scratch;
        if hits_are_free {
            for (motion, plane) in hit.drain() {
                fresh.push(vectors, motion, table.see(vectors, motion, plane));
            }
        }
        let mut count = 0;
        for (motion, plane) in fresh.take().iter() {
            count += u64::from(plane.count());
            let stayed = outgoing.shift(vectors, motion, plane, motion.velocity());
            outgoing.stay(vectors, motion, stayed);
        }
        self.exchange.visit.count_states(count);
    }

    /// Follows the thrust and the states as far as they coast in the tile, where steps are free. All
    /// that they pass through join the states, so that the jets are fired once for the whole visit.
    #[inline(always)]
    pub(super) fn coast(&mut self, vectors: impl Vectors, table: &mut Table) -> Result<(), Halt> {
        let (changes, hits_are_free) = (&*CHANGES, self.hits_are_free());
        let Scratch { states, thrust, .. } = &mut *self.scratch;
        for &motion in states.members() {
            let [coasted, ..] = changes[motion.index()].after_jets;
            thrust.add(vectors, coasted, states.get(motion));
        }
        // Only a wall hit calls for another round.
        while !self.scratch.thrust.is_empty() {
            let Scratch { states, thrust, spare, outgoing, .. } = &mut *self.scratch;
            let mut count = 0;
            thrust.cascade(
                vectors,
                #[inline(always)]
                |motion, plane| {
                    // The table is cold, and the next move or the jets will need these.
                    for after in changes[motion.index()].after_jets {
                        table.prefetch(after);
                    }
                    let plane = settle(vectors, table, spare, motion, plane);
                    count += u64::from(plane.count());
                    let stayed = outgoing.shift(vectors, motion, plane, motion.velocity());
                    states.add_if_any(vectors, motion, stayed);
                    stayed
                },
            );
            self.exchange.visit.count_states(count);
            self.brake(vectors, table);
            let Scratch { thrust, hit, outgoing, .. } = &mut *self.scratch;
            if hits_are_free {
                for (motion, plane) in hit.drain() {
                    thrust.add_if_any(vectors, motion, table.unseen(vectors, motion, plane));
                }
            }
            if outgoing.is_crowded() {
                outgoing.send(&mut self.exchange, 0, Part::State)?;
            }
        }
        Ok(())
    }

    /// Whether a braked move is made in the same layer and at the same stage as a clear one.
    #[inline(always)]
    fn hits_are_free(&self) -> bool {
        self.course.weights.wall() == 0
            && self.course.stages.landing() != Some(self.exchange.tile.stage)
    }

    /// Halves the blocked moves in `spare` until they end clear of stone, as far as the rules allow.
    #[inline(always)]
    fn brake(&mut self, vectors: impl Vectors, table: &Table) {
        let Scratch { braking, hit, spare, .. } = &mut *self.scratch;
        let Course { walls, cave, .. } = self.course;
        if *walls != Walls::Brake {
            let mut ground = None;
            for (motion, blocked) in spare.take().iter() {
                if *walls == Walls::Land && motion.velocity().is_gentle() {
                    let ground = *ground.get_or_insert_with(|| self.exchange.tile.supported(cave));
                    hit.add_if_any(vectors, Motion::REST, vectors.and(blocked, ground));
                }
            }
        }
        let changes = &*CHANGES;
        while !spare.is_empty() {
            for (motion, blocked) in spare.take().iter() {
                braking.add(vectors, changes[motion.index()].halved, blocked);
            }
            for (motion, plane) in braking.drain() {
                let (clear, blocked) = vectors.split(plane, table.clearance.clear_at(motion));
                hit.add_if_any(vectors, motion, clear);
                // A robot at rest is never blocked, unless it comes from a damaged checkpoint.
                if motion != Motion::REST {
                    spare.push(vectors, motion, blocked);
                }
            }
        }
    }
}

/// Of the moves in `plane` that are new, returns those that end clear of stone, and lists the rest.
#[inline(always)]
fn settle(
    vectors: impl Vectors,
    table: &mut Table,
    blocked: &mut PlaneList,
    motion: Motion,
    plane: Plane,
) -> Plane {
    let plane = table.see(vectors, motion, plane);
    if !table.clearance.is_near_stone() {
        return plane;
    }
    let (clear, in_stone) = vectors.split(plane, table.clearance.clear_at(motion));
    blocked.push(vectors, motion, in_stone);
    clear
}
