//! Renders a report as CSV.

use anyhow::Result;
use serde_json::Value;

use crate::ui::text::escape;

/// The first row is the header.
pub fn render(rows: &[Vec<Value>]) -> Result<String> {
    to_csv(rows.iter().map(|row| row.iter().map(format_field).collect()))
}

pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn format_field(value: &Value) -> String {
    if let Some(text) = value.as_str().map(escape) {
        // A leading quote stops a spreadsheet from running the text as a formula.
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{text}") } else { text }
    } else if let Some(number) = value.as_f64() {
        // Beyond twelve decimals there are only rounding errors. Adding 0 turns -0 into 0.
        ((number * 1e12).round() / 1e12 + 0.0).to_string()
    } else if value.is_null() {
        String::new()
    } else {
        value.to_string()
    }
}

/// A header and a row for each JSON object. `fields` is a list of their keys, separated by commas.
pub(super) fn select(fields: &str, objects: impl Iterator<Item = Value>) -> Vec<Vec<Value>> {
    let mut rows = vec![fields.split(',').map(Value::from).collect()];
    rows.extend(objects.map(|it| fields.split(',').map(|field| it[field].clone()).collect()));
    rows
}
