//! What a referee's move leaves open: the saves and answers that it calls for, and its own outcome,
//! which an answer may yet change.

use super::command::{Deed, Edit, Refusal};
use super::{Game, Move, Remark, moves};
use crate::battle::rulings::Approval;
use crate::event::{DueRoll, Event};
use crate::record::Moment;

#[derive(Default)]
pub struct LooseEnds {
    /// What earlier moves called for, while the moves since have only dealt with such things.
    still_due: Vec<DueRoll>,
    last_blow: Option<Blow>,
}

struct Blow {
    deed: Deed,
    /// With the dice of its line thrown.
    before: Moment,
    approvals: Vec<Approval>,
}

impl Deed {
    fn is_a_blow(&self) -> bool {
        matches!(
            self,
            Self::RollAction { .. } | Self::Check(_) | Self::Concentration(..) | Self::Edit(..)
        )
    }

    /// Before a fight and in a rest there is no hurry.
    fn is_a_preparation(&self) -> bool {
        matches!(self, Self::Add(_) | Self::Edit(_, Edit::Initiative(_) | Edit::Heal(_)))
    }

    fn deals_with(&self, due: &DueRoll) -> bool {
        match (self, due) {
            (Self::Concentration(ids, _), DueRoll::Concentration { holder, .. }) => {
                ids.contains(holder)
            }
            (Self::Answer(actor, action), DueRoll::Answer(it)) => {
                (it.actor, it.action) == (*actor, *action)
            }
            (Self::RollAction { doers, .. }, DueRoll::Answer(it)) => {
                doers.contains(&(it.actor, it.action))
            }
            _ => false,
        }
    }
}

impl Game {
    /// The saves and answers that have just been called for, and are not dealt with yet.
    pub fn due(&self) -> impl Iterator<Item = DueRoll> {
        let new = self.last_move.events.iter().filter_map(|event| match event {
            Event::Reminder(due) => Some(*due),
            _ => None,
        });
        self.loose_ends.still_due.iter().copied().chain(new)
    }

    /// To deal with one leaves the rest, but for its owner's other answers to the same. Any other
    /// move in a turn lets them all go.
    fn due_after(&self, deed: &Deed) -> Vec<DueRoll> {
        let mut due: Vec<_> = self.due().collect();
        match due.iter().position(|it| deed.deals_with(it)).map(|at| (at, due[at])) {
            // One hit die may follow another.
            Some((_, DueRoll::Answer(taken))) if taken.trigger.is_a_rest() => {}
            Some((_, DueRoll::Answer(taken))) => due.retain(|it| match it {
                DueRoll::Answer(it) => (it.actor, it.trigger) != (taken.actor, taken.trigger),
                _ => true,
            }),
            Some((at, _)) => _ = due.remove(at),
            None if self.now.state.open.is_none() && deed.is_a_preparation() => {}
            None => due.clear(),
        }
        due
    }

    pub(super) fn make(
        &mut self,
        deed: Deed,
        before: Moment,
    ) -> Result<(Moment, Move, LooseEnds), Refusal> {
        if let Some((after, made, approvals)) = self.amended_by(&deed) {
            let last_blow = self.loose_ends.last_blow.take().map(|it| Blow { approvals, ..it });
            return Ok((after, made, LooseEnds { still_due: Vec::new(), last_blow }));
        }
        let kept = (deed.is_a_blow() && before.fight.compiled.refereed).then(|| before.clone());
        let (after, made) = moves::make(&deed, before, &self.control)?;
        let still_due = self.due_after(&deed);
        let last_blow = kept.map(|before| Blow { deed, before, approvals: Vec::new() });
        Ok((after, made, LooseEnds { still_due, last_blow }))
    }

    /// An answer such as a parry comes before what it answers, but at a table it is called after the
    /// roll. So that move is made again, with the same dice, and the answer in its place.
    fn amended_by(&self, deed: &Deed) -> Option<(Moment, Move, Vec<Approval>)> {
        let (&Deed::Answer(actor, action), Some(last)) = (deed, &self.loose_ends.last_blow) else {
            return None;
        };
        let rule = self.now.fight.compiled.action(actor, action);
        let again = |heeds_when| {
            let approvals =
                [&last.approvals[..], &[Approval { actor, action, heeds_when }]].concat();
            let made = moves::make_with(&last.deed, last.before.clone(), &self.control, &approvals);
            let (after, made) = made.ok()?;
            Some((after, Move { remark: Some(Remark::Amended(actor, action)), ..made }, approvals))
        };
        // A referee overrules tactics, but not the dice: no parry turns a hit by 5.
        let overruled = || again(false).filter(|_| !rule.depends_on_the_roll());
        rule.comes_before().then(|| again(true).or_else(overruled))?
    }
}
