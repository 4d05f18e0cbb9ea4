//! Parses the prose of one feature of a stat block. One parser serves every format, because the
//! tools' structured fields are often wrong and the prose is the rule. Unparsed text is kept, so
//! that a new wording becomes a note and never a wrong number.

pub mod action;
mod action_parser;
pub mod clauses;
pub mod passives;
pub mod plan;
pub mod spellcasting;
pub mod title;

use action::Deed;
use action_parser::DeedReader;
use clauses::{Clause, Kind, Misplaced, PHRASES, ensure};
use passives::Gift;
use plan::Plan;

use super::grammar::Piece;
use super::grammar::names::Names;
use super::grammar::weight::Weight;
use super::grammar::words::{
    Word, max_importance, odd_average, plain, sentences, stems, unmarked, words,
};
use crate::dnd5e::areas::Area;
use crate::terms::Trigger;

/// Limits on a sentence and a feature, beyond what any book needs. The excess is left unparsed.
const MOST_WORDS: usize = 150;
const MOST_SENTENCES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    Hit {
        only_in_melee: bool,
    },
    Damaged,
    /// An enemy starts its turn within this area.
    Near(Area),
    OwnTurnStart,
    OwnTurnEnd,
    Fell,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub deed: Deed,
    pub plan: Plan,
    pub gifts: Vec<Gift>,
    pub occasion: Option<Occasion>,
    pub is_a_bonus_action: bool,
    /// The attack that this feature's action adds to when the creature charges.
    pub charges_with: Option<usize>,
    /// The attack that it may make on a prone target after a charge.
    pub pounces_with: Option<usize>,
    /// The extra attack that it makes after a hit.
    pub follows_a_hit_with: Option<usize>,
    /// Whether it only introduces the features that follow it.
    pub has_options: bool,
    pub legendary_uses: Option<i32>,
    /// Whether some of its text is known not to affect a fight.
    pub is_partly_idle: bool,
    /// Whether it starts with a requirement that was not understood.
    pub has_an_unread_proviso: bool,
    /// The sentences that matter but were not fully understood.
    pub unread: Vec<String>,
}

struct Reader<'a> {
    names: Names<'a>,
    is_a_multiattack: bool,
    deed: DeedReader,
    reading: Reading,
}

impl Occasion {
    pub fn trigger(self) -> Trigger {
        match self {
            Self::Hit { .. } => Trigger::Hit,
            Self::Damaged => Trigger::Damaged,
            Self::Near(_) | Self::OwnTurnStart => Trigger::TurnStart,
            Self::OwnTurnEnd => Trigger::TurnEnd,
            Self::Fell => Trigger::Fell,
        }
    }
}

impl Reading {
    pub fn of(text: &str, names: Names, is_multiattack: bool) -> Self {
        let mut parser = Reader {
            names,
            is_a_multiattack: is_multiattack,
            deed: DeedReader::default(),
            reading: Self::default(),
        };
        let (text, mut maybe_relevant) = (unmarked(text), Vec::new());
        for (index, sentence) in sentences(&text).into_iter().enumerate() {
            let words = words(&plain(sentence));
            if index >= MOST_SENTENCES || words.len() > MOST_WORDS {
                parser.leave_unread(sentence, &words);
                break;
            }
            let is_allowed = |kind: Kind| {
                kind != Kind::Name && (is_multiattack || !kind.is_only_for_a_multiattack())
            };
            let segments = PHRASES.split(&words, &names, is_allowed);
            if index == 0
                && matches!(&segments[..], [Piece::Clause(first), ..] if first.kind == Kind::Never)
            {
                return Self { is_partly_idle: true, ..Self::default() };
            }
            let starts_with_if =
                matches!(segments.first(), Some(Piece::Unread(words)) if words[0].stem == "if");
            let is_understood = parser.read(&segments) && !(index == 0 && starts_with_if);
            parser.reading.has_an_unread_proviso |=
                index == 0 && !is_understood && is_a_proviso(&words);
            if !is_understood && is_description(&segments, false) {
                maybe_relevant.push(sentence.into());
            } else if !is_understood {
                parser.leave_unread(sentence, &words);
            }
        }
        let Reader { deed: action_parser, reading: mut parsed, .. } = parser;
        // Description that mentions a target matters only if the feature does something.
        if action_parser.deed.does_anything() {
            parsed.unread.append(&mut maybe_relevant);
        }
        let mut action = action_parser.finish();
        if !parsed.unread.is_empty() && action.drop_what_never_ends() {
            parsed.unread = vec![text.clone()];
        }
        let misprint = odd_average(&text).filter(|_| action.does_anything());
        parsed.unread.extend(misprint.map(|text| format!("{text}; the dice are used.")));
        Self { deed: action, ..parsed }
    }
}

