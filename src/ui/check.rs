//! A scenario as it was understood, and what is odd about it.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use serde_json::{Value as Json, json};

use super::jsonl::joined;
use super::localizer::Localizer;
use super::messages::say;
use super::sheet::Sheet;
use super::standings::fight_heading;
use super::text::{Tone, escape};
use crate::battle::compiled::{Action, Reach, Value, Walk};
use crate::battle::{Battle, CompiledScenario, Pair, State, View};
use crate::dice::{Dice, Steady};
use crate::event::Nobody;
use crate::scenario::model::{CombatantDef, look_up, written};
use crate::scenario::shapes::Amount;
use crate::scenario::warnings::Warning;
use crate::scenario::{Fight, without_number};
use crate::terms::{CombatantId, Length, word};
use crate::turn_order::Scheme;

pub fn warning(localizer: Localizer, warning: &Warning) -> String {
    let word = |name: &String| localizer.word(name);
    match warning {
        Warning::OneTeam
            if localizer.fight.scenario.combatants.iter().all(|it| it.class.is_some()) =>
        {
            say!(localizer, "warn-no-foes")
        }
        Warning::OneTeam => say!(localizer, "warn-one-team"),
        Warning::NoDamage => say!(localizer, "warn-no-damage"),
        Warning::Harmless { team } => say!(localizer, "warn-harmless", team = word(team)),
        Warning::HealsWhomItHurts { owner, action } => {
            say!(localizer, "warn-heals-target", owner = word(owner), action = word(action))
        }
        Warning::IdleKey { owner, key, action } => {
            say!(localizer, "warn-idle-key", owner = word(owner), key = *key, action = word(action))
        }
        Warning::Timeless { owner, action } => {
            say!(localizer, "warn-timeless", owner = word(owner), action = word(action))
        }
        Warning::DoubtfulAim { owner, action, at_enemies } => {
            let id = if *at_enemies { "warn-aims-at-enemies" } else { "warn-aims-at-own-side" };
            say!(localizer, id, owner = word(owner), action = word(action))
        }
        Warning::Unreachable { owner, action, instead } => say!(
            localizer,
            "warn-unreachable",
            owner = word(owner),
            action = word(action),
            instead = word(instead)
        ),
        Warning::Unaffordable { owner, action, stat } => say!(
            localizer,
            "warn-unaffordable",
            owner = word(owner),
            action = word(action),
            stat = stat
        ),
        Warning::TargetLacks { owner, stat } => {
            say!(localizer, "warn-lacks", owner = word(owner), stat = stat)
        }
        Warning::Unmanned { team } => say!(localizer, "warn-unmanned", team = word(team)),
        Warning::NeverSummoned { owner } => {
            say!(localizer, "warn-never-summoned", owner = word(owner))
        }
        Warning::IdleUnderOrder { place, key, order, is_for } => {
            let order = crate::terms::word(*order);
            say!(
                localizer,
                "warn-idle-under",
                place = escape(place),
                key = *key,
                order = order,
                other = *is_for
            )
        }
        Warning::SharedInitiative { owner, leader } => {
            say!(localizer, "warn-shared", owner = word(owner), leader = word(leader))
        }
        Warning::LoneMultiplier { place } => {
            say!(localizer, "warn-multiplier", place = escape(place))
        }
        Warning::Undeclared { place } => say!(localizer, "warn-undeclared", place = escape(place)),
        Warning::Fraction { owner, key, number } => {
            say!(localizer, "warn-fraction", owner = word(owner), key = key, number = number)
        }
        Warning::IdleRest => say!(localizer, "warn-idle-rest"),
        Warning::MortalWounds { owner } => {
            say!(localizer, "warn-mortal-wounds", owner = word(owner))
        }
        Warning::StrayTeam { team, near } => {
            say!(localizer, "warn-team", team = escape(team), near = escape(near))
        }
        Warning::Stray { word, near } => say!(
            localizer,
            "warn-stray",
            word = escape(word),
            near = escape(near.as_deref().unwrap_or("none"))
        ),
    }
}

pub struct Understood<'a> {
    localizer: Localizer<'a>,
    /// The start, had every die shown its lowest face, its middle one and its highest.
    starts: [State; 3],
}

