//! Shows a whole scenario as it was understood, for `turnorder check`.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::jsonl::merge_objects;
use super::localizer::Localizer;
use super::messages::tr;
use super::sheet::{self, Sheet};
use super::standings::fight_heading;
use super::text::{Style, comma_list, escape, indent};
use crate::battle::compiled::{Action, Attribute, TargetScope, Walk};
use crate::battle::{Battle, CompiledScenario, Pair, State, View};
use crate::dice::{Dice, FixedDice};
use crate::event::EventLog;
use crate::scenario::model::{Amount, CombatantDef, Strike, is_same_name, look_up, to_json};
use crate::scenario::{ListedStat, PreparedFight, split_number};
use crate::terms::{CombatantId, Length, StatId, word};
use crate::turn_order::Scheme;

/// The keys of a combatant definition that are listed on the line under its stats.
#[rustfmt::skip]
const TRAIT_KEYS: &[&str] = &[
    "at_zero", "resist", "immune", "vulnerable", "finish_off", "at", "moves", "radius", "effect", "traits",
    "retarget", "separate_dice", "refill", "renews", "wounds", "arrives", "scenery",
];

pub struct ScenarioReport<'a> {
    localizer: Localizer<'a>,
    /// The starting state if every die rolls its lowest face, its middle one, or its highest.
    lowest: State,
    middle: State,
    highest: State,
}

/// The area of effect of an action on a map.
#[derive(Serialize)]
struct Circle {
    radius: f64,
    area: f64,
    perimeter: f64,
}

fn circle(Sheet { view, id, .. }: Sheet, action: &Action) -> Option<Circle> {
    let TargetScope::Area { radius, scale } = &action.scope else { return None };
    let units =
        |formula| Length(view.evaluate(formula, Pair::alone(id), Dice::average).into()).units();
    let radius = units(radius) * units(scale);
    Some(Circle { radius, area: PI * radius * radius, perimeter: 2.0 * PI * radius })
}

impl<'a> ScenarioReport<'a> {
    pub fn new(localizer: Localizer<'a>) -> Self {
        // Without listeners, so that the start does not include what battle-start triggers do.
        let compiled =
            CompiledScenario { listeners: Default::default(), ..localizer.fight.compiled.clone() };
        let totals: [fn(Dice) -> i64; 3] = [Dice::lowest, Dice::average, Dice::highest];
        let [lowest, middle, highest] =
            totals.map(|total| Battle::start(&compiled, FixedDice(total), EventLog::off()).state);
        Self { localizer, lowest, middle, highest }
    }

