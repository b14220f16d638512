//! `lander verify`: replays a flight and scores it.

use itertools::Itertools;
use lander::world::{Mission, Position, Replay, Robot, Score, Square, Standing, Velocity, Weights};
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
        let mission = self.mission.read_mission_within(allowed_memory(), &[])?;
        let replay = Replay::of(&mission, &self.flight.read_flight()?);
        if self.json {
            output::json(&report(&mission, &replay, weights))?;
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
    #[serde(flatten)]
    score: Score,
    cost: u64,
    surplus_digits: usize,
    order: Vec<[i32; 2]>,
    missed_targets: Vec<[i32; 2]>,
    end_position: [i32; 2],
    end_velocity: [i32; 2],
}

fn report(mission: &Mission, replay: &Replay, weights: Weights) -> Report {
    let Robot { position, velocity } = replay.end;
    Report {
        complete: replay.complete,
        crashed: replay.standing == Standing::Crashed,
        score: replay.score,
        cost: weights.of(replay.score),
        surplus_digits: replay.surplus,
        order: output::pairs(replay.order(mission)),
        missed_targets: output::pairs(missed(mission, replay)),
        end_position: [position.x, position.y],
        end_velocity: [velocity.x, velocity.y],
    }
}

fn describe(mission: &Mission, replay: &Replay, weights: Weights) -> String {
    let verdict = if replay.complete { "complete" } else { "incomplete" };
    let mut lines = vec![format!("{verdict}: {}", wording::score(replay.score, weights))];
    if !replay.complete {
        lines.extend([describe_shortfall(mission, replay), describe_end(replay.end)]);
    } else if replay.surplus > 0 {
        let digits = counted(replay.surplus as u64, "digit");
        lines.push(format!("not scored: {digits} after the mission was complete"));
    }
    lines.join("\n")
}

fn describe_shortfall(mission: &Mission, replay: &Replay) -> String {
    let (count, steps, base) = (replay.missed.len(), replay.score.steps, mission.base());
    match replay.standing {
        Standing::Crashed => format!("crashed in step {steps}, with a wall hit that is no landing"),
        Standing::Returned if mission.home().is_none() => {
            "touched every target, but did not land".into()
        }
        Standing::Returned => "came back to the base, but did not land".into(),
        _ if count == 0 => format!("touched every target, but not the base at {base} afterwards"),
        _ => describe_missed(mission, replay),
    }
}

fn describe_missed(mission: &Mission, replay: &Replay) -> String {
    let count = replay.missed.len();
    let names = missed(mission, replay).take(NAMED_TARGETS).join(" ");
    let in_order = if mission.itinerary().in_order { " in order" } else { "" };
    let targets = counted(mission.targets().len() as u64, "target") + in_order;
    match count.saturating_sub(NAMED_TARGETS) {
        0 => format!("missed {count} of {targets}: {names}"),
        more => format!("missed {count} of {targets}: {names} and {more} more"),
    }
}

fn describe_end(Robot { position, velocity }: Robot) -> String {
    let (Position { x, y }, Velocity { x: vx, y: vy }) = (position, velocity);
    format!("ended in square {}, at pixel {x},{y} with velocity {vx},{vy}", position.square())
}

fn missed(mission: &Mission, replay: &Replay) -> impl Iterator<Item = Square> {
    replay.missed.iter().map(|&target| mission.targets()[target])
}
