//! A line chart of population against generation, as PNG, SVG or text.

use std::collections::BTreeSet;
use std::io::{self, Write};

use num_traits::ToPrimitive;
use plotters::prelude::{
    BitMapBackend, ChartBuilder, Color, DrawingBackend, FontStyle, IntoDrawingArea, LineSeries, RGBColor, SVGBackend,
    WHITE,
};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Dataset, GraphType, Widget};
use rpent::BigUint;

const SIZE: (u32, u32) = (800, 480);
const FONT: &str = "sans-serif";
/// A PNG has this many pixels for each of an SVG's, so that its lines are smooth on a screen.
const PNG_SCALE: u32 = 2;
const GRID_COLOUR: RGBColor = RGBColor(228, 232, 236);
const LINE_COLOUR: RGBColor = RGBColor(31, 95, 168);
const MOST_TICKS: usize = 10;
/// This leaves room to round an axis up without passing the largest float.
const LARGEST_VALUE: f64 = 1e303;
/// The least ratio of the last generation to the first at which floats can still place the ticks.
const NARROWEST_SPAN: f64 = 1.000_001;
/// Labels have an exponent from this power of ten on a logarithmic axis, and from this value on a linear one.
const LONG_EXPONENT: f64 = 6.0;
const LONG_VALUE: f64 = 1e9;
const TEXT_ROWS: u16 = 19;
const USUAL_TEXT_COLUMNS: u16 = 80;
const FEWEST_TEXT_COLUMNS: u16 = 40;
const MOST_TEXT_COLUMNS: u16 = 120;

pub struct Chart {
    title: String,
    /// On a logarithmic chart, these are the exponents.
    points: Vec<(f64, f64)>,
    log: bool,
    across: [f64; 2],
    up: [f64; 2],
}

/// The base-10 logarithm of a number of any size, with 0 taken as 1.
fn log10(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(1.0).max(1.0).log10() + dropped as f64 * 2f64.log10()
}

/// The points of a line. Of many samples that would share a column of pixels, it keeps the extremes.
pub struct Series {
    points: Vec<(f64, f64)>,
    log: bool,
    samples_per_column: usize,
    column: Vec<(f64, f64)>,
}

impl Series {
    const COLUMNS: usize = 4000;

    /// `steps` is about how many samples there will be.
    pub fn new(log: bool, steps: u32) -> Self {
        let samples_per_column = (steps as usize).div_ceil(Self::COLUMNS);
        // Logarithmic samples are few, however many were asked for.
        Self {
            points: Vec::new(),
            log,
            samples_per_column: if log { 1 } else { samples_per_column },
            column: Vec::new(),
        }
    }

    pub fn push(&mut self, generation: &BigUint, population: &BigUint) {
        let value = |number: &BigUint| {
            if self.log { log10(number) } else { number.to_f64().unwrap_or(f64::MAX).min(LARGEST_VALUE) }
        };
        self.column.push((value(generation), value(population)));
        if self.column.len() == self.samples_per_column {
            self.end_column();
        }
    }

    fn end_column(&mut self) {
        let by_population = |&a: &usize, &b: &usize| self.column[a].1.total_cmp(&self.column[b].1);
        let all = 0..self.column.len();
        let kept = [all.clone().min(), all.clone().min_by(by_population), all.clone().max_by(by_population), all.max()];
        let kept: BTreeSet<usize> = kept.into_iter().flatten().collect();
        self.points.extend(kept.into_iter().map(|i| self.column[i]));
        self.column.clear();
    }
}

impl Chart {
    pub fn new(title: &str, mut series: Series) -> Self {
        series.end_column();
        let Series { points, log, .. } = series;
        let first = points.first().map_or(0.0, |point| point.0);
        let last = points.last().map_or(1.0, |point| point.0);
        let highest = points.iter().map(|point| point.1).fold(1.0, f64::max);
        // A round top, which four divides.
        let unit = if log { 1.0 } else { 10f64.powf((highest / 8.0).log10().floor()).max(1.0) };
        let top = if log { highest.ceil() } else { (highest / (4.0 * unit)).ceil() * 4.0 * unit };
        // Very late generations can be too close to tell apart as floats.
        let across = [first, last.max(first * NARROWEST_SPAN).max(first + 1.0)];
        Self { title: title.into(), points, log, across, up: [0.0, top] }
    }

