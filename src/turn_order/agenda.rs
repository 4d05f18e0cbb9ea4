//! What bears on the coming turns beside the list: extra turns, advances and declarations.

use std::collections::VecDeque;

use crate::combatant::Combatant;
use crate::terms::{ActionId, CombatantId};

/// So many may wait at one time; any more are lost.
pub const MAX_EXTRA_TURNS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Schedule {
    /// Whose they are, in the order in which they landed.
    pub extra_turns: VecDeque<CombatantId>,
    /// Of the actor of this turn. They count once it has paid.
    pub advances: Vec<i32>,
    /// Under `declared`, of those who are still to come in this round, by id.
    declarations: Vec<Option<Declaration>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Declaration {
    Pending,
    /// Tactics declare last, so that until then there is nothing of theirs to see. At a referee's
    /// table they declare only once the battle is left to itself.
    LeftToTactics,
    Made(Declared),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declared {
    /// `None` to wait.
    pub action: Option<ActionId>,
    pub priority: i32,
    /// With none, it is aimed on the turn.
    pub targets: Vec<CombatantId>,
    pub is_by_tactics: bool,
}

impl Schedule {
    pub fn is_empty(&self) -> bool {
        self.extra_turns.is_empty() && self.advances.is_empty() && self.declarations.is_empty()
    }

    pub fn add_extra_turn(&mut self, id: CombatantId) {
        if self.extra_turns.len() < MAX_EXTRA_TURNS {
            self.extra_turns.push_back(id);
        }
    }

    pub fn has_extra_turn(&self, combatants: &[Combatant]) -> bool {
        self.extra_turns.iter().any(|id| combatants[id.index()].check_can_take_effects().is_ok())
    }

    /// One who has fallen meanwhile loses it.
    pub fn take_extra_turn(&mut self, combatants: &[Combatant]) -> Option<CombatantId> {
        let mut waiting = std::iter::from_fn(|| self.extra_turns.pop_front());
        waiting.find(|id| combatants[id.index()].check_can_take_effects().is_ok())
    }

    pub fn declaration(&self, id: CombatantId) -> Option<&Declaration> {
        self.declarations.get(id.index())?.as_ref()
    }

    pub fn declarations(&self) -> impl Iterator<Item = (CombatantId, &Declaration)> {
        let all = self.declarations.iter().enumerate();
        all.filter_map(|(at, it)| Some((CombatantId::from_index(at), it.as_ref()?)))
    }

    pub fn declared(&self, id: CombatantId) -> Option<&Declared> {
        if let Some(Declaration::Made(declared)) = self.declaration(id) {
            Some(declared)
        } else {
            None
        }
    }

    pub fn priority(&self, id: CombatantId) -> i32 {
        self.declared(id).map_or(0, |declared| declared.priority)
    }

    pub fn declare(&mut self, id: CombatantId, declaration: Declaration) {
        if self.declarations.len() <= id.index() {
            self.declarations.resize(id.index() + 1, None);
        }
        self.declarations[id.index()] = Some(declaration);
    }

    pub fn clear_declarations(&mut self, is_needless: impl Fn(CombatantId) -> bool) {
        for (at, declaration) in self.declarations.iter_mut().enumerate() {
            declaration.take_if(|_| is_needless(CombatantId::from_index(at)));
        }
        // Agendas that say the same are then equal.
        while self.declarations.pop_if(|last| last.is_none()).is_some() {}
    }
}
