//! What one action does to its targets, as its text has it.

use crate::import::grammar::Found;
use crate::import::grammar::words::Roll;
use crate::scenario::model::Effect;

/// With its marks, this stays within what a strike may have.
const MOST_RIDERS: usize = 8;
pub const CHARGING: &str = "has(\"Charging\")";
const MOMENTS: [(&str, &str); 2] =
    [(CHARGING, "Charging"), ("target.has(\"Grappled\", self)", "Grappled")];

#[derive(Clone, Debug, Default)]
pub struct Deed {
    pub attack: Option<Attack>,
    pub crowd: Crowd,
    pub area: Option<Area>,
    /// Conditions that a target must meet.
    pub needs: Vec<String>,
    /// The first is the strike itself, and the others are riders of an attack.
    pub steps: Vec<Step>,
    pub marks: Vec<Mark>,
    pub heal: Option<Roll>,
    /// Whom it heals or gives its `gains` to.
    pub helps: Helps,
    pub gains: Vec<Effect>,
    /// The actor regains the damage of this type, or all of it.
    pub drains: Option<Option<String>>,
    /// How many it can grapple at once.
    pub holds: Option<i32>,
    /// It strikes nobody else while it holds someone.
    pub keeps_to_the_held: bool,
    pub inures: Option<Inures>,
    pub is_once_a_round: bool,
    /// One whose most health it drains to 0 dies.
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
    /// All who are in its area.
    Each,
    UpTo(i32),
}

/// The sizes for which the library has a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    Small,
    Medium,
    Large,
    Huge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Helps {
    #[default]
    Itself,
    Anyone,
    Another,
}

/// When a target becomes immune to it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Inures {
    OnSuccess,
    EitherWay,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub guards: Vec<String>,
    pub save: Option<Throw>,
    pub damage: Vec<Dose>,
    /// These two are for what a trait adds to an attack.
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

/// An effect that a step leaves on its target.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub effect: Effect,
    pub step: usize,
    pub stage: Stage,
    pub guards: Vec<String>,
    /// The mark whose ends it shares.
    pub carrier: Option<usize>,
    pub lasts: Lasts,
    /// Of its damage each turn.
    pub mean: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lasts {
    #[default]
    Unsaid,
    Said,
    /// By its nature, as being prone or grappled does.
    Fixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    #[default]
    First,
    /// When the save is failed by so much.
    Badly(i32),
    /// When it is failed again, a turn later.
    Second,
}

impl Area {
    pub fn of(shape: &str, feet: i32) -> Self {
        let [small, medium, large] = match shape {
            "line" => [60, 120, 120],
            "cone" => [15, 30, 40],
            "cube" => [15, 20, 30],
            _ => [10, 15, 20],
        };
        let sizes = [(small, Self::Small), (medium, Self::Medium), (large, Self::Large)];
        sizes.into_iter().find(|size| feet <= size.0).map_or(Self::Huge, |size| size.1)
    }

    pub fn formula(self) -> String {
        format!("{self:?}_area").to_lowercase()
    }
}

impl Dose {
    pub fn of(found: &Found) -> Option<Self> {
        let kind = found.stem("type").or(found.stem("odd_type")).map(String::from);
        Some(Self { roll: found.roll("dice")?, kind })
    }
}

impl Throw {
    pub fn of(found: &Found) -> Option<Self> {
        let stat = format!("{}_save", found.stem("ability")?);
        Some(Self { stat, dc: found.number("dc")?, is_for_half: false })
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
        let guards = self
            .steps
            .iter()
            .flat_map(|it| &it.guards)
            .chain(self.marks.iter().flat_map(|it| &it.guards));
        guards.chain(&self.needs).any(|guard| guard.contains(condition))
    }

    /// As it is when the condition holds that some of it waits for, with the name of that condition.
    pub fn at_its_moment(&self) -> Option<(Self, &'static str)> {
        let (guard, name) = MOMENTS.into_iter().find(|it| self.asks_about(it.0))?;
        let mut deed = self.clone();
        deed.steps.iter_mut().for_each(|step| step.guards.retain(|it| it != guard));
        deed.marks.iter_mut().for_each(|mark| mark.guards.retain(|it| it != guard));
        deed.needs.push(guard.into());
        Some((deed, name))
    }

    /// A condition whose end may be among what was not understood would be for good, which is
    /// worse than none. Returns whether there was one.
    pub fn drop_what_never_ends(&mut self) -> bool {
        let is_endless =
            |mark: &Mark| mark.lasts == Lasts::Unsaid && mark.effect.save_ends.is_none();
        self.marks.iter().position(is_endless).map(|first| self.marks.truncate(first)).is_some()
    }

    pub fn does_anything(&self) -> bool {
        self.harms() || self.heal.is_some() || !self.gains.is_empty()
    }

    /// The share of its damage that is of this type, in percent.
    pub fn share_of(&self, kind: Option<&str>) -> i32 {
        let mean = |is_it: &dyn Fn(&Dose) -> bool| -> f64 {
            self.doses().filter(|dose| is_it(dose)).map(|dose| dose.roll.mean).sum()
        };
        let part = mean(&|dose| kind.is_none() || dose.kind.as_deref() == kind);
        (100.0 * part / mean(&|_| true).max(1.0)).round().clamp(0.0, 100.0) as i32
    }

    pub fn add_step(&mut self, step: Step) {
        self.steps.extend((self.steps.len() < MOST_RIDERS).then_some(step));
    }

    /// Adds what another does to a hit of this attack, if these conditions hold.
    pub fn add_riders(&mut self, other: &Self, guards: &[String]) {
        let (steps, marks) = (self.steps.len(), self.marks.len());
        if steps + marks + other.steps.len() + other.marks.len() > 2 * MOST_RIDERS {
            return;
        }
        self.steps.extend(
            other
                .steps
                .iter()
                .map(|step| Step { guards: [guards, &step.guards].concat(), ..step.clone() }),
        );
        self.marks.extend(other.marks.iter().map(|mark| Mark {
            step: steps + mark.step,
            carrier: mark.carrier.map(|at| marks + at),
            ..mark.clone()
        }));
    }
}
