//! What a chart shows.

use super::scale::Scale;

pub type Point = (f64, f64);

pub struct Chart {
    pub title: String,
    pub subtitle: String,
    /// From top to bottom.
    pub panels: Vec<Panel>,
}

/// A pair of axes, each with its name, and what is drawn on them.
pub struct Panel {
    pub x: (&'static str, Scale),
    pub y: (&'static str, Scale),
    pub series: Vec<Series>,
}

/// All that has one colour.
#[derive(Default)]
pub struct Series {
    pub name: String,
    pub line: Vec<Point>,
    pub dots: Vec<Dot>,
    pub labels: Vec<(Point, String)>,
}

pub struct Dot {
    pub at: Point,
    /// What the legend says of the dot, which is then drawn hollow.
    pub caveat: Option<&'static str>,
}
