//! A creature's features, each with what was read of it.

use crate::import::grammar::names::{Names, Spell, Vocabulary};
use crate::import::grammar::words::{Roll, stems, unmarked};
use crate::import::reading::casting::Casting;
use crate::import::reading::deed::{CHARGING, Dose, Step};
use crate::import::reading::gifts::Gift;
use crate::import::reading::plan::{Call, Pick, Routine, times};
use crate::import::reading::title::Title;
use crate::import::reading::{Reading, entry_named};
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::scenario::problem::shortened;

pub const MOST_FEATURES: usize = 60;

pub struct Read {
    pub feature: Feature,
    pub title: Title,
    pub reading: Reading,
    pub casting: Option<Casting>,
    /// The feature of whose options it is one, as a breath is of "Breath Weapons".
    pub option_of: Option<usize>,
    pub is_magic: bool,
    /// These two are for a spell that is written out among the actions.
    pub takes_a_slot: bool,
    pub library_spell: Option<Spell>,
}

/// "…one of the following breath weapons.\nFire Breath. The dragon…" as a feature for each.
fn with_options_apart(feature: &Feature) -> Vec<Feature> {
    if !feature.text.to_lowercase().contains("uses one of the following") {
        return vec![feature.clone()];
    }
    // Where a book has lost its line breaks, a capital follows the stop at once.
    let mut text = String::new();
    for letter in feature.text.replace("<br>", "\n").chars() {
        text.extend((letter.is_uppercase() && text.ends_with(['.', ':'])).then_some('\n'));
        text.push(letter);
    }
    let mut lines = text.split('\n').map(unmarked);
    let mut all = vec![Feature { text: lines.next().unwrap_or_default(), ..feature.clone() }];
    for line in lines.filter(|line| !line.is_empty()) {
        match (line.split_once(". ").filter(|it| it.0.len() < 40), all.last_mut()) {
            (None, Some(last)) => last.text += &format!(" {line}"),
            (named, _) => all.extend(
                named.map(|it| Feature::new(feature.section, it.0.trim_start_matches("- "), it.1)),
            ),
        }
    }
    all
}

/// "As many bite attacks as it has heads" is as many as it begins with.
fn count_heads(features: &mut [Feature]) {
    let heads = |feature: &Feature| {
        Some(feature.text.split_once(" heads")?.0.rsplit_once("has ")?.1.to_owned())
    };
    let Some(count) =
        features.iter().filter_map(heads).find(|it| !it.is_empty() && !it.contains(' '))
    else {
        return;
    };
    for Feature { text, .. } in features {
        if text.contains(" as it has heads") {
            *text = text.replace("as many", &count).replace(" as it has heads", "");
        }
        *text = text
            .replace("bites once with each of its heads", &format!("makes {count} bite attacks"));
    }
}

fn casts(title: &Title) -> bool {
    let name = title.name.to_lowercase().replace(' ', "");
    name.contains("spellcasting") || name == "pactmagic"
}

/// For a feature whose name is known and whose wording is not. `entry` is "" if it has no bearing.
fn go_by_name(entry: &str, text: &str, reading: &mut Reading) {
    let words = stems(text);
    let is_dice = |word: &String| word.contains('d') && Roll::of(word).is_some();
    let deals_damage = words.windows(3).any(|it| is_dice(&it[0]) && it.contains(&"damage".into()));
    if entry.is_empty() && !deals_damage && !reading.deed.harms() {
        *reading = Reading { is_partly_idle: true, ..Reading::default() };
    } else if !entry.is_empty() && reading.gifts.is_empty() {
        reading.gifts.push(Gift::CombatantDef {
            name: entry.into(),
            stats: Vec::new(),
            attack: None,
        });
        // One sentence with no figures of its own is the usual trait in other words.
        if reading.unread.len() == 1 && !words.iter().any(|it| it == "dc" || is_dice(it)) {
            reading.unread.clear();
        }
    }
}

fn read(feature: Feature, title: Title, names: Names) -> Read {
    let casting = casts(&title).then(|| Casting::of(&feature.text, &names)).flatten();
    let text = match feature.section {
        _ if casting.is_some() => String::new(),
        // What leads up to the list may stand where a name should.
        Section::LegendaryActions if title.name.contains("legendary action") => {
            format!("{}. {}", feature.name, feature.text)
        }
        _ => feature.text.clone(),
    };
    let mut reading = Reading::of(&text, names, title.is_a_multiattack());
    if !reading.unread.is_empty() || reading.gifts.is_empty() {
        entry_named(&title.name, &names).inspect(|entry| go_by_name(entry, &text, &mut reading));
    }
    let is_magic = title.spell_level.is_some()
        || ["magical", "this magic"].iter().any(|it| feature.text.contains(it))
            && reading.deed.attack.is_none();
    Read {
        feature,
        title,
        reading,
        casting,
        option_of: None,
        is_magic,
        takes_a_slot: false,
        library_spell: None,
    }
}

