//! Keeps a process's cap over memory that no one can count, such as the heap that states own.

use super::Budget;
use crate::Halt;

/// What an item is taken to own, even where those so far have owned less.
const ITEM_BYTES: u64 = 8 << 10;

/// Measures the process as items are added, the more often the nearer it is to its cap.
#[derive(Default)]
pub(crate) struct Watch {
    items_between: u64,
    items_left: u64,
    resident: u64,
}

impl Watch {
    /// Call it before each item is kept.
    #[inline]
    pub fn admit(&mut self, budget: &Budget) -> Result<(), Halt> {
        if self.items_left == 0 {
            self.measure(budget)?;
        }
        self.items_left -= 1;
        Ok(())
    }

    #[cold]
    fn measure(&mut self, budget: &Budget) -> Result<(), Halt> {
        let Some((resident, ceiling)) = budget.0.ledger.measure() else {
            self.items_left = u64::MAX;
            return Ok(());
        };
        let item_bytes = resident.saturating_sub(self.resident).checked_div(self.items_between);
        let item_bytes = item_bytes.unwrap_or(0).max(ITEM_BYTES);
        // Pages give way to what has been found, and to one more item and a successor of it.
        budget.reserve(2 * item_bytes as usize)?;
        let fitting = ceiling.saturating_sub(resident) / (4 * item_bytes);
        self.items_between = fitting.min(4 * self.items_between).max(1);
        (self.items_left, self.resident) = (self.items_between, resident);
        Ok(())
    }
}
