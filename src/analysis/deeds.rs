//! Who did what, and with which action: the events of battles, counted.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::battle::CompiledScenario;
use crate::battle::compiled::{Accuracy, Action, Template};
use crate::event::{Cause, Detail, Event, Hit, Subscriber};
use crate::terms::{ActionId, CombatantId, TextId, Trigger};

/// What is counted of a deed, in the order of its places.
const USES: usize = 0;
/// Strikes that missed or were saved against, and the others.
const FAILED: usize = 1;
const LANDED: usize = 2;
const DEALT: usize = 3;
const HEALED: usize = 4;
const COUNTS: usize = 5;
/// The first of all places. Then comes the damage that each combatant took, and then their deeds.
pub(super) const ROUNDS: usize = 0;

/// An action, or a rider that has a name. The figures are means for a battle.
#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    pub name: String,
    /// It can miss, or be saved against.
    pub can_fail: bool,
    /// By a condition, and so not its owner's own.
    pub is_granted: bool,
    pub needs_a_rest: bool,
    counts: [f64; COUNTS],
}

impl Deed {
    /// It is no fault that such a one goes unused.
    pub fn is_occasional(&self) -> bool {
        self.is_granted || self.needs_a_rest
    }

    pub fn uses(&self) -> f64 {
        self.counts[USES]
    }

    /// The share of its strikes that hit and were not saved against; `None` if it made none.
    pub fn hit(&self) -> Option<f64> {
        let strikes = self.counts[LANDED] + self.counts[FAILED];
        (strikes > 0.0).then(|| self.counts[LANDED] / strikes)
    }

    pub fn dealt(&self) -> f64 {
        self.counts[DEALT]
    }

    pub fn healed(&self) -> f64 {
        self.counts[HEALED]
    }
}

/// What one combatant did and suffered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Doings {
    pub taken: f64,
    pub deeds: Vec<Deed>,
}

impl Doings {
    pub fn dealt(&self) -> f64 {
        self.deeds.iter().fold(0.0, |sum, deed| sum + deed.dealt())
    }

    pub fn add(&mut self, other: &Self) {
        self.taken += other.taken;
        other.deeds.iter().for_each(|deed| self.add_deed(deed.clone()));
    }

    /// Namesakes are one deed.
    fn add_deed(&mut self, deed: Deed) {
        match self.deeds.iter_mut().find(|it| it.name == deed.name) {
            Some(known) => {
                super::odds::add_each(&mut known.counts, &deed.counts);
                known.can_fail |= deed.can_fail;
                known.is_granted &= deed.is_granted;
            }
            None => self.deeds.push(deed),
        }
    }
}

/// Where each count of one fight stands in a list of sums.
pub(super) struct Places<'a> {
    pub compiled: &'a CompiledScenario,
    /// For each combatant.
    firsts: Vec<usize>,
    /// For each profile. Their places follow those of its actions.
    riders: Vec<IndexSet<TextId, FixedState>>,
    pub len: usize,
}

fn named_riders(profile: &Template) -> IndexSet<TextId, FixedState> {
    let strikes = profile.actions.iter().flat_map(|action| &action.strikes);
    strikes.flat_map(|strike| &strike.riders).filter_map(|rider| rider.name).collect()
}

fn can_fail(action: &Action) -> bool {
    let mut strikes = action.strikes.iter();
    strikes.any(|it| !matches!(it.accuracy, Accuracy::Sure) || it.on_hit.save.is_some())
}

impl<'a> Places<'a> {
    pub fn of(compiled: &'a CompiledScenario) -> Self {
        let riders: Vec<_> = compiled.profiles.iter().map(|it| named_riders(it)).collect();
        let (mut firsts, mut len) = (Vec::new(), ROUNDS + 1 + compiled.members.len());
        for member in &compiled.members {
            firsts.push(len);
            len += (member.profile.actions.len() + riders[member.entry].len()) * COUNTS;
        }
        Self { compiled, firsts, riders, len }
    }

    fn taken(&self, id: CombatantId) -> usize {
        ROUNDS + 1 + id.index()
    }

