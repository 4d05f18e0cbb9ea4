//! Writes out the records of 5etools that are given as changes to another: copies and versions.

use std::cell::Cell;
use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, RegexBuilder};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::import::formats::numbers::regex;
use crate::import::formats::values::{entries, integer, items, text};
use crate::import::grammar::words::normalize;
use crate::import::record::{MAX_RECORD_BYTES, TOO_LARGE};
use crate::scenario::error::shortened;

/// The key under which a record lists the changes that could not be made to it.
pub const NOT_APPLIED: &str = "changes not applied";
const MAX_DEPTH: usize = 10;
const MAX_CHANGES: usize = 100;
const MAX_REPLACEMENT_BYTES: usize = 200;
/// A small file can copy a large record many times.
const MAX_COPIED_BYTES: usize = 16 << 20;
/// A copy has these only if it asks for them.
const NOT_INHERITED: [&str; 2] = ["legendaryGroup", "_versions"];
/// The fields that a change to "*" applies to.
#[rustfmt::skip]
const TEXT_FIELDS: [&str; 8] = [
    "action", "bonus", "reaction", "trait", "legendary", "mythic", "spellcasting", "legendaryHeader",
];

/// A record's list, name and book, the last two in lower case.
type Key = (&'static str, String, String);

/// The records that others may refer to, as JSON text.
#[derive(Default)]
pub struct Originals(HashMap<Key, Box<str>>);

impl Originals {
    /// Adds nothing if the text is not a file of 5etools.
    pub fn add_file(&mut self, text: &str) {
        #[derive(Deserialize)]
        struct Identity {
            name: String,
            #[serde(default)]
            source: String,
        }
        let Ok(top) = serde_json::from_str::<HashMap<String, &RawValue>>(text) else { return };
        for list in ["monster", "legendaryGroup"] {
            let records = top.get(list).and_then(|it| serde_json::from_str(it.get()).ok());
            for record in records.unwrap_or(Vec::<&RawValue>::new()) {
                if let Ok(Identity { name, source }) = serde_json::from_str(record.get()) {
                    let key = key(list, &json!({"name": name, "source": source}));
                    self.0.entry(key).or_insert(record.get().into());
                }
            }
        }
    }
}

/// Gives the originals in other files. It is called only when one is needed.
pub type OtherFiles = fn() -> &'static Originals;

pub struct Resolver {
    in_file: Originals,
    other_files: OtherFiles,
    copied_bytes: Cell<usize>,
}

impl Resolver {
    pub fn new(text: &str, other_files: OtherFiles) -> Self {
        let mut in_file = Originals::default();
        if text.contains("\"_copy\"") || text.contains("\"legendaryGroup\"") {
            in_file.add_file(text);
        }
        Self { in_file, other_files, copied_bytes: Cell::new(0) }
    }

    /// Each of the changes in `copy` goes through the whole record again.
    fn parse(&self, json: &str, copy: &Value) -> Result<Value> {
        ensure!(json.len() <= MAX_RECORD_BYTES, TOO_LARGE);
        let changes: usize = entries(&copy["_mod"]).map(|(_, list)| items(list).len()).sum();
        ensure!(changes <= MAX_CHANGES, "it has more than the limit of {MAX_CHANGES} changes");
        self.copied_bytes.set(self.copied_bytes.get() + json.len() * (1 + changes));
        ensure!(
            self.copied_bytes.get() <= MAX_COPIED_BYTES,
            "the file's copies pass the limit of 16 MiB"
        );
        Ok(serde_json::from_str(json)?)
    }

    /// The record with its original and its legendary group written out.
    pub fn resolve(&self, record: Value) -> Result<Value> {
        let mut record = self.with_original(record, 0)?;
        if let Some(group) = record.get_mut("legendaryGroup")
            && let Some(json) = self.in_file.0.get(&key("legendaryGroup", group))
        {
            *group = self.parse(json, &Value::Null)?;
        }
        Ok(record)
    }

    fn with_original(&self, mut record: Value, depth: usize) -> Result<Value> {
        let Some(copy) = take(&mut record, "_copy") else { return Ok(record) };
        ensure!(
            depth < MAX_DEPTH,
            "it is a copy of itself, or of more than {MAX_DEPTH} copies in a row"
        );
        let key = key("monster", &copy);
        let json = self.in_file.0.get(&key).or_else(|| (self.other_files)().0.get(&key));
        let json = json.with_context(|| {
            let [name, book] = ["name", "source"].map(|key| shortened(&text(&copy[key])));
            format!("it is a changed copy of {name} from the book {book}; put that book's 5etools file on the shelf with `turnorder bestiary add`")
        })?;
        changed(self.with_original(self.parse(json, &copy)?, depth + 1)?, record, &copy)
    }

    /// `version` is an item of the list `_versions` of `record`.
    pub fn version(&self, record: &Value, mut version: Value) -> Result<Value> {
        ensure!(version["_abstract"].is_null(), "its versions with variables are not read");
        let copy =
            json!({"_mod": take(&mut version, "_mod"), "_preserve": {"legendaryGroup": true}});
        changed(self.parse(&record.to_string(), &copy)?, version, &copy)
    }
}

pub fn take(record: &mut Value, key: &str) -> Option<Value> {
    record.as_object_mut()?.shift_remove(key)
}

fn key(list: &'static str, reference: &Value) -> Key {
    let [name, book] = ["name", "source"].map(|key| normalize(&text(&reference[key])));
    (list, name, book)
}

/// The original with the record's own fields, and then with the changes that `copy` lists.
fn changed(original: Value, record: Value, copy: &Value) -> Result<Value> {
    let is_inherited = |key: &str| {
        !NOT_INHERITED.contains(&key)
            || copy["_preserve"][key] == true
            || copy["_preserve"]["*"] == true
    };
    let inherited = entries(&original).filter(|(key, _)| is_inherited(key));
    let fields = inherited.chain(entries(&record)).map(|(key, value)| (key.into(), value.clone()));
    let mut record = Value::Object(Map::from_iter(fields));
    let mut notes = items(&record[NOT_APPLIED]).to_vec();
    let templates = items(&copy["_templates"]).iter().chain(items(&copy["_trait"]));
    notes.extend(templates.map(|it| format!("The template {}.", text(&it["name"])).into()));
    let lists = entries(&copy["_mod"]);
    let mut changes: Vec<_> =
        lists.flat_map(|(field, list)| items(list).iter().map(move |it| (field, it))).collect();
    // Changes to one field come first, then those to the whole record, then those to all its text.
    changes.sort_by_key(|(field, _)| ["_", "*"].iter().position(|last| last == field));
    for (field, change) in changes {
        let is_applied = match field {
            "*" => TEXT_FIELDS
                .map(|field| apply(&mut record[field], change))
                .iter()
                .all(Option::is_some),
            "_" => apply_to_record(&mut record, change).is_some(),
            field => apply(&mut record[field], change).is_some(),
        };
        notes.extend(
            (!is_applied).then(|| format!("A change to its original: {}", text(change)).into()),
        );
        ensure!(record.to_string().len() <= MAX_RECORD_BYTES, TOO_LARGE);
    }
    record[NOT_APPLIED] = notes.into();
    Ok(record)
}

/// `None` if the change is of an unknown kind, or does not fit the field.
fn apply(field: &mut Value, change: &Value) -> Option<()> {
    let (mut list, new) = (items(field).to_vec(), items(&change["items"]).iter().cloned());
    let is = |item: &Value, name: &Value| item == name || !name.is_null() && item["name"] == *name;
    let position = |name: &Value| {
        let index = name["index"].as_u64().map(|index| index as usize);
        index.filter(|index| *index < list.len()).or(list.iter().position(|item| is(item, name)))
    };
    match change.as_str().or(change["mode"].as_str())? {
        "remove" => list.clear(),
        "replaceTxt" => return replace_text(field, change),
        "setProp" => return set_field(field, change),
        "scalarAddProp" | "scalarMultProp" => return change_numbers(field, change),
        "scalarAddHit" => return add_to_tags(field, "hit", change),
        "scalarAddDc" => return add_to_tags(field, "dc", change),
        "prependArr" => _ = list.splice(..0, new),
        "appendArr" | "appendIfNotExistsArr" => list.extend(new),
        "insertArr" => {
            let index =
                usize::try_from(integer(&change["index"])?).unwrap_or(usize::MAX).min(list.len());
            list.splice(index..index, new);
        }
        mode @ ("replaceArr" | "replaceOrAppendArr") => match position(&change["replace"]) {
            Some(index) => _ = list.splice(index..=index, new),
            None if mode == "replaceArr" => return None,
            None => list.extend(new),
        },
        "removeArr" => {
            let names = [items(&change["names"]), items(&change["items"])].concat();
            list.retain(|item| !names.iter().any(|name| is(item, name)));
        }
        "renameArr" => {
            for rename in items(&change["renames"]) {
                let item = list.iter_mut().find(|item| is(item, &rename["rename"]))?;
                *item.get_mut("name")? = rename["with"].clone();
            }
        }
        _ => return None,
    }
    *field = list.into();
    Some(())
}

fn apply_to_record(record: &mut Value, change: &Value) -> Option<()> {
    match change["mode"].as_str()? {
        "setProp" => set_field(record, change),
        "addSenses" | "addSkills" | "addAllSkills" => Some(()),
        mode @ ("addSpells" | "replaceSpells" | "removeSpells") => {
            let is_meant =
                |it: &&mut Value| change["name"].is_null() || it["name"] == change["name"];
            let casting = record["spellcasting"].as_array_mut()?.iter_mut().find(is_meant)?;
            let mut lists = entries(change).filter(|(key, _)| !["mode", "name"].contains(key));
            lists.try_for_each(|(key, list)| change_spells(field_of(casting, key)?, list, mode))
        }
        _ => None,
    }
}

fn set_field(table: &mut Value, change: &Value) -> Option<()> {
    let path = change["prop"].as_str().into_iter().flat_map(|path| path.split('.'));
    let field = path.take(MAX_DEPTH).try_fold(table, field_of)?;
    *field = change["value"].clone();
    Some(())
}

fn change_numbers(table: &mut Value, change: &Value) -> Option<()> {
    let scalar = change["scalar"].as_f64()?;
    let is_meant = |key: &str| change["prop"] == "*" || change["prop"] == key;
    for (_, value) in table.as_object_mut()?.iter_mut().filter(|(key, _)| is_meant(key)) {
        let old = f64::from(integer(value)?);
        let new = if change["mode"] == "scalarAddProp" { old + scalar } else { old * scalar };
        *value = (new.floor() as i32).into();
    }
    Some(())
}

/// Adds to the number in each tag like `{@hit 5}`.
fn add_to_tags(field: &mut Value, tag: &str, change: &Value) -> Option<()> {
    let (scalar, json) = (integer(&change["scalar"])?, field.to_string());
    let tags = regex(&format!(r"\{{@{tag} ([+-]?\d{{1,3}})"));
    let changed = tags.replace_all(&json, |found: &Captures| {
        format!("{{@{tag} {}", found[1].parse().unwrap_or(0) + scalar)
    });
    *field = serde_json::from_str(&changed).ok()?;
    Some(())
}

/// Creates the field if it is missing. `None` if `table` is some other kind of value.
fn field_of<'a>(table: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    (table.is_object() || table.is_null()).then(|| &mut table[key])
}

