//! The kernel that spreads the wave from the start.
//!
//! A state is marked as seen just before its move, in the tile that it leaves. Repeats are then
//! dropped before they are braked, shifted or mailed, and only new states ever travel.

use engine::layered::{Address, Kernel, Region, Visit};
use engine::{Cost, Halt};

use super::Setting;
use super::motion::{CHANGES, Motion};
use super::post::{Phase, Post};
use super::routes::Routes;
use super::scratch::Scratch;
use super::table::{Arrivals, Deadlines, Table};
use super::vectors::{VectorWork, Vectors};
use crate::space::{Course, Proof, Walls};
use crate::world::{Jets, MAX_SPEED};

pub struct Forward<'a> {
    pub setting: Setting<'a>,
    pub proof: Option<&'a Proof>,
}

impl Kernel for Forward<'_> {
    type Scratch = Box<Scratch>;
    const SCRATCH_BYTES: usize = size_of::<Scratch>();
    const KEPT_BYTES: usize = size_of::<Arrivals>();

    fn scratch(&self) -> Box<Scratch> {
        bytemuck::zeroed_box()
    }

    #[inline]
    fn region(&self, address: Address) -> Region {
        self.setting.routes.locate(address).0.into()
    }

    fn needs_rising_ranks(&self) -> bool {
        self.setting.routes == Routes::Swept
    }

    fn visit(&self, scratch: &mut Box<Scratch>, visit: &mut Visit) -> Result<(), Halt> {
        let Setting { course, routes, vectors } = self.setting;
        vectors.run(Advance { course, proof: self.proof, scratch, post: Post::new(visit, routes) })
    }
}

/// One visit to a tile.
struct Advance<'a, 'b> {
    course: &'a Course<'a>,
    proof: Option<&'a Proof>,
    scratch: &'a mut Scratch,
    post: Post<'a, 'b>,
}

impl VectorWork for Advance<'_, '_> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(mut self, vectors: impl Vectors) -> Result<(), Halt> {
        let page = self.post.visit.table()?;
        let mut page = page.pin_mut()?;
        let (table, is_new) = Table::open(&mut page, self.post.tile, self.course.cave);
        if is_new {
            table.arrivals.first = self.post.visit.cost().try_into().unwrap_or(u32::MAX);
            table.deadlines =
                self.proof.map_or(Deadlines::NONE, |proof| proof.deadlines(self.post.tile));
        }
        self.post.receive(vectors, table, [&mut self.scratch.states, &mut self.scratch.thrust])?;
        self.drop_late(&table.deadlines);
        if self.post.tile.stage == self.course.stages.done() {
            self.record_arrivals(&mut table.arrivals);
            self.scratch.states.drain().for_each(drop);
            self.post.visit.found_goal();
            return Ok(());
        }

        let step_cost = Cost::from(self.course.weights.step());
        loop {
            self.record_arrivals(&mut table.arrivals);
            self.touch_stops(vectors)?;
            self.fire_jets(vectors);
            self.settle(vectors, table);
            self.brake(vectors, table);
            let Scratch { states, fresh, outgoing, .. } = &mut *self.scratch;
            let count = fresh.planes().planes.iter().map(|plane| u64::from(plane.count())).sum();
            self.post.visit.count_states(count);
            for (motion, plane) in fresh.take().iter() {
                outgoing.shift(vectors, motion, plane, motion.velocity());
            }
            if step_cost == 0 {
                states.add_all(vectors, outgoing.take_own());
            }
            if states.is_empty() || outgoing.is_crowded() {
                outgoing.send(&mut self.post, step_cost, Phase::State)?;
            }
            if states.is_empty() {
                return self.send_dearer_steps(vectors, table);
            }
        }
    }
}

impl Advance<'_, '_> {
    /// Drops the states whose vertical speed can no longer finish at a proof's known cost.
    #[inline(always)]
    fn drop_late(&mut self, deadlines: &Deadlines) {
        if self.proof.is_some() {
            let open = deadlines.open_at(self.post.visit.cost());
            self.scratch.states.retain(|motion| open >> (motion.velocity().y + MAX_SPEED) & 1 != 0);
        }
    }

    #[inline(always)]
    fn record_arrivals(&mut self, arrivals: &mut Arrivals) {
        let now = arrivals.promptness(self.post.visit.cost());
        for &motion in self.scratch.states.members() {
            arrivals.record(motion, now);
        }
    }

