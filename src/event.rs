//! What happens in a battle, as ids and numbers. Subscribers turn it into words or statistics.

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident($width:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id($width);

        impl $id {
            #[inline(always)]
            pub const fn at(index: usize) -> Self {
                Self(index as $width)
            }

            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A combatant's place in file order.
    CombatantId(u16);
    TeamId(u16);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectType {
    Haste,
    Slow,
    Stun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(TeamId),
    Draw,
}

/// One look of the gnome: it stood at `at`, and compared that row with the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub at: u32,
    pub swapped: bool,
}

/// A row of the turn order at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub id: CombatantId,
    pub initiative: i32,
    pub alive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Order(Vec<Place>),
    /// Replaying `steps` on `before` gives the next `Order`.
    Sort {
        before: Vec<Place>,
        steps: Vec<Step>,
    },
    /// `actor` is `None` when nobody can act.
    Turn {
        turn: u32,
        actor: Option<Place>,
    },
    Skip {
        actor: CombatantId,
    },
    Damage {
        source: CombatantId,
        target: CombatantId,
        amount: i32,
        health: i32,
    },
    Death {
        target: CombatantId,
    },
    Effect {
        kind: EffectType,
        target: CombatantId,
        value: i32,
    },
    Expired {
        kind: EffectType,
        target: CombatantId,
    },
    Initiative {
        target: CombatantId,
        from: i32,
        to: i32,
    },
    Rejected {
        kind: EffectType,
        target: CombatantId,
    },
    End(Outcome),
}

/// How much of the turn order a subscriber is told; building those events is not free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Order,
    SortSteps,
}

pub trait Subscriber {
    fn on(&mut self, event: Event);

    fn detail(&self) -> Detail {
        Detail::Order
    }
}

impl Subscriber for Vec<Event> {
    fn on(&mut self, event: Event) {
        self.push(event);
    }
}
