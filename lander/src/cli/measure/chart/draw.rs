//! Draws a chart as SVG.

use lander::render::fitted;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::content::{Chart, Panel, Point, Series};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const FONT: &str = "sans-serif";
const PLOT_WIDTH: u32 = 800;
const LEGEND_WIDTH: u32 = 340;
const TITLE_HEIGHT: u32 = 64;
/// A lone panel is twice as high.
const PANEL_HEIGHT: u32 = 290;
const LEGEND_LINE: u32 = 22;
const LEGEND_LETTER: u32 = 8;
const TITLE_COLUMNS: usize = 100;
/// The width and height that a dot's label is given. Of two that are closer, one is left out.
const LABEL_ROOM: (i32, i32) = (96, 14);

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

pub fn svg(chart: &Chart) -> anyhow::Result<String> {
    let most_series = chart.panels.iter().map(|panel| panel.series.len()).max().unwrap_or(0);
    let plots_height = PANEL_HEIGHT * chart.panels.len().max(2) as u32;
    let height = TITLE_HEIGHT + plots_height.max((most_series as u32 + 2) * LEGEND_LINE);
    let mut svg = String::new();
    let names = chart.panels.iter().flat_map(|panel| &panel.series).map(|series| &series.name);
    let columns = names.map(|name| name.chars().count().min(TITLE_COLUMNS)).max().unwrap_or(0);
    let size = (PLOT_WIDTH + LEGEND_WIDTH.max((columns as u32 + 4) * LEGEND_LETTER), height);
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    page.draw(&Text::new(fitted(&chart.title, TITLE_COLUMNS), (24, 16), (FONT, 22)))?;
    page.draw(&Text::new(fitted(&chart.subtitle, TITLE_COLUMNS), (24, 42), (FONT, 16)))?;
    let (_, body) = page.split_vertically(TITLE_HEIGHT);
    for (panel, area) in chart.panels.iter().zip(body.split_evenly((chart.panels.len(), 1))) {
        let (plot, legend) = area.split_horizontally(PLOT_WIDTH);
        draw_plot(&plot, panel)?;
        draw_legend(&legend, &panel.series)?;
    }
    page.present()?;
    drop((page, body));
    Ok(svg)
}

fn colour(index: usize) -> RGBAColor {
    COLOURS.get(index).map_or(Palette99::pick(index).to_rgba(), Color::to_rgba)
}

fn draw_plot(area: &Area, panel: &Panel) -> anyhow::Result<()> {
    let ((x_name, x_scale), (y_name, y_scale)) = (panel.x, panel.y);
    let place = |(x, y): Point| (x_scale.place(x), y_scale.place(y));
    let points = || {
        let series = panel.series.iter();
        series.flat_map(|series| series.line.iter().chain(series.dots.iter().map(|dot| &dot.at)))
    };
    let x_span = x_scale.span(points().map(|point| point.0));
    let y_span = y_scale.span(points().map(|point| point.1));
    let mut plot = ChartBuilder::on(area)
        .margin(12)
        .margin_right(36)
        .x_label_area_size(48)
        .y_label_area_size(84)
        .build_cartesian_2d(x_span.clone(), y_span.clone())?;
    plot.configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 16))
        .x_desc(x_name)
        .y_desc(y_name)
        .x_labels(x_scale.ticks(&x_span))
        .y_labels(y_scale.ticks(&y_span))
        .x_label_formatter(&|&x| x_scale.label(x))
        .y_label_formatter(&|&y| y_scale.label(y))
        .draw()?;

    let mut labelled: Vec<(i32, i32)> = Vec::new();
    for (index, series) in panel.series.iter().enumerate() {
        let (colour, line) = (colour(index), series.line.iter().copied().map(place));
        // A line of one point would not show.
        let radius = if series.line.len() == 1 && series.dots.is_empty() { 3 } else { 0 };
        plot.draw_series(LineSeries::new(line, colour.stroke_width(2)).point_size(radius))?;
        plot.draw_series(series.dots.iter().map(|dot| match dot.caveat {
            Some(_) => Circle::new(place(dot.at), 6, colour.stroke_width(2)),
            None => Circle::new(place(dot.at), 4, colour.filled()),
        }))?;
        let style = (FONT, 14).into_font().color(&colour).pos(Pos::new(HPos::Left, VPos::Bottom));
        for (at, label) in &series.labels {
            let (x, y) = plot.backend_coord(&place(*at));
            let is_near = |other: &(i32, i32)| {
                (other.0 - x).abs() < LABEL_ROOM.0 && (other.1 - y).abs() < LABEL_ROOM.1
            };
            if !labelled.iter().any(is_near) {
                labelled.push((x, y));
                let text = Text::new(label.clone(), (7, -6), style.clone());
                plot.plotting_area().draw(&(EmptyElement::at(place(*at)) + text))?;
            }
        }
    }
    Ok(())
}

/// Beside the plot, where it can hide no dot.
fn draw_legend(area: &Area, series: &[Series]) -> anyhow::Result<()> {
    let style = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Left, VPos::Center));
    let height = |line: usize| (line as i32 + 1) * LEGEND_LINE as i32;
    for (index, series) in series.iter().enumerate() {
        let y = height(index);
        area.draw(&PathElement::new([(0, y), (20, y)], colour(index).stroke_width(3)))?;
        area.draw_text(&fitted(&series.name, TITLE_COLUMNS), &style, (28, y))?;
    }
    if let Some(caveat) = series.iter().flat_map(|series| &series.dots).find_map(|dot| dot.caveat) {
        let y = height(series.len());
        area.draw(&Circle::new((10, y), 6, BLACK.stroke_width(2)))?;
        area.draw_text(caveat, &style, (28, y))?;
    }
    Ok(())
}
