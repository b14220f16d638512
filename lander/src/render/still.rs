//! The SVG file: the map over its legend.

use maud::html;

use super::drawing::Drawing;
use super::legend::{self, Caption};
use super::marks::Marks;
use super::numbers::Numbers;
use super::palette;
use super::raster::FONTS;
use super::scale::Scale;
use super::scene::Scene;

/// The dots around the map, which the marks on its edge reach into.
const MARGIN: i32 = 10;
/// The legend grows with a picture that is wider than this, which will be seen shrunk.
const WIDEST_LEGEND: i32 = 1200;

pub fn svg(scene: &Scene, caption: &Caption) -> String {
    let cave = scene.cave;
    let scale = Scale::of_still(cave);
    let marks = Marks::of(scene);
    let Drawing { ground, mishaps, mut legend } = Drawing::new(scene, &marks, scale, caption);
    let (numbers, crowded) = Numbers::of(scene, &marks).draw(scale);
    if crowded > 0 {
        legend.note(format!("the picture has no room for {crowded} of the numbers"));
    }
    let width = legend::MIN_WIDTH.max(scale.dots(cave.width()) + 2 * MARGIN);
    let map_left = (width - scale.dots(cave.width())) / 2;
    let map_zoom = scale.pixels_per_dot().recip();
    let legend_top = MARGIN + scale.dots(cave.height());
    let legend_width = width.min(WIDEST_LEGEND);
    let legend_zoom = f64::from(width) / f64::from(legend_width);
    let height = legend_top + (f64::from(legend.height()) * legend_zoom) as i32;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family=(FONTS) {
            rect width=(width) height=(height) fill=(palette::BACKGROUND) {}
            g transform=(format!("translate({map_left} {MARGIN}) scale({map_zoom})")) {
                (ground) (numbers) (mishaps)
            }
            g transform=(format!("translate(0 {legend_top}) scale({legend_zoom})")) {
                (legend.draw(legend_width))
            }
        }
        "\n"
    };
    picture.into_string()
}
