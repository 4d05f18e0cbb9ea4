//! Formats the errors, notices, choices and hints of a game, for both front ends.

use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::analysis::strike_preview::StrikePreview;
use crate::battle::compiled::{Attribute, Timing};
use crate::battle::state::{OpenTurn, TurnKind};
use crate::battle::{Choice, IllegalChoice, Pair, State, View};
use crate::dice::Dice;
use crate::effects::EffectType;
use crate::parse::document::reword_serde_error;
use crate::play::experience::Award;
use crate::play::reminders::Reminder;
use crate::play::{CommandError, Control, Game, MoveWarning, Notice, Reply, Verb};
use crate::terms::{ActionId, CombatantId, word};
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, tr};
use crate::ui::report::figures::{chance_or_interval, count, interval, percent_with_decimals};
use crate::ui::text::{Style, comma_list, escape, pad};
use crate::ui::{effects, inspection};

/// A warning or reminder as a line of its own.
pub fn alert(text: &str) -> String {
    Style::Warning.paint(format!("! {text}"))
}

/// `None` for any other reply.
pub fn undo_or_redo(messages: &Messages, reply: &Reply) -> Option<String> {
    match reply {
        Reply::Undone(line) => Some(tr!(messages, "undone", line = escape(line))),
        Reply::Redone(line) => Some(tr!(messages, "redone", line = escape(line))),
        Reply::Moved | Reply::Query(_) => None,
    }
}

pub fn error(localizer: Localizer, error: &CommandError) -> String {
    use CommandError::*;
    let (compiled, id) = (&localizer.fight.compiled, format!("refusal-{}", word(error)));
    match error {
        UnknownCommand { word, near } | UnknownName { word, near } => {
            let unknown = tr!(localizer, &id, word = escape(word));
            let Some(near) = near else { return unknown };
            format!("{unknown} {}", tr!(localizer, "did-you-mean", near = escape(near)))
        }
        Usage(verb) => tr!(localizer, &id, usage = verb.usage()),
        Mistyped { word, near } => tr!(localizer, &id, word = escape(word), near = escape(near)),
        Ambiguous { word, names } => {
            tr!(localizer, &id, word = escape(word), names = escape(&names.join(", ")))
        }
        NotANumber(text) | Unreadable(text) | NoSuchSpell(text) => {
            tr!(localizer, &id, text = escape(text))
        }
        Scenario(error) => {
            tr!(localizer, &id, text = escape(&reword_serde_error(&error.to_string())))
        }
        Rejected(target, cause) => {
            tr!(localizer, &id, who = localizer.forms(*target), reason = word(*cause))
        }
        Lacks(who, stat) => {
            let key = escape(&compiled.symbols.stats[stat.index()]);
            let refills = compiled.template(*who).refill.iter().any(|refill| refill.0 == *stat);
            let id = if refills { "refusal-spent" } else { &id };
            tr!(localizer, id, who = localizer.forms(*who), stat = localizer.stat(*stat), key = key)
        }
        NoSuchSlot(level) => tr!(localizer, &id, level = *level),
        NotDown(who)
        | Scenery(who)
        | Unable(who)
        | NotConcentrating(who)
        | NotACaster(who)
        | NotAHero(who)
        | NotHidden(who) => localizer.about(&id, *who),
        Illegal(illegal) => illegal_choice(localizer, illegal),
        _ => tr!(localizer, &id),
    }
}

fn illegal_choice(localizer: Localizer, illegal: &IllegalChoice) -> String {
    use IllegalChoice::*;
    let id = match *illegal {
        NoTurn => "illegal-no-turn",
        CannotAct => "illegal-cannot-act",
        NoSuchAction | Unavailable => "illegal-unavailable",
        OutOfTurn => "illegal-out-of-turn",
        NotDeclared => "illegal-not-declared",
        Triggered => "illegal-triggered",
        NoTarget => "illegal-no-target",
        Target(target) => return localizer.about("illegal-target", target),
        OutOfReach(target) => return localizer.about("illegal-out-of-reach", target),
        TooManyTargets(max) => return tr!(localizer, "illegal-too-many", most = max),
    };
    tr!(localizer, id)
}

