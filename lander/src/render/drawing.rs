//! A scene at one scale, which a still and the page each frame in their own way.

use maud::{Markup, html};

use super::legend::{Caption, Legend};
use super::marks::Marks;
use super::scale::Scale;
use super::scene::Scene;
use super::{floor, trail};

/// The map, in the mission's pixels, and its legend.
pub fn draw(scene: &Scene, scale: Scale, caption: &Caption) -> (Markup, Legend) {
    let (floor, block) = floor::draw(scene.cave, scale.finest_block);
    let marks = Marks::new(scene, scale);
    let (crowded, stride) = (marks.crowded(), scene.stride);
    let notes = [
        (block > 1).then(|| format!("the cave is shaded in blocks of {block} × {block} squares")),
        (stride > 1).then(|| format!("the flight is drawn at one step in {stride}")),
        (crowded > 0).then(|| format!("the full view has no room for {crowded} of the numbers")),
    ];
    let notes = notes.into_iter().flatten().collect();
    let map = html! { (floor) (trail::draw(&scene.frames, scale)) (marks.draw()) };
    (map, Legend::new(caption, notes, &marks, scene.replay().is_some()))
}
