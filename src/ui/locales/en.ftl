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
rejected-dead = Rejected: { $effect } on { $who }, who is dead.

## Effects

haste = Haste
slow = Slow
stun = Stun
