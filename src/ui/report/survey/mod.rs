//! The report of `survey`.

mod flags;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::block::{Block, Cell, LineChart, Report, column, header_row, row};
use super::figures::{DASH, chance, one_decimal, percent_with_decimals, table_precision};
use super::json::to_value;
use super::subject::Subject;
use super::{caveats, csv};
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::survey::curves::Curve;
use crate::analysis::variants::survey::flags::Flag;
use crate::analysis::variants::survey::{LevelKind, Row};
use crate::analysis::variants::table;
use crate::files::baseline::{Difference, Figures, Moved};
use crate::ui::jsonl::merge_objects;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::text::{Style, comma_list, strip_styles, truncate};
use crate::ui::{interrupt, output};

/// A terminal narrower than this has one resource only, short areas and no deaths.
const WIDE_TERMINAL: usize = 110;
const MAX_RESOURCES: usize = 4;
const MAX_CAVEATS: usize = 6;

/// The chance to win each encounter at several levels.
pub struct LevelMap {
    pub levels: Vec<i64>,
    /// Their keys are indexes into the rows of the survey.
    pub rows: Vec<table::Row>,
}

pub struct SurveyReport<'a> {
    pub subject: Subject<'a>,
    pub title: Option<String>,
    pub rows: &'a [Row<'a>],
    /// For each row, the source and the flags that give its fight to another command.
    pub arguments: Vec<String>,
    /// The --play flags, after a space.
    pub play: String,
    pub flags: Vec<Flag>,
    /// `None` without --against.
    pub differences: Option<Vec<Difference>>,
    pub map: Option<LevelMap>,
}

fn whole_percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

fn share_used(row: &Row, resource: &str) -> f64 {
    row.profile.costs().get(resource).map_or(0.0, |it| it.value)
}

