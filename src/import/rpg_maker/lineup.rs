//! Finds the actors, items and troops that `--party` and `--vs` name.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::battlers::Battler;
use super::database::{
    Command, Database, Enemy, Page, Skill, Troop, commands, effects, plain_name,
};
use super::{PARTY_EVENTS, TROOP_EVENTS};
use crate::scenario::creatures::{spellings, split_count};
use crate::scenario::error::{Suggestion, shortened};
use crate::scenario::model::{is_same_name, name_key};
use crate::scenario::series::parse_fights;
use crate::scenario::{MAX_COMBATANTS, TOO_MANY_COMBATANTS};
use crate::terms::Rest;

const PARTY_SIZE: usize = 4;
const MAX_ITEMS: u64 = 9_999;

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub party: Option<&'a str>,
    pub level: Option<u32>,
    pub vs: Option<&'a str>,
}

#[derive(Default)]
pub struct Lineup<'a> {
    pub actors: Vec<Battler<'a>>,
    /// What the party carries, and how many of each.
    pub items: Vec<(&'a Skill, u64)>,
    pub fights: Vec<Fight<'a>>,
    /// What was chosen because the request did not say.
    pub notes: Vec<String>,
}

pub struct Fight<'a> {
    pub name: String,
    pub rest: Option<Rest>,
    /// In the order of the troop, which its events count on.
    pub enemies: Vec<Battler<'a>>,
    /// The enemies that events turn others into.
    pub forms: Vec<Battler<'a>>,
    pub pages: &'a [Page],
}

impl<'a> Lineup<'a> {
    pub fn new(db: &'a Database, request: Request) -> Result<Self> {
        ensure!(request.level != Some(0), "--level must be at least 1");
        let mut lineup = Self::default();
        match request.party {
            Some(list) => lineup.read_party(db, list, request.level).context("--party")?,
            None => lineup.choose_party(db, request.level)?,
        }
        match request.vs {
            Some(list) => lineup.read_fights(db, list).context("--vs")?,
            None => lineup.choose_troop(db)?,
        }
        let mut taken = HashSet::from([TROOP_EVENTS, PARTY_EVENTS].map(name_key));
        number_namesakes(&mut lineup.actors, &taken);
        taken.extend(lineup.actors.iter().map(|it| name_key(&it.name)));
        for index in 0..lineup.fights.len() {
            let forms = forms_of(db, &lineup, &lineup.fights[index]);
            let fight = &mut lineup.fights[index];
            number_namesakes(&mut fight.enemies, &taken);
            fight.forms = forms;
        }
        for fight in &mut lineup.fights {
            taken.extend(fight.enemies.iter().map(|it| name_key(&it.name)));
            for form in &mut fight.forms {
                while !taken.insert(name_key(&form.name)) {
                    form.name += " (form)";
                }
            }
        }
        Ok(lineup)
    }

