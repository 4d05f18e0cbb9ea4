//! Reads one feature of a stat block. One reader serves every format, because their structured
//! fields are often wrong and their prose is the rule. What it does not understand it keeps, so
//! that a new wording becomes a note and never a wrong number.

pub mod casting;
pub mod deed;
mod deed_reader;
pub mod gifts;
pub mod kinds;
pub mod plan;
pub mod title;

use deed::{Area, Deed};
use deed_reader::DeedReader;
use gifts::Gift;
use kinds::{Clause, Kind, Misplaced, PHRASES, ensure};
use plan::Plan;

use super::grammar::Piece;
use super::grammar::names::Names;
use super::grammar::weight::Weight;
use super::grammar::words::{Word, odd_average, plain, sentences, stems, unmarked, words};
use crate::terms::Trigger;

/// More than any book has in one; the rest is not understood.
const MOST_WORDS: usize = 150;
const MOST_SENTENCES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    Hit {
        only_in_melee: bool,
    },
    Damaged,
    /// An enemy starts its turn this near.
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
    /// Its deed joins this attack when the creature charges.
    pub charges_with: Option<usize>,
    /// After a charge it may make this attack on one who is prone.
    pub pounces_with: Option<usize>,
    /// It makes this attack too, if the last one hit.
    pub follows_a_hit_with: Option<usize>,
    /// It only leads up to the features that follow it.
    pub has_options: bool,
    pub legendary_uses: Option<i32>,
    /// Some of it is known to have no bearing on a fight.
    pub is_partly_idle: bool,
    /// It is only for some targets or some occasions, and which was not understood.
    pub has_an_unread_proviso: bool,
    /// The sentences that matter and were not wholly understood.
    pub unread: Vec<String>,
}

struct Reader<'a> {
    names: Names<'a>,
    is_a_multiattack: bool,
    deed: DeedReader,
    reading: Reading,
}

pub fn gravest(words: &[Word]) -> Weight {
    words.iter().map(|word| word.weight).max().unwrap_or_default()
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
    pub fn of(text: &str, names: Names, is_a_multiattack: bool) -> Self {
        let mut reader = Reader {
            names,
            is_a_multiattack,
            deed: DeedReader::default(),
            reading: Self::default(),
        };
        let (text, mut doubts) = (unmarked(text), Vec::new());
        for (at, sentence) in sentences(&text).into_iter().enumerate() {
            let words = words(&plain(sentence));
            if at >= MOST_SENTENCES || words.len() > MOST_WORDS {
                reader.leave_unread(sentence, &words);
                break;
            }
            let is_allowed = |kind: Kind| {
                kind != Kind::Name && (is_a_multiattack || !kind.is_only_for_a_multiattack())
            };
            let pieces = PHRASES.split(&words, &names, is_allowed);
            if at == 0 && matches!(&pieces[..], [Piece::Clause(it), ..] if it.kind == Kind::Never) {
                return Self { is_partly_idle: true, ..Self::default() };
            }
            let opens_with_an_if =
                matches!(pieces.first(), Some(Piece::Unread(words)) if words[0].stem == "if");
            let is_understood = reader.read(&pieces) && !(at == 0 && opens_with_an_if);
            reader.reading.has_an_unread_proviso |=
                at == 0 && !is_understood && is_a_proviso(&words);
            match is_understood {
                true => {}
                false if is_description(&pieces, false) => doubts.push(sentence.into()),
                false => reader.leave_unread(sentence, &words),
            }
        }
        let Reader { deed, mut reading, .. } = reader;
        // Plain talk of a target matters only where something is done to one.
        if deed.deed.does_anything() {
            reading.unread.append(&mut doubts);
        }
        let mut deed = deed.finish();
        if !reading.unread.is_empty() && deed.drop_what_never_ends() {
            reading.unread = vec![text.clone()];
        }
        let doubt = odd_average(&text).filter(|_| deed.does_anything());
        reading.unread.extend(doubt.map(|odd| format!("{odd}; the dice are used.")));
        Self { deed, ..reading }
    }
}

