## A run

untitled = A battle
head = { $title } · seed { $seed }
cards = Cards { $cards } give { $fraction }; times 2197, that is the seed.
turns = { $turns } { $turns ->
    [one] turn
   *[other] turns
    }
saved = Saved to { $path }
saved-go-on = Saved to { $path }. To go on: turnorder load { $argument }
backup = The file that was there is kept as { $path }
warning = warning: { $text }

## The turn order

battle-begins = === BATTLE BEGINS ===
battle-loaded = === BATTLE LOADED AFTER TURN { $turn } ===
battle-paused = === AFTER TURN { $turn } ===
battle-over = === BATTLE ENDS ===
order = Turn order (initiative):
order-updated = Updated turn order:
mark-dead = † dead
team-summary = { $team }: { $standing } of { $all } standing, { $health } health
summary-left = Left the battle: { $names }
ended-early = The battle ended early, with { turns } to spare.
won = Winner: { $team }, after { turns }.
already-over = This battle is over.
draw = A draw after { turns }.
untitled-series = A series of fights
fight-of = FIGHT { $number } OF { $last }
fight-number = FIGHT { $number }
short-rest = === SHORT REST ===
long-rest = === LONG REST ===
regains = { $who } has again
after-rest = { $rest ->
    [short] a short rest, then { $fight }
    [long] a long rest, then { $fight }
   *[none] { $fight }
    }
series-next = Next: { $fight }.
series-won = That was the last fight: { $team } has got through.
series-lost = { $team } gets no further than fight { $number } of { $last }.

## The sort

sort-title = Gnome sort:
sort-swap = gnome at { $at }: { $up } swaps above { $down }
sort-right = { $upper } and { $lower } are in order.
sort-wrong = { $upper } and { $lower } are out of order.
sort-swapped = { $upper } goes above { $lower }.
sort-on = The gnome steps on.
sort-back = The gnome steps back.
sort-done = The gnome is past the end: all is in order.
sort-code-1 = stand at row 2
sort-code-2 = until past the end:
sort-code-3 = {"  "}if the pair is in order:
sort-code-4 = {"    "}step on
sort-code-5 = {"  "}else:
sort-code-6 = {"    "}swap the pair
sort-code-7 = {"    "}step back (at 2: on)
sort-keys = Space pause  ← → step  + - pace ×{ $speed }  Enter to the end  q skip all
sort-keys-paused = PAUSED  Space go on  ← → step  + - pace ×{ $speed }  Enter to the end  q skip all
sort-counts = { $comparisons } { $comparisons ->
    [one] comparison
   *[other] comparisons
    }, { $swaps } { $swaps ->
    [one] swap
   *[other] swaps
    }

## A turn

turn = --- TURN { $turn } ---
acting = Acting: { $who } (initiative { $initiative })
all-stunned = Everyone is stunned; nobody acts.
passed-over = { $who } is stunned and is passed over.
damage = { $who } takes { $amount } damage
death = † { $who } dies!
on-whom = {" "}on { $who }
effect = Effect: { $effect }{ on-whom }
initiative = { $who }'s initiative: { $from } -> { $to }
stunned-for = { $who } is stunned for { turns }!
expired = { $effect } on { $who } ends.
rejected = Rejected: { $effect }{ on-whom }, who is { $reason }.
round = === ROUND { $round } ===
coming = Coming up: { $names }
coming-unless = Coming up, unless by priority: { $names }
reroll = Initiative is worked out again.
extra-turn = { $who } has an extra turn.
by-priority = { $who } acts at priority { $priority }.
thwarted = { $who } declared { $action }, and cannot take it now.
begins-casting = { $who } begins to cast { $action }.
cast-fails = { $who } cannot finish casting { $action }.
transforms = { $who } turns into { $form }
transforms-back = { $who } turns back
skip-stunned = { $who } is stunned and loses the turn.
skip-held = { $who } loses the turn: { $what }.
skip-down = { $who } is down and cannot act.
recharged = { $action } is back: d6 { $roll } against { $needs }.
not-recharged = { $action } is still spent: d6 { $roll } against { $needs }.
waits = { $who } waits.
moves-approach = { $who } closes in on { $other }, from { $from } to { $to } away.
moves-push = { $who } is pushed away from { $other }, from { $from } to { $to } away.
moves-pull = { $who } is pulled toward { $other }, from { $from } to { $to } away.
uses = { $who } uses { $action }
uses-free = { $who } uses { $action } (free)
pool = { $stat } { $change }, now { $left }
pool-of = { $who }: { $stat } { $change }, now { $left }
area = Within { $radius } of { $who }: { $names }
attacks = { $actor } attacks { $who }
test = { $sum } against { $against }
natural = { $dice } natural { $natural }
d20-better = d20 (advantage)
d20-worse = d20 (disadvantage)
percent-to-hit = { $percent }% to hit
hit = hit
miss = miss
critical = critical hit
save-made = saved
save-failed = failed
save-unrolled = with no roll
save-again = { $who } saves against { $effect }
dice-twice = { $formula } (dice twice) = { $rolled }
doubled = doubled
halved = halved
immune = immune
resisted = resisted
vulnerable = vulnerable
absorbed = { $amount } on the shield
heal = { $who } regains { $amount } health
healing = Healing
down = { $who } is down!
death-save = { $who }'s death save: d20 { $roll } ({ $successes } made, { $failures } failed)
death-save-twenty = { $who }'s death save: d20 natural 20!
death-save-struck = { $who } is struck while down ({ $successes } made, { $failures } failed)
stable = { $who } is stable.
revive = { $who } is back on their feet!
mark-down = down { $successes }✓ { $failures }✗
mark-stable = down, stable
effect-fails = { $effect } ({ $percent }%) does not take hold.
element = { $who } is touched by { $element }.
reaction = { $one } + { $other } = { $reaction }{ on-whom }
answers = { $who } uses { $action } { $what }
may-answer = { $who } may use { $action } { $what }.
trigger-acting = { $own ->
    [yes] on its own action
   *[no] on { $who }'s action
    }
trigger-missing = { $own ->
    [yes] on its miss
   *[no] on { $who }'s miss
    }
trigger-being_hit = { $own ->
    [yes] against the hit
   *[no] against the hit on { $who }
    }
trigger-failing_save = { $own ->
    [yes] on the failed save
   *[no] on { $who }'s failed save
    }
trigger-taking_damage = { $own ->
    [yes] against the damage
   *[no] against the damage to { $who }
    }
trigger-hit = { $own ->
    [yes] after the hit
   *[no] after the hit on { $who }
    }
trigger-missed = { $own ->
    [yes] after the miss
   *[no] after the miss on { $who }
    }
trigger-damaged = { $own ->
    [yes] after the damage
   *[no] after the damage to { $who }
    }
trigger-fell = { $own ->
    [yes] as it falls
   *[no] as { $who } falls
    }
trigger-turn_start = { $own ->
    [yes] at the start of its turn
   *[no] at the start of { $who }'s turn
    }
trigger-turn_end = { $own ->
    [yes] at the end of its turn
   *[no] at the end of { $who }'s turn
    }
trigger-round_start = { $own ->
    [yes] at the start of the round
   *[no] at the start of the round, for { $who }
    }
trigger-round_end = { $own ->
    [yes] at the end of the round
   *[no] at the end of the round, for { $who }
    }
trigger-battle_start = { $own ->
    [yes] at the start of the battle
   *[no] at the start of the battle, for { $who }
    }