    fn label(&self, value: f64) -> String {
        match self.log {
            true if value >= LONG_EXPONENT => {
                format!("{}e{}", (10f64.powf(value.fract()) * 10.0).round() / 10.0, value.floor())
            }
            true => format!("{:.0}", 10f64.powf(value)),
            false if value >= LONG_VALUE => format!("{value:.2e}"),
            false => format!("{value:.0}"),
        }
    }

    pub fn svg(&self) -> io::Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, SIZE), 1)?;
        Ok(svg)
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = [SIZE.0, SIZE.1].map(|side| side * PNG_SCALE);
        let mut pixels = vec![[0; 3]; (width * height) as usize];
        self.draw(BitMapBackend::with_buffer(pixels.as_flattened_mut(), (width, height)), PNG_SCALE)?;
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    fn draw(&self, backend: impl DrawingBackend<ErrorType: 'static>, scale: u32) -> io::Result<()> {
        // The font is built in, so that a chart is the same on a machine that has none.
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| io::Error::other("the built-in font is damaged"))?;
        let area = backend.into_drawing_area();
        area.fill(&WHITE).map_err(io::Error::other)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, (FONT, 22 * scale))
            .margin(16 * scale)
            .margin_right(36 * scale)
            .x_label_area_size(48 * scale)
            .y_label_area_size(84 * scale)
            .build_cartesian_2d(self.across[0]..self.across[1], self.up[0]..self.up[1])
            .map_err(io::Error::other)?;
        // Ticks fall on whole numbers, or whole powers of ten.
        let ticks = |[low, high]: [f64; 2]| ((high - low) as usize).saturating_add(1).min(MOST_TICKS);
        chart
            .configure_mesh()
            .x_desc("generation")
            .y_desc("population")
            .x_labels(ticks(self.across))
            .y_labels(ticks(self.up))
            .x_label_formatter(&|&value| self.label(value))
            .y_label_formatter(&|&value| self.label(value))
            .label_style((FONT, 16 * scale))
            .max_light_lines(0)
            .bold_line_style(GRID_COLOUR)
            .draw()
            .map_err(io::Error::other)?;
        let style = LINE_COLOUR.stroke_width(2 * scale);
        // A bitmap's mitred corners would reach far past a sharp peak, so there each stroke is drawn alone.
        let stroke_len = if scale == PNG_SCALE { 2 } else { self.points.len().max(1) };
        for stroke in self.points.windows(stroke_len) {
            chart.draw_series(LineSeries::new(stroke.iter().copied(), style)).map_err(io::Error::other)?;
        }
        area.present().map_err(io::Error::other)
    }

    pub fn text(&self) -> String {
        let axis = |[low, high]: [f64; 2]| {
            Axis::default().bounds([low, high]).labels([low, (low + high) / 2.0, high].map(|value| self.label(value)))
        };
        let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line).data(&self.points);
        let width = ratatui::crossterm::terminal::size()
            .map_or(USUAL_TEXT_COLUMNS, |(columns, _)| columns.clamp(FEWEST_TEXT_COLUMNS, MOST_TEXT_COLUMNS));
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, TEXT_ROWS));
        ratatui::widgets::Chart::new(vec![line])
            .x_axis(axis(self.across))
            .y_axis(axis(self.up))
            .render(buffer.area, &mut buffer);
        let rows = buffer
            .content
            .chunks(width.into())
            .map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n");
        let scale = if self.log { ", both logarithmic" } else { "" };
        format!("{}: population by generation{scale}\n{}", self.title, rows.collect::<String>())
    }
}
