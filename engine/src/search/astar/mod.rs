//! A* on all threads, with states that spill.
//!
//! The search goes in *rounds*. Each takes the least bucket of the open list, deals its records to
//! 64 shards by their digests, drops those that a shard's closed list beats, and expands the others.
//! A round is a set, and ties within it go to the least digest, so no order of work shows in the path.
//!
//! | File | Job |
//! | --- | --- |
//! | `encoding`, `record` | states, and ways to them, as bytes |
//! | `pile`, `open` | the open list |
//! | `closed` | a shard of the closed list: a hash table, and a sorted log behind a Bloom filter once that is full |
//! | `schedule` | which states share a round |
//! | `allowance` | how the budget is shared out |
//! | `worker`, `rounds` | the loop |
//! | `way_back`, `saving` | the path, and the checkpoint |

mod allowance;
mod closed;
mod encoding;
mod open;
mod pile;
mod record;
mod rounds;
mod saving;
mod schedule;
mod search;
mod way_back;
mod worker;

pub(crate) use encoding::{Encoding, Serialized};
pub(crate) use search::Begun;
pub use search::{Storable, partitioned_search, partitioned_search_cheaper_than};