trigger-joining = { $own ->
    [yes] on joining the battle
   *[no] as { $who } joins the battle
    }
trigger-healed = { $own ->
    [yes] after being healed
   *[no] after { $who } is healed
    }
trigger-between_fights = { $own ->
    [yes] between fights
   *[no] between fights, for { $who }
    }
trigger-short_rest = { $own ->
    [yes] during the rest
   *[no] during { $who }'s rest
    }
trigger-long_rest = { $own ->
    [yes] during the rest
   *[no] during { $who }'s rest
    }
cancels-acting = the triggering action does nothing
cancels-missing = it hits after all
cancels-being_hit = it misses after all
cancels-failing_save = it saves after all
cancels-taking_damage = no damage is dealt
cancel-fails = to no avail
prevents = { $amount } prevented, { $left } left
limit-depth = Triggered actions can be nested only { $depth } deep, so none is taken here.
limit-count = A turn can have only { $count } triggered actions, so no more are taken in this one.
keeps-concentration = { $who } tries to keep concentration
remind-concentration = { $who } must roll { $stat } against { $dc } to keep concentration.
joins = { $who } joins the battle!
leaves = { $who } leaves the battle.
called-off = The battle is called off.
mark-scenery = scenery
mark-held = holds { $action }
mark-casting = casts { $action }
mark-dormant = dormant

## Effects

kind-haste = Haste
does-haste = +{ $amount } initiative
kind-slow = Slow
does-slow = -{ $amount } initiative
kind-stun = Stun
kind-guard = Guard
kind-poison = Poison
does-poison = -{ $amount } health a { $every }
kind-regenerate = Regeneration
does-regenerate = +{ $amount } health a { $every }
kind-shield = Shield
does-shield = { $amount } temporary health
kind-modify = Modifier
does-modify = { $what } { $bonus }
kind-advantage = Advantage
kind-disadvantage = Disadvantage
kind-cleanse = Cleanse
does-cleanse = { $what }
kind-resist = Resistance
kind-immune = Immunity
kind-vulnerable = Vulnerability
kind-tag = Tag
does-tag = {""}
kind-critical = Critical
does-critical = { $against ->
    [yes] hits on it are critical from { $amount }
   *[no] critical from { $amount }
    }
kind-fail = Failure
does-fail = fails { $what }
kind-bar = Bar
does-bar = { $against ->
    [yes] cannot be targeted
   *[no] cannot target others
    }
kind-extra_action = Extra action
does-extra_action = main actions +{ $amount }
kind-summon = Summons
does-summon = { $what }
kind-kill = Death
does-kill = {""}
kind-advance = Advance
kind-advance-reversed = Delay
does-advance = { $bonus }% of a turn
kind-again = Extra turn
does-again = {""}
kind-spare = Spared
does-spare = {""}
kind-confuse = Confusion
does-confuse = attacks { $what } at random
kind-dominate = Domination
does-dominate = fights for { $what }
kind-leave = Leaving
does-leave = {""}
kind-end_battle = End of the battle
does-end_battle = {""}
kind-multiply = Multiplier
does-multiply = { $taken ->
    [yes] takes { $what } ×{ $amount }
   *[no] { $what } ×{ $amount }
    }
kind-transform = Form
does-transform = {""}
kind-push = Push
does-push = push { $amount }
kind-pull = Pull
does-pull = pull { $amount }
kind-root = Root
does-root = cannot move
kind-snare = Snare
does-snare = moves { $amount } less
kind-absorb = Absorb
kind-gain = Gain
kind-steal = Steal
effect-rounds = { $rounds ->
    [one] until the round ends
   *[other] { $rounds } rounds
    }
among-enemies = its enemies
among-allies = its own side
among-other_allies = its allies
among-others = anyone else
among-anyone = anyone
among-self = itself
max-health = maximum health
concentration = concentration
breaks-damaged = until damaged
breaks-attacking = until it attacks
breaks-attacked = until attacked
breaks-source_falls = until its source falls
breaks-source_incapacitated = while its source can act
all-damage = all damage
attacks-against = on attacks against it
next-turn-of = { $who }'s next turn
until-start = until { next-turn-of }
until-end = until the end of { next-turn-of }
save-ends = { $on ->
    [damaged] until a { $stat } roll of { $dc } after damage
    [both] until a { $stat } roll of { $dc }, also after damage
   *[turn_end] until a { $stat } roll of { $dc }
    }

## check and new

imported = Creatures read: { $creatures }; with notes on what is not modelled: { $noted }.
shelf-added = The shelf now has { $name }. Creatures: { $creatures }; with notes on what is not modelled: { $noted }.
shelf-kept = It also keeps the creatures that it had under other names: { $creatures }.
shelf-copy = What was there is kept as { $path }, which `bestiary add` can put back.
shelf-removed = { $name } is off the shelf.
shelf-folder = The shelf is in { $path }.
shelf-empty = The shelf, in { $path }, is empty. This puts the SRD's monsters on it:
found-none = No creature has that in its name, its type or its text.
column-bestiary = bestiary
column-creatures = creatures
column-noted = with notes
column-creature = creature
column-challenge = CR
column-kind = type
column-left-out = not modelled
creature-challenge = challenge { $challenge }
creature-source = from the bestiary { $source }
creature-modelled = How it fights here
creature-left-out = Not modelled
creature-whole = Nothing that matters in a fight is left out.
warn-no-area = --area changes nothing, as no action here has an area that it sets; write targets = "medium_area" for one, with library = "d20"
warn-no-distance = --distance changes nothing here, because no action has a reach, or every combatant has its own "at"
warn-out-of-reach = { $team } can reach nobody, and nobody moves; give it moves, like moves = 30, or a longer reach
about-bridge = what play starts with: seize the order with Haste, Slow and Stun
warn-team = "{ $team }" is a team of its own, and fights "{ $near }"; if they are the same team, spell them alike
check-fine = No mistakes found.
sheet-class = { $class } of level { $level }
sheet-level = level { $level }
sheet-targets = up to { $count } targets
sheet-everyone = on all
sheet-area = an area
sheet-same-riders = the riders of Attack
sheet-reach = reach { $reach }
sheet-moves = moves { $moves }
sheet-at = at { $at }
sheet-fallback = fallback
sheet-some = some
sheet-save = { $stat } { $dc }
sheet-with-advantage = with advantage
sheet-save-half = { $stat } { $dc } for half
sheet-spends = spends { $what }
sheet-uses = { $uses ->
    [one] once
   *[other] { $uses } times
    }