    fn action(&self, id: CombatantId, action: ActionId) -> usize {
        self.firsts[id.index()] + action.index() * COUNTS
    }

    fn rider(&self, id: CombatantId, name: TextId) -> Option<usize> {
        let member = &self.compiled.members[id.index()];
        let at = member.profile.actions.len() + self.riders[member.entry].get_index_of(&name)?;
        Some(self.firsts[id.index()] + at * COUNTS)
    }

    /// Adds one combatant's sums to its part, as means of so many battles.
    pub fn read(&self, id: CombatantId, sums: &[f64], battles: f64, doings: &mut Doings) {
        let Self { compiled, .. } = self;
        let counts = |first: usize| std::array::from_fn(|at| sums[first + at] / battles);
        doings.taken += sums[self.taken(id)] / battles;
        for action in &compiled.profile(id).actions {
            doings.add_deed(Deed {
                name: action.name.clone(),
                can_fail: can_fail(action),
                is_granted: action.granted_by.is_some(),
                needs_a_rest: action.is_for_a_rest(),
                counts: counts(self.action(id, action.id)),
            });
        }
        let strikes = || compiled.profile(id).actions.iter().flat_map(|action| &action.strikes);
        for &name in &self.riders[compiled.members[id.index()].entry] {
            let mut own = strikes().flat_map(|it| &it.riders).filter(|it| it.name == Some(name));
            doings.add_deed(Deed {
                name: compiled.words.texts[name.index()].clone(),
                can_fail: own.any(|rider| rider.on_hit.save.is_some()),
                is_granted: false,
                needs_a_rest: false,
                counts: self.rider(id, name).map_or([0.0; COUNTS], counts),
            });
        }
    }
}

/// Takes what is counted.
pub(super) trait Sums {
    fn add(&mut self, place: usize, amount: i32);
    fn add_share(&mut self, place: usize, amount: f64);
}

/// Whole numbers are kept apart, as they are quicker to add.
pub(super) struct Totals {
    whole: Vec<i64>,
    shares: Vec<f64>,
}

impl Totals {
    pub fn new(places: &Places) -> Self {
        Self { whole: vec![0; places.len], shares: vec![0.0; places.len] }
    }

    pub fn by_place(self) -> Vec<f64> {
        self.whole.iter().zip(self.shares).map(|(whole, shares)| *whole as f64 + shares).collect()
    }
}

impl Sums for Totals {
    #[inline(always)]
    fn add(&mut self, place: usize, amount: i32) {
        self.whole[place] += i64::from(amount);
    }

    fn add_share(&mut self, place: usize, amount: f64) {
        self.shares[place] += amount;
    }
}

/// An action that is being taken.
#[derive(Clone, Copy, Default)]
struct Doing {
    place: usize,
    /// The damage that was rolled for its present strike.
    rolled: i64,
    /// Those of `Scorer::riders` from here on are that strike's.
    first_rider: usize,
    /// The last save that failed was against it, and not against a lasting effect.
    has_a_failed_save: bool,
}

pub(super) struct Scorer<'a, S> {
    places: &'a Places<'a>,
    pub sums: S,
    /// Turns and strikes, as a measure of the work done.
    pub work: u64,
    doing: Doing,
    /// Those that answers have broken into.
    waiting: Vec<Doing>,
    /// The place of each, and `rolled` as it was when that one came. One without a name has the
    /// place of its action.
    riders: Vec<(usize, i64)>,
}

impl<'a, S: Sums> Scorer<'a, S> {
    pub fn new(places: &'a Places, sums: S) -> Self {
        Self {
            places,
            sums,
            work: 0,
            doing: Doing::default(),
            waiting: Vec::new(),
            riders: Vec::new(),
        }
    }

    #[inline(always)]
    fn begin(&mut self, actor: CombatantId, action: ActionId) {
        self.doing.place = self.places.action(actor, action);
        self.sums.add(self.doing.place + USES, 1);
    }

    #[inline(always)]
    fn begin_a_blow(&mut self) {
        self.doing.rolled = 0;
        self.riders.truncate(self.doing.first_rider);
    }

