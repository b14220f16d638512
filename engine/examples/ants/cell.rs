//! All that an ant can sense of a cell, as bits of one word.

use crate::brain::{Marker, Sight};
use crate::world::Colour::{self, Black, Red};

pub type Cell = u32;

/// Each colour has these, ten places apart.
const MARKERS: Cell = 0b11_1111;
const ANT: Cell = 1 << 6;
const LADEN: Cell = 1 << 7;
const ANTHILL: Cell = 1 << 8;
pub const FOOD: Cell = 1 << 20;
pub const ROCK: Cell = 1 << 21;

pub const ANY_ANT: Cell = of(Red, ANT) | of(Black, ANT);
pub const ANY_LOAD: Cell = of(Red, LADEN) | of(Black, LADEN);

const fn of(colour: Colour, bits: Cell) -> Cell {
    bits << (10 * colour as u32)
}

/// The bits of which one must be set for an ant of `colour` to see `sight`.
pub fn seen_by(colour: Colour, sight: Sight, marker: Marker) -> Cell {
    let foe = if colour == Red { Black } else { Red };
    match sight {
        Sight::Friend => of(colour, ANT),
        Sight::Foe => of(foe, ANT),
        Sight::FriendWithFood => of(colour, LADEN),
        Sight::FoeWithFood => of(foe, LADEN),
        Sight::Food => FOOD,
        Sight::Rock => ROCK,
        Sight::Marker => of(colour, 1 << marker),
        Sight::FoeMarker => of(foe, MARKERS),
        Sight::Home => of(colour, ANTHILL),
        Sight::FoeHome => of(foe, ANTHILL),
    }
}

/// The bit of the other colour's ants, if an ant is on `cell`.
pub fn foe_of(cell: Cell) -> Cell {
    !cell & ANY_ANT
}

/// The bit for the food that the ant on `cell` may carry.
pub fn load_of(cell: Cell) -> Cell {
    (cell & ANY_ANT) * (LADEN / ANT)
}

/// The six red markers, and above them the six black.
pub fn markers(cell: Cell) -> u32 {
    (cell & MARKERS) | ((cell & of(Black, MARKERS)) / of(Black, 1)) << 6
}
