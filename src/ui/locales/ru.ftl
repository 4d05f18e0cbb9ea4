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
sort-screen-armor = КД { $armor }
keys = ↑↓ Enter выбор  Tab осмотр  a авто  h совет  u отмена  : команда  ?  q выход
keys-looking = ↑↓ осмотр  PgUp PgDn листать  Tab к меню  ? справка  q выход
keys-referee = A B… ↑↓ кого  12 урон  +7 лечить  a атака  n ход  s лист  Enter меню  ? справка
keys-initiative = Число и Enter — инициатива для ›  ↑↓ кому  j добавить  n начать  ? справка
keys-menu = ↑↓ Enter выбор  Esc к списку  n следующий ход  u отмена  ? справка  q выход
keys-jotting = 12 урон  8d6f огонь  +7 лечить  +7t временные  28f/15 ЛОВ, половина  /w15 МДР
keys-aiming = ↑↓ Enter выбор  Пробел отметить несколько  ← назад  ? справка
keys-watch = q выход
pick-first = Сначала выберите бойца: заглавной буквой или стрелками.
nothing-to-roll = Бросать нечего. Атаку можно дать так: set КТО.to_hit=4, set КТО.damage=d6+2
keys-help = ↑↓ листать  другая клавиша закрывает
help-title = Справка
help-keys-player = Все делается стрелками и Enter. Пока действие, сдвигающее кого-то, не подтверждено, список показывает, каким станет порядок. Tab переводит в список, где можно осмотреть любого; s показывает лист ходящего или цели. a отдает ход тактике, h дает совет.
help-keys-referee = Выберите строки их заглавными буквами или стрелками и пробелом. Затем наберите и нажмите Enter:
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
help-hold = придержать ответное действие
help-release = снова разрешить его
help-answer = для ведущего: оно применено
help-attack = бросить действие; ход не кончается
help-cast = то же самое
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
menu-setup = Добавьте бойцов, задайте инициативу
menu-on-whom = { $what }: на кого?
menu-go = Готово
menu-wait = Закончить ход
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
means-frightened = Атакует с помехой и не может приближаться к источнику страха.
means-grappled = Не может двигаться; на броски здесь это не влияет.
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
illegal-too-many = Слишком много целей; не больше { $most }.

## solve and tune

solve-no-gain = Явного преимущества перед тактикой у плана нет; различить их поможет большее --time.
solve-lead = { $team }: при лучшей игре шанс победы { $best }, по своей тактике — { $usual }.
solve-estimate-lead = { $team }: с этим планом шанс победы около { $best }, по своей тактике — { $usual }.
solve-none-lead = { $team }: плана лучше не найдено; по своей тактике шанс победы { $usual }.
solve-no-time = По плану сыграно слишком мало боев, чтобы судить о нем; может помочь большее --time.
solve-triggers = План не выбирает ответные действия: каждое применяется всякий раз, когда выполнено его when.
solve-secrets = План не видит заявок противника. Пока такая заявка зависит от случая и ещё не исполнена, свободные действия, дополнительные ходы и не названные заранее цели выбирает тактика.
unfinished-positions = позиций больше, чем помещается (остановлено на { $positions })
unfinished-vast = позиций не меньше примерно { $positions }, и они не помещаются
unfinished-late = на это не хватило половины --time
unfinished-ways = кости могут выпасть слишком многими способами
unfinished-circles = бой слишком долго ходит по кругу
too-large-for-exact = { $source } слишком велик для --exact: { $why }; уберите --exact, чтобы взять выборку, или увеличьте --budget
solve-estimate = Это оценка: на каждом ходу план пробует все варианты и доигрывает их по тактике. Новых боев: { $battles }, интервал 95%: { $interval }.
solve-too-large = Для точного решения бой слишком велик; дальше — оценка.
solve-plan = План
solve-step = Ход { $turn }, { $who }: { $choice }
solve-declares = Раунд { $round }, { $who } заявляет: { $choice }
solve-opening = Лучшее начало ({ $who }): { $choice }
solve-likeliest = При самом вероятном начале ({ $chance } боев): { $standing }
solve-sampled-opening = В одном из боев, если дальше играть по тактике: { $standing }
solve-watch = Посмотреть:
row-plan = план
row-baseline = своя тактика
column-deaths = погибших
column-choice = выбор
column-cost = цена, в пунктах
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
suggest-paste = Можно вставить после: { $command }
suggest-method = Просмотрено столкновений: { $screened }; существ: { $creatures }. Показанные измерены заново на новых зернах; боев на каждое не меньше { $runs }.
finding-costs = { $team }: { $what } вредит; потеря в пунктах — { $points }.
finding-aim = { $team }: лучше, если { $what }; выигрыш в пунктах — { $points }.
finding-worth = { $team }: { $what } помогает; цена в пунктах — { $points }.
finding-number = { $team }: поможет { $what }; выигрыш в пунктах — { $points }.
finding-none = { $team }: ни одно свое действие, число или правило выбора цели заметно не влияет.
weigh-by-wins = Сейчас { $team } побеждает в { $chance } боев. Пункт — это один процент боев.
weigh-by-health = Сейчас { $team } побеждает в { $chance } боев, поэтому изменения взвешены по здоровью и погибшим. Пункт — это лишний процент своего здоровья в конце боя или отнятый процент здоровья врагов.
weigh-actions = без действия
weigh-combatants = без бойца
weigh-numbers = если поднять число
weigh-aims = с другой целью
weigh-one-of = { $who } (один из группы)
weigh-aim = { $who } бьет так: { $aim }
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
word-slots = ячейки
