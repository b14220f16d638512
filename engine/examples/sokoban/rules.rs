//! The game as a [`Problem`]. Each step of the pusher is a move, whether it pushes or not.

use std::collections::{BTreeMap, VecDeque};

use engine::{Cost, DEAD_END, Named, Problem};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::level::{Level, Place};

/// The letters of LURD, in the order of [`Place::neighbours`].
const DIRECTIONS: [char; 4] = ['l', 'u', 'r', 'd'];

/// The number of a square of the floor. Those that can hold a box come first.
type Square = u16;

/// A state with room for boxes on `64 * WORDS` squares.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(bound = "[u64; WORDS]: Serialize + DeserializeOwned")]
pub struct Position<const WORDS: usize> {
    boxes: [u64; WORDS],
    pusher: Square,
}

impl<const WORDS: usize> Position<WORDS> {
    fn has_box(&self, square: Square) -> bool {
        self.boxes.get(usize::from(square / 64)).is_some_and(|word| word >> (square % 64) & 1 == 1)
    }

    fn toggle_box(mut self, square: Square) -> Self {
        self.boxes[usize::from(square / 64)] ^= 1 << (square % 64);
        self
    }
}

pub struct Sokoban<const WORDS: usize> {
    start: Position<WORDS>,
    goals: [u64; WORDS],
    /// By square and direction, unless there is a wall.
    neighbours: Vec<[Option<Square>; 4]>,
    /// By square, the pushes to the nearest goal. A *dead square* has [`DEAD_END`].
    pushes: Vec<Cost>,
}

impl<const WORDS: usize> Sokoban<WORDS> {
    /// The game, unless a box can be on more squares than a [`Position`] has bits for.
    pub fn new(level: &Level) -> Option<Self> {
        let pushes = pushes_to_a_goal(level);
        let can_hold_a_box =
            |place: &Place| pushes.contains_key(place) || level.boxes.contains(place);
        let (mut places, rest): (Vec<Place>, Vec<Place>) =
            level.floor.iter().copied().partition(can_hold_a_box);
        if places.len() > 64 * WORDS {
            return None;
        }
        places.extend(rest);
        let squares: BTreeMap<Place, Square> = places.iter().copied().zip(0..).collect();
        let beside = |place: &Place| place.neighbours().map(|next| squares.get(&next).copied());
        let empty = Position { boxes: [0; WORDS], pusher: squares[&level.pusher] };
        let [start, end] = [&level.boxes, &level.goals].map(|boxes| {
            boxes.iter().map(|place| squares[place]).fold(empty, Position::toggle_box)
        });
        Some(Sokoban {
            start,
            goals: end.boxes,
            neighbours: places.iter().map(beside).collect(),
            pushes: places.iter().map(|place| *pushes.get(place).unwrap_or(&DEAD_END)).collect(),
        })
    }
}

/// Pulls a lone box away from the goals, breadth first. Where it never comes, the square is dead.
fn pushes_to_a_goal(level: &Level) -> BTreeMap<Place, Cost> {
    let mut pushes: BTreeMap<Place, Cost> = level.goals.iter().map(|&goal| (goal, 0)).collect();
    let mut open: VecDeque<Place> = level.goals.iter().copied().collect();
    while let Some(place) = open.pop_front() {
        for (direction, next) in place.neighbours().into_iter().enumerate() {
            let has_room =
                level.floor.contains(&next) && level.floor.contains(&next.neighbours()[direction]);
            if has_room && !pushes.contains_key(&next) {
                pushes.insert(next, pushes[&place] + 1);
                open.push_back(next);
            }
        }
    }
    pushes
}

impl<const WORDS: usize> Named for Sokoban<WORDS> {
    /// A letter of LURD, which is a capital for a push.
    type Move = char;

    #[inline]
    fn moves(&self, position: &Self::State, mut visit: impl FnMut(char, Self::State, Cost)) {
        for (direction, letter) in DIRECTIONS.into_iter().enumerate() {
            let ahead = |square: Square| self.neighbours[usize::from(square)][direction];
            let Some(pusher) = ahead(position.pusher) else { continue };
            let next = Position { pusher, ..*position };
            if !position.has_box(pusher) {
                visit(letter, next, 1);
            } else if let Some(beyond) = ahead(pusher)
                && self.pushes[usize::from(beyond)] != DEAD_END
                && !position.has_box(beyond)
            {
                visit(letter.to_ascii_uppercase(), next.toggle_box(pusher).toggle_box(beyond), 1);
            }
        }
    }
}

impl<const WORDS: usize> Problem for Sokoban<WORDS> {
    type State = Position<WORDS>;

    fn start(&self) -> Self::State {
        self.start
    }

    #[inline]
    fn successors(&self, position: &Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        self.moves(position, |_, next, cost| visit(next, cost));
    }

    fn is_goal(&self, position: &Self::State) -> bool {
        position.boxes == self.goals
    }

    /// Each box must at least be pushed to the goal that is nearest to it.
    #[inline]
    fn remaining_cost(&self, position: &Self::State) -> Cost {
        let mut sum: Cost = 0;
        for (mut word, pushes) in position.boxes.into_iter().zip(self.pushes.chunks(64)) {
            while word != 0 {
                sum = sum.saturating_add(pushes[word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
        sum
    }
}
