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
summary-left = Покинули бой: { $names }
ended-early = Бой закончился досрочно, в запасе еще { turns }.
won = Победитель: { $team }, за { turns }.
already-over = Этот бой окончен.
draw = Ничья; бой длился { turns }.
untitled-series = Череда боёв
fight-of = БОЙ { $number } ИЗ { $last }
fight-number = БОЙ { $number }
short-rest = === КОРОТКИЙ ОТДЫХ ===
long-rest = === ДОЛГИЙ ОТДЫХ ===
regains = { $who } восполняет
after-rest = { $rest ->
    [short] короткий отдых, затем { $fight }
    [long] долгий отдых, затем { $fight }
   *[none] { $fight }
    }
series-next = Дальше: { $fight }.
series-won = Это был последний бой: команда { $team } прошла весь путь.
series-lost = Путь команды { $team } кончается на бою { $number } из { $last }.

## The sort

sort-title = Гномья сортировка:
sort-swap = гном на строке { $at }: { $up } вверх, { $down } вниз
sort-right = { $upper } и { $lower } стоят верно.
sort-wrong = { $upper } и { $lower } стоят неверно.
sort-swapped = { $upper } встает выше, чем { $lower }.
sort-on = Гном шагает вперед.
sort-back = Гном шагает назад.
sort-done = Гном дошел до конца: все по порядку.
sort-code-1 = встать у строки 2
sort-code-2 = пока не конец:
sort-code-3 = {"  "}если пара по порядку:
sort-code-4 = {"    "}шаг вперед
sort-code-5 = {"  "}иначе:
sort-code-6 = {"    "}поменять пару
sort-code-7 = {"    "}шаг назад (у 2: вперед)
sort-keys = Пробел пауза  ← → шаг  + - темп ×{ $speed }  Enter к концу  q пропустить все
sort-keys-paused = ПАУЗА  Пробел дальше  ← → шаг  + - темп ×{ $speed }  Enter к концу  q пропустить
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
rejected = Отклонено: { $effect }{ on-whom } ({ $reason ->
    [dead] цель мертва
    [down] цель без сознания
   *[immune] у цели иммунитет
    }).
round = === РАУНД { $round } ===
coming = Далее: { $names }
coming-unless = Далее, если не решит приоритет: { $names }
reroll = Инициатива определяется заново.
extra-turn = { $who } получает дополнительный ход.
by-priority = { $who } ходит с приоритетом { $priority }.
thwarted = { $who }: заявленное действие «{ $action }» теперь невозможно.
begins-casting = { $who } начинает готовить: { $action }.
cast-fails = { $who } не может закончить: { $action }.
transforms = { $who } принимает облик: { $form }
transforms-back = { $who } возвращает свой облик
skip-stunned = { $who } теряет ход: оглушение.
skip-held = { $who } теряет ход: { $what }.
skip-down = { $who } лежит без сознания.
recharged = { $action }: перезарядка удалась, d6 { $roll } против { $needs }.
not-recharged = { $action }: перезарядка не удалась, d6 { $roll } против { $needs }.
waits = { $who } ждет.
moves-approach = { $who } идет на сближение, цель — { $other }: было { $from }, стало { $to }.
moves-push = { $who } отлетает, и { $other } теперь дальше: было { $from }, стало { $to }.
moves-pull = { $who } придвигается, и { $other } теперь ближе: было { $from }, стало { $to }.
uses = { $who } применяет «{ $action }»
uses-free = { $who } применяет «{ $action }» (свободно)
pool = { $stat } { $change }, теперь { $left }
pool-of = { $who }: { $stat } { $change }, теперь { $left }
area = В радиусе { $radius } { $who-genitive ->
    [none] (центр — { $who })
   *[known] от { $who-genitive }
    }: { $names }
attacks = { $actor } атакует{ $who-accusative ->
    [none] , цель — { $who }
   *[known] {" "}{ $who-accusative }
    }
test = { $sum } против { $against }
natural = { $dice } выпало { $natural }
d20-better = d20 (преимущество)
d20-worse = d20 (помеха)
percent-to-hit = шанс { $percent }%
hit = попадание
miss = промах
critical = критический удар
save-made = успех
save-failed = провал
save-unrolled = без броска
save-again = { $who }, спасбросок от эффекта «{ $effect }»
dice-twice = { $formula } (кости дважды) = { $rolled }
doubled = вдвое больше
halved = вдвое меньше
immune = иммунитет
resisted = сопротивление
vulnerable = уязвимость
absorbed = { $amount } на щит
heal = { $who } восстанавливает { $amount } здоровья
healing = Лечение
down = { $who } теряет сознание!
death-save = { $who }, спасбросок от смерти: d20 { $roll } (успехов { $successes }, провалов { $failures })
death-save-twenty = { $who }, спасбросок от смерти: выпало 20!
death-save-struck = { $who } получает удар без сознания (успехов { $successes }, провалов { $failures })
stable = { $who } больше не при смерти.
revive = { $who } снова на ногах!
mark-down = при смерти { $successes }✓ { $failures }✗
mark-stable = без сознания
effect-fails = Эффект «{ $effect }» ({ $percent }%) не срабатывает.
element = { $who } под действием стихии: { $element }.
reaction = { $one } + { $other } = { $reaction }{ on-whom }
answers = { $who } отвечает на { $what }: «{ $action }»
may-answer = { $who } может ответить на { $what }: «{ $action }».
trigger-acting = { $own ->
    [yes] своё действие
   *[no] действие ({ $who })
    }
trigger-missing = { $own ->
    [yes] свой промах
   *[no] промах ({ $who })
    }
trigger-being_hit = { $own ->
    [yes] попадание
   *[no] попадание ({ $who })
    }
trigger-failing_save = { $own ->
    [yes] проваленный спасбросок
   *[no] проваленный спасбросок ({ $who })
    }
trigger-taking_damage = { $own ->
    [yes] урон
   *[no] урон ({ $who })
    }
trigger-hit = { $own ->
    [yes] попадание
   *[no] попадание ({ $who })
    }
trigger-missed = { $own ->
    [yes] промах
   *[no] промах ({ $who })
    }
trigger-damaged = { $own ->
    [yes] урон
   *[no] урон ({ $who })
    }
trigger-fell = { $own ->
    [yes] своё падение
   *[no] падение ({ $who })
    }
trigger-turn_start = { $own ->
    [yes] начало своего хода
   *[no] начало хода ({ $who })
    }
trigger-turn_end = { $own ->
    [yes] конец своего хода
   *[no] конец хода ({ $who })
    }
trigger-round_start = { $own ->
    [yes] новый раунд
   *[no] новый раунд ({ $who })
    }
trigger-round_end = { $own ->
    [yes] конец раунда
   *[no] конец раунда ({ $who })
    }
trigger-battle_start = { $own ->
    [yes] начало боя
   *[no] начало боя ({ $who })
    }
trigger-joining = { $own ->
    [yes] вступление в бой
   *[no] вступление в бой ({ $who })
    }
trigger-healed = { $own ->
    [yes] лечение
   *[no] лечение ({ $who })
    }
trigger-between_fights = { $own ->
    [yes] передышка между боями
   *[no] передышка между боями ({ $who })
    }
trigger-short_rest = { $own ->
    [yes] отдых
   *[no] отдых ({ $who })
    }
trigger-long_rest = { $own ->
    [yes] отдых
   *[no] отдых ({ $who })
    }
cancels-acting = действие сорвано
cancels-missing = всё же попадание
cancels-being_hit = всё же промах
cancels-failing_save = всё же успех
cancels-taking_damage = урона нет
cancel-fails = безуспешно
prevents = урон снижен на { $amount }, остаётся { $left }
limit-depth = Глубина ответов — не больше { $depth }, поэтому на это никто не отвечает.
limit-count = Ответов за ход — не больше { $count }, поэтому в этом ходу больше никто не отвечает.
keeps-concentration = { $who } пытается сохранить концентрацию
remind-concentration = { $who }: чтобы сохранить концентрацию, нужен { $stat } против { $dc }.
joins = { $who } вступает в бой!
leaves = { $who } покидает бой.
called-off = Бой прерван.
mark-scenery = окружение
mark-held = придержано: { $action }
mark-casting = готовит: { $action }
mark-dormant = в забытьи