sheet-recharge = back on a d6 of { $needs } or more
sheet-unused = left to a person
sheet-may-cancel = may turn it
sheet-prevents = lessens it
sheet-acting = on an action
sheet-missing = on a miss
sheet-being_hit = against a hit
sheet-failing_save = on a failed save
sheet-taking_damage = against damage
sheet-hit = after a hit
sheet-missed = after a miss
sheet-damaged = after damage
sheet-fell = after a fall
sheet-turn_start = as a turn begins
sheet-turn_end = as a turn ends
sheet-round_start = as a round opens
sheet-round_end = as a round ends
sheet-battle_start = before the fight
sheet-joining = as it joins a fight
sheet-healed = after healing
sheet-between_fights = between fights
sheet-short_rest = in a short rest
sheet-long_rest = in a long rest
library-how = To print an entry or a file: turnorder library Fireball. For a hero's sheet: turnorder check --party wizard --level 5
new-party = Change a name, or add keys to match the real character. `turnorder library` lists the spells.
new-party-how = Then: turnorder check party.toml, and turnorder odds party.toml --vs "2 Ogres, Troll"
legacy-encoding = The file is not UTF-8, and was read as { $encoding }. If its names look wrong, save it as UTF-8.
circle = radius { $radius }, area { $area }, perimeter { $perimeter }
shared-by-team = shared by { $team }
shared-by-everyone = shared by everyone
note = Not modelled: { $note }
warn-one-team = everyone is on one team, so the battle is over before it begins; give someone another team, or if this is a bestiary, use it with --bestiary and --vs
warn-no-foes = these heroes have nobody to fight yet; name their enemies, as in --vs "2 Ogres"
warn-no-damage = nobody has any way to do damage, so the battle can only be a draw; give someone damage, or set it in [rules]
warn-harmless = nobody in "{ $team }" can do damage to an enemy, so that team cannot win by fighting; give someone damage
warn-heals-target = { $owner }: "{ $action }" has both damage and heal, so it heals the one that it hurts; to heal the actor, use drain
warn-timeless = { $owner }: "{ $action }" has cost = 0, so on a timeline its owner acts again at once, and otherwise it means nothing; for an action beside the main one, write free = true
warn-idle-key = { $owner }: { $key } is for the basic "Attack", which it does not have; give it to an action, as in { $owner }.{ $action }.{ $key }
warn-refereed-for-good = once a move is saved, this game stays refereed; to keep it as it is, quit now and add --save with another path
warn-aims-at-own-side = { $owner }: "{ $action }" targets its own side, though its amount may be below 0; give it a target, like "weakest" or "ally"
warn-aims-at-enemies = { $owner }: "{ $action }" targets enemies, though its amount may be above 0; give it a target, like "weakest" or "ally"
warn-plus = { $path } is set to { $number }; to add that much instead, write { $path }+={ $number } (there are also -= and *=)
warn-unreachable = { $owner }: tactics never reach "{ $action }", because "{ $instead }" comes first and is always available; give "{ $instead }" a when or uses, or give both a weight
warn-unaffordable = { $owner }: "{ $action }" spends more { $stat } than it ever has; raise that stat
warn-lacks = { $owner } has no stat "{ $stat }", but a formula reads target.{ $stat }; it counts as 0
warn-at-odds = the scenario and a bestiary define "{ $name }" differently, and the scenario's definition is used for the creatures too; rename one
warn-unmanned = nobody in "{ $team }" is there at the start, so the battle is over before anyone arrives; take arrives off one of them
warn-idle-rest = a short rest does nothing for anyone here; write renews = "short" on an action that has uses, or give one trigger = "short_rest", or make it a long rest
warn-mortal-wounds = { $owner } has as many wounds as health, or more, and starts with 1 health
warn-never-summoned = { $owner } waits to be summoned, and no effect summons it; give an action effect = { "{" } kind = "summon", who = "{ $owner }" { "}" }
warn-idle-under = { $place }: { $key } does nothing under order = "{ $order }"; leave it out, or choose an order such as "{ $other }"
warn-shared = { $owner } shares the initiative of { $leader }, the first of its team, so its own does nothing; leave it out, or write together = "group"
warn-secrets = in this save an enemy has declared its action in secret, and these figures use that action; a save from before this round would not reveal it
warn-multiplier = { $place }: crit_multiplier is for crit_chance, and does nothing without it; a natural 20 rolls the dice twice
warn-undeclared = { $place }: only a main action is declared, so priority does nothing on a free or a triggered one
warn-fraction = { $owner }: { $key } is { $number }%, less than one in a hundred; write a percentage, like 75 for three in four, or "{ $number }%" if this is meant
warn-rate = { $place } has a chance below 2%, because a chance counts in percent and { $stat } is a share of 1; multiply the formula by 100
check-dropped = { $owner } has its own actions in place of its creature's, so it lacks: { $actions }. To add to them instead, write more_actions.
warn-stray = nothing in the scenario is called "{ $word }"{ $near ->
    [none] {""}
   *[some] ; did you mean "{ $near }"?
    }
warn-unknown-name = nobody here is called "{ $name }"{ $near ->
    [none] {""}
   *[other] ; did you mean "{ $near }"?
    }
warn-columns = nothing reads these columns, so they change nothing: { $columns }
warn-column-meant = nothing reads the column "{ $column }"; if it means { $meant }, name it so
warn-column-armor = nobody rolls to hit, so the column "{ $column }" changes nothing; give the attackers a to_hit
warn-column-unarmed = no damage was read for { $who }, who cannot attack
sort-header-taken = line { $line } is taken for the header; --no-header sorts it as a row
sort-header-missed = line { $line } is sorted as a row; if it is the header, give --header
sort-left-out = line { $line } is taken for a title or a total, and is left out
templates = Scenarios to start from. Each also runs by its name:
templates-how = turnorder new starter > fight.toml, then: turnorder simulate fight.toml
about-starter = the shortest fight, with the usual keys in comments
about-classic = priority order; Haste, Slow and Stun fall at random
about-duel = two warriors strike in random order
about-troll = stats derived from the party's, a damage formula, guarding
about-mages = four elements, their reactions and an area spell
about-ambush = d20 rules: rolls to hit, saves, resistances
about-arena = a timeline, with haste and the costs of actions
about-party = a d20 party: death saves, spell slots, free actions
about-boss = a JRPG boss: mana, revival, cooldowns, a second phase
about-league = declared moves: priority, percent resistances, a guess each round
about-railway = a timeline: advances, delays, counters and follow-ups
about-crypt = initiative rolled each round, bleeding, an extra turn
about-dragon = a d20 party and a dragon: reactions, concentration, a legendary tail
about-lich = a JRPG boss in three phases, on a timeline
about-day = a d20 party through four fights, with a short rest
about-dungeon = a JRPG dungeon: mana and potions must last until the boss

## odds

working = Working
interrupted = Interrupted; this is what there is so far.
thousands = ,
odds-lead = { $team } wins { $chance } of the time.
odds-so-far = So far { $team } wins { $chance } ({ $interval }); battles: { $runs }
method-exact = Exact, over { $positions } { $number ->
    [one] position
   *[other] positions
    }.
method-sampled = From { $runs } { $number ->
    [one] battle
   *[other] battles
    }.
column-team = team
column-wins = wins
column-interval = 95% interval
column-any-death = someone dies
column-combatant = combatant
column-falls = falls
column-dies = dies
column-health-left = health left
column-dealt = dealt
column-taken = taken
column-difference = B − A, in points
row-draw = draw
row-wins = { $team } wins
row-any-death = someone in { $team } dies
row-dies = { $who } dies
row-turns = turns, on average
row-rounds = rounds, on average
odds-length = Length in turns, { $turns } on average
odds-length-both = Length in turns, { $turns } on average ({ $rounds } rounds)
odds-length-rounds = Length in rounds, { $rounds } on average ({ $turns } turns)
actions-heading = What each action does in a battle, on average
column-action = action
column-uses = uses
column-hits = hits
column-healed = healed
actions-nobodys = Lasting effects, such as poison, deal { $damage } more damage, which is not credited to any action.
never-used = Never used by { $who }: { $actions }.
difficulty-easy = easy
difficulty-medium = medium
difficulty-hard = hard
difficulty-deadly = deadly
difficulty-unknown = unknown
budget-low = low
budget-moderate = moderate
budget-high = high
budget-above = over
budget-trivial = trivial
budget-easy = easy
budget-medium = medium
budget-hard = hard
budget-deadly = deadly
verdict = The fight is { $word }: it costs { $hurt } of the party's health, and the risk of a death or a defeat is { $risk }.
verdict-withheld = There is no verdict, because the main attack of { $who } is not modelled. The real fight is harder than these figures say.
verdict-2014 = By the 2014 rules, { $points } XP is { $word }.
verdict-2014-adjusted = By the 2014 rules, { $points } XP counts as { $adjusted }, which is { $word }.
verdict-2024 = By the 2024 rules, { $points } XP is { $budget ->
    [above] above even a high budget
   *[other] within a { $budget } budget
    }.