    fn add_rider(&mut self, actor: CombatantId, name: Option<TextId>) {
        let place = name.and_then(|name| self.places.rider(actor, name));
        for count in place.into_iter().flat_map(|it| [it + USES, it + LANDED]) {
            self.sums.add(count, 1);
        }
        self.riders.push((place.unwrap_or(self.doing.place), self.doing.rolled));
    }

    /// The health that a blow costs is shared by what each of its parts rolled.
    #[cold]
    fn share_with_riders(&mut self, lost: i32) {
        let share = |rolled| f64::from(lost) * rolled as f64 / self.doing.rolled.max(1) as f64;
        let mut end = self.doing.rolled;
        for &(place, start) in self.riders[self.doing.first_rider..].iter().rev() {
            self.sums.add_share(place + DEALT, share(end - start));
            end = start;
        }
        self.sums.add_share(self.doing.place + DEALT, share(end));
    }

    /// A save that is made against a rider without a name takes nothing from the hit.
    fn count_landing(&mut self, doing: Doing, end_of_riders: usize, change: i32) {
        let place = match self.riders[doing.first_rider..end_of_riders].last() {
            None => doing.place,
            Some(&(place, _)) if place != doing.place => place,
            Some(_) => return,
        };
        self.sums.add(place + LANDED, change);
        self.sums.add(place + FAILED, -change);
    }

    fn count_cancelling(&mut self, trigger: Trigger) {
        let Some(&doing) = self.waiting.last() else { return };
        let change = match trigger {
            Trigger::Missing => 1,
            Trigger::BeingHit => -1,
            Trigger::FailingSave if doing.has_a_failed_save => -1,
            _ => return,
        };
        self.count_landing(doing, self.doing.first_rider, change);
    }
}

impl<S: Sums> Subscriber for Scorer<'_, S> {
    #[inline(always)]
    fn on(&mut self, event: Event) {
        // Told no lists, we get no event that owns memory. If we might have to drop it, it would
        // be built in full.
        match *std::mem::ManuallyDrop::new(event) {
            Event::Round(_) => self.sums.add(ROUNDS, 1),
            Event::Turn { .. } => self.work += 1,
            Event::Action { actor, action } => self.begin(actor, action),
            Event::Answer(answer) => {
                self.waiting.push(self.doing);
                self.doing = Doing { first_rider: self.riders.len(), ..Doing::default() };
                self.begin(answer.actor, answer.action);
            }
            Event::Answered => {
                self.riders.truncate(self.doing.first_rider);
                self.doing = self.waiting.pop().unwrap_or_default();
            }
            Event::Strike { hit, .. } => {
                self.work += 1;
                self.begin_a_blow();
                self.sums.add(self.doing.place + if hit == Hit::Miss { FAILED } else { LANDED }, 1);
            }
            Event::Reaction { .. } => {
                self.begin_a_blow();
                self.riders.push((self.doing.place, 0));
            }
            Event::Rider { actor, name } => self.add_rider(actor, name),
            Event::Save { saved: true, .. } => {
                self.count_landing(self.doing, self.riders.len(), -1)
            }
            Event::Save { saved: false, .. } => self.doing.has_a_failed_save = true,
            Event::SaveAgain { .. } | Event::Concentration { .. } => {
                self.doing.has_a_failed_save = false
            }
            Event::Cancel { answer, succeeds: true } => self.count_cancelling(answer.trigger),
            Event::DamageRoll(roll) => self.doing.rolled += i64::from(roll.amount),
            Event::Damage { cause, target, lost, .. } => {
                self.sums.add(self.places.taken(target), lost);
                match cause {
                    Cause::Combatant(_) if self.riders.len() == self.doing.first_rider => {
                        self.sums.add(self.doing.place + DEALT, lost)
                    }
                    Cause::Combatant(_) => self.share_with_riders(lost),
                    _ => {}
                }
            }
            Event::Heal { cause: Cause::Combatant(_), amount, .. } => {
                self.sums.add(self.doing.place + HEALED, amount)
            }
            _ => {}
        }
    }

    fn detail(&self) -> Detail {
        Detail::NoLists
    }
}
