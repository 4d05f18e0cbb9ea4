//! Lays the keys of the chosen options over a combatant's own.

use super::actions::{self, SpellList};
use super::choose::{Choice, Chosen};
use super::levels::{Classes, delay};
use super::{BASE, plain_damage, with_base};
use crate::dice::notation::MAX_CHARACTERS;
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::{
    Action, Amount, AmountOr, BuildOption, CombatantDef, OneOrMany, Rider, Scenario, Stats, Tag,
    TextOr, look_up,
};
use crate::scenario::named_actions::remove_ability;

pub fn apply_all(
    def: &mut CombatantDef,
    choice: &Choice,
    classes: &Classes,
    definitions: &Scenario,
) -> Result<()> {
    let spells = SpellList::new(&choice.spells, &definitions.actions);
    for chosen in &choice.options {
        let field = FieldPath::root("options").key(chosen.name);
        for _ in 0..chosen.copies {
            set_numbers(def, chosen, definitions).map_err(|kind| field.error(kind))?;
        }
        add_lists(def, chosen, classes).map_err(|error| field.error(error.into()))?;
        let mut groups = Vec::new();
        for (index, reference) in chosen.option.actions.iter().enumerate() {
            let field = field.key("actions").item(index, None);
            let group = actions::expand(reference, &definitions.actions);
            let group = classes.convert(chosen.class, group.map_err(|kind| field.error(kind))?);
            let mut group = group.map_err(|error| field.error(error.into()))?;
            group.iter_mut().for_each(|action| delay(&mut action.at_level, chosen.level));
            let is_kept = chosen.option.always_prepared == Some(true) || spells.keeps(reference);
            groups.extend(is_kept.then_some(group));
        }
        actions::insert(def, groups, &definitions.actions);
    }
    for &name in &choice.actions {
        let group = actions::expand(&Action::from(name.to_owned()), &definitions.actions);
        let group = group.map_err(|kind| FieldPath::root("actions").key(name).error(kind))?;
        actions::insert(def, vec![group], &definitions.actions);
    }
    for name in choice.options.iter().flat_map(|chosen| chosen.option.without.iter()) {
        // An option cannot know which of these the class has.
        _ = remove_ability(def, name);
    }
    def.on_hit.retain(|rider| rider.name.as_ref().is_none_or(|name| spells.keeps_name(name)));
    for chosen in choice.options.iter().filter(|it| !it.option.on_every_hit.is_empty()) {
        let mut riders = adapted_riders(&chosen.option.on_every_hit, chosen, classes)
            .map_err(|error| FieldPath::root("options").key(chosen.name).error(error.into()))?;
        riders.retain(|rider| def.on_hit.contains(rider));
        add_to_other_attacks(def, &riders);
    }
    use_type_of_basic_attack(def);
    Ok(())
}

fn set_numbers(
    def: &mut CombatantDef,
    Chosen { option, level, .. }: &Chosen,
    definitions: &Scenario,
) -> Result<(), ErrorKind> {
    let changed = |new: &Amount, base: Option<&Amount>| {
        let gated = Amount(format!("if(level >= {level}, {}, {BASE})", new.0));
        let changed = with_base(if *level > 1 { &gated } else { new }, base);
        let too_long = ErrorKind::Limit("10,000 characters in a formula, with all its options");
        if changed.0.len() > MAX_CHARACTERS { Err(too_long) } else { Ok(changed) }
    };
    for (own, new, default) in [
        (&mut def.health, &option.health, "0"),
        (&mut def.initiative, &option.initiative, "d20"),
        (&mut def.armor, &option.armor, "10"),
        (&mut def.moves, &option.moves, "0"),
        (&mut def.to_hit, &option.to_hit, "0"),
        (&mut def.attacks, &option.attacks, "1"),
        (&mut def.reach, &option.reach, "0"),
    ] {
        if let Some(new) = new {
            *own = Some(changed(new, Some(&own.take().unwrap_or(Amount(default.into()))))?);
        }
    }
    if let Some(new) = &option.damage {
        def.damage = OneOrMany::one(AmountOr::Amount(changed(new, plain_damage(&def.damage))?));
    }
    let change_stats = |own: &mut Stats, new: &Stats| {
        new.iter().try_for_each(|(name, new)| {
            // A named formula is the default of a stat.
            let base = own.get(name).or(look_up(&definitions.formulas, name).map(|found| found.1));
            own.insert(name.clone(), changed(new, base)?);
            Ok::<_, ErrorKind>(())
        })
    };
    change_stats(&mut def.stats, &option.stats)?;
    change_stats(&mut def.refill, &option.refill)?;
    def.renews.extend(option.renews.clone());
    def.damage_type = option.damage_type.clone().or(def.damage_type.take());
    Ok(())
}

