//! Reads a sheet of skills into named actions.

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};

use super::sheet::{Sheet, by_synonym, is_one_of, names_in};
use super::{Game, parse_flag};
use crate::effects::{EffectApplier, EffectPart, EffectType};
use crate::files::roster::cells::{is_left_blank, is_number, to_formula};
use crate::files::roster::columns::{CLASS, LEVEL};
use crate::parse::document::reword_serde_error;
use crate::parse::headers::{keys_match, to_key};
use crate::parse::table::{Row, parse_number};
use crate::scenario::error::{ErrorKind, FieldPath};
use crate::scenario::model::{Action, Amount, Effect, OneOrMany, look_up, name_key, overlay};

const MAX_SKILLS: usize = 2_000;
const OWNERS: &[&str] =
    &["who", "user", "users", "owner", "hero", "learned_by", "learnt_by", "кто"];
/// A column of one of these is a price, as is one such as "Ammo cost".
const RESOURCES: &[&str] = &["mp", "sp", "tp", "ap", "mana", "energy", "stamina", "мана"];
const EFFECT: &[&str] = &["effect", "status", "state", "эффект"];

/// Each key of an action that designers often call something else, followed by those names.
#[rustfmt::skip]
const SYNONYMS: &[&[&str]] = &[
    &["damage", "dmg", "урон"],
    &["heal", "healing", "heals", "лечение"],
    &["type", "element", "damage_type", "стихия"],
    &["target", "scope", "цель"],
    &["hit_chance", "hit", "accuracy", "hit_rate", "точность"],
    &["crit_chance", "crit"],
    &["attacks", "hits"],
    EFFECT,
    &["effect.turns", "turns", "duration", "ходы"],
    &["effect.chance", "effect_chance", "status_chance"],
    &["cost", "time", "time_cost"],
];
const CHANCES: [&str; 4] = ["hit_chance", "crit_chance", "effect.chance", "drain"];
const LISTS: [&str; 2] = ["tags", "effect.stat"];

/// Each `target`, followed by what designers call it. With none, a skill aims as its user does.
#[rustfmt::skip]
const TARGETS: &[&[&str]] = &[
    &["", "enemy", "one_enemy", "single_enemy", "1_enemy", "single", "one", "враг"],
    &["all", "all_enemies", "enemies", "все_враги"],
    &["random", "random_enemy"],
    &["ally", "one_ally", "single_ally", "1_ally", "союзник"],
    &["allies", "all_allies", "party", "все_союзники"],
    &["fallen", "dead_ally", "fallen_ally"],
    &["self", "user"],
];

/// What the other sheets need to know of a skill, beside its action.
pub struct Skill {
    pub name: String,
    /// The level at which a hero learns it.
    pub level: Option<u32>,
    /// The `name_key` of each hero or class that its row gives it to.
    pub owners: Vec<String>,
    pub heals: bool,
    pub does_nothing: bool,
    /// Where its owners are written.
    pub place: String,
}

/// What one column fills in an action.
#[derive(Default)]
struct Column {
    /// Keys with dots between them, as in `effect.turns`. It is empty if the column is not read.
    path: String,
    /// It holds chances as a workbook stores them, where 1 is 100%.
    has_fractions: bool,
}

/// The key of `example` that a header spells.
fn key_of(example: impl serde::Serialize, word: &str) -> Option<String> {
    json!(example).as_object()?.keys().find(|key| keys_match(key, word)).cloned()
}

