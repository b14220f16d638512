//! Pages that one thread has read to the end, and can fill again without the pool's lock.

use super::{Budget, Page};
use crate::Halt;

const MOST_PAGES: usize = 16;
/// With less room than this, an idle page could be missed, or be written to the disk for nothing.
const AMPLE_BYTES: u64 = 64 << 20;

/// They stay counted in the budget, as any page is.
#[derive(Default)]
pub(crate) struct Spares(Vec<Page>);

impl Spares {
    /// Drops `page`, or keeps it if no one else has it.
    #[inline]
    pub fn offer(&mut self, page: Page, budget: &Budget) {
        if !page.is_shared() && self.0.len() < MOST_PAGES && budget.0.ledger.room() >= AMPLE_BYTES {
            self.0.push(page);
        }
    }

    /// A page that holds whatever an earlier use left.
    pub fn take(&mut self, budget: &Budget) -> Result<Page, Halt> {
        self.0.pop().map_or_else(|| Page::recycled(budget), Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_few_pages_are_kept_none_that_is_shared_and_none_in_a_tight_budget() {
        let kept = |bytes, is_shared: bool| {
            let (budget, mut spares) = (&Budget::new(bytes, None), Spares::default());
            for _ in 0..2 * MOST_PAGES {
                let page = Page::zeroed(budget).unwrap();
                let _other = is_shared.then(|| page.clone());
                spares.offer(page, budget);
            }
            spares.0.len()
        };
        let ample = 2 * AMPLE_BYTES;
        let counts = [kept(ample, false), kept(ample, true), kept(AMPLE_BYTES, false)];
        assert_eq!(counts, [MOST_PAGES, 0, 0]);
    }
}
