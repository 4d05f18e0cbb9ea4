//! Prints the pastimes that take no input: the garden, the household and the family.

use anyhow::{Result, bail};

use super::CampUi;
use crate::analysis::estimate::Estimate;
use crate::camp::family::{Child, MIN_AGE_GAP, Parent, Person};
use crate::camp::garden::{Bed, POTATO_COUNT, Ripeness};
use crate::camp::household::{House, Rates};
use crate::terms::word;
use crate::ui::messages::tr;
use crate::ui::report::figures::{chance, count, interval};
use crate::ui::text::{Style, escape, pad};

const DAYS_IN_YEAR: u32 = 365;

impl CampUi<'_> {
    pub fn garden(&mut self, gardener: Option<&str>, harvests: u32) -> Result<()> {
        self.print_title("garden")?;
        let (messages, mut day, mut stored) = (self.messages, 0u64, 0);
        let name = gardener.map_or_else(|| tr!(messages, "gardener"), escape);
        for _ in 0..harvests {
            let mut bed = Bed::new();
            let planting = tr!(messages, "garden-plants", name = &name, potatoes = POTATO_COUNT);
            self.out.lines(["", &planting])?;
            stored += loop {
                let mut line = pad(&tr!(messages, "day", day = day), 10);
                for (stage, number) in bed.0.iter().zip(1..) {
                    let style = if *stage == Ripeness::Ripe { Style::Good } else { Style::Plain };
                    let stage = style.paint(tr!(messages, &format!("potato-{}", word(*stage))));
                    line += &pad(&format!("{number}:{stage}"), 12);
                }
                self.out.line(line.trim_end())?;
                if let Some(dug) = bed.harvest() {
                    break dug;
                }
                bed.tend(&mut self.chance);
                day += 1;
            };
            let harvest = tr!(messages, "garden-harvests", name = &name, stored = stored);
            self.out.line(&Style::Bold.paint(harvest))?;
        }
        Ok(())
    }

    /// Prints each day of the first week, then one day a month and any day with a death.
    pub fn household_year(&mut self, rates: Rates, people: usize) -> Result<()> {
        self.print_title("household")?;
        let (messages, mut house) = (self.messages, House::new(people));
        let name = |person| tr!(messages, &format!("housemate-{person}"));
        for day in 1..=DAYS_IN_YEAR {
            let (mut chores, mut dead) = (Vec::new(), Vec::new());
            for person in 0..people {
                let Some(chore) = house.live_day(person, rates, &mut self.chance) else { continue };
                let chore = tr!(messages, &format!("deed-{}", word(chore)), name = name(person));
                chores.push(format!("{chore} ({})", house.satiety[person]));
                if house.satiety[person] < 0 {
                    dead.push(tr!(messages, "starves", name = name(person)));
                }
            }
            let is_shown = day <= 7 || day % 30 == 0 || day == DAYS_IN_YEAR || !dead.is_empty();
            if is_shown && !chores.is_empty() {
                let day = pad(&tr!(messages, "day", day = day), 9);
                let stores = tr!(messages, "stores", food = house.food, money = house.money);
                self.out.line(&format!("{day}{} {stores}", pad(&chores.join(", "), 46)))?;
            }
            self.out.lines(dead.iter().map(|line| Style::Bad.paint(line)))?;
        }
        let end = tr!(messages, "household-end", alive = house.survivors(), people = people);
        self.out.lines([Style::Dim.paint(tr!(messages, "household-key")), Style::Bold.paint(end)])
    }

    pub fn household_odds(&mut self, rates: Rates, runs: u32) -> Result<()> {
        self.print_title("household")?;
        let messages = self.messages;
        // Each run samples only one person, because housemates' fates are not independent.
        let [alone, together] = [1, 2].map(|people| {
            let survives = |run: &u32| {
                let house = House::new(people).simulate(DAYS_IN_YEAR, rates, &mut self.chance);
                house.satiety[*run as usize % people] >= 0
            };
            Estimate::sampled((0..runs).filter(survives).count() as f64, runs.into())
        });
        let result = match together.minus(alone) {
            gain if gain.low > 0.0 => "better-together",
            gain if gain.high < 0.0 => "better-alone",
            _ => "better-neither",
        };
        let odds = |id, odds| tr!(messages, id, chance = chance(odds), interval = interval(odds));
        self.out.lines([
            tr!(messages, "household-runs", runs = count(messages, runs.into())),
            odds("household-alone", alone),
            odds("household-together", together),
            Style::Bold.paint(tr!(messages, result)),
        ])
    }

    pub fn family(&mut self, parent: Option<Person>, mut children: Vec<Person>) -> Result<()> {
        let messages = self.messages;
        let default_person = |id, age| Person { name: tr!(messages, id), age };
        let person = parent.unwrap_or_else(|| default_person("parent", 38));
        let mut parent = Parent { person, children: Vec::new() };
        if children.is_empty() {
            children = vec![default_person("child-1", 9), default_person("child-2", 4)];
            children.retain(|child| child.age + MIN_AGE_GAP <= parent.person.age);
        }
        let (name, age) = (escape(&parent.person.name), parent.person.age);
        for child in children {
            let Err(child) = parent.add_child(child, &mut self.chance) else { continue };
            let (Person { name: child, age }, gap) = (child, MIN_AGE_GAP);
            bail!(tr!(messages, "too-old", child = child, age = age, parent = &name, gap = gap));
        }
        self.print_title("family")?;
        let describe = |child: &Child| {
            let mood = tr!(messages, if child.is_calm { "child-calm" } else { "child-upset" });
            let hunger = tr!(messages, if child.is_hungry { "child-hungry" } else { "child-fed" });
            let age = tr!(messages, "years", age = child.person.age);
            format!("  {}, {age}: {mood}, {hunger}", escape(&child.person.name))
        };
        let count = parent.children.len();
        let intro = tr!(messages, "introduction", name = &name, age = age, children = count);
        self.out.line(&intro)?;
        self.out.lines(parent.children.iter().map(describe))?;
        for child in &mut parent.children {
            for (needed, id) in [(child.calm(), "parent-calms"), (child.feed(), "parent-feeds")] {
                self.out.lines(needed.then(|| {
                    tr!(messages, id, parent = &name, child = escape(&child.person.name))
                }))?;
            }
        }
        self.out.lines(parent.children.first().map(|_| tr!(messages, "family-now")))?;
        self.out.lines(parent.children.iter().map(describe))
    }
}