verdict-thresholds = A fight is medium if it costs { $medium } of the party's health, and hard if it costs { $hard }. It is also hard if the risk of a death or a defeat is { $risky }, and deadly if that risk is { $deadly }.
column-against = against
column-a-death = a death
column-hurt = hurt
column-rounds = rounds
column-turns = turns
column-verdict = verdict
column-xp-2014 = XP (2014)
column-xp-2024 = XP (2024)
encounters-lead = How { $team } fares against each
assumed-some-areas = How many an area catches depends on its size and on the crowd. --area N fixes it.
table-exact = The figures are exact.
table-sampled = Each chance is within { $points } points, 19 times in 20.
odds-endless = No battle came to an end.
assumed = Assumed
assumed-tactics = Order: { $order }. Each combatant uses the first available action on its list.
assumed-reroll = Initiative is worked out again each round.
assumed-group-together = Each group shares one initiative.
assumed-team-together = Each team shares one initiative.
assumed-ties = Ties of initiative are settled by chance.
assumed-triggers = A triggered action is used every time that its trigger and its "when" condition allow.
assumed-from = The battle goes on from turn { $turn } of the save.
assumed-team = { $team } targets { $aims }; at 0 health { $zero }.
assumed-draw = After { turns } it is a draw.
assumed-endless = A battle that can never end is a draw, and has no length.
aim-weakest = the weakest
aim-strongest = the strongest
aim-first = the first
aim-random = anyone at random
aim-all = all at once
aim-formula = by formula or by name
aim-nobody = nobody
zero-dead = they die
zero-down = they roll death saves
zero-mixed = some roll death saves and some die
zero-dormant = { $others }, unless they are dormant and regain health in time
notes-of = Not modelled for { $who }: { $notes }
notes-more = There are notes for { $count } more, below.
lead-but = { $answer }, but { $what } ({ $who }) is not modelled.
lead-but-in-part = { $answer }, but { $what } ({ $who }) is only partly modelled.
assumed-areas = Areas are assumed to catch this many targets: { $areas }. --area N changes that.
assumed-distance = The sides start { $distance } apart, in the open. --distance FEET changes that.
assumed-speed = These are assumed not to fly, because their source gives no speed: { $who }.
assumed-magic-weapons = { $who } takes less damage, or none, from weapons that are not magical. The heroes' weapons count as magical from level { $level }; --set formulas.magic_weapons=N changes that.
assumed-mundane = { $who } takes less damage, or none, from weapons that are not magical. This applies only to damage that has a type, such as slashing, and lacks the tag "magic".
assumed-source = From the bestiary { $source }: { $who }.
assumed-lair = Lair actions are taken by { $who }. Outside the lair, give --set formulas.in_lair=false.
assumed-edition = The heroes follow the { $edition } rules. --edition changes that.
assumed-two-editions = The heroes follow the { $edition } rules, except for { $who } ({ $other }). --edition gives them all the same rules.
assumed-other-edition = The heroes follow the { $edition } rules, but { $who } { $count ->
    [one] is
   *[other] are
    } from { $other }. --edition { $other } changes the heroes.
typical-win = A typical win for { $team }:
typical-loss = A typical loss, to { $team }:
compare-title = A against B
compare-lead = { $team } wins { $before } in A and { $after } in B.
compare-same = { $team } wins { $before } in A and { $after } in B: no clear difference.
series-lead = { $team } gets through { $fights ->
    [one] the fight
    [2] both fights
   *[other] all { $fights } fights
    } { $chance } of the time, and loses someone in { $loss }.
column-fight = fight
column-health = health
column-resources = resources
column-reached = reached
column-won = won
column-ends-here = ends here
column-left-for-fight = left for fight
column-of = of
row-short-rest = {"   "}short rest
row-long-rest = {"   "}long rest
legend-won = won, with all before it
legend-health = health on entering
legend-resources = resources on entering
series-key = Health and resources are what the party has left as the fight begins. "won" is its chance if it gets that far.
series-breaks = It most often ends at fight { $number }, { $fight }: { $share } of the defeats.
series-interval = The 95% interval for getting through is { $interval }.
assumed-series = Wounds and spent resources carry over to the next fight, and effects end. The dead stay dead, and anyone who was down gets up with 1 health. The party never retreats.
assumed-persist = Some effects (the rule persist) last until a long rest.

## play

