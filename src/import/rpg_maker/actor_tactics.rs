//! What an actor chooses, as a sensible player would.

use serde_json::{Value, json};

use super::battlers::Battler;
use super::database::{Skill, effects, traits};
use super::game::Game;
use super::script::{TARGET, USER};
use super::skills::{Scope, Use};
use super::states::health_regeneration;
use super::tactics::MAX_SKILLS;
use super::{number, scopes};
use crate::dice::notation::roll_text;
use crate::dice::{Dice, FixedDice};

/// An actor heals an ally who has less than this share of its health.
const LOW_HEALTH: f64 = 0.5;
/// A skill must beat Attack by this factor to be worth its cost.
const WORTHWHILE: f64 = 1.05;
/// A poison is judged by the damage of at most this many turns.
const POISON_TURNS: u32 = 2;
/// Anyone can use a healing item, so that is left to the standing actor who deals the least damage.
const IS_LEAST_DANGEROUS: &str = "total(allies, target.health > 0 and target.threat < threat) == 0";

/// It revives, then heals, and then uses its strongest attack. Other skills are left to a person.
pub fn actions(game: &Game, user: &Battler) -> Vec<Value> {
    let items = game.lineup.items.iter().map(|it| it.0);
    let skills: Vec<&Skill> = user.skills.iter().copied().chain(items).take(MAX_SKILLS).collect();
    let attack =
        user.attack_skill(game.db).map_or(0.0, |skill| average_damage(Use { game, user, skill }));
    let most_enemies =
        game.lineup.fights.iter().map(|fight| fight.enemies.len()).max().unwrap_or(1);
    let on_one = |used: Use| {
        if used.skill.scope() == Scope::AllEnemies { 0.0 } else { average_damage(used) }
    };
    let best_on_one =
        skills.iter().map(|skill| on_one(Use { game, user, skill })).fold(attack, f64::max);
    let is_low = format!("target.health < {LOW_HEALTH} * target.max_health");
    // A skill is not spent on the last few points of health, which Attack will take.
    let is_needed = format!("total(enemies, target.health) > {}", number((attack / 2.0).floor()));
    let mut ranked = Vec::new();
    for skill in skills {
        let used = Use { game, user, skill };
        let (damage, healing) =
            (average_damage(used), used.strike().heal.map(|it| average(used, &it, user)));
        // The fewest enemies on which an area deals more than the best skill on one.
        let crowd = (1..=most_enemies).find(|count| damage * *count as f64 >= best_on_one);
        let (rank, when) = match (skill.scope(), healing) {
            _ if used.is_risky() => ((5, 0.0), Some("false".into())),
            (Scope::DeadAlly | Scope::AllDeadAllies, Some(amount)) => ((0, amount), None),
            (Scope::AllAllies, Some(amount)) => {
                ((1, amount), Some(format!("total(allies, {is_low}) >= 2")))
            }
            (Scope::Ally, Some(amount)) if amount > 0.0 && skill.is_an_item() => {
                ((2, amount), Some(format!("{is_low} and {IS_LEAST_DANGEROUS}")))
            }
            (Scope::Ally | Scope::User, Some(amount)) if amount > 0.0 => {
                ((2, amount), Some(is_low.clone()))
            }
            _ if let Some((state, more)) =
                poison(used).filter(|it| damage + it.1 > best_on_one) =>
            {
                ((3, damage + more), Some(format!("not target.has(\"{state}\")")))
            }
            (Scope::AllEnemies, _) if let Some(crowd) = crowd.filter(|_| damage > 0.0) => (
                (3, damage),
                Some(if crowd > 1 { format!("enemies >= {crowd}") } else { is_needed.clone() }),
            ),
            (Scope::Enemy | Scope::RandomEnemies(_) | Scope::AllEnemies, _)
                if damage > attack * WORTHWHILE =>
            {
                ((4, damage), Some(is_needed.clone()))
            }
            _ => ((5, 0.0), Some("false".into())),
        };
        ranked.push((rank, scopes::actions(used, json!({ "when": when }))));
    }
    ranked.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    ranked.into_iter().flat_map(|(_, actions)| actions).collect()
}

/// What a skill takes off one enemy, on average over all of them.
fn average_damage(used: Use) -> f64 {
    let Some(damage) = used.strike().damage else { return 0.0 };
    let count = if let Scope::RandomEnemies(count) = used.skill.scope() { count } else { 1 };
    let hits =
        f64::from(count * used.skill.repeats.clamp(1, 100)) * used.skill.success_rate / 100.0;
    let enemies = used.game.lineup.enemies();
    let total: f64 = enemies
        .clone()
        .map(|enemy| (hits * average(used, &damage, enemy)).min(enemy.params[0]))
        .sum();
    total / enemies.count() as f64
}

/// The first state of the skill that drains health, and what it takes off one enemy on average.
fn poison<'a>(Use { game, skill, .. }: Use<'a>) -> Option<(&'a str, f64)> {
    let is_on_enemies = matches!(skill.scope(), Scope::Enemy | Scope::AllEnemies);
    let mut added =
        skill.effects.iter().filter(|it| it.code == effects::ADD_STATE && is_on_enemies);
    added.find_map(|effect| {
        let state = game.db.states.get(effect.data_id)?;
        let share = Some(-health_regeneration(&state.traits)).filter(|share| *share > 0.0)?;
        let turns = if state.auto_removal_timing == 0 {
            POISON_TURNS
        } else {
            state.max_turns.min(POISON_TURNS)
        };
        let enemies = game.lineup.enemies();
        let damage = enemies
            .clone()
            .filter(|it| !it.has_trait(traits::STATE_RESIST, state.id))
            .map(|enemy| {
                let rate: f64 = enemy.values_of(traits::STATE_RATE, state.id).product();
                (effect.value1 * rate).min(1.0)
                    * (share * f64::from(turns)).min(1.0)
                    * enemy.params[0]
            });
        Some((game.state_name(state.id)?, damage.sum::<f64>() / enemies.count() as f64))
    })
}

/// A formula's value at the start of the battle. One that reads more than stats counts as 0.
fn average(Use { game, user, .. }: Use, formula: &str, target: &Battler) -> f64 {
    let mut text = formula.to_owned();
    for (prefix, battler) in [(USER, user), (TARGET, target)] {
        let mut stats = game.stats_of(battler);
        let level = battler.level().map_or(0.0, f64::from);
        let health = battler.params[0];
        stats.extend(
            [("health", health), ("max_health", health), ("level", level), ("tp", 0.0)]
                .map(|it| (it.0.into(), it.1)),
        );
        // The longer names go first, as a name may begin with a shorter one.
        stats.sort_by_cached_key(|name, _| std::cmp::Reverse(name.len()));
        for (name, value) in stats {
            text = text.replace(&format!("{prefix}{name}"), &format!("({})", number(value)));
        }
    }
    roll_text(&text, &mut FixedDice(Dice::average))
        .map_or(0.0, |value| f64::from(value.to_i32().max(0)))
}