## Effects

kind-haste = Ускорение
does-haste = +{ $amount } инициативы
kind-slow = Замедление
does-slow = -{ $amount } инициативы
kind-stun = Оглушение
kind-guard = Прикрытие
kind-poison = Яд
does-poison = -{ $amount } здоровья за { $every ->
    [round] раунд
   *[turn] ход
    }
kind-regenerate = Регенерация
does-regenerate = +{ $amount } здоровья за { $every ->
    [round] раунд
   *[turn] ход
    }
kind-shield = Щит
does-shield = { $amount } временного здоровья
kind-modify = Модификатор
does-modify = { $what } { $bonus }
kind-advantage = Преимущество
kind-disadvantage = Помеха
kind-cleanse = Очищение
does-cleanse = { $what }
kind-resist = Сопротивление
kind-immune = Иммунитет
kind-vulnerable = Уязвимость
kind-tag = Метка
does-tag = {""}
kind-critical = Критический удар
does-critical = { $against ->
    [yes] попадания по цели критические от { $amount }
   *[no] критическое попадание от { $amount }
    }
kind-fail = Провал
does-fail = провал: { $what }
kind-bar = Запрет
does-bar = { $against ->
    [yes] нельзя выбрать целью
   *[no] не может выбирать цель
    }
kind-extra_action = Дополнительное действие
does-extra_action = основных действий +{ $amount }
kind-summon = Призыв
does-summon = { $what }
kind-kill = Смерть
does-kill = {""}
kind-advance = Опережение
kind-advance-reversed = Задержка
does-advance = { $bonus }% хода
kind-again = Дополнительный ход
does-again = {""}
kind-spare = Не трогать
does-spare = {""}
kind-confuse = Замешательство
does-confuse = атакует наугад: { $what }
kind-dominate = Подчинение
does-dominate = сражается за: { $what }
kind-leave = Уход
does-leave = {""}
kind-end_battle = Конец боя
does-end_battle = {""}
kind-multiply = Множитель
does-multiply = { $taken ->
    [yes] получает: { $what } ×{ $amount }
   *[no] { $what } ×{ $amount }
    }
kind-transform = Облик
does-transform = {""}
kind-push = Толчок
does-push = толчок на { $amount }
kind-pull = Притяжение
does-pull = притяжение на { $amount }
kind-root = Неподвижность
does-root = не может двигаться
kind-snare = Скованность
does-snare = скорость -{ $amount }
kind-absorb = Поглощение
kind-gain = Прибавка
kind-steal = Кража
effect-rounds = { $rounds ->
    [one] { $rounds } раунд
    [few] { $rounds } раунда
   *[many] { $rounds } раундов
    }
among-enemies = врагов
among-allies = свою сторону
among-other_allies = союзников
among-others = любого другого
among-anyone = кого угодно
among-self = себя
max-health = максимум здоровья
concentration = концентрация
breaks-damaged = до получения урона
breaks-attacking = до своей атаки
breaks-attacked = до атаки по цели
breaks-source_falls = пока источник на ногах
breaks-source_incapacitated = пока источник может действовать
all-damage = любой урон
attacks-against = для атак по цели
next-turn-of = следующего хода { $who-genitive ->
    [none] ({ $who })
   *[known] { $who-genitive }
    }
until-start = до { next-turn-of }
until-end = до конца { next-turn-of }
save-ends = { $on ->
    [damaged] снимает { $stat } против { $dc } после урона
    [both] снимает { $stat } против { $dc }, в том числе после урона
   *[turn_end] снимает { $stat } против { $dc }
    }

## check and new

imported = Прочитано существ: { $creatures }; с заметками о неучтенном: { $noted }.
shelf-added = На полке теперь есть { $name }. Существ: { $creatures }; с заметками о неучтенном: { $noted }.
shelf-kept = В нем остались и прежние существа с другими именами: { $creatures }.
shelf-copy = Прежнее содержимое сохранено как { $path }; его вернет `bestiary add`.
shelf-removed = { $name }: снят с полки.
shelf-folder = Полка находится в { $path }.
shelf-empty = Полка ({ $path }) пуста. Эта команда кладет на нее чудовищ из SRD:
found-none = Ни у кого нет этого ни в имени, ни в типе, ни в тексте.
column-bestiary = бестиарий
column-creatures = существ
column-noted = с заметками
column-creature = существо
column-challenge = ПО
column-kind = тип
column-left-out = не учтено
creature-challenge = опасность { $challenge }
creature-source = из бестиария { $source }
creature-modelled = Как оно сражается здесь
creature-left-out = Не учтено
creature-whole = Все, что важно в бою, учтено.
warn-no-area = --area ничего не меняет: здесь нет действий с такой областью; напишите targets = "medium_area" и library = "d20"
warn-no-distance = --distance ничего не меняет: ни у одного действия нет reach, или у каждого бойца задано свое at
warn-out-of-reach = { $team }: все враги вне досягаемости, и никто не движется; задайте moves, например moves = 30, или увеличьте reach
about-bridge = с него начинает play: перехватите очередь хода
warn-team = «{ $team }» — отдельная команда, и она воюет с «{ $near }»; если это одна команда, напишите их одинаково
check-fine = Ошибок не найдено.
sheet-class = { $class } { $level }-го уровня
sheet-level = { $level }-й уровень
sheet-targets = целей: до { $count }
sheet-everyone = на всех
sheet-area = по области
sheet-same-riders = добавки как у атаки
sheet-reach = дальность { $reach }
sheet-moves = скорость { $moves }
sheet-at = место { $at }
sheet-fallback = запасное
sheet-some = сколько-то
sheet-save = { $stat } { $dc }
sheet-with-advantage = с преимуществом
sheet-save-half = { $stat } { $dc } — половина
sheet-spends = тратит: { $what }
sheet-uses = { $uses } { $uses ->
    [few] раза
   *[other] раз
    }
