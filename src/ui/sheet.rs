//! A hero or a creature as a character sheet: its numbers worked out, and a line for each thing that it can do.

use super::effects;
use super::localizer::Localizer;
use super::log::rolls::plainly;
use super::messages::say;
use super::text::{Tone, escape, plain};
use crate::battle::compiled::*;
use crate::battle::{Pair, View};
use crate::dice::{Dice, Percent};
use crate::effects::{AppliesTo, Effect, EffectApplier, Key, Part};
use crate::scenario::model::written;
use crate::terms::{CombatantId, DamageType, StatId, TextId, word};

/// For a creature that names none.
const USUAL_STATS: [&str; 3] = [
    "str dex con int wis cha",
    "str_save dex_save con_save int_save wis_save cha_save",
    "legendary slot1 slot2 slot3 slot4 slot5 slot6 slot7 slot8 slot9",
];

#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub localizer: Localizer<'a>,
    pub view: View<'a>,
    pub id: CombatantId,
}

impl<'a> Sheet<'a> {
    /// At the battle's start: all but its heading and its notes.
    pub fn lines(self) -> Vec<String> {
        let start = |name, value| {
            let mut starts = self.view.compiled.starts.iter();
            let start =
                starts.find(|it| it.value == value && it.members.contains(&self.id.index()))?;
            Some(format!("{} {}", self.localizer.word(name), self.amount(&start.formula, None)))
        };
        let own =
            [("health", Value::Health), ("armor", Value::Armor), ("initiative", Value::Initiative)];
        let mut lines =
            vec![listed(own.into_iter().filter_map(|(name, value)| start(name, value)))];
        lines.extend(self.nature(&|_| true));
        lines.extend(self.actions().map(|action| {
            let is_unused = matches!(action.when, When::Holds(Formula::Number(0)));
            let unused = format!(" ({})", say!(self.localizer, "sheet-unused"));
            self.action(action) + &if is_unused { Tone::Faint.on(unused) } else { String::new() }
        }));
        lines.into_iter().filter(|line| !line.is_empty()).map(|line| format!("  {line}")).collect()
    }

    /// Without the figures that a battle changes, which are told beside it. What cannot be taken
    /// now is faint.
    pub fn in_a_battle(self) -> Vec<String> {
        let (profile, entry) =
            (self.view.compiled.profile(self.id), self.localizer.fight.entry(self.id));
        let is_steady = |name: &str| profile.supplies.iter().all(|it| it.name != name);
        let mut lines = self.nature(&is_steady);
        if entry.sheet.is_empty() && entry.challenge.is_none() {
            let is_usual =
                |name: &&String| USUAL_STATS.iter().any(|it| it.split(' ').any(|it| it == *name));
            let others = entry.stats.keys().filter(|name| !is_usual(name) && is_steady(name));
            lines.insert(0, listed(others.filter_map(|name| self.stat(name))));
        }
        lines.extend(self.actions().map(|action| match self.view.is_available(self.id, action) {
            true => self.action(action),
            false => Tone::Faint.on(format!("✗ {}", plain(&self.action(action)))),
        }));
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// Its stats, traits and defenses.
    fn nature(self, is_told: &dyn Fn(&str) -> bool) -> Vec<String> {
        let (localizer, entry) = (self.localizer, self.localizer.fight.entry(self.id));
        let stats = entry.sheet.iter().map(String::as_str);
        let stats = stats.chain(USUAL_STATS.into_iter().filter(|_| entry.sheet.is_empty()));
        let line = |names: &str| {
            listed(names.split_whitespace().filter(|it| is_told(it)).filter_map(|it| self.stat(it)))
        };
        let mut lines: Vec<_> = stats.map(line).collect();
        lines.push(listed(self.effects(&self.view.compiled.profile(self.id).starting_effects)));
        let defenses = [
            ("resist", written(&entry.resist)),
            ("vulnerable", written(&entry.vulnerable)),
            ("immune", written(&entry.immune)),
        ];
        let defenses = defenses.into_iter().filter(|it| !it.1.is_null()).map(|(key, types)| {
            let types = types.to_string().replace(['"', '[', ']'], "");
            format!(
                "{} {}",
                localizer.word(key),
                listed(types.split(',').map(|it| localizer.word(it)))
            )
        });
        lines.push(Vec::from_iter(defenses).join("; "));
        lines
    }

    fn actions(self) -> impl Iterator<Item = &'a Action> {
        let own =
            self.view.compiled.profile(self.id).actions.iter().filter(|it| it.granted_by.is_none());
        own.clone().filter(|it| it.is_basic).chain(own.filter(|it| !it.is_basic))
    }

