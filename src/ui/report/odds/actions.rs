//! The table of what each action and rider did.

use indexmap::IndexMap;

use super::profile;
use super::result::OddsResult;
use crate::analysis::action_stats::CombatStats;
use crate::ui::messages::tr;
use crate::ui::report::block::{Block, header_row, row};
use crate::ui::report::caveats::never_used;
use crate::ui::report::figures::percent_with_decimals;
use crate::ui::text::Style;

fn format_mean(mean: f64, decimals: usize) -> String {
    let unit = 0.1f64.powi(decimals as i32);
    match mean {
        0.0 => String::new(),
        _ if mean < unit / 2.0 => format!("<{unit:.decimals$}"),
        _ => format!("{mean:.decimals$}"),
    }
}

/// `prefix` goes before the heading, to tell several results apart.
pub fn section(result: &OddsResult, prefix: &str) -> Vec<Block> {
    // The copies of one combatant definition are summed.
    let (mut groups, mut dealt_by_team) = (IndexMap::new(), IndexMap::new());
    for (localizer, id, odds) in result.all_combatants() {
        let (compiled, name) = (&localizer.fight.compiled, &localizer.fight.definition(id).name);
        let label = Style::for_team(compiled.base_state.combatant(id).team.index())
            .paint(localizer.translate(name));
        let team = &compiled.team(compiled.base_state.combatant(id).team).name;
        *dealt_by_team.entry(team).or_insert(0.0) += odds.stats.dealt();
        let (.., stats) =
            groups.entry(name).or_insert((localizer, team, label, CombatStats::default()));
        stats.merge(&odds.stats);
    }
    let localizer = result.subject.localizer;
    let columns = ["action", "uses", "hits", "dealt", "healed", "share", "for-its-price"];
    let mut rows = vec![header_row(&localizer, &columns)];
    let mut notes = Vec::new();
    for (owner, (localizer, team, label, stats)) in &groups {
        let (mut used, unused): (Vec<_>, Vec<_>) =
            stats.actions.iter().filter(|it| !it.is_hidden).partition(|it| it.uses() > 0.0);
        used.sort_by(|a, b| (b.dealt() + b.healed()).total_cmp(&(a.dealt() + a.healed())));
        rows.extend((!used.is_empty()).then(|| row![label.clone()]));
        for action in used {
            let name = format!("  {}", localizer.translate(&action.name));
            let hit_rate = action.hit_rate().filter(|_| action.can_fail);
            let hits = hit_rate.map(|rate| percent_with_decimals(rate, 0));
            let [dealt, healed] = [action.dealt(), action.healed()].map(|it| format_mean(it, 1));
            let share = (action.dealt() > 0.0)
                .then(|| percent_with_decimals(action.dealt() / dealt_by_team[team], 0));
            let each = (action.dealt() + action.healed()) / action.uses();
            let value = profile::value_for_price(result, owner, &action.name, each);
            rows.push(row![name, format_mean(action.uses(), 2), hits, dealt, healed, share, value]);
        }
        let unused = unused.iter().filter(|it| !it.is_situational()).map(|it| &*it.name);
        notes.extend(never_used(*localizer, label, &Vec::from_iter(unused)));
    }
    let heading = prefix.to_owned() + &tr!(localizer, "actions-heading");
    // The terminal has room for the first five columns.
    let narrow = rows.iter().map(|row| row.iter().take(5).cloned().collect()).collect();
    let page = vec![Block::Table(rows), Block::Text(tr!(localizer, "actions-share"))];
    let mut blocks = vec![
        Block::Heading(heading),
        Block::HtmlOnly(page),
        Block::TerminalOnly(Block::Table(narrow).into()),
    ];
    let unattributed: f64 = groups.values().map(|(.., stats)| stats.taken - stats.dealt()).sum();
    if unattributed >= 0.05 {
        let damage = format_mean(unattributed, 1);
        blocks.push(Block::Text(tr!(localizer, "actions-nobodys", damage = damage)));
    }
    blocks.extend(notes);
    if result.shows_actions { blocks } else { vec![Block::HtmlOnly(blocks)] }
}
