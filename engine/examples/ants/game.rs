//! The simulator. A round visits only the ants that are awake.

use std::mem::take;

use serde::Serialize;

use crate::brain::{Brain, Sight};
use crate::cell::{self, ANY_ANT, ANY_LOAD, Cell, FOOD, ROCK};
use crate::dice::Dice;
use crate::reflex::{Deed, Reflex};
use crate::world::{Colour, Ground, Place, World};

/// An ant that moves acts again after so many rounds.
const MOVE_ROUNDS: usize = 15;
const DEADLY_FOES: usize = 5;
/// The food that a dead ant becomes.
const CORPSE: u32 = 3;

#[derive(Clone, Copy)]
pub struct Ant {
    pub place: Place,
    /// Black's states follow red's.
    state: u16,
    pub direction: u8,
    pub colour: Colour,
}

/// Up to 64 ants with consecutive ids, and a bit for each.
struct Squad {
    ants: [Ant; 64],
    alive: u64,
    awake: u64,
    /// By the round in which they moved, modulo the rounds of a move.
    resting: [u64; MOVE_ROUNDS],
}

impl Squad {
    fn of(members: &[Ant]) -> Squad {
        let (ants, alive) = (
            std::array::from_fn(|bit| members[bit % members.len()]),
            u64::MAX >> (64 - members.len()),
        );
        Squad { ants, alive, awake: alive, resting: [0; _] }
    }
}

pub struct Game<'a> {
    pub world: &'a World,
    reflexes: Vec<Reflex>,
    red_states: usize,
    /// By direction and `Look`, the step to the cell that is sensed.
    looks: [[isize; 4]; 6],
    pub cells: Vec<Cell>,
    pub food: Vec<u32>,
    /// By place, the last ant that came there.
    occupants: Vec<u32>,
    squads: Vec<Squad>,
    dice: Dice,
    pub round: u64,
}

/// The score, and figures by which two simulators can be compared.
#[derive(Debug, PartialEq, Serialize)]
pub struct Tally {
    pub red_food: u32,
    pub black_food: u32,
    pub red_alive: usize,
    pub black_alive: usize,
    /// Over the living ants, as is the sum of `y * width + x`.
    pub state_sum: usize,
    pub position_sum: usize,
    pub draws: u64,
}

