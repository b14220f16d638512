//! Phrases that the subcommands share.

use lander::world::{Score, Weights};

/// As in "1 step" and "2 steps".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in "61 steps, 40 fuel, 1 wall hit, cost 61".
pub fn score(score: Score, weights: Weights) -> String {
    let steps = counted(score.steps, "step");
    let wall_hits = counted(score.wall_hits, "wall hit");
    format!("{steps}, {} fuel, {wall_hits}, cost {}", score.fuel, weights.of(score))
}