/// `None` if there is nothing to say.
pub fn notice(localizer: Localizer, state: &State, notice: &Notice) -> Option<String> {
    Some(match notice {
        Notice::Tagged(name) => {
            let active = state.combatants().iter().flat_map(|target| target.effects.iter());
            let parts = active.filter(|effect| effect.name == Some(*name));
            let explanation = inspection::explain_condition(localizer, *name, parts)?;
            Style::Dim.paint(format!("  {explanation}"))
        }
        Notice::Amended(owner, action) => {
            let action = localizer.action(*owner, *action);
            Style::Bold.paint(tr!(localizer, "remark-amended", action = action))
        }
        Notice::Joined { ids, is_blank } => {
            let id = if *is_blank { "remark-joined-blank" } else { "remark-joined" };
            tr!(localizer, id, names = localizer.names(ids))
        }
        Notice::Left(ids) => tr!(localizer, "remark-left", names = localizer.names(ids)),
        Notice::LeftBehind(names) => {
            let names = comma_list(names.iter().map(|name| localizer.translate(name)));
            tr!(localizer, "remark-left-behind", names = names)
        }
        Notice::Declared(id) => localizer.about("remark-declares", *id),
        Notice::Delayed(id) => localizer.about("remark-delays", *id),
        Notice::Recharged(owner, action) => {
            tr!(localizer, "remark-recharged", action = localizer.action(*owner, *action))
        }
        Notice::HoldChanged { owners, action, is_held } => {
            let id = if *is_held { "remark-held" } else { "remark-released" };
            let action = localizer.action(owners[0], *action);
            tr!(localizer, id, names = localizer.names(owners), action = action)
        }
        Notice::NewLevel(ids) => {
            let with_level = |id: &CombatantId| {
                let level = localizer.fight.definition(*id).level().map_or("", |level| &level.0);
                format!("{} ({})", localizer.name(*id), escape(level))
            };
            tr!(localizer, "remark-new-level", names = comma_list(ids.iter().map(with_level)))
        }
        Notice::Rolled(dice, total) => format!("{} = {total}", escape(dice)),
    })
}

pub fn warning(localizer: Localizer, control: &Control, warning: &MoveWarning) -> String {
    use MoveWarning::*;
    match *warning {
        Scenario(ref warning) => crate::ui::warnings::warning(localizer, warning),
        Plus { ref path, number } => {
            tr!(localizer, "warn-plus", path = escape(path), number = number)
        }
        NoTurn(turns) if let Control::Team(team) = control => {
            tr!(localizer, "caution-no-turn", team = localizer.translate(team), turns = turns)
        }
        NoTurn(turns) => tr!(localizer, "caution-nobody-acts", turns = turns),
        Forgetting => tr!(localizer, "caution-forgetting"),
        IdleRest => tr!(localizer, "caution-idle-rest"),
        NotResting(ref ids) => tr!(localizer, "caution-not-resting", names = localizer.names(ids)),
        NoBonus(ref ids, stat) => {
            let names = localizer.names(ids);
            tr!(localizer, "caution-no-bonus", names = names, stat = localizer.stat(stat))
        }
        Uncounted(id, effect) => {
            let what = effects::effect_name(localizer, &effect);
            tr!(localizer, "caution-uncounted", who = localizer.name(id), what = what)
        }
        Unsuited { actor, action, ref targets } => {
            let (names, action) = (localizer.names(targets), localizer.action(actor, action));
            tr!(localizer, "caution-unsuited", names = names, action = action)
        }
        Unchanged(actor, action) => {
            tr!(localizer, "caution-unchanged", action = localizer.action(actor, action))
        }
        FixedFigures(ref ids) => {
            tr!(localizer, "caution-fixed-figures", names = localizer.names(ids))
        }
        Initiative => tr!(localizer, "caution-initiative"),
    }
}

pub fn reminders(localizer: Localizer, game: &Game) -> Vec<String> {
    game.reminders().iter().map(|due| alert(&reminder(localizer, due))).collect()
}

