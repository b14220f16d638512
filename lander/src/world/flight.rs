//! A list of jet settings.

use std::fmt::{self, Write};

use super::Jets;

/// The jets for each step. It displays as one line of digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flight(Vec<Jets>);

impl Flight {
    /// The jets, first step first.
    pub fn jets(&self) -> &[Jets] {
        &self.0
    }
}

impl From<Vec<Jets>> for Flight {
    fn from(jets: Vec<Jets>) -> Flight {
        Flight(jets)
    }
}

impl fmt::Display for Flight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|jets| f.write_char(char::from(b'0' + jets.digit())))
    }
}
