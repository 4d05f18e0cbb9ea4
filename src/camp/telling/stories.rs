//! The garden, the household and the family.

use anyhow::{Result, anyhow};

use super::Campfire;
use crate::analysis::estimate::Estimate;
use crate::camp::family::{Child, LEAST_GAP, Parent, Person, TooOld};
use crate::camp::garden::{Bed, POTATOES, Ripeness};
use crate::camp::household::{Amounts, House};
use crate::terms::word;
use crate::ui::messages::say;
use crate::ui::report::figures::{chance, count, interval};
use crate::ui::text::{Tone, escape, pad};

const YEAR: u32 = 365;

impl Campfire<'_> {
    pub fn garden(&mut self, gardener: Option<&str>, harvests: u32) -> Result<()> {
        self.head("garden")?;
        let (messages, mut day, mut stored) = (self.messages, 0u64, 0);
        let name = gardener.map_or_else(|| say!(messages, "gardener"), escape);
        for _ in 0..harvests {
            let mut bed = Bed::planted();
            self.out.lines([
                String::new(),
                say!(messages, "garden-plants", name = &name, potatoes = POTATOES),
            ])?;
            stored += loop {
                let potatoes = bed.0.iter().zip(1..).map(|(stage, number)| {
                    let tone = if *stage == Ripeness::Ripe { Tone::Good } else { Tone::Plain };
                    pad(
                        &format!(
                            "{number}:{}",
                            tone.on(say!(messages, &format!("potato-{}", word(*stage))))
                        ),
                        12,
                    )
                });
                self.out.line(
                    (pad(&say!(messages, "day", day = day), 10) + &potatoes.collect::<String>())
                        .trim_end(),
                )?;
                if let Some(dug) = bed.harvest() {
                    break dug;
                }
                bed.tend(&mut self.chance);
                day += 1;
            };
            self.out.line(&Tone::Strong.on(say!(
                messages,
                "garden-harvests",
                name = &name,
                stored = stored
            )))?;
        }
        Ok(())
    }

    /// The first week day by day, then a line a month.
    pub fn household_year(&mut self, amounts: Amounts, people: usize) -> Result<()> {
        self.head("household")?;
        let (messages, mut house) = (self.messages, House::of(people));
        let name = |person| say!(messages, &format!("housemate-{person}"));
        for day in 1..=YEAR {
            let deeds: Vec<_> = (0..people)
                .filter_map(|person| Some((person, house.live(person, amounts, &mut self.chance)?)))
                .collect();
            let dead: Vec<_> = deeds
                .iter()
                .filter(|(person, _)| house.satiety[*person] < 0)
                .map(|(person, _)| say!(messages, "starves", name = name(*person)))
                .collect();
            if !deeds.is_empty() && (day <= 7 || day % 30 == 0 || day == YEAR || !dead.is_empty()) {
                let deeds = deeds.iter().map(|(person, deed)| {
                    format!(
                        "{} ({})",
                        say!(messages, &format!("deed-{}", word(*deed)), name = name(*person)),
                        house.satiety[*person]
                    )
                });
                let stores = say!(messages, "stores", food = house.food, money = house.money);
                self.out.line(&format!(
                    "{}{} {stores}",
                    pad(&say!(messages, "day", day = day), 9),
                    pad(&deeds.collect::<Vec<_>>().join(", "), 46)
                ))?;
            }
            self.out.lines(dead.iter().map(|line| Tone::Bad.on(line)))?;
        }
        self.out.lines([
            Tone::Faint.on(say!(messages, "household-key")),
            Tone::Strong.on(say!(
                messages,
                "household-end",
                alive = house.survivors(),
                people = people
            )),
        ])
    }

    pub fn household_odds(&mut self, amounts: Amounts, runs: u32) -> Result<()> {
        self.head("household")?;
        let messages = self.messages;
        // One person a year is followed, since housemates' fates are not independent.
        let [alone, together] = [1, 2].map(|people| {
            let survives = |run: &u32| {
                House::of(people).after(YEAR, amounts, &mut self.chance).satiety
                    [*run as usize % people]
                    >= 0
            };
            Estimate::sampled((0..runs).filter(survives).count() as f64, runs.into())
        });
        let verdict = match together.minus(alone) {
            gain if gain.low > 0.0 => "better-together",
            gain if gain.high < 0.0 => "better-alone",
            _ => "better-neither",
        };
        self.out.lines([
            say!(messages, "household-runs", runs = count(messages, runs.into())),
            say!(messages, "household-alone", chance = chance(alone), interval = interval(alone)),
            say!(
                messages,
                "household-together",
                chance = chance(together),
                interval = interval(together)
            ),
            Tone::Strong.on(say!(messages, verdict)),
        ])
    }

    pub fn family(&mut self, parent: Option<Person>, mut children: Vec<Person>) -> Result<()> {
        let messages = self.messages;
        let invented = |id, age| Person { name: say!(messages, id), age };
        let mut parent = Parent {
            person: parent.unwrap_or_else(|| invented("parent", 38)),
            children: Vec::new(),
        };
        if children.is_empty() {
            children = [invented("child-1", 9), invented("child-2", 4)]
                .into_iter()
                .filter(|child| child.age + LEAST_GAP <= parent.person.age)
                .collect();
        }
        let (name, age) = (escape(&parent.person.name), parent.person.age);
        for child in children {
            let refused = |TooOld(child)| {
                anyhow!(say!(
                    messages,
                    "too-old",
                    child = child.name,
                    age = child.age,
                    parent = &name,
                    gap = LEAST_GAP
                ))
            };
            parent.take_in(child, &mut self.chance).map_err(refused)?;
        }
        self.head("family")?;
        let describe = |child: &Child| {
            let [mood, hunger] = [
                if child.is_calm { "calm" } else { "upset" },
                if child.is_hungry { "hungry" } else { "fed" },
            ]
            .map(|state| say!(messages, &format!("child-{state}")));
            format!(
                "  {}, {}: {mood}, {hunger}",
                escape(&child.person.name),
                say!(messages, "years", age = child.person.age)
            )
        };
        self.out.line(&say!(
            messages,
            "introduction",
            name = &name,
            age = age,
            children = parent.children.len()
        ))?;
        self.out.lines(parent.children.iter().map(describe))?;
        for child in &mut parent.children {
            for (needed, deed) in [(child.calm(), "parent-calms"), (child.feed(), "parent-feeds")] {
                self.out.lines(needed.then(|| {
                    say!(messages, deed, parent = &name, child = escape(&child.person.name))
                }))?;
            }
        }
        self.out.lines(parent.children.first().map(|_| say!(messages, "family-now")))?;
        self.out.lines(parent.children.iter().map(describe))
    }
}
