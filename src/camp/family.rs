//! The rules of the family pastime: a parent calms and feeds children.

use crate::dice::{Chance, Percent};

pub const MIN_AGE_GAP: u8 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub name: String,
    pub age: u8,
}

#[derive(Debug, PartialEq)]
pub struct Child {
    pub person: Person,
    pub is_calm: bool,
    pub is_hungry: bool,
}

pub struct Parent {
    pub person: Person,
    pub children: Vec<Child>,
}

impl Parent {
    /// Adds a child whose mood and hunger are random. A child who is less than `MIN_AGE_GAP` years
    /// younger than the parent is returned as the error.
    pub fn add_child(&mut self, person: Person, chance: &mut impl Chance) -> Result<(), Person> {
        if self.person.age.checked_sub(person.age).is_none_or(|gap| gap < MIN_AGE_GAP) {
            return Err(person);
        }
        self.children.push(Child {
            person,
            is_calm: chance.check(Percent::whole(35)),
            is_hungry: chance.check(Percent::whole(65)),
        });
        Ok(())
    }
}

impl Child {
    /// Returns whether the child was upset.
    pub fn calm(&mut self) -> bool {
        !std::mem::replace(&mut self.is_calm, true)
    }

    /// Returns whether the child was hungry.
    pub fn feed(&mut self) -> bool {
        std::mem::take(&mut self.is_hungry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::ScriptedRolls;

    #[test]
    fn a_child_is_at_least_16_years_younger_and_is_calmed_and_fed_once() {
        let aged = |age| Person { name: "N".into(), age };
        let mut parent = Parent { person: aged(30), children: Vec::new() };
        let mut chance = ScriptedRolls::new(&[100, 1]);
        let accepted = [15, 40, 14].map(|age| parent.add_child(aged(age), &mut chance).is_ok());
        assert_eq!(accepted, [false, false, true]);
        let child = &mut parent.children[0];
        assert_eq!([child.calm(), child.feed()], [true, true]);
        assert_eq!([child.calm(), child.feed()], [false, false]);
    }
}
