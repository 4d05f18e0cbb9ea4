//! Gives ids to the stats, damage types, tags and effect names of a scenario, ignoring letter case.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use crate::battle::compiled::{Attribute, Keyword, PlaceStats, Symbols};
use crate::dice::notation::is_valid_stat_name;
use crate::effects::EffectFilter;
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::{Scenario, Tag, TextOr, name_key};
use crate::scenario::roster::validate_name;
use crate::scenario::shared_stats::ListedStat;
use crate::terms::{DamageType, KeywordId, LabelId, StatId, Tags, TextId, WhileId};

/// The numbers that every combatant has, by the names that formulas use.
pub const BUILT_IN_ATTRIBUTES: [(&str, Attribute); 4] = [
    ("health", Attribute::Health),
    ("max_health", Attribute::MaxHealth),
    ("initiative", Attribute::Initiative),
    ("armor", Attribute::Armor),
];

pub fn built_in_attribute(name: &str) -> Option<Attribute> {
    BUILT_IN_ATTRIBUTES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|it| it.1)
}

/// Gives each distinct word an index.
#[derive(Clone)]
struct Interner {
    spellings: Vec<String>,
    ids: HashMap<String, usize>,
    max: usize,
    limit: &'static str,
}

impl Interner {
    fn new(spellings: Vec<String>, max: usize, limit: &'static str) -> Self {
        let ids = spellings.iter().map(|word| name_key(word)).zip(0..).collect();
        Self { spellings, ids, max, limit }
    }

    fn find(&self, word: &str) -> Option<usize> {
        self.ids.get(&name_key(word)).copied()
    }

    fn intern(&mut self, word: &str, field: &FieldPath) -> Result<usize> {
        let word = validate_name(word, field)?;
        match self.find(word) {
            None if self.spellings.len() >= self.max => field.fail(ErrorKind::Limit(self.limit)),
            _ => Ok(self.intern_unchecked(word)),
        }
    }

    /// For the program's own words, which need no validation.
    fn intern_unchecked(&mut self, word: &str) -> usize {
        *self.ids.entry(name_key(word)).or_insert_with(|| {
            self.spellings.push(word.into());
            self.spellings.len() - 1
        })
    }
}

/// Appends the new words of `more` to `known`. `None` if there are none.
pub fn merge_symbols(known: &Symbols, more: Symbols) -> Result<Option<Symbols>> {
    let (mut all, field) = (Vocabulary::from_symbols(known.clone()), FieldPath::default());
    let mut any_new = false;
    for (interner, words) in [
        (&mut all.stats, more.stats),
        (&mut all.labels, more.labels),
        (&mut all.types, more.types),
        (&mut all.tags, more.tags),
    ] {
        for word in words {
            any_new |= interner.find(&word).is_none();
            interner.intern(&word, &field)?;
        }
    }
    for text in more.whiles {
        any_new |= !all.whiles.contains(&text);
        all.only_while(&text, &field)?;
    }
    Ok(any_new.then(|| all.into_symbols()))
}

#[derive(Clone)]
pub struct Vocabulary {
    stats: Interner,
    /// The stats that some combatant lists, as opposed to those that only a save names.
    listed: HashSet<usize>,
    labels: Interner,
    types: Interner,
    tags: Interner,
    /// The words of `event.is`.
    keywords: Interner,
    pub whiles: IndexSet<String>,
    texts: Vec<String>,
}

impl Vocabulary {
    pub fn stat_name(&self, stat: StatId) -> &str {
        &self.stats.spellings[stat.index()]
    }

    fn from_symbols(symbols: Symbols) -> Self {
        Self {
            stats: Interner::new(symbols.stats, 256, "256 different stats"),
            listed: HashSet::new(),
            labels: Interner::new(symbols.labels, 10_000, "10,000 different names of effects"),
            types: Interner::new(symbols.types, 64, "63 different damage types"),
            tags: Interner::new(symbols.tags, Tags::MAX_COUNT, "64 different tags"),
            keywords: Interner::new(Vec::new(), 10_000, "10,000 different words in event.is"),
            whiles: symbols.whiles.into_iter().collect(),
            texts: Vec::new(),
        }
    }

