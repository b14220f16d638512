//! Two brains against each other, in both colours.

use rayon::prelude::*;
use serde::Serialize;

use crate::brain::Brain;
use crate::game::Game;
use crate::world::World;

/// One game. Its pairs are in the order of the brains, whatever their colours.
#[derive(Debug, PartialEq, Serialize)]
pub struct Bout<'a> {
    pub world: &'a str,
    pub seed: u32,
    /// Which brain played red: 0 or 1.
    pub red: usize,
    pub food: [u32; 2],
}

pub fn play_all<'a>(
    worlds: &'a [(String, World)],
    brains: [&Brain; 2],
    seeds: &[u32],
    rounds: u64,
) -> Vec<Bout<'a>> {
    let on = |world| seeds.iter().flat_map(move |&seed| [(world, seed, 0), (world, seed, 1)]);
    let play = |((name, world), seed, red): (&'a (String, World), u32, usize)| {
        let tally = Game::new(world, [brains[red], brains[1 - red]], seed).play(rounds).tally();
        let mut food = [tally.red_food, tally.black_food];
        food.rotate_left(red);
        Bout { world: name, seed, red, food }
    };
    Vec::from_iter(worlds.iter().flat_map(on)).into_par_iter().map(play).collect()
}

/// Two for a win, and one for a draw.
pub fn points(bouts: &[Bout]) -> [usize; 2] {
    let of = |own: usize, Bout { food, .. }: &Bout| {
        usize::from(food[own] >= food[1 - own]) + usize::from(food[own] > food[1 - own])
    };
    [0, 1].map(|own| bouts.iter().map(|bout| of(own, bout)).sum())
}