sheet-recharge = восстанавливается при { $needs } и выше на d6
sheet-unused = только вручную
sheet-may-cancel = может изменить исход
sheet-prevents = уменьшает его
sheet-acting = в ответ на действие
sheet-missing = при промахе
sheet-being_hit = против попадания
sheet-failing_save = при провале спасброска
sheet-taking_damage = против урона
sheet-hit = после попадания
sheet-missed = после промаха
sheet-damaged = после урона
sheet-fell = когда кто-то падает
sheet-turn_start = в начале хода
sheet-turn_end = в конце хода
sheet-round_start = в начале раунда
sheet-round_end = в конце раунда
sheet-battle_start = перед боем
sheet-joining = при вступлении в бой
sheet-healed = после лечения
sheet-between_fights = между боями
sheet-short_rest = на коротком отдыхе
sheet-long_rest = на долгом отдыхе
library-how = Напечатать запись или файл: turnorder library Fireball. Лист героя: turnorder check --party волшебник --level 5
new-party = Поменяйте имя или добавьте ключи, чтобы вышел настоящий персонаж. Заклинания: `turnorder library`.
new-party-how = Затем: turnorder check party.toml и turnorder odds party.toml --vs "2 Ogres, Troll"
legacy-encoding = Файл не в UTF-8 и прочитан как { $encoding }. Если имена выглядят неверно, сохраните его в UTF-8.
circle = радиус { $radius }, площадь { $area }, периметр { $perimeter }
shared-by-team = общее для команды { $team }
shared-by-everyone = общее для всех
note = Не учтено: { $note }
warn-one-team = все в одной команде, и бой окончен, не начавшись; задайте кому-нибудь другую команду (team), а если это бестиарий, укажите его в --bestiary вместе с --vs
warn-no-foes = этим героям пока не с кем драться; назовите противников, например --vs "2 Ogres"
warn-no-damage = никто не может нанести урон, и возможна только ничья; задайте damage бойцам или в [rules]
warn-harmless = в команде «{ $team }» никто не может нанести врагу урон, так что силой ей не победить; дайте кому-нибудь damage
warn-heals-target = { $owner }: у «{ $action }» есть и damage, и heal, поэтому лечится тот, кто получил урон; чтобы лечить себя, используйте drain
warn-timeless = { $owner }: у «{ $action }» cost = 0; при timeline владелец тут же ходит снова, а иначе это ничего не значит; для действия помимо основного напишите free = true
warn-idle-key = { $owner }: { $key } относится к основной атаке, а ее нет; укажите у действия, например { $owner }.{ $action }.{ $key }
warn-refereed-for-good = после первого сохраненного хода эта игра навсегда останется с ведущим; чтобы сохранить ее как есть, выйдите и добавьте --save с другим путем
warn-aims-at-own-side = { $owner }: «{ $action }» направлено на своих, хотя amount может быть меньше 0; укажите target, например "weakest" или "ally"
warn-aims-at-enemies = { $owner }: «{ $action }» направлено на врагов, хотя amount может быть больше 0; укажите target, например "weakest" или "ally"
warn-plus = { $path } теперь равно { $number }; чтобы изменить на столько, напишите { $path }+={ $number } (есть также -= и *=)
warn-unreachable = { $owner }: тактика не доходит до действия «{ $action }», так как «{ $instead }» стоит раньше и доступно всегда; задайте ему when или uses либо обоим weight
warn-unaffordable = { $owner }: на действие «{ $action }» никогда не хватит { $stat }; увеличьте запас
warn-lacks = { $owner }: нет характеристики «{ $stat }», которую формула читает у цели; она считается за 0
warn-at-odds = сценарий и бестиарий определяют «{ $name }» по-разному, и для существ тоже действует определение сценария; переименуйте одно из них
warn-unmanned = в начале боя на поле нет никого из «{ $team }», поэтому бой кончается до их прихода; уберите arrives у одного из них
warn-idle-rest = короткий отдых здесь никому ничего не даёт; напишите renews = "short" у действия с uses, или дайте действию trigger = "short_rest", или сделайте отдых долгим
warn-mortal-wounds = { $owner }: ран не меньше, чем здоровья, поэтому бой начинается с 1 здоровья
warn-never-summoned = { $owner } ждёт призыва, но ни один эффект его не призывает; дайте действию effect = { "{" } kind = "summon", who = "{ $owner }" { "}" }
warn-idle-under = { $place }: { $key } ничего не делает при order = "{ $order }"; уберите это или выберите порядок вроде "{ $other }"
warn-shared = { $owner }: инициатива общая с первым в команде ({ $leader }), поэтому своя ничего не делает; уберите её или напишите together = "group"
warn-secrets = в этом сохранении есть скрытая заявка противника, и эти цифры её учитывают; до начала раунда это было бы не так
warn-multiplier = { $place }: crit_multiplier относится к crit_chance и без него ничего не делает; при натуральной 20 кости бросаются дважды
warn-undeclared = { $place }: заявляется только основное действие, поэтому у свободного или ответного priority ничего не делает
warn-fraction = { $owner }: { $key } — это { $number }%, меньше одного из ста; пишите проценты, например 75 для трёх из четырёх, или "{ $number }%", если так и задумано
warn-rate = { $place }: шанс меньше 2%, потому что шанс считается в процентах, а { $stat } — доля от 1; умножьте формулу на 100
check-dropped = { $owner }: свои actions заменили действия существа, поэтому нет: { $actions }. Чтобы добавить к ним, напишите more_actions.
warn-stray = в сценарии ничто не называется «{ $word }»{ $near ->
    [none] {""}
   *[some] ; возможно, «{ $near }»?
    }
warn-unknown-name = здесь никого не зовут «{ $name }»{ $near ->
    [none] {""}
   *[other] ; может быть, «{ $near }»?
    }
warn-columns = эти столбцы нигде не используются и ни на что не влияют: { $columns }
warn-column-meant = столбец «{ $column }» нигде не используется; если это { $meant }, так его и назовите
warn-column-armor = никто не делает бросков атаки, поэтому столбец «{ $column }» ни на что не влияет; задайте атакующим to_hit
warn-column-unarmed = остались без урона и не могут атаковать: { $who }
sort-header-taken = строка { $line } принята за заголовок; с --no-header она сортируется вместе с остальными
sort-header-missed = строка { $line } сортируется вместе с остальными; если это заголовок, укажите --header
sort-left-out = строка { $line } принята за название или итог и пропущена
templates = Заготовки сценариев. Каждую можно и запустить по имени:
templates-how = turnorder new starter > fight.toml, затем: turnorder simulate fight.toml
about-starter = самый короткий бой; частые ключи — в комментариях
about-classic = первый в списке ходит всегда; эффекты падают случайно
about-duel = два воина бьют в случайном порядке
about-troll = характеристики от отряда, формула урона, прикрытие
about-mages = четыре стихии, их реакции и удар по площади
about-ambush = правила d20: броски атаки, спасброски, сопротивления
about-arena = шкала времени, ускорение и цена действий
about-party = отряд d20: спасброски от смерти, ячейки, свободные действия
about-boss = босс из JRPG: мана, воскрешение, откаты, вторая фаза
about-league = заявки: приоритет, сопротивление в процентах, догадка в каждом раунде
about-railway = шкала времени: ускорения, задержки, контратаки и добивания
about-crypt = инициатива каждый раунд, кровотечение, дополнительный ход
about-dragon = отряд d20 и дракон: реакции, концентрация, легендарный хвост
about-lich = босс JRPG в трёх фазах, на шкале времени
about-day = отряд d20 в четырёх боях, с коротким отдыхом
about-dungeon = подземелье JRPG: маны и зелий должно хватить до босса

## odds

working = Считаю
interrupted = Прервано; вот что получилось к этому моменту.
thousands = {"\u00A0"}
odds-lead = { $team }: победа в { $chance } боев.
odds-so-far = Пока { $team }: { $chance } побед ({ $interval }); боев: { $runs }
method-exact = Точный расчет; позиций: { $positions }.
method-sampled = По выборке; боев: { $runs }.
column-team = команда
column-wins = победа
column-interval = интервал 95%
column-any-death = есть погибшие
column-combatant = боец
column-falls = падает
column-dies = гибнет
column-health-left = здоровье в конце
column-dealt = наносит
column-taken = получает
column-difference = B − A, в пунктах
row-draw = ничья
row-wins = { $team }: победа
row-any-death = { $team }: есть погибшие
row-dies = { $who } гибнет
row-turns = ходов в среднем
row-rounds = раундов в среднем
odds-length = Длина боя в ходах, в среднем { $turns }
odds-length-both = Длина боя в ходах, в среднем { $turns } (раундов: { $rounds })
odds-length-rounds = Длина боя в раундах, в среднем { $rounds } (ходов: { $turns })
actions-heading = Что дает каждое действие за бой, в среднем
column-action = действие
column-uses = раз
column-hits = попадает
column-healed = лечит
actions-nobodys = Длящиеся эффекты, например яд, наносят еще { $damage } урона; он не засчитан ни одному действию.
never-used = { $who } ни разу не применяет: { $actions }.
difficulty-easy = легкий
difficulty-medium = средний
difficulty-hard = трудный
difficulty-deadly = смертельный
difficulty-unknown = неизвестно
budget-low = низкий
budget-moderate = средний
budget-high = высокий
budget-above = выше
budget-trivial = пустяковый
budget-easy = легкий
budget-medium = средний
budget-hard = трудный
budget-deadly = смертельный
verdict = Бой { $word }: он стоит отряду { $hurt } здоровья, риск гибели или поражения — { $risk }.
verdict-withheld = Оценки нет: главная атака не смоделирована ({ $who }). Настоящий бой труднее, чем говорят эти числа.
verdict-2014 = По правилам 2014 года { $points } опыта — это { $word } бой.
verdict-2014-adjusted = По правилам 2014 года { $points } опыта считаются за { $adjusted }, и это { $word } бой.
verdict-2024 = По правилам 2024 года { $points } опыта — это { $budget ->
    [low] низкий бюджет
    [moderate] средний бюджет
    [high] высокий бюджет
   *[above] больше даже высокого бюджета
    }.