    pub fn battlers(&self) -> impl Iterator<Item = &Battler<'a>> + Clone {
        self.actors
            .iter()
            .chain(self.fights.iter().flat_map(|it| it.enemies.iter().chain(&it.forms)))
    }

    /// Those of every fight, without their forms.
    pub fn enemies(&self) -> impl Iterator<Item = &Battler<'a>> + Clone {
        self.fights.iter().flat_map(|fight| &fight.enemies)
    }

    fn read_party(&mut self, db: &'a Database, list: &str, level: Option<u32>) -> Result<()> {
        let actors = db.actors.all().map(|it| (it.id, &*it.name, it));
        let items = db.items.all().filter(|it| it.is_for_battles()).map(|it| (0, &*it.name, it));
        for piece in list.split(',').map(str::trim).filter(|piece| !piece.is_empty()) {
            let (count, name) = split_count(piece);
            if let Some(actor) = find(actors.clone(), piece) {
                let level = level.unwrap_or(actor.initial_level);
                self.actors.push(Battler::from_actor(db, actor, level, &actor.equips)?);
            } else if let Some(item) = find(items.clone(), name) {
                self.items.retain(|known| known.0.id != item.id);
                self.items.push((item, count.min(MAX_ITEMS)));
            } else {
                let names = actors.clone().map(|it| it.1).chain(items.clone().map(|it| it.1));
                bail!(
                    "the project has no actor or item \"{}\"; {}",
                    shortened(piece),
                    suggestion(name, names)
                );
            }
            ensure!(self.actors.len() <= MAX_COMBATANTS, TOO_MANY_COMBATANTS);
        }
        ensure!(!self.actors.is_empty(), "name at least one actor");
        Ok(())
    }

    /// The party that a game starts with is usually a single actor, so it would say little.
    fn choose_party(&mut self, db: &'a Database, level: Option<u32>) -> Result<()> {
        for test in db.system.test_battlers.iter().take(PARTY_SIZE) {
            if let Some(actor) = db.actors.get(test.actor_id) {
                self.actors.push(Battler::from_actor(
                    db,
                    actor,
                    level.unwrap_or(test.level),
                    &test.equips,
                )?);
            }
        }
        let mut which = "the editor's test party, with its equipment";
        if self.actors.is_empty() {
            for actor in db.actors.all().filter(|it| !it.name.trim().is_empty()).take(PARTY_SIZE) {
                let level = level.unwrap_or(actor.initial_level);
                self.actors.push(Battler::from_actor(db, actor, level, &actor.equips)?);
            }
            which = "the project's first actors";
        }
        ensure!(
            !self.actors.is_empty(),
            "the project has no actor with a name; add one in the editor"
        );
        self.notes.push(format!("The party is {which}. --party changes that."));
        Ok(())
    }

    fn read_fights(&mut self, db: &'a Database, list: &str) -> Result<()> {
        for planned in parse_fights(list)? {
            let text = planned.vs.unwrap_or_default();
            let troops = db.troops.all().map(|it| (it.id, &*it.name, it));
            // "Bats" may be the plural of the enemy Bat, but is never the troop "Bat".
            let is_exact =
                |troop: &&Troop| text.starts_with('#') || is_same_name(troop.name.trim(), &text);
            let fight = match find(troops, &text).filter(is_exact) {
                Some(troop) => Fight::from_troop(db, troop)?,
                None => Fight::from_enemies(db, &text)?,
            };
            self.fights.push(Fight { rest: planned.rest, ..fight });
        }
        Ok(())
    }

    fn choose_troop(&mut self, db: &'a Database) -> Result<()> {
        let mut troops = db.troops.get(db.system.test_troop_id).into_iter().chain(db.troops.all());
        let fight = troops.find_map(|troop| Some((troop.id, Fight::from_troop(db, troop).ok()?)));
        let (id, fight) =
            fight.context("the project has no troop with enemies in it; name enemies with --vs")?;
        self.notes.push(format!("The enemies are troop #{id}. --vs changes that."));
        self.fights.push(fight);
        Ok(())
    }
}

impl<'a> Fight<'a> {
    fn from_troop(db: &'a Database, troop: &'a Troop) -> Result<Self> {
        let name = troop.title();
        let members = troop.members.iter().filter_map(|member| {
            let enemy = db.enemies.get(member.enemy_id)?;
            Some(Battler::from_enemy(db, enemy, member.hidden.then_some("summoned")))
        });
        let enemies: Vec<_> = members.take(MAX_COMBATANTS).collect();
        ensure!(
            troop.has_an_enemy(db),
            "{name} has no enemy in it at the start; add one in the editor"
        );
        Ok(Self { name, rest: None, enemies, forms: Vec::new(), pages: &troop.pages })
    }

