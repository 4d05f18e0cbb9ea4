//! A report as one page that needs nothing else.

use anyhow::Result;
use plotters::prelude::*;

use super::{Bar, Block, Cell, top_of};
use crate::analysis::estimate::Estimate;
use crate::ui::messages::Language;
use crate::ui::text::{Tone, escape, spans};

const INK: RGBColor = RGBColor(0x80, 0x86, 0x8e);
const FILL: RGBColor = RGBColor(0x2f, 0x86, 0xc5);
const LINES: [RGBColor; 2] = [RGBColor(0xd6, 0x45, 0x3d), RGBColor(0xb0, 0x7d, 0x0a)];
const CHART: (u32, u32) = (720, 260);

fn escaped(text: &str) -> String {
    let marked = spans(text).map(|(tone, span)| {
        let span = escape(span)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;");
        if tone == Tone::Plain { span } else { format!("<span class=\"{tone:?}\">{span}</span>") }
    });
    marked.collect()
}

pub fn page(blocks: &[&Block], language: Language) -> Result<String> {
    let title = blocks
        .iter()
        .find_map(|block| if let Block::Title(title) = block { Some(title) } else { None });
    let title: String =
        title.into_iter().flat_map(|title| spans(title)).map(|span| escaped(span.1)).collect();
    let body = blocks.iter().map(|it| block(it)).collect::<Result<String>>()?;
    Ok(format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n{body}</html>\n",
        language.code(),
        include_str!("page.css"),
    ))
}

fn block(it: &Block) -> Result<String> {
    let html = match it {
        Block::Title(text) => format!("<h1>{}</h1>", escaped(text)),
        Block::Lead(text) => format!("<p class=\"lead\">{}</p>", escaped(text)),
        Block::Heading(text) => format!("<h2>{}</h2>", escaped(text)),
        Block::Text(text) => format!("<p>{}</p>", escaped(text)),
        Block::Note(text) => format!("<p class=\"note\">{}</p>", escaped(text)),
        Block::Details(blocks) => return blocks.iter().map(block).collect(),
        Block::Command(text) => format!("<pre>{}</pre>", escaped(text)),
        Block::Table(rows) => table(rows),
        Block::Curve { points, target, is_of_shares } => curve(points, *target, *is_of_shares)?,
        Block::Course { fights, legend } => course(fights, legend)?,
        Block::Histogram(bars) => histogram(bars)?,
    };
    Ok(html + "\n")
}

/// From orange through white to blue, which the colour-blind tell apart too.
fn heat(share: f64) -> String {
    let (end, strength) = match share.clamp(0.0, 1.0) * 2.0 - 1.0 {
        lean @ ..0.0 => ([232.0, 126.0, 62.0], -lean),
        lean => ([96.0, 166.0, 222.0], lean),
    };
    let [r, g, b] = end.map(|part: f64| (247.0 + (part - 247.0) * strength).round());
    format!("rgb({r},{g},{b})")
}

fn table(rows: &[Vec<Cell>]) -> String {
    let rows = rows.iter().enumerate().map(|(at, row)| {
        let tag = if at == 0 { "th" } else { "td" };
        let cells = row.iter().map(|cell| match cell {
            Cell::Text(text) => format!("<{tag}>{}</{tag}>", escaped(text)),
            Cell::Share(share) => format!(
                "<td class=\"share\"><div style=\"width:{:.1}%\"></div></td>",
                share * 100.0
            ),
            Cell::Lean(lean) => format!(
                "<td class=\"share\"><div class=\"{}\" style=\"width:{:.1}%;margin-left:{:.1}%\"></div></td>",
                if *lean < 0.0 { "loss" } else { "gain" },
                lean.abs() * 50.0,
                50.0 + lean.min(0.0) * 50.0
            ),
            Cell::Heat { share, text } => {
                format!("<td class=\"heat\" style=\"background:{}\">{}</td>", heat(*share), escaped(text))
            }
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    });
    format!("<div class=\"table\"><table>\n{}</table></div>", rows.collect::<String>())
}

type Plot<'a, 'b> = ChartContext<
    'a,
    SVGBackend<'b>,
    Cartesian2d<plotters::coord::types::RangedCoordf64, plotters::coord::types::RangedCoordf64>,
>;

/// Axes of whole numbers across, and shares or means up. No user's text goes into a chart.
fn chart(
    across: std::ops::Range<f64>,
    (top, is_of_shares): (f64, bool),
    draw: impl FnOnce(&mut Plot) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, CHART).into_drawing_area();
        let mut plot = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(24)
            .y_label_area_size(44)
            .build_cartesian_2d(across, 0.0..top)?;
        plot.configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .y_labels(6)
            .bold_line_style(INK.mix(0.25))
            .axis_style(INK)
            .label_style(("sans-serif", 16).into_font().color(&INK))
            .x_label_formatter(&|x| {
                if x.fract() == 0.0 { format!("{x:.0}") } else { String::new() }
            })
            .y_label_formatter(&|y| match is_of_shares {
                true => format!("{}%", (y * 1e3).round() / 10.0),
                false => ((y * 1e3).round() / 1e3).to_string(),
            })
            .draw()?;
        draw(&mut plot)?;
        area.present()?;
    }
    // Inside a page it needs no namespace, and so the page names no address at all.
    Ok(svg.replace(" xmlns=\"http://www.w3.org/2000/svg\"", ""))
}

