//! The HTML file: the map, a player and the legend. The player knows no physics, only frames.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::legend::{self, Caption};
use super::raster::FONTS;
use super::scale::{Scale, middle};
use super::scene::{Frame, Scene};
use super::{drawing, palette};
use crate::world::SQUARE_PIXELS;

/// The page may load nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const TITLE_COLUMNS: usize = 200;
const STEPS_A_SECOND: [u32; 6] = [3, 10, 30, 100, 300, 1000];
const FIRST_RATE: u32 = 30;

pub fn html(scene: &Scene, caption: &Caption) -> String {
    let Scene { cave, frames, .. } = scene;
    let scale = Scale::of_page(cave);
    let (map, legend) = drawing::draw(scene, scale, caption);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (legend::fitted(&caption.title, TITLE_COLUMNS)) }
                style { (PreEscaped(include_str!("page/style.css"))) }
            }
            body style={ "background:" (palette::BACKGROUND) ";font-family:" (FONTS) } {
                main id="view" data-width=(cave.width() * SQUARE_PIXELS)
                    data-height=(cave.height() * SQUARE_PIXELS) data-dot=(scale.pixels_per_dot()) {
                    svg id="map" role="img" aria-label="The cave" { (map) }
                    // A layer of its own, so that a step does not repaint the cave.
                    @if !frames.is_empty() { svg id="sky" { (robot()) } }
                }
                nav {
                    @if !frames.is_empty() { (player_controls(frames.len() - 1)) }
                    button id="zoom-out" aria-label="Zoom out" { "−" }
                    button id="zoom-in" aria-label="Zoom in" { "+" }
                    button id="fit" { "Fit" }
                }
                @if !frames.is_empty() { p id="readout" {} }
                svg id="legend" width=(legend::MIN_WIDTH)
                    viewBox={ "0 0 " (legend::MIN_WIDTH) " " (legend.height()) } {
                    (legend.draw(legend::MIN_WIDTH))
                }
                script { (PreEscaped(include_str!("page/view.js"))) }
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
            rect x="-5" y="-5" width="10" height="10" rx="1.5" fill=(palette::TEXT) {}
            circle cy="-1" r="2.2" fill=(palette::OPEN) {}
        }
    }
}

fn player_controls(last_frame: usize) -> Markup {
    html! {
        button id="play" { "Play" }
        input id="scrub" type="range" max=(last_frame) value="0" aria-label="Step" autocomplete="off";
        select id="rate" aria-label="Speed of play" {
            @for rate in STEPS_A_SECOND {
                option value=(rate) selected[rate == FIRST_RATE] { (rate) " steps/s" }
            }
        }
        label { input id="follow" type="checkbox"; " Follow" }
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
