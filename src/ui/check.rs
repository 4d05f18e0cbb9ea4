//! A scenario as it was understood, and what is odd about it.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use serde_json::{Value as Json, json};

use super::jsonl::joined;
use super::messages::say;
use super::sheet::Sheet;
use super::standings::fight_heading;
use super::text::{Tone, harmless};
use super::voice::Voice;
use crate::battle::tables::{Action, Reach, Value, Walk};
use crate::battle::{Battle, Pair, State, Tables, View};
use crate::dice::{Dice, Steady};
use crate::event::Nobody;
use crate::scenario::model::{Entry, look_up, written};
use crate::scenario::shapes::Amount;
use crate::scenario::warnings::Warning;
use crate::scenario::{Fight, without_number};
use crate::terms::{CombatantId, Length, word};
use crate::turn_order::Scheme;

pub fn warning(voice: Voice, warning: &Warning) -> String {
    let word = |name: &String| voice.word(name);
    match warning {
        Warning::OneTeam if voice.fight.scenario.combatants.iter().all(|it| it.class.is_some()) => {
            say!(voice, "warn-no-foes")
        }
        Warning::OneTeam => say!(voice, "warn-one-team"),
        Warning::NoDamage => say!(voice, "warn-no-damage"),
        Warning::Harmless { team } => say!(voice, "warn-harmless", team = word(team)),
        Warning::HealsWhomItHurts { owner, action } => {
            say!(voice, "warn-heals-target", owner = word(owner), action = word(action))
        }
        Warning::IdleKey { owner, key, action } => {
            say!(voice, "warn-idle-key", owner = word(owner), key = *key, action = word(action))
        }
        Warning::Timeless { owner, action } => {
            say!(voice, "warn-timeless", owner = word(owner), action = word(action))
        }
        Warning::DoubtfulAim { owner, action, at_enemies } => {
            let id = if *at_enemies { "warn-aims-at-enemies" } else { "warn-aims-at-own-side" };
            say!(voice, id, owner = word(owner), action = word(action))
        }
        Warning::Unreachable { owner, action, instead } => say!(
            voice,
            "warn-unreachable",
            owner = word(owner),
            action = word(action),
            instead = word(instead)
        ),
        Warning::Unaffordable { owner, action, stat } => say!(
            voice,
            "warn-unaffordable",
            owner = word(owner),
            action = word(action),
            stat = stat
        ),
        Warning::TargetLacks { owner, stat } => {
            say!(voice, "warn-lacks", owner = word(owner), stat = stat)
        }
        Warning::Unmanned { team } => say!(voice, "warn-unmanned", team = word(team)),
        Warning::NeverSummoned { owner } => say!(voice, "warn-never-summoned", owner = word(owner)),
        Warning::IdleUnderOrder { place, key, order, is_for } => {
            let order = crate::terms::word(*order);
            say!(
                voice,
                "warn-idle-under",
                place = harmless(place),
                key = *key,
                order = order,
                other = *is_for
            )
        }
        Warning::SharedInitiative { owner, leader } => {
            say!(voice, "warn-shared", owner = word(owner), leader = word(leader))
        }
        Warning::LoneMultiplier { place } => {
            say!(voice, "warn-multiplier", place = harmless(place))
        }
        Warning::Undeclared { place } => say!(voice, "warn-undeclared", place = harmless(place)),
        Warning::Fraction { owner, key, number } => {
            say!(voice, "warn-fraction", owner = word(owner), key = key, number = number)
        }
        Warning::IdleRest => say!(voice, "warn-idle-rest"),
        Warning::MortalWounds { owner } => say!(voice, "warn-mortal-wounds", owner = word(owner)),
        Warning::StrayTeam { team, near } => {
            say!(voice, "warn-team", team = harmless(team), near = harmless(near))
        }
        Warning::Stray { word, near } => say!(
            voice,
            "warn-stray",
            word = harmless(word),
            near = harmless(near.as_deref().unwrap_or("none"))
        ),
    }
}

