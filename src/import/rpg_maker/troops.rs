//! Lists a project's troops as the encounters of a game.

use std::collections::HashMap;

use anyhow::Result;
use indexmap::IndexSet;

use super::database::{Database, Map, MapInfo, Table, Troop, commands, parse_json};
use crate::scenario::model::ListedEncounter;

/// The names of the maps on which each troop is met, by the troop's id.
#[derive(Default)]
pub struct TroopMaps {
    names: HashMap<usize, IndexSet<String>>,
    /// Why a map could not be read.
    pub warnings: Vec<String>,
}

impl TroopMaps {
    /// `read` gives the text of a file such as "Map001.json", or `None` if there is no such file.
    pub fn read(read: &dyn Fn(&str) -> Option<Result<String>>) -> Self {
        let mut maps = Self::default();
        let infos: Option<Table<MapInfo>> = maps.parse(read, "MapInfos.json");
        for info in infos.iter().flat_map(Table::all) {
            let Some(map) = maps.parse::<Map>(read, &format!("Map{:03}.json", info.id)) else {
                continue;
            };
            let pages = map.events.iter().flatten().flat_map(|event| &event.pages);
            // The first parameter is 0 if the second is a troop's id, and not a variable's.
            let battles = pages
                .flat_map(|page| &page.list)
                .filter(|it| it.code == commands::BATTLE && it.number(0) == 0);
            let random = map.encounter_list.iter().map(|encounter| encounter.troop_id);
            for troop in random.chain(battles.map(|command| command.id(1))) {
                maps.names.entry(troop).or_default().insert(info.name.trim().into());
            }
        }
        maps
    }

    fn parse<T: serde::de::DeserializeOwned>(
        &mut self,
        read: &dyn Fn(&str) -> Option<Result<String>>,
        name: &str,
    ) -> Option<T> {
        let parsed = parse_json(read(name)?, name);
        parsed.map_err(|error| self.warnings.push(format!("{error:#}; the map is left out"))).ok()
    }
}

/// The troops that have an enemy at the start, by their experience, which follows their strength far
/// better than their ids do.
pub fn encounters(db: &Database, maps: &TroopMaps) -> Vec<ListedEncounter> {
    let experience = |troop: &Troop| {
        let enemies = troop.members.iter().filter_map(|it| db.enemies.get(it.enemy_id));
        enemies.map(|enemy| enemy.exp).sum::<f64>()
    };
    let mut troops = Vec::from_iter(db.troops.all().filter(|troop| troop.has_an_enemy(db)));
    troops.sort_by(|a, b| experience(a).total_cmp(&experience(b)));
    let encounter = |troop: &Troop| ListedEncounter {
        name: Some(troop.title()),
        vs: format!("#{}", troop.id),
        area: maps.names.get(&troop.id).map(|names| Vec::from_iter(names.clone()).join(", ")),
        ..ListedEncounter::default()
    };
    troops.into_iter().map(encounter).collect()
}

/// The highest level that some actor can reach, and that every actor's class has parameters for.
pub fn max_level(db: &Database) -> u32 {
    let classes = db.actors.all().filter_map(|actor| db.classes.get(actor.class_id));
    let listed = classes.map(|class| class.params[0].len().saturating_sub(1) as u32).min();
    let allowed = db.actors.all().map(|actor| actor.max_level).max();
    listed.min(allowed).unwrap_or(1).max(1)
}