impl Game<'_> {
    /// A column that a formula reads as `action.NAME` is a stat, whatever its name.
    fn skill_column(&self, sheet: &Sheet, index: usize) -> Result<Column> {
        let header = sheet.table.header.cell(index);
        let cells = || sheet.table.rows.iter().filter_map(|row| Sheet::filled(row, Some(index)));
        let word = to_key(header);
        let has = |words| sheet.column(words).is_some();
        let has_effects = has(EFFECT);
        let price = word.strip_suffix("_cost").or(RESOURCES.contains(&&*word).then_some(&word));
        let path = match &*word {
            _ if self.action_stats.contains(&word) => format!("stats.{word}"),
            _ if cells().next().is_none() => String::new(),
            _ if header.contains('.') && !header.ends_with('.') => name_key(header),
            "cost" => {
                let message = "it may be a price or a time; name it for what is spent, like MP, or name it Time";
                return Err(sheet.error(&sheet.table.header, Some(index), message));
            }
            "type" if has(&["element", "damage_type"]) => "tags".into(),
            _ if let Some(key) = by_synonym(SYNONYMS, &word) => key.into(),
            _ if let Some(key) = key_of(Action::default(), &word) => key,
            _ if let Some(stat) = price => format!("spend.{stat}"),
            _ if has_effects && let Some(key) = key_of(Effect::default(), &word) => {
                format!("effect.{key}")
            }
            _ => String::new(),
        };
        let is_fraction = |cell| matches!(parse_number(cell), Ok(Some(0.0..=1.0)));
        let has_fractions = CHANCES.contains(&&*path) && cells().all(is_fraction);
        Ok(Column { path, has_fractions })
    }

    fn cell_value(&self, column: &Column, cell: &str) -> Result<Value> {
        let Column { path, has_fractions } = column;
        if cell.starts_with(['{', '[']) {
            let table = toml::from_str::<Value>(&format!("value = {cell}"));
            return Ok(table.map_err(|error| anyhow!("{}", error.message()))?["value"].take());
        }
        let is_a_number = path.starts_with("stats.") || path.starts_with("spend.");
        Ok(match &**path {
            _ if *has_fractions => json!((parse_number(cell)?.unwrap_or(0.0) * 1e6).round() / 1e4),
            _ if LISTS.contains(&&**path) => cell.split(',').map(name_key).collect(),
            "target" => match by_synonym(TARGETS, &to_key(cell)) {
                Some("") => Value::Null,
                word => word.map_or(name_key(cell), String::from).into(),
            },
            "effect" => match name_key(cell).parse::<EffectType>() {
                Ok(kind) if look_up(&self.scenario.conditions, cell).is_none() => {
                    json!({"kind": kind})
                }
                _ if look_up(&self.scenario.conditions, cell).is_some() => {
                    json!({"condition": cell})
                }
                _ => bail!(
                    "\"{cell}\" is no kind of effect, like stun, poison, modify or kill; define it in the rules as [conditions.\"{cell}\"]"
                ),
            },
            "when" if let Some(chance) = cell.strip_suffix('%') => {
                format!("d100 <= {chance}").into()
            }
            _ if path.starts_with("spend.") && cell.ends_with('%') => {
                bail!("a price cannot be a percentage; write a number or a formula")
            }
            "from" | "when" | "needs" | "type" => cell.into(),
            _ if is_a_number
                || is_number(cell)
                || cell.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                let is_known = |name: &str| self.context.referenced.contains(name);
                let formula = to_formula(cell, |name| {
                    is_known(name) || self.context.formulas.contains(name)
                })?;
                formula.parse::<i64>().map_or(formula.into(), Value::from)
            }
            _ => parse_flag(cell).map_or(cell.into(), Value::from),
        })
    }

    fn skill_action(&self, columns: &[Column], row: &Row) -> Result<Action> {
        let mut filled = Vec::from_iter(columns.iter().zip(&row.cells));
        filled.retain(|(column, cell)| {
            !column.path.is_empty() && !is_left_blank(cell) && name_key(cell) != "none"
        });
        // A table must be there before the keys inside it.
        filled.sort_by_key(|(column, _)| column.path.contains('.'));
        let mut keys = json!({});
        for (column, cell) in filled {
            let mut place = &mut keys;
            for key in column.path.split('.') {
                if !place.is_object() && !place.is_null() {
                    bail!("another cell of this row gives all of that; keep one");
                }
                place = &mut place[key];
            }
            *place = self.cell_value(column, cell)?;
        }
        let mut action: Action = serde_json::from_value(keys)
            .map_err(|error| anyhow!(reword_serde_error(&error.to_string())))?;
        action.effect.iter_mut().for_each(read_percentage);
        // Sheets write 0 where a skill has no price, damage or healing.
        let zero = Amount::from(&0);
        action.spend.iter_mut().for_each(|price| price.retain(|_, amount| *amount != zero));
        action.spend.retain(|price| !price.is_empty());
        action.heal = action.heal.filter(|heal| *heal != zero);
        if json!(action.damage) == 0 {
            action.damage = OneOrMany::Unset;
        }
        Ok(action)
    }

    pub fn read_skills(&mut self, sheet: &Sheet) -> Result<()> {
        let name_column = sheet.name_column();
        let is_owners = |header: &String| is_one_of(header, OWNERS) || is_one_of(header, CLASS);
        let mut headers = sheet.table.header.cells.iter().enumerate();
        let owners = headers.position(|(index, it)| is_owners(it) && Some(index) != name_column);
        let own = [name_column, owners, sheet.column(LEVEL)];
        let column = |index| match own.contains(&Some(index)) {
            true => Ok(Column::default()),
            false => self.skill_column(sheet, index),
        };
        let columns =
            (0..sheet.table.header.cells.len()).map(column).collect::<Result<Vec<_>>>()?;
        for row in &sheet.table.rows {
            let name = sheet.name(row)?;
            let mut action = sheet.read_row(row, |row| self.skill_action(&columns, row))?;
            // An effect with a name does not add up, and tactics can ask for it.
            let lasts =
                |kind: EffectType| kind.instant_effect(&EffectPart::plain(kind, 1)).is_none();
            let is_plain = |it: &&mut Effect| it.kind.is_some_and(lasts) && it.name.is_none();
            action.effect.iter_mut().filter(is_plain).for_each(|it| it.name = Some(name.into()));
            // The rules may give a skill further keys, or replace it with a list of actions.
            let in_rules =
                look_up(&self.scenario.actions, name).map(|(it, own)| (it.clone(), own.clone()));
            let (name, actions) = match in_rules {
                None => (name.into(), OneOrMany::one(action)),
                Some((name, OneOrMany::One(own))) => {
                    (name, OneOrMany::one(overlay(&action, &own)?))
                }
                Some(list) => list,
            };
            let field = FieldPath::root("actions").key(&name);
            for (index, column) in columns.iter().enumerate() {
                if !column.path.is_empty() && Sheet::filled(row, Some(index)).is_some() {
                    let field = column.path.split('.').fold(field.clone(), |it, key| it.key(key));
                    self.places.push((field, sheet.place(row, Some(index))));
                }
            }
            self.places.push((field, sheet.place(row, None)));
            let skill = Skill {
                name: name.clone(),
                level: sheet.level(row)?,
                owners: names_in(row, owners).iter().map(|owner| name_key(owner)).collect(),
                heals: false,
                does_nothing: false,
                place: sheet.place(row, owners),
            };
            if self.skills.insert(name_key(&name), skill).is_some() {
                return Err(sheet.error(row, name_column, ErrorKind::Duplicate(name)));
            } else if self.skills.len() > MAX_SKILLS {
                return Err(sheet.error(row, None, ErrorKind::Limit("2,000 skills in a game")));
            }
            self.scenario.actions.insert(name, actions);
        }
        let is_unread =
            |index: usize| columns[index].path.is_empty() && !own.contains(&Some(index));
        self.warn_about_columns(sheet, is_unread);
        Ok(())
    }
}

/// Gives an amount such as 50% the meaning that it has for this kind of effect.
fn read_percentage(effect: &mut Effect) {
    let Some(percent) = effect.amount.as_ref().and_then(|it| it.0.strip_suffix('%')) else {
        return;
    };
    (effect.amount, effect.percent) = match effect.kind {
        Some(EffectType::Poison | EffectType::Regenerate | EffectType::Shield) => {
            (Some(Amount(format!("target.max_health * {percent} / 100"))), None)
        }
        Some(EffectType::Multiply) | None => return,
        Some(_) => (None, Some(Amount(percent.into()))),
    };
}
