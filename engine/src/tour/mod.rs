//! Cheap round trips through every stop of a [`CostTable`]: the asymmetric travelling salesman.
//!
//! [`anneal`] finds the tours, and [`lower_bound`] says how much cheaper one could be. Their
//! results are the same on every platform. [`anneal_path`] and [`path_lower_bound`] do without the way back.
//!
//! ```
//! use engine::tour::{Annealing, CostTable, anneal, lower_bound};
//! use engine::{Cost, Run};
//!
//! /// Five stops on a ring road, where driving against the traffic costs triple.
//! struct RingRoad;
//!
//! impl CostTable for RingRoad {
//!     fn stops(&self) -> usize {
//!         5
//!     }
//!
//!     fn cost(&self, from: usize, to: usize) -> Cost {
//!         let ahead = (to + 5 - from) % 5;
//!         ahead.min(3 * (5 - ahead)) as Cost
//!     }
//! }
//!
//! let run = Run::default();
//! let tours = anneal(&RingRoad, &Annealing::default(), &run)?;
//! assert_eq!(tours[0].order, [0, 1, 2, 3, 4]);
//! assert_eq!(tours[0].cost, 5);
//! assert_eq!(lower_bound(&RingRoad, &run)?, 5);
//! # Ok::<(), engine::Halt>(())
//! ```

mod annealing;
mod ascent;
mod assignment;
mod bound;
mod chain;
mod dice;
mod existence;
mod moves;
mod neighbours;
mod one_tree;
mod path;
mod ring;
mod shortlist;
mod sparse;
mod table;

pub use annealing::{Annealing, anneal};
pub use bound::lower_bound;
pub use path::{anneal_path, path_lower_bound};
use table::SignedCost;
pub use table::{CostTable, Tour};