/// Its name, its type, and whatever else its text begins with: an imp is also "the devil".
fn own_words(block: &StatBlock) -> String {
    let subject = |feature: &Feature| {
        let mut words = feature.text.strip_prefix("The ")?.split(' ');
        let (noun, verb) = (words.next()?, words.next()?);
        ["can", "has", "is", "makes", "casts"].contains(&verb).then(|| format!(" {noun}"))
    };
    let others: indexmap::IndexSet<_> =
        block.features.iter().take(MOST_FEATURES).filter_map(subject).collect();
    shortened(&block.name) + " " + &shortened(&block.kind) + &others.into_iter().collect::<String>()
}

/// The actions come first, as it is those that others name.
pub fn read_all(block: &StatBlock) -> Vec<Read> {
    let mut features: Vec<_> =
        block.features.iter().take(MOST_FEATURES).flat_map(with_options_apart).collect();
    features.truncate(2 * MOST_FEATURES);
    count_heads(&mut features);
    features.sort_by_key(|it| (it.section == Section::Traits, it.section));
    let titles: Vec<_> = features.iter().map(Title::of).collect();
    let callable = features.iter().zip(&titles).map(|(feature, title)| {
        let is_an_action = matches!(feature.section, Section::Actions | Section::BonusActions);
        if is_an_action && !title.is_a_multiattack() || casts(title) {
            title.name.as_str()
        } else {
            ""
        }
    });
    let vocabulary = Vocabulary::of(&own_words(block), callable);
    let each = features.into_iter().zip(titles.clone()).enumerate();
    let mut all: Vec<_> = each
        .map(|(at, (feature, title))| {
            read(feature, title, Names { vocabulary: &vocabulary, but: Some(at) })
        })
        .collect();
    all.extend(block.is_one_routine.then(|| all_in_one(&all)));
    find_options(&mut all);
    arm(&mut all);
    all
}

fn all_in_one(all: &[Read]) -> Read {
    let attacks = (0..all.len()).filter(|at| all[*at].reading.deed.attack.is_some());
    let calls = attacks
        .map(|at| Call { times: times(1), picks: vec![Pick::Feature(at)], is_bare: false })
        .collect();
    let feature = Feature::new(Section::Actions, "Multiattack", "");
    let mut whole = read(
        feature.clone(),
        Title::of(&feature),
        Names { vocabulary: &Vocabulary::default(), but: None },
    );
    whole.reading.plan.routines.push(Routine { calls, ..Routine::default() });
    whole
}

/// The options of a feature are those that follow it, up to the next that is plainly its own.
fn find_options(all: &mut [Read]) {
    for head in (0..all.len()).filter(|at| all[*at].reading.has_options).collect::<Vec<_>>() {
        let section = all[head].feature.section;
        let is_a_breath = all[head..].iter().take(2).all(|it| it.title.name.contains("Breath"));
        let is_an_option = |it: &&mut Read| {
            it.feature.section == section
                && it.title.usage.is_none()
                && it.reading.deed.attack.is_none()
                && (!is_a_breath || it.title.name.contains("Breath"))
        };
        all[head + 1..]
            .iter_mut()
            .take_while(is_an_option)
            .for_each(|it| it.option_of = Some(head));
        all[head].reading.has_options = all.get(head + 1).is_some_and(|it| it.option_of.is_some());
    }
    // "Roar (3/Day)" limits the "First Roar" and the "Second Roar" that follow it, whatever it says.
    for head in (0..all.len()).filter(|at| all[*at].title.usage.is_some()).collect::<Vec<_>>() {
        let ending = format!(" {}", all[head].title.name);
        let is_one = |it: &&mut Read| it.title.usage.is_none() && it.title.name.ends_with(&ending);
        all[head + 1..].iter_mut().take_while(is_one).for_each(|it| it.option_of = Some(head));
    }
}

/// Adds to its attacks what its traits say of them.
fn arm(all: &mut [Read]) {
    for at in 0..all.len() {
        let Read { title, reading, .. } = &all[at];
        let (name, reading) = (title.name.clone(), reading.clone());
        if let Some(attack) = reading
            .charges_with
            .map(|at| &mut all[at].reading.deed)
            .filter(|it| it.attack.is_some())
        {
            let mut charge = reading.deed.clone();
            charge.steps.iter_mut().for_each(|it| (it.name, it.is_once_a_turn) = (None, true));
            charge.steps.iter_mut().take(1).for_each(|it| it.name = Some(name.clone()));
            attack.add_riders(&charge, &[CHARGING.into()]);
        }
        let is_a_weapon =
            |it: &&mut Read| it.reading.deed.attack.is_some_and(|attack| !attack.is_a_spell);
        for weapon in all.iter_mut().filter(is_a_weapon) {
            for gift in &reading.gifts {
                match gift {
                    Gift::MagicWeapons => weapon.is_magic = true,
                    Gift::ExtraDamage(dose, guard) => {
                        let kind = dose.kind.clone().or(weapon
                            .reading
                            .deed
                            .doses()
                            .next()
                            .and_then(|it| it.kind.clone()));
                        weapon.reading.deed.add_step(Step {
                            name: Some(name.clone()),
                            guards: vec![(*guard).into()],
                            damage: vec![Dose { kind, ..dose.clone() }],
                            is_once_a_turn: true,
                            save: None,
                        })
                    }
                    _ => {}
                }
            }
        }
    }
}
