//! Where the symbols go: the base, the targets, the wall hits and the end of an incomplete flight.

use itertools::Itertools;
use maud::{Markup, html};

use super::palette;
use super::scale::{Scale, middle};
use super::scene::Scene;
use super::symbol::Symbol;
use super::trail::PIECES;
use crate::world::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub symbol: Symbol,
    pub at: Position,
}

pub struct Marks {
    /// The base and the targets, the last on top.
    places: Vec<Mark>,
    end: Option<Mark>,
    hits: Vec<Mark>,
}

impl Marks {
    pub fn of(scene: &Scene) -> Marks {
        let mark = |symbol, corner| Mark { symbol, at: middle(corner) };
        let target = |symbol, index: usize| mark(symbol, scene.targets[index].corner());
        let missed = scene.replay().map_or(&[][..], |replay| &replay.missed);
        let others = (0..scene.targets.len()).filter(|index| missed.binary_search(index).is_err());
        let places = (others.map(|index| target(Symbol::Target, index)))
            .chain(scene.base.map(|base| mark(Symbol::Base, base.corner())))
            .chain(missed.iter().map(|&index| target(Symbol::Missed, index)));
        let unfinished = scene.replay().filter(|replay| !replay.complete);
        let hits = (scene.frames.array_windows())
            .filter(|[before, after]| after.score.wall_hits > before.score.wall_hits)
            .map(|[_, after]| mark(Symbol::WallHit, after.robot.position));
        Marks {
            places: places.unique().collect(),
            end: unfinished.map(|replay| mark(Symbol::End, replay.end.position)),
            hits: hits.unique().collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Mark> {
        self.places.iter().chain(&self.end).chain(&self.hits).copied()
    }

    pub fn draw_places(&self, scale: Scale) -> Markup {
        html! {
            // True to size, or a flight that only grazes one would seem to miss.
            g fill=(palette::TEXT) fill-opacity="0.15" {
                @for at in self.places.iter().map(|mark| mark.at).unique() {
                    path d={ "M" (at.x) " " (at.y) "m-5 -5h10v10h-10z" } {}
                }
            }
            @for mark in &self.places { (pinned(mark.at, scale, mark.symbol.draw())) }
        }
    }

    /// The end and the wall hits, which nothing may hide.
    pub fn draw_mishaps(&self, scale: Scale) -> Markup {
        let width = f64::from(2 * Symbol::WallHit.reach()) * scale.pixels_per_dot();
        html! {
            @if let Some(end) = self.end { g id="end" { (pinned(end.at, scale, end.symbol.draw())) } }
            // As the round ends of short lines, since there can be too many for a shape each.
            g id="hits" stroke-linecap="round" stroke-width=(width) stroke=(palette::WALL_HIT) {
                @for some in self.hits.chunks(PIECES) {
                    path d={ @for hit in some { "M" (hit.at.x) " " (hit.at.y) "h.1" } } {}
                }
            }
        }
    }
}

/// Puts `content`, which is drawn in dots around the origin, on the map.
pub fn pinned(at: Position, scale: Scale, content: Markup) -> Markup {
    html! {
        g transform={ "translate(" (at.x) " " (at.y) ")" } {
            g class="mark" transform={ "scale(" (scale.pixels_per_dot()) ")" } { (content) }
        }
    }
}
