//! Renders a report as one self-contained HTML page.

use anyhow::Result;

use super::block::{Block, Cell};
use super::charts::{curve, histogram, line_chart, series_chart};
use crate::ui::messages::Language;
use crate::ui::text::{Style, escape, spans, strip_styles};

fn css_class(style: Style) -> Option<&'static str> {
    match style {
        Style::Plain | Style::Highlight => None,
        Style::Bold => Some("Strong"),
        Style::Dim => Some("Faint"),
        Style::Good => Some("Good"),
        Style::Warning => Some("Warning"),
        Style::Bad => Some("Bad"),
        Style::Cyan => Some("Cyan"),
        Style::Magenta => Some("Magenta"),
        Style::Blue => Some("Blue"),
    }
}

pub(super) fn to_html(text: &str) -> String {
    let marked = spans(text).map(|(style, span)| {
        let span = escape(span).replace('&', "&amp;").replace('"', "&quot;");
        let span = span.replace('<', "&lt;").replace('>', "&gt;");
        match css_class(style) {
            Some(class) => format!("<span class=\"{class}\">{span}</span>"),
            None => span,
        }
    });
    marked.collect()
}

pub fn render_page(blocks: &[&Block], language: Language) -> Result<String> {
    let title: String = match blocks.iter().find(|block| matches!(block, Block::Title(_))) {
        Some(Block::Title(title)) => spans(title).map(|(_, text)| to_html(text)).collect(),
        _ => String::new(),
    };
    let body = blocks.iter().map(|block| render(block)).collect::<Result<String>>()?;
    Ok(format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n{body}</html>\n",
        language.code(),
        include_str!("page.css"),
    ))
}

fn render(block: &Block) -> Result<String> {
    let html = match block {
        Block::Title(text) => format!("<h1>{}</h1>", to_html(text)),
        Block::Lead(text) => format!("<p class=\"lead\">{}</p>", to_html(text)),
        Block::Heading(text) => format!("<h2>{}</h2>", to_html(text)),
        Block::Text(text) => format!("<p>{}</p>", to_html(text)),
        Block::Note(text) => format!("<p class=\"note\">{}</p>", to_html(text)),
        Block::HtmlOnly(blocks) => return blocks.iter().map(render).collect(),
        Block::TerminalOnly(_) => return Ok(String::new()),
        Block::Command(text) => format!("<pre>{}</pre>", to_html(text)),
        Block::Table(rows) => table(rows),
        Block::SortableTable(rows) => sortable_table(rows),
        Block::LineChart(chart) => line_chart(chart)?,
        Block::CurveChart(chart) => curve(chart)?,
        Block::SeriesChart { fights, legend } => series_chart(fights, legend)?,
        Block::Histogram(bars) => histogram(bars)?,
    };
    Ok(html + "\n")
}

/// A colour from orange through white to blue, a scale that is safe for colour blindness.
fn heat_colour(fraction: f64) -> String {
    let (end, strength) = match fraction.clamp(0.0, 1.0) * 2.0 - 1.0 {
        value @ ..0.0 => ([232.0, 126.0, 62.0], -value),
        value => ([96.0, 166.0, 222.0], value),
    };
    let [r, g, b] = end.map(|part: f64| (247.0 + (part - 247.0) * strength).round());
    format!("rgb({r},{g},{b})")
}

fn render_cell(cell: &Cell, tag: &str) -> String {
    let bar = |attributes: String| format!("<td class=\"share\"><div {attributes}></div></td>");
    match cell {
        Cell::Text(text) => format!("<{tag}>{}</{tag}>", to_html(text)),
        Cell::Bar(fraction) => bar(format!("style=\"width:{:.1}%\"", fraction * 100.0)),
        Cell::SignedBar(value) => {
            let class = if *value < 0.0 { "loss" } else { "gain" };
            let (width, left) = (value.abs() * 50.0, 50.0 + value.min(0.0) * 50.0);
            bar(format!("class=\"{class}\" style=\"width:{width:.1}%;margin-left:{left:.1}%\""))
        }
        Cell::Heat { fraction, text } => {
            let colour = heat_colour(*fraction);
            format!("<td class=\"heat\" style=\"background:{colour}\">{}</td>", to_html(text))
        }
    }
}

fn table(rows: &[Vec<Cell>]) -> String {
    let rows = rows.iter().enumerate().map(|(index, row)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!("<tr>{}</tr>\n", row.iter().map(|cell| render_cell(cell, tag)).collect::<String>())
    });
    format!("<div class=\"table\"><table>\n{}</table></div>", rows.collect::<String>())
}

/// Cells that begin with a number sort by it, and before the others.
fn sort_key(cell: Option<&Cell>) -> (f64, String) {
    let text = match cell {
        Some(Cell::Text(text) | Cell::Heat { text, .. }) => strip_styles(text),
        Some(Cell::Bar(value) | Cell::SignedBar(value)) => value.to_string(),
        None => String::new(),
    };
    let digits =
        text.trim_start_matches(['<', '>']).split(|c: char| !c.is_ascii_digit() && c != '.');
    let number = digits.into_iter().next().and_then(|digits| digits.parse().ok());
    (
        number.unwrap_or(f64::MAX),
        if text.is_empty() { char::MAX.into() } else { text.to_lowercase() },
    )
}

/// A page runs no script. Each title has a radio button for either direction, each row has its rank in
/// every column as a variable, and a style rule orders the rows by the button that is checked.
fn sortable_table(rows: &[Vec<Cell>]) -> String {
    let Some((header, body)) = rows.split_first() else { return String::new() };
    let (mut ranks, mut rules, mut titles) =
        (vec![String::new(); body.len()], String::new(), String::new());
    for (column, title) in header.iter().enumerate() {
        let mut keys = Vec::from_iter(body.iter().map(|row| sort_key(row.get(column))).zip(0..));
        keys.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (rank, (_, row)) in keys.iter().enumerate() {
            ranks[*row] += &format!("--c{column}:{};", rank + 1);
        }
        let title = if let Cell::Text(text) = title { to_html(text) } else { String::new() };
        titles += "<th>";
        for (direction, sign) in [("up", 1), ("down", -1)] {
            let name = format!("{direction}{column}");
            rules +=
                &format!("table:has(.{name}:checked) tr+tr{{order:calc({sign}*var(--c{column}))}}");
            titles += &format!(
                "<label class=\"{direction}\"><input type=\"radio\" name=\"sort\" class=\"{name}\">{title}</label>"
            );
        }
        titles += "</th>";
    }
    let rows = body.iter().zip(ranks).map(|(row, ranks)| {
        let cells: String = row.iter().map(|cell| render_cell(cell, "td")).collect();
        format!("<tr style=\"{ranks}\">{cells}</tr>\n")
    });
    format!(
        "<form class=\"table\"><style>{rules}</style><table class=\"sortable\" style=\"--columns:{}\">\n<tr>{titles}</tr>\n{}</table></form>",
        header.len(),
        rows.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn the_style_sheet_has_every_class() {
        for class in Style::VARIANTS.iter().filter_map(|style| css_class(*style)) {
            assert!(include_str!("page.css").contains(&format!(".{class} {{")), "{class}");
        }
    }
}
