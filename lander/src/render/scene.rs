//! What a picture shows.

use maud::{Markup, html};

use super::floor::Floor;
use super::legend::{Caption, Legend};
use super::marks::Marks;
use super::scale::Scale;
use super::track::{Frame, Track};
use super::{PictureFormat, RasterError, page, png_from_svg, still, trail};
use crate::formats::Map;
use crate::world::{Cave, Flight, Mission, Replay, Square};

/// The layout counts characters, so all these fonts have the same width.
pub(super) const FONTS: &str = "Hack, 'DejaVu Sans Mono', Menlo, monospace";

/// A mission, and perhaps a flight, ready to draw.
///
/// A picture's size is bounded, however large the cave and however long the flight. Its legend
/// says what was left out.
///
/// ```
/// use lander::render::{Caption, PictureFormat, Scene};
///
/// let mission = "2 1\nO+".parse()?;
/// let scene = Scene::new(&mission, Some(&"1".parse()?));
/// let caption = Caption { title: "One hop".into(), ..Caption::default() };
/// assert!(scene.draw(PictureFormat::Svg, &caption)?.starts_with(b"<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    cave: &'a Cave,
    pub(super) base: Option<Square>,
    targets: &'a [Square],
    track: Option<Track>,
}

/// A scene at one scale.
pub(super) struct Drawing {
    /// In the mission's pixels.
    pub map: Markup,
    pub legend: Legend,
}

impl<'a> Scene<'a> {
    /// Flies `flight`, which need not complete the mission.
    pub fn new(mission: &'a Mission, flight: Option<&Flight>) -> Scene<'a> {
        let track = flight.map(|flight| Track::new(mission, flight));
        Scene {
            cave: mission.cave(),
            base: Some(mission.base()),
            targets: mission.targets(),
            track,
        }
    }

    /// A map that may still lack a base or targets. Those that it has must lie within the cave.
    pub fn of_map(map: &'a Map) -> Scene<'a> {
        Scene { cave: &map.cave, base: map.base, targets: &map.targets, track: None }
    }

    /// The cave.
    pub fn cave(&self) -> &'a Cave {
        self.cave
    }

    /// The targets.
    pub fn targets(&self) -> &'a [Square] {
        self.targets
    }

    /// What the flight achieves, if there is one.
    pub fn replay(&self) -> Option<&Replay> {
        self.track.as_ref().map(|track| &track.replay)
    }

    /// The bytes of a file in `format`.
    pub fn draw(&self, format: PictureFormat, caption: &Caption) -> Result<Vec<u8>, RasterError> {
        match format {
            PictureFormat::Png => png_from_svg(&still::svg(self, caption)),
            PictureFormat::Svg => Ok(still::svg(self, caption).into_bytes()),
            PictureFormat::Html => Ok(page::html(self, caption).into_bytes()),
        }
    }

    pub(super) fn frames(&self) -> &[Frame] {
        self.track.as_ref().map_or(&[], |track| &track.frames)
    }

    pub(super) fn drawing(&self, scale: Scale, caption: &Caption) -> Drawing {
        let floor = Floor::new(self.cave, scale.finest_block());
        let marks = Marks::new(self, scale);
        let (block, crowded) = (floor.block(), marks.crowded());
        let stride = self.track.as_ref().map_or(1, |track| track.stride);
        let notes = [
            (block > 1)
                .then(|| format!("the cave is shaded in blocks of {block} × {block} squares")),
            (stride > 1).then(|| format!("the flight is drawn at one step in {stride}")),
            (crowded > 0)
                .then(|| format!("the full view has no room for {crowded} of the numbers")),
        ];
        let notes = notes.into_iter().flatten().collect();
        Drawing {
            map: html! { (floor.draw()) (trail::draw(self.frames(), scale)) (marks.draw()) },
            legend: Legend::new(caption, notes, &marks, self.track.is_some()),
        }
    }
}
