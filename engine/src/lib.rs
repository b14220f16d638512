//! Optimal state-space search inside a memory budget.
//!
//! Describe a [`Problem`], or make one [`from_fn`], and ask a [`Search`] of it: [`Search::astar`] uses
//! every core and spills at the cap. Each search works inside a [`Run`], which holds the budget, the
//! threads and the means to stop, and ends in an [`Outcome`].
//!
//! For states that can be numbered, there are a packed [`store`], [`two_bit`] and [`layered`].
//! Where no exact search is affordable, [`improve`] makes any path cheaper, and [`tour`] orders stops.
//! [`anytime`] chains any of these into a job that can be stopped and resumed.

pub mod anytime;
mod deadline;
mod effort;
mod hashing;
mod improve;
pub mod memory;
mod outcome;
mod pattern_database;
mod problem;
mod run;
mod search;
pub mod snapshot;
pub mod system;
pub mod team;
pub mod tour;
mod trace;
pub mod two_bit;

pub use effort::Effort;
pub use improve::{Estimate, Improvable, Passes, Shortcut, Windows, improve, improve_by};
pub use outcome::{Halt, Outcome, Path};
pub use pattern_database::{Abstraction, PatternDatabase};
pub use problem::{Cost, DEAD_END, Link, Linked, Numbered, Problem};
pub use run::{Progress, Run};
pub use search::all_cheapest::{CheapestPaths, Count};
pub use search::astar::{Storable, partitioned_search, partitioned_search_cheaper_than};
pub use search::best_first::{best_first, solve};
pub use search::bidirectional::Reversible;
pub use search::builder::Search;
pub use search::from_fn::{FromFn, Successor, from_fn};
pub use search::ida_star::in_place::{InPlace, Step};
pub use search::moves::Named;
pub use search::{layered, store};
pub use snapshot::Resumable;
pub use trace::Trace;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
