//! A page that replays a game from its frames.

use anyhow::Result;
use serde_json::json;

use crate::brain::Brain;
use crate::cell::{self, ANY_LOAD};
use crate::game::Game;
use crate::gradient;
use crate::world::{Colour, Ground, World};

const MOST_FRAMES: u64 = 2_500;
/// Over all frames. A large world gets fewer, since each is a look at every cell.
const MOST_CELLS: u64 = 100_000_000;
/// A game whose frames take more gets half as many.
const MOST_BYTES: usize = 8_000_000;

pub fn page(world: &World, brains: [&Brain; 2], seed: u32, rounds: u64) -> Result<String> {
    let most_frames = MOST_CELLS.div_ceil(world.ground.len() as u64).min(MOST_FRAMES);
    let mut strides = (0..).map(|halvings| rounds.div_ceil(most_frames).max(1) << halvings);
    let film = |stride| Some((stride, frames(Game::new(world, brains, seed), rounds, stride)?));
    let (stride, frames) = strides.find_map(film).unwrap_or_default();
    let symbol = |ground| match ground {
        Ground::Rock => '#',
        Ground::Food(_) => '.',
        Ground::Anthill(Colour::Red) => '+',
        Ground::Anthill(Colour::Black) => '-',
    };
    let exact = |colour| {
        let field = gradient::spread(world, colour)?;
        // As the strategy writes it: 3, 2, 1, 3 and so on, or 0.
        let value = |place| Ok(field.distance_mod_3(&place)?.map_or(0, |distance| 3 - distance));
        world.places().map(value).collect::<Result<Vec<_>>>()
    };
    let setting = json!({
        "width": world.width, "height": world.height, "rounds": rounds, "stride": stride,
        "ground": String::from_iter(world.places().map(|place| symbol(world.ground[place]))),
        "exact": [exact(Colour::Red)?, exact(Colour::Black)?],
    });
    let (html, script) = (include_str!("page.html"), include_str!("player.js"));
    Ok(format!(
        "{html}<script>\nconst game = {setting};\nconst frames = [{frames}];\n{script}</script>\n"
    ))
}

/// A list for each frame: for each number of the picture that changes, how far it is from the last
/// that did, and the bits that flip. So a frame also undoes itself.
fn frames(mut game: Game, rounds: u64, stride: u64) -> Option<String> {
    let (mut text, mut shown) = (String::new(), Vec::new());
    loop {
        let (picture, mut last) = (picture(&game), 0);
        shown.resize(picture.len(), 0);
        let changes = picture.iter().zip(&shown).enumerate().filter(|(_, (new, old))| new != old);
        let changes = changes.flat_map(|(index, (new, old))| {
            [index - std::mem::replace(&mut last, index), (new ^ old) as usize]
        });
        text += &format!("{},", json!(Vec::from_iter(changes)));
        if game.round == rounds {
            return Some(text);
        }
        if text.len() > MOST_BYTES && stride < rounds {
            return None;
        }
        game.play(stride.min(rounds - game.round));
        shown = picture;
    }
}

/// The cells in reading order three times: their ants, their markers and their food.
fn picture(game: &Game) -> Vec<u32> {
    let mut ants = vec![0; game.cells.len()];
    for ant in game.living() {
        let is_laden = game.cells[ant.place] & ANY_LOAD != 0;
        ants[ant.place] =
            (1 + u32::from(ant.direction)) | (ant.colour as u32) << 3 | u32::from(is_laden) << 4;
    }
    let markers = game.cells.iter().map(|&cell| cell::markers(cell)).collect();
    let rows = || game.world.rows();
    [&ants, &markers, &game.food]
        .map(|plane| Vec::from_iter(rows().map(|row| &plane[row])).concat())
        .concat()
}