    /// Unless it is 0.
    fn stat(self, name: &str) -> Option<String> {
        let at =
            self.view.compiled.words.stats.iter().position(|it| it.eq_ignore_ascii_case(name))?;
        let value = self.view.value(self.id, Value::Stat(StatId::at(at)));
        (value != 0).then(|| format!("{} {value}", self.localizer.stat(StatId::at(at))))
    }

    fn number(self, formula: &Formula) -> i32 {
        self.view.value_if(formula, Pair::alone(self.id), Dice::middle)
    }

    fn amount(self, formula: &Formula, text: Option<TextId>) -> String {
        let figures = self.view.as_it_stands(formula, self.id).and_then(|it| plainly(&it));
        figures
            .or_else(|| text.map(|text| self.localizer.quote(text)))
            .unwrap_or_else(|| format!("~{}", self.number(formula)))
    }

    fn effects(self, rules: &[EffectRule]) -> Vec<String> {
        let name = |rule: &EffectRule| {
            let (part, name) =
                (&rule.parts[0], effects::name(self.localizer, rule.parts[0].kind, rule.name));
            let is_a_figure =
                part.kind.applier().takes().contains(&Key::Amount) && !rule.ties.is_condition;
            let sample = part.samples().next().filter(|_| is_a_figure).map(|sample| Effect {
                part: Part {
                    amount: self.number(&part.amount),
                    dice: part.dice,
                    is_share: part.is_share,
                    ..sample
                },
                ..Effect::plain(part.kind, 0)
            });
            let types = part.applies_to.iter().filter_map(|it| match it {
                AppliesTo::Type(kind) if rule.name.is_none() => {
                    Some(self.localizer.damage_type(*kind))
                }
                _ => None,
            });
            let words = &self.view.compiled.words;
            let only_while = part.only_while.map(|it| escape(&words.whiles[it.index()]));
            match listed(types) {
                types if types.is_empty() || is_a_figure => {
                    sample.and_then(|it| effects::doing(self.localizer, &it)).unwrap_or(name)
                }
                types => format!(
                    "{name} ({})",
                    Vec::from_iter(
                        [types].into_iter().chain(only_while.map(|it| format!("while {it}")))
                    )
                    .join("; ")
                ),
            }
        };
        let mut names: Vec<_> = rules.iter().map(name).collect();
        names.dedup();
        names
    }

    fn action(self, action: &Action) -> String {
        format!("{}: {}", Tone::Strong.on(self.localizer.word(&action.name)), self.terms_of(action))
    }

