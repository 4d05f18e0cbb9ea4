//! A report as CSV.

use anyhow::Result;
use serde_json::Value;

/// The first row is the header. A text that a spreadsheet would run as a formula gets a `'` before it.
pub fn text(rows: &[Vec<Value>]) -> Result<String> {
    let field = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => {
            let text = crate::ui::text::escape(text);
            if text.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{text}")
            } else {
                text
            }
        }
        // Beyond twelve decimals there is only the rounding of sums.
        number => number.as_f64().map_or_else(
            || number.to_string(),
            |it| ((it * 1e12).round() / 1e12 + 0.0).to_string(),
        ),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row.iter().map(field)))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// These fields of each of some JSON objects, under their names.
pub fn of_fields(objects: impl IntoIterator<Item = Value>, fields: &[&str]) -> Vec<Vec<Value>> {
    let row = |object: Value| fields.iter().map(|field| object[field].clone()).collect();
    let header = fields.iter().map(|field| Value::from(*field)).collect();
    [header].into_iter().chain(objects.into_iter().map(row)).collect()
}

/// The list under one key of a report's JSON.
pub fn items(mut json: Value, key: &str) -> Vec<Value> {
    json[key].as_array_mut().map(std::mem::take).unwrap_or_default()
}
