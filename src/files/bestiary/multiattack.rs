//! Reads which attacks a Multiattack makes, and how many of each.

use super::prose::{NUMBERS, plain};

/// One of the creature's attacks.
pub struct Weapon<'a> {
    pub name: &'a str,
    pub is_melee: bool,
    pub mean: f64,
}

/// Places among the weapons, each with a number or dice.
pub type Routine = Vec<(usize, String)>;

fn count_of(word: &str) -> Option<String> {
    let is_figure = word.len() <= 4
        && word
            .split('d')
            .all(|part| part.parse::<u8>().is_ok_and(|number| (1..=20).contains(&number)))
        && word.matches('d').count() <= 1;
    NUMBERS
        .iter()
        .position(|known| *known == word)
        .map(|at| (at + 1).to_string())
        .or(is_figure.then(|| word.into()))
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn stem(word: &str) -> &str {
    let word = word.strip_suffix("ves").or(word.strip_suffix('f')).unwrap_or(word);
    word.trim_end_matches('s')
}

/// The weapon that these words name first. Its whole name is better than its last word.
fn named(phrase: &[&str], weapons: &[Weapon]) -> Option<usize> {
    let fits = weapons.iter().enumerate().filter_map(|(at, weapon)| {
        let name = plain(weapon.name.split('(').next().unwrap_or_default());
        let name = words(&name);
        let place = |word: &&str| phrase.iter().position(|other| stem(other) == stem(word));
        Some((place(name.last()?)?, !name.iter().all(|word| place(word).is_some()), at))
    });
    fits.min().map(|(_, _, at)| at)
}

/// "one with its bite and two with its claws", or "two melee attacks".
fn listed(list: &[&str], weapons: &[Weapon]) -> Option<Routine> {
    let mut strongest: Vec<_> = (0..weapons.len()).collect();
    let wants_melee = !list.contains(&"ranged");
    strongest.sort_by(|a, b| {
        (weapons[*b].is_melee == wants_melee)
            .cmp(&(weapons[*a].is_melee == wants_melee))
            .then(weapons[*b].mean.total_cmp(&weapons[*a].mean))
    });
    let counts: Vec<_> = (0..list.len()).filter(|at| count_of(list[*at]).is_some()).collect();
    let total = count_of(list[*counts.first()?])?;
    if list.contains(&"different") {
        return Some(
            strongest.into_iter().take(total.parse().ok()?).map(|at| (at, "1".into())).collect(),
        );
    }
    if let Some(only) = list.iter().position(|word| *word == "only") {
        let (once, total) = (named(&list[only..], weapons), total.parse::<u32>().ok()?);
        let other = *strongest.iter().find(|at| Some(**at) != once)?;
        return Some(match once.filter(|once| *once == strongest[0] && total > 1) {
            Some(once) => vec![(other, (total - 1).to_string()), (once, "1".into())],
            None => vec![(other, total.to_string())],
        });
    }
    let phrases = counts
        .iter()
        .enumerate()
        .map(|(nth, at)| &list[*at..*counts.get(nth + 1).unwrap_or(&list.len())]);
    let routine = phrases.map(|phrase| {
        let is_vague = counts.len() == 1
            && phrase.get(1).is_some_and(|word| {
                ["melee", "ranged", "weapon", "attack", "attacks"].contains(word)
            })
            && !phrase.contains(&"with");
        Some((
            named(phrase, weapons).or(strongest.first().copied().filter(|_| is_vague))?,
            count_of(phrase[0])?,
        ))
    });
    routine.collect()
}

/// The first routine that the text offers and the creature has the weapons for, and whether it says more.
pub fn read(text: &str, weapons: &[Weapon], traits: &str) -> Option<(Routine, bool)> {
    let heads = || {
        words(&plain(traits))
            .windows(2)
            .find(|pair| pair[1] == "heads" && count_of(pair[0]).is_some())
            .map(|pair| pair[0].to_owned())
    };
    let mut text = plain(text);
    if text.contains("as many") {
        text = text.replace("as many", &heads()?);
    }
    let sentences: Vec<_> = text.split(". ").collect();
    let (at, mut routine) = sentences
        .iter()
        .enumerate()
        .filter(|(_, sentence)| sentence.contains("attack"))
        .find_map(|(at, sentence)| {
            let (_, made) = sentence.split_once("make").unwrap_or(("", sentence));
            let list = made
                .split_once(':')
                .filter(|(_, list)| words(list).into_iter().any(|word| count_of(word).is_some()))
                .map_or(made, |(_, list)| list);
            let list = words(list.split(", each of which").next()?.split(" and uses").next()?);
            let turns = (1..list.len()).filter(|at| {
                list[at - 1] == "or"
                    && (count_of(list[*at]).is_some()
                        || ["uses", "makes", "it"].contains(&list[*at]))
            });
            let bounds: Vec<_> = [0].into_iter().chain(turns).chain([list.len()]).collect();
            Some((
                at,
                bounds
                    .windows(2)
                    .find_map(|bounds| listed(&list[bounds[0]..bounds[1]], weapons))?,
            ))
        })?;
    let also = sentences.get(at + 1).and_then(|next| next.split_once("can also make"));
    routine.extend(
        also.and_then(|(_, more)| named(&words(more), weapons)).map(|weapon| (weapon, "1".into())),
    );
    let says_more = sentences.len() > 1
        || [" or ", " use", "which", "if "].iter().any(|word| text.contains(word));
    routine.truncate(20);
    Some((routine, says_more))
}