/// The change has the shape of the lists of spells that it applies to.
fn change_spells(spells: &mut Value, change: &Value, mode: &str) -> Option<()> {
    let Value::Array(changes) = change else {
        if !change.is_object() {
            *spells = change.clone();
        }
        return entries(change)
            .try_for_each(|(key, it)| change_spells(field_of(spells, key)?, it, mode));
    };
    let spells = if spells.is_object() { &mut spells["spells"] } else { spells };
    let mut list = items(spells).to_vec();
    for change in changes.iter().take(MAX_CHANGES) {
        let (old, new) = match mode {
            "addSpells" => (&Value::Null, change),
            "removeSpells" => (change, &Value::Null),
            _ => (&change["replace"], &change["with"]),
        };
        list.retain(|spell| spell != old);
        list.extend_from_slice(items(new));
    }
    *spells = list.into();
    Some(())
}

/// Replaces text as 5etools does: not inside a tag, and not in a name unless `props` says so.
fn replace_text(field: &mut Value, change: &Value) -> Option<()> {
    let is_short = |text: &&str| text.len() <= MAX_REPLACEMENT_BYTES;
    let (old, new) =
        (change["replace"].as_str().filter(is_short)?, change["with"].as_str().filter(is_short)?);
    let skipped_tag = if change["tagInsensitive"] == true { "$^" } else { r"\{@[^}]*\}" };
    let regex = RegexBuilder::new(&format!("(?:{old})|(?<tag>{skipped_tag})"))
        .case_insensitive(text(&change["flags"]).contains('i'))
        .size_limit(20_000)
        .build()
        .ok()?;
    // In JavaScript, "$1st" is the first group and "st".
    let new =
        (1..=9).fold(new.to_owned(), |new, n| new.replace(&format!("${n}"), &format!("${{{n}}}")));
    let is_changed =
        |key: &str| key != "name" || items(&change["props"]).iter().any(|it| it == key);
    let mut pending = vec![field];
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(
                fields
                    .iter_mut()
                    .filter(|(key, _)| is_changed(key) && *key != "type")
                    .map(|(_, it)| it),
            ),
            Value::String(text) => {
                let replaced = regex.replace_all(text, |found: &Captures| {
                    let mut result = String::new();
                    found
                        .expand(if found.name("tag").is_some() { "$0" } else { &new }, &mut result);
                    result
                });
                *text = replaced.into_owned();
            }
            _ => {}
        }
    }
    Some(())
}
