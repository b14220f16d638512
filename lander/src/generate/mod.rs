//! Seeded missions. A [`Recipe`] gives the same mission on every platform, in time and memory about
//! linear in its area.
//!
//! A style carves the stone. Only the largest region whose squares share edges is kept, and the
//! robot can fly through any such region, so every mission has a flight.

mod area;
mod caves;
mod dice;
mod headroom;
mod lattice;
mod maze;
mod places;
mod region;
mod rooms;

use clap::builder::RangedI64ValueParser;
use rand::SeedableRng;

use self::area::Area;
use self::dice::Dice;
use crate::world::{Cave, Mission, MissionError, Rules};

/// The look of a generated map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// Roomy natural caves, about 70% open
    #[default]
    Caves,
    /// Passages about four squares wide, with one way between any two places
    Maze,
    /// Rectangular rooms joined by corridors, with some loops
    Rooms,
}

/// All that decides a generated mission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args)]
pub struct Recipe {
    /// The number of columns
    #[arg(long, value_name = "W", value_parser = one_to(Cave::MAX_SIDE))]
    pub width: u32,

    /// The number of rows
    #[arg(long, value_name = "H", value_parser = one_to(Cave::MAX_SIDE))]
    pub height: u32,

    /// The number of targets; a single one lies far from the base
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = one_to(Mission::MAX_TARGETS as u32))]
    pub targets: u32,

    /// The same options and seed give the same map, on any machine
    #[arg(long, value_name = "S", default_value_t)]
    pub seed: u64,

    /// The look of the map
    #[arg(long, value_enum, default_value_t)]
    pub style: Style,
}

fn one_to(most: u32) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(most))
}

/// Why a [`Recipe`] gives no mission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecipeError {
    /// A side is 0 or beyond [`Cave::MAX_SIDE`], or the system has no memory for the cave.
    #[error(
        "the width and the height must each be from 1 to {}, and fit in memory",
        Cave::MAX_SIDE
    )]
    SideOutOfRange,
    /// The squares inside the outer wall are too few.
    #[error("a map of this size has room for the base and at most {most} targets")]
    Crowded {
        /// The most targets that fit.
        most: u32,
    },
    /// Only one row lies inside the outer wall, and no safe flight gets along that.
    #[error("a safe flight needs two rows inside the wall: give a height of 4 or more")]
    TooLow,
    /// No mission has that many targets, or none.
    #[error(transparent)]
    Mission(#[from] MissionError),
}

impl Recipe {
    /// Makes the mission.
    ///
    /// ```
    /// use lander::generate::{Recipe, Style};
    ///
    /// let recipe = Recipe { width: 60, height: 30, targets: 3, seed: 1, style: Style::Rooms };
    /// assert_eq!(recipe.generate()?.targets().len(), 3);
    /// # Ok::<(), lander::generate::RecipeError>(())
    /// ```
    pub fn generate(&self) -> Result<Mission, RecipeError> {
        let mut cave = Cave::solid(self.width, self.height).ok_or(RecipeError::SideOutOfRange)?;
        let interior = Area::interior_of(&cave);
        let most = (interior.width() * interior.height() - 1) as u32;
        if self.targets as usize > Mission::MAX_TARGETS {
            return Err(MissionError::TooManyTargets.into());
        }
        if self.targets > most {
            return Err(RecipeError::Crowded { most });
        }

        let dice = &mut Dice::seed_from_u64(self.seed);
        match self.style {
            Style::Caves => caves::carve(&mut cave, interior, dice),
            Style::Maze => maze::carve(&mut cave, interior, dice),
            Style::Rooms => rooms::carve(&mut cave, interior, dice),
        }
        let (mut cave, base) = region::largest(cave, interior.centre());
        region::widen(&mut cave, interior, self.targets as usize + 1);
        let targets = match self.targets {
            1 => vec![region::farthest_from(&cave, base)],
            count => places::scatter(&cave, base, count, dice),
        };
        Ok(Mission::new(cave, base, targets)?)
    }

    /// Makes the same mission under [`Rules::Safe`], with its low passages dug out so that it has a
    /// flight.
    pub fn generate_safe(&self) -> Result<Mission, RecipeError> {
        let plain = self.generate()?;
        let mut cave = plain.cave().clone();
        let interior = Area::interior_of(&cave);
        if interior.height() < 2 {
            return Err(RecipeError::TooLow);
        }
        headroom::dig(&mut cave, interior);
        Ok(Mission::new(cave, plain.base(), plain.targets().to_vec())?.under(Rules::Safe))
    }
}