impl SurveyReport<'_> {
    fn localizer<'r>(&'r self, row: &'r Row) -> Localizer<'r> {
        Localizer { fight: &row.usual.fight, ..self.subject.localizer }
    }

    fn name(&self, row: &Row) -> String {
        self.subject.localizer.translate(row.encounter.title())
    }

    fn kinds_of_flags(&self, index: usize) -> IndexSet<&'static str> {
        self.flags.iter().filter(|flag| flag.rows.contains(&index)).map(Flag::kind).collect()
    }

    /// The resources that the game uses up, the most used first.
    fn resources(&self) -> Vec<String> {
        let mut totals = IndexMap::<_, f64>::new();
        for (name, cost) in self.rows.iter().flat_map(|row| row.profile.costs()) {
            *totals.entry(name).or_default() += cost.value;
        }
        totals.retain(|_, total| *total > 0.0);
        totals.sort_by(|_, a, _, b| b.total_cmp(a));
        totals.into_keys().collect()
    }

    fn table(&self, is_wide: bool) -> Vec<Vec<Cell>> {
        let (localizer, mut resources) = (self.subject.localizer, self.resources());
        resources.truncate(if is_wide { MAX_RESOURCES } else { 1 });
        let length = if localizer.fight.compiled.scheme.has_rounds() {
            Metric::Rounds
        } else {
            Metric::Turns
        };
        let mut header =
            header_row(&localizer, &["encounter", "level", "wins", length.name(), "cost"]);
        header.extend(resources.iter().map(|name| truncate(&localizer.translate(name), 12).into()));
        header.extend(header_row(&localizer, &["deaths", "area", "flags"]));
        let mut rows = vec![header];
        for (index, it) in self.rows.iter().enumerate() {
            let (win, costs) = (it.result.get(Metric::Win), it.profile.costs());
            let mark = if it.level_kind == LevelKind::Given { "" } else { "*" };
            let mut cells = row![self.name(it), it.level.map(|level| format!("{level}{mark}"))];
            cells.push(Cell::Heat { fraction: win.value, text: chance(win) });
            cells.extend(row![
                one_decimal(Some(it.mean(length))),
                whole_percent(it.mean(Metric::Hurt))
            ]);
            cells.extend(
                resources
                    .iter()
                    .map(|name| costs.get(name).map(|it| whole_percent(it.value)).into()),
            );
            let area = it.encounter.area.as_ref().map(|area| localizer.translate(area));
            let kinds = self.kinds_of_flags(index);
            let mut words =
                Vec::from_iter(kinds.iter().map(|kind| tr!(localizer, &format!("flag-{kind}"))));
            if !is_wide && words.len() > 1 {
                words = vec![format!("{} +{}", words[0], words.len() - 1)];
            }
            cells.extend(row![
                is_wide.then(|| format!("{:.2}", it.mean(Metric::Deaths))),
                area.map(|area| truncate(&area, if is_wide { 30 } else { 12 })),
                (!words.is_empty()).then(|| Style::Warning.paint(comma_list(words))),
            ]);
            rows.push(cells);
        }
        without_empty_columns(rows)
    }

    /// The mean fight of each area, where each counts by its weight. Bosses are left out.
    fn areas(&self) -> Vec<Block> {
        let (localizer, mut areas) = (self.subject.localizer, IndexMap::<_, Vec<_>>::new());
        for row in self.rows.iter().filter(|row| !row.is_boss()) {
            let weight = row.encounter.weight.unwrap_or(1.0);
            if let Some(area) = row.encounter.area.as_ref().filter(|_| weight > 0.0) {
                areas.entry(area).or_default().push((weight, row));
            }
        }
        if areas.is_empty() || self.rows.iter().all(|row| row.encounter.weight.is_none()) {
            return Vec::new();
        }
        let resource = self.resources().into_iter().next();
        let mut rows = vec![header_row(&localizer, &["area", "wins", "cost"])];
        rows[0].extend(resource.iter().map(|name| localizer.translate(name).into()));
        for (area, fights) in areas {
            let mean = |value: &dyn Fn(&Row) -> f64| {
                let total: f64 = fights.iter().map(|(weight, row)| weight * value(row)).sum();
                total / fights.iter().map(|(weight, _)| weight).sum::<f64>()
            };
            let [win, cost] =
                [Metric::Win, Metric::Hurt].map(|it| whole_percent(mean(&|row| row.mean(it))));
            let mut cells = row![localizer.translate(area), win, cost];
            let used = |name: &str| mean(&|row| share_used(row, name));
            cells.extend(resource.iter().map(|name| whole_percent(used(name)).into()));
            rows.push(cells);
        }
        vec![Block::Heading(tr!(localizer, "survey-areas")), Block::SortableTable(rows)]
    }

    fn curves(&self) -> Vec<Block> {
        let localizer = self.subject.localizer;
        let line = |id, value: &dyn Fn(&Row) -> f64| {
            (column(&localizer, id), self.rows.iter().map(value).collect())
        };
        let mut lines = vec![
            line("cost", &|row| Curve::Cost.value(row).min(2.0)),
            line("wins", &|row| row.mean(Metric::Win)),
        ];
        lines.extend(self.resources().iter().take(MAX_RESOURCES).map(|name| {
            let used = |row: &Row| share_used(row, name);
            (localizer.translate(name), self.rows.iter().map(used).collect())
        }));
        let mut blocks = vec![Block::Heading(tr!(localizer, "survey-curve"))];
        if self.rows.iter().any(|row| row.level_kind != LevelKind::Given) {
            let lines = vec![line("level", &|row| Curve::Level.value(row))];
            blocks.push(Block::LineChart(LineChart { lines, first_x: 1, is_share: false }));
        }
        blocks.push(Block::LineChart(LineChart { lines, first_x: 1, is_share: true }));
        blocks
    }

    fn level_map(&self, map: &LevelMap) -> Vec<Block> {
        let localizer = self.subject.localizer;
        let mut rows = vec![header_row(&localizer, &["encounter"])];
        rows[0].extend(map.levels.iter().map(|level| level.to_string().into()));
        for table::Row { key, curve } in &map.rows {
            let row = &self.rows[*key as usize];
            let cell = |level: &i64| match curve.points.iter().find(|point| point.value == *level) {
                None => DASH.into(),
                Some(point) => {
                    let fraction = point.result.get(Metric::Win).value;
                    let style =
                        if row.level == Some(*level as u32) { Style::Bold } else { Style::Plain };
                    Cell::Heat { fraction, text: style.paint(format!("{:.0}", fraction * 100.0)) }
                }
            };
            rows.push(
                [self.name(row).into()].into_iter().chain(map.levels.iter().map(cell)).collect(),
            );
        }
        vec![Block::Heading(tr!(localizer, "survey-map")), Block::SortableTable(rows)]
    }

    fn differences(&self, all: &[Difference]) -> Vec<Block> {
        let localizer = self.subject.localizer;
        let figure = |Moved { what, before, after }: &Moved| {
            let (name, decimals) = match &**what {
                "level" => (column(&localizer, what), Some(0)),
                "rounds" | "turns" | "deaths" => (column(&localizer, what), Some(2)),
                "win" => (column(&localizer, "wins"), None),
                "cost" => (column(&localizer, what), None),
                resource => (localizer.translate(resource), None),
            };
            let show = |it: &f64| {
                decimals.map_or(percent_with_decimals(*it, 0), |places| format!("{it:.places$}"))
            };
            format!("{name} {} → {}", show(before), show(after))
        };
        let lines = all.iter().map(|difference| match difference {
            Difference::Added { name } => {
                tr!(localizer, "survey-added", name = localizer.translate(name))
            }
            Difference::Removed { name } => {
                tr!(localizer, "survey-removed", name = localizer.translate(name))
            }
            Difference::Moved { name, figures } => {
                format!("{}: {}", localizer.translate(name), comma_list(figures.iter().map(figure)))
            }
        });
        let heading =
            tr!(localizer, if all.is_empty() { "survey-unmoved" } else { "survey-moved" });
        [Block::Heading(heading)].into_iter().chain(lines.map(Block::Text)).collect()
    }

    /// What the fights leave out or assume.
    fn caveat_lines(&self) -> IndexSet<String> {
        self.rows.iter().flat_map(|row| caveats::lines(self.localizer(row))).collect()
    }

    /// A terminal gets only the first few.
    fn caveats(&self) -> Vec<Block> {
        let mut shown = Vec::from_iter(self.caveat_lines().into_iter().map(Block::Text));
        let rest = shown.split_off(shown.len().min(MAX_CAVEATS));
        if !rest.is_empty() {
            let more = tr!(self.subject.localizer, "survey-more-notes", count = rest.len());
            shown.extend([Block::TerminalOnly(Block::Text(more).into()), Block::HtmlOnly(rest)]);
        }
        shown
    }

    fn encounter_json(&self, index: usize) -> Value {
        let row = &self.rows[index];
        let more = json!({
            "flags": self.kinds_of_flags(index),
            "area": row.encounter.area,
            "runs": row.result.runs,
            "left_out": caveats::left_out(self.localizer(row)),
        });
        merge_objects(to_value(Figures::new(row)), more)
    }
}