impl<'a> Game<'a> {
    pub fn new(world: &'a World, [red, black]: [&Brain; 2], seed: u32) -> Game<'a> {
        let (red_states, steps, size) = (red.0.len(), world.steps(), world.ground.len());
        let red = red.0.iter().map(|&own| Reflex::new(own, Colour::Red, 0));
        let black = black.0.iter().map(|&own| Reflex::new(own, Colour::Black, red_states));
        let (mut cells, mut food, mut occupants) = (vec![0; size], vec![0; size], vec![0; size]);
        let mut ants = Vec::new();
        for (place, &ground) in world.ground.iter().enumerate() {
            (cells[place], food[place]) = match ground {
                Ground::Rock => (ROCK, 0),
                Ground::Food(units) => (if units > 0 { FOOD } else { 0 }, units),
                Ground::Anthill(colour) => {
                    occupants[place] = ants.len() as u32;
                    ants.push(Ant {
                        place,
                        state: colour as u16 * red_states as u16,
                        direction: 0,
                        colour,
                    });
                    (
                        cell::seen_by(colour, Sight::Home, 0)
                            | cell::seen_by(colour, Sight::Friend, 0),
                        0,
                    )
                }
            };
        }
        let squads = ants.chunks(64).map(Squad::of).collect();
        let looks = std::array::from_fn(|ahead| {
            [0, steps[ahead], steps[(ahead + 5) % 6], steps[(ahead + 1) % 6]]
        });
        let (reflexes, dice) = (red.chain(black).collect(), Dice::new(seed));
        Game { world, reflexes, red_states, looks, cells, food, occupants, squads, dice, round: 0 }
    }

    pub fn play(&mut self, rounds: u64) -> &mut Self {
        let mut dice = self.dice;
        for round in self.round..self.round + rounds {
            let slot = (round % MOVE_ROUNDS as u64) as usize;
            for number in 0..self.squads.len() {
                let squad = &mut self.squads[number];
                squad.awake |= take(&mut squad.resting[slot]) & squad.alive;
                let mut due = squad.awake;
                while due != 0 {
                    let bit = due.trailing_zeros() as usize;
                    due &= due - 1;
                    if self.take_turn(number, bit, &mut dice) {
                        let squad = &mut self.squads[number];
                        squad.awake &= !(1 << bit);
                        squad.resting[slot] |= 1 << bit;
                        due &= squad.alive;
                    }
                }
            }
        }
        (self.dice, self.round) = (dice, self.round + rounds);
        self
    }

    /// Says whether the ant moved.
    #[inline(always)]
    fn take_turn(&mut self, squad: usize, bit: usize, dice: &mut Dice) -> bool {
        let ant = &mut self.squads[squad].ants[bit];
        let (reflex, here) = (&self.reflexes[usize::from(ant.state)], ant.place);
        let there =
            here.wrapping_add_signed(self.looks[usize::from(ant.direction)][reflex.look as usize]);
        let seen = self.cells[there];
        let result = usize::from((seen & reflex.wanted != 0) | dice.wins(reflex.throw));
        ant.state = reflex.next[result];
        let turned = ant.direction + reflex.turn;
        ant.direction = turned.min(turned.wrapping_sub(6));
        match reflex.deeds[result] {
            Deed::None => return false,
            Deed::Move => {
                let body = self.cells[here] & (ANY_ANT | ANY_LOAD);
                self.cells[here] ^= body;
                self.cells[there] |= body;
                (ant.place, self.occupants[there]) = (there, (64 * squad + bit) as u32);
                self.fight_around(there);
                return true;
            }
            Deed::Toggle => self.cells[here] ^= reflex.wanted,
            Deed::PickUp if seen & ANY_LOAD != 0 => ant.state = reflex.next[0],
            Deed::PickUp => self.set_cell(here, seen | cell::load_of(seen), self.food[here] - 1),
            Deed::Drop => self.set_cell(here, seen & !ANY_LOAD, self.food[here] + 1),
        }
        false
    }

    fn set_cell(&mut self, place: Place, cell: Cell, food: u32) {
        (self.cells[place], self.food[place]) =
            (if food > 0 { cell | FOOD } else { cell & !FOOD }, food);
    }

    #[inline(always)]
    fn neighbours(&self, place: Place) -> [Place; 6] {
        self.looks.map(|[_, ahead, ..]| place.wrapping_add_signed(ahead))
    }

    #[inline(always)]
    fn fight_around(&mut self, entered: Place) {
        let around = self.neighbours(entered);
        // Even a friend that is surrounded has two of its foes beside this cell.
        if around.iter().fold(0, |any, &place| any | self.cells[place])
            & cell::foe_of(self.cells[entered])
            != 0
        {
            [entered].into_iter().chain(around).for_each(|place| self.kill_if_surrounded(place));
        }
    }

    fn kill_if_surrounded(&mut self, place: Place) {
        let cell = self.cells[place];
        let is_foe = |&&other: &&Place| self.cells[other] & cell::foe_of(cell) != 0;
        if cell & ANY_ANT != 0
            && self.neighbours(place).iter().filter(is_foe).count() >= DEADLY_FOES
        {
            let food = self.food[place] + CORPSE + u32::from(cell & ANY_LOAD != 0);
            self.set_cell(place, cell & !(ANY_ANT | ANY_LOAD), food);
            let id = self.occupants[place] as usize;
            let squad = &mut self.squads[id / 64];
            squad.alive &= !(1 << (id % 64));
            squad.awake &= squad.alive;
        }
    }

    pub fn living(&self) -> impl Iterator<Item = &Ant> {
        self.squads.iter().flat_map(|squad| {
            (0..64).filter(|bit| squad.alive >> bit & 1 != 0).map(|bit| &squad.ants[bit])
        })
    }

    pub fn tally(&self) -> Tally {
        let colours = [Colour::Red, Colour::Black];
        let [red_food, black_food] =
            colours.map(|own| self.world.anthill(own).map(|place| self.food[place]).sum());
        let [red_alive, black_alive] =
            colours.map(|own| self.living().filter(|ant| ant.colour == own).count());
        let state_sum = self
            .living()
            .map(|ant| usize::from(ant.state) - ant.colour as usize * self.red_states)
            .sum();
        let positions = self.living().map(|ant| self.world.coordinates(ant.place));
        let position_sum = positions.map(|[x, y]| y * self.world.width + x).sum();
        Tally {
            red_food,
            black_food,
            red_alive,
            black_alive,
            state_sum,
            position_sum,
            draws: self.dice.draws,
        }
    }
}
