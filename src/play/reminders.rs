//! What a referee must not forget in the turn that is open.

use crate::battle::Pair;
use crate::battle::tables::Value;
use crate::combatant::Life;
use crate::dice::Dice;
use crate::event::{ActionId, CombatantId, Effect, Ends};
use crate::record::Moment;

#[derive(Clone, Debug, PartialEq)]
pub enum Reminder {
    DeathSave(CombatantId),
    Stunned(CombatantId),
    Recharge {
        actor: CombatantId,
        action: ActionId,
        needs: i64,
    },
    Save {
        bearer: CombatantId,
        effect: Effect,
    },
    /// At the end of this turn.
    Expires {
        bearer: CombatantId,
        effect: Effect,
    },
    Note(String),
}

impl Moment {
    pub fn reminders(&self) -> Vec<Reminder> {
        let view = self.view();
        let Some(open) = self.state.open.filter(|_| view.tables.refereed) else {
            return Vec::new();
        };
        let (actor, one) = (open.actor, self.state.one(open.actor));
        let mut reminders = Vec::new();
        reminders
            .extend(matches!(one.life, Life::Down { .. }).then_some(Reminder::DeathSave(actor)));
        reminders.extend(one.is_stunned().then_some(Reminder::Stunned(actor)));
        for (at, action) in view.tables.profile(actor).actions.iter().enumerate() {
            if let Some((spent, needs)) =
                action.price.as_ref().and_then(|price| price.recharge.as_ref())
                && view.value(actor, Value::Counter(*spent)) != 0
            {
                let needs = view.suppose(needs, Pair::alone(actor), Dice::middle);
                reminders.push(Reminder::Recharge { actor, action: ActionId::at(at), needs });
            }
        }
        for bearer in &self.state.combatants {
            let counts = bearer.id == actor || !view.tables.scheme.gives_own_turns();
            let mut told = Vec::new();
            for &effect in bearer.effects.iter().filter(|effect| !effect.fresh) {
                if effect.name.is_some_and(|name| told.contains(&name)) {
                    continue;
                }
                let before = reminders.len();
                if effect.ends == Ends::TurnEnd(actor) || counts && effect.ends == Ends::After(1) {
                    reminders.push(Reminder::Expires { bearer: bearer.id, effect });
                } else if effect.save_ends.is_some() && bearer.id == actor {
                    reminders.push(Reminder::Save { bearer: actor, effect });
                }
                told.extend(effect.name.filter(|_| reminders.len() > before));
            }
        }
        reminders.extend(self.fight.entry(actor).notes.iter().cloned().map(Reminder::Note));
        reminders
    }
}
