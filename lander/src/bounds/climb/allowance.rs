//! A share of the budget that several threads draw on.

use engine::memory::Reservation;
use engine::{Halt, Run};
use parking_lot::Mutex;

pub struct Allowance {
    memory: Mutex<Reservation>,
    most_bytes: u64,
}

/// A part of an allowance, until it is dropped.
pub struct Loan<'a> {
    allowance: &'a Allowance,
    bytes: usize,
}

impl Allowance {
    pub fn new(most_bytes: u64, run: &Run) -> Allowance {
        Allowance { memory: Reservation::empty(run.budget()).into(), most_bytes }
    }

    pub fn lend(&self, bytes: usize) -> Result<Loan<'_>, Halt> {
        let mut loan = Loan { allowance: self, bytes: 0 };
        loan.cover(bytes).map(|()| loan)
    }
}

impl Loan<'_> {
    /// Grows to `bytes`, unless it is that large already.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.bytes {
            let mut memory = self.allowance.memory.lock();
            let all = memory.bytes() + bytes - self.bytes;
            if all as u64 > self.allowance.most_bytes {
                return Err(Halt::Memory);
            }
            memory.resize(all)?;
            self.bytes = bytes;
        }
        Ok(())
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut memory = self.allowance.memory.lock();
        let rest = memory.bytes() - self.bytes;
        // Giving back cannot fail.
        let _ = memory.resize(rest);
    }
}