fn append<T: Clone + PartialEq>(list: &mut OneOrMany<T>, more: impl IntoIterator<Item = T>) {
    let mut all = list.to_vec();
    all.extend(more.into_iter().filter(|item| !list.contains(item)));
    *list = OneOrMany::List(all);
}

fn delayed_tags(tags: &[TextOr<Tag>], level: u32) -> impl Iterator<Item = TextOr<Tag>> {
    tags.iter().map(move |tag| {
        let mut tag = match tag.clone() {
            TextOr::Text(name) => Tag { name, at_level: None },
            TextOr::Table(tag) => tag,
        };
        delay(&mut tag.at_level, level);
        if tag.at_level.is_some() { TextOr::Table(tag) } else { TextOr::Text(tag.name) }
    })
}

/// Adds the option's tags, riders, traits and notes, and its own name to the `build`.
fn add_lists(def: &mut CombatantDef, chosen: &Chosen, classes: &Classes) -> serde_json::Result<()> {
    let BuildOption { tags, on_hit, on_every_hit, traits, notes, .. } = chosen.option;
    let lists = (tags.to_vec(), traits.to_vec(), notes.to_vec());
    let (tags, mut traits, notes) = classes.convert(chosen.class, lists)?;
    let riders = adapted_riders(&[&on_hit[..], on_every_hit].concat(), chosen, classes)?;
    traits.iter_mut().for_each(|effect| delay(&mut effect.at_level, chosen.level));
    append(&mut def.tags, delayed_tags(&tags, chosen.level));
    append(&mut def.on_hit, riders.iter().cloned());
    append(&mut def.traits, traits.iter().cloned());
    append(&mut def.notes, delayed_tags(&notes, chosen.level));
    let name = match chosen.copies {
        1 => chosen.name.into(),
        copies => format!("{} ×{copies}", chosen.name),
    };
    let listed = Vec::from_iter(chosen.is_listed.then_some(TextOr::Text(name)));
    append(&mut def.build, delayed_tags(&listed, chosen.level));
    Ok(())
}

/// Some of an option's riders, for the class and the level at which the option comes.
fn adapted_riders(
    riders: &[Rider],
    chosen: &Chosen,
    classes: &Classes,
) -> serde_json::Result<Vec<Rider>> {
    let mut riders = classes.convert(chosen.class, riders.to_vec())?;
    riders.iter_mut().for_each(|rider| delay(&mut rider.at_level, chosen.level));
    Ok(riders)
}

/// A copy of the basic attack gets its riders when it is copied.
fn add_to_other_attacks(def: &mut CombatantDef, riders: &[Rider]) {
    for action in def.actions.iter_mut().filter(|it| it.to_hit.is_some() && it.from.is_none()) {
        append(&mut action.on_hit, riders.iter().cloned());
    }
}

/// In an option's riders and actions, the type `base` is that of the basic attack.
fn use_type_of_basic_attack(def: &mut CombatantDef) {
    let of_riders = def.on_hit.iter_mut().map(|rider| &mut rider.damage_type);
    let of_actions = def.actions.iter_mut().map(|action| &mut action.damage_type);
    for kind in of_riders.chain(of_actions).filter(|kind| kind.as_deref() == Some(BASE)) {
        kind.clone_from(&def.damage_type);
    }
}
