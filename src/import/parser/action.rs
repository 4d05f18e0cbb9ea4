//! What one action does to its targets, as parsed from its text.

use crate::dnd5e::areas::Area;
use crate::import::grammar::Found;
use crate::import::grammar::words::Roll;
use crate::scenario::model::Effect;

/// Together with the debuffs, this stays within a strike's limit on riders.
const MOST_RIDERS: usize = 8;
pub const CHARGING: &str = "has(\"Charging\")";
/// The guards that name a situation worth waiting for, each with a label for the action's name.
const MOMENTS: [(&str, &str); 2] =
    [(CHARGING, "Charging"), ("target.has(\"Grappled\", self)", "Grappled")];

#[derive(Clone, Debug, Default)]
pub struct Deed {
    pub attack: Option<Attack>,
    pub crowd: Crowd,
    pub area: Option<Area>,
    /// Formulas that a target must satisfy.
    pub needs: Vec<String>,
    /// The first step is the strike itself, and the others are the riders of an attack.
    pub steps: Vec<Step>,
    pub marks: Vec<Mark>,
    pub heal: Option<Roll>,
    /// Who receives the healing and the buffs.
    pub helps: Helps,
    pub gains: Vec<Effect>,
    /// The actor heals by the damage dealt: that of one type, or all of it for `Some(None)`.
    pub drains: Option<Option<String>>,
    /// How many targets it can grapple at once.
    pub holds: Option<i32>,
    /// While it grapples someone, it attacks nobody else.
    pub keeps_to_the_held: bool,
    pub inures: Option<Inures>,
    pub is_once_a_round: bool,
    /// A target dies if this drains its maximum health to 0.
    pub withers_to_death: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Attack {
    pub bonus: i32,
    pub is_melee: bool,
    pub is_a_spell: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Crowd {
    #[default]
    Unsaid,
    One,
    /// Everyone in the area.
    Each,
    UpTo(i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Helps {
    #[default]
    Itself,
    Anyone,
    Another,
}

/// When a target becomes immune to further uses of the action.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Inures {
    OnSuccess,
    EitherWay,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Formulas that must hold for the step to apply.
    pub guards: Vec<String>,
    pub save: Option<Throw>,
    pub damage: Vec<Dose>,
    /// Set, like `is_once_a_turn`, for a step that a trait adds to an attack.
    pub name: Option<String>,
    pub is_once_a_turn: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Throw {
    pub stat: String,
    pub dc: i32,
    pub is_for_half: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dose {
    pub roll: Roll,
    pub kind: Option<String>,
}

/// An effect that a step applies to its target.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub effect: Effect,
    pub step: usize,
    pub stage: Stage,
    pub guards: Vec<String>,
    /// The index of the debuff that this one ends with.
    pub carrier: Option<usize>,
    pub lasts: Lasts,
    /// Its mean damage per turn or, for a drain of maximum health, the percentage drained.
    pub mean: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lasts {
    #[default]
    Unsaid,
    Said,
    /// It follows from the condition itself, as for Prone or Grappled.
    Fixed,
}

/// Which failure of a save applies a debuff.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    #[default]
    First,
    /// The save fails by at least this much.
    Badly(i32),
    /// The save fails again, a turn later.
    Second,
}

impl Dose {
    pub fn of(matched: &Found) -> Option<Self> {
        let kind = matched.stem("type").or(matched.stem("odd_type")).map(String::from);
        Some(Self { roll: matched.roll("dice")?, kind })
    }
}

impl Throw {
    pub fn of(matched: &Found) -> Option<Self> {
        let stat = format!("{}_save", matched.stem("ability")?);
        Some(Self { stat, dc: matched.number("dc")?, is_for_half: false })
    }
}

impl Mark {
    pub fn is(&self, condition: &str) -> bool {
        self.effect.condition.as_deref() == Some(condition)
    }

    pub fn withers(&self) -> bool {
        self.effect.stat.iter().any(|stat| stat == "max_health")
    }

    pub fn takes_turns_away(&self) -> bool {
        ["Asleep", "Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious"]
            .iter()
            .any(|condition| self.is(condition))
    }
}

impl Deed {
    pub fn doses(&self) -> impl Iterator<Item = &Dose> {
        self.steps.iter().flat_map(|step| &step.damage)
    }

    pub fn harms(&self) -> bool {
        self.doses().next().is_some() || !self.marks.is_empty()
    }

    pub fn asks_about(&self, condition: &str) -> bool {
        let step_guards = self.steps.iter().flat_map(|step| &step.guards);
        let guards = step_guards.chain(self.marks.iter().flat_map(|debuff| &debuff.guards));
        guards.chain(&self.needs).any(|guard| guard.contains(condition))
    }

    /// A copy that requires the situation that one of its guards tests for, and that situation's
    /// label.
    pub fn at_its_moment(&self) -> Option<(Self, &'static str)> {
        let (guard, name) = MOMENTS.into_iter().find(|(guard, _)| self.asks_about(guard))?;
        let mut action = self.clone();
        action.steps.iter_mut().for_each(|step| step.guards.retain(|other| other != guard));
        action.marks.iter_mut().for_each(|debuff| debuff.guards.retain(|other| other != guard));
        action.needs.push(guard.into());
        Some((action, name))
    }

    /// Drops debuffs from the first that has no end. Its end may be in the unparsed text, and a
    /// permanent condition is worse than a missing one. Returns whether any were dropped.
    pub fn drop_what_never_ends(&mut self) -> bool {
        let is_endless =
            |debuff: &Mark| debuff.lasts == Lasts::Unsaid && debuff.effect.save_ends.is_none();
        self.marks.iter().position(is_endless).map(|first| self.marks.truncate(first)).is_some()
    }

    pub fn does_anything(&self) -> bool {
        self.harms() || self.heal.is_some() || !self.gains.is_empty()
    }

    /// The percentage of its damage that is of this type.
    pub fn share_of(&self, kind: Option<&str>) -> i32 {
        let mean = |matches: &dyn Fn(&Dose) -> bool| -> f64 {
            self.doses().filter(|part| matches(part)).map(|part| part.roll.mean).sum()
        };
        let part = mean(&|part| kind.is_none() || part.kind.as_deref() == kind);
        (100.0 * part / mean(&|_| true).max(1.0)).round().clamp(0.0, 100.0) as i32
    }

    pub fn add_step(&mut self, step: Step) {
        if self.steps.len() < MOST_RIDERS {
            self.steps.push(step);
        }
    }

    /// Adds the steps and debuffs of `other` as riders of this attack, under `guards`.
    pub fn add_riders(&mut self, other: &Self, guards: &[String]) {
        let (step_offset, debuff_offset) = (self.steps.len(), self.marks.len());
        if step_offset + debuff_offset + other.steps.len() + other.marks.len() > 2 * MOST_RIDERS {
            return;
        }
        for step in &other.steps {
            self.steps.push(Step { guards: [guards, &step.guards].concat(), ..step.clone() });
        }
        self.marks.extend(other.marks.iter().map(|debuff| Mark {
            step: step_offset + debuff.step,
            carrier: debuff.carrier.map(|index| debuff_offset + index),
            ..debuff.clone()
        }));
    }
}