    fn from_enemies(db: &'a Database, list: &str) -> Result<Self> {
        let (all, mut enemies) = (db.enemies.all().map(|it| (it.id, &*it.name, it)), Vec::new());
        let is_one_name = find(all.clone(), list.trim()).is_some();
        let pieces = list.splitn(if is_one_name { 1 } else { usize::MAX }, ',');
        for piece in pieces.map(str::trim).filter(|piece| !piece.is_empty()) {
            let (count, name) =
                if find(all.clone(), piece).is_some() { (1, piece) } else { split_count(piece) };
            let Some(enemy): Option<&Enemy> = find(all.clone(), name) else {
                let names = all.clone().map(|it| it.1).chain(db.troops.all().map(|it| &*it.name));
                bail!(
                    "the project has no troop or enemy \"{}\"; {}",
                    shortened(name),
                    suggestion(name, names)
                );
            };
            ensure!(count > 0, "a count of 0 brings nobody; leave {name} out");
            ensure!(count + enemies.len() as u64 <= MAX_COMBATANTS as u64, TOO_MANY_COMBATANTS);
            enemies.extend((0..count).map(|_| Battler::from_enemy(db, enemy, None)));
        }
        ensure!(!enemies.is_empty(), "name a troop, or at least one enemy");
        Ok(Self { name: plain_name(list), rest: None, enemies, forms: Vec::new(), pages: &[] })
    }
}

/// Finds a record by an id such as "#4", by its name, or by the plural of its name.
fn find<'a, T>(
    all: impl Iterator<Item = (usize, &'a str, &'a T)> + Clone,
    typed: &str,
) -> Option<&'a T> {
    let id = typed.strip_prefix('#').and_then(|id| id.parse().ok()).filter(|id| *id > 0);
    let by_name = |name: &String| all.clone().find(|it| is_same_name(it.1.trim(), name));
    let found = all
        .clone()
        .find(|it| Some(it.0) == id)
        .or_else(|| spellings(typed).iter().find_map(by_name));
    found.map(|it| it.2)
}

fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str> + Clone) -> Suggestion {
    // The editor's lists have headings such as "-----Reserved".
    Suggestion::new(
        typed,
        names.map(str::trim).filter(|name| !name.is_empty() && !name.starts_with('-')),
    )
}

/// Two Bats become "Bat 1" and "Bat 2".
fn number_namesakes(battlers: &mut [Battler], taken: &HashSet<String>) {
    let keys: Vec<_> = battlers.iter().map(|it| name_key(&it.name)).collect();
    let mut taken = taken.clone();
    taken.extend(
        keys.iter().filter(|key| keys.iter().filter(|other| other == key).count() > 1).cloned(),
    );
    for battler in battlers {
        let numbered = (1..).map(|number| format!("{} {number}", battler.name));
        let mut names = [battler.name.clone()].into_iter().chain(numbered);
        battler.name = names.find(|name| taken.insert(name_key(name))).unwrap_or_default();
    }
}

fn forms_of<'a>(db: &'a Database, lineup: &Lineup<'a>, fight: &Fight<'a>) -> Vec<Battler<'a>> {
    let skills =
        lineup.actors.iter().chain(&fight.enemies).flat_map(|it| it.skills.iter().copied());
    let mut ids = indexmap::IndexSet::new();
    for command in
        reachable_commands(db, fight.pages, skills.chain(lineup.items.iter().map(|it| it.0)))
    {
        ids.extend((command.code == commands::TRANSFORM).then(|| command.id(1)));
    }
    let forms = ids.into_iter().filter_map(|id| db.enemies.get(id));
    forms.map(|enemy| Battler::from_enemy(db, enemy, Some("form"))).collect()
}

/// The commands of these pages, and of every common event that they or these skills call.
pub fn reachable_commands<'a>(
    db: &'a Database,
    pages: &'a [Page],
    skills: impl Iterator<Item = &'a Skill>,
) -> Vec<&'a Command> {
    let mut all: Vec<_> = pages.iter().flat_map(|page| &page.list).collect();
    let of_skills =
        skills.flat_map(|skill| &skill.effects).filter(|it| it.code == effects::COMMON_EVENT);
    let mut called: indexmap::IndexSet<_> = of_skills.map(|effect| effect.data_id).collect();
    let (mut searched, mut added) = (0, 0);
    while searched < all.len() || added < called.len() {
        let calls = all[searched..].iter().filter(|it| it.code == commands::COMMON_EVENT);
        called.extend(calls.map(|command| command.id(0)));
        searched = all.len();
        let events = called.iter().skip(added).filter_map(|id| db.common_events.get(*id));
        all.extend(events.flat_map(|event| &event.list));
        added = called.len();
    }
    all
}