/// Radius, area and perimeter.
fn circle(view: View, id: CombatantId, action: &Action) -> Option<[f64; 3]> {
    let Reach::Area { radius, scale } = &action.reach else { return None };
    let [radius, scale] = [radius, scale]
        .map(|it| Length(view.value_if(it, Pair::alone(id), Dice::middle).into()).units());
    let radius = radius * scale;
    Some([radius, PI * radius * radius, 2.0 * PI * radius])
}

impl<'a> Understood<'a> {
    pub fn of(localizer: Localizer<'a>) -> Self {
        let totals: [fn(Dice) -> i64; 3] = [Dice::lowest, Dice::middle, Dice::highest];
        // Without what answers the battle's start, which is part of the fight.
        let compiled =
            CompiledScenario { listeners: Default::default(), ..localizer.fight.compiled.clone() };
        Self {
            localizer,
            starts: totals.map(|total| Battle::start(&compiled, Steady(total), Nobody).state),
        }
    }

    fn view(&self, which: usize) -> View<'_> {
        View::of(&self.localizer.fight.compiled, &self.starts[which])
    }

    fn stats(&self, id: CombatantId) -> impl Iterator<Item = (&String, &Amount, Value)> {
        let (fight, known) = (self.localizer.fight, &self.localizer.fight.compiled.words.stats);
        fight.entry(id).all_stats().filter_map(|(_, name, amount)| {
            let at = known.iter().position(|stat| stat == name).or_else(|| {
                known.iter().position(|stat| stat.to_lowercase() == name.trim().to_lowercase())
            })?;
            Some((name, amount, Value::Stat(crate::terms::StatId::at(at))))
        })
    }

    pub fn json(&self, warnings: &[String]) -> Json {
        let (fight, view) = (self.localizer.fight, self.view(1));
        let combatants = view.state.combatants().iter().map(|one| {
            let actions = fight.compiled.profile(one.id).actions.iter().filter(|it| it.granted_by.is_none()).map(|action| {
                let area = circle(view, one.id, action).map(|[radius, area, perimeter]| json!({"radius": radius, "area": area, "perimeter": perimeter}));
                json!({"name": action.name, "target": action.target, "deals_damage": action.contents().has_damage(), "area": area,
                    "trigger": action.trigger.as_ref().map(|rule| rule.trigger)})
            });
            let stats: serde_json::Map<_, _> = self.stats(one.id).map(|(name, _, stat)| (name.clone(), view.value(one.id, stat).into())).collect();
            json!({
                "name": fight.compiled.name(one.id),
                "team": fight.compiled.team(one.team).name,
                "health": (!fight.compiled.profile(one.id).health_unknown).then_some(one.max_health),
                "armor": one.armor(),
                "initiative": one.initiative(),
                "stats": stats,
                "actions": actions.collect::<Vec<_>>(),
                "notes": fight.entry(one.id).notes(),
            })
        });
        let fights = fight.and_later().filter_map(|it| it.compiled.in_series.as_ref());
        let fights: Vec<_> = fights.map(|it| json!({"name": it.name, "rest": it.rest})).collect();
        let head = json!({"name": fight.scenario.name, "order": fight.compiled.scheme, "max_turns": fight.compiled.max_turns, "fights": fights});
        joined(
            head,
            json!({"combatants": combatants.collect::<Vec<_>>(), "warnings": warnings, "scenario": written(&fight.scenario)}),
        )
    }

    pub fn lines(&self) -> Vec<String> {
        let (localizer, fight) = (self.localizer, self.localizer.fight);
        let mut rules = written(&fight.scenario.rules);
        let reactions = rules.as_object_mut().and_then(|rules| rules.shift_remove("reactions"));
        let mut lines = vec![Tone::Strong.on(localizer.title()), self.keys(&rules)];
        for (reaction, blow) in reactions.iter().filter_map(Json::as_object).flatten() {
            lines.push(format!("  {reaction}: {}", self.keys(blow)));
        }
        lines.extend(self.named());
        lines.extend(self.entries(|id| !fight.entry(id).stays()));
        let mut shown = Vec::new();
        for localizer in localizer.and_later().filter(|_| fight.compiled.in_series.is_some()) {
            let rest = localizer.fight.compiled.in_series.as_ref().and_then(|series| series.rest);
            let rest = rest.map(|rest| say!(localizer, &format!("{}-rest", word(rest))));
            for heading in rest.into_iter().chain(fight_heading(localizer)) {
                lines.extend([String::new(), Tone::Strong.on(heading)]);
            }
            // One who is met again is not shown again.
            let is_new = |id| {
                let entry = CombatantDef { count: None, ..localizer.fight.entry(id).clone() };
                let is_new = entry.stays() && !shown.contains(&entry);
                shown.extend(is_new.then_some(entry));
                is_new
            };
            lines.extend(Understood::of(localizer).entries(is_new));
        }
        lines
    }

    fn entries(&self, mut is_wanted: impl FnMut(CombatantId) -> bool) -> Vec<String> {
        let (compiled, mut last) = (&self.localizer.fight.compiled, None);
        let firsts = compiled.blank.ids().filter(|id| {
            let entry = compiled.members[id.index()].entry;
            last.replace(entry) != Some(entry) && is_wanted(*id)
        });
        firsts.flat_map(|id| [String::new()].into_iter().chain(self.entry(id))).collect()
    }

    /// The formulas and the conditions that are named by those who are shown as they are written.
    fn named(&self) -> Vec<String> {
        let Fight { scenario, compiled, .. } = self.localizer.fight;
        let shown =
            scenario.combatants.iter().zip(&compiled.profiles).filter(|it| it.0.sheet.is_empty());
        let rules = shown
            .clone()
            .flat_map(|it| it.1.contents().effects)
            .filter(|rule| rule.ties.is_condition);
        let used: BTreeSet<_> =
            rules.filter_map(|it| Some(&compiled.words.labels[it.name?.index()])).collect();
        let conditions: Vec<_> =
            used.iter().filter_map(|name| look_up(&scenario.conditions, name)).collect();
        let entries: Vec<_> = shown.map(|it| it.0).collect();
        let formulas =
            scenario.formulas_named_in(&written(&(entries, &scenario.rules, &conditions)));
        let formulas = formulas.into_iter().map(|(name, it)| escape(&format!("{name} = {}", it.0)));
        let conditions = conditions.into_iter().map(|(name, condition)| {
            format!(
                "{}: {}",
                Tone::Strong.on(self.localizer.word(name)),
                self.keys(&written(condition))
            )
        });
        formulas.chain(conditions).map(|line| format!("  {line}")).collect()
    }

    fn entry(&self, id: CombatantId) -> Vec<String> {
        let (localizer, entry, compiled) =
            (self.localizer, self.localizer.fight.entry(id), &self.localizer.fight.compiled);
        let team = compiled.blank.one(id).team;
        let alike =
            compiled.members.iter().filter(|it| it.entry == compiled.members[id.index()].entry);
        let mut heading = Tone::of_team(team.index()).on(localizer.word(&entry.name));
        if let alike @ 2.. = alike.count() {
            heading += &format!(" ×{alike}");
        }
        if let (Some(class), Some(level)) = (&entry.class, entry.level()) {
            let id =
                if without_number(&entry.name).0 == class { "sheet-level" } else { "sheet-class" };
            heading += &format!(
                ", {}",
                say!(localizer, id, class = localizer.word(class), level = escape(&level.0))
            );
        }
        let source =
            entry.source.iter().map(|it| say!(localizer, "creature-source", source = escape(it)));
        let mut lines = vec![format!("{heading} ({})", localizer.team(team))];
        lines.extend(source.map(|line| format!("  {}", Tone::Faint.on(line))));
        lines.extend(match entry.sheet.is_empty() {
            true => self.as_written(id),
            false => Sheet { localizer, view: self.view(1), id }.lines(),
        });
        lines.extend(entry.notes().into_iter().map(|note| {
            format!("  {}", Tone::Faint.on(say!(localizer, "note", note = localizer.word(note))))
        }));
        lines
    }

    fn as_written(&self, id: CombatantId) -> Vec<String> {
        let (localizer, entry, compiled) =
            (self.localizer, self.localizer.fight.entry(id), &self.localizer.fight.compiled);
        let mut lines = Vec::new();
        let own = [
            ("health", &entry.health, Value::MaxHealth),
            ("initiative", &entry.initiative, Value::Initiative),
            ("armor", &entry.armor, Value::Armor),
        ];
        let start = |name: &str, formula: &str, value| {
            let [low, high] = [0, 2].map(|which| self.view(which).value(id, value));
            let range = if low == high {
                low.to_string()
            } else {
                format!("{}..{}", low.min(high), low.max(high))
            };
            format!(
                "{} {}",
                localizer.word(name),
                if range == formula { range } else { format!("{} = {range}", escape(formula)) }
            )
        };
        let own = own
            .into_iter()
            .filter_map(|(name, amount, value)| Some(start(name, &amount.as_ref()?.0, value)));
        let stats = self.stats(id).map(|(name, amount, value)| start(name, &amount.0, value));
        lines.push(format!("  {}", own.chain(stats).collect::<Vec<_>>().join(", ")));
        let all = written(entry);
        let pick = |keys: &[&str]| {
            Json::Object(
                keys.iter()
                    .filter_map(|key| Some(((*key).into(), all.get(key)?.clone())))
                    .collect(),
            )
        };
        let traits = self.keys(&pick(&[
            "at_zero",
            "resist",
            "immune",
            "vulnerable",
            "finish_off",
            "at",
            "radius",
            "effect",
            "traits",
            "refill",
            "renews",
            "wounds",
            "arrives",
            "scenery",
        ]));
        lines.extend((!traits.is_empty()).then(|| format!("  {traits}")));
        for (at, action) in
            compiled.profile(id).actions.iter().enumerate().filter(|it| it.1.granted_by.is_none())
        {
            let mut keys = match action.is_basic {
                true => joined(
                    json!({"damage": written(&localizer.fight.scenario.rules.damage)}),
                    pick(&[
                        "damage",
                        "type",
                        "to_hit",
                        "hit_chance",
                        "crit_chance",
                        "crit_multiplier",
                        "attacks",
                        "on_hit",
                        "tags",
                    ]),
                ),
                false => written(&entry.actions[at]),
            };
            keys["target"] = word(action.target).into();
            keys.as_object_mut().map(|keys| keys.shift_remove("name"));
            lines.push(format!(
                "  {}: {}",
                Tone::Strong.on(localizer.word(&action.name)),
                self.keys(&keys)
            ));
            if let Some([radius, area, perimeter]) = circle(self.view(1), id, action) {
                lines.push(format!(
                    "    {}",
                    say!(
                        localizer,
                        "circle",
                        radius = radius.to_string(),
                        area = format!("{area:.2}"),
                        perimeter = format!("{perimeter:.2}")
                    )
                ));
            }
        }
        lines
    }

    /// Keys and values as the file has them, without those that change nothing.
    fn keys(&self, value: &Json) -> String {
        let on_timeline = self.localizer.fight.compiled.scheme == Scheme::Timeline;
        let is_idle = |key: &str, value: &Json| match key {
            "attacks" | "scale" => *value == 1,
            "chance" => *value == 100,
            "crit_multiplier" => *value == 2,
            "cost" => !on_timeline,
            "priority" => *value == 0,
            "ties" => value == "order",
            "at_zero" => value == "dead",
            "of" => value == "self",
            "by" => value == "anyone",
            _ => *value == false && !["when", "attack", "needs", "concentration"].contains(&key),
        };
        match value {
            Json::Object(table) => {
                let said =
                    table.iter().filter(|(key, value)| !is_idle(key, value)).map(|(key, value)| {
                        match value {
                            Json::Object(_) | Json::Array(_) => {
                                format!("{} ({})", escape(key), self.keys(value))
                            }
                            _ => format!("{} {}", escape(key), self.keys(value)),
                        }
                    });
                said.collect::<Vec<_>>().join(", ")
            }
            Json::Array(items) => {
                let between = if items.iter().any(Json::is_object) { "; " } else { ", " };
                items.iter().map(|item| self.keys(item)).collect::<Vec<_>>().join(between)
            }
            Json::String(text) => escape(text),
            other => other.to_string(),
        }
    }
}