/// The entry of the library that a feature of this name is; "" for one that has no bearing.
pub fn entry_named(name: &str, names: &Names) -> Option<&'static str> {
    match &PHRASES.split(&words(&plain(name)), names, |kind| kind == Kind::Name)[..] {
        [Piece::Clause(clause)] => Some(clause.argument),
        _ => None,
    }
}

/// "If it is outside, it calls…", or "It kisses a charmed creature".
fn is_a_proviso(sentence: &[Word]) -> bool {
    let prey = stems("willing charmed grappled grappling incapacitated unconscious sleeping prone");
    let results = stems("dc damage");
    let mut lead_in = sentence.iter().take_while(|word| !results.contains(&word.stem));
    sentence.first().is_some_and(|word| word.stem == "if")
        || lead_in.any(|word| prey.contains(&word.stem))
}

/// "The dragon exhales fire in a 30-foot cone" has words that we do not know, and need not.
fn is_description(pieces: &[Piece<Kind>], is_of_a_deed: bool) -> bool {
    let is_a_rule = |piece: &Piece<Kind>| match piece {
        Piece::Clause(clause) => clause.kind.is_a_rule(),
        Piece::Unread(words) => gravest(words) >= Weight::Weighty,
    };
    let names_a_target = |piece: &Piece<Kind>| matches!(piece, Piece::Clause(it) if it.argument == "target" || it.kind.is_a_time() || it.kind.aims() && it.kind != Kind::Area);
    !pieces.iter().any(|piece| is_a_rule(piece) || is_of_a_deed && names_a_target(piece))
}

