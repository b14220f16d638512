//! The colours.

use crate::world::{MAX_SPEED, Velocity};

pub const BACKGROUND: &str = "#14161d";
pub const STONE: &str = "#6b4536";
pub const OPEN: &str = "#0b0d13";
pub const TEXT: &str = "#f2f2f2";
pub const BASE: &str = "#59c2ff";
pub const MISSED: &str = "#ffa726";
pub const WALL_HIT: &str = "#ff3d57";

/// The [`speed`] of a robot at the limit on both axes.
pub const TOP_SPEED: usize = (2 * MAX_SPEED * MAX_SPEED).isqrt() as usize;

/// The length of `velocity`, to the nearest whole pixel a step.
pub fn speed(velocity: Velocity) -> usize {
    f64::from(velocity.x).hypot(velocity.y.into()).round() as usize
}

/// Viridis, which colour-blind readers can order, less the end that is lost on a dark cave.
pub fn speed_colour(speed: usize) -> String {
    const DARKEST: f64 = 0.25;
    let share = speed as f64 / TOP_SPEED as f64;
    format!("#{:x}", colorous::VIRIDIS.eval_continuous(DARKEST + (1.0 - DARKEST) * share))
}