fn without_empty_columns(mut rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    for column in (0..rows[0].len()).rev() {
        if rows[1..].iter().all(|row| matches!(&row[column], Cell::Text(text) if text.is_empty()))
            && column > 0
        {
            rows.iter_mut().for_each(|row| _ = row.remove(column));
        }
    }
    rows
}

impl Report for SurveyReport<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, rows) = (self.subject.localizer, self.rows);
        let title = self
            .title
            .as_ref()
            .map_or(tr!(localizer, "survey-title"), |it| localizer.translate(it));
        let id = if interrupt::requested() { "survey-cut-short" } else { "survey-lead" };
        let lead = tr!(localizer, id, count = rows.len(), flags = self.flags.len());
        let mut blocks = vec![self.subject.custom_title(title), Block::Lead(lead)];
        blocks.extend(self.caveats());
        blocks.push(Block::HtmlOnly(self.curves()));
        let mut numbered = self.table(true);
        for (number, row) in numbered.iter_mut().enumerate().skip(1) {
            row[0] = format!("{number}. {}", self.name(&rows[number - 1])).into();
        }
        blocks.push(Block::HtmlOnly(vec![Block::SortableTable(numbered)]));
        blocks.push(Block::TerminalOnly(
            Block::Table(self.table(output::size().0 >= WIDE_TERMINAL)).into(),
        ));
        let mut notes = vec![tr!(localizer, "survey-columns", team = self.subject.team_label())];
        notes.extend(
            rows.iter()
                .any(|row| row.level_kind != LevelKind::Given)
                .then(|| tr!(localizer, "survey-levels")),
        );
        notes.push(table_precision(&localizer, rows.iter().map(|row| row.result.get(Metric::Win))));
        blocks.push(Block::Note(notes.join(" ")));
        blocks.extend(self.areas());
        blocks.extend(
            (!self.flags.is_empty()).then(|| Block::Heading(tr!(localizer, "survey-flags"))),
        );
        for flag in &self.flags {
            blocks.extend([
                Block::Text(self.flag_text(flag)),
                Block::Command(self.flag_command(flag)),
            ]);
        }
        blocks.extend(self.differences.iter().flat_map(|all| self.differences(all)));
        blocks.extend(self.map.as_ref().map(|map| Block::HtmlOnly(self.level_map(map))));
        blocks
    }

    fn json(&self) -> Value {
        let flag = |flag: &Flag| {
            json!({
                "kind": flag.kind(),
                "encounters": Vec::from_iter(flag.rows.iter().map(|it| self.rows[*it].encounter.title())),
                "text": strip_styles(&self.flag_text(flag)),
                "command": self.flag_command(flag),
            })
        };
        let own = json!({
            "encounters": Vec::from_iter((0..self.rows.len()).map(|index| self.encounter_json(index))),
            "flags": Vec::from_iter(self.flags.iter().map(flag)),
            "changes": self.differences,
            "assumed": Vec::from_iter(self.caveat_lines().iter().map(|line| strip_styles(line))),
        });
        merge_objects(to_value(self.subject.json()), own)
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let rows = (0..self.rows.len()).map(|index| {
            let flags = Vec::from_iter(self.kinds_of_flags(index)).join(" ");
            merge_objects(self.encounter_json(index), json!({"flags": flags}))
        });
        let mut table = csv::select("name,level,win,rounds,cost,flags,deaths,turns,area", rows);
        for name in self.resources() {
            table[0].push(format!("cost_{name}").into());
            for (cells, row) in table[1..].iter_mut().zip(self.rows) {
                cells.push(row.profile.costs().get(&name).map(|cost| cost.value).into());
            }
        }
        table
    }
}
