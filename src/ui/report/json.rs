//! The JSON objects that several reports share. The order of their fields is part of the output.

use serde::Serialize;
use serde_json::Value;

use crate::analysis::estimate::Estimate;
use crate::analysis::variants::measurement::{Measurement, Metric};

/// If flattened structs repeat a key, it keeps its first position and takes its last value.
pub fn to_value(json: impl Serialize) -> Value {
    serde_json::to_value(json).expect("a report has only strings as keys")
}

#[derive(Serialize)]
pub struct WinJson {
    win: f64,
    low: f64,
    high: f64,
}

impl From<Estimate> for WinJson {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        Self { win: value, low, high }
    }
}

#[derive(Serialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum MethodJson {
    Exact { positions: usize },
    Sampled { runs: u64 },
}

#[derive(Serialize)]
pub struct MeasurementJson {
    #[serde(flatten)]
    win: WinJson,
    method: &'static str,
    runs: Option<u64>,
    any_death: f64,
    deaths: f64,
    health: f64,
    rounds: f64,
    turns: f64,
}

impl From<&Measurement> for MeasurementJson {
    fn from(result: &Measurement) -> Self {
        Self {
            win: result.get(Metric::Win).into(),
            method: if result.is_exact() { "exact" } else { "sampled" },
            runs: (!result.is_exact()).then_some(result.runs),
            any_death: result.get(Metric::AnyDeath).value,
            deaths: result.get(Metric::Deaths).value,
            health: result.get(Metric::Health).value,
            rounds: result.get(Metric::Rounds).value,
            turns: result.get(Metric::Turns).value,
        }
    }
}