verdict-thresholds = Бой средний, если урон отряду не меньше { $medium } его здоровья; трудный — от { $hard } или при риске гибели либо поражения от { $risky }; смертельный — при риске от { $deadly }.
column-against = против
column-a-death = гибель
column-hurt = урон
column-rounds = раунды
column-turns = ходы
column-verdict = оценка
column-xp-2014 = опыт (2014)
column-xp-2024 = опыт (2024)
encounters-lead = { $team }: исход против каждого состава
assumed-some-areas = Число целей в области зависит от ее размера и от числа врагов. Его задает --area N.
table-exact = Числа точные.
table-sampled = В 19 случаях из 20 ошибка каждого шанса не больше { $points } пункта.
odds-endless = Ни один бой не закончился.
assumed = Допущения
assumed-tactics = Порядок: { $order }. Каждый применяет первое доступное действие.
assumed-reroll = Инициатива определяется заново в каждом раунде.
assumed-group-together = У каждой группы общая инициатива.
assumed-team-together = У каждой команды общая инициатива.
assumed-ties = При равной инициативе порядок решает случай.
assumed-triggers = Ответное действие применяется всякий раз, когда оно подходит и выполнено его when.
assumed-from = Бой продолжается с хода { $turn } из сохранения.
assumed-team = { $team }: цель — { $aims }; при 0 здоровья { $zero }.
assumed-draw = Предел боя — { turns }, затем ничья.
assumed-endless = Бой, который не может закончиться, — ничья; в длине он не учтен.
aim-weakest = слабейший
aim-strongest = сильнейший
aim-first = первый
aim-random = случайная
aim-all = все сразу
aim-formula = по формуле или имени
aim-nobody = никто
zero-dead = смерть
zero-down = спасброски от смерти
zero-mixed = у одних спасброски от смерти, у других смерть
zero-dormant = { $others }, если регенерация не поднимет их вовремя
notes-of = Не учтено ({ $who }): { $notes }
notes-more = Заметки об остальных ({ $count }) — ниже.
lead-but = { $answer }, но не учтено: { $what } ({ $who }).
lead-but-in-part = { $answer }, но учтено лишь отчасти: { $what } ({ $who }).
assumed-areas = Скольких накрывает область: { $areas }. Это меняет --area N.
assumed-distance = Расстояние между сторонами в начале — { $distance }, без укрытий. Это меняет --distance.
assumed-speed = В источнике нет скорости, поэтому не летают: { $who }.
assumed-magic-weapons = { $who }: защита от немагического оружия. У героев оно магическое с уровня { $level }; это меняет --set formulas.magic_weapons=N.
assumed-mundane = { $who }: защита от немагического оружия. Она действует только против урона, у которого есть тип, например slashing, и нет метки magic.
assumed-source = Из бестиария { $source }: { $who }.
assumed-lair = Действия логова совершает { $who }. Вне логова укажите --set formulas.in_lair=false.
assumed-edition = Герои следуют правилам { $edition } года. Это меняет --edition.
assumed-two-editions = Герои следуют правилам { $edition } года, кроме: { $who } ({ $other }). --edition задаёт всем одни правила.
assumed-other-edition = Герои следуют правилам { $edition } года, а { $who } — { $count ->
    [one] правилам
   *[other] правилам
    } { $other } года. Героев меняет --edition { $other }.
typical-win = Типичная победа ({ $team }):
typical-loss = Типичное поражение (побеждает: { $team }):
compare-title = A и B
compare-lead = { $team }: шанс победы { $before } в A и { $after } в B.
compare-same = { $team }: шанс победы { $before } в A и { $after } в B; явной разницы нет.
series-lead = { $team }: все бои ({ $fights }) пройдены в { $chance } случаев, кто-то гибнет в { $loss }.
column-fight = бой
column-health = здоровье
column-resources = запасы
column-reached = дошли
column-won = победа
column-ends-here = конец здесь
column-left-for-fight = остаётся к бою
column-of = из
row-short-rest = {"   "}короткий отдых
row-long-rest = {"   "}долгий отдых
legend-won = выигран, как и все до него
legend-health = здоровье перед боем
legend-resources = запасы перед боем
series-key = Здоровье и запасы даны перед боем; победа считается среди дошедших.
series-breaks = Чаще всего путь кончается на бою { $number } ({ $fight }): { $share } поражений.
series-interval = 95%-й интервал для всего пути: { $interval }.
assumed-series = Раны и потраченное переходят в следующий бой. Эффекты кончаются. Погибшие не возвращаются, а просто упавшие встают с 1 здоровья. Никто не поворачивает назад.
assumed-persist = Эффекты из списка persist держатся до долгого отдыха.

## play

played-by-hand = Этот бой велся вручную, и его файл не изменится. Продолжить его: turnorder play { $argument }
saved-play-on = Сохранено в { $path }. Продолжить: turnorder play { $argument }
saved-elsewhere = Теперь бой сохраняется в { $path }: прежний файл записать не удалось ({ $why })
not-saved = Не сохранено: { $why }. Команда «save ПУТЬ» сохранит в другое место.
unsaved = НЕ СОХРАНЕНО
damage-taken = получено { $amount }
turn-of = Ходит: { $who }
extra-turn-of = { $who }: дополнительный ход
declaration-of = { $who }: заявка на этот раунд
undone = Отменено: { $line }
redone = Повторено: { $line }
left-unsaved = игра не сохранена: { $why }; --save ПУТЬ сохраняет в другое место
lost-moves = ходы в этом сохранении больше не ведут к его позиции (правило с тех пор исправлено, или файл правили), поэтому отменить их нельзя; бой открыт как был, а при следующем сохранении старый файл останется рядом
lost-bestiary = команда add не знает существ: { $why }; укажите бестиарий через --bestiary ФАЙЛ
caution-no-turn = Команде «{ $team }» не достается хода: ни разу за { turns }. «next» продолжит бой; «init» или «haste» изменят порядок.
caution-nobody-acts = За { turns } никто не смог действовать. «next» продолжит бой.
caution-forgetting = История заполнена, и самые старые ходы больше нельзя отменить.
caution-idle-rest = Этот короткий отдых никому ничего не дал; "heal" запишет то, что восстановили за столом.
caution-not-resting = Повержены и не отдыхают: { $names }. Если это герой, сделайте "undo" и сначала "heal" на 1.
caution-initiative = Бросайте инициативу: "init КТО N" вводит её, "next" начинает бой.
lines-paused = "fight" ведёт дальше, "undo" отменяет ход, "quit" выходит.
help-fight = следующий бой
help-rest = отдохнуть
help-level = повысить уровень героев
menu-go-on = Дальше: { $fight }
menu-fight = Следующий бой
menu-rest = Отдых: short или long
remark-left-behind = Остаются позади: { $names }
refusal-paused = Этот бой выигран; "fight" ведёт к следующему.
refusal-not_won = Бой ещё идёт; для этого он должен быть выигран.
refusal-nobody_to_fight = Больше боёв не задумано; скажите, кто придёт, например: fight 2 Ogre, Goblin
to-win = Шансы: { $chances }
odds-in-melee = Если стороны сошлись вплотную и дальше все следуют тактике: { $chances }
odds-now = Если дальше все следуют тактике: { $chances }
no-odds = Считать нечего: нужны незаконченный бой, здоровье каждого и кто-то, кто наносит урон.
no-odds-unseen = Не сейчас: любая оценка выдала бы заявку другой стороны.
hint-exact = Лучший ход: { $choice }. При лучшей игре шанс победы { $chance }.
hint-estimate = Попробуйте: { $choice }. Если дальше по тактике, шанс победы около { $chance }.
lines-help = Введите команду; «help» покажет список.
lines-over = «again» — еще раз, «undo» — вернуть ход, «quit» — выйти.
lines-setup = При необходимости: «add» и «init»; «next» начинает следующий ход.
too-small = Окно слишком мало; нужно { $columns }×{ $rows }. q — выход.
screen-order = Порядок хода
screen-log = Журнал
screen-turn = ход { $turn }
screen-round = раунд { $round }, ход { $turn }
screen-armor = КД { $armor }
mark-away = в { $distance }
keys = ↑↓ Enter выбор  Tab осмотр  a авто  h совет  u отмена  : команда  ?  q выход
keys-looking = ↑↓ осмотр  PgUp PgDn листать  Tab к меню  ? справка  q выход
keys-referee = A B… ↑↓ кого  12 урон  +7 лечить  a атака  n ход  s лист  Enter меню  ? справка
keys-initiative = Число и Enter — инициатива для ›  ↑↓ кому  j добавить  n начать  ? справка
keys-setup = j добавить  i инициатива  n начать  Enter меню  : команда  ? справка  q выход
keys-menu = ↑↓ Enter выбор  Esc к списку  n следующий ход  u отмена  ? справка  q выход
keys-jotting = 12 урон  8d6f огонь  +7 лечить  +7t временные  28f/15 ЛОВ, половина  /w15 МДР
keys-aiming = ↑↓ Enter выбор  Пробел отметить несколько  ← назад  ? справка
keys-watch = q выход
pick-first = Сначала выберите бойца: заглавной буквой или стрелками.
nothing-to-roll = Бросать нечего. Атаку можно дать так: set КТО.to_hit=4, set КТО.damage=d6+2
keys-help = ↑↓ листать  другая клавиша закрывает
help-title = Справка
help-keys-player = Все делается стрелками и Enter. Пока действие, сдвигающее кого-то, не подтверждено, список показывает, каким станет порядок. Tab переводит в список, где можно осмотреть любого; s показывает лист ходящего или цели. a отдает ход тактике, h дает совет.
help-keys-referee = Выберите строки их заглавными буквами (после Z идёт .A) или стрелками и пробелом. Затем наберите и нажмите Enter:
    {"  "}12         урон; 12f — огнем, 12po — ядом, а 2d6+3 будет брошено
    {"  "}+7         лечение; +7t — временное здоровье
    {"  "}8d6f/15    спасбросок Ловкости против 15, при успехе половина; /w15 — Мудрость
    a бросает по ним действие ходящего, c — спасбросок, t накладывает состояние, x снимает.
    i спрашивает инициативу каждого, j добавляет существо, s показывает лист.
    Enter открывает меню; в его начале — реакции и броски, которые сейчас положены.
