//! How much memory a plan needs, estimated from the map alone.

use engine::memory::PAGE_BYTES;
use engine::store::HashStore;

use super::improve::WINDOW_STATES;
use super::{Phase, Plan, Store};
use crate::space::{Distances, State, Wave};
use crate::world::Mission;

const MIB: u64 = 1 << 20;
/// Pages that must be in RAM for any search to move.
const LEAST_PAGES: u64 = 8 * MIB;
/// What a page costs in RAM even while it is spilled, with its place in a directory.
const INDEX_BYTES: u64 = 250;
/// The index of the frontier, for each square of its length.
const FRONT_BYTES: u64 = 40_000;
/// A tile covers 5.12 squares, and many lie partly in stone.
const SQUARES_A_TILE: u64 = 4;
const SQUARE_ARRAY_BYTES: u64 = 44_100 * 25 / 8;

/// Bytes of an engine's budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// What must stay in RAM. It is enough to work in.
    pub least: u64,
    /// What it takes to do without a spill file. It errs on the high side, most of all for proofs
    /// that prune.
    pub ample: u64,
}

impl Needs {
    /// The needs of `plan`'s hungriest phase. `--keep-going` may come to need more.
    pub fn of(mission: &Mission, plan: &Plan, threads: usize) -> Needs {
        let threads = threads as u64;
        let open = mission.cave().open_squares() as u64;
        let stops = mission.targets().len() as u64 + 1;
        let field = (Distances::bytes_in(mission.cave()) as u64).min(open * 512 + MIB);
        // Tours of random points are about this long, and a winding cave about a tenth of its area.
        let steps = (open * stops).isqrt().max((open / 10).min(20_000));
        let hashed = |states: usize| HashStore::<State>::bytes_for(states) as u64;
        let guide = stops.min(4) * field;
        let wave = threads * (Wave::THREAD_BYTES as u64 + 8 * PAGE_BYTES as u64) + 2 * MIB;
        let paged = |fixed: u64, pages: u64| Needs {
            least: fixed + LEAST_PAGES,
            ample: fixed + LEAST_PAGES + pages,
        };
        let beam = |width: u32| {
            let tiles = (u64::from(width) + 8).pow(2).min(open) * 4;
            paged(guide + wave + steps * 1_000, tiles * PAGE_BYTES as u64 + steps * 20_000)
        };
        let needs = |phase| match phase {
            Phase::Survey | Phase::BoundTour | Phase::EstimateOrder => {
                paged(field, threads * field.min(stops * MIB))
            }
            Phase::Rough => paged(guide + hashed(WINDOW_STATES).max(wave), 0),
            Phase::MeasureLegs | Phase::ChooseOrder { .. } => beam(1),
            Phase::Beam { width } | Phase::Tube { width } => beam(width),
            Phase::PackedTube { width } => {
                paged(steps * 100, open.min(60 * u64::from(width)) * SQUARE_ARRAY_BYTES)
            }
            Phase::Improve { window } => {
                let search = hashed(super::improve::states_for(plan, window));
                paged(search + steps * 100, (threads - 1) * search)
            }
            Phase::Prove => {
                let work = plan.proof_work().unwrap_or(0);
                let (bound, is_pruned) =
                    if plan.weights.step() > 0 { (stops * field, true) } else { (0, false) };
                let pages = match plan.store {
                    Store::Hash => {
                        return Needs {
                            least: bound + LEAST_PAGES,
                            ample: bound + work * hashed(30_000),
                        };
                    }
                    Store::Packed => work * SQUARE_ARRAY_BYTES / PAGE_BYTES as u64,
                    Store::Bits | Store::Auto if is_pruned => {
                        (work / SQUARES_A_TILE / 8).max(work.min(8_000) / SQUARES_A_TILE)
                    }
                    Store::Bits | Store::Auto => work / SQUARES_A_TILE * 5 / 4,
                };
                // Most sets of many targets are never reached, so they do not raise the least.
                let index = (pages >> stops.saturating_sub(4)) * INDEX_BYTES;
                paged(bound + wave + index + open.isqrt() * FRONT_BYTES, pages * PAGE_BYTES as u64)
            }
        };
        let table = stops * 1_000;
        plan.first_round().into_iter().map(needs).fold(Needs::default(), |all, phase| Needs {
            least: all.least.max(phase.least + table),
            ample: all.ample.max(phase.ample + table),
        })
    }
}
