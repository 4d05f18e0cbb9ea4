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
ended-early = The battle ended early, with { turns } to spare.
won = Winner: { $team }, after { turns }.
already-over = This battle is over.
draw = A draw after { turns }.

## The sort

sort-title = Gnome sort:
sort-swap = gnome at { $at }: { $up } swaps above { $down }
sort-right = in order, step on
sort-wrong = out of order, swap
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
initiative-change = { $change } initiative
initiative = { $who }'s initiative: { $from } -> { $to }
stunned-for = { $who } is stunned for { turns }!
expired = { $effect } on { $who } ends.
rejected = Rejected: { $effect }{ on-whom }, who is { $reason }.
round = === ROUND { $round } ===
coming = Coming up: { $names }
skip-stunned = { $who } is stunned and loses the turn.
skip-down = { $who } is down and cannot act.
recharged = { $action } is back: d6 { $roll } against { $needs }.
not-recharged = { $action } is still spent: d6 { $roll } against { $needs }.
waits = { $who } waits.
uses = { $who } uses { $action }
uses-free = { $who } uses { $action } (free)
pool = { $stat } { $change }, now { $left }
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
save-while-down = while down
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

## Effects

kind-haste = Haste
kind-slow = Slow
kind-stun = Stun
kind-guard = Guard
kind-poison = Poison
kind-regenerate = Regeneration
kind-shield = Shield
kind-modify = Modifier
kind-advantage = Advantage
kind-disadvantage = Disadvantage
kind-cleanse = Cleanse
kind-resist = Resistance
kind-immune = Immunity
kind-vulnerable = Vulnerability
kind-tag = Tag
all-damage = all damage
attacks-against = on attacks against it
each-turn = { $change } health a turn
temporary-health = { $amount } temporary health
next-turn-of = { $who }'s next turn
until-start = until { next-turn-of }
until-end = until the end of { next-turn-of }
save-ends = until a { $stat } roll of { $dc }

## check and new

warn-team = "{ $team }" is a team of its own, and fights "{ $near }"; if they are one, spell them alike
check-fine = No mistakes found.
circle = radius { $radius }, area { $area }, perimeter { $perimeter }
note = Not modelled: { $note }
warn-one-team = everyone is on one team, so the battle is over before it begins; give someone another team
warn-no-damage = nobody has any way to do damage, so the battle can only be a draw; give someone damage, or set it in [rules]
warn-unreachable = { $owner }: tactics never reach "{ $action }", as "{ $instead }" comes first and can always be taken; give that a when or uses, or give both a weight
warn-unaffordable = { $owner }: "{ $action }" spends more { $stat } than it ever has; raise that stat
warn-lacks = { $owner } has no stat "{ $stat }", which a formula reads of its target; it counts as 0
warn-stray = nothing in the scenario answers to "{ $word }"{ $near ->
    [none] {""}
   *[some] ; did you mean "{ $near }"?
    }
warn-columns = these columns hold no whole numbers and are passed over: { $columns }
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

## odds

working = Working
interrupted = Interrupted; this is what there is so far.
thousands = ,
odds-lead = { $team } wins { $chance } of the time.
method-exact = Exact, over { $positions } positions.
method-sampled = From { $runs } battles.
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
odds-length = Length in turns, { $mean } on average
odds-endless = No battle came to an end.
assumed = Assumed
assumed-tactics = Order: { $order }. Everyone takes its first action that can be taken.
assumed-from = The battle goes on from turn { $turn } of the save.
assumed-team = { $team } aims at { $aims }; at 0 health { $zero }.
assumed-draw = After { turns } it is a draw.
assumed-endless = A battle that can never end is a draw, and has no length.
aim-weakest = the weakest
aim-strongest = the strongest
aim-first = the first
aim-random = anyone at random
aim-all = all at once
aim-nobody = nobody
zero-dead = they die
zero-down = they roll death saves
zero-mixed = some roll death saves and some die
notes-of = Not modelled for { $who }: { $notes }
typical-win = A typical win for { $team }:
typical-loss = A typical loss, to { $team }:
compare-title = A against B
compare-lead = { $team } wins { $before } in A and { $after } in B.
compare-same = { $team } wins { $before } in A and { $after } in B: no clear difference.

## Common words in scenarios

word-to_hit = to hit
