//! The base, the targets and the end of an incomplete flight. They keep their size at any scale.

use maud::{Markup, html};

use super::labels::{FONT_SIZE, Label, Room};
use super::palette;
use super::scale::{Scale, middle};
use super::scene::Scene;
use crate::world::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Base,
    Target,
    Missed,
    End,
}

impl Symbol {
    /// Around the origin, in dots. Each has its own shape, so that none depends on colour.
    pub fn draw(self) -> Markup {
        html! {
            @match self {
                Symbol::Base => {
                    path d="M0 -9l9 9l-9 9l-9 -9z" fill=(palette::BASE) stroke=(palette::OPEN) {}
                }
                Symbol::Target => { circle r="4.5" fill=(palette::TEXT) stroke=(palette::OPEN) {} }
                Symbol::Missed => {
                    circle r="5" fill="none" stroke=(palette::MISSED) stroke-width="2.5" {}
                }
                Symbol::End => {
                    path d="M-7 -7l14 14m0 -14l-14 14" stroke=(palette::WALL_HIT) stroke-width="3" {}
                }
            }
        }
    }
}

struct Mark {
    symbol: Symbol,
    at: Position,
    number: Option<(usize, Label)>,
}

pub struct Marks {
    marks: Vec<Mark>,
    scale: Scale,
}

impl Marks {
    pub fn new(scene: &Scene, scale: Scale) -> Marks {
        let (cave, targets, replay) = (scene.cave, scene.targets, scene.replay());
        let mark = |symbol, corner| Mark { symbol, at: middle(corner), number: None };
        let target = |symbol, index: usize| mark(symbol, targets[index].corner());
        let mut marks: Vec<Mark> = match replay {
            None => (0..targets.len()).map(|index| target(Symbol::Target, index)).collect(),
            Some(replay) => (replay.touched.iter().map(|&index| target(Symbol::Target, index)))
                .chain(replay.missed.iter().map(|&index| target(Symbol::Missed, index)))
                .collect(),
        };
        marks.extend(scene.base.map(|base| mark(Symbol::Base, base.corner())));
        let unfinished = replay.filter(|replay| !replay.complete);
        marks.extend(unfinished.map(|replay| mark(Symbol::End, replay.end.position)));

        let size = [cave.width(), cave.height()].map(|side| scale.dots(side));
        let mut room = Room::around(marks.iter().map(|mark| scale.dot_at(mark.at)), size);
        for (number, mark) in (1..=replay.map_or(0, |replay| replay.touched.len())).zip(&mut marks)
        {
            mark.number = Some((number, room.place(number, scale.dot_at(mark.at))));
        }
        Marks { marks, scale }
    }

    pub fn has(&self, symbol: Symbol) -> bool {
        self.marks.iter().any(|mark| mark.symbol == symbol)
    }

    /// How many numbers found no room.
    pub fn crowded(&self) -> usize {
        let numbers = self.marks.iter().filter_map(|mark| mark.number);
        numbers.filter(|(_, label)| label.is_crowded).count()
    }

    pub fn draw(&self) -> Markup {
        html! {
            g font-size=(FONT_SIZE) stroke-linejoin="round" {
                @for mark in &self.marks {
                    g transform={ "translate(" (mark.at.x) " " (mark.at.y) ")" } {
                        // True to size, or a flight that only grazes it would seem to miss.
                        @if mark.symbol != Symbol::End {
                            path d="M-5 -5h10v10h-10z" fill=(palette::TEXT) fill-opacity="0.15" {}
                        }
                        g class="mark" transform={ "scale(" (self.scale.pixels_per_dot()) ")" } {
                            (mark.symbol.draw())
                            @if let Some((number, label)) = mark.number { (draw_number(number, label)) }
                        }
                    }
                }
            }
        }
    }
}

/// A crowded number is there but hidden, for the page to show when it is zoomed in.
fn draw_number(number: usize, label: Label) -> Markup {
    html! {
        text x=(label.right) y=(label.down) display=[label.is_crowded.then_some("none")]
            fill=(palette::TEXT) stroke=(palette::OPEN) stroke-width="3" paint-order="stroke" {
            (number)
        }
    }
}