impl Reader<'_> {
    fn leave_unread(&mut self, sentence: &str, words: &[Word]) {
        self.reading.unread.push(sentence.into());
        if words.iter().any(|word| word.stem == "dc") && self.deed.deed.harms() {
            self.deed.lose_the_thread();
        }
    }

    /// Returns whether all that matters in the sentence was understood.
    fn read(&mut self, pieces: &[Piece<Kind>]) -> bool {
        let plan = self.reading.plan.clone();
        let is_understood = match is_description(pieces, true) {
            true => self.skim(pieces),
            false => self.read_closely(pieces),
        };
        if !is_understood {
            // What is said of a routine afterwards seldom just adds to it.
            if !plan.is_empty() {
                self.reading.plan = plan;
            }
            self.take_the_area(pieces);
        }
        self.deed.end_sentence().is_ok() && is_understood
    }

    /// A shape and its size mean the same in any sentence.
    fn take_the_area(&mut self, pieces: &[Piece<Kind>]) {
        for piece in pieces {
            if let Piece::Clause(clause) = piece
                && clause.kind == Kind::Area
                && clause.found.has("shape")
                && self.deed.deed.area.is_none()
            {
                _ = self.deed.take(clause);
            }
        }
    }

    fn skim(&mut self, pieces: &[Piece<Kind>]) -> bool {
        for piece in pieces {
            match piece {
                Piece::Clause(clause) if clause.kind == Kind::Area => _ = self.deed.take(clause),
                Piece::Clause(clause) => self.reading.is_partly_idle |= clause.kind == Kind::Idle,
                Piece::Unread(_) => {}
            }
        }
        true
    }

    /// Plain words that lead up to the target are description. Any other that is not understood
    /// spoils the sentence, and one that is more than plain ends the reading of it.
    fn read_closely(&mut self, pieces: &[Piece<Kind>]) -> bool {
        let aims = |piece: &Piece<Kind>| matches!(piece, Piece::Clause(it) if it.kind.aims());
        let (lead_in, mut is_whole) = (pieces.iter().position(aims).unwrap_or(0), true);
        for (at, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Unread(words) if gravest(words) == Weight::Plain => is_whole &= at < lead_in,
                Piece::Unread(_) if self.is_in_the_head_of_an_attack(pieces, at) => {
                    is_whole = false
                }
                Piece::Unread(_) => return false,
                Piece::Clause(clause) => {
                    if self.is_qualified(clause, &pieces[at + 1..]) || self.take(clause).is_err() {
                        return false;
                    }
                }
            }
        }
        is_whole
    }

    /// "One creature that can't see it, 7 (2d6) fire damage" still does its damage.
    fn is_in_the_head_of_an_attack(&self, pieces: &[Piece<Kind>], at: usize) -> bool {
        let is_damage = |it: &Piece<Kind>| matches!(it, Piece::Clause(it) if matches!(it.kind, Kind::Damage | Kind::Hit));
        matches!(&pieces[0], Piece::Clause(first) if first.kind == Kind::Attack)
            && !pieces[..at].iter().any(is_damage)
    }

    /// Whether words that we do not know say when it holds. An attack's own damage is sure to.
    fn is_qualified(&self, clause: &Clause, rest: &[Piece<Kind>]) -> bool {
        use Kind::*;
        let is_its_damage =
            clause.kind == Damage && !self.deed.deed.harms() && self.deed.has_a_roll();
        let may_be = matches!(
            clause.kind,
            Damage | Lands | Kills | Heals | Ongoing | Has | Defense | SavesWell | Regenerates
        );
        let next = rest.iter().find(|it| !matches!(it, Piece::Clause(it) if it.kind == Subject));
        let is_qualified =
            matches!(next, Some(Piece::Unread(words)) if words[0].weight == Weight::Qualifying);
        may_be && is_qualified && !is_its_damage
    }

    fn take(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        use Kind::*;
        let (found, reading) = (&clause.found, &mut self.reading);
        let action = || found.part("action").and_then(|it| self.names.action(it.words()));
        match clause.kind {
            Link if !reading.plan.is_empty() => {
                reading.plan.routine().has_an_and |= found.words()[0].stem == "and"
            }
            Link | MultiattackLink => {}
            Idle | Never => reading.is_partly_idle = true,
            Unclear | Name => return Err(Misplaced),
            BonusAction => reading.is_a_bonus_action = true,
            Options => reading.has_options = true,
            LegendaryUses => reading.legendary_uses = found.number("n"),
            FollowUp => reading.follows_a_hit_with = action(),
            Pounce => reading.pounces_with = action(),
            Charge => {
                reading.charges_with = action();
                self.deed.ride_on_a_hit();
            }
            Occasion => self.take_occasion(clause)?,
            Or if reading.plan.is_empty() => ensure(self.is_a_multiattack)?,
            Call | BareCall | Total | OnlyOnce | Different | Spread | Swap | Or => {
                ensure(!self.deed.has_a_roll() && !self.deed.deed.does_anything())?;
                reading.plan.take(clause, &self.names)?;
                self.deed.rides = true;
            }
            Has | MagicWeapons | ExtraDamage | Regenerates | StoppedBy | Defense | SavesWell => {
                ensure(
                    !self.deed.has_a_roll() || ["Disgorge", "Grappler"].contains(&clause.argument),
                )?;
                reading.gifts.push(Gift::of(clause, &self.names)?)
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
        let occasion = match clause.argument {
            "hit" => Occasion::Hit { only_in_melee: clause.found.has("melee") },
            "damaged" => Occasion::Damaged,
            "turn_start" => Occasion::Near(Area::of("", clause.found.number("reach").unwrap_or(0))),
            "own_turn_start" => Occasion::OwnTurnStart,
            "own_turn_end" => Occasion::OwnTurnEnd,
            _ => Occasion::Fell,
        };
        self.deed.is_aimed |= matches!(occasion, Occasion::Hit { .. } | Occasion::Near(_));
        self.reading.occasion = Some(occasion);
        Ok(())
    }
}
