use super::*;
use crate::dice::formula::Scope;
use crate::dice::{Dice, Keep};

/// Every die shows its highest face, and every name is 7.
struct Highest;

impl Scope<Name> for Highest {
    fn read(&mut self, _: &Name) -> i64 {
        7
    }
    fn throw(&mut self, dice: Dice, _: Throw) -> i64 {
        dice.highest()
    }
}

fn value(text: &str) -> i64 {
    read_number(text).unwrap().value(&mut Highest)
}

#[test]
fn dice_are_read_as_people_type_them() {
    for (text, highest) in [
        ("2D6 + 3", 15),
        ("9+2d6", 21),
        ("1d20+-5", 15),
        ("2к6", 12),
        ("3W10", 30),
        ("12 (2d6 + 5)", 17),
        ("12(2d6+5)", 17),
        ("1d20\u{2212}2", 18),
        ("1d20 – 2", 18),
        ("d%", 100),
        ("2 d6\u{a0}+\u{a0}1", 13),
        ("4d6kh3", 18),
        ("30.0", 30),
        ("+5", 5),
    ] {
        assert_eq!(value(text), highest, "{text}");
    }
    let worse = Dice { count: 2, sides: 20, keep: Keep::Lowest(1) };
    assert_eq!(read_number("2d20kl1"), Ok(Formula::Roll(worse, Throw(0), 0)));
}

#[test]
fn arithmetic_rounds_down_and_never_fails() {
    for (text, expected) in [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("7 / 2", 3),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("-8 / 2", -4),
        ("7 / 0", 0),
        ("d6 * 2 + 1", 13),
        ("max(1, dex - target.defense) + min(4, 2, 3) + abs(-3)", 6),
        ("if(dex > 5, 1, 2) + if(not dex > 5, 10, 20)", 21),
        ("2000000000 * 2000000000 * 2000000000", i64::MAX),
        ("(0 - 2000000000 * 2000000000 * 2000000000 - 9) / -1", i64::MAX),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn and_binds_tighter_than_or_and_not_tighter_still() {
    for (text, holds) in [
        ("true or true and false", 1),
        ("not false and false", 0),
        ("not 1 > 2", 1),
        ("1 <= 1 and 2 >= 2 and 1 != 2 and 3 == 3 and 1 < 2", 1),
    ] {
        assert_eq!(read_condition(text).unwrap().value(&mut Highest), holds, "{text}");
    }
}

#[test]
fn names_keep_whose_they_are() {
    let team = Name::Team { join: Operator::Max, team: "the party".into(), stat: "luck".into() };
    assert_eq!(read_number("max('the party'.luck)"), Ok(Formula::Name(team)));
    let has = Name::Has(Whose::Target, "poison".into(), None);
    assert_eq!(read_condition("target.has(\"poison\")"), Ok(Formula::Name(has)));
    let stat = Name::Stat(Whose::Actor, "d6_bonus".into());
    assert_eq!(read_number("d6_bonus"), Ok(Formula::Name(stat)));
}

#[test]
fn limits_hold_at_their_edge() {
    assert_eq!(value("1000d1000000"), 1_000_000_000);
    assert_eq!(read_number("1001d6"), Err(NotationError::TooManyDice));
    assert_eq!(read_number("600d6 + 401d4"), Err(NotationError::TooManyDice));
    assert_eq!(read_number("d1000001"), Err(NotationError::Sides));
    assert_eq!(read_number("d0"), Err(NotationError::Sides));
    let nested = |levels| format!("{}1{}", "(".repeat(levels), ")".repeat(levels));
    assert_eq!(value(&nested(64)), 1);
    assert_eq!(read_number(&nested(65)), Err(NotationError::TooDeep));
    assert_eq!(read_number(&nested(100_000)), Err(NotationError::TooDeep));
    assert_eq!(read_number(&"-".repeat(5000)), Err(NotationError::TooDeep));
    assert_eq!(value(&vec!["x"; 4000].join("+")), 28_000);
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("", "it is empty"),
        ("2d6 +", "expected a number, dice or a name at the end"),
        ("(1 + 2", "expected a closing )"),
        ("2d6 fire", "expected an operator such as + or * before \"fire\""),
        ("1.5", "whole numbers"),
        ("2(d6 + 1)", "a product with *"),
        ("sqrt(4)", "no function \"sqrt\""),
        ("1 < 2", "a condition stands where"),
        ("2d6kh3", "keep from 1 to 2"),
        ("99999999999", "past the limit"),
        ("2 ^ 3", "'^' has no meaning"),
    ] {
        let error = read_number(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}