help-keys = n кончает ход, u отменяет, r повторяет, q выходит. PgUp и PgDn листают журнал, а после s — лист; [ и ] листают список. Шанс победы дан для случая, когда дальше все следуют тактике. Каждый ход сохраняется. После : идут эти команды; Tab дополняет, ↑ возвращает прежние:
help-who = WHO — имя или его начало (гоб 2, г2), несколько через запятую или Гоб* для всех с таким началом. N может быть броском костей.
help-act = применить действие
help-auto = доверить ход тактике
help-next = закончить ход
help-delay = отложить ход
help-ready = записать подготовленное действие
help-hold = придержать ответное действие
help-release = снова разрешить его
help-answer = для ведущего: оно применено
help-attack = бросить действие; ход не кончается
help-cast = то же для любого заклинания; N — круг ячейки
help-check = спасброски, при успехе половина урона
help-preview = каким станет порядок
help-damage = нанести урон
help-heal = вылечить
help-shield = дать временное здоровье
help-haste = повысить инициативу
help-slow = понизить инициативу
help-stun = оглушить на N ходов
help-init = задать инициативу
help-move = разрешить ничью в очереди
help-tag = отметить состояние
help-untag = снять эффект
help-deathsave = спасбросок от смерти
help-down = лишить сознания
help-kill = убить
help-revive = воскресить
help-recharge = действие перезарядилось
help-add = ввести в бой
help-remove = вывести из боя
help-hide = скрыть от игроков
help-reveal = снова показать игрокам
help-set = изменить значение
help-roll = бросить кости
help-odds = шансы команд
help-hint = лучший ход
help-show = порядок или лист бойца
help-undo = вернуть ход
help-redo = повторить отмененный ход
help-save = сохранять сюда
help-again = тот же бой заново
help-help = этот список
help-quit = выйти
menu-between = Между боями
menu-setup = Добавьте бойцов, задайте инициативу
menu-on-whom = { $what }: на кого?
menu-go = Готово
menu-wait = Закончить ход
menu-dash = Сблизиться
choice-wait-or-dash = Закончить ход или сблизиться
choice-wait = Ждать
menu-declare-nothing = Ждать в этом раунде
menu-no-priority = Ничего с приоритетом
menu-aim-later = Выбрать цель в свой ход
menu-auto = По тактике
menu-again = Еще раз
menu-undo = Вернуть ход
menu-quit = Выйти
menu-begin = Начать бой
menu-next = Следующий ход
menu-damage = Урон
menu-heal = Лечение
menu-shield = Врем. здоровье
menu-tag = Дать состояние
menu-untag = Снять состояние
menu-init = Инициатива
menu-remove = Вывести из боя
menu-delay = Отложить ход
menu-add = Ввести в бой
menu-deathsave = Спасбросок
menu-roll = Бросить действие
menu-use = Отметить трату
menu-check = Спасбросок
menu-regenerate = Восстановить { $amount }
menu-concentrate = { $who }: концентрация { $dc }
menu-lose-concentration = { $who } теряет концентрацию
remark-amended = Заново, с теми же костями и ответом «{ $action }»:
remind-regeneration = { $who } восстанавливает { $amount }, если не помешал огонь или подобное.
remind-no-regeneration = { $who } в этот ход не восстанавливается.
remind-answers = В конце этого хода { $who } может применить: { $actions }
caution-no-bonus = { $names }: { $stat } не задан и считается +0.
caution-uncounted = Не учтено: { $what } ({ $who }). Если это магия — "undo" и допишите слово magic.
caution-unsuited = Насколько известно, «{ $action }» не действует на: { $names }. Сделано по вашему слову; "undo" отменит.
caution-unchanged = «{ $action }»: цена уплачена, но прошлый ход не изменился.
refusal-lacks = { $who }: не хватает запаса «{ $stat }». Его меняет "set WHO.{ $key }=N".
refusal-spent = { $who }: до следующего хода не хватает запаса «{ $stat }». Его меняет "set WHO.{ $key }=N".
refusal-unable = { $who } сейчас не может действовать.
refusal-on_whom = Укажите цель: допишите "on" и имена.
refusal-not_concentrating = { $who } не концентрируется; это отмечает "tag КТО Concentrating".
sheet-left = Осталось: { $left }
track-title = После: { $what }
track-if-it-lands = , если сработает
track-likeliest = , вероятнее всего
track-now = Сейчас
track-after = После
track-sooner = { $who }: раньше на { $by }.
track-later = { $who }: позже на { $by }.
track-out = { $who }: ни хода из ближайших { $by }.
track-count = { $who }: ходов { $by } вместо { $was }.
term-time = время { $cost }
term-cast-time = подготовка { $time }
track-teams = Ходов из { $seen }: { $teams }.
track-same = В ближайшее время никто не получит и не потеряет хода.
track-none = Порядок от этого не изменится.
watch-round = Раунд { $round }
watch-next = затем: { $who }
watch-waiting = Ход еще не начался
watch-lost = Сохранение не читается, и вид мог устареть: { $why }
health-unhurt = без ран
health-hurt = есть раны
health-bloodied = в крови
health-failing = при смерти
health-down = без сознания
health-dead = † гибель
means-blinded = Атакует с помехой; атаки по нему — с преимуществом.
means-charmed = Не может атаковать того, кто его очаровал.
means-deafened = Не слышит; на броски здесь это не влияет.
means-exhausted = Как на третьей степени: атаки и спасброски с помехой.
means-exhausted-1 = Проверки характеристик с помехой.
means-exhausted-2 = Проверки характеристик с помехой, скорость вдвое меньше.
means-exhausted-3 = Скорость вдвое меньше; проверки, атаки и спасброски с помехой.
means-exhausted-4 = Скорость и максимум здоровья вдвое меньше; проверки, атаки и спасброски с помехой.
means-exhausted-5 = Не может двигаться, максимум здоровья вдвое меньше; проверки, атаки и спасброски с помехой.
means-frightened = Атакует с помехой и не может приближаться к источнику страха.
means-grappled = Не может двигаться; на броски здесь это не влияет.
means-flying = Недосягаем в ближнем бою, пока не спикирует и пока не сбит с ног, не опутан и не оглушен.
means-swooping = Спустился для атаки и досягаем в ближнем бою.
means-incapacitated = Не совершает ни действий, ни реакций.
means-invisible = Атакует с преимуществом; атаки по нему — с помехой.
means-paralyzed = Не действует, проваливает спасброски Силы и Ловкости; атаки по нему — с преимуществом. Любое попадание вблизи — критическое.
means-petrified = Не действует, проваливает спасброски Силы и Ловкости; атаки по нему — с преимуществом. Получает половину любого урона, яд не действует.
means-poisoned = Атакует с помехой.
means-prone = Атакует с помехой. Атаки по нему вблизи — с преимуществом, издали — с помехой.
means-restrained = Не может двигаться; атаки и спасброски Ловкости — с помехой, атаки по нему — с преимуществом.
means-stunned = Не действует, проваливает спасброски Силы и Ловкости; атаки по нему — с преимуществом.
means-unconscious = Лежит, не действует, проваливает спасброски Силы и Ловкости. Вблизи атаки по нему — с преимуществом, и любое попадание — критическое.
menu-hold = Придержать «{ $action }»
menu-release = Разрешить «{ $action }»
preview-damage = урон { $range }
preview-healing = лечит { $range }
term-free = свободное
term-priority = приоритет { $priority }
term-ends-turn = свободное, завершает ход
term-uses = осталось { $left }
remark-joined = В бой вступают: { $names }
remark-joined-blank = В бой вступают: { $names } (здоровье неизвестно: в указанных бестиариях такого имени нет)
remark-left = Из боя выходят: { $names }
remark-delays = { $who } откладывает ход.
remark-declares = { $who }: заявка сделана.
remark-held = { $names }: действие «{ $action }» придержано.
remark-released = { $names }: действие «{ $action }» снова разрешено.
remark-recharged = { $action }: снова готово
remind-death-save = { $who } при смерти: нужен спасбросок.
remind-recharge = Бросьте d6: «{ $action }» перезаряжается на { $needs } и выше.
remind-expires = { $who }: эффект «{ $effect }» кончается с этим ходом.
did-you-mean = Может быть, «{ $near }»?
refusal-unknown_command = Нет команды «{ $word }»; «help» покажет список.
refusal-usage = Пишите так: { $usage }
refusal-unknown_name = Здесь ничто не называется «{ $word }».
refusal-ambiguous = «{ $word }» — это { $names }; уточните.
refusal-mistyped = Может быть, «{ $near }»? Если «{ $word }» верно, возьмите это слово в кавычки.
refusal-broken_history = Сохранение правили так, что этот ход к нему больше не подходит.
refusal-unreadable = Такое существо не найдено, но оно может быть в бестиарии, который не читается: { $text }. Если нужно только имя, возьмите его в кавычки.
refusal-not_a_number = «{ $text }» не подходит; нужно целое число от 0 или кости.
refusal-scenario = { $text }
refusal-rejected = { $who }: { $reason ->
    [dead] цель мертва; воскрешает «revive»
    [down] цель без сознания
    *[immune] иммунитет
    }.
