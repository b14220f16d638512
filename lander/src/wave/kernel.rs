//! What the waves in both directions share as kernels.

use engine::Halt;
use engine::layered::{Address, Kernel, Region, Visit};

use super::exchange::Exchange;
use super::routes::Routes;
use super::scratch::Scratch;
use super::vectors::{VectorForm, VectorWork, Vectors};
use crate::model::Course;

/// A direction in which the wave runs.
pub trait Direction: Sync {
    /// What outlives a retired table.
    const KEPT_BYTES: usize = 0;

    /// Expands the states of one tile.
    fn expand(&self, vectors: impl Vectors, work: TileVisit) -> Result<(), Halt>;
}

pub struct TileVisit<'a, 'b> {
    pub course: &'a Course<'a>,
    pub scratch: &'a mut Scratch,
    pub exchange: Exchange<'a, 'b>,
}

pub struct WaveKernel<'a, D> {
    pub course: &'a Course<'a>,
    pub vectors: VectorForm,
    pub direction: D,
}

impl<D: Direction> Kernel for WaveKernel<'_, D> {
    type Scratch = Box<Scratch>;
    const SCRATCH_BYTES: usize = size_of::<Scratch>();
    const KEPT_BYTES: usize = D::KEPT_BYTES;

    fn scratch(&self) -> Box<Scratch> {
        bytemuck::zeroed_box()
    }

    #[inline]
    fn region(&self, address: Address) -> Region {
        Routes::of(self.course).locate(address).0.into()
    }

    fn needs_rising_ranks(&self) -> bool {
        Routes::of(self.course) == Routes::Swept
    }

    fn visit(&self, scratch: &mut Box<Scratch>, visit: &mut Visit) -> Result<(), Halt> {
        let exchange = Exchange::new(visit, Routes::of(self.course));
        self.vectors.run((&self.direction, TileVisit { course: self.course, scratch, exchange }))
    }
}

impl<D: Direction> VectorWork for (&D, TileVisit<'_, '_>) {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> Result<(), Halt> {
        self.0.expand(vectors, self.1)
    }
}
