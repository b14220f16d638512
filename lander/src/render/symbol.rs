//! The shapes that mark places. All lengths are in dots, so they keep their size at any scale.

use maud::{Markup, html};

use super::palette;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Base,
    Target,
    Missed,
    End,
    WallHit,
}

impl Symbol {
    /// Around the origin. Each has its own shape or size, so that none depends on colour.
    pub fn draw(self) -> Markup {
        // Open in the middle, where a crash has its wall hit.
        let cross = "M-8 -8l4 4m8 8l4 4m0 -16l-4 4m-8 8l-4 4";
        html! {
            @match self {
                Symbol::Base => {
                    path d="M0 -9l9 9l-9 9l-9 -9z" fill=(palette::BASE) stroke=(palette::OPEN) {}
                }
                Symbol::Target => { circle r="4.5" fill=(palette::TEXT) stroke=(palette::OPEN) {} }
                Symbol::Missed => {
                    circle r="5.5" fill="none" stroke=(palette::MISSED) stroke-width="2.5" {}
                }
                Symbol::End => {
                    g stroke-linecap="round" {
                        path d=(cross) stroke=(palette::OPEN) stroke-width="5" {}
                        path d=(cross) stroke=(palette::WALL_HIT) stroke-width="3" {}
                    }
                }
                Symbol::WallHit => { circle r=(self.reach()) fill=(palette::WALL_HIT) {} }
            }
        }
    }

    /// Half the side of the box that holds it.
    pub fn reach(self) -> i32 {
        match self {
            Symbol::WallHit => 3,
            Symbol::Target => 5,
            Symbol::Missed => 7,
            Symbol::Base | Symbol::End => 10,
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Symbol::Base => "base",
            Symbol::Target => "target",
            Symbol::Missed => "missed",
            Symbol::End => "end",
            Symbol::WallHit => "wall hit",
        }
    }
}