refusal-not_down = { $who } не бросает спасбросков от смерти.
refusal-not_spent = Это действие не ждет перезарядки.
refusal-scenery = { $who } — окружение, у него нет здоровья; убрать его можно командой "remove".
refusal-passive = Это действие пассивное: его не выбирают, поэтому его нельзя придержать.
refusal-not_yours = Это действие не вашей команды.
refusal-not_refereed = Здесь ответные действия применяются сами; придержать их можно командой "hold".
refusal-referee_only = Это команда ведущего; начните игру с --manual.
refusal-no_such_roll = Здесь нет такого броска. Для «adv» и «dis» нужен к20, который бросает программа, а для «crit» — бросок атаки.
refusal-no_such_slot = Это действие не накладывается ячейкой { $level }-го круга.
refusal-not_a_caster = { $who }: нет «spell_dc», чтобы это наложить. Бросьте через «check» или «damage» либо задайте spell_dc, spell_attack и ячейки через «set».
refusal-not_a_hero = { $who } — не герой с классом и уровнем.
refusal-no_heroes = Здесь ни у кого нет класса и уровня.
refusal-not_hidden = { $who } и так на виду.
refusal-no_such_spell = Ни у заклинателя, ни в библиотеке нет «{ $text }». Запишите его действие через «tag», «check» или «damage».
remark-new-level = Новый уровень: { $names }
caution-fixed-figures = Заданные или импортированные здоровье, спасброски и показатели заклинаний не изменились: { $names }. Повысьте их через «set», например set КТО.health+=7.
remind-readied = { $who } наготове: { $words }
remind-experience = Бой выигран. Опыт: { $points }{ $shares ->
        [1] .
       *[other] , по { $each } на каждого из { $shares }.
    }
remind-unrated = Без учёта тех, у кого нет показателя опасности: { $names }.
refusal-nobody_to_wait_for = Нужен тот, кто ещё не ходил, порядок rounds или priority и ход, который не дополнительный.
refusal-empty = Здесь пока никого нет; начните, например, так: add Гоблин hp=7 init=12
refusal-over = Бой окончен; есть «undo» и «again».
refusal-nothing_to_undo = Отменять нечего.
refusal-nothing_to_redo = Повторять нечего.
illegal-no-turn = Сейчас ничей ход; «next» начнет его.
illegal-cannot-act = Боец не может действовать; «next» закончит ход.
illegal-unavailable = Это действие израсходовано, восстанавливается, слишком дорого или его условие не выполнено.
illegal-out-of-turn = В этот момент хода это действие недоступно.
illegal-not-declared = На этот раунд заявлено другое действие.
illegal-triggered = Это ответное действие, в свой ход его не применяют; есть команды "hold" и "release", а для ведущего — "answer".
illegal-no-target = Этому действию не на кого нацелиться.
illegal-target = { $who } не может быть целью этого действия.
illegal-out-of-reach = { $who } вне досягаемости этого действия.
illegal-too-many = Слишком много целей; не больше { $most }.

## Styles of play, and changes of tactics

searching = Поиск лучшей тактики
search-nothing = Поиск не смог оценить ни одного изменения тактики: бои слишком длинны для его бюджета. Остаётся тактика сценария.
search-partial = Поиск успел попробовать лишь часть вероятных изменений, так что игра может быть и лучше.
style-attack = только атакует
style-random = действует наугад
style-tactics = следует своей тактике
style-skilled = играет умело
play-if = Если { $team }…
play-attack = { style-attack }
play-tactics = { style-tactics }
play-skilled = { style-skilled }
play-all_skilled = играет умело, и враги тоже
play-matters = Это зависит от игры: при умелой { $team } побеждает в { $well }.
play-matters-both = Это зависит от игры: при умелой { $team } побеждает в { $well }, а если и враги играют умело — в { $all }.
play-verdict = При умелой игре отряда бой { $well }, а если и враги играют умело — { $all }.
play-means = Играть умело — значит: { $changes }.
play-table-failed = другие стили игры измерить не удалось: { $why }
play-no-gain = Изменений тактики, дающих хотя бы пункт к шансу победы, не найдено.
change-everyone = каждый
change-everyone-in = каждый в команде { $team }
change-aims = { $who }, цель: { $at }
change-aims-action = { $who }, цель для «{ $action }»: { $at }
change-at-first = сначала { $name }
change-at-next = затем { $name }
change-never = { $who } не применяет «{ $action }»
change-uses = { $who } применяет «{ $action }»
change-first = { $who } ставит «{ $action }» выше всего
change-prefers = { $who } ставит «{ $action }» выше «{ $other }»
change-whenever-it-can = { $uses } при любой возможности
change-whenever = { $uses } всякий раз, когда { $conditions }
change-only-if = { $uses }, только если { $conditions }
change-and = и
aim-most_hurt = у кого наименьшая доля здоровья
aim-lowest_armor = у кого самая низкая броня
aim-most_dangerous = самый опасный для своего здоровья
if-own_health-below = своё здоровье ниже { $level }%
if-own_health-from = своё здоровье не ниже { $level }%
if-target_health-below = здоровье цели ниже { $level }%
if-target_health-from = здоровье цели не ниже { $level }%
if-enemies-below = врагов меньше { $level }
if-enemies-from = врагов не меньше { $level }
if-round-below = раунд { $level } ещё не начался
if-round-from = идёт раунд { $level } или позже
if-turn-below = ход { $level } ещё не начался
if-turn-from = идёт ход { $level } или позже
if-fights_left-below = до долгого отдыха осталось боёв меньше { $level }
if-fights_left-from = до долгого отдыха осталось боёв не меньше { $level }
if-own_stat-below = свой показатель { $name } ниже { $level }
if-own_stat-from = свой показатель { $name } не ниже { $level }
if-target_stat-below = показатель цели { $name } ниже { $level }
if-target_stat-from = показатель цели { $name } не ниже { $level }
if-lacks = на цели нет эффекта { $name }
if-in-full = цель получает урон ({ $name }) полностью
column-change = изменение

