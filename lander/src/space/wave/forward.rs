//! The kernel that spreads the wave from the start.

use engine::layered::{Address, Kernel, Region, Visit};
use engine::{Cost, Halt};

use super::Setting;
use super::clearance::Clearance;
use super::motion::{CHANGES, Motion};
use super::post::{Phase, Post};
use super::routes::Routes;
use super::scratch::Scratch;
use super::table::{Arrivals, Table};
use super::vectors::{VectorWork, Vectors};
use crate::space::{Course, Walls};
use crate::world::Jets;

pub struct Forward<'a>(pub Setting<'a>);

impl Kernel for Forward<'_> {
    type Scratch = Box<Scratch>;
    const SCRATCH_BYTES: usize = size_of::<Scratch>();
    const KEPT_BYTES: usize = size_of::<Arrivals>();

    fn scratch(&self) -> Box<Scratch> {
        bytemuck::zeroed_box()
    }

    #[inline]
    fn region(&self, address: Address) -> Region {
        self.0.routes.locate(address).0.into()
    }

    fn needs_rising_ranks(&self) -> bool {
        self.0.routes == Routes::Swept
    }

    fn visit(&self, scratch: &mut Box<Scratch>, visit: &mut Visit) -> Result<(), Halt> {
        let Setting { course, routes, vectors } = self.0;
        vectors.run(Advance { course, scratch, post: Post::new(visit, routes) })
    }
}

/// One visit to a tile.
struct Advance<'a, 'b> {
    course: &'a Course<'a>,
    scratch: &'a mut Scratch,
    post: Post<'a, 'b>,
}

impl VectorWork for Advance<'_, '_> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(mut self, vectors: impl Vectors) -> Result<(), Halt> {
        self.post.receive(vectors, [&mut self.scratch.states, &mut self.scratch.thrust])?;
        let page = self.post.visit.table()?;
        let mut page = page.pin_mut()?;
        let (table, is_new) = Table::open(&mut page, self.post.tile, self.course.cave);
        if is_new {
            table.arrivals.first = self.post.visit.cost().try_into().unwrap_or(u32::MAX);
        }
        if self.post.tile.stage == self.course.stages.done() {
            self.settle(vectors, table);
            self.scratch.fresh.take();
            self.post.visit.found_goal();
            return Ok(());
        }

        let step_cost = Cost::from(self.course.weights.step());
        loop {
            self.settle(vectors, table);
            self.touch_stops(vectors)?;
            self.fire_jets(vectors);
            self.brake(vectors, &table.clearance);
            let Scratch { states, thrust, outgoing, .. } = &mut *self.scratch;
            for (motion, plane) in thrust.drain() {
                outgoing.shift(vectors, motion, plane, motion.velocity());
            }
            if step_cost == 0 {
                states.add_all(vectors, outgoing.take_own());
            }
            if states.is_empty() || outgoing.is_crowded() {
                outgoing.send(&mut self.post, step_cost, Phase::State)?;
            }
            if states.is_empty() {
                return self.send_dearer_steps(vectors);
            }
        }
    }
}

impl Advance<'_, '_> {
    /// Keeps the states that are new.
    #[inline(always)]
    fn settle(&mut self, vectors: impl Vectors, table: &mut Table) {
        let Scratch { states, fresh, .. } = &mut *self.scratch;
        let now = table.arrivals.promptness(self.post.visit.cost());
        for (motion, plane) in states.drain() {
            let plane = table.see(vectors, motion, plane);
            table.arrivals.record(motion, now);
            fresh.push(vectors, motion, plane);
        }
        let count = fresh.planes().planes.iter().map(|plane| u64::from(plane.count())).sum();
        self.post.visit.count_states(count);
    }

    /// Hands the fresh states that touch an awaited stop to the stage that follows.
    #[inline(always)]
    fn touch_stops(&mut self, vectors: impl Vectors) -> Result<(), Halt> {
        let (stages, Scratch { fresh, spare, .. }) = (&self.course.stages, &mut *self.scratch);
        for (stop, next) in stages.awaited(self.post.tile.stage) {
            let Some(touching) = self.post.tile.touching(stages.stops()[stop]) else { continue };
            for (motion, plane) in fresh.planes_mut() {
                let touched;
                (touched, *plane) = vectors.split(*plane, touching);
                spare.push(vectors, motion, touched);
            }
            self.post.send_to_stage(next, (0, Phase::State), spare.take())?;
        }
        Ok(())
    }

    /// Applies every jet setting to the fresh states. Those that cost fuel wait for their layer.
    #[inline(always)]
    fn fire_jets(&mut self, vectors: impl Vectors) {
        let Scratch { fresh, thrust, fuelled, .. } = &mut *self.scratch;
        let (changes, fuel_is_free) = (&*CHANGES, self.course.weights.fuel() == 0);
        for (motion, plane) in fresh.take().iter() {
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

    /// Halves the velocity of the planes that would end in stone, until they do not.
    #[inline(always)]
    fn brake(&mut self, vectors: impl Vectors, clearance: &Clearance) {
        if !clearance.is_near_stone() {
            return;
        }
        let Scratch { thrust, braking, hit, spare, .. } = &mut *self.scratch;
        let (motions, planes) = thrust.members_mut();
        for &motion in motions {
            let (clear, blocked) =
                vectors.split(planes[motion.index()], clearance.clear_at(motion));
            planes[motion.index()] = clear;
            spare.push(vectors, motion, blocked);
        }
        let is_last_landing = self.course.stages.landing() == Some(self.post.tile.stage);
        let braked = if self.course.weights.wall() == 0 && !is_last_landing { thrust } else { hit };
        if self.course.walls != Walls::Brake {
            let mut ground = None;
            for (motion, blocked) in spare.take().iter() {
                if self.course.walls == Walls::Land && motion.velocity().is_gentle() {
                    let ground =
                        *ground.get_or_insert_with(|| self.post.tile.supported(self.course.cave));
                    braked.add_if_any(vectors, Motion::REST, vectors.and(blocked, ground));
                }
            }
        }
        let changes = &*CHANGES;
        while !spare.is_empty() {
            for (motion, blocked) in spare.take().iter() {
                braking.add(vectors, changes[motion.index()].halved, blocked);
            }
            for (motion, plane) in braking.drain() {
                let (clear, blocked) = vectors.split(plane, clearance.clear_at(motion));
                braked.add_if_any(vectors, motion, clear);
                spare.push(vectors, motion, blocked);
            }
        }
    }

    /// Mails the steps that cost more than coasting.
    #[inline(always)]
    fn send_dearer_steps(&mut self, vectors: impl Vectors) -> Result<(), Halt> {
        let Course { weights, stages, .. } = self.course;
        let Scratch { hit, fuelled, outgoing, .. } = &mut *self.scratch;
        if !hit.is_empty() {
            for (motion, plane) in hit.drain() {
                outgoing.shift(vectors, motion, plane, motion.velocity());
            }
            let delay = (weights.step() + weights.wall()).into();
            if stages.landing() == Some(self.post.tile.stage) {
                self.post.send_to_stage(
                    stages.done(),
                    (delay, Phase::State),
                    outgoing.take_own(),
                )?;
            }
            outgoing.send(&mut self.post, delay, Phase::State)?;
        }
        for (set, jets) in fuelled.iter_mut().zip(1..).filter(|(set, _)| !set.is_empty()) {
            let when = (Cost::from(jets * weights.fuel()), Phase::Thrust);
            outgoing.defer(vectors, set, Motion::velocity, &mut self.post, when)?;
        }
        Ok(())
    }
}
