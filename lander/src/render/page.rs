//! The HTML file: the map, a player and the legend. The player knows no physics, only frames.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::drawing::Drawing;
use super::frame::Frame;
use super::legend::{Caption, WRAPPED_COLUMNS, fitted};
use super::marks::Marks;
use super::numbers::Numbers;
use super::palette;
use super::raster::FONTS;
use super::scale::{SMALLEST_DOT, Scale, middle};
use super::scene::Scene;
use crate::world::SQUARE_PIXELS;

/// The page may load nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// Each uses only those before it.
const SCRIPTS: [&str; 6] = [
    include_str!("page/common.js"),
    include_str!("page/keys.js"),
    include_str!("page/view.js"),
    include_str!("page/numbers.js"),
    include_str!("page/camera.js"),
    include_str!("page/gestures.js"),
];
const STEPS_A_SECOND: [u32; 6] = [3, 10, 30, 100, 300, 1000];
const FIRST_RATE: u32 = 30;

pub fn html(scene: &Scene, caption: &Caption) -> String {
    let Scene { cave, frames, .. } = scene;
    let scale = Scale::of_page(cave);
    let marks = Marks::of(scene);
    let Drawing { ground, mishaps, legend } = Drawing::new(scene, &marks, scale, caption);
    let numbers = Numbers::of(scene, &marks).draw_for_zooming(scale);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (fitted(&caption.title, WRAPPED_COLUMNS)) }
                style { (PreEscaped(include_str!("page/style.css"))) }
            }
            body style={ "background:" (palette::BACKGROUND) ";font-family:" (FONTS) } {
                main id="view" data-width=(cave.width() * SQUARE_PIXELS)
                    data-height=(cave.height() * SQUARE_PIXELS) data-smallest-dot=(SMALLEST_DOT) {
                    svg id="map" role="img" aria-label="The cave" { (ground) }
                    // A layer of its own, so that a step does not repaint the cave.
                    @if !frames.is_empty() { svg id="sky" { (robot()) } }
                    svg id="over" { (numbers) (mishaps) }
                    p id="crowded" hidden { "zoom in for more numbers" }
                }
                nav {
                    @if !frames.is_empty() { (player_controls(frames.len() - 1)) }
                    div {
                        button id="zoom-out" aria-label="Zoom out" { "−" }
                        button id="zoom-in" aria-label="Zoom in" { "+" }
                        button id="fit" { "Fit" }
                    }
                }
                @if !frames.is_empty() { p id="readout" {} }
                footer id="legend" { (legend.draw_wrapping()) }
                @for script in SCRIPTS { script { (PreEscaped(script)) } }
                @if !frames.is_empty() {
                    script id="frames" type="application/json" { (frames_as_json(frames)) }
                    script { (PreEscaped(include_str!("page/player.js"))) }
                }
            }
        }
        "\n"
    };
    page.into_string()
}

fn robot() -> Markup {
    html! {
        g id="robot" {
            path id="left-jet" class="flame" d="M-5 -3v6l-10 -3z" {}
            path id="bottom-jet" class="flame" d="M-3 5h6l-3 10z" {}
            path id="right-jet" class="flame" d="M5 -3v6l10 -3z" {}
            // See-through, to show the base or a target beneath it.
            rect x="-4.5" y="-4.5" width="9" height="9" rx="1" stroke=(palette::TEXT)
                fill=(palette::TEXT) fill-opacity="0.3" {}
        }
    }
}

fn player_controls(last_frame: usize) -> Markup {
    html! {
        div id="timeline" {
            button id="play" { "Play" }
            input id="scrub" type="range" max=(last_frame) value="0" aria-label="Step" autocomplete="off";
        }
        select id="rate" aria-label="Speed of play" {
            @for rate in STEPS_A_SECOND {
                option value=(rate) selected[rate == FIRST_RATE] { (rate) " steps/s" }
            }
        }
        label { input id="follow" type="checkbox" autocomplete="off"; "Follow" }
    }
}

/// Rows of numbers, in the order in which `player.js` names them.
fn frames_as_json(frames: &[Frame]) -> String {
    let row = |&Frame { robot, jets, score, touched }: &Frame| {
        let at = middle(robot.position);
        let lit = [jets.left(), jets.bottom(), jets.right()].map(u8::from);
        let (place, velocity) = ([at.x, at.y], [robot.velocity.x, robot.velocity.y]);
        serde_json::json!([score.steps, place, velocity, lit, score.fuel, score.wall_hits, touched])
    };
    format!("[{}]", frames.iter().map(row).format(","))
}
