//! What a still and the page both draw of a scene, in the mission's pixels.

use maud::{Markup, html};

use super::legend::{Caption, Legend};
use super::marks::Marks;
use super::scale::Scale;
use super::scene::Scene;
use super::{floor, trail};

pub struct Drawing {
    /// The cave, the flight, the base and the targets.
    pub ground: Markup,
    /// The wall hits and the end, to go over all else.
    pub mishaps: Markup,
    pub legend: Legend,
}

impl Drawing {
    pub fn new(scene: &Scene, marks: &Marks, scale: Scale, caption: &Caption) -> Drawing {
        let (floor, block) = floor::draw(scene.cave, scale.finest_block);
        let mut legend = Legend::new(caption, marks, scene.replay().is_some());
        match (scene.itinerary.in_order, scene.itinerary.one_way) {
            (true, true) => legend.note("one way, with the targets in order"),
            (true, false) => legend.note("a round trip, with the targets in order"),
            (false, true) => legend.note("one way"),
            (false, false) => {}
        }
        if block > 1 {
            legend.note(format!("the cave is shaded in blocks of {block} × {block} squares"));
        }
        if scene.stride > 1 {
            legend.note(format!("the flight is drawn at one step in {}", scene.stride));
        }
        let ground =
            html! { (floor) (trail::draw(&scene.frames, scale)) (marks.draw_places(scale)) };
        Drawing { ground, mishaps: marks.draw_mishaps(scale), legend }
    }
}
