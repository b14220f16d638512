//! Lower bounds on the fuel.
//!
//! | Bound | Knows | For |
//! | --- | --- | --- |
//! | [`by_farthest`], [`by_length`], [`between`] | how long the way is | any mission; windows |
//! | [`by_sets`] | an easier robot's whole flight | a few targets in a small cave |
//! | [`by_legs`] | its legs between near stops | more targets, and larger caves |

mod choice;
mod flood;
mod gears;
mod legs;
mod length;
mod sets;

pub use choice::Choice;
pub use flood::{Flood, Robots, Watcher};
pub use gears::Gearbox;
pub use legs::by_legs;
pub use length::{between, by_farthest, by_length, to_go};
pub use sets::by_sets;
