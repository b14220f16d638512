//! The arguments that define a mission and its cost.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::ArgAction;
use clap::builder::RangedI64ValueParser;
use itertools::Itertools;
use lander::formats::{Map, MapReader, Shading};
use lander::plan::Quantity;
use lander::world::{Itinerary, Mission, MissionError, Rules, Square, Weights};

use super::destination::refuse_overwriting;
use super::source::Source;
use super::{Failure, output};

const HEADING: &str = "Mission";

#[derive(Debug, clap::Args)]
pub struct MissionArgs {
    /// A contest map, a MovingAI map, a ROS map, or a PNG or PGM picture, or - for standard input
    pub map: Source,

    /// What counts as cost. In a list such as fuel,steps, each settles the ties of those before
    #[arg(long, value_enum, value_name = "WHAT", default_value = "steps", value_delimiter = ',', action = ArgAction::Set, help_heading = HEADING)]
    minimize: Vec<Quantity>,

    /// The cost of a step; replaces that one weight of --minimize
    #[arg(long, value_name = "N", value_parser = weight(), allow_negative_numbers = true, help_heading = HEADING)]
    step_cost: Option<u32>,

    /// The cost of one jet for one step; replaces that one weight of --minimize
    #[arg(long, value_name = "N", value_parser = weight(), allow_negative_numbers = true, help_heading = HEADING)]
    fuel_cost: Option<u32>,

    /// The cost of a step that hits stone; replaces that one weight of --minimize
    #[arg(long, value_name = "N", value_parser = weight(), allow_negative_numbers = true, help_heading = HEADING)]
    wall_cost: Option<u32>,

    /// Allow no wall hit but a gentle landing, and end with one
    #[arg(long, help_heading = HEADING)]
    safe: bool,

    /// End at the last target, with no return to the base
    #[arg(long, help_heading = HEADING)]
    one_way: bool,

    /// Visit the targets in the order of their --target options
    #[arg(long, help_heading = HEADING)]
    in_order: bool,

    /// The base, in squares from 0,0 at the top left [default: the map's own]
    #[arg(long, value_name = "X,Y", value_parser = square, allow_hyphen_values = true, help_heading = HEADING)]
    base: Option<Square>,

    /// A target; repeat it for more. Replaces all of the map's own
    #[arg(long = "target", value_name = "X,Y", value_parser = square, allow_hyphen_values = true, help_heading = HEADING)]
    targets: Vec<Square>,

    #[command(flatten)]
    shading: Shading,

    /// Read options from this TOML file; the command line wins
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

fn weight() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(0..=i64::from(Weights::MAX))
}

fn square(text: &str) -> Result<Square, &'static str> {
    let parse = |(x, y): (&str, &str)| {
        Some(Square { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? })
    };
    text.split_once(',').and_then(parse).ok_or("a square is a column and a row, as in 12,7")
}

impl MissionArgs {
    /// Refuses a map whose squares take more than `memory` bytes, or whose image is among `outputs`.
    pub fn read_mission_within(
        &self,
        memory: u64,
        outputs: &[Option<&Path>],
    ) -> Result<Mission, Failure> {
        self.mission_on(self.read_map_within(memory, outputs)?)
    }

    /// The map with the places that the options give. They are not checked yet.
    pub fn read_map_within(&self, memory: u64, outputs: &[Option<&Path>]) -> Result<Map, Failure> {
        let reader = MapReader { memory, shading: self.shading, ..self.map.map_reader() };
        let reading = self.map.read(|file| reader.read(file))?;
        outputs
            .iter()
            .try_for_each(|&path| refuse_overwriting(path, [reading.image.as_deref()]))?;
        for remark in reading.remarks {
            output::message(format_args!("{}: {remark}", self.map));
        }
        let mut map = reading.map;
        map.base = self.base.or(map.base);
        if !self.targets.is_empty() {
            map.targets.clone_from(&self.targets);
        }
        Ok(map)
    }

    pub fn mission_on(&self, map: Map) -> Result<Mission, Failure> {
        if self.in_order && self.targets.is_empty() && map.targets.len() > 1 {
            let advice = "give each with --target X,Y, in the order to visit them";
            let cause = anyhow!("--in-order: the targets on {} have no order: {advice}", self.map);
            return Err(Failure::bad_input(cause));
        }
        let itinerary = Itinerary { in_order: self.in_order, one_way: self.one_way };
        let mission = map.into_mission_with(itinerary).map_err(|error| self.refusal(error))?;
        Ok(mission.under(if self.safe { Rules::Safe } else { Rules::Contest }))
    }

    /// Names the map, and the options that would mend it.
    pub fn refusal(&self, error: MissionError) -> Failure {
        let error = match error {
            MissionError::NoBase => {
                anyhow!("there is no base: give --base X,Y, or put a capital `O` on a contest map")
            }
            MissionError::NoTarget => {
                anyhow!("there is no target: give --target X,Y, or put a `+` on a contest map")
            }
            _ => error.into(),
        };
        Failure::bad_input(error.context(self.map.to_string()))
    }

    /// What `--minimize` lists after its first.
    pub fn ties(&self) -> Result<Vec<Quantity>, Failure> {
        if !self.minimize.iter().all_unique() {
            return Err(Failure::bad_input(anyhow!("--minimize lists something twice")));
        }
        Ok(self.minimize[1..].to_vec())
    }

    pub fn weights(&self) -> Result<Weights, Failure> {
        let preset = self.minimize[0].weights();
        Weights::new(
            self.step_cost.unwrap_or(preset.step()),
            self.fuel_cost.unwrap_or(preset.fuel()),
            self.wall_cost.unwrap_or(preset.wall()),
        )
        .map_err(Failure::bad_input)
    }
}
