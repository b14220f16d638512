//! Each state's depth modulo 3, in pages of its own.

use rustc_hash::FxHashMap;

use super::marks::value_at;
use super::place::Place;
use crate::layered::Region;
use crate::memory::{Budget, Page, Reservation, map_bytes};
use crate::{Cost, Halt};

pub(super) struct Depths {
    pages: FxHashMap<Region, Page>,
    memory: Reservation,
}

impl Depths {
    pub fn new(budget: &Budget) -> Depths {
        Depths { pages: FxHashMap::default(), memory: Reservation::empty(budget) }
    }

    /// The two bits that stand for `depth`. Zero is left for the states never reached.
    pub fn encode(depth: Cost) -> u64 {
        1 + depth % 3
    }

    pub fn get_or_make(&mut self, region: Region) -> Result<Page, Halt> {
        if let Some(page) = self.pages.get(&region) {
            return Ok(page.clone());
        }
        self.memory.cover(map_bytes::<Region, Page>(self.pages.len() + 1))?;
        let page = Page::zeroed(self.memory.budget())?;
        self.pages.insert(region, page.clone());
        Ok(page)
    }

    /// The depth modulo 3, if the state was reached.
    #[inline]
    pub fn get(&self, place: Place) -> Result<Option<Cost>, Halt> {
        let Some(page) = self.pages.get(&place.region()) else { return Ok(None) };
        Ok(value_at(bytemuck::cast_ref(&*page.pin()?), place.offset()).checked_sub(1))
    }
}
