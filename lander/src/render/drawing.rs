//! A scene at one scale, which a still and the page each frame in their own way.

use maud::{Markup, html};

use super::floor::Floor;
use super::legend::{Caption, Legend};
use super::marks::Marks;
use super::scale::Scale;
use super::scene::Scene;
use super::trail;

/// The map, in the mission's pixels, and its legend.
pub fn draw(scene: &Scene, scale: Scale, caption: &Caption) -> (Markup, Legend) {
    let floor = Floor::new(scene.cave, scale.finest_block);
    let marks = Marks::new(scene, scale);
    let (block, crowded) = (floor.block, marks.crowded());
    let stride = scene.track.as_ref().map_or(1, |track| track.stride);
    let notes = [
        (block > 1).then(|| format!("the cave is shaded in blocks of {block} × {block} squares")),
        (stride > 1).then(|| format!("the flight is drawn at one step in {stride}")),
        (crowded > 0).then(|| format!("the full view has no room for {crowded} of the numbers")),
    ];
    let notes = notes.into_iter().flatten().collect();
    let map = html! { (floor.draw()) (trail::draw(scene.frames(), scale)) (marks.draw()) };
    (map, Legend::new(caption, notes, &marks, scene.track.is_some()))
}
