//! What a kernel puts aside for use after the search.
//!
//! Notes are bound into sheets, and only the sheets are indexed in RAM. A sheet may span many
//! layers, so that the index of a deep search stays small.

use std::ops::RangeInclusive;

use super::Region;
use crate::memory::{Budget, PAGE_BYTES, Parcel, ParcelWriter, Reservation};
use crate::{Cost, Halt};

/// A note's header fills a cache line, so that its bytes stay aligned for vectors.
const HEADER_BYTES: usize = 64;

/// The longest note.
pub const MAX_NOTE_BYTES: usize = PAGE_BYTES - HEADER_BYTES;

/// What a run of notes is about. Each note is a header of its cost, region and length, and its bytes.
struct Span {
    costs: RangeInclusive<Cost>,
    regions: RangeInclusive<Region>,
}

/// One worker's notes, by rising cost.
pub(super) struct Notebook {
    sheets: Vec<(Span, Parcel)>,
    draft: Vec<u8>,
    draft_span: Option<Span>,
    writer: ParcelWriter,
    memory: Reservation,
}

impl Notebook {
    pub fn new(budget: &Budget) -> Notebook {
        let (sheets, draft, writer) = Default::default();
        Notebook { sheets, draft, draft_span: None, writer, memory: Reservation::empty(budget) }
    }

    pub fn is_empty(&self) -> bool {
        self.sheets.is_empty()
    }

    pub fn add(&mut self, cost: Cost, region: Region, parts: &[&[u8]]) -> Result<(), Halt> {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        if len > MAX_NOTE_BYTES {
            return Err(Halt::Contract("a note is larger than a page"));
        }
        // Small sheets waste little at the end of a page, and are quick to search.
        if self.draft.len() + HEADER_BYTES + len > PAGE_BYTES / 4 {
            self.finish_sheet()?;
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

    /// Puts the draft on a page, where its notes are aligned.
    pub fn finish_sheet(&mut self) -> Result<(), Halt> {
        if !self.draft.is_empty() {
            self.memory.cover(2 * size_of_val(&self.sheets[..]))?;
            let sheet = self.writer.write(&[&self.draft], self.memory.budget())?;
            self.sheets.extend(self.draft_span.take().map(|span| (span, sheet)));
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
        let earlier = self.sheets.partition_point(|(span, _)| *span.costs.end() < cost);
        let sheets =
            self.sheets[earlier..].iter().take_while(|(span, _)| span.costs.contains(&cost));
        for (_, sheet) in sheets.filter(|(span, _)| span.regions.contains(&region)) {
            let sheet = sheet.pin()?;
            let mut rest = &sheet[..];
            while let Some((header, after)) = rest.split_first_chunk::<HEADER_BYTES>() {
                let [noted_cost, noted_region, len]: [u64; 3] =
                    bytemuck::pod_read_unaligned(&header[..24]);
                if (noted_cost, noted_region) == (cost, region.0) && test(&after[..len as usize]) {
                    return Ok(true);
                }
                rest = &after[(len as usize).next_multiple_of(HEADER_BYTES)..];
            }
        }
        Ok(false)
    }
}
