//! Reads MovingAI's `.3dscen`: a line `version 1`, a line with the map's name, and a line for each
//! scenario. That has the start's `x y z`, the goal's, and then figures that are not needed here.

use std::io::BufRead;

use anyhow::{Result, ensure};

use super::map::{Map, for_each_line};
use super::space::Vector;

#[derive(Clone, Copy)]
pub struct Scenario {
    pub start: Vector,
    pub goal: Vector,
}

pub fn read(text: impl BufRead, map: &Map) -> Result<Vec<Scenario>> {
    let (mut scenarios, mut lines) = (Vec::new(), 0);
    for_each_line(text, |words| {
        lines += 1;
        let is_name = words.iter().any(|word| word.parse::<f64>().is_err());
        if lines == 1 {
            ensure!(words[0].eq_ignore_ascii_case("version"), "scenarios begin with \"version 1\"");
        } else if lines > 2 || !is_name {
            ensure!(
                matches!(words.len(), 6..=8),
                "there must be 6 to 8 numbers, not {}",
                words.len()
            );
            let (start, goal) = (map.parse_voxel(&words[..3])?, map.parse_voxel(&words[3..6])?);
            scenarios.push(Scenario { start, goal });
        }
        Ok(())
    })?;
    ensure!(!scenarios.is_empty(), "there are no scenarios");
    Ok(scenarios)
}