played-by-hand = This battle was played by hand, and its file is left alone. To go on in it: turnorder play { $argument }
saved-play-on = Saved to { $path }. To go on: turnorder play { $argument }
saved-elsewhere = Now saving to { $path }, as the old file could not be written: { $why }
not-saved = Not saved: { $why }. "save PATH" saves elsewhere.
unsaved = NOT SAVED
damage-taken = { $amount } taken
turn-of = { $who }'s turn
extra-turn-of = { $who }'s extra turn
declaration-of = { $who } declares for this round
undone = Undone: { $line }
redone = Made again: { $line }
left-unsaved = the game is not saved: { $why }; --save PATH saves elsewhere
lost-moves = the moves in this save no longer lead to its position (a rule was corrected since, or the file was edited), so they cannot be undone; the battle is as it was saved, and the next save keeps the old file beside it
lost-bestiary = "add" knows no creatures, as { $why }; give the bestiary with --bestiary FILE
caution-no-turn = { $team } never gets a turn: none came in { turns }. "next" plays on; "init" or "haste" changes the order.
caution-nobody-acts = Nobody could act in { turns }. "next" plays on.
caution-forgetting = The history is full, so its oldest moves can no longer be undone.
caution-idle-rest = This short rest did nothing for anyone; "heal" records what was regained at the table.
caution-not-resting = These are defeated, and do not rest: { $names }. If one is a hero, "undo", and "heal" it by 1 first.
caution-initiative = Roll for initiative: "init WHO N" enters each, and "next" begins.
lines-paused = "fight" goes on, "undo" takes a move back, "quit" leaves.
help-fight = the next fight
help-rest = take a rest
help-level = raise heroes to a new level
menu-go-on = Go on: { $fight }
menu-fight = Next fight
menu-rest = Rest, short or long
remark-left-behind = Left behind: { $names }
refusal-paused = This fight is won; "fight" goes on to the next.
refusal-not_won = The fight is still on; that takes one that is won.
refusal-nobody_to_fight = No further fight is planned; say who comes, as in: fight 2 Ogre, Goblin
to-win = To win: { $chances }
odds-in-melee = If the teams are in melee, and everyone follows tactics from here: { $chances }
odds-now = If everyone follows tactics from here: { $chances }
no-odds = There are no odds to show. They need a fight in progress, everyone's health, and someone who deals damage.
no-odds-unseen = Not now: any figure would give away what the other side has declared.
hint-exact = Best: { $choice }. With the best play you then win { $chance }.
hint-estimate = Try: { $choice }. If tactics play the rest, you win about { $chance }.
lines-help = Type a command; "help" lists them.
lines-over = "again" plays it again, "undo" takes a move back, "quit" leaves.
lines-setup = Use "add" and "init" as needed; "next" begins the next turn.
too-small = The window is too small; it needs { $columns }×{ $rows }. q quits.
screen-order = Turn order
screen-log = Log
screen-turn = turn { $turn }
screen-round = round { $round }, turn { $turn }
screen-armor = AC { $armor }
mark-away = { $distance } away
keys = ↑↓ Enter choose  Tab inspect  a auto  h hint  u undo  : command  ? help  q quit
keys-looking = ↑↓ inspect  PgUp PgDn scroll  Tab back to the menu  ? help  q quit
keys-referee = A B… ↑↓ pick  12 damage  +7 heal  a attack  n next  s sheet  Enter menu  ? help
keys-initiative = A number and Enter is the initiative of ›  ↑↓ pick  j add  n begin  ? help
keys-setup = j add a creature  i initiatives  n begin  Enter menu  : command  ? help  q quit
keys-menu = ↑↓ Enter choose  Esc back to the order  n next turn  u undo  ? help  q quit
keys-jotting = 12 damage  8d6f fire  +7 heal  +7t temporary  28f/15 Dex for half  /w15 Wis
keys-aiming = ↑↓ Enter choose  Space pick several  ← back  ? help
keys-watch = q quit
pick-first = Pick someone first, with a capital letter or the arrows.
nothing-to-roll = The actor has nothing to roll. It gets an attack by: set WHO.to_hit=4, set WHO.damage=d6+2
keys-help = ↑↓ scroll  any other key closes
help-title = Help
help-keys-player = Arrows and Enter do everything. Before an action that moves anyone is confirmed, the order shows what it would become. Tab goes to the order, to inspect anyone; s shows the stat block of the actor or the target. a lets tactics play, and h gives a hint.
help-keys-referee = Pick rows with their capital letters (after Z comes .A), or with ↑↓ and Space. Then type, and press Enter:
    {"  "}12         damage; 12f is fire, 12po poison, and 2d6+3 is rolled
    {"  "}+7         healing; +7t is temporary health
    {"  "}8d6f/15    each rolls a Dexterity save against 15, for half; /w15 is Wisdom
    a rolls one of the actor's actions at them, c a save, t tags a condition, and x ends one.
    i asks for each initiative, j adds a creature, and s shows a stat block.
    Enter opens the menu, which begins with the reactions and rolls that are due.
help-keys = n ends the turn, u undoes, r redoes, and q quits. PgUp and PgDn scroll the log, or after s the stat block; [ and ] scroll the order. The chance to win supposes that everyone follows tactics from here. Every move is saved. After : come these commands, where Tab completes and ↑ calls back:
help-who = WHO is a name or its beginning (gob 2, g2), several with commas, or Gob* for all whose names begin so. N may be dice.
help-act = take an action
help-auto = let tactics play this turn
help-next = end the turn
help-delay = act later in this round
help-ready = note a readied action, until its next turn
help-hold = keep a triggered action back
help-release = let it be taken again
help-answer = as referee, use a reaction
help-attack = roll an action; the turn goes on
help-cast = the same, for any spell; N is the slot
help-check = roll saves, for half damage
help-preview = the order that it would give
help-damage = deal damage
help-heal = restore health
help-shield = give temporary health
help-haste = raise initiative
help-slow = lower initiative
help-stun = stun for N turns
help-init = set initiative
help-move = settle a tie
help-tag = note a condition
help-untag = end an effect
help-deathsave = record a death save
help-down = drop to 0 health
help-kill = kill outright
help-revive = bring back even the dead
help-recharge = it came back on the die
help-add = bring someone in
help-remove = take someone out
help-hide = leave out of the players' view
help-reveal = show it to them again
help-set = change a value
help-roll = throw dice
help-odds = each team's chance
help-hint = the best choice
help-show = the order, or someone's stat block
help-undo = take a move back
help-redo = make it again
help-save = save, from now on there
help-again = the same fight, new dice
help-help = this list
help-quit = leave
menu-between = Between fights
menu-setup = Add combatants, set initiatives
menu-on-whom = { $what }: on whom?
menu-go = Go with these
menu-wait = End the turn
menu-dash = Close in
choice-wait-or-dash = End the turn, or close in
choice-wait = Wait
menu-declare-nothing = Wait this round
menu-no-priority = Nothing with priority
menu-aim-later = Choose the target on its turn
menu-auto = Follow tactics
menu-again = Play again
menu-undo = Undo the last move
menu-quit = Quit
menu-begin = Begin the fight
menu-next = Next turn
menu-damage = Damage
menu-heal = Heal
menu-shield = Temporary health
menu-tag = Add a condition
menu-untag = End a condition
menu-init = Set initiative
menu-remove = Remove
menu-delay = Delay
menu-add = Add someone
menu-deathsave = Death save
menu-roll = Roll an action
menu-use = Mark an action as used
menu-check = Roll a save
menu-regenerate = Regain { $amount }
menu-concentrate = { $who }: concentration { $dc }
menu-lose-concentration = { $who } loses concentration
remark-amended = Again, with the same dice and { $action }:
remind-regeneration = { $who } regains { $amount }, unless fire or the like has stopped that.
remind-no-regeneration = { $who } does not regenerate in this turn.
remind-answers = As this turn ends, { $who } may use: { $actions }
caution-no-bonus = { $names }: no { $stat } is known, so it counted as +0.
caution-uncounted = { $what } ({ $who }) was not counted. If this was magic, "undo", and add that word.
caution-unsuited = By the rules, { $action } cannot affect { $names } now. It was used anyway; "undo" takes it back.
caution-unchanged = { $action } is paid for, but does not change the last move.
refusal-lacks = { $who } has too little "{ $stat }" left for that. "set WHO.{ $key }=N" changes it.
refusal-spent = { $who } has too little "{ $stat }" left for that until its next turn. "set WHO.{ $key }=N" changes it.
refusal-unable = { $who } cannot act now.
refusal-on_whom = Say at whom: add "on" and their names.
refusal-not_concentrating = { $who } is not concentrating; "tag WHO Concentrating" says so.
sheet-left = Left: { $left }
track-title = After { $what }
track-if-it-lands = , if it succeeds
track-likeliest = , most likely
track-now = Now
track-after = After
track-sooner = { $who } acts { $by } sooner.
track-later = { $who } acts { $by } later.
track-out = { $who } does not act in the next { $by }.
track-count = { $who } gets { $by } turns, not { $was }.
track-teams = Of the next { $seen }: { $teams }.
term-time = time { $cost }
term-cast-time = casting { $time }
track-same = Nobody gains or loses a turn soon.
track-none = That would not change the order.
watch-round = Round { $round }
watch-next = next: { $who }
watch-waiting = Waiting for the turn to begin
watch-lost = The save cannot be read, so this may be out of date: { $why }
health-unhurt = unhurt
health-hurt = hurt
health-bloodied = bloodied
health-failing = near death
health-down = down
health-dead = † dead
means-blinded = It attacks with disadvantage, and is attacked with advantage.
means-charmed = It may not attack whoever charmed it.
means-deafened = It cannot hear; no roll here changes.
means-exhausted = As at the third degree: it attacks and saves with disadvantage.
means-exhausted-1 = It has disadvantage on ability checks.
means-exhausted-2 = It has disadvantage on ability checks, and half its speed.
means-exhausted-3 = It has half its speed, and disadvantage on ability checks, attacks and saves.
means-exhausted-4 = It has half its speed and maximum health, and disadvantage on ability checks, attacks and saves.
means-exhausted-5 = It cannot move, and has half its maximum health, and disadvantage on ability checks, attacks and saves.
means-frightened = It attacks with disadvantage, and may not come nearer to what it fears.
means-grappled = It cannot move.
means-flying = Melee attacks cannot reach it, unless it has swooped, or is prone, restrained or stunned.
means-swooping = It has come down to attack, so melee attacks can reach it.
means-incapacitated = It takes no actions and no reactions.
means-invisible = It attacks with advantage, and is attacked with disadvantage.
means-paralyzed = It cannot act, fails Strength and Dexterity saves, and is attacked with advantage. Every melee hit is critical.
means-petrified = It cannot act, fails Strength and Dexterity saves, and is attacked with advantage. It resists all damage, and poison does nothing.
means-poisoned = It attacks with disadvantage.
means-prone = It attacks with disadvantage. It is attacked with advantage in melee, and with disadvantage from afar.
means-restrained = It cannot move, has disadvantage on attacks and Dexterity saves, and is attacked with advantage.
means-stunned = It cannot act, fails Strength and Dexterity saves, and is attacked with advantage.
means-unconscious = It lies prone, cannot act, and fails Strength and Dexterity saves. In melee it is attacked with advantage, and every hit is critical.
menu-hold = Hold { $action }
menu-release = Release { $action }
preview-damage = { $range } damage
preview-healing = heals { $range }
term-free = free
term-priority = priority { $priority }
term-ends-turn = free, ends the turn
term-uses = { $left } left
remark-joined = Joining the fight: { $names }
remark-joined-blank = Joining the fight: { $names } (health unknown: no bestiary given has this name)
remark-left = Leaving the fight: { $names }
remark-delays = { $who } delays.
remark-declares = { $who } has declared.
remark-held = { $names }: { $action } is held back.
remark-released = { $names }: { $action } may be taken again.
remark-recharged = { $action } is back
remind-death-save = { $who } is down: roll a death save.
remind-recharge = Roll a d6: { $action } is back on { $needs } or more.
remind-expires = { $effect } on { $who } ends with this turn.
did-you-mean = Did you mean "{ $near }"?
refusal-unknown_command = There is no command "{ $word }"; "help" lists them.
refusal-usage = Write it like: { $usage }
refusal-unknown_name = Nothing here is called "{ $word }".
refusal-ambiguous = "{ $word }" could be { $names }; type more of it.
refusal-mistyped = Did you mean "{ $near }"? If "{ $word }" is right, put it in quotes.
refusal-broken_history = The save was edited so that this move no longer fits it.
refusal-unreadable = No such creature was found, but it may be in a bestiary that cannot be read: { $text }. For only a name, put it in quotes.
refusal-not_a_number = "{ $text }" is not valid here; give a whole number, 0 or more, or dice.
refusal-scenario = { $text }
refusal-rejected = { $who } is { $reason }{ $reason ->
    [dead] ; "revive" brings back the dead
    *[other] {""}
    }.