## solve and tune

solve-lead = { $team }: при лучшей игре шанс победы { $best }, по своей тактике — { $usual }.
solve-search-lead = { $team }: с улучшенной тактикой шанс победы { $best }, со своей — { $usual }.
solve-none-lead = { $team }: тактики лучше не найдено; со своей шанс победы { $usual }.
solve-unjudged-lead = { $team }: есть ли тактика лучше, оценить не удалось; со своей шанс победы { $usual }.
solve-too-large = Для точного решения бой слишком велик; идёт поиск лучшей тактики.
solve-measured = Боёв, которых поиск не видел: { $battles } (зерно { $seed }); интервал 95%: { $interval }.
solve-more-time = С большим --time он попробует больше.
solve-optimum = Наилучшая игра, не всегда выразимая тактикой, даёт { $chance }.
solve-no-gain = Новая тактика не даёт явно больше побед. Она оставлена ради сохранённого или отнятого здоровья.
solve-changes-key = Числа — сколько пунктов изменение добавляет к шансу победы и к разнице долей здоровья своих и врагов.
row-new-tactics = новая тактика
solve-triggers = План не выбирает ответные действия: каждое применяется всякий раз, когда выполнено его when.
solve-secrets = План не видит заявок противника. Пока такая заявка зависит от случая и ещё не исполнена, свободные действия, дополнительные ходы и не названные заранее цели выбирает тактика.
unfinished-positions = позиций больше, чем помещается (остановлено на { $positions })
unfinished-vast = позиций не меньше примерно { $positions }, и они не помещаются
unfinished-late = на это не хватило половины --time
unfinished-ways = кости могут выпасть слишком многими способами
unfinished-circles = бой слишком долго ходит по кругу
too-large-for-exact = { $source } слишком велик для --exact: { $why }; уберите --exact, чтобы взять выборку, или увеличьте --budget
this-fight = этот бой
runaway = ответные действия вроде «{ $action }» вызывают друг друга до предела в { $count } за ход; ограничьте их через when, цену, cooldown = 0 или of и by
solve-plan = План
solve-step = Ход { $turn }, { $who }: { $choice }
solve-declares = Раунд { $round }, { $who } заявляет: { $choice }
solve-opening = Лучшее начало ({ $who }): { $choice }
solve-likeliest = При самом вероятном начале ({ $chance } боев): { $standing }
solve-watch = Посмотреть:
row-plan = план
row-baseline = своя тактика
column-deaths = погибших
column-choice = выбор
column-points-lost = цена, в пунктах
column-battles = боев
exact = точно
tune-lead = При { $values }: { $outcome }.
outcome-win = { $team } побеждает в { $chance } боев
outcome-rounds = раундов { $mean }
outcome-turns = ходов { $mean }
outcome-deaths = погибших { $mean }
so-many-rounds = Раунды ({ $mean })
so-many-turns = Ходы ({ $mean })
so-many-deaths = Потери ({ $mean })
table-lead = { $team }: таблица исходов
table-of-win = Шанс победы ({ $team }), в процентах
table-of-rounds = Длина боя в раундах
table-of-turns = Длина боя в ходах
table-of-deaths = Погибшие ({ $team })
table-across = { $what }; по столбцам — { $path }
table-for = для { $target }
table-missed = Это ближайшая пара, и цели она не достигает. Расширьте пределы или меняйте другие числа.
suggest-title = Столкновения
goal-difficulty = { $team }, бой { $word }
goal-win = { $team }, победа в { $win } боев, плюс-минус { $within }
suggest-lead = Подходящих столкновений: { $count } ({ $goal }).
suggest-few = Подходящих столкновений нашлось только { $count } ({ $goal }).
suggest-none = Подходящих столкновений не нашлось ({ $goal }).
suggest-wider = Знаком ~ отмечены ближайшие. Может помочь больший выбор: --partial, меньше фильтров или другой бестиарий.
suggest-core = Существа из --with слишком сильны сами по себе. Знаком ~ отмечены ближайшие.
suggest-cut-short = Поиск прерван; подходящих пока { $count } ({ $goal }).
suggest-unmeasured = Знаком ~ отмечены самые обещающие; боев по ним могло быть мало.
suggest-paste = Чтобы узнать шансы, допишите одну из строк к первой:
tune-cut-short = Поиск прерван, и лучший ответ может быть среди непроверенного.
weigh-untried = Работа прервана; не проверено изменений: { $count }.
weigh-in-fight = { $who } [бой { $number }]
finding-upset = { $team }: при «{ $what }» шанс победы был бы { $chance }.
suggest-method = Просмотрено столкновений: { $screened }; существ: { $creatures }. Показанные измерены заново на новых зернах; боев на каждое не меньше { $runs }.
finding-costs = { $team }: { $what } вредит; потеря в пунктах — { $points }.
finding-aim = { $team }: выгоднее «{ $what }»; выигрыш в пунктах — { $points }.
finding-worth = { $team }: { $what } помогает; цена в пунктах — { $points }.
finding-number = { $team }: поможет { $what }; выигрыш в пунктах — { $points }.
finding-assumption = Самое важное допущение — «{ $what }»; разница в пунктах — { $points }.
finding-none = { $team }: ни одно свое действие, число или правило выбора цели заметно не влияет.
weigh-by-wins = Сейчас { $team } побеждает в { $chance } боев. Пункт — это один процент боев.
weigh-by-health = Сейчас { $team } побеждает в { $chance } боев, поэтому изменения взвешены по здоровью и погибшим. Пункт — это лишний процент своего здоровья в конце боя или отнятый процент здоровья врагов.
weigh-actions = без действия
weigh-combatants = без бойца
weigh-numbers = если поднять число
weigh-aims = с другой целью
weigh-assumptions = с другим допущением
weigh-distance = начало на расстоянии { $value }
weigh-smaller-areas = области меньше
weigh-larger-areas = области больше
weigh-surprised = { $who }: врасплох
weigh-one-of = { $who } (один из группы)
weigh-aim = { $who }, цель — { $aim }
column-enemy-deaths = убито
weigh-more = и еще { $count }; их покажет --all
weigh-exact = Числа точные. Изменений: { $changes }; из них ни на что не влияют: { $unclear }.
weigh-sampled = Изменений: { $changes }; боев на каждое, на одних и тех же зернах: { $runs }; ± — интервал 95%. { $unclear ->
    [0] Все отличимы от шума.
   *[other] Не отличимы от шума и не ранжированы: { $unclear }; ни одно из них не дает больше { $within } пункта.
    }
weigh-refused = Не взвешено: { $change }. Причина: { $why }
tune-curve = Шанс победы ({ $team }) в зависимости от { $path }
tune-out-of-reach = { $target } в этих пределах недостижимы, и это ближайшее значение; расширьте пределы или меняйте другое число.
tune-jump = { $target } приходятся на скачок: соседнее значение, { $value }, дает { $chance }.
tune-elsewhere = Кривая немонотонна и проходит через { $target } еще около: { $values }

## sort and camp