pub fn reminder(localizer: Localizer, reminder: &Reminder) -> String {
    let name = |effect| effects::effect_name(localizer, effect);
    match reminder {
        Reminder::DeathSave(id) => localizer.about("remind-death-save", *id),
        Reminder::Stunned(id, Some(name)) => {
            let what = effects::name(localizer, EffectType::Stun, Some(*name));
            tr!(localizer, "skip-held", who = localizer.forms(*id), what = what)
        }
        Reminder::Stunned(id, None) => localizer.about("skip-stunned", *id),
        Reminder::Recharge { actor, action, needs } => {
            let action = localizer.action(*actor, *action);
            tr!(localizer, "remind-recharge", action = action, needs = *needs)
        }
        Reminder::Save { target, effect } => {
            tr!(localizer, "save-again", who = localizer.forms(*target), effect = name(effect))
                + &effects::details(localizer, effect)
        }
        Reminder::Expires { target, effect } => {
            tr!(localizer, "remind-expires", effect = name(effect), who = localizer.forms(*target))
        }
        Reminder::Regeneration { target, amount, is_stopped } => {
            let id = if *is_stopped { "remind-no-regeneration" } else { "remind-regeneration" };
            tr!(localizer, id, who = localizer.name(*target), amount = *amount)
        }
        Reminder::TriggeredActions(owner, actions) => {
            let actions = comma_list(actions.iter().map(|id| localizer.action(*owner, *id)));
            tr!(localizer, "remind-answers", who = localizer.name(*owner), actions = actions)
        }
        Reminder::Readied(id, words) => {
            tr!(localizer, "remind-readied", who = localizer.name(*id), words = escape(words))
        }
        Reminder::Experience(Award { points, shares, unrated }) => {
            let award = tr!(
                localizer,
                "remind-experience",
                points = count(localizer.messages, (*points).into()),
                shares = *shares,
                each = count(localizer.messages, (points / shares).into())
            );
            match unrated.is_empty() {
                true => award,
                false => {
                    award
                        + " "
                        + &tr!(localizer, "remind-unrated", names = localizer.names(unrated))
                }
            }
        }
        Reminder::Note(note) => tr!(localizer, "note", note = localizer.translate(note)),
    }
}

pub fn help(messages: &Messages) -> Vec<String> {
    let commands = Verb::all().map(|verb| {
        let usage =
            pad(&format!("{} {} ", Style::Bold.paint(word(verb)), verb.argument_syntax()), 26);
        format!("{usage} {}", Style::Dim.paint(tr!(messages, &format!("help-{}", word(verb)))))
    });
    commands.chain([tr!(messages, "help-who")]).collect()
}

/// "Attack → Goblin"
pub fn choice(localizer: Localizer, actor: CombatantId, choice: &Choice) -> String {
    match choice {
        Choice::Act { action, targets } if targets.is_empty() => localizer.action(actor, *action),
        Choice::Act { action, targets } => {
            format!("{} → {}", localizer.action(actor, *action), localizer.names(targets))
        }
        Choice::Tactics => tr!(localizer, "menu-auto"),
        Choice::Wait if localizer.fight.compiled.scheme == Scheme::Declared => {
            tr!(localizer, "choice-wait")
        }
        Choice::Wait if !localizer.fight.compiled.template(actor).attack_reaches.is_empty() => {
            tr!(localizer, "choice-wait-or-dash")
        }
        Choice::Wait => tr!(localizer, "menu-wait"),
    }
}

/// Whose turn it is, and of what kind.
pub fn turn_heading(localizer: Localizer, open: OpenTurn) -> String {
    let id = match open.kind {
        TurnKind::Own => "turn-of",
        TurnKind::Extra => "extra-turn-of",
        TurnKind::Declaring => "declaration-of",
    };
    localizer.about(id, open.actor)
}

/// "«Attack → Goblin»"
pub fn declaration(localizer: Localizer, state: &State, id: CombatantId) -> Option<String> {
    let declared = state.schedule().declared(id)?;
    let act = Choice::Act { action: declared.action?, targets: declared.targets.clone() };
    Some(format!("«{}»", choice(localizer, id, &act)))
}

/// "85%, 4–11 damage ×2"
pub fn preview(localizer: Localizer, preview: StrikePreview) -> String {
    let range = |[low, high]: [i32; 2]| {
        if low == high { low.to_string() } else { format!("{low}–{high}") }
    };
    let damage =
        preview.damage.map(|damage| tr!(localizer, "preview-damage", range = range(damage)));
    let healing =
        preview.healing.map(|healing| tr!(localizer, "preview-healing", range = range(healing)));
    let chance = (preview.chance < 0.9999 || damage.is_some())
        .then(|| percent_with_decimals((preview.chance * 1e4).round() / 1e4, 0));
    let text = comma_list([chance, damage, healing].into_iter().flatten());
    if preview.attacks > 1 { format!("{text} ×{}", preview.attacks) } else { text }
}