    /// Hands the states that touch an awaited stop to the stage that follows.
    #[inline(always)]
    fn touch_stops(&mut self, vectors: impl Vectors) -> Result<(), Halt> {
        let (stages, Scratch { states, spare, .. }) = (&self.course.stages, &mut *self.scratch);
        for (stop, next) in stages.awaited(self.post.tile.stage) {
            let Some(touching) = self.post.tile.touching(stages.stops()[stop]) else { continue };
            let (motions, planes) = states.members_mut();
            for &motion in motions {
                let touched;
                (touched, planes[motion.index()]) = vectors.split(planes[motion.index()], touching);
                spare.push(vectors, motion, touched);
            }
            self.post.send_to_stage(next, (0, Phase::State), spare.take())?;
        }
        Ok(())
    }

    /// Applies every jet setting to the states. Those that cost fuel wait for their layer.
    #[inline(always)]
    fn fire_jets(&mut self, vectors: impl Vectors) {
        let Scratch { states, thrust, fuelled, .. } = &mut *self.scratch;
        let (changes, fuel_is_free) = (&*CHANGES, self.course.weights.fuel() == 0);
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
                    0 => thrust.add(vectors, after, plane),
                    fuel => fuelled[fuel as usize - 1].add(vectors, after, plane),
                }
            }
        }
    }

    /// Keeps the moves that are new: as fresh if they end clear of stone, and otherwise as spare.
    #[inline(always)]
    fn settle(&mut self, vectors: impl Vectors, table: &mut Table) {
        let Scratch { thrust, fresh, spare, .. } = &mut *self.scratch;
        let is_near_stone = table.clearance.is_near_stone();
        for (motion, plane) in thrust.drain() {
            let mut plane = table.see(vectors, motion, plane);
            if is_near_stone {
                let blocked;
                (plane, blocked) = vectors.split(plane, table.clearance.clear_at(motion));
                spare.push(vectors, motion, blocked);
            }
            fresh.push(vectors, motion, plane);
        }
    }

    /// Halves the spare moves until they end clear of stone, as far as the rules allow.
    #[inline(always)]
    fn brake(&mut self, vectors: impl Vectors, table: &mut Table) {
        let Scratch { fresh, braking, hit, spare, .. } = &mut *self.scratch;
        let (Course { walls, weights, stages, cave, .. }, tile) = (self.course, self.post.tile);
        if *walls != Walls::Brake {
            let mut ground = None;
            for (motion, blocked) in spare.take().iter() {
                if *walls == Walls::Land && motion.velocity().is_gentle() {
                    let ground = *ground.get_or_insert_with(|| tile.supported(cave));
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
                spare.push(vectors, motion, blocked);
            }
        }
        if weights.wall() == 0 && stages.landing() != Some(tile.stage) {
            for (motion, plane) in hit.drain() {
                fresh.push(vectors, motion, table.see(vectors, motion, plane));
            }
        }
    }

    /// Mails the steps that cost more than coasting, less those that have been made for less.
    #[inline(always)]
    fn send_dearer_steps(&mut self, vectors: impl Vectors, table: &Table) -> Result<(), Halt> {
        let Course { weights, stages, .. } = self.course;
        if stages.landing() == Some(self.post.tile.stage) {
            let Scratch { hit, spare, .. } = &mut *self.scratch;
            for (motion, plane) in hit.drain() {
                spare.push(vectors, motion, plane);
            }
            let when = ((weights.step() + weights.wall()).into(), Phase::State);
            self.post.send_to_stage(stages.done(), when, spare.take())?;
        }
        let Scratch { hit, fuelled, outgoing, .. } = &mut *self.scratch;
        let [one_jet, two_jets] = fuelled;
        let dearer =
            [(hit, weights.wall()), (one_jet, weights.fuel()), (two_jets, 2 * weights.fuel())];
        for (set, cost) in dearer.into_iter().filter(|(set, _)| !set.is_empty()) {
            for (motion, plane) in set.drain() {
                outgoing.hold(
                    vectors,
                    &self.post,
                    motion,
                    table.unseen(vectors, motion, plane),
                    motion.velocity(),
                );
            }
            outgoing.send_held(&mut self.post, cost.into(), Phase::Thrust)?;
        }
        Ok(())
    }
}
