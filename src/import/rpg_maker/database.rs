//! The files of a project's `data` folder, as far as they bear on battles.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::parse::document::json_error;

/// The ids that the engine gives a meaning of their own.
pub const DEATH: usize = 1;
pub const ATTACK: usize = 1;
pub const GUARD: usize = 2;

pub struct Database {
    pub system: System,
    pub actors: Table<Actor>,
    pub classes: Table<Class>,
    pub skills: Table<Skill>,
    pub items: Table<Skill>,
    pub weapons: Table<Equipment>,
    pub armors: Table<Equipment>,
    pub enemies: Table<Enemy>,
    pub troops: Table<Troop>,
    pub states: Table<State>,
    pub common_events: Table<CommonEvent>,
    /// The text of `js/plugins.js`.
    pub plugins: String,
}

/// Records by id. Id 0 is always null.
#[derive(Deserialize)]
pub struct Table<T>(Vec<Option<T>>);

impl<T> Table<T> {
    pub fn get(&self, id: usize) -> Option<&T> {
        self.0.get(id)?.as_ref()
    }

    pub fn all(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().flatten()
    }
}

/// `text` is that of the file with this name.
pub fn parse_json<T: DeserializeOwned>(text: Result<String>, name: &str) -> Result<T> {
    let parse = |text: String| {
        anyhow::ensure!(
            !text.trim().is_empty(),
            "it is empty; save the project again in the editor"
        );
        anyhow::ensure!(
            text.trim_start().starts_with(['[', '{', '/']),
            "it is not JSON, so it is encrypted or damaged; give the project's folder as the editor saves it"
        );
        serde_json::from_str(&text).map_err(|error| json_error(&text, &error))
    };
    text.and_then(parse).with_context(|| name.to_owned())
}

impl Database {
    /// `read` gives the text of a file such as "Actors.json".
    pub fn parse(read: &dyn Fn(&str) -> Result<String>, plugins: String) -> Result<Self> {
        fn file<T: DeserializeOwned>(
            read: &dyn Fn(&str) -> Result<String>,
            name: &str,
        ) -> Result<T> {
            parse_json(read(name), name)
        }
        Ok(Self {
            system: file(read, "System.json")?,
            actors: file(read, "Actors.json")?,
            classes: file(read, "Classes.json")?,
            skills: file(read, "Skills.json")?,
            items: file(read, "Items.json")?,
            weapons: file(read, "Weapons.json")?,
            armors: file(read, "Armors.json")?,
            enemies: file(read, "Enemies.json")?,
            troops: file(read, "Troops.json")?,
            states: file(read, "States.json")?,
            common_events: file(read, "CommonEvents.json")?,
            plugins,
        })
    }

    /// Only MZ has a choice of battle systems.
    pub fn is_mz(&self) -> bool {
        self.system.battle_system.is_some()
    }

    pub fn title(&self) -> String {
        Some(plain_name(&self.system.game_title))
            .filter(|it| !it.is_empty())
            .unwrap_or("RPG Maker".into())
    }
}

/// A name that can stand between quotes in a formula.
pub fn plain_name(name: &str) -> String {
    let is_kept = |c: &char| !c.is_control() && !['"', '\\', '@'].contains(c);
    name.chars().filter(is_kept).take(80).collect::<String>().trim().into()
}

/// Declares structs whose fields may all be missing, as they are in some versions of the editor.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$field_doc])* pub $field: $kind,)* }
    )*};
}

records! {
    System {
        game_title: String,
        /// 0 is turn-based, and 1 and 2 are time progress.
        battle_system: Option<u8>,
        opt_slip_death: bool,
        elements: Vec<Option<String>>,
        equip_types: Vec<Option<String>>,
        test_battlers: Vec<TestBattler>,
        test_troop_id: usize,
    }
    TestBattler { actor_id: usize, level: u32, equips: Vec<Option<usize>>, }
    Trait { code: u32, data_id: usize, value: f64, }
    Actor {
        id: usize,
        name: String,
        class_id: usize,
        initial_level: u32,
        max_level: u32,
        equips: Vec<Option<usize>>,
        traits: Vec<Trait>,
    }
    Class {
        /// For each parameter, its value at each level.
        params: [Vec<f64>; 8],
        learnings: Vec<Learning>,
        traits: Vec<Trait>,
    }
    Learning { level: u32, skill_id: usize, }
    Equipment { etype_id: usize, wtype_id: usize, atype_id: usize, params: [f64; 8], traits: Vec<Trait>, }
    Enemy { id: usize, name: String, exp: f64, params: [f64; 8], actions: Vec<Pattern>, traits: Vec<Trait>, }
    /// One row of an enemy's action patterns.
    Pattern { skill_id: usize, rating: f64, condition_type: u32, condition_param1: f64, condition_param2: f64, }
    /// An item has the same fields, apart from the costs.
    Skill {
        id: usize,
        name: String,
        stype_id: usize,
        mp_cost: f64,
        tp_cost: f64,
        required_wtype_id1: usize,
        required_wtype_id2: usize,
        scope: u32,
        occasion: u32,
        speed: f64,
        success_rate: f64,
        repeats: u32,
        tp_gain: f64,
        hit_type: u32,
        damage: Damage,
        effects: Vec<Effect>,
        /// Only an item has this.
        consumable: Option<bool>,
    }
    Damage {
        #[serde(rename = "type")]
        kind: u32,
        /// -1 stands for the elements of the user's attack.
        element_id: i32,
        formula: String,
        variance: f64,
        critical: bool,
    }
    Effect { code: u32, data_id: usize, value1: f64, value2: f64, }
    State {
        id: usize,
        name: String,
        restriction: u32,
        auto_removal_timing: u32,
        min_turns: u32,
        max_turns: u32,
        remove_at_battle_end: bool,
        remove_by_damage: bool,
        chance_by_damage: f64,
        remove_by_restriction: bool,
        traits: Vec<Trait>,
    }
    Troop { id: usize, name: String, members: Vec<Member>, pages: Vec<Page>, }
    Member { enemy_id: usize, hidden: bool, }
    Page { conditions: PageConditions, span: u32, list: Vec<Command>, }
    PageConditions {
        turn_ending: bool,
        turn_valid: bool,
        turn_a: f64,
        turn_b: f64,
        enemy_valid: bool,
        enemy_index: usize,
        enemy_hp: f64,
        actor_valid: bool,
        actor_id: usize,
        actor_hp: f64,
        switch_valid: bool,
        switch_id: usize,
    }
    Command { code: u32, indent: Option<u32>, parameters: Vec<Value>, }
    CommonEvent { id: usize, list: Vec<Command>, }
    MapInfo { id: usize, name: String, }
    Map { encounter_list: Vec<RandomEncounter>, events: Vec<Option<MapEvent>>, }
    RandomEncounter { troop_id: usize, }
    MapEvent { pages: Vec<CommonEvent>, }
}

