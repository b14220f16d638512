//! Breadth-first search of a [`Numbered`] space at two bits a state, on all threads.
//!
//! [`layer_sizes`] counts the states at each depth. A [`DistanceField`] also keeps every depth
//! modulo 3, which gives shortest paths where moves can be undone. Every move must cost 1. Goals
//! and the remaining cost play no part.
//!
//! The search is a kernel of [`layered`](crate::layered). Each range of 131,072 numbers has one
//! page, so dense numbers take the least memory. Successors in other ranges are sent at 2 bytes
//! each and marked in batches, so a search that spills does not fault at random. It is fastest
//! when most moves change only the low bits of a number.
//!
//! ```
//! use engine::two_bit::{DistanceField, layer_sizes};
//! use engine::{Cost, Numbered, Problem, Run};
//!
//! /// Four switches, flipped one at a time.
//! struct Switches;
//!
//! impl Problem for Switches {
//!     type State = u64;
//!     fn start(&self) -> u64 { 0 }
//!     fn is_goal(&self, _: &u64) -> bool { false }
//!     fn successors(&self, on: &u64, mut visit: impl FnMut(u64, Cost)) {
//!         (0..4).for_each(|switch| visit(on ^ 1 << switch, 1));
//!     }
//! }
//!
//! impl Numbered for Switches {
//!     fn number(&self, on: &u64) -> u64 { *on }
//!     fn state(&self, number: u64) -> u64 { number }
//! }
//!
//! let run = Run::default();
//! assert_eq!(layer_sizes(&Switches, &run)?, [1, 4, 6, 4, 1]);
//! let field = DistanceField::new(Switches, [0], &run)?;
//! assert_eq!(field.path_from(&0b101)?.unwrap().states, [0b101, 0b100, 0]);
//! # Ok::<(), engine::Halt>(())
//! ```

mod depths;
mod field;
mod kernel;
mod marks;
mod outgoing;
mod place;
mod rounds;

pub use self::field::DistanceField;
use self::place::Place;
use crate::{Halt, Numbered, Run};

/// The number of states at depth 0, 1, 2 and so on from `problem`'s start.
///
/// Moves need not be reversible.
pub fn layer_sizes<P: Numbered + Sync>(problem: &P, run: &Run) -> Result<Vec<u64>, Halt> {
    kernel::search(problem, &[Place::of(problem, &problem.start())?], None, run)
}
