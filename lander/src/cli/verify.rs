//! `lander verify`: replays a flight and scores it.

use lander::world::{Mission, Replay, Robot, Square, Standing, Weights};
use serde::Serialize;

use super::mission::MissionArgs;
use super::source::Source;
use super::system::machine::allowed_memory;
use super::wording::{self, counted};
use super::{Failure, Status, output};

/// The most missed targets that the text names. The JSON has them all.
const NAMED_TARGETS: usize = 20;

const EXAMPLES: &str = "\
Examples:
  lander verify cave.txt flight.txt --fuel-cost 1 --json
  lander solve cave.txt | lander verify cave.txt -";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    #[command(flatten)]
    mission: MissionArgs,

    /// The file with the jet digits, or - for standard input
    flight: Source,

    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> Result<Status, Failure> {
        self.mission.map.refuse_sharing_with(Some(&self.flight))?;
        let weights = self.mission.weights()?;
        let mission = self.mission.read_mission_within(allowed_memory())?;
        let replay = Replay::of(&mission, &self.flight.read_flight()?);
        if self.json {
            output::json(&Report::new(&mission, &replay, weights))?;
        } else {
            output::result(describe(&mission, &replay, weights))?;
        }
        Ok(if replay.complete { Status::Success } else { Status::NoFlight })
    }
}

#[derive(Serialize)]
struct Report {
    complete: bool,
    crashed: bool,
    steps: u64,
    fuel: u64,
    wall_hits: u64,
    cost: u64,
    surplus_digits: usize,
    missed_targets: Vec<[i32; 2]>,
    end_position: [i32; 2],
    end_velocity: [i32; 2],
}

impl Report {
    fn new(mission: &Mission, replay: &Replay, weights: Weights) -> Report {
        let Robot { position, velocity } = replay.end;
        Report {
            complete: replay.complete,
            crashed: replay.standing == Standing::Crashed,
            steps: replay.score.steps,
            fuel: replay.score.fuel,
            wall_hits: replay.score.wall_hits,
            cost: weights.of(replay.score),
            surplus_digits: replay.surplus,
            missed_targets: missed(mission, replay).map(|square| [square.x, square.y]).collect(),
            end_position: [position.x, position.y],
            end_velocity: [velocity.x, velocity.y],
        }
    }
}

fn describe(mission: &Mission, replay: &Replay, weights: Weights) -> String {
    let verdict = if replay.complete { "complete" } else { "incomplete" };
    let mut lines = vec![format!("{verdict}: {}", wording::score(replay.score, weights))];
    if replay.complete && replay.surplus > 0 {
        let digits = counted(replay.surplus as u64, "digit");
        lines.push(format!("not scored: {digits} after the mission was complete"));
    }
    if !replay.complete {
        lines.extend([describe_shortfall(mission, replay), describe_end(replay.end)]);
    }
    lines.join("\n")
}

fn describe_shortfall(mission: &Mission, replay: &Replay) -> String {
    match replay.standing {
        Standing::Crashed => {
            return format!(
                "crashed in step {}, with a wall hit that is no landing",
                replay.score.steps
            );
        }
        Standing::Returned => return "came back to the base, but did not land".into(),
        Standing::Flying | Standing::Complete => {}
    }
    let count = replay.missed.len();
    if count == 0 {
        return format!("touched every target, but not the base at {} afterwards", mission.base());
    }
    let mut names: Vec<String> =
        missed(mission, replay).take(NAMED_TARGETS).map(|square| square.to_string()).collect();
    if count > NAMED_TARGETS {
        names.push(format!("and {} more", count - NAMED_TARGETS));
    }
    let targets = counted(mission.targets().len() as u64, "target");
    format!("missed {count} of {targets}: {}", names.join(" "))
}

fn describe_end(Robot { position, velocity }: Robot) -> String {
    format!(
        "ended in square {}, at pixel {},{} with velocity {},{}",
        position.square(),
        position.x,
        position.y,
        velocity.x,
        velocity.y
    )
}

fn missed(mission: &Mission, replay: &Replay) -> impl Iterator<Item = Square> {
    replay.missed.iter().map(|&target| mission.targets()[target])
}
