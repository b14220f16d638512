//! The CSV file: a row for the start, and one for each step.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::frame::{Events, Frame, frames};
use crate::world::{Flight, Mission};

#[derive(Serialize)]
struct Row {
    step: u64,
    x: i32,
    y: i32,
    velocity_x: i32,
    velocity_y: i32,
    jets: u8,
    fuel: u64,
    wall_hit: u8,
    targets: usize,
    touched: String,
}

/// Writes `flight` as CSV while flying it: a header, a row for the start and one for each step.
///
/// ```
/// let mut csv = Vec::new();
/// lander::render::write_csv(&"2 1\nO+".parse()?, &"1".parse()?, &mut csv)?;
/// assert_eq!(String::from_utf8(csv)?.lines().count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_csv(mission: &Mission, flight: &Flight, output: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(output);
    for (frame, events) in frames(mission, flight) {
        csv.serialize(row(mission, frame, events))?;
    }
    csv.flush()
}

fn row(mission: &Mission, frame: Frame, events: Events) -> Row {
    let Frame { robot, jets, score, touched } = frame;
    // A spreadsheet would read 12,7 as a decimal, and (12,7) as a negative one.
    let bracketed = |&target: &usize| format!("[{}]", mission.targets()[target]);
    Row {
        step: score.steps,
        x: robot.position.x,
        y: robot.position.y,
        velocity_x: robot.velocity.x,
        velocity_y: robot.velocity.y,
        jets: jets.digit(),
        fuel: score.fuel,
        wall_hit: events.hit_wall.into(),
        targets: touched,
        touched: events.touched.iter().map(bracketed).join(" "),
    }
}
