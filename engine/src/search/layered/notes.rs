//! What a kernel puts aside for use after the search.
//!
//! Notes are bound into sheets, and only the sheets are indexed in RAM.

use super::Region;
use crate::memory::{Budget, PAGE_BYTES, Parcel, ParcelWriter};
use crate::{Cost, Halt};

/// A note's header fills a cache line, so that its bytes stay aligned for vectors.
const HEADER_BYTES: usize = 64;

/// The longest note.
pub const MAX_NOTE_BYTES: usize = PAGE_BYTES - HEADER_BYTES;

/// Notes of one layer, each a header of its region and length, and then its bytes.
pub(super) struct Sheet {
    pub cost: Cost,
    regions: (Region, Region),
    parcel: Parcel,
}

impl Sheet {
    pub fn any_on(
        &self,
        region: Region,
        test: &mut impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Halt> {
        if !(self.regions.0..=self.regions.1).contains(&region) {
            return Ok(false);
        }
        let sheet = self.parcel.pin()?;
        let mut rest = &sheet[..];
        while let Some((header, after)) = rest.split_first_chunk::<HEADER_BYTES>() {
            let [noted_region, len]: [u64; 2] = bytemuck::pod_read_unaligned(&header[..16]);
            if noted_region == region.0 && test(&after[..len as usize]) {
                return Ok(true);
            }
            rest = &after[(len as usize).next_multiple_of(HEADER_BYTES)..];
        }
        Ok(false)
    }
}

/// One worker's notes.
#[derive(Default)]
pub(super) struct Notebook {
    draft: Vec<u8>,
    regions: Option<(Region, Region)>,
    writer: ParcelWriter,
    pub sheets: Vec<Sheet>,
}

impl Notebook {
    pub fn add(
        &mut self,
        cost: Cost,
        region: Region,
        parts: &[&[u8]],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        // Small sheets waste little at the end of a page, and are quick to search.
        if self.draft.len() + HEADER_BYTES + len > PAGE_BYTES / 4 {
            self.finish_sheet(cost, budget)?;
        }
        let header: [u64; HEADER_BYTES / 8] = [region.0, len as u64, 0, 0, 0, 0, 0, 0];
        self.draft.extend_from_slice(bytemuck::bytes_of(&header));
        parts.iter().for_each(|part| self.draft.extend_from_slice(part));
        self.draft.resize(self.draft.len().next_multiple_of(HEADER_BYTES), 0);
        let (low, high) = self.regions.unwrap_or((region, region));
        self.regions = Some((low.min(region), high.max(region)));
        Ok(())
    }

    pub fn finish_sheet(&mut self, cost: Cost, budget: &Budget) -> Result<(), Halt> {
        if let Some(regions) = self.regions.take() {
            self.sheets.push(Sheet {
                cost,
                regions,
                parcel: self.writer.write(&[&self.draft], budget)?,
            });
            self.draft.clear();
        }
        Ok(())
    }
}
