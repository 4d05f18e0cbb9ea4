//! An occasion: something that happens to someone, as answers and an effect's `while` see it.

use super::View;
use super::compiled::{ActionTraits, Fact, Keyword};
use super::formulas::Pair;
use crate::dice::Keep;
use crate::effects::{EffectPart, EffectType, Modifiers};
use crate::terms::{
    ActionTraitsId, CombatantId, DamageTypes, Difficulty, KeywordId, LabelId, WhileId,
};

#[derive(Clone, Copy, Debug)]
pub struct Occasion {
    pub subject: CombatantId,
    pub source: Option<CombatantId>,
    pub about: ActionTraitsId,
    /// Of the damage.
    pub amount: i32,
    /// A d20's total less what it had to reach.
    pub margin: i32,
    /// What that d20 showed.
    pub natural: u8,
    /// Which of two d20 the roll to hit kept.
    pub kept: Keep,
    /// Once the damage is rolled: those of its types that got through.
    pub types: Option<DamageTypes>,
    pub is_critical: bool,
    pub is_saved: bool,
    /// Its save, or a rider's, is for half.
    pub is_half: bool,
    /// The save that is being made.
    pub save: Option<Difficulty>,
    /// The effect that ticks, or that is saved against.
    pub effect: Option<(EffectType, Option<LabelId>)>,
    /// For a reaction of elements: the strike that it is part of, whose effects it does not break.
    pub part_of: ActionTraitsId,
    /// A `while` is being asked, so `has` asks no other, which might ask the first again.
    pub is_in_a_while: bool,
}

impl Occasion {
    pub const NONE: Self = Self {
        subject: CombatantId::from_index(0),
        source: None,
        about: ActionTraitsId::from_index(0),
        amount: 0,
        margin: 0,
        natural: 0,
        kept: Keep::All,
        types: None,
        is_critical: false,
        is_saved: false,
        is_half: false,
        save: None,
        effect: None,
        part_of: ActionTraitsId::from_index(0),
        is_in_a_while: false,
    };

    /// With no source, and nothing more to say of it.
    pub fn of(subject: CombatantId) -> Self {
        Self { subject, ..Self::NONE }
    }

    pub fn brought_by(self, source: CombatantId, about: ActionTraitsId) -> Self {
        Self { source: Some(source), about, ..self }
    }

    /// The subject, and the other party if there is one.
    pub fn parties(&self) -> Pair {
        Pair { actor: self.subject, target: self.source.unwrap_or(self.subject) }
    }

    /// A rider's damage joins the blow's; so does its save, if the blow had none.
    pub fn take_in(&mut self, rider: &Self) {
        (self.amount, self.types) = (rider.amount, rider.types);
        if self.save.is_none() {
            (self.save, self.is_saved, self.is_half) = (rider.save, rider.is_saved, rider.is_half);
        }
    }

    /// For a `while` to read. Only a lively battle has any, so in another it need not be built.
    pub fn for_whiles(&self, is_lively: bool) -> &Self {
        if is_lively { self } else { &Self::NONE }
    }

    /// The same as it happens to the source.
    pub fn turned_round(self) -> Self {
        let Pair { actor, target } = self.parties();
        Self { subject: target, source: Some(actor), ..self }
    }
}

impl<'a> View<'a> {
    /// `event.is("word")`.
    #[inline(always)]
    pub(super) fn event_is(&self, asked: KeywordId) -> bool {
        let (event, word) = (self.occasion, &self.compiled.keywords[asked.index()]);
        let about = &self.compiled.action_traits[event.about.index()];
        let tags = event.save.map_or(about.tags, |save| save.tags);
        tags.intersects(word.tag) || word.is_more_than_tag && self.event_is_otherwise(word, about)
    }

    #[cold]
    fn event_is_otherwise(&self, word: &Keyword, about: &ActionTraits) -> bool {
        let event = self.occasion;
        let is_saved_by =
            |stat| about.saves.contains(&stat) || event.save.is_some_and(|it| it.stat == stat);
        let mut effects = about.effects.iter().copied().chain(event.effect);
        word.kind.is_some_and(|kind| event.types.unwrap_or(about.types).contains(kind))
            || word.stat.is_some_and(is_saved_by)
            || (word.effect_kind.is_some() || word.effect_name.is_some())
                && effects.any(|(kind, name)| {
                    Some(kind) == word.effect_kind || name.is_some() && name == word.effect_name
                })
            || word.fact.is_some_and(|fact| match fact {
                Fact::Critical => event.is_critical,
                Fact::WithAdvantage => matches!(event.kept, Keep::Highest(_)),
                Fact::WithDisadvantage => matches!(event.kept, Keep::Lowest(_)),
                Fact::Saved => event.is_saved,
                Fact::Half if event.is_half => true,
                Fact::Attack | Fact::D20 | Fact::Half => about.facts.has(fact),
            })
    }

    /// Whether a part's `while` holds. `pair` is its bearer and the other party.
    #[inline(always)]
    pub(super) fn counts(&self, part: &EffectPart, pair: Pair) -> bool {
        part.only_while.is_none_or(|id| self.occasion.is_in_a_while || self.while_holds(id, pair))
    }

    #[cold]
    fn while_holds(&self, id: WhileId, pair: Pair) -> bool {
        let occasion = Occasion { is_in_a_while: true, ..*self.occasion };
        self.about(&occasion).is_so(&self.compiled.whiles[id.index()], pair)
    }

    /// Those parts of what `pair.actor` bears that are of interest, and count on this occasion.
    #[inline(always)]
    pub(super) fn for_each_that_counts(
        &self,
        pair: Pair,
        is_of_interest: impl Fn(&EffectPart) -> bool,
        mut visit: impl FnMut(&EffectPart),
    ) {
        self.state.combatant(pair.actor).effects.for_each_part(
            #[inline(always)]
            |part| {
                if is_of_interest(part) && self.counts(part, pair) {
                    visit(part);
                }
            },
        );
    }

    /// Something of what the effects of `pair.actor` do to it on this occasion.
    #[inline(always)]
    pub(super) fn influence_on<T>(&self, pair: Pair, read: impl Fn(&Modifiers) -> T) -> T {
        let bearer = self.state.combatant(pair.actor);
        match bearer.effects.any_is_intricate() {
            true => read(&self.influence_with_whiles(pair)),
            false => read(bearer.modifiers()),
        }
    }

    #[cold]
    fn influence_with_whiles(&self, pair: Pair) -> Modifiers {
        let mut influence = *self.state.combatant(pair.actor).modifiers();
        let has_a_while = |part: &EffectPart| part.only_while.is_some() && !part.is_percent;
        self.for_each_that_counts(pair, has_a_while, |part| influence.add(part));
        influence
    }
}
