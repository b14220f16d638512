//! Natural caves: noise, smoothed by majority votes.

use rand::RngExt;

use super::region::solid_like;
use super::{Area, Dice};
use crate::world::{Cave, Square};

const OPEN_PERCENT: u32 = 55;
const SMOOTHINGS: usize = 4;
/// A map with a shorter side than this falls apart into pockets, unless a tunnel joins them.
const NARROW: i32 = 32;

pub(super) fn carve(cave: &mut Cave, interior: Area, dice: &mut Dice) {
    let noise = interior.squares().filter(|_| dice.random_range(0..100) < OPEN_PERCENT);
    noise.for_each(|square| cave.dig(square));
    for _ in 0..SMOOTHINGS {
        *cave = smoothed(cave, interior);
    }
    if interior.width().min(interior.height()) < NARROW {
        dig_tunnel(cave, interior, dice);
    }
}

/// Each square becomes what most of the 3 × 3 squares around it are.
fn smoothed(cave: &Cave, interior: Area) -> Cave {
    let mut smooth = solid_like(cave);
    for y in interior.first.y..=interior.last.y {
        let open_in_column = |x| -> u8 {
            [y - 1, y, y + 1].map(|y| u8::from(cave.is_open(Square { x, y }))).iter().sum()
        };
        let mut left = open_in_column(interior.first.x - 1);
        let mut middle = open_in_column(interior.first.x);
        for x in interior.first.x..=interior.last.x {
            let right = open_in_column(x + 1);
            if left + middle + right >= 5 {
                smooth.dig(Square { x, y });
            }
            (left, middle) = (middle, right);
        }
    }
    smooth
}

/// Wanders from one end of the longer side to the other.
fn dig_tunnel(cave: &mut Cave, interior: Area, dice: &mut Dice) {
    let is_level = interior.width() >= interior.height();
    let (first, centre) = (interior.first, interior.centre());
    let mut here =
        if is_level { Square { x: first.x, ..centre } } else { Square { y: first.y, ..centre } };
    for _ in 0..interior.width().max(interior.height()) {
        Area::spanning(here, here).grown_within(interior).dig(cave);
        let drift = dice.random_range(-1..=1);
        let next = if is_level { here.offset(1, drift) } else { here.offset(drift, 1) };
        here = interior.nearest_to(next);
    }
}
