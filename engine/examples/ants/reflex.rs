//! An instruction as data, so that one run of code carries out nearly all of them. A branch on the
//! kind of instruction would be mispredicted in most turns.

use crate::brain::{Action, Instruction, Look, Side, Sight};
use crate::cell::{self, Cell};
use crate::dice::Throw;
use crate::world::Colour;

/// What needs code of its own.
#[derive(Clone, Copy)]
pub enum Deed {
    None,
    Move,
    PickUp,
    Drop,
    /// Flips the wanted marker.
    Toggle,
}

/// A test, and what follows from it. Each pair is for a test that is false, and for one that is true.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Reflex {
    /// The test is true if the cell that is looked at has one of these bits, or if the throw wins.
    pub wanted: Cell,
    pub throw: Throw,
    pub look: Look,
    /// In sixths of a circle, to the right.
    pub turn: u8,
    pub next: [u16; 2],
    pub deeds: [Deed; 2],
}

impl Reflex {
    /// For an ant of `colour`, whose states are numbered from `first`.
    pub fn new(
        Instruction { action, next: [yes, no] }: Instruction,
        colour: Colour,
        first: usize,
    ) -> Reflex {
        let (next, deeds) = ([no, yes].map(|state| (first + state) as u16), [Deed::None; 2]);
        let idle = Reflex { wanted: 0, throw: Throw::NONE, look: Look::Here, turn: 0, next, deeds };
        let if_seen = |wanted, deed| Reflex { wanted, deeds: [Deed::None, deed], ..idle };
        let unless_seen = |wanted, deed| Reflex {
            wanted,
            deeds: [deed, Deed::None],
            next: [next[1], next[0]],
            ..idle
        };
        let bits = |sight, marker| cell::seen_by(colour, sight, marker);
        match action {
            Action::Sense(look, sight, marker) => {
                Reflex { look, wanted: bits(sight, marker), ..idle }
            }
            Action::Mark(marker) => unless_seen(bits(Sight::Marker, marker), Deed::Toggle),
            Action::Unmark(marker) => if_seen(bits(Sight::Marker, marker), Deed::Toggle),
            Action::PickUp => if_seen(cell::FOOD, Deed::PickUp),
            Action::Drop => if_seen(cell::ANY_LOAD, Deed::Drop),
            Action::Turn(side) => Reflex { turn: if side == Side::Right { 1 } else { 5 }, ..idle },
            Action::Move => {
                Reflex { look: Look::Ahead, ..unless_seen(cell::ROCK | cell::ANY_ANT, Deed::Move) }
            }
            Action::Flip(odds) => Reflex { throw: Throw::one_in(odds), ..idle },
        }
    }
}