refusal-not_down = { $who } has no death saves to roll.
refusal-not_spent = That action is not waiting for a recharge.
refusal-scenery = { $who } is scenery, and has no health; "remove" takes it out.
refusal-passive = That action is passive: nobody chooses it, so it cannot be held.
refusal-not_yours = That action is not of your team.
refusal-not_refereed = Triggered actions are taken by themselves here; "hold" keeps one back.
refusal-referee_only = That is for a referee; begin the game with --manual.
refusal-no_such_roll = There is no such roll here. "adv" and "dis" need a d20 that the program rolls, and "crit" needs an attack roll.
refusal-no_such_slot = That action is not cast with a slot of level { $level }.
refusal-not_a_caster = { $who } has no "spell_dc" to cast that with. Roll it with "check" or "damage", or give it the stats spell_dc, spell_attack and slots with "set".
refusal-not_a_hero = { $who } is no hero with a class and a level.
refusal-no_heroes = Nobody here has a class and a level.
refusal-not_hidden = { $who } is not hidden.
refusal-no_such_spell = Neither the caster nor the library has "{ $text }". Record what it does with "tag", "check" or "damage".
remark-new-level = New level: { $names }
caution-fixed-figures = Health, saves and spell figures that were given or imported stay as they are for { $names }. Raise them with "set", as in set WHO.health+=7.
remind-readied = { $who } is ready: { $words }
remind-experience = The fight is won. It is worth { $points } XP{ $shares ->
        [1] .
       *[other] , which is { $each } each for { $shares } heroes.
    }
remind-unrated = That leaves out { $names }, with no challenge rating.
refusal-nobody_to_wait_for = A turn can be delayed only if someone has yet to act, the order is rounds or priority, and it is not an extra turn.
refusal-empty = Nobody is here yet; begin with something like: add Goblin hp=7 init=12
refusal-over = The battle is over; there are "undo" and "again".
refusal-nothing_to_undo = There is nothing to undo.
refusal-nothing_to_redo = There is nothing to redo.
illegal-no-turn = It is nobody's turn; "next" begins one.
illegal-cannot-act = The actor cannot act; "next" ends the turn.
illegal-unavailable = That action is spent, cooling down, costs too much, or lacks what it needs.
illegal-out-of-turn = That action cannot be taken at this point of the turn.
illegal-not-declared = That is not the action that was declared for this round.
illegal-triggered = That is a triggered action, which is never used on a turn. Control it with "hold" and "release", or as a referee with "answer".
illegal-no-target = That action has no valid target.
illegal-target = That action cannot target { $who }.
illegal-out-of-reach = { $who } is out of reach of that action.
illegal-too-many = That is too many targets; the most is { $most }.

## Styles of play, and changes of tactics

searching = Searching for better tactics
search-nothing = The battles are too long for the search to test any change of tactics, so the scenario's own tactics are used.
search-partial = The search had time for only some of the likely changes, so better play may exist.
style-attack = only attacks
style-random = acts at random
style-tactics = follows its tactics
style-skilled = plays well
play-if = If { $team }…
play-attack = { style-attack }
play-tactics = { style-tactics }
play-skilled = { style-skilled }
play-all_skilled = plays well, and so do its enemies
play-matters = That depends on the play: { $team } wins { $well } if it plays well.
play-matters-both = That depends on the play: { $team } wins { $well } if it plays well, and { $all } if its enemies do too.
play-verdict = If the party plays well it is { $well }, and if its enemies do too, { $all }.
play-means = Playing well means: { $changes }.
play-table-failed = other styles of play could not be measured: { $why }
play-no-gain = No change of tactics was found that adds a point to the chance to win.
change-everyone = everyone
change-everyone-in = everyone in { $team }
change-aims = { $who } targets { $at }
change-aims-action = { $who } uses { $action } on { $at }
change-at-first = { $name } first
change-at-next = then { $name }
change-never = { $who } never uses { $action }
change-uses = { $who } uses { $action }
change-first = { $who } prefers { $action } to all else
change-prefers = { $who } prefers { $action } to { $other }
change-whenever-it-can = { $uses } whenever it can
change-whenever = { $uses } whenever { $conditions }
change-only-if = { $uses } only if { $conditions }
change-and = and
aim-most_hurt = whoever has the smallest share of health
aim-lowest_armor = whoever has the lowest armor
aim-most_dangerous = the most dangerous for its health
if-own_health-below = its own health is below { $level }%
if-own_health-from = its own health is at least { $level }%
if-target_health-below = the target's health is below { $level }%
if-target_health-from = the target's health is at least { $level }%
if-enemies-below = { $level ->
    [2] one enemy is left
   *[other] fewer than { $level } enemies are left
  }
