//! One combatant as it stands in a battle: what it has left, what is on it, and its stat block.

use indexmap::IndexMap;

use super::creatures::{about, paragraphs};
use super::effects;
use super::localizer::Localizer;
use super::messages::say;
use super::sheet::Sheet;
use super::standings::{health_figure, life};
use super::text::{Tone, escape};
use crate::battle::View;
use crate::battle::compiled::{Supply, SupplyKind, Value};
use crate::effects::Effect;
use crate::files::library::d20;
use crate::scenario::model::{Condition, look_up};
use crate::terms::{CombatantId, LabelId};

/// Each thing that it can run out of: what is left, and of how much.
pub fn supplies<'a>(
    view: View<'a>,
    id: CombatantId,
) -> impl Iterator<Item = (&'a Supply, [i32; 2])> {
    let supplies =
        view.compiled.profile(id).supplies.iter().filter(|it| it.kind != SupplyKind::Count);
    let counted =
        supplies.map(move |it| (it, [view.value(id, it.value), view.when_rested(id, it.value)]));
    counted.filter(|it| it.1[1] > 0)
}

/// "legendary 2/3": what is spent on others' turns, and comes back by itself. Of a lone reaction
/// only the lack is told.
pub fn answers_left(localizer: Localizer, view: View, id: CombatantId) -> Vec<String> {
    let profile = view.compiled.profile(id);
    let is_for_answers = |supply: &Supply| {
        let prices = profile
            .actions
            .iter()
            .filter(|it| it.trigger.is_some())
            .filter_map(|it| it.price.as_ref());
        let mut spent = prices.flat_map(|price| &price.spend);
        supply.kind == SupplyKind::Refilled && spent.any(|it| Value::Stat(it.0) == supply.value)
    };
    let told = supplies(view, id)
        .filter(|(it, [left, most])| is_for_answers(it) && (*most > 1 || left < most));
    let told = told.filter(|_| view.state.one(id).is_standing());
    told.map(|(it, [left, most])| format!("{} {left}/{most}", localizer.word(&it.name))).collect()
}

/// In our words if it is the d20 library's, and else by its parts; `None` if its name says it all.
pub fn meaning(
    localizer: Localizer,
    name: LabelId,
    parts: impl Iterator<Item = Effect>,
) -> Option<String> {
    let name = &localizer.fight.compiled.words.labels[name.index()];
    let id = format!("means-{}", name.to_lowercase());
    let kinds = |it: (_, &Condition)| {
        let kinds = it.1.effect.iter().filter_map(|part| part.kind);
        Vec::from_iter(kinds.filter(|kind| *kind != crate::effects::EffectType::Tag))
    };
    let own = look_up(&localizer.fight.scenario.conditions, name).map(kinds);
    if localizer.has(&id) && own.is_some() && own == look_up(&d20().conditions, name).map(kinds) {
        return Some(say!(localizer, &id));
    }
    let said =
        indexmap::IndexSet::<_>::from_iter(parts.filter_map(|it| effects::doing(localizer, &it)));
    (!said.is_empty()).then(|| Vec::from_iter(said).join(", "))
}

/// "Prone: ...", for each that it bears but its traits.
pub fn conditions(localizer: Localizer, view: View, id: CombatantId) -> Vec<String> {
    let mut borne = IndexMap::<_, Vec<_>>::new();
    for effect in view.state.one(id).conditions.effects().filter(|it| !it.ties.is_trait) {
        let mark = effects::mark(localizer, &effect);
        let mark = mark.unwrap_or_else(|| effects::name(localizer, effect.part.kind, effect.name));
        borne.entry(mark).or_default().push(effect);
    }
    let line = |(mark, parts): (String, Vec<Effect>)| {
        let means = match parts[0].name {
            Some(name) => meaning(localizer, name, parts.iter().copied()),
            None => effects::doing(localizer, &parts[0]).filter(|it| *it != mark),
        };
        Tone::Warning.on(mark) + &means.map(|it| format!(": {it}")).unwrap_or_default()
    };
    borne.into_iter().map(line).collect()
}

pub fn title(localizer: Localizer, id: CombatantId) -> String {
    let entry = localizer.fight.entry(id);
    let level = entry.level().zip(entry.class.as_ref()).map(|(level, class)| {
        say!(localizer, "sheet-class", class = localizer.word(class), level = escape(&level.0))
    });
    let said: Vec<_> =
        [localizer.name(id)].into_iter().chain(level).chain(about(localizer, entry)).collect();
    said.join(", ")
}

pub fn lines(localizer: Localizer, view: View, id: CombatantId) -> Vec<String> {
    let (one, entry) = (view.state.one(id), localizer.fight.entry(id));
    let health = Some(health_figure(localizer, one.health, one)).filter(|it| !it.is_empty());
    let figures = [
        health.map(|health| format!("{} {health}", localizer.word("health"))),
        Some(format!("{} {}", localizer.word("armor"), view.value(id, Value::Armor))),
        Some(format!("{} {}", localizer.word("initiative"), one.initiative())),
        life(localizer, one),
    ];
    let mut lines = vec![Vec::from_iter(figures.into_iter().flatten()).join(", ")];
    lines.extend(conditions(localizer, view, id));
    let left = supplies(view, id).map(|(it, [left, most])| {
        let said = format!("{}\u{a0}{left}/{most}", localizer.word(&it.name));
        if left > 0 { said } else { Tone::Faint.on(said) }
    });
    let left: Vec<_> = left.collect();
    lines.extend((!left.is_empty()).then(|| say!(localizer, "sheet-left", left = left.join(", "))));
    lines.extend(Sheet { localizer, view, id }.in_a_battle());
    let notes =
        entry.notes().into_iter().map(|it| say!(localizer, "note", note = localizer.word(it)));
    lines.extend(notes.map(|note| Tone::Warning.on(note)));
    lines.extend((!entry.text.is_empty()).then(String::new));
    lines.extend(paragraphs(entry));
    lines
}