/// What an action does besides damage, and what it costs.
pub fn action_details(localizer: Localizer, view: View, id: ActionId, pair: Pair) -> String {
    let actor = pair.actor;
    let (action, alone) = (view.compiled.action(actor, id), Pair::alone(actor));
    let average = |formula, pair| view.evaluate(formula, pair, Dice::average);
    let on_target = action.strikes.iter().flat_map(|strike| &strike.on_hit.effects);
    let on_actor = action.own_effects.iter().map(|rule| (rule, alone));
    let mut details = Vec::new();
    for (rule, pair) in on_target.map(|rule| (rule, pair)).chain(on_actor) {
        let part = &rule.parts[0];
        let amount = match rule.flags.is_condition {
            true => 0.into(),
            false => view.evaluate_exactly(&part.amount, pair, Dice::average),
        };
        let mut text = effects::name_for_amount(localizer, part.kind, rule.name, amount);
        for stat in part.applies_to.iter().filter(|_| part.kind.transfers_stat()) {
            text += &format!(" {}", effects::format_subject(localizer, *stat));
        }
        if !amount.is_zero() {
            text += &format!(" {}", effects::format_amount(amount, part.is_percent));
        }
        if let Some(turns) = &rule.turns {
            text += &format!(" ({})", tr!(localizer, "turns", turns = average(turns, pair)));
        }
        details.push(text);
    }
    details.dedup();
    let elements = action.strikes.iter().filter_map(|strike| strike.element());
    details.extend(elements.map(|element| localizer.translate(word(element))));
    let priority = average(&action.priority, alone);
    if priority != 0 && view.state.declarer().is_some() {
        details.insert(0, tr!(localizer, "term-priority", priority = format!("{priority:+}")));
    }
    if view.compiled.scheme == Scheme::Timeline && action.is_timed(Scheme::Timeline) {
        if let Some(time) = action.cast_time.as_ref().filter(|_| !view.is_committed()) {
            details.push(tr!(localizer, "term-cast-time", time = average(time, alone)));
        }
        details.push(tr!(localizer, "term-time", cost = average(&action.time_cost, alone)));
    }
    let has_acted = view.state.open.is_some_and(|open| open.main_taken.is_some());
    details.extend(match action.timing {
        Timing::Main | Timing::Triggered => None,
        Timing::FreeAfter if !has_acted => Some(tr!(localizer, "term-ends-turn")),
        Timing::FreeBefore | Timing::FreeAfter => Some(tr!(localizer, "term-free")),
    });
    if let Some(cost) = &action.cost {
        details.extend(cost.uses.map(|uses| {
            tr!(localizer, "term-uses", left = view.attribute(actor, Attribute::Counter(uses)))
        }));
        for (stat, amount) in view.payment(actor, cost).1.iter() {
            let left = view.value(actor, Attribute::Stat(*stat));
            let amount = view.evaluate_exactly(amount, alone, Dice::average);
            details.push(format!("{} {amount}/{left}", localizer.stat(*stat)));
        }
    }
    details.join(", ")
}

pub fn chances(localizer: Localizer, chances: &[Estimate]) -> String {
    let rough = |win: &Estimate| match win.value {
        _ if win.is_imprecise() => interval(*win),
        ..0.005 => "<1%".into(),
        0.995.. => ">99%".into(),
        value => percent_with_decimals(value, 0),
    };
    let teams = localizer.fight.compiled.team_ids().zip(chances);
    let teams = teams.map(|(team, win)| format!("{} {}", localizer.team(team), rough(win)));
    teams.collect::<Vec<_>>().join(" · ")
}

pub fn odds(localizer: Localizer, state: &State, win_chances: &[Estimate]) -> String {
    let id = if localizer.fight.assumes_melee(state) { "odds-in-melee" } else { "odds-now" };
    tr!(localizer, id, chances = chances(localizer, win_chances))
}

pub fn hint(localizer: Localizer, advice: &Advice) -> String {
    let best = &advice.options[0];
    let id = if best.win.is_exact() { "hint-exact" } else { "hint-estimate" };
    let choice = choice(localizer, advice.actor, &best.choice);
    tr!(localizer, id, choice = choice, chance = chance_or_interval(best.win))
}
