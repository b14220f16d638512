//! Where the targets go.

use std::collections::BTreeSet;

use rand::RngExt;

use super::Dice;
use super::region::open_squares;
use crate::world::{Cave, Square};

/// `count` different open squares besides `base`, all equally likely. There must be that many.
pub(super) fn scatter(cave: &Cave, base: Square, count: u32, dice: &mut Dice) -> Vec<Square> {
    let free = cave.open_squares() as u32 - 1;
    // Floyd's sampling takes one draw a target, however few squares stay free.
    let mut ranks = BTreeSet::new();
    for highest in free - count..free {
        if !ranks.insert(dice.random_range(0..=highest)) {
            ranks.insert(highest);
        }
    }
    let mut ranks = ranks.into_iter().peekable();
    let ranked = open_squares(cave).filter(|&square| square != base).zip(0..);
    ranked.filter_map(|(square, rank)| ranks.next_if_eq(&rank).map(|_| square)).collect()
}