/// The library entry that a feature's name refers to; "" if such a feature does not affect a fight.
pub fn entry_named(name: &str, names: &Names) -> Option<&'static str> {
    match &PHRASES.split(&words(&plain(name)), names, |kind| kind == Kind::Name)[..] {
        [Piece::Clause(clause)] => Some(clause.argument),
        _ => None,
    }
}

/// Whether a sentence states a requirement: "If it is outside, it calls…", "It kisses a charmed
/// creature".
fn is_a_proviso(sentence: &[Word]) -> bool {
    let target_states =
        stems("willing charmed grappled grappling incapacitated unconscious sleeping prone");
    let results = stems("dc damage");
    let mut lead_in = sentence.iter().take_while(|word| !results.contains(&word.stem));
    sentence.first().is_some_and(|word| word.stem == "if")
        || lead_in.any(|word| target_states.contains(&word.stem))
}

/// Whether a sentence is only flavor, like "The dragon exhales fire in a 30-foot cone". With
/// `counts_targets`, one that mentions a target or a duration is not.
fn is_description(segments: &[Piece<Kind>], counts_targets: bool) -> bool {
    let is_rule = |segment: &Piece<Kind>| match segment {
        Piece::Clause(clause) => clause.kind.is_a_rule(),
        Piece::Unread(words) => max_importance(words) >= Weight::Weighty,
    };
    let mentions_target = |segment: &Piece<Kind>| {
        let Piece::Clause(Clause { kind, argument, .. }) = segment else { return false };
        *argument == "target" || kind.is_a_time() || kind.aims() && *kind != Kind::Area
    };
    !segments.iter().any(|segment| is_rule(segment) || counts_targets && mentions_target(segment))
}

