//! The kinds of clause in a feature's text. `phrases/` lists each one's wordings under its name in
//! snake case.

use std::sync::LazyLock;

use crate::import::grammar::{self, Phrasebook};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    // Filler, and text that does not affect a fight.
    Link,
    Subject,
    Idle,
    Name,
    Never,
    Unclear,

    // Whom an action targets.
    One,
    Each,
    Several,
    Area,
    OnlyIf,

    // Its rolls, and which outcome the text is about.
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

    // When it is used.
    OnceARound,
    BonusAction,
    Occasion,
    Charge,
    Pounce,
    FollowUp,

    // The other actions that it uses.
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

    // Passive abilities.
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
        include_str!("../phrases/actions.txt"),
        include_str!("../phrases/multiattack.txt"),
        include_str!("../phrases/traits.txt"),
        include_str!("../phrases/ignored.txt"),
    ])
});

impl Kind {
    /// Outside a Multiattack, "its wings" or "twice" may be only description.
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

    /// A sentence with no such clause may be only description.
    pub fn is_a_rule(self) -> bool {
        use Kind::*;
        let is_filler =
            matches!(self, Link | Subject | Idle | Or | MultiattackLink | Success | Failure);
        !is_filler && !self.aims() && !self.is_a_time()
    }
}

/// The error for a clause that makes no sense where it is. It counts as unparsed.
pub struct Misplaced;

pub fn ensure(holds: bool) -> Result<(), Misplaced> {
    if holds { Ok(()) } else { Err(Misplaced) }
}
