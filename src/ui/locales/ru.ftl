## A run

untitled = Бой
head = { $title } · зерно { $seed }
cards = Карты { $cards } дают { $fraction }; умножив на 2197, получаем зерно.
turns = { $turns } { $turns ->
    [one] ход
    [few] хода
   *[other] ходов
    }
saved = Сохранено в { $path }
saved-go-on = Сохранено в { $path }. Продолжить: turnorder load { $argument }
backup = Прежний файл сохранен как { $path }
warning = предупреждение: { $text }

## The turn order

battle-begins = === НАЧАЛО БОЯ ===
battle-loaded = === БОЙ ЗАГРУЖЕН ПОСЛЕ ХОДА { $turn } ===
battle-paused = === ПОСЛЕ ХОДА { $turn } ===
battle-over = === КОНЕЦ БОЯ ===
order = Порядок хода (инициатива):
order-updated = Обновленный порядок хода:
mark-dead = † { $who-gender ->
    [masculine] мертв
    [feminine] мертва
    [neuter] мертво
   *[none] смерть
    }
team-summary = { $team }: на ногах { $standing } из { $all }, здоровье { $health }
ended-early = Бой закончился досрочно, в запасе еще { turns }.
won = Победитель: { $team }, за { turns }.
already-over = Этот бой окончен.
draw = Ничья; бой длился { turns }.

## The sort

sort-title = Гномья сортировка:
sort-swap = гном на строке { $at }: { $up } вверх, { $down } вниз
sort-right = верно, шаг вперед
sort-wrong = неверно, обмен
sort-counts = { $comparisons } { $comparisons ->
    [one] сравнение
    [few] сравнения
   *[other] сравнений
    }, { $swaps } { $swaps ->
    [one] обмен
    [few] обмена
   *[other] обменов
    }

## A turn. A name may lack its cases and gender, so each sentence has a wording that needs none.

turn = --- ХОД { $turn } ---
acting = Ходит: { $who } (инициатива { $initiative })
all-stunned = Все оглушены; никто не ходит.
passed-over = { $who } пропускает ход: оглушение.
damage = { $who } получает { $amount } урона
death = † { $who } погибает!
on-whom = { $who-accusative ->
    [none] , цель — { $who }
   *[known] {" "}на { $who-accusative }
    }
effect = Применен эффект: { $effect }{ on-whom }
initiative-change = { $change } инициативы
initiative = { $who-genitive ->
    [none] { $who }, инициатива
   *[known] Инициатива { $who-genitive }
    }: { $from } -> { $to }
stunned-for = { $who }{ $who-gender ->
    [masculine] {" "}оглушен
    [feminine] {" "}оглушена
    [neuter] {" "}оглушено
   *[none] : оглушение
    } на { turns }!
expired = { $who }: эффект «{ $effect }» заканчивается.
rejected-dead = Отклонено: { $effect }{ on-whom } (цель мертва).

## Effects

haste = Ускорение
slow = Замедление
stun = Оглушение

## Common words in scenarios

word-party = отряд
word-monsters = монстры
