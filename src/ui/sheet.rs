//! Describes one combatant as a character sheet. `check`, `bestiary show` and inspection in a
//! battle all use these parts.

use super::effects;
use super::localizer::Localizer;
use super::log::rolls::format_dice;
use super::messages::tr;
use super::standings::format_length;
use super::text::{Style, comma_list, escape, indent, strip_styles};
use crate::battle::compiled::*;
use crate::battle::{Pair, View};
use crate::dice::{Dice, Percent};
use crate::dnd5e::abilities::DEFAULT_SHEET;
use crate::dnd5e::areas::has_area;
use crate::effects::{AppliesTo, Effect, EffectApplier, EffectPart, Key};
use crate::scenario::model::{CombatantDef, to_json};
use crate::terms::Length;
use crate::terms::{CombatantId, DamageType, StatId, TextId, word};

#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub localizer: Localizer<'a>,
    pub view: View<'a>,
    pub id: CombatantId,
}

impl<'a> Sheet<'a> {
    pub fn def(self) -> &'a CombatantDef {
        self.localizer.fight.definition(self.id)
    }

    /// The sheet at the start of a battle, indented, without a heading or notes.
    pub fn lines(self) -> Vec<String> {
        let starting_value = |(name, value)| {
            let mut all = self.view.compiled.initial_values.iter();
            let initial = all
                .find(|own| own.attribute == value && own.combatants.contains(&self.id.index()))?;
            let amount = self.amount(&initial.formula, None);
            Some(format!("{} {amount}", self.localizer.translate(name)))
        };
        let basics = [
            ("health", Attribute::Health),
            ("armor", Attribute::Armor),
            ("initiative", Attribute::Initiative),
        ];
        let mut lines = vec![
            self.build(),
            comma_list(basics.into_iter().filter_map(starting_value).chain(self.moves())),
        ];
        lines.extend(self.attributes(&|_| true));
        for action in self.actions_basic_first() {
            let mut line = self.action(action);
            if matches!(action.when, When::Actor(Formula::Number(0))) {
                line += &Style::Dim.paint(format!(" ({})", tr!(self.localizer, "sheet-unused")));
            }
            lines.push(line);
        }
        lines.into_iter().filter(|line| !line.is_empty()).map(indent).collect()
    }

    /// The sheet during a battle, with unavailable actions dimmed. It leaves out health and
    /// resources, which the caller shows as they are now.
    pub fn lines_in_battle(self) -> Vec<String> {
        let effects = &self.view.state.combatant(self.id).effects;
        let Some(form) = effects.modifiers().form else {
            return self.lines_with(self, self.actions_basic_first());
        };
        let actions = self.view.compiled.template(self.id).actions.iter();
        let granted = actions.filter(|it| it.granted_by.is_some_and(|name| effects.has_name(name)));
        self.lines_with(Self { id: form, ..self }, granted.collect())
    }

    /// The stats, traits and defenses are those of `current`: the combatant, or its form.
    fn lines_with(self, current: Self, actions: Vec<&Action>) -> Vec<String> {
        let (template, def) = (self.view.compiled.template(current.id), current.def());
        let is_constant = |name: &str| {
            template.resources.iter().all(|it| it.name != name || it.kind == ResourceKind::Adjusted)
        };
        let mut lines = current.attributes(&is_constant);
        if def.sheet.is_empty() && def.challenge.is_none() {
            let listed: Vec<_> = DEFAULT_SHEET.iter().flat_map(|row| row.split(' ')).collect();
            let is_other = |name: &&String| !listed.contains(&name.as_str()) && is_constant(name);
            let others = def.stats.keys().filter(is_other);
            lines.insert(0, comma_list(others.filter_map(|name| self.stat(name))));
        }
        lines.insert(0, self.build());
        // Nobody chooses a hero's passive actions, so they are listed only if they can matter in this fight.
        let is_bookkeeping = |action: &&Action| {
            def.class.is_some()
                && action.trigger.as_ref().is_some_and(|trigger| trigger.is_passive)
                && (action.is_rest_action() || !self.view.is_available(self.id, action))
        };
        for action in actions.into_iter().filter(|action| !is_bookkeeping(action)) {
            let mut line = self.action(action);
            if !self.view.is_available(self.id, action) {
                line = Style::Dim.paint(format!("✗ {}", strip_styles(&line)));
            }
            lines.push(line);
        }
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// Its options, such as its subclass, feats and gear.
    fn build(self) -> String {
        let name = |option: &str| match option.split_once(" ×") {
            Some((name, copies)) => {
                format!("{} ×{}", self.localizer.translate(name), escape(copies))
            }
            None => self.localizer.translate(option),
        };
        comma_list(self.def().build.iter().map(|option| name(option.name())))
    }

    /// `None` where distance does not matter.
    pub fn moves(self) -> Option<String> {
        let speed = self.view.speed(self.id);
        (self.view.compiled.has_distance && speed > Length::ZERO)
            .then(|| tr!(self.localizer, "sheet-moves", moves = format_length(speed)))
    }

    /// A line for each note on what is not modelled.
    pub fn notes(self) -> impl Iterator<Item = String> {
        let (localizer, notes) = (self.localizer, self.def().notes());
        notes.into_iter().map(move |note| tr!(localizer, "note", note = localizer.translate(note)))
    }

    /// The lines for stats, traits and defenses. Some may be empty.
    fn attributes(self, is_shown: &dyn Fn(&str) -> bool) -> Vec<String> {
        let (localizer, def) = (self.localizer, self.def());
        let rows = def.sheet.iter().map(String::as_str);
        let rows = rows.chain(DEFAULT_SHEET.into_iter().filter(|_| def.sheet.is_empty()));
        let line = |row: &str| {
            let names = row.split_whitespace().filter(|name| is_shown(name));
            comma_list(names.filter_map(|name| self.stat(name)))
        };
        let mut lines: Vec<_> = rows.map(line).collect();
        let template = self.view.compiled.template(self.id);
        lines.push(comma_list(self.effects(&template.starting_effects)));
        let defenses = [
            ("resist", to_json(&def.resist)),
            ("vulnerable", to_json(&def.vulnerable)),
            ("immune", to_json(&def.immune)),
        ];
        let defenses = defenses.into_iter().filter(|(_, types)| !types.is_null());
        let defenses = defenses.map(|(key, types)| {
            let types = types.to_string().replace(['"', '[', ']'], "");
            let types = comma_list(types.split(',').map(|name| localizer.translate(name)));
            format!("{} {types}", localizer.translate(key))
        });
        lines.push(Vec::from_iter(defenses).join("; "));
        lines
    }

    /// The actions that no condition grants and that are not hidden, with their indices.
    pub fn own_actions(self) -> impl Iterator<Item = (usize, &'a Action)> {
        let actions = self.view.compiled.template(self.id).actions.iter().enumerate();
        actions.filter(|(_, action)| action.granted_by.is_none() && !action.is_hidden)
    }

    fn actions_basic_first(self) -> Vec<&'a Action> {
        let mut actions: Vec<_> = self.own_actions().map(|(_, action)| action).collect();
        actions.sort_by_key(|action| !action.is_basic);
        actions
    }

    /// A stat's name and value; `None` if the value is 0.
    fn stat(self, name: &str) -> Option<String> {
        let known = &self.view.compiled.symbols.stats;
        let stat =
            StatId::from_index(known.iter().position(|stat| stat.eq_ignore_ascii_case(name))?);
        let value = self.view.value(self.id, Attribute::Stat(stat));
        (!value.is_zero()).then(|| format!("{} {value}", self.localizer.stat(stat)))
    }

    fn average(self, formula: &Formula) -> i32 {
        self.view.evaluate(formula, Pair::alone(self.id), Dice::average)
    }

    /// A formula as plain dice if it simplifies to that, or else its text, or else its average.
    fn amount(self, formula: &Formula, text: Option<TextId>) -> String {
        let simplified =
            self.view.substitute_actor(formula, self.id).and_then(|formula| format_dice(&formula));
        // A hero's formulas are the library's, and the start of a long one would tell its player nothing.
        let written = |text| match self.localizer.text(text) {
            cut if cut.ends_with('…') && self.def().max_level.is_some() => {
                tr!(self.localizer, "sheet-some")
            }
            whole => whole,
        };
        simplified
            .or_else(|| text.map(written))
            .unwrap_or_else(|| format!("~{}", self.average(formula)))
    }

    fn effects(self, rules: &[EffectRule]) -> Vec<String> {
        let mut names: Vec<_> = rules.iter().map(|rule| self.effect(rule)).collect();
        names.dedup();
        names
    }

    fn effect(self, rule: &EffectRule) -> String {
        let (localizer, part) = (self.localizer, &rule.parts[0]);
        let name = effects::name(localizer, part.kind, rule.name);
        if part.kind.allowed_keys().contains(&Key::Amount) && !rule.flags.is_condition {
            let Some(sample) = part.samples().next() else { return name };
            // An amount that depends on an event has no value before the fight.
            if part.amount.names().iter().any(|it| it.reads_event()) {
                let subject = effects::format_subject(localizer, sample.applies_to);
                return format!("{name} ({subject})");
            }
            let amount =
                self.view.evaluate_exactly(&part.amount, Pair::alone(self.id), Dice::average);
            let sample =
                EffectPart { amount, dice: part.dice, is_percent: part.is_percent, ..sample };
            let effect = Effect { part: sample, ..Effect::plain(part.kind, 0) };
            return effects::describe(localizer, &effect).unwrap_or(name);
        }
        let types = comma_list(part.applies_to.iter().filter_map(|filter| match filter {
            AppliesTo::Type(kind) if rule.name.is_none() => Some(localizer.damage_type(*kind)),
            _ => None,
        }));
        match part.only_while.map(|id| &self.view.compiled.symbols.whiles[id.index()]) {
            _ if types.is_empty() => name,
            Some(condition) => format!("{name} ({types}; while {})", escape(condition)),
            None => format!("{name} ({types})"),
        }
    }

    fn action(self, action: &Action) -> String {
        let name = Style::Bold.paint(self.localizer.translate(&action.name));
        format!("{name}: {}", self.summary(action))
    }

    /// Summarizes an action on one line: its timing, targets, strikes, effects, cost and riders.
    pub fn summary(self, action: &Action) -> String {
        let (localizer, mut terms) = (self.localizer, Vec::new());
        let has_one_reach = action.strikes.iter().all(|strike| strike.reach == action.reach);
        terms.extend(self.reach(&action.reach).filter(|_| has_one_reach));
        terms.extend(action.timing.is_free().then(|| tr!(localizer, "term-free")));
        if let Some(rule) = &action.trigger {
            terms.push(tr!(localizer, &format!("sheet-{}", word(rule.trigger))));
        }
        terms.extend(action.is_fallback.then(|| tr!(localizer, "sheet-fallback")));
        let written = self.def().actions.get(action.id.index());
        if written.is_some_and(has_area) || matches!(action.scope, TargetScope::Area { .. }) {
            terms.push(tr!(localizer, "sheet-area"));
        } else if let TargetScope::Several(count) = &action.scope
            && let count @ 2..100 = self.view.evaluate(count, Pair::alone(self.id), Dice::highest)
        {
            terms.push(tr!(localizer, "sheet-targets", count = count));
        }
        if matches!(action.scope, TargetScope::Everyone) {
            terms.push(tr!(localizer, "sheet-everyone"));
        }
        for strike in &action.strikes {
            let reach = self.reach(&strike.reach).filter(|_| !has_one_reach);
            let text = comma_list(reach.into_iter().chain(self.strike(strike)));
            match &strike.name {
                Some(name) => terms.push(format!("{} ({text})", localizer.translate(name))),
                None => terms.extend((!text.is_empty()).then_some(text)),
            }
        }
        terms.extend(self.effects(&action.own_effects));
        if let Some(rule) = &action.trigger {
            let cancels = format!("cancels-{}", word(rule.trigger));
            match rule.cancel {
                Some(Formula::Number(_)) => terms.push(tr!(localizer, &cancels)),
                Some(_) => terms.push(tr!(localizer, "sheet-may-cancel")),
                None if rule.prevent.is_some() => terms.push(tr!(localizer, "sheet-prevents")),
                None => {}
            }
        }
        terms.extend(action.needs_concentration.then(|| tr!(localizer, "concentration")));
        terms.extend(action.cost.iter().flat_map(|cost| self.cost(cost)));
        let name = localizer.translate(&action.name);
        terms.retain(|term| *term != name);
        let riders = action.strikes.iter().flat_map(|strike| &strike.riders);
        let shared = self.shared_riders(action);
        let as_basic = (shared > 0).then(|| format!("; + {}", tr!(localizer, "sheet-same-riders")));
        let riders = riders.skip(shared).map(|rider| {
            let name = rider.name.map(|name| localizer.text(name) + ": ").unwrap_or_default();
            let cost = rider.cost.iter().flat_map(|cost| self.cost(cost));
            let text = name + &comma_list(self.on_hit(&rider.on_hit).into_iter().chain(cost));
            if text.is_empty() { text } else { format!("; + {text}") }
        });
        comma_list(terms) + &as_basic.into_iter().chain(riders).collect::<String>()
    }

    /// How many riders the basic attack has, if there are several and this action begins with them.
    fn shared_riders(self, action: &Action) -> usize {
        let names = |action: &Action| {
            Vec::from_iter(action.strikes.iter().flat_map(|it| &it.riders).map(|rider| rider.name))
        };
        let basic = self.own_actions().find(|(_, other)| other.is_basic && other.id != action.id);
        let basic = basic.map(|(_, basic)| names(basic)).unwrap_or_default();
        if basic.len() > 1 && names(action).starts_with(&basic) { basic.len() } else { 0 }
    }

    fn reach(self, reach: &Option<Formula>) -> Option<String> {
        let reach = format_length(self.view.length(reach.as_ref()?, self.id));
        Some(tr!(self.localizer, "sheet-reach", reach = reach))
    }

    fn strike(self, strike: &Strike) -> Vec<String> {
        let (localizer, attacks) = (self.localizer, self.average(&strike.attacks));
        let mut terms = Vec::from_iter((attacks > 1).then(|| format!("×{attacks}")));
        terms.extend(match &strike.accuracy {
            Accuracy::ToHit(bonus) => {
                Some(format!("{:+} {}", self.average(bonus), localizer.translate("to_hit")))
            }
            Accuracy::Percent(Formula::Number(chance)) => {
                Some(format!("{}%", Percent(*chance as i32)))
            }
            Accuracy::Percent(_) | Accuracy::Sure => None,
        });
        terms.extend(self.on_hit(&strike.on_hit));
        let healing = strike.heal().map(|(text, formula)| self.amount(formula, Some(text)));
        terms.extend(healing.map(|range| tr!(localizer, "preview-healing", range = range)));
        terms
    }

    fn on_hit(self, on_hit: &OnHit) -> Vec<String> {
        let localizer = self.localizer;
        let save = on_hit.save.iter().map(|save| {
            let halves = save.success == Success::Half && !on_hit.damage.is_empty();
            let id = if halves { "sheet-save-half" } else { "sheet-save" };
            let advantage =
                save.has_advantage.then(|| format!(" {}", tr!(localizer, "sheet-with-advantage")));
            tr!(localizer, id, stat = localizer.stat(save.stat), dc = self.average(&save.dc))
                + &advantage.unwrap_or_default()
        });
        let damage =
            on_hit.damage.iter().map(|part| match self.amount(&part.formula, Some(part.text)) {
                amount if part.kind == DamageType::UNTYPED => amount,
                amount => format!("{amount} {}", localizer.damage_type(part.kind)),
            });
        save.chain(damage).chain(self.effects(&on_hit.effects)).collect()
    }

    fn cost(self, cost: &Cost) -> Vec<String> {
        let (localizer, view) = (self.localizer, self.view);
        let spent =
            view.payment(self.id, cost).1.iter().map(|(stat, amount)| match self.average(amount) {
                1 => localizer.stat(*stat),
                amount => format!("{} {amount}", localizer.stat(*stat)),
            });
        let spent = Some(spent.collect::<Vec<_>>().join(" + ")).filter(|text| !text.is_empty());
        let mut terms =
            Vec::from_iter(spent.map(|what| tr!(localizer, "sheet-spends", what = what)));
        let uses = cost.uses.map(|uses| view.attribute(self.id, Attribute::Counter(uses)));
        terms.extend(uses.map(|uses| tr!(localizer, "sheet-uses", uses = uses)));
        if let Some(recharge) = &cost.recharge {
            terms.push(tr!(localizer, "sheet-recharge", needs = self.average(&recharge.1)));
        }
        terms
    }
}

/// A hero's class and level in the words of `message`, or else its classes as "Paladin 2 / Warlock 4".
pub fn class_and_level(localizer: Localizer, def: &CombatantDef, message: &str) -> Option<String> {
    let (class, level) = (def.class.as_ref()?, &def.level()?.0);
    let others: i64 = def.multiclass.values().map(|level| i64::from(*level)).sum();
    let Some(total) = level.parse::<i64>().ok().filter(|_| others > 0) else {
        return Some(tr!(
            localizer,
            message,
            class = localizer.translate(class),
            level = escape(level)
        ));
    };
    let others_levels = def.multiclass.iter().map(|(class, level)| (class, i64::from(*level)));
    let all = [(class, total - others)].into_iter().chain(others_levels);
    let all = all.map(|(class, level)| format!("{} {level}", localizer.translate(class)));
    Some(Vec::from_iter(all).join(" / "))
}

/// Names the bestiary that a creature came from.
pub fn source(localizer: Localizer, def: &CombatantDef) -> Option<String> {
    Some(tr!(localizer, "creature-source", source = escape(def.source.as_ref()?)))
}