impl Troop {
    pub fn title(&self) -> String {
        Some(plain_name(&self.name))
            .filter(|it| !it.is_empty())
            .unwrap_or(format!("Troop #{}", self.id))
    }

    /// Whether anyone is there when the battle begins.
    pub fn has_an_enemy(&self, db: &Database) -> bool {
        self.members.iter().any(|it| !it.hidden && db.enemies.get(it.enemy_id).is_some())
    }
}

impl Command {
    /// 0 if the parameter is missing or no number.
    pub fn number(&self, index: usize) -> i64 {
        self.parameters.get(index).and_then(Value::as_i64).unwrap_or(0)
    }

    pub fn id(&self, index: usize) -> usize {
        self.number(index).try_into().unwrap_or(0)
    }
}

/// The codes of traits.
pub mod traits {
    pub const ELEMENT_RATE: u32 = 11;
    pub const DEBUFF_RATE: u32 = 12;
    pub const STATE_RATE: u32 = 13;
    pub const STATE_RESIST: u32 = 14;
    pub const PARAMETER: u32 = 21;
    pub const EX_PARAMETER: u32 = 22;
    pub const SP_PARAMETER: u32 = 23;
    pub const ATTACK_ELEMENT: u32 = 31;
    pub const ATTACK_STATE: u32 = 32;
    pub const ATTACK_SPEED: u32 = 33;
    pub const ATTACK_TIMES: u32 = 34;
    pub const ATTACK_SKILL: u32 = 35;
    pub const ADD_SKILL_TYPE: u32 = 41;
    pub const SEAL_SKILL_TYPE: u32 = 42;
    pub const ADD_SKILL: u32 = 43;
    pub const SEAL_SKILL: u32 = 44;
    pub const EQUIP_WEAPON: u32 = 51;
    pub const EQUIP_ARMOR: u32 = 52;
    pub const SEAL_EQUIP: u32 = 54;
    pub const SLOT_TYPE: u32 = 55;
    pub const ACTION_TIMES: u32 = 61;
    pub const FLAG: u32 = 62;

    /// The `data_id` of a `FLAG`.
    pub const AUTO_BATTLE: usize = 0;
    pub const GUARDS: usize = 1;
    pub const SUBSTITUTES: usize = 2;
    pub const PRESERVES_TP: usize = 3;
    /// The `data_id` of the `EX_PARAMETER` that regenerates health.
    pub const HEALTH_REGENERATION: usize = 7;
}

/// The codes of a skill's effects.
pub mod effects {
    pub const RECOVER_HP: u32 = 11;
    pub const RECOVER_MP: u32 = 12;
    pub const GAIN_TP: u32 = 13;
    pub const ADD_STATE: u32 = 21;
    pub const REMOVE_STATE: u32 = 22;
    pub const ADD_BUFF: u32 = 31;
    pub const ADD_DEBUFF: u32 = 32;
    pub const REMOVE_BUFF: u32 = 33;
    pub const REMOVE_DEBUFF: u32 = 34;
    pub const ESCAPE: u32 = 41;
    pub const GROW: u32 = 42;
    pub const LEARN_SKILL: u32 = 43;
    pub const COMMON_EVENT: u32 = 44;
}

/// The codes of event commands.
pub mod commands {
    pub const BRANCH: u32 = 111;
    pub const ELSE: u32 = 411;
    pub const WHEN_CHOSEN: u32 = 402;
    pub const EXIT: u32 = 115;
    pub const COMMON_EVENT: u32 = 117;
    pub const SWITCHES: u32 = 121;
    pub const VARIABLES: u32 = 122;
    pub const BATTLE: u32 = 301;
    pub const ACTOR_HP: u32 = 311;
    pub const ACTOR_MP: u32 = 312;
    pub const ACTOR_STATE: u32 = 313;
    pub const ACTOR_RECOVER: u32 = 314;
    pub const ACTOR_TP: u32 = 326;
    pub const ENEMY_HP: u32 = 331;
    pub const ENEMY_MP: u32 = 332;
    pub const ENEMY_STATE: u32 = 333;
    pub const ENEMY_RECOVER: u32 = 334;
    pub const APPEAR: u32 = 335;
    pub const TRANSFORM: u32 = 336;
    pub const FORCE_ACTION: u32 = 339;
    pub const ABORT: u32 = 340;
    pub const ENEMY_TP: u32 = 342;
    pub const GAME_OVER: u32 = 353;
}
