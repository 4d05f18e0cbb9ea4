//! Draws the charts of a page as SVG.

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::block::{Bar, CurveChart, LineChart};
use super::html::to_html;
use crate::analysis::estimate::Estimate;

const AXIS_COLOUR: RGBColor = RGBColor(0x80, 0x86, 0x8e);
const FILL_COLOUR: RGBColor = RGBColor(0x2f, 0x86, 0xc5);
const LINE_COLOURS: [RGBColor; 5] = [
    RGBColor(0xd6, 0x45, 0x3d),
    RGBColor(0xb0, 0x7d, 0x0a),
    RGBColor(0x2e, 0x94, 0x47),
    RGBColor(0xb8, 0x4b, 0xb0),
    RGBColor(0x12, 0x8a, 0x9c),
];
const CHART_SIZE: (u32, u32) = (720, 260);

type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Draws the axes, with whole numbers along x. Nothing here escapes text, so none may come from a user.
fn chart(
    x_range: std::ops::Range<f64>,
    y_max: f64,
    is_probability: bool,
    draw: impl FnOnce(&mut Plot) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, CHART_SIZE).into_drawing_area();
        let mut plot = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(34)
            .y_label_area_size(60)
            .build_cartesian_2d(x_range, 0.0..y_max)?;
        plot.configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .y_labels(6)
            .bold_line_style(AXIS_COLOUR.mix(0.25))
            .axis_style(AXIS_COLOUR)
            .label_style(("sans-serif", 16).into_font().color(&AXIS_COLOUR))
            .x_label_formatter(&|x| {
                if x.fract() == 0.0 { format!("{x:.0}") } else { String::new() }
            })
            .y_label_formatter(&|y| {
                let rounded = (y * 1e3).round();
                if is_probability {
                    format!("{}%", rounded / 10.0)
                } else {
                    (rounded / 1e3).to_string()
                }
            })
            .draw()?;
        draw(&mut plot)?;
        area.present()?;
    }
    // Inline SVG needs no namespace, and without it the page contains no URL at all.
    Ok(svg.replace(" xmlns=\"http://www.w3.org/2000/svg\"", ""))
}

pub fn histogram(bars: &[Bar]) -> Result<String> {
    let span = |bar: &Bar| (f64::from(bar.first) - 0.5, f64::from(bar.last) + 0.5);
    let x_range =
        bars.first().map_or(0.0, |bar| span(bar).0)..bars.last().map_or(1.0, |bar| span(bar).1);
    let y_max = bars.iter().map(|bar| bar.fraction).fold(0.01, f64::max) * 1.05;
    chart(x_range, y_max, true, |plot| {
        plot.draw_series(bars.iter().map(|bar| {
            let (left, right) = span(bar);
            let mut block =
                Rectangle::new([(left, 0.0), (right, bar.fraction)], FILL_COLOUR.filled());
            block.set_margin(0, 0, 1, 1);
            block
        }))?;
        Ok(())
    })
}

/// Draws the first fraction of each fight as a bar, and the other two as lines.
pub fn series_chart(fights: &[(u32, [f64; 3])], legend: &[String; 3]) -> Result<String> {
    let x_of = |fight: Option<&(u32, _)>| fight.map_or(1.0, |fight| f64::from(fight.0));
    let svg = chart(x_of(fights.first()) - 0.5..x_of(fights.last()) + 0.5, 1.0, true, |plot| {
        plot.draw_series(fights.iter().map(|&(number, [fraction, ..])| {
            let x = f64::from(number);
            Rectangle::new([(x - 0.35, 0.0), (x + 0.35, fraction)], FILL_COLOUR.mix(0.55).filled())
        }))?;
        for (line, colour) in (1..3).zip(LINE_COLOURS) {
            let points = fights.iter().map(|fight| (f64::from(fight.0), fight.1[line]));
            let points = points.filter(|point| point.1.is_finite());
            let style = colour.filled().stroke_width(2);
            plot.draw_series(LineSeries::new(points, style).point_size(4))?;
        }
        Ok(())
    })?;
    let marks = [(FILL_COLOUR, '■'), (LINE_COLOURS[0], '●'), (LINE_COLOURS[1], '●')];
    Ok(with_legend(svg, legend.iter().zip(marks)))
}

fn with_legend<'a>(
    svg: String,
    keys: impl Iterator<Item = (&'a String, (RGBColor, char))>,
) -> String {
    let keys = keys.map(|(text, (RGBColor(r, g, b), mark))| {
        format!("<span><b style=\"color:rgb({r},{g},{b})\">{mark}</b> {}</span>", to_html(text))
    });
    format!("{svg}\n<p class=\"legend\">{}</p>", Vec::from_iter(keys).join(" "))
}

/// Only as many lines are drawn as there are colours.
pub fn line_chart(LineChart { lines, first_x, is_share }: &LineChart) -> Result<String> {
    let lines = lines.iter().zip([FILL_COLOUR].into_iter().chain(LINE_COLOURS));
    let values = lines.clone().flat_map(|((_, values), _)| values);
    let y_max = values.fold(1.0, |max, value| value.max(max)) * 1.02;
    let count = lines.clone().map(|((_, values), _)| values.len()).max().unwrap_or(0);
    let first = f64::from(*first_x);
    let svg = chart(first..first + count.max(2) as f64 - 1.0, y_max, *is_share, |plot| {
        for ((_, values), colour) in lines.clone() {
            let points = (*first_x..).map(f64::from).zip(values.iter().copied());
            let size = if count > 50 { 0 } else { 3 };
            plot.draw_series(
                LineSeries::new(points, colour.filled().stroke_width(2)).point_size(size),
            )?;
        }
        Ok(())
    })?;
    Ok(with_legend(svg, lines.map(|((name, _), colour)| (name, (colour, '●')))))
}

pub fn curve(curve: &CurveChart) -> Result<String> {
    let CurveChart { ref points, step, target, is_probability } = *curve;
    let x = |steps| step.times(steps).as_f64();
    let (first, last) = (x(points[0].0), x(points[points.len() - 1].0.max(points[0].0 + 1)));
    let y_max = curve.y_max();
    let line = |bound: fn(Estimate) -> f64| {
        let known = points.iter().filter(|it| it.1.value.is_finite());
        known.map(move |it| (x(it.0), bound(it.1).clamp(0.0, y_max)))
    };
    chart(first..last, y_max, is_probability, |plot| {
        let (lows, highs) = (line(|it| it.low), line(|it| it.high));
        let outline: Vec<_> = lows.chain(highs.rev()).collect();
        plot.draw_series([Polygon::new(outline, FILL_COLOUR.mix(0.25))])?;
        plot.draw_series(target.map(|target| {
            PathElement::new([(first, target), (last, target)], AXIS_COLOUR.stroke_width(2))
        }))?;
        plot.draw_series(LineSeries::new(line(|it| it.value), FILL_COLOUR.stroke_width(2)))?;
        Ok(())
    })
}