pub struct Understood<'a> {
    voice: Voice<'a>,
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
    pub fn of(voice: Voice<'a>) -> Self {
        let totals: [fn(Dice) -> i64; 3] = [Dice::lowest, Dice::middle, Dice::highest];
        // Without what answers the battle's start, which is part of the fight.
        let tables = Tables { listeners: Default::default(), ..voice.fight.tables.clone() };
        Self {
            voice,
            starts: totals.map(|total| Battle::start(&tables, Steady(total), Nobody).state),
        }
    }

    fn view(&self, which: usize) -> View<'_> {
        View::of(&self.voice.fight.tables, &self.starts[which])
    }

    fn stats(&self, id: CombatantId) -> impl Iterator<Item = (&String, &Amount, Value)> {
        let (fight, known) = (self.voice.fight, &self.voice.fight.tables.words.stats);
        fight.entry(id).all_stats().filter_map(|(_, name, amount)| {
            let at = known.iter().position(|stat| stat == name).or_else(|| {
                known.iter().position(|stat| stat.to_lowercase() == name.trim().to_lowercase())
            })?;
            Some((name, amount, Value::Stat(crate::terms::StatId::at(at))))
        })
    }

    pub fn json(&self, warnings: &[String]) -> Json {
        let (fight, view) = (self.voice.fight, self.view(1));
        let combatants = view.state.combatants().iter().map(|one| {
            let actions = fight.tables.profile(one.id).actions.iter().filter(|it| it.granted_by.is_none()).map(|action| {
                let area = circle(view, one.id, action).map(|[radius, area, perimeter]| json!({"radius": radius, "area": area, "perimeter": perimeter}));
                json!({"name": action.name, "target": action.target, "deals_damage": action.contents().has_damage(), "area": area,
                    "trigger": action.trigger.as_ref().map(|rule| rule.trigger)})
            });
            let stats: serde_json::Map<_, _> = self.stats(one.id).map(|(name, _, stat)| (name.clone(), view.value(one.id, stat).into())).collect();
            json!({
                "name": fight.tables.name(one.id),
                "team": fight.tables.team(one.team).name,
                "health": (!fight.tables.profile(one.id).health_unknown).then_some(one.max_health),
                "armor": one.armor(),
                "initiative": one.initiative(),
                "stats": stats,
                "actions": actions.collect::<Vec<_>>(),
                "notes": fight.entry(one.id).notes(),
            })
        });
        let fights = fight.and_later().filter_map(|it| it.tables.in_series.as_ref());
        let fights: Vec<_> = fights.map(|it| json!({"name": it.name, "rest": it.rest})).collect();
        let head = json!({"name": fight.scenario.name, "order": fight.tables.scheme, "max_turns": fight.tables.max_turns, "fights": fights});
        joined(
            head,
            json!({"combatants": combatants.collect::<Vec<_>>(), "warnings": warnings, "scenario": written(&fight.scenario)}),
        )
    }

    pub fn lines(&self) -> Vec<String> {
        let (voice, fight) = (self.voice, self.voice.fight);
        let mut rules = written(&fight.scenario.rules);
        let reactions = rules.as_object_mut().and_then(|rules| rules.shift_remove("reactions"));
        let mut lines = vec![Tone::Strong.on(voice.title()), self.keys(&rules)];
        for (reaction, blow) in reactions.iter().filter_map(Json::as_object).flatten() {
            lines.push(format!("  {reaction}: {}", self.keys(blow)));
        }
        lines.extend(self.named());
        lines.extend(self.entries(|id| !fight.entry(id).stays()));
        let mut shown = Vec::new();
        for voice in voice.and_later().filter(|_| fight.tables.in_series.is_some()) {
            let rest = voice.fight.tables.in_series.as_ref().and_then(|series| series.rest);
            let rest = rest.map(|rest| say!(voice, &format!("{}-rest", word(rest))));
            for heading in rest.into_iter().chain(fight_heading(voice)) {
                lines.extend([String::new(), Tone::Strong.on(heading)]);
            }
            // One who is met again is not shown again.
            let is_new = |id| {
                let entry = Entry { count: None, ..voice.fight.entry(id).clone() };
                let is_new = entry.stays() && !shown.contains(&entry);
                shown.extend(is_new.then_some(entry));
                is_new
            };
            lines.extend(Understood::of(voice).entries(is_new));
        }
        lines
    }

    fn entries(&self, mut is_wanted: impl FnMut(CombatantId) -> bool) -> Vec<String> {
        let (tables, mut last) = (&self.voice.fight.tables, None);
        let firsts = tables.blank.ids().filter(|id| {
            let entry = tables.members[id.index()].entry;
            last.replace(entry) != Some(entry) && is_wanted(*id)
        });
        firsts.flat_map(|id| [String::new()].into_iter().chain(self.entry(id))).collect()
    }

    /// The formulas and the conditions that are named by those who are shown as they are written.
    fn named(&self) -> Vec<String> {
        let Fight { scenario, tables, .. } = self.voice.fight;
        let shown =
            scenario.combatants.iter().zip(&tables.profiles).filter(|it| it.0.sheet.is_empty());
        let rules = shown
            .clone()
            .flat_map(|it| it.1.contents().effects)
            .filter(|rule| rule.ties.is_condition);
        let used: BTreeSet<_> =
            rules.filter_map(|it| Some(&tables.words.labels[it.name?.index()])).collect();
        let conditions: Vec<_> =
            used.iter().filter_map(|name| look_up(&scenario.conditions, name)).collect();
        let entries: Vec<_> = shown.map(|it| it.0).collect();
        let formulas =
            scenario.formulas_named_in(&written(&(entries, &scenario.rules, &conditions)));
        let formulas =
            formulas.into_iter().map(|(name, it)| harmless(&format!("{name} = {}", it.0)));
        let conditions = conditions.into_iter().map(|(name, condition)| {
            format!(
                "{}: {}",
                Tone::Strong.on(self.voice.word(name)),
                self.keys(&written(condition))
            )
        });
        formulas.chain(conditions).map(|line| format!("  {line}")).collect()
    }

    fn entry(&self, id: CombatantId) -> Vec<String> {
        let (voice, entry, tables) =
            (self.voice, self.voice.fight.entry(id), &self.voice.fight.tables);
        let team = tables.blank.one(id).team;
        let alike = tables.members.iter().filter(|it| it.entry == tables.members[id.index()].entry);
        let mut heading = Tone::of_team(team.index()).on(voice.word(&entry.name));
        if let alike @ 2.. = alike.count() {
            heading += &format!(" ×{alike}");
        }
        if let (Some(class), Some(level)) = (&entry.class, entry.level()) {
            let id =
                if without_number(&entry.name).0 == class { "sheet-level" } else { "sheet-class" };
            heading += &format!(
                ", {}",
                say!(voice, id, class = voice.word(class), level = harmless(&level.0))
            );
        }
        let source =
            entry.source.iter().map(|it| say!(voice, "creature-source", source = harmless(it)));
        let mut lines = vec![format!("{heading} ({})", voice.team(team))];
        lines.extend(source.map(|line| format!("  {}", Tone::Faint.on(line))));
        lines.extend(match entry.sheet.is_empty() {
            true => self.as_written(id),
            false => Sheet { voice, view: self.view(1), id }.lines(),
        });
        lines.extend(entry.notes().into_iter().map(|note| {
            format!("  {}", Tone::Faint.on(say!(voice, "note", note = voice.word(note))))
        }));
        lines
    }

    fn as_written(&self, id: CombatantId) -> Vec<String> {
        let (voice, entry, tables) =
            (self.voice, self.voice.fight.entry(id), &self.voice.fight.tables);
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
                voice.word(name),
                if range == formula { range } else { format!("{} = {range}", harmless(formula)) }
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
            tables.profile(id).actions.iter().enumerate().filter(|it| it.1.granted_by.is_none())
        {
            let mut keys = match action.is_basic {
                true => joined(
                    json!({"damage": written(&voice.fight.scenario.rules.damage)}),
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
                Tone::Strong.on(voice.word(&action.name)),
                self.keys(&keys)
            ));
            if let Some([radius, area, perimeter]) = circle(self.view(1), id, action) {
                lines.push(format!(
                    "    {}",
                    say!(
                        voice,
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
        let on_timeline = self.voice.fight.tables.scheme == Scheme::Timeline;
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
                                format!("{} ({})", harmless(key), self.keys(value))
                            }
                            _ => format!("{} {}", harmless(key), self.keys(value)),
                        }
                    });
                said.collect::<Vec<_>>().join(", ")
            }
            Json::Array(items) => {
                let between = if items.iter().any(Json::is_object) { "; " } else { ", " };
                items.iter().map(|item| self.keys(item)).collect::<Vec<_>>().join(between)
            }
            Json::String(text) => harmless(text),
            other => other.to_string(),
        }
    }
}