column-mean = среднее
camp-list = Забавы между боями; запуск: turnorder camp ИМЯ
camp-blackjack = двадцать одно против крупье
camp-tictactoe = с непобедимым компьютером или вдвоем
camp-mix = что дают две стихии
camp-garden = садовник растит картошку
camp-household = год под одной крышей
camp-family = родитель успокаивает и кормит детей
title-blackjack = Блэкджек
title-tictactoe = Крестики-нолики
title-garden = Огород
title-household = Общий дом
title-family = Семья
ask-again = Непонятный или невозможный ход; q — выход.
ask-play-again = Сыграть еще? (д/н)
ask-hit = Еще или стоп? (е/с)
ask-cell = Ходит { $mark }: какая клетка?
dealer-shows = Крупье открывает: { $cards } ??
dealer-hand = У крупье: { $cards } ({ $total })
your-hand = У вас: { $cards } ({ $total })
blackjack-bust = Перебор: вы проиграли.
blackjack-dealer-bust = У крупье перебор: вы выиграли!
blackjack-won = Вы выиграли!
blackjack-lost = Крупье выиграл.
blackjack-push = Ничья.
blackjack-tally = Побед: { $won }, поражений: { $lost }, ничьих: { $pushed }.
computer-takes = Компьютер занимает клетку { $cell }.
mark-wins = { $mark } побеждает!
nobody-wins = Ничья.
mix-nothing = ничего
mix-elements = Стихии — это вода, воздух, огонь и земля.
day = День { $day }
gardener = Садовник Лопух
garden-plants = { $name } сажает { $potatoes } картофелин и каждый день ухаживает за ними.
garden-harvests = Все созрели! { $name } собирает урожай, грядка пуста; в запасе { $stored }.
potato-planted = посажена
potato-sprout = росток
potato-green = зеленая
potato-ripe = зрелая
housemate-0 = Яша
housemate-1 = Рита
deed-eat = { $name } ест
deed-shop = { $name } в магазине
deed-work = { $name } работает
deed-play = { $name } играет
stores = еда { $food }, деньги { $money }
starves = { $name } умирает от голода.
household-key = В скобках — сытость.
household-end = Через год в живых { $alive } из { $people }.
household-runs = Шанс прожить год; лет в каждом опыте: { $runs }
household-alone = В одиночку: { $chance } ({ $interval })
household-together = Вдвоем: { $chance } ({ $interval })
better-together = Вдвоем выживать легче.
better-alone = В одиночку выживать легче.
better-neither = Явной разницы нет.
parent = Марфа
child-1 = Петя
child-2 = Варя
years = { $age } { $age ->
    [one] год
    [few] года
    *[other] лет
    }
introduction = Меня зовут { $name }, мне { years }. { $children ->
    [0] Детей у меня нет.
    *[other] Мои дети:
    }
child-calm = не плачет
child-upset = плачет
child-hungry = хочет есть
child-fed = есть не хочет
parent-calms = { $child } плачет, и { $parent } успокаивает.
parent-feeds = { $child } хочет есть, и { $parent } кормит.
family-now = Теперь все хорошо:
too-old = { $child } ({ years }) и { $parent }: ребенок должен быть моложе родителя хотя бы на { $gap } лет

## Common words in scenarios

word-party = отряд
word-monsters = монстры
word-attack = Атака
word-health = здоровье
word-initiative = инициатива
word-resist = сопротивление:
word-vulnerable = уязвимость:
word-immune = иммунитет:
word-concentrating = Концентрация
word-armor = броня
word-to_hit = попадание
word-healing = лечение
word-saves = спасброски
word-damage = урон
word-water = вода
word-air = воздух
word-fire = огонь
word-earth = земля
word-storm = Шторм
word-steam = Пар
word-mud = Грязь
word-lightning = Молния
word-dust = Пыль
word-lava = Лава
word-cold = холод
word-poison = яд
word-acid = кислота
word-thunder = звук
word-radiant = излучение
word-necrotic = некротический
word-psychic = психический
word-force = силовой
word-slashing = рубящий
word-piercing = колющий
word-bludgeoning = дробящий
word-str_save = спасбросок СИЛ
word-dex_save = спасбросок ЛОВ
word-con_save = спасбросок ТЕЛ
word-int_save = спасбросок ИНТ
word-wis_save = спасбросок МДР
word-cha_save = спасбросок ХАР
word-strength = сила
word-defense = защита
word-agility = ловкость
word-evasion = уклонение
word-mp = мана
word-legendary = легендарные действия
word-slots = ячейки

## survey

survey-title = Обзор
survey-trying-skills = Проверка умений
survey-lead = Встреч: { $count }. { $flags ->
    [0] Замечаний нет
   *[other] Замечаний: { $flags }
}.
survey-cut-short = Обзор прерван, поэтому встреч и замечаний может не хватать.
survey-columns = Каждый бой начинается с полным здоровьем. Цена — это урон, который получает команда «{ $team }», в долях её здоровья. Для ресурса указана потраченная доля.
survey-levels = Уровень со знаком * — самый низкий, на котором выигрывают девять боёв из десяти, а если такого нет, то самый высокий.
survey-areas = Средний бой каждой области, без боссов
survey-curve = Кривая по номерам встреч
survey-map = Шанс победы на каждом уровне
survey-flags = Замечания
survey-more-notes = Ещё примечаний: { $count }. Их показывают --html и --format json.
survey-moved = Что изменилось
survey-unmoved = Ничего не изменилось сверх шума.
survey-added = { $name }: новая встреча.
survey-removed = { $name }: встречи больше нет.
survey-changed = изменилось встреч: { $count }
column-encounter = встреча
column-level = уровень
column-cost = цена
column-area = область
column-flags = замечания
flag-spike = скачок
flag-dip = провал
flag-unwinnable = не выиграть
flag-endless = без конца
flag-one_blow = один удар
flag-harmless = безвреден
flag-useless_skill = слабое умение
flag-decisive_skill = сильное умение
found-spike = { $name } — скачок: бой стоит { $cost } здоровья отряда, а { $boss ->
    [1] соседние боссы — около { $usual }.
   *[0] соседние бои — около { $usual }. Если это босс, отметьте его.
}
found-dip = { $name } — провал: бой стоит { $cost } здоровья отряда, а соседние { $boss ->
    [1] боссы
   *[0] бои
} — около { $usual }.
found-spike-in-level = { $name } — скачок: нужен уровень { $level }, а для боёв перед ним — не выше { $usual }.
found-dip-in-level = { $name } — провал: нужен уровень { $level }, а для боёв перед ним — не ниже { $usual }.
found-often-lost = { $name } — скачок: шанс победы команды «{ $team }» всего { $win }.
found-unwinnable = { $name } — бой не выиграть: шанс победы команды «{ $team }» { $win }.
found-cut-short = { $name } — бой не выиграть: он обрывается раньше, чем побеждена одна из сторон.
found-at-highest-level = И это на самом высоком уровне.
found-endless = { $name } — бой не кончается: { $share } сражений доходят до предела ходов.
found-one_blow = { $who } убивает одним ударом: во встрече «{ $name }» действие «{ $action }» снимает всё здоровье в { $share } сражений.
found-harmless = { $who } не может навредить: урона почти нет, и других действий тоже.
found-useless_skill = { $who }: умение «{ $skill }» не стоит применять. Оно ни разу не оказалось лучше обычной атаки или более дешёвого умения (проверено боёв: { $tried }).
found-decisive_skill = { $who }: умение «{ $skill }» решает большинство боёв. Без него намного хуже идут { $decided } из { $tried }.
check-game = Выше показана одна встреча из { $count }. Проверены все.
check-strict = предупреждений: { $count }, а --strict не допускает ни одного
about-vale = целая JRPG в четырёх таблицах, для `survey`
new-game = Создана папка { $folder }. Измените таблицы и запустите `turnorder survey { $folder }`.

## The page of a single fight

page-fight = { $team }; противники: { $enemies }
page-fight-at = { $team }, уровень { $level }; противники: { $enemies }
page-health = Здоровье по раундам
page-resources = Ресурсы команды «{ $team }» по раундам
page-by-round = Это средние доли, которые остаются после каждого раунда (сражений: { $runs }). Законченное сражение сохраняет последние значения.
page-no-rounds = В этой очерёдности нет раундов, поэтому раундом считается по одному ходу на бойца.
page-conditions = Состояния
page-conditions-how = Столько раз за бой накладывается состояние, и столько своих ходов носитель каждый раз начинает с ним.
column-condition = состояние
column-on = на ком
column-times = раз
column-lasts = ходов
column-share = доля
column-for-its-price = за свою цену
actions-share = Доля считается от всего урона команды. В последнем столбце — урон и лечение на каждую потраченную единицу.
