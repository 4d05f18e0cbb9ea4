//! The kinds of clause that a feature's text is made of. `phrases/` has the wordings of each.

use std::sync::LazyLock;

use crate::import::grammar::{self, Phrasebook};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    // What only holds a sentence together, or has no bearing.
    Link,
    Subject,
    Idle,
    Name,
    Never,
    Unclear,

    // Whom an action is aimed at.
    One,
    Each,
    Several,
    Area,
    OnlyIf,

    // Its rolls, and which outcome is spoken of.
    Attack,
    Hit,
    Following,
    Save,
    LateSave,
    Failure,
    Badly,
    Again,
    Half,
    Success,
    Inured,

    // What it does, and for how long.
    Damage,
    Weaker,
    Ongoing,
    Lands,
    Hinders,
    Kills,
    Withers,
    Drains,
    Heals,
    Gains,
    Lasts,
    Until,
    SaveEnds,
    Breaks,
    Meanwhile,
    Holds,

    // When it comes.
    OnceARound,
    BonusAction,
    Occasion,
    Charge,
    Pounce,
    FollowUp,

    // The other actions that it makes use of.
    Call,
    BareCall,
    Total,
    OnlyOnce,
    Different,
    Spread,
    Swap,
    Or,
    MultiattackLink,
    Options,
    LegendaryUses,

    // What the creature always has.
    Has,
    MagicWeapons,
    ExtraDamage,
    Regenerates,
    StoppedBy,
    Defense,
    SavesWell,
}

pub type Clause<'a> = grammar::Clause<'a, Kind>;

pub static PHRASES: LazyLock<Phrasebook<Kind>> = LazyLock::new(|| {
    Phrasebook::of(&[
        include_str!("../phrases/deeds.txt"),
        include_str!("../phrases/routines.txt"),
        include_str!("../phrases/traits.txt"),
        include_str!("../phrases/idle.txt"),
    ])
});

impl Kind {
    /// Elsewhere "its wings" or "twice" may be mere description.
    pub fn is_only_for_a_multiattack(self) -> bool {
        use Kind::*;
        matches!(self, BareCall | FollowUp | Total | OnlyOnce | Different | MultiattackLink)
    }

    pub fn aims(self) -> bool {
        matches!(self, Self::One | Self::Each | Self::Several | Self::Area | Self::OnlyIf)
    }

    pub fn is_a_time(self) -> bool {
        matches!(self, Self::Lasts | Self::Until)
    }

    /// A sentence with none of these may be only description.
    pub fn is_a_rule(self) -> bool {
        use Kind::*;
        let is_slight =
            matches!(self, Link | Subject | Idle | Or | MultiattackLink | Success | Failure);
        !is_slight && !self.aims() && !self.is_a_time()
    }
}

/// A clause that makes no sense where it stands. It counts as not understood.
pub struct Misplaced;

pub fn ensure(holds: bool) -> Result<(), Misplaced> {
    if holds { Ok(()) } else { Err(Misplaced) }
}
