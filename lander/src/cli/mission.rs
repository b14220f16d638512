//! The arguments that define a mission and its cost.

use clap::builder::RangedI64ValueParser;
use lander::formats::read_map;
use lander::world::{Mission, Rules, Weights};

use super::Failure;
use super::source::Source;

#[derive(Debug, clap::Args)]
pub struct MissionArgs {
    /// The map file, or - for standard input
    pub map: Source,

    /// What counts as cost
    #[arg(long, value_enum, value_name = "WHAT", default_value_t = Objective::Steps)]
    minimize: Objective,

    /// The cost of a step; replaces that one weight of --minimize
    #[arg(long, value_name = "N", value_parser = weight(), allow_negative_numbers = true)]
    step_cost: Option<u32>,

    /// The cost of one jet for one step; replaces that one weight of --minimize
    #[arg(long, value_name = "N", value_parser = weight(), allow_negative_numbers = true)]
    fuel_cost: Option<u32>,

    /// The cost of a step that hits stone; replaces that one weight of --minimize
    #[arg(long, value_name = "N", value_parser = weight(), allow_negative_numbers = true)]
    wall_cost: Option<u32>,

    /// Allow no wall hit but a gentle landing, and end with one
    #[arg(long)]
    safe: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Objective {
    /// Step, fuel and wall costs of 1, 0 and 0
    Steps,
    /// Step, fuel and wall costs of 0, 1 and 0
    Fuel,
}

fn weight() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(0..=i64::from(Weights::MAX))
}

impl MissionArgs {
    pub fn read_mission(&self) -> Result<Mission, Failure> {
        let rules = if self.safe { Rules::Safe } else { Rules::Contest };
        self.map.read(|reader| Ok(read_map(reader)?.into_mission()?.under(rules)))
    }

    pub fn weights(&self) -> Result<Weights, Failure> {
        let preset = match self.minimize {
            Objective::Steps => Weights::STEPS,
            Objective::Fuel => Weights::FUEL,
        };
        Weights::new(
            self.step_cost.unwrap_or(preset.step()),
            self.fuel_cost.unwrap_or(preset.fuel()),
            self.wall_cost.unwrap_or(preset.wall()),
        )
        .map_err(Failure::bad_input)
    }
}
