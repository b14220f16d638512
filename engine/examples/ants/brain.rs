//! The contest's eight instructions, and its `.ant` files: line `n + 1` has state `n`.

use std::fmt;
use std::num::IntErrorKind::PosOverflow;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

pub const MAX_STATES: usize = 10_000;

macro_rules! keywords {
    ($($name:ident: $($word:ident)+;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
        #[value(rename_all = "verbatim")]
        pub enum $name { $($word),+ }
    )+};
}

keywords! {
    Verb: Sense Mark Unmark PickUp Drop Turn Move Flip;
    Look: Here Ahead LeftAhead RightAhead;
    Side: Left Right;
    Sight: Friend Foe FriendWithFood FoeWithFood Food Rock Marker FoeMarker Home FoeHome;
}

/// From 0 to 5.
pub type Marker = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// The marker is 0 unless it is what is sensed.
    Sense(Look, Sight, Marker),
    Mark(Marker),
    Unmark(Marker),
    PickUp,
    Drop,
    Turn(Side),
    Move,
    Flip(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub action: Action,
    /// The states after a success and after a failure. They are one where it cannot fail.
    pub next: [usize; 2],
}

/// The instructions, by state.
#[derive(Debug, PartialEq, Eq)]
pub struct Brain(pub Vec<Instruction>);

impl Instruction {
    /// `state` is given the index of each word that names one.
    pub fn parse(words: &[&str], state: impl Fn(usize) -> Result<usize>) -> Result<Instruction> {
        let verb =
            keyword(words.first().context("an empty line or a comment has no state; remove it")?)?;
        let (action, [first, second]) = match (verb, &words[1..]) {
            (Verb::Sense, [look, _, _, sight, rest @ ..]) => match (keyword(sight)?, rest) {
                (Sight::Marker, [number]) => {
                    (Action::Sense(keyword(look)?, Sight::Marker, marker(number)?), [2, 3])
                }
                (Sight::Marker, _) => bail!("Marker takes one number"),
                (sight, []) => (Action::Sense(keyword(look)?, sight, 0), [2, 3]),
                (_, [extra, ..]) => bail!("{extra:?} follows the instruction"),
            },
            (Verb::Mark, [number, _]) => (Action::Mark(marker(number)?), [2, 2]),
            (Verb::Unmark, [number, _]) => (Action::Unmark(marker(number)?), [2, 2]),
            (Verb::PickUp, [_, _]) => (Action::PickUp, [1, 2]),
            (Verb::Drop, [_]) => (Action::Drop, [1, 1]),
            (Verb::Turn, [side, _]) => (Action::Turn(keyword(side)?), [2, 2]),
            (Verb::Move, [_, _]) => (Action::Move, [1, 2]),
            (Verb::Flip, [sides, _, _]) => (Action::Flip(odds(sides)?), [2, 3]),
            (Verb::Sense, _) => bail!("Sense takes a cell, two states and a condition"),
            (Verb::Mark | Verb::Unmark, _) => bail!("{verb:?} takes a marker and a state"),
            (Verb::PickUp | Verb::Move, _) => bail!("{verb:?} takes two states"),
            (Verb::Drop, _) => bail!("Drop takes one state"),
            (Verb::Turn, _) => bail!("Turn takes a side and a state"),
            (Verb::Flip, _) => bail!("Flip takes a number and two states"),
        };
        Ok(Instruction { action, next: [state(first)?, state(second)?] })
    }
}

fn keyword<K: ValueEnum + fmt::Debug>(word: &str) -> Result<K> {
    K::from_str(word, true)
        .ok()
        .with_context(|| format!("{word:?} is not one of {:?}", K::value_variants()))
}

fn marker(word: &str) -> Result<Marker> {
    word.parse()
        .ok()
        .filter(|&number| number < 6)
        .with_context(|| format!("{word:?} is not a marker, from 0 to 5"))
}

/// All odds beyond the largest random number are alike.
fn odds(word: &str) -> Result<u32> {
    match word.parse() {
        Ok(odds @ 1..) => Ok(odds),
        Err(error)
            if *error.kind() == PosOverflow && word.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            Ok(u32::MAX)
        }
        _ => bail!("{word:?} is not a number from 1 up"),
    }
}

impl Brain {
    pub fn parse(text: &str) -> Result<Brain> {
        let lines = || {
            text.lines().map(|line| line.split(';').next().unwrap_or_default().split_whitespace())
        };
        // What follows the last instruction cannot shift a state.
        let states =
            (1..).zip(lines()).filter_map(|(at, mut words)| words.next().and(Some(at))).last();
        let states: usize = states.context("there is no instruction")?;
        ensure!(
            states <= MAX_STATES,
            "line {}: a brain has at most {MAX_STATES} states",
            MAX_STATES + 1
        );
        let instruction = |(at, words): (usize, Vec<&str>)| {
            let state = |word: usize| {
                let state = words[word].parse().ok().filter(|&state| state < states);
                state.with_context(|| {
                    format!("{:?} is not a state, from 0 to {}", words[word], states - 1)
                })
            };
            Instruction::parse(&words, state).with_context(|| format!("line {at}"))
        };
        (1..=states)
            .zip(lines().map(Vec::from_iter))
            .map(instruction)
            .collect::<Result<_>>()
            .map(Brain)
    }
}

impl fmt::Display for Brain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&Instruction { action, next: [a, b] }| match action {
            Action::Sense(look, Sight::Marker, marker) => {
                writeln!(f, "Sense {look:?} {a} {b} Marker {marker}")
            }
            Action::Sense(look, sight, _) => writeln!(f, "Sense {look:?} {a} {b} {sight:?}"),
            Action::Mark(marker) => writeln!(f, "Mark {marker} {a}"),
            Action::Unmark(marker) => writeln!(f, "Unmark {marker} {a}"),
            Action::PickUp | Action::Move => writeln!(f, "{action:?} {a} {b}"),
            Action::Drop => writeln!(f, "Drop {a}"),
            Action::Turn(side) => writeln!(f, "Turn {side:?} {a}"),
            Action::Flip(odds) => writeln!(f, "Flip {odds} {a} {b}"),
        })
    }
}