    pub fn terms_of(self, action: &Action) -> String {
        let (localizer, mut terms) = (self.localizer, Vec::new());
        terms.extend(action.timing.is_free().then(|| say!(localizer, "term-free")));
        terms.extend(
            action
                .trigger
                .as_ref()
                .map(|it| say!(localizer, &format!("sheet-{}", word(it.trigger)))),
        );
        if let Reach::Several(count) = &action.reach
            && let Some(Formula::Number(count @ 2..100)) = self.view.as_it_stands(count, self.id)
        {
            terms.push(say!(localizer, "sheet-targets", count = count as i32));
        }
        terms.extend(
            matches!(action.reach, Reach::Everyone).then(|| say!(localizer, "sheet-everyone")),
        );
        let strikes = action.strikes.iter().map(|strike| match &strike.name {
            Some(name) => format!("{} ({})", localizer.word(name), listed(self.strike(strike))),
            None => listed(self.strike(strike)),
        });
        terms.extend(strikes.filter(|strike| !strike.is_empty()));
        terms.extend(self.effects(&action.own_effects));
        terms.extend(action.trigger.as_ref().and_then(|rule| {
            match (&rule.cancel, &rule.prevent) {
                (Some(Formula::Number(_)), _) => {
                    Some(say!(localizer, &format!("cancels-{}", word(rule.trigger))))
                }
                (Some(_), _) => Some(say!(localizer, "sheet-may-cancel")),
                (_, prevent) => prevent.as_ref().map(|_| say!(localizer, "sheet-prevents")),
            }
        }));
        terms.extend(action.takes_concentration.then(|| say!(localizer, "concentration")));
        terms.extend(action.price.iter().flat_map(|price| self.price(price)));
        let name = localizer.word(&action.name);
        terms.retain(|term| *term != name);
        let riders = action.strikes.iter().flat_map(|it| &it.riders).map(|rider| {
            let name = rider.name.map(|name| localizer.quote(name) + ": ").unwrap_or_default();
            let price = rider.price.iter().flat_map(|price| self.price(price));
            format!("; + {name}{}", listed(self.on_hit(&rider.on_hit).into_iter().chain(price)))
        });
        listed(terms) + &riders.collect::<String>()
    }

    fn strike(self, strike: &Strike) -> Vec<String> {
        let (localizer, attacks) = (self.localizer, self.number(&strike.attacks));
        let mut terms = Vec::from_iter((attacks > 1).then(|| format!("×{attacks}")));
        terms.extend(match &strike.accuracy {
            Accuracy::ToHit(bonus) => {
                Some(format!("{:+} {}", self.number(bonus), localizer.word("to_hit")))
            }
            Accuracy::Percent(Formula::Number(chance)) => {
                Some(format!("{}%", Percent(*chance as i32)))
            }
            Accuracy::Percent(_) | Accuracy::Sure => None,
        });
        terms.extend(self.on_hit(&strike.on_hit));
        let healing = strike.heal.as_ref().map(|(text, formula)| self.amount(formula, Some(*text)));
        terms.extend(healing.map(|range| say!(localizer, "preview-healing", range = range)));
        terms
    }

    fn on_hit(self, on_hit: &OnHit) -> Vec<String> {
        let localizer = self.localizer;
        let save = on_hit.save.iter().map(|save| {
            let id = if save.success == Success::Half && !on_hit.damage.is_empty() {
                "sheet-save-half"
            } else {
                "sheet-save"
            };
            let edge =
                save.has_advantage.then(|| format!(" {}", say!(localizer, "sheet-with-advantage")));
            say!(localizer, id, stat = localizer.stat(save.stat), dc = self.number(&save.dc))
                + &edge.unwrap_or_default()
        });
        let damage =
            on_hit.damage.iter().map(|part| match self.amount(&part.formula, Some(part.text)) {
                amount if part.kind == DamageType::UNTYPED => amount,
                amount => format!("{amount} {}", localizer.damage_type(part.kind)),
            });
        save.chain(damage).chain(self.effects(&on_hit.effects)).collect()
    }

    fn price(self, price: &Cost) -> Vec<String> {
        let (localizer, view) = (self.localizer, self.view);
        let spent = view.way_to_spend(self.id, price).1.iter().map(|(stat, amount)| {
            match self.number(amount) {
                1 => localizer.stat(*stat),
                amount => format!("{} {amount}", localizer.stat(*stat)),
            }
        });
        let spent = Some(spent.collect::<Vec<_>>().join(" + ")).filter(|it| !it.is_empty());
        let uses = price.uses.map(|uses| view.value(self.id, Value::Counter(uses)));
        let spent = spent.map(|what| say!(localizer, "sheet-spends", what = what));
        let recharge = price
            .recharge
            .as_ref()
            .map(|it| say!(localizer, "sheet-recharge", needs = self.number(&it.1)));
        spent
            .into_iter()
            .chain(uses.map(|uses| say!(localizer, "sheet-uses", uses = uses)))
            .chain(recharge)
            .collect()
    }
}

fn listed(terms: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(terms).join(", ")
}