if-enemies-from = at least { $level } enemies are left
if-round-below = { $level ->
    [2] it is the first round
   *[other] it is before round { $level }
  }
if-round-from = it is round { $level } or later
if-turn-below = it is before turn { $level }
if-turn-from = it is turn { $level } or later
if-fights_left-below = { $level ->
    [1] no fight follows before a long rest
   *[other] fewer than { $level } fights follow before a long rest
  }
if-fights_left-from = { $level ->
    [1] another fight follows before a long rest
   *[other] at least { $level } fights follow before a long rest
  }
if-own_stat-below = its { $name } is below { $level }
if-own_stat-from = its { $name } is at least { $level }
if-target_stat-below = the target's { $name } is below { $level }
if-target_stat-from = the target's { $name } is at least { $level }
if-lacks = the target does not have { $name }
if-in-full = the target takes { $name } damage in full
column-change = change

## solve and tune

solve-lead = With the best play { $team } wins { $best }; with its own tactics { $usual }.
solve-search-lead = With better tactics { $team } wins { $best }; with its own { $usual }.
solve-none-lead = No better tactics were found; with its own { $team } wins { $usual }.
solve-unjudged-lead = Whether there are better tactics could not be judged; with its own { $team } wins { $usual }.
solve-too-large = Too large to solve exactly: { $why }. Searching for better tactics instead.
solve-measured = From { $battles } battles that the search did not see (seed { $seed }); the 95% interval is { $interval }.
solve-more-time = A longer --time lets it try more.
solve-optimum = The best possible play, which tactics may not be able to express, wins { $chance }.
solve-no-gain = The new tactics do not clearly win more often. They were kept because they leave the team healthier, or its enemies weaker.
solve-changes-key = Both columns are in percentage points. "wins" is the gain in the chance to win. "health" is the gain in the team's share of health left, minus its enemies' share.
row-new-tactics = the new tactics
solve-triggers = The plan does not choose triggered actions. Each is used every time that its "when" condition allows.
solve-secrets = The plan does not look at what an enemy declares. In a round where an enemy has yet to act on a random choice, tactics decide the free actions, the extra turns and any targets that were not declared.
unfinished-positions = it has more positions than fit (it stopped at { $positions })
unfinished-vast = it has about { $positions } positions or more, and they do not fit
unfinished-late = that was not done in half of the --time
unfinished-ways = its dice can fall in too many ways
unfinished-circles = it goes round in circles for too long
too-large-for-exact = { $source } is too large for --exact: { $why }; leave --exact out to sample it, or raise --budget
this-fight = this fight
runaway = triggered actions such as "{ $action }" set each other off, up to the limit of { $count } in one turn; stop them with a when, a cost, cooldown = 0, or of and by
solve-plan = The plan
solve-step = Turn { $turn }, { $who }: { $choice }
solve-declares = Round { $round }, { $who } declares: { $choice }
solve-opening = The best opening for { $who }: { $choice }
solve-likeliest = In the likeliest start ({ $chance } of battles): { $standing }
solve-watch = To watch it:
row-plan = the plan
row-baseline = its own tactics
column-deaths = deaths
column-choice = choice
column-points-lost = cost, in points
column-battles = battles
exact = exact
tune-lead = At { $values }, { $outcome }.
outcome-win = { $team } wins { $chance }
outcome-rounds = in { $mean } rounds
outcome-turns = in { $mean } turns
outcome-deaths = with { $mean } deaths
so-many-rounds = A length of { $mean } rounds
so-many-turns = A length of { $mean } turns
so-many-deaths = A mean of { $mean } deaths
table-lead = How { $team } fares
table-of-win = The chance that { $team } wins, in percent
table-of-rounds = The length in rounds
table-of-turns = The length in turns
table-of-deaths = Deaths in { $team }
table-across = { $what }, with { $path } across
table-for = for { $target }
table-missed = That is the nearest result, but it misses your targets. Widen the ranges, or vary something else.
suggest-title = Encounters
goal-difficulty = as { $word } for { $team }
goal-win = at { $win } for { $team }, give or take { $within }
suggest-lead = { $count ->
    [one] This encounter measures
   *[other] These { $count } encounters measure
    } { $goal }.
suggest-few = Only { $count ->
    [one] one encounter was found that measures
   *[other] { $count } encounters were found that measure
    } { $goal }.
suggest-none = No encounter was found that measures { $goal }.
suggest-wider = Those marked ~ are the nearest. More creatures may help: --partial, fewer filters, or another bestiary.
suggest-core = The creatures of --with are too hard by themselves. Those marked ~ are the nearest.
suggest-cut-short = The search was cut short; so far { $count } measure { $goal }.
suggest-unmeasured = Those marked ~ were the most promising, and may rest on only a few battles.
suggest-paste = For the odds of one, put its line after the first:
tune-cut-short = The search was cut short, so a better answer may lie among what was not tried.
weigh-untried = It was cut short, and { $count } more changes were not tried.
weigh-in-fight = { $who } [fight { $number }]
finding-upset = With { $what }, { $team } would win { $chance }.
suggest-method = { $screened } encounters of { $creatures } creatures were screened. Those above were then measured on fresh seeds, in at least { $runs } battles each.
finding-costs = { $what } costs { $team } { $points } points.
finding-aim = { $team } would gain { $points } points with { $what }.
finding-worth = { $what } is worth { $points } points to { $team }.
finding-number = { $what } would gain { $team } { $points } points.
finding-assumption = Of the assumptions, the one that matters most is worth { $points } points: { $what }.
finding-none = None of its own actions, targets or numbers makes a clear difference to { $team }.
weigh-by-wins = With no change, { $team } wins { $chance }. A point is one percent of the battles.
weigh-by-health = With no change, { $team } wins { $chance }, so changes are weighed by health and deaths. A point is one percent more of the team's health at the end, or one percent less of its enemies'.
weigh-actions = without the action
weigh-combatants = without the combatant
weigh-numbers = with the number raised
weigh-aims = with another choice of target
weigh-assumptions = with another assumption
weigh-distance = a start { $value } apart
weigh-smaller-areas = smaller areas
weigh-larger-areas = larger areas
weigh-surprised = { $who } surprised
weigh-one-of = one { $who }
weigh-aim = { $who } targeting { $aim }
column-enemy-deaths = kills
weigh-more = and { $count } more, which --all lists
weigh-exact = The figures are exact. Of { $changes } changes, { $unclear } make no difference.
weigh-sampled = Each of { $changes } changes had { $runs } battles, on the same seeds, and ± is its 95% interval. { $unclear ->
    [0] All stand out of the noise.
    [1] One of them is within the noise and is not ranked; it is worth no more than { $within } points.
   *[other] { $unclear } of them are within the noise and are not ranked; none of those is worth more than { $within } points.
    }
