//! What can be shown to have no bearing on the rest of a battle. Positions leave that out.

use super::Matchup;
use crate::battle::compiled::{
    Action, Arrival, AtZero, Attribute, Formula, TargetRule, Team, Template, Variable, Walk,
};
use crate::dice::formula::{Function, Operator};
use crate::dice::notation::Role;
use crate::effects::EffectType;
use crate::terms::Outcome;
use crate::turn_order::Scheme;

#[derive(Clone)]
pub struct StateKeyMask {
    /// Turns and rounds are told apart up to these.
    pub last_turn: u32,
    pub last_round: u32,
    /// The numbers themselves, beyond the order that they first gave.
    pub initiative: bool,
    /// For each team: the most health that its members can have.
    pub max_health: Vec<bool>,
    /// They can come back, or be waited for.
    pub the_dead: bool,
    /// Who landed each effect.
    pub sources: bool,
    /// What rests give back.
    pub rested: bool,
    /// After this outcome the travellers take what they have into another fight.
    pub leads_on: Option<Outcome>,
}

impl StateKeyMask {
    pub fn of(Matchup { compiled, from, .. }: Matchup) -> Self {
        let contents = compiled.usage();
        let combatants = from.iter().flat_map(|state| state.combatants());
        let borne: Vec<_> = combatants.flat_map(|one| one.effects.iter()).collect();
        let last = |clock| {
            contents.formulas.iter().map(|it| last_that_matters(it, &clock)).fold(0, u32::max)
        };
        let mut kinds = contents.kinds.iter().copied().chain(borne.iter().map(|it| it.part.kind));
        let arrivals = compiled.templates.iter().map(|profile| match profile.arrives {
            Arrival::In(due) => due,
            Arrival::AtStart | Arrival::Summoned => 0,
        });
        let is_lively = from.unwrap_or(&compiled.base_state).is_lively();
        // The time before the first round is told from the rest, so that it opens only once.
        let start = u32::from(is_lively || compiled.scheme.has_rounds());
        let last_arrival = arrivals.fold(start, u32::max);
        let (turns, rounds) =
            if compiled.scheme.has_rounds() { (0, last_arrival) } else { (last_arrival, 0) };
        Self {
            last_turn: if compiled.max_turns == u32::MAX {
                last(Variable::Turn).max(turns)
            } else {
                u32::MAX
            },
            last_round: last(Variable::Round).max(rounds),
            sources: is_lively
                || contents.variables().any(|var| matches!(var, Variable::Has(.., Some(_)))),
            initiative: compiled.scheme == Scheme::Timeline
                || kinds.any(|kind| kind.changes_initiative())
                || contents.variables().any(Variable::reads_initiative),
            max_health: vec![true; compiled.teams.len()],
            rested: compiled.series.is_some(),
            leads_on: compiled.advancing_outcome(),
            the_dead: is_lively
                || compiled.advancing_outcome().is_some()
                || compiled.actions().any(|action| action.target == TargetRule::Fallen)
                || contents.effects.iter().any(|rule| rule.until.is_some())
                || borne.iter().any(|effect| effect.expiry.awaited_turn().is_some()),
        }
    }

    /// Odds show no position to anyone, so they can do with less.
    pub fn to_odds(matchup: Matchup) -> Self {
        let Matchup { compiled, from, .. } = matchup;
        let (contents, state) = (compiled.usage(), from.unwrap_or(&compiled.base_state));
        let reads_the_most = |var: &Variable, of: Role| match var {
            Variable::Attribute(whose, Attribute::MaxHealth | Attribute::Wounds) => *whose == of,
            Variable::Team(_, Attribute::MaxHealth | Attribute::Wounds, _) => true,
            _ => false,
        };
        let heals = |action: &Action| action.strikes.iter().any(|strike| strike.heal.is_some());
        let in_reactions = compiled.reactions.usage();
        let matters_to_all = from.is_some()
            || state.is_lively()
            || compiled.series.is_some()
            || compiled.chaos.is_some()
            || contents.kinds.contains(&EffectType::Regenerate)
            || contents.variables().any(|var| reads_the_most(var, Role::Target))
            || in_reactions
                .variables()
                .chain(compiled.down.usage().variables())
                .any(|var| reads_the_most(var, Role::Actor))
            || compiled.actions().any(|action| heals(action) && action.target.targets_enemies());
        let matters_to = |profile: &Template| {
            let restores = |action: &Action| {
                heals(action)
                    || action.target == TargetRule::Wounded
                    || action.strikes.iter().any(|strike| strike.drain.is_some())
            };
            profile.at_zero != AtZero::Dead
                || profile.actions.iter().any(restores)
                || profile.usage().variables().any(|var| reads_the_most(var, Role::Actor))
        };
        let of_team = |team: &Team| {
            matters_to_all || team.members.iter().any(|id| matters_to(compiled.template(*id)))
        };
        Self { max_health: compiled.teams.iter().map(of_team).collect(), ..Self::of(matchup) }
    }
}

/// The last value of the turn or round that any formula tells from the next.
fn last_that_matters(formula: &Formula, clock: &Variable) -> u32 {
    use Operator::*;
    let inner = |part| last_that_matters(part, clock);
    match formula {
        Formula::Name(var) if var == clock => u32::MAX,
        Formula::Chain(first, rest) => {
            let head = match (&**first, rest.first()) {
                (
                    Formula::Name(var),
                    Some((
                        Less | AtMost | Greater | AtLeast | Equal | NotEqual,
                        Formula::Number(limit),
                    )),
                ) if var == clock => (*limit).clamp(0, i32::MAX.into()) as u32 + 1,
                _ => inner(first),
            };
            rest.iter().map(|part| inner(&part.1)).fold(head, u32::max)
        }
        Formula::Call(Function::At, parts) if parts[0] == Formula::Name(clock.clone()) => {
            parts[1..].iter().map(inner).fold(parts.len() as u32, u32::max)
        }
        Formula::Call(_, parts) => parts.iter().map(inner).fold(0, u32::max),
        _ => 0,
    }
}
