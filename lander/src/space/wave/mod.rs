//! The wave: a search at one bit a state, 512 states to an instruction.
//!
//! For one velocity, the positions in a [`Tile`] are a bitmap, called a plane. Firing the jets ORs a
//! plane into those of other velocities. A wall hit is an AND with the stone, which hands what is
//! blocked to the halved velocity. A move is a shift.
//!
//! One bit does not tell the way back, so a flight takes three passes. `forward` finds the least
//! cost, and remembers only when each velocity first came to each tile. Guided by that, `backward`
//! finds the exact cost to go of the few states near the cheapest flights. `walk` follows those.

mod backward;
mod clearance;
mod forward;
mod motion;
mod plane;
mod post;
mod routes;
mod scratch;
mod sets;
mod table;
mod tile;
mod vectors;
mod walk;

use std::io::{Read, Write};

use engine::layered::{Filter, Goal, Layers};
use engine::{Halt, Outcome, Resumable, Run};

use self::backward::Backward;
use self::forward::Forward;
use self::motion::Motion;
use self::plane::Plane;
pub use self::plane::ROWS as TILE_ROWS;
use self::post::Phase;
use self::routes::{Heading, Routes};
use self::sets::Planes;
pub(super) use self::table::Deadlines;
pub use self::tile::Tile;
pub use self::vectors::VectorForm;
use super::{Course, Proof, Stage};
use crate::world::{Jets, Weights};

/// A wave over one course.
pub struct Wave<'a> {
    setting: Setting<'a>,
    layers: Layers,
}

/// What both kernels need to know.
#[derive(Clone, Copy)]
struct Setting<'a> {
    course: &'a Course<'a>,
    routes: Routes,
    vectors: VectorForm,
}

impl<'a> Wave<'a> {
    /// The largest weight. Larger ones spread a plane's states over so many layers that little is
    /// left to do in parallel.
    pub const MAX_WEIGHT: u32 = 16;

    /// The memory that each thread needs.
    pub const THREAD_BYTES: usize = size_of::<scratch::Scratch>();

    /// Whether the wave can search with `weights`. If only wall hits had a cost, a single layer
    /// would hold nearly every state, and give no direction to the way back.
    pub fn takes(weights: Weights) -> bool {
        let per_step = weights.step().max(weights.fuel());
        per_step > 0 && per_step.max(weights.wall()) <= Self::MAX_WEIGHT
    }

    /// A wave at `course`'s start.
    pub fn new(course: &'a Course<'a>, vectors: VectorForm, run: &Run) -> Result<Wave<'a>, Halt> {
        if !Wave::takes(course.weights) {
            return Err(Halt::Contract("the wave cannot take these weights"));
        }
        let routes = if course.weights.step() == 0 { Routes::Swept } else { Routes::Plain };
        let setting = Setting { course, routes, vectors };
        let mut layers = Layers::new(run);
        let tile = Tile::holding(course.start.position, Stage::FIRST);
        let (planes, motions) =
            ([tile.only(course.start.position)], [Motion::of(course.start.velocity)]);
        setting.seed(&mut layers, tile, Planes { planes: &planes, motions: &motions })?;
        Ok(Wave { setting, layers })
    }

    /// Finds the least cost of the course within the tiles that `filter` keeps.
    pub fn search(&mut self, filter: &mut (impl Filter + Send), run: &Run) -> Outcome<Goal> {
        self.layers.search(&Forward { setting: self.setting, proof: None }, filter, run)
    }

    /// Finds the least cost of the course, if that is within `proof`'s known cost.
    pub fn prove(&mut self, mut proof: &Proof, run: &Run) -> Outcome<Goal> {
        let kernel = Forward { setting: self.setting, proof: Some(proof) };
        match self.layers.search(&kernel, &mut proof, run) {
            // What a proof drops is no cheaper than the known flight.
            Outcome::Stopped { reason, .. } => {
                Outcome::Stopped { reason, lower_bound: self.layers.cost() }
            }
            outcome => outcome,
        }
    }

    /// The jets of a flight that costs no more than `goal`, the result of [`Wave::search`].
    pub fn jets_to(&self, goal: &Goal, run: &Run) -> Result<Vec<Jets>, Halt> {
        let mut layers = Layers::new(run);
        let motions: Vec<Motion> = Motion::all().collect();
        let everything = Planes { planes: &vec![Plane::FULL; motions.len()], motions: &motions };
        for &region in &goal.regions {
            self.setting.seed(&mut layers, region.into(), everything)?;
        }
        let kernel = Backward { setting: self.setting, forward: &self.layers, total: goal.cost };
        let mut filter = kernel;
        let start = layers.search(&kernel, &mut filter, run).into_result()?;
        let start = start.ok_or(Halt::Contract("the backward wave missed the start"))?;
        walk::walk(self.setting.course, &layers, start.cost, run)
    }
}

impl Resumable for Wave<'_> {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.layers.save(writer)
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        self.layers.restore(reader)?;
        let Course { cave, stages, .. } = self.setting.course;
        let is_tile = |region| {
            let tile = Tile::from(region);
            tile.stage <= stages.done() && cave.contains(tile.corner().square())
        };
        let is_parcel =
            |phase, bytes: &[u8]| phase <= Phase::Thrust as u8 && Planes::is_parcel(bytes);
        let kernel = Forward { setting: self.setting, proof: None };
        let is_sound = self.layers.is_sound(&kernel, is_tile, is_parcel)?;
        is_sound.then_some(()).ok_or(Halt::Io("the saved search is damaged".into()))
    }
}

impl Setting<'_> {
    fn seed(&self, layers: &mut Layers, tile: Tile, states: Planes) -> Result<(), Halt> {
        let address = self.routes.address(tile, Heading::default());
        states.parcels().try_for_each(|parts| layers.seed(address, Phase::State as u8, &parts))
    }
}