    /// The given symbols keep their ids.
    pub fn new(scenario: &Scenario, symbols: Symbols) -> Result<Self> {
        let mut vocabulary = Self::from_symbols(symbols);
        vocabulary.types.intern_unchecked("");
        for (index, def) in scenario.combatants.iter().enumerate() {
            let mut own = HashSet::new();
            for ListedStat { name, field, .. } in scenario.stats_of(index) {
                let stat = vocabulary.stats.intern(name, &field)?;
                if !own.insert(stat) {
                    return match scenario.table_sharing(def, name) {
                        Some(_) => field.invalid(
                            "its team or the battle shares a stat of this name; rename one, or leave this out",
                        ),
                        None => field.fail(ErrorKind::Duplicate(name.clone())),
                    };
                }
                if built_in_attribute(name.trim()).is_some() {
                    return field
                        .invalid("this is a key of the combatant itself; move it out of stats");
                }
                if !is_valid_stat_name(name) {
                    return field.invalid("a formula could not read this name; use letters, digits and _, as in dex_save");
                }
                vocabulary.listed.insert(stat);
            }
        }
        Ok(vocabulary)
    }

    pub fn listed_stat(&self, name: &str) -> Option<StatId> {
        self.stats.find(name).filter(|stat| self.listed.contains(stat)).map(StatId::from_index)
    }

    pub fn listed_stats(&self) -> impl Iterator<Item = &str> + Clone {
        let all = self.stats.spellings.iter().enumerate();
        all.filter(|(stat, _)| self.listed.contains(stat)).map(|(_, name)| name.as_str())
    }

    /// Accepts a stat that nobody lists. It is then 0 for everyone.
    pub fn any_stat(&mut self, name: &str, field: &FieldPath) -> Result<StatId> {
        self.stats.intern(name, field).map(StatId::from_index)
    }

    /// Their names are none that users can write.
    pub fn place_stats(&mut self) -> PlaceStats {
        let names = ["at.x", "at.y", "at.radius"];
        let [x, y, radius] =
            names.map(|name| StatId::from_index(self.stats.intern_unchecked(name)));
        PlaceStats { x, y, radius }
    }

    pub fn label(&mut self, name: &str, field: &FieldPath) -> Result<LabelId> {
        let label = self.labels.intern(name, field)?;
        // Show the effect's own spelling, even if a formula mentioned it first.
        self.labels.spellings[label] = name.trim().into();
        Ok(LabelId::from_index(label))
    }

    pub fn has_label(&self, word: &str) -> bool {
        self.labels.find(word.trim()).is_some()
    }

    pub fn kind_or_name(&mut self, word: &str, field: &FieldPath) -> Result<EffectFilter> {
        let name = LabelId::from_index(self.labels.intern(word, field)?);
        Ok(EffectFilter { kind: word.trim().parse().ok(), name })
    }

    pub fn damage_type(&mut self, name: &str, field: &FieldPath) -> Result<DamageType> {
        self.types.intern(name, field).map(DamageType::from_index)
    }

    pub fn tags(&mut self, names: &[TextOr<Tag>], field: &FieldPath) -> Result<Tags> {
        let mut tags =
            names.iter().map(|tag| self.tags.intern(tag.name(), field).map(Tags::single));
        tags.try_fold(Tags::default(), |all, tag| Ok(all.union(tag?)))
    }

    pub fn only_while(&mut self, text: &str, field: &FieldPath) -> Result<WhileId> {
        match self.whiles.insert_full(text.into()).0 {
            10_000.. => field.fail(ErrorKind::Limit("10,000 different texts of while")),
            index => Ok(WhileId::from_index(index)),
        }
    }

    pub fn keyword(&mut self, word: &str, field: &FieldPath) -> Result<KeywordId> {
        self.keywords.intern(word, field).map(KeywordId::from_index)
    }

    /// What each word of `event.is` can mean. Call it only after everything else is compiled.
    pub fn keywords(&self) -> Vec<Keyword> {
        let meanings = |word: &String| {
            let (kind, stat) = (self.types.find(word), self.stats.find(word));
            let (effect_kind, effect_name) = (word.parse().ok(), self.labels.find(word));
            let fact = word.parse().ok();
            Keyword {
                word: word.clone(),
                tag: self.tags.find(word).map(Tags::single).unwrap_or_default(),
                is_more_than_tag: kind.or(stat).or(effect_name).is_some()
                    || (effect_kind, fact) != (None, None),
                kind: kind.map(DamageType::from_index),
                stat: stat.map(StatId::from_index),
                effect_kind,
                effect_name: effect_name.map(LabelId::from_index),
                fact,
            }
        };
        self.keywords.spellings.iter().map(meanings).collect()
    }

    pub fn text(&mut self, text: &str) -> TextId {
        self.texts.push(text.into());
        TextId::from_index(self.texts.len() - 1)
    }

    pub fn into_symbols(self) -> Symbols {
        Symbols {
            stats: self.stats.spellings,
            labels: self.labels.spellings,
            types: self.types.spellings,
            tags: self.tags.spellings,
            whiles: self.whiles.into_iter().collect(),
            texts: self.texts,
        }
    }
}