impl Reader<'_> {
    fn leave_unread(&mut self, sentence: &str, words: &[Word]) {
        self.reading.unread.push(sentence.into());
        if words.iter().any(|word| word.stem == "dc") && self.deed.deed.harms() {
            self.deed.lose_the_thread();
        }
    }

    /// Returns whether everything that matters in the sentence was understood.
    fn read(&mut self, segments: &[Piece<Kind>]) -> bool {
        let plan = self.reading.plan.clone();
        let is_understood = if is_description(segments, true) {
            self.skim(segments);
            true
        } else {
            self.read_closely(segments)
        };
        if !is_understood {
            // A later sentence about a routine seldom just adds to it, so undo its partial changes.
            if !plan.is_empty() {
                self.reading.plan = plan;
            }
            self.take_the_area(segments);
        }
        self.deed.end_sentence().is_ok() && is_understood
    }

    /// Takes the area from a sentence that was not understood, as a shape and size are unambiguous.
    fn take_the_area(&mut self, segments: &[Piece<Kind>]) {
        for segment in segments {
            if let Piece::Clause(clause) = segment
                && clause.kind == Kind::Area
                && clause.found.has("shape")
                && self.deed.deed.area.is_none()
            {
                _ = self.deed.take(clause);
            }
        }
    }

    fn skim(&mut self, segments: &[Piece<Kind>]) {
        for segment in segments {
            match segment {
                Piece::Clause(clause) if clause.kind == Kind::Area => _ = self.deed.take(clause),
                Piece::Clause(clause) => self.reading.is_partly_idle |= clause.kind == Kind::Idle,
                Piece::Unread(_) => {}
            }
        }
    }

    /// Unknown plain words before the target are description. Later ones make the sentence not
    /// understood, and an important one also stops the parsing.
    fn read_closely(&mut self, segments: &[Piece<Kind>]) -> bool {
        let aims = |segment: &Piece<Kind>| segment.kind().is_some_and(Kind::aims);
        let (lead_in, mut is_understood) = (segments.iter().position(aims).unwrap_or(0), true);
        for (index, segment) in segments.iter().enumerate() {
            match segment {
                Piece::Unread(words) if max_importance(words) == Weight::Plain => {
                    is_understood &= index < lead_in
                }
                Piece::Unread(_) if self.is_in_the_head_of_an_attack(segments, index) => {
                    is_understood = false
                }
                Piece::Unread(_) => return false,
                Piece::Clause(clause) => {
                    if self.is_qualified(clause, &segments[index + 1..])
                        || self.take(clause).is_err()
                    {
                        return false;
                    }
                }
            }
        }
        is_understood
    }

    /// Unknown words between an attack's roll and its damage do not stop the parsing: "one creature
    /// that can't see it, 7 (2d6) fire damage".
    fn is_in_the_head_of_an_attack(&self, segments: &[Piece<Kind>], index: usize) -> bool {
        let is_damage =
            |segment: &Piece<Kind>| matches!(segment.kind(), Some(Kind::Damage | Kind::Hit));
        segments[0].kind() == Some(Kind::Attack) && !segments[..index].iter().any(is_damage)
    }

    /// Whether unknown words such as "if…" restrict the clause. An attack's main damage is never
    /// restricted.
    fn is_qualified(&self, clause: &Clause, rest: &[Piece<Kind>]) -> bool {
        use Kind::*;
        let is_main_damage =
            clause.kind == Damage && !self.deed.deed.harms() && self.deed.has_a_roll();
        let can_be_restricted = matches!(
            clause.kind,
            Damage | Lands | Kills | Heals | Ongoing | Has | Defense | SavesWell | Regenerates
        );
        let next = rest.iter().find(|segment| segment.kind() != Some(Subject));
        let is_qualified =
            matches!(next, Some(Piece::Unread(words)) if words[0].weight == Weight::Qualifying);
        can_be_restricted && is_qualified && !is_main_damage
    }

    fn take(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        use Kind::*;
        let (matched, parsed) = (&clause.found, &mut self.reading);
        let attack = || matched.part("action").and_then(|part| self.names.action(part.words()));
        match clause.kind {
            Link if !parsed.plan.is_empty() => {
                parsed.plan.routine().has_an_and |= matched.words()[0].stem == "and"
            }
            Link | MultiattackLink => {}
            Idle | Never => parsed.is_partly_idle = true,
            Unclear | Name => return Err(Misplaced),
            BonusAction => parsed.is_a_bonus_action = true,
            Options => parsed.has_options = true,
            LegendaryUses => parsed.legendary_uses = matched.number("n"),
            FollowUp => parsed.follows_a_hit_with = attack(),
            Pounce => parsed.pounces_with = attack(),
            Charge => {
                parsed.charges_with = attack();
                self.deed.ride_on_a_hit();
            }
            Occasion => self.take_occasion(clause)?,
            Or if parsed.plan.is_empty() => ensure(self.is_a_multiattack)?,
            Call | BareCall | Total | OnlyOnce | Different | Spread | Swap | Or => {
                ensure(!self.deed.has_a_roll() && !self.deed.deed.does_anything())?;
                parsed.plan.take(clause, &self.names)?;
                self.deed.rides = true;
            }
            Has | MagicWeapons | ExtraDamage | Regenerates | StoppedBy | Defense | SavesWell => {
                ensure(
                    !self.deed.has_a_roll() || ["Disgorge", "Grappler"].contains(&clause.argument),
                )?;
                parsed.gifts.push(Gift::of(clause, &self.names)?)
            }
            _ => {
                ensure(!self.is_a_multiattack || clause.kind == Subject)?;
                self.deed.take(clause)?
            }
        }
        Ok(())
    }

    fn take_occasion(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        ensure(
            self.reading.occasion.is_none() && !self.deed.has_a_roll() && !self.deed.deed.harms(),
        )?;
        let trigger = match clause.argument {
            "hit" => Occasion::Hit { only_in_melee: clause.found.has("melee") },
            "damaged" => Occasion::Damaged,
            "turn_start" => {
                Occasion::Near(Area::new("", clause.found.number("reach").unwrap_or(0)))
            }
            "own_turn_start" => Occasion::OwnTurnStart,
            "own_turn_end" => Occasion::OwnTurnEnd,
            _ => Occasion::Fell,
        };
        self.deed.is_aimed |= matches!(trigger, Occasion::Hit { .. } | Occasion::Near(_));
        self.reading.occasion = Some(trigger);
        Ok(())
    }
}
