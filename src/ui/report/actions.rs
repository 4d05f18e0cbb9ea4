//! What each action and rider did, for the report of `odds`.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::figures::percent_to;
use super::odds::Answer;
use super::{Block, head_row, row};
use crate::analysis::deeds::{Deed, Doings};
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::Tone;

pub fn json(doings: &Doings) -> Value {
    let listed = doings.deeds.iter().filter(|it| it.uses() > 0.0 || !it.is_granted);
    let deed = |it: &Deed| json!({"name": it.name, "uses": it.uses(), "hit": it.hit(), "dealt": it.dealt(), "healed": it.healed()});
    listed.map(deed).collect()
}

/// The members of a group are summed, and have its name.
fn by_entry<'a>(answer: &Answer<'a>) -> Vec<(Localizer<'a>, String, Doings)> {
    let mut entries = IndexMap::new();
    for (localizer, id, its) in answer.all_combatants() {
        let (compiled, name) = (&localizer.fight.compiled, &localizer.fight.entry(id).name);
        let shown = Tone::of_team(compiled.blank.one(id).team.index()).on(localizer.word(name));
        entries.entry(name).or_insert((localizer, shown, Doings::default())).2.add(&its.doings);
    }
    entries.into_values().collect()
}

fn mean(number: f64, decimals: usize) -> String {
    let least = 0.1f64.powi(decimals as i32);
    match number {
        0.0 => String::new(),
        _ if number < least / 2.0 => format!("<{least:.decimals$}"),
        _ => format!("{number:.decimals$}"),
    }
}

pub fn of_one_among_several(answer: &Answer, name: &str) -> Vec<Block> {
    blocks(answer, &format!("{name}: "))
}

/// `whose` goes before the heading. In a terminal they show only if that was asked for.
pub fn blocks(answer: &Answer, whose: &str) -> Vec<Block> {
    let (localizer, entries) = (answer.localizer, by_entry(answer));
    let heads = ["action", "uses", "hits", "dealt", "healed"];
    let mut rows = vec![head_row(&localizer, &heads)];
    let mut unused = Vec::new();
    for (localizer, name, doings) in &entries {
        let (mut used, idle): (Vec<_>, Vec<_>) =
            doings.deeds.iter().partition(|it| it.uses() > 0.0);
        used.sort_by(|a, b| (b.dealt() + b.healed()).total_cmp(&(a.dealt() + a.healed())));
        rows.extend((!used.is_empty()).then(|| row![name.clone()]));
        rows.extend(used.into_iter().map(|it| {
            let hit = it.hit().filter(|_| it.can_fail).map(|share| percent_to(share, 0));
            let [dealt, healed] = [it.dealt(), it.healed()].map(|it| mean(it, 1));
            let name = format!("  {}", localizer.word(&it.name));
            row![name, mean(it.uses(), 2), hit.unwrap_or_default(), dealt, healed]
        }));
        let idle = idle.into_iter().filter(|it| !it.is_occasional());
        unused.extend(never_used(*localizer, name, idle.map(|it| &*it.name)));
    }
    let taken: f64 = entries.iter().map(|it| it.2.taken - it.2.dealt()).sum();
    let by_nobody =
        (taken >= 0.05).then(|| say!(localizer, "actions-nobodys", damage = mean(taken, 1)));
    let mut blocks = vec![
        Block::Heading(whose.to_owned() + &say!(localizer, "actions-heading")),
        Block::Table(rows),
    ];
    blocks.extend(by_nobody.into_iter().chain(unused).map(Block::Text));
    if answer.shows_actions { blocks } else { vec![Block::Details(blocks)] }
}

pub fn never_used<'a>(
    localizer: Localizer,
    who: &str,
    actions: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let names: Vec<_> = actions.map(|name| localizer.word(name)).collect();
    (!names.is_empty())
        .then(|| say!(localizer, "never-used", who = who, actions = names.join(", ")))
}
