//! The parts of a single fight's page that show how it unfolds.

use super::result::OddsResult;
use crate::analysis::profile::{Gauge, Profile};
use crate::scenario::describe_group;
use crate::ui::messages::tr;
use crate::ui::report::block::{Block, LineChart, header_row, row};
use crate::ui::report::figures::count;
use crate::ui::text::comma_list;

/// Who is met, and at what level. The terminal has the command line for that.
pub fn subtitle(result: &OddsResult) -> Option<Block> {
    let (localizer, team) = (result.subject.localizer, result.subject.team);
    result.profile.as_ref()?;
    let compiled = &localizer.fight.compiled;
    let enemies = compiled.team(team).enemies.iter().copied();
    let enemies = enemies.filter(|id| !compiled.template(*id).is_hidden);
    let enemies = describe_group(compiled, enemies, |name| localizer.translate(name));
    let text = match localizer.fight.level_of(team) {
        Some(level) => tr!(
            localizer,
            "page-fight-at",
            team = localizer.team(team),
            enemies = enemies,
            level = level
        ),
        None => tr!(localizer, "page-fight", team = localizer.team(team), enemies = enemies),
    };
    Some(Block::HtmlOnly(vec![Block::Text(text)]))
}

pub fn section(result: &OddsResult) -> Option<Block> {
    let profile = result.profile.as_ref().filter(|profile| profile.runs > 0)?;
    Some(Block::HtmlOnly(
        [by_round(result, profile), conditions(result, profile)].into_iter().flatten().collect(),
    ))
}

fn by_round(result: &OddsResult, profile: &Profile) -> Vec<Block> {
    let (localizer, mut health, mut resources) = (result.subject.localizer, Vec::new(), Vec::new());
    for (gauge, shares) in profile.by_round() {
        match gauge {
            Gauge::Health(team) => health.push((localizer.translate(team), shares)),
            // A resource that is never touched would only be a line along the top.
            Gauge::Resource(_) if shares.iter().all(|share| *share == shares[0]) => {}
            Gauge::Resource(name) => resources.push((localizer.translate(name), shares)),
        }
    }
    let left = |line: &(String, Vec<f64>)| line.1.last().copied().unwrap_or(1.0);
    resources.sort_by(|a, b| left(a).total_cmp(&left(b)));
    let mut blocks = Vec::new();
    for (id, lines) in [("page-health", health), ("page-resources", resources)] {
        if !lines.is_empty() {
            blocks.push(Block::Heading(tr!(localizer, id, team = result.subject.team_label())));
            blocks.push(Block::LineChart(LineChart { lines, first_x: 0, is_share: true }));
        }
    }
    let mut notes = vec![tr!(localizer, "page-by-round", runs = count(&localizer, profile.runs))];
    notes.extend(
        (!localizer.fight.compiled.scheme.has_rounds()).then(|| tr!(localizer, "page-no-rounds")),
    );
    blocks.push(Block::Text(notes.join(" ")));
    blocks
}

fn conditions(result: &OddsResult, profile: &Profile) -> Vec<Block> {
    let localizer = result.subject.localizer;
    let mut all = Vec::from_iter(profile.conditions.iter().filter(|(_, it)| it.count > 0.0));
    all.sort_by(|a, b| b.1.count.total_cmp(&a.1.count).then(a.0.cmp(b.0)));
    let mut rows = vec![header_row(&localizer, &["condition", "on", "times", "lasts"])];
    rows.extend(all.iter().map(|((name, team), it)| {
        let (times, lasts) = (it.count / profile.runs as f64, it.turns / it.count);
        row![
            localizer.translate(name),
            localizer.translate(team),
            format!("{times:.2}"),
            format!("{lasts:.1}")
        ]
    }));
    if all.is_empty() {
        return Vec::new();
    }
    vec![
        Block::Heading(tr!(localizer, "page-conditions")),
        Block::SortableTable(rows),
        Block::Text(tr!(localizer, "page-conditions-how")),
    ]
}

/// For example, "4.5 / mp". `amount` is the damage or healing of one use.
pub fn value_for_price(
    result: &OddsResult,
    owner: &str,
    action: &str,
    amount: f64,
) -> Option<String> {
    let (localizer, profile) = (result.subject.localizer, result.profile.as_ref()?);
    let usage =
        profile.actions.get(&(owner.to_owned(), action.to_owned())).filter(|_| amount > 0.0)?;
    let def = localizer.fight.scenario.combatants.iter().find(|def| def.name == owner)?;
    // What comes back every turn, such as a reaction, is no price.
    let prices = usage.spent.iter().filter(|(stat, _)| !def.refill.contains_key(*stat));
    let (stats, spent): (Vec<_>, Vec<f64>) =
        prices.map(|(stat, spent)| (localizer.translate(stat), *spent)).unzip();
    let price = spent.iter().sum::<f64>() / usage.uses;
    (price > 0.0).then(|| format!("{:.1} / {}", amount / price, comma_list(stats)))
}
