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
sort-screen-armor = AC { $armor }
keys = ↑↓ Enter choose  Tab inspect  a auto  h hint  u undo  : command  ? help  q quit
keys-looking = ↑↓ inspect  PgUp PgDn scroll  Tab back to the menu  ? help  q quit
keys-referee = A B… ↑↓ pick  12 damage  +7 heal  a attack  n next  s sheet  Enter menu  ? help
keys-initiative = A number and Enter is the initiative of ›  ↑↓ pick  j add  n begin  ? help
keys-menu = ↑↓ Enter choose  Esc back to the order  n next turn  u undo  ? help  q quit
keys-jotting = 12 damage  8d6f fire  +7 heal  +7t temporary  28f/15 Dex for half  /w15 Wis
keys-aiming = ↑↓ Enter choose  Space pick several  ← back  ? help
keys-watch = q quit
pick-first = Pick someone first, with a capital letter or the arrows.
nothing-to-roll = The actor has nothing to roll. It gets an attack by: set WHO.to_hit=4, set WHO.damage=d6+2
keys-help = ↑↓ scroll  any other key closes
help-title = Help
help-keys-player = Arrows and Enter do everything. Before an action that moves anyone is confirmed, the order shows what it would become. Tab goes to the order, to inspect anyone; s shows the stat block of the actor or the target. a lets tactics play, and h gives a hint.
help-keys-referee = Pick rows with their capital letters, or with ↑↓ and Space. Then type, and press Enter:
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
help-hold = keep a triggered action back
help-release = let it be taken again
help-answer = a referee's: it was taken
help-attack = roll an action; the turn goes on
help-cast = the same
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
menu-setup = Add combatants, set initiatives
menu-on-whom = { $what }: on whom?
menu-go = Go with these
menu-wait = End the turn
choice-wait = Wait
menu-declare-nothing = Wait this round
menu-no-priority = Nothing with priority
menu-aim-later = Aim on its turn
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
caution-no-bonus = No { $stat } is known of { $names }, so it counted as +0.
caution-uncounted = { $what } ({ $who }) was not counted. If this was magic, "undo", and add that word.
refusal-unable = { $who } cannot act now.
refusal-on_whom = Say at whom: add "on" and their names.
refusal-not_concentrating = { $who } is not concentrating; "tag WHO Concentrating" says so.
sheet-left = Left: { $left }
track-title = After { $what }
track-if-it-lands = , if it lands
track-likeliest = , most likely
track-now = Now
track-after = After
track-sooner = { $who } acts { $by } sooner.
track-later = { $who } acts { $by } later.
track-out = { $who } does not act in the next { $by }.
track-teams = Turns of the next { $seen }: { $teams }.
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
means-frightened = It attacks with disadvantage, and may not come nearer to what it fears.
means-grappled = It cannot move; no roll here changes.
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
refusal-not_a_number = "{ $text }" will not do; give a whole number, 0 or more, or dice.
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
refusal-nobody_to_wait_for = That takes someone who is still to act, an order of rounds or priority, and a turn that is no extra one.
refusal-empty = Nobody is here yet; begin with something like: add Goblin hp=7 init=12
refusal-over = The battle is over; there are "undo" and "again".
refusal-nothing_to_undo = There is nothing to undo.
refusal-nothing_to_redo = There is nothing to redo.
illegal-no-turn = It is nobody's turn; "next" begins one.
illegal-cannot-act = The actor cannot act; "next" ends the turn.
illegal-unavailable = That action is spent, cooling down, costs too much, or lacks what it needs.
illegal-out-of-turn = That action cannot be taken at this point of the turn.
illegal-not-declared = That is not the action that was declared for this round.
illegal-triggered = That action answers something, and is never taken on a turn; there are "hold" and "release", and for a referee "answer".
illegal-no-target = That action has nobody to aim at.
illegal-target = That action cannot aim at { $who }.
illegal-too-many = That is too many targets; the most is { $most }.

## solve and tune

solve-no-gain = The plan is not clearly better than tactics; a longer --time may tell them apart.
solve-lead = With the best play { $team } wins { $best }; with its own tactics { $usual }.
solve-estimate-lead = With this plan { $team } wins about { $best }; with its own tactics { $usual }.
solve-none-lead = No better plan was found; with its own tactics { $team } wins { $usual }.
solve-no-time = Too few battles of a plan could be played to judge it; a longer --time may find one.
solve-triggers = The plan does not choose triggered actions: each is taken whenever its when holds.
solve-secrets = The plan does not look at what an enemy declares. While that is left to chance and still to come, tactics choose its free actions and extra turns, and aim what it declared with no target.
unfinished-positions = it has more positions than fit (it stopped at { $positions })
unfinished-vast = it has about { $positions } positions or more, and they do not fit
unfinished-late = that was not done in half of the --time
unfinished-ways = its dice can fall in too many ways
unfinished-circles = it goes round in circles for too long
too-large-for-exact = { $source } is too large for --exact: { $why }; leave --exact out to sample it, or raise --budget
solve-estimate = An estimate: at each turn the plan tries every choice and lets tactics play on. Over { $battles } fresh battles its 95% interval is { $interval }.
solve-too-large = Too large to solve exactly: { $why }. What follows is an estimate.
solve-plan = The plan
solve-step = Turn { $turn }, { $who }: { $choice }
solve-declares = Round { $round }, { $who } declares: { $choice }
solve-opening = The best opening for { $who }: { $choice }
solve-likeliest = In the likeliest start ({ $chance } of battles): { $standing }
solve-sampled-opening = In one battle, with tactics after this choice: { $standing }
solve-watch = To watch it:
row-plan = the plan
row-baseline = its own tactics
column-deaths = deaths
column-choice = choice
column-cost = cost, in points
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
table-missed = That is the nearest, and it misses what was asked. Widen the ranges, or vary something else.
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
suggest-paste = To paste after: { $command }
suggest-method = { $screened } encounters of { $creatures } creatures were screened. Those above were then measured on fresh seeds, in at least { $runs } battles each.
finding-costs = { $what } costs { $team } { $points } points.
finding-aim = { $team } would gain { $points } points with { $what }.
finding-worth = { $what } is worth { $points } points to { $team }.
finding-number = { $what } would gain { $team } { $points } points.
finding-none = No action, aim or number of its own makes a clear difference to { $team }.
weigh-by-wins = As it is, { $team } wins { $chance }. A point is one percent of the battles.
weigh-by-health = As it is, { $team } wins { $chance }, so changes are weighed by health and deaths. A point is one percent of its health more at the end, or of its enemies' less.
weigh-actions = without the action
weigh-combatants = without the combatant
weigh-numbers = with the number raised
weigh-aims = with another aim
weigh-one-of = one { $who }
weigh-aim = { $who } aiming at { $aim }
column-enemy-deaths = kills
weigh-more = and { $count } more, which --all lists
weigh-exact = The figures are exact. Of { $changes } changes, { $unclear } make no difference.
weigh-sampled = Each of { $changes } changes had { $runs } battles, on the same seeds, and ± is its 95% interval. { $unclear ->
    [0] All stand out of the noise.
   *[other] { $unclear } of them do not stand out of the noise and are not ranked; none of those moves it by more than { $within } points.
    }
weigh-refused = Not weighed: { $change }, because { $why }
tune-curve = The chance that { $team } wins, by { $path }
tune-out-of-reach = { $target } is out of reach in this range, and that is the nearest; widen the range, or vary something else.
tune-jump = { $target } lies in a jump: the next value, { $value }, gives { $chance }.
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