fn histogram(bars: &[Bar]) -> Result<String> {
    let span = |bar: &Bar| (f64::from(bar.first) - 0.5, f64::from(bar.last) + 0.5);
    let across =
        bars.first().map_or(0.0, |bar| span(bar).0)..bars.last().map_or(1.0, |bar| span(bar).1);
    let top = bars.iter().map(|bar| bar.share).fold(0.01, f64::max) * 1.05;
    chart(across, (top, true), |plot| {
        plot.draw_series(bars.iter().map(|bar| {
            let mut block =
                Rectangle::new([(span(bar).0, 0.0), (span(bar).1, bar.share)], FILL.filled());
            block.set_margin(0, 0, 1, 1);
            block
        }))?;
        Ok(())
    })
}

/// The first share of each fight is a bar, and the others are lines.
fn course(fights: &[(u32, [f64; 3])], legend: &[String; 3]) -> Result<String> {
    let at = |fight: Option<&(u32, _)>| fight.map_or(1.0, |fight| f64::from(fight.0));
    let svg = chart(at(fights.first()) - 0.5..at(fights.last()) + 0.5, (1.0, true), |plot| {
        plot.draw_series(fights.iter().map(|&(number, [share, ..])| {
            let x = f64::from(number);
            Rectangle::new([(x - 0.35, 0.0), (x + 0.35, share)], FILL.mix(0.55).filled())
        }))?;
        for (line, colour) in (1..).zip(LINES) {
            let points = fights.iter().map(|fight| (f64::from(fight.0), fight.1[line]));
            let points = points.filter(|point| point.1.is_finite());
            let style = colour.filled().stroke_width(2);
            plot.draw_series(LineSeries::new(points, style).point_size(4))?;
        }
        Ok(())
    })?;
    let keys = legend.iter().zip([(FILL, '■'), (LINES[0], '●'), (LINES[1], '●')]);
    let keys = keys.map(|(text, (RGBColor(r, g, b), mark))| {
        format!("<span><b style=\"color:rgb({r},{g},{b})\">{mark}</b> {}</span>", escaped(text))
    });
    Ok(format!("{svg}\n<p class=\"legend\">{}</p>", Vec::from_iter(keys).join(" ")))
}

fn curve(points: &[(i64, Estimate)], target: Option<f64>, is_of_shares: bool) -> Result<String> {
    let (first, last) =
        (points[0].0 as f64, points[points.len() - 1].0.max(points[0].0 + 1) as f64);
    let top = top_of(points, target, is_of_shares);
    let line = |of: fn(Estimate) -> f64| {
        let known = points.iter().filter(|it| it.1.value.is_finite());
        known.map(move |it| (it.0 as f64, of(it.1).clamp(0.0, top)))
    };
    chart(first..last, (top, is_of_shares), |plot| {
        let (lows, highs) = (line(|it| it.low), line(|it| it.high));
        plot.draw_series([Polygon::new(
            lows.chain(highs.rev()).collect::<Vec<_>>(),
            FILL.mix(0.25),
        )])?;
        plot.draw_series(target.map(|target| {
            PathElement::new([(first, target), (last, target)], INK.stroke_width(2))
        }))?;
        plot.draw_series(LineSeries::new(line(|it| it.value), FILL.stroke_width(2)))?;
        Ok(())
    })
}
