//! The three passes that make a flight.

use std::io::{Read, Write};

use engine::layered::{Bounded, Filter, Goal, Layers};
use engine::{Halt, Outcome, Resumable, Run, team};

use super::backward::Backward;
use super::exchange::Part;
use super::forward::Forward;
use super::kernel::{Direction, WaveKernel};
use super::motion::Motion;
use super::plane::Plane;
use super::routes::{Heading, Routes};
use super::scratch::Scratch;
use super::sets::Planes;
use super::walk::walk;
use super::{Pruning, Tile, VectorForm};
use crate::model::{Course, Stage};
use crate::world::{Jets, Robot, Weights};

/// A wave over one course.
pub struct Wave<'a> {
    course: &'a Course<'a>,
    vectors: VectorForm,
    layers: Layers,
}

impl<'a> Wave<'a> {
    /// The largest weight. Larger ones spread a plane's states over so many layers that little is
    /// left to do in parallel.
    pub const MAX_WEIGHT: u32 = 16;

    /// The memory that each thread needs.
    pub const THREAD_BYTES: usize = size_of::<Scratch>();

    /// Whether the wave can search with `weights`. If only wall hits had a cost, a single layer
    /// would hold nearly every state, and give no direction to the way back.
    pub fn takes(weights: Weights) -> bool {
        let per_step = weights.step().max(weights.fuel());
        per_step > 0 && per_step.max(weights.wall()) <= Self::MAX_WEIGHT
    }

    /// A wave at `course`'s start.
    pub fn new(course: &'a Course<'a>, vectors: VectorForm, run: &Run) -> Result<Wave<'a>, Halt> {
        Wave::on(Layers::new(run), course, vectors)
    }

    /// The same, but only this rank's part, if `run` has a team.
    pub fn dealt(course: &'a Course<'a>, vectors: VectorForm, run: &Run) -> Result<Wave<'a>, Halt> {
        Wave::on(
            Layers::dealt(run, |region, ranks| Tile::from(region).owner(ranks))?,
            course,
            vectors,
        )
    }

    fn on(
        mut layers: Layers,
        course: &'a Course<'a>,
        vectors: VectorForm,
    ) -> Result<Wave<'a>, Halt> {
        if !Wave::takes(course.weights) {
            return Err(Halt::Contract("the wave cannot take these weights"));
        }
        seed_one(&mut layers, course, course.start, Stage::FIRST)?;
        Ok(Wave { course, vectors, layers })
    }

    /// Finds the least cost of the course within the tiles that `filter` keeps.
    pub fn search(&mut self, filter: &mut (impl Filter + Send), run: &Run) -> Outcome<Goal> {
        self.layers.search(&self.kernel(Forward(None)), filter, run)
    }

    /// Finds the least cost of the course, if that is within `pruning`'s known cost.
    pub fn prove(&mut self, pruning: &Pruning, run: &Run) -> Outcome<Goal> {
        self.layers.search(&self.kernel(Forward(Some(pruning))), &mut pruning.filter(), run)
    }

    /// The jets of a flight that costs no more than `goal`, the result of [`Wave::search`].
    pub fn jets_to(&mut self, goal: &Goal, run: &Run) -> Result<Vec<Jets>, Halt> {
        self.layers.gather_heads(Forward::KEPT_BYTES)?;
        let mut layers = Layers::new(run);
        let motions: Vec<Motion> = Motion::all().collect();
        let everything = Planes { planes: &vec![Plane::FULL; motions.len()], motions: &motions };
        for &region in &goal.regions {
            match self.course.end {
                Some(end) => seed_one(&mut layers, self.course, end, self.course.stages.done()),
                None => seed(&mut layers, self.course, region.into(), everything),
            }?;
        }
        let backward = Backward { forward: &self.layers, total: goal.cost };
        let remaining_cost = |region| backward.first_arrival(region);
        let mut filter = Bounded { limit: goal.cost, remaining_cost };
        let start = layers.search(&self.kernel(backward), &mut filter, run).into_result()?;
        let start = start.ok_or(Halt::Contract("the backward wave missed the start"))?;
        walk(self.course, &layers, start.cost, run)
    }

    fn kernel<D>(&self, direction: D) -> WaveKernel<'a, D> {
        WaveKernel { course: self.course, vectors: self.vectors, direction }
    }
}

impl Resumable for Wave<'_> {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.layers.save(writer)
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        self.layers.restore(reader).and_then(|()| self.validate())
    }
}

impl team::Part for Wave<'_> {
    fn restore_more(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        self.layers.restore_more(reader).and_then(|()| self.validate())
    }

    fn answer(&self, question: [u64; 3], writer: &mut dyn Write) -> Result<(), Halt> {
        self.layers.answer(question, writer)
    }
}

impl Wave<'_> {
    fn validate(&self) -> Result<(), Halt> {
        let Course { cave, stages, .. } = self.course;
        let is_tile = |region| {
            let tile = Tile::from(region);
            tile.stage <= stages.done() && cave.contains(tile.corner().square())
        };
        let is_batch = |part, bytes: &[u8]| part <= Part::Thrust as u8 && Planes::is_batch(bytes);
        self.layers.validate(&self.kernel(Forward(None)), is_tile, is_batch)
    }
}

fn seed_one(layers: &mut Layers, course: &Course, robot: Robot, stage: Stage) -> Result<(), Halt> {
    let tile = Tile::holding(robot.position, stage);
    let (planes, motions) = (&[tile.only(robot.position)], &[Motion::of(robot.velocity)]);
    seed(layers, course, tile, Planes { planes, motions })
}

fn seed(layers: &mut Layers, course: &Course, tile: Tile, states: Planes) -> Result<(), Halt> {
    let address = Routes::of(course).address(tile, Heading::default());
    states.batches().try_for_each(|parts| layers.seed(address, Part::State as u8, &parts))
}
