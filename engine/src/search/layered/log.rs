//! What a kernel puts aside for use after the search.
//!
//! Entries are joined into segments, and only those are indexed in RAM. A segment may span many
//! layers, so that the index of a deep search stays small.

use std::ops::RangeInclusive;

use super::Region;
use crate::memory::{Block, BlockWriter, Budget, PAGE_BYTES, Reservation};
use crate::{Cost, Halt};

/// An entry's cost, region and length fill a cache line, so that its bytes stay aligned for vectors.
const HEADER_BYTES: usize = 64;

/// The longest entry.
pub const MAX_LOG_BYTES: usize = PAGE_BYTES - HEADER_BYTES;

/// The costs and the regions that a segment's entries lie within.
struct Span {
    costs: RangeInclusive<Cost>,
    regions: RangeInclusive<Region>,
}

/// One worker's entries, by rising cost.
pub(super) struct Log {
    segments: Vec<(Span, Block)>,
    draft: Vec<u8>,
    draft_span: Option<Span>,
    writer: BlockWriter,
    memory: Reservation,
}

impl Log {
    pub fn new(budget: &Budget) -> Log {
        let (segments, draft, writer) = Default::default();
        Log { segments, draft, draft_span: None, writer, memory: Reservation::empty(budget) }
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub fn add(&mut self, cost: Cost, region: Region, parts: &[&[u8]]) -> Result<(), Halt> {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        if len > MAX_LOG_BYTES {
            return Err(Halt::Contract("a log entry is larger than a page"));
        }
        // Small segments waste little at the end of a page, and are quick to search.
        if self.draft.len() + HEADER_BYTES + len > PAGE_BYTES / 4 {
            self.finish_segment()?;
        }
        let header: [u64; HEADER_BYTES / 8] = [cost, region.0, len as u64, 0, 0, 0, 0, 0];
        self.draft.extend_from_slice(bytemuck::bytes_of(&header));
        parts.iter().for_each(|part| self.draft.extend_from_slice(part));
        self.draft.resize(self.draft.len().next_multiple_of(HEADER_BYTES), 0);
        let span =
            self.draft_span.get_or_insert(Span { costs: cost..=cost, regions: region..=region });
        span.costs = *span.costs.start()..=cost;
        span.regions = region.min(*span.regions.start())..=region.max(*span.regions.end());
        Ok(())
    }

    /// Puts the draft on a page, where its entries are aligned.
    pub fn finish_segment(&mut self) -> Result<(), Halt> {
        if !self.draft.is_empty() {
            self.memory.cover(2 * size_of_val(&self.segments[..]))?;
            let segment = self.writer.write(&[&self.draft], self.memory.budget())?;
            self.segments.extend(self.draft_span.take().map(|span| (span, segment)));
            self.draft.clear();
        }
        Ok(())
    }

    pub fn any_on(
        &self,
        region: Region,
        cost: Cost,
        test: &mut impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Halt> {
        let earlier = self.segments.partition_point(|(span, _)| *span.costs.end() < cost);
        let segments =
            self.segments[earlier..].iter().take_while(|(span, _)| span.costs.contains(&cost));
        for (_, segment) in segments.filter(|(span, _)| span.regions.contains(&region)) {
            let segment = segment.pin()?;
            let mut rest = &segment[..];
            while let Some((header, after)) = rest.split_first_chunk::<HEADER_BYTES>() {
                let [at, place, len]: [u64; 3] = bytemuck::pod_read_unaligned(&header[..24]);
                if (at, Region(place)) == (cost, region) && test(&after[..len as usize]) {
                    return Ok(true);
                }
                rest = &after[(len as usize).next_multiple_of(HEADER_BYTES)..];
            }
        }
        Ok(false)
    }
}