weigh-refused = Not weighed: { $change }, because { $why }
tune-curve = The chance that { $team } wins, by { $path }
tune-out-of-reach = { $target } is out of reach in this range, and the value above comes nearest; widen the range, or vary something else.
tune-jump = That is the nearest to { $target }; the next value, { $value }, gives { $chance }.
tune-elsewhere = The curve turns back, and also crosses { $target } near: { $values }

## sort and camp

column-mean = mean
camp-list = Pastimes between battles; run one as turnorder camp NAME:
camp-blackjack = twenty-one against the dealer
camp-tictactoe = against a computer that cannot lose, or each other
camp-mix = what two elements make
camp-garden = a gardener tends a bed of potatoes
camp-household = a year in a shared house
camp-family = a parent calms and feeds the children
title-blackjack = Blackjack
title-tictactoe = Tic-tac-toe
title-garden = The garden
title-household = The household
title-family = The family
ask-again = That was not understood, or is not possible; q quits.
ask-play-again = Play again? (y/n)
ask-hit = Hit or stand? (h/s)
ask-cell = { $mark } to move: which cell?
dealer-shows = Dealer shows: { $cards } ??
dealer-hand = Dealer has: { $cards } ({ $total })
your-hand = Your hand: { $cards } ({ $total })
blackjack-bust = Over 21: you lose.
blackjack-dealer-bust = The dealer is over 21: you win!
blackjack-won = You win!
blackjack-lost = The dealer wins.
blackjack-push = A push.
blackjack-tally = Won { $won }, lost { $lost }, pushed { $pushed }.
computer-takes = The computer takes { $cell }.
mark-wins = { $mark } wins!
nobody-wins = A draw.
mix-nothing = nothing
mix-elements = The elements are water, air, fire and earth.
day = Day { $day }
gardener = The gardener Burdock
garden-plants = { $name } plants { $potatoes } potatoes, and tends them every day.
garden-harvests = All ripe! { $name } harvests them, and the bed is empty; { $stored } in store.
potato-planted = planted
potato-sprout = sprout
potato-green = green
potato-ripe = ripe
housemate-0 = Ash
housemate-1 = Rowan
deed-eat = { $name } eats
deed-shop = { $name } shops
deed-work = { $name } works
deed-play = { $name } plays
stores = food { $food }, money { $money }
starves = { $name } starves.
household-key = Satiety is in brackets.
household-end = After a year { $alive } of { $people } are alive.
household-runs = The chance to live through a year, over { $runs } years each way:
household-alone = Alone: { $chance } ({ $interval })
household-together = Together: { $chance } ({ $interval })
better-together = One survives better together.
better-alone = One survives better alone.
better-neither = There is no clear difference.
parent = Marigold
child-1 = Pip
child-2 = Wren
years = { $age } { $age ->
    [one] year
    *[other] years
    } old
introduction = I am { $name }, { years }. { $children ->
    [0] I have no children.
    *[other] My children:
    }
child-calm = calm
child-upset = crying
child-hungry = hungry
child-fed = fed
parent-calms = { $parent } calms { $child }.
parent-feeds = { $parent } feeds { $child }.
family-now = Now all is well:
too-old = { $child }, at { $age }, cannot be the child of { $parent }: a child must be at least { $gap } years younger

## Common words in scenarios

word-to_hit = to hit
word-healing = healing

## survey

survey-title = A survey
survey-trying-skills = Trying skills
survey-lead = { $count ->
    [one] One encounter
   *[other] { $count } encounters
}, with { $flags ->
    [0] nothing to flag
    [one] one flag
   *[other] { $flags } flags
}.
survey-cut-short = The survey was cut short, so encounters and flags may be missing.
survey-columns = Each fight begins at full health. Its cost is the damage that { $team } takes, as a share of its health. A resource shows the share that is used up.
survey-levels = A level with * is the lowest that wins nine times in ten, or else the highest there is.
survey-areas = The average fight of each area, without bosses
survey-curve = The curve, by the number of the encounter
survey-map = The chance to win at each level
survey-flags = Flags
survey-more-notes = There are { $count } more such notes, which --html and --format json list.
survey-moved = What has changed
survey-unmoved = Nothing has changed beyond noise.
survey-added = { $name } is new.
survey-removed = { $name } is gone.
survey-changed = { $count ->
    [one] one encounter has
   *[other] { $count } encounters have
} changed
column-encounter = encounter
column-level = level
column-cost = cost
column-area = area
column-flags = flags
flag-spike = spike
flag-dip = dip
flag-unwinnable = unwinnable
flag-endless = endless
flag-one_blow = one blow
flag-harmless = harmless
flag-useless_skill = weak skill
flag-decisive_skill = strong skill
found-spike = { $name } is a spike: it costs { $cost } of the party's health, and { $boss ->
    [1] the bosses around it cost about { $usual }.
   *[0] the fights around it cost about { $usual }. If it is a boss, mark it as one.
}
found-dip = { $name } is a dip: it costs { $cost } of the party's health, and the { $boss ->
    [1] bosses
   *[0] fights
} around it cost about { $usual }.
found-spike-in-level = { $name } is a spike: it needs level { $level }, and the fights just before it need { $usual } at most.
found-dip-in-level = { $name } is a dip: it needs level { $level }, and the fights just before it need at least { $usual }.
found-often-lost = { $name } is a spike: { $team } wins only { $win } of the time.
found-unwinnable = { $name } cannot be won: { $team } wins { $win } of the time.
found-cut-short = { $name } cannot be won: something ends it before either side is beaten.
found-at-highest-level = That is at its highest level.
found-endless = { $name } does not end: { $share } of its battles reach the turn limit.
found-one_blow = { $who } kills in one blow: in { $name }, one hit of its { $action } takes someone from full health to 0 in { $share } of battles.
found-harmless = { $who } cannot do harm: it deals next to no damage, and does nothing else.
found-useless_skill = { $who }'s { $skill } is never worth using: it did no better than a basic attack or a cheaper skill, in { $tried ->
    [one] the one fight
   *[other] all { $tried } fights
} where it was tried.
found-decisive_skill = { $who }'s { $skill } decides most fights: without it, { $decided } of the { $tried } that were tried go far worse.
check-game = The fight above is one encounter of { $count }. All of them were checked.
check-strict = { $count ->
    [one] there is a warning
   *[other] there are { $count } warnings
}, and --strict allows none
about-vale = a whole JRPG in four spreadsheets, for `survey`
new-game = Made the folder { $folder }. Edit its sheets, and run `turnorder survey { $folder }`.

## The page of a single fight

page-fight = { $team } against { $enemies }
page-fight-at = { $team } at level { $level } against { $enemies }
page-health = Health, round by round
page-resources = The resources of { $team }, round by round
page-by-round = These are the mean shares that are left after each round, in { $runs } battles. A battle that is over keeps its last figures.
page-no-rounds = This order has no rounds, so one turn for each combatant counts as a round.
page-conditions = Conditions
page-conditions-how = "times" is how often a condition is applied in a battle. "turns each" is how many of its own turns a combatant then begins with it.
column-condition = condition
column-on = on
column-times = times
column-lasts = turns each
column-share = share
column-for-its-price = for its price
actions-share = The share is of all the damage that its team deals. The last column is the damage and healing for each point that it spends.