    fn sheet(&self, id: CombatantId) -> Sheet<'_> {
        let view = View::new(&self.localizer.fight.compiled, &self.middle);
        Sheet { localizer: self.localizer, view, id }
    }

    /// Each stat of a combatant's definition: its name, its formula, and where its value is.
    fn stats(&self, id: CombatantId) -> impl Iterator<Item = (&str, &Amount, Attribute)> {
        let fight = self.localizer.fight;
        let known = &fight.compiled.symbols.stats;
        let stats = fight.scenario.stats_of(fight.compiled.instances[id.index()].def_index);
        stats.into_iter().filter_map(|ListedStat { name, amount, .. }| {
            let index = known
                .iter()
                .position(|stat| stat == name)
                .or_else(|| known.iter().position(|stat| is_same_name(stat, name)))?;
            Some((name.as_str(), amount, Attribute::Stat(StatId::from_index(index))))
        })
    }

    pub fn json(&self, warnings: &[String]) -> Json {
        let fight = self.localizer.fight;
        let series = fight.and_upcoming().filter_map(|fight| fight.compiled.series.as_ref());
        let fights = series.map(|series| json!({"name": series.name, "rest": series.rest}));
        json!({
            "name": fight.scenario.name,
            "order": fight.compiled.scheme,
            "max_turns": fight.compiled.max_turns,
            "fights": Vec::from_iter(fights),
            "combatants": Vec::from_iter(self.middle.ids().map(|id| self.combatant_json(id))),
            "warnings": warnings,
            "scenario": to_json(&fight.scenario),
        })
    }

    fn combatant_json(&self, id: CombatantId) -> Json {
        let (fight, sheet) = (self.localizer.fight, self.sheet(id));
        let combatant = self.middle.combatant(id);
        let actions = sheet.own_actions().map(|(_, action)| {
            json!({
                "name": action.name,
                "target": to_json(&fight.written_target(id, action)),
                "deals_damage": action.usage().has_damage(),
                "area": circle(sheet, action),
                "trigger": action.trigger.as_ref().map(|rule| rule.trigger),
            })
        });
        let value = |stat| json!(sheet.view.value(id, stat));
        let stats = self.stats(id).map(|(name, _, stat)| (name.into(), value(stat)));
        json!({
            "name": fight.compiled.name(id),
            "team": fight.compiled.team(combatant.team).name,
            "health": (!fight.compiled.template(id).health_unknown).then_some(combatant.max_health),
            "armor": combatant.armor(),
            "initiative": combatant.initiative(),
            "stats": Map::from_iter(stats),
            "actions": Vec::from_iter(actions),
            "notes": fight.definition(id).notes(),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let (localizer, fight) = (self.localizer, self.localizer.fight);
        let mut rules = to_json(&fight.scenario.rules);
        let reactions = rules.as_object_mut().and_then(|rules| rules.shift_remove("reactions"));
        let mut lines = vec![Style::Bold.paint(localizer.title()), self.format_keys(&rules)];
        for (reaction, strike) in reactions.iter().filter_map(Json::as_object).flatten() {
            lines.push(format!("  {reaction}: {}", self.format_keys(strike)));
        }
        lines.extend(fight.scenario.notes.iter().map(|note| localizer.translate(note)));
        lines.extend(self.shared_stats());
        lines.extend(self.named_definitions());
        lines.extend(self.combatants(|id| !fight.definition(id).stays()));
        let mut shown = Vec::new();
        for localizer in localizer.with_later_fights().filter(|_| fight.compiled.series.is_some()) {
            let rest = localizer.fight.compiled.series.as_ref().and_then(|series| series.rest);
            let rest = rest.map(|rest| tr!(localizer, &format!("{}-rest", word(rest))));
            for heading in rest.into_iter().chain(fight_heading(localizer)) {
                lines.extend([String::new(), Style::Bold.paint(heading)]);
            }
            // A combatant that appears in several fights is shown only for the first.
            let is_new = |id| {
                let def = CombatantDef { count: None, ..localizer.fight.definition(id).clone() };
                let is_new = def.stays() && !shown.contains(&def);
                shown.extend(is_new.then_some(def));
                is_new
            };
            lines.extend(ScenarioReport::new(localizer).combatants(is_new));
        }
        lines
    }

    /// Describes each wanted combatant definition once, however many copies it has.
    fn combatants(&self, mut is_wanted: impl FnMut(CombatantId) -> bool) -> Vec<String> {
        let (compiled, mut last) = (&self.localizer.fight.compiled, None);
        let first_copies = compiled.base_state.ids().filter(|id| {
            let index = compiled.instances[id.index()].def_index;
            last.replace(index) != Some(index) && is_wanted(*id)
        });
        first_copies.flat_map(|id| [String::new()].into_iter().chain(self.combatant(id))).collect()
    }

    fn shared_stats(&self) -> impl Iterator<Item = String> {
        let (localizer, scenario) = (self.localizer, &self.localizer.fight.scenario);
        let of_teams = scenario.teams.iter().map(move |(team, table)| {
            (tr!(localizer, "shared-by-team", team = localizer.translate(team)), table)
        });
        let tables = of_teams.chain([(tr!(localizer, "shared-by-everyone"), &scenario.battle)]);
        tables
            .filter(|(_, table)| !table.stats.is_empty())
            .map(|(label, table)| indent(format!("{label}: {}", self.format_keys(&to_json(table)))))
    }

    /// The named formulas and conditions used by the combatants that are shown as raw keys.
    fn named_definitions(&self) -> Vec<String> {
        let PreparedFight { scenario, compiled, .. } = self.localizer.fight;
        let templates = scenario.combatants.iter().zip(&compiled.templates);
        let (defs, templates): (Vec<_>, Vec<_>) =
            templates.filter(|(def, _)| def.sheet.is_empty()).unzip();
        let used: BTreeSet<_> = templates
            .iter()
            .flat_map(|template| template.usage().effects)
            .filter(|rule| rule.flags.is_condition)
            .filter_map(|rule| Some(&compiled.symbols.labels[rule.name?.index()]))
            .collect();
        let conditions: Vec<_> =
            used.iter().filter_map(|name| look_up(&scenario.conditions, name)).collect();
        let formulas = scenario.formulas_used_by(&to_json(&(defs, &scenario.rules, &conditions)));
        let mut lines = Vec::new();
        for (name, formula) in formulas {
            lines.push(indent(escape(&format!("{name} = {}", formula.0))));
        }
        for (name, condition) in conditions {
            lines.push(indent(self.named_keys(name, &to_json(condition))));
        }
        lines
    }

    fn combatant(&self, id: CombatantId) -> Vec<String> {
        let (localizer, sheet) = (self.localizer, self.sheet(id));
        let (def, compiled) = (sheet.def(), &localizer.fight.compiled);
        let team = compiled.base_state.combatant(id).team;
        let def_index = compiled.instances[id.index()].def_index;
        let copies =
            compiled.instances.iter().filter(|member| member.def_index == def_index).count();
        let mut heading = Style::for_team(team.index()).paint(localizer.translate(&def.name));
        if let Some(range) = def.count_range() {
            heading += &format!(" ×{range}");
        } else if copies > 1 {
            heading += &format!(" ×{copies}");
        }
        let is_named_after_class = def.class.as_deref() == Some(split_number(&def.name).0);
        let message = if is_named_after_class { "sheet-level" } else { "sheet-class" };
        if let Some(class) = sheet::class_and_level(localizer, def, message) {
            heading += &format!(", {class}");
        }
        let mut lines = vec![format!("{heading} ({})", localizer.team(team))];
        let faint = |line| indent(Style::Dim.paint(line));
        lines.extend(sheet::source(localizer, def).map(faint));
        lines.extend(if def.sheet.is_empty() { self.raw_lines(sheet) } else { sheet.lines() });
        lines.extend(sheet.notes().map(faint));
        lines
    }

    /// A starting value: "30", or "2d6 = 2..12" if the formula is not a plain number.
    fn format_range(&self, id: CombatantId, formula: &str, value: Attribute) -> String {
        let compiled = &self.localizer.fight.compiled;
        let [low, high] =
            [&self.lowest, &self.highest].map(|state| View::new(compiled, state).value(id, value));
        let (min, max) = (low.min(high), low.max(high));
        let range = if min == max { min.to_string() } else { format!("{min}..{max}") };
        // A table by level would bury the value.
        if range == formula || formula.starts_with("at(level,") {
            range
        } else {
            format!("{} = {range}", escape(formula))
        }
    }

    /// Describes a combatant that has no `sheet` by the keys of its definition.
    fn raw_lines(&self, sheet: Sheet) -> Vec<String> {
        let (localizer, id, def) = (self.localizer, sheet.id, sheet.def());
        let basics = [
            def.health.as_ref().map(|amount| ("health", amount, Attribute::MaxHealth)),
            def.initiative.as_ref().map(|amount| ("initiative", amount, Attribute::Initiative)),
            def.armor.as_ref().map(|amount| ("armor", amount, Attribute::Armor)),
        ];
        let values = basics.into_iter().flatten().chain(self.stats(id));
        let values = values.map(|(name, amount, value)| {
            format!("{} {}", localizer.translate(name), self.format_range(id, &amount.0, value))
        });
        let mut lines = vec![comma_list(values)];
        let all_keys = to_json(def);
        let select = |keys: &[&str]| -> Json {
            keys.iter().filter_map(|&key| Some((key, all_keys.get(key)?.clone()))).collect()
        };
        let traits = self.format_keys(&select(TRAIT_KEYS));
        lines.extend((!traits.is_empty()).then_some(traits));
        for (index, action) in sheet.own_actions() {
            let mut keys = if action.is_basic {
                let defaults = json!({"damage": to_json(&localizer.fight.scenario.rules.damage)});
                let strike = merge_objects(defaults, to_json(&def.basic_strike()));
                merge_objects(strike, select(&["tags"]))
            } else {
                to_json(&def.actions[index])
            };
            keys["target"] = to_json(&localizer.fight.written_target(id, action));
            keys.as_object_mut().map(|keys| keys.shift_remove("name"));
            lines.push(self.named_keys(&action.name, &keys));
            if let Some(Circle { radius, area, perimeter }) = circle(sheet, action) {
                let (radius, area) = (radius.to_string(), format!("{area:.2}"));
                let length = format!("{perimeter:.2}");
                let text =
                    tr!(localizer, "circle", radius = radius, area = area, perimeter = length);
                lines.push(indent(text));
            }
        }
        lines.into_iter().map(indent).collect()
    }

    fn named_keys(&self, name: &str, keys: &Json) -> String {
        format!("{}: {}", Style::Bold.paint(self.localizer.translate(name)), self.format_keys(keys))
    }

    /// Formats keys and values on one line, leaving out those that have their default.
    fn format_keys(&self, value: &Json) -> String {
        let on_timeline = self.localizer.fight.compiled.scheme == Scheme::Timeline;
        let is_default = |key: &str, value: &Json| match key {
            _ if let Some(default) = Strike::key(key).and_then(|key| key.default) => {
                *value == default
            }
            "scale" => *value == 1,
            "chance" => *value == 100,
            "cost" => !on_timeline,
            "priority" => *value == 0,
            "ties" => value == "order",
            "at_zero" => value == "dead",
            "of" => value == "self",
            "by" => value == "anyone",
            "when" | "attack" | "needs" | "concentration" | "retarget" | "lethal" => false,
            _ => *value == false,
        };
        match value {
            Json::Object(table) => {
                let changed = table.iter().filter(|(key, value)| !is_default(key, value));
                comma_list(changed.map(|(key, value)| match value {
                    Json::Object(_) | Json::Array(_) => {
                        format!("{} ({})", escape(key), self.format_keys(value))
                    }
                    _ => format!("{} {}", escape(key), self.format_keys(value)),
                }))
            }
            Json::Array(items) => {
                let separator = if items.iter().any(Json::is_object) { "; " } else { ", " };
                items.iter().map(|item| self.format_keys(item)).collect::<Vec<_>>().join(separator)
            }
            Json::String(text) => escape(text),
            other => other.to_string(),
        }
    }
}
