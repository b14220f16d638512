//! The span of a scan: its longest chain of sweeps that each need the one before.

use std::time::Duration;

use super::agenda::{Agenda, Assignment};
use super::rooms::Block;

impl Agenda {
    /// The longest chain that ends in this room, or in one that feeds it. The first sweep of a stage
    /// has neither, and comes after the longest of all.
    pub fn chain_before(&self, &Assignment { room, heading, .. }: &Assignment) -> Duration {
        let chains = |block| self.tables.get(&block).map(|table| table.chains).unwrap_or_default();
        let feeder = |block: Block| Block { strip: block.strip - heading.sign(), ..block };
        let fed = room.blocks().map(|block| chains(feeder(block))[heading as usize]);
        let longest = room.blocks().flat_map(chains).chain(fed).max();
        longest.filter(|chain| !chain.is_zero()).unwrap_or(self.longest_chain)
    }

    /// Learns of a `chain` that ends with this sweep.
    pub fn end_chain(&mut self, &Assignment { room, heading, .. }: &Assignment, chain: Duration) {
        for block in room.blocks() {
            self.tables.entry(block).and_modify(|table| table.chains[heading as usize] = chain);
        }
        self.longest_chain = self.longest_chain.max(chain);
    }
}
