use super::*;
use crate::dice::{Dice, Keep};

/// Every die shows its highest face, and every name is 7.
struct Highest;

impl Scope<Name> for Highest {
    fn read(&mut self, _: &Name) -> Number {
        7.into()
    }
    fn roll(&mut self, dice: Dice, _: RollId) -> i64 {
        dice.highest()
    }
}

fn value(text: &str) -> i64 {
    parse_number(text).unwrap().evaluate(&mut Highest).floor()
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
        ("2d6!+1", 2 * 6 * 11 + 1),
        ("4d6r1dl1", 18),
        ("dice(x - 5, at(2, 4, 8))", 16),
        ("dice(-x, 6) + dice(2, -x)", 0),
        ("dice(x * x * x * x, 2)", 2_000),
        ("30.0", 30),
        ("+5", 5),
    ] {
        assert_eq!(value(text), highest, "{text}");
    }
    let worse = Dice { keep: Keep::Lowest(1), ..Dice::new(2, 20) };
    assert_eq!(parse_number("2d20kl1"), Ok(Formula::Roll(worse, RollId::default(), 0)));
    assert_eq!(parse_number("2d20dh1"), parse_number("2d20kl1"));
    assert_eq!(parse_number("4D6DL"), parse_number("4d6kh3"));
    assert_eq!(parse_condition("d6!=3"), parse_condition("d6 != 3"));
    assert_eq!(parse_condition("d6!==3"), parse_condition("(d6!) = 3"));
}

#[test]
fn arithmetic_is_rounded_once_and_never_fails() {
    for (text, expected) in [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("7 / 2", 3),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("-8 / 2", -4),
        ("7 / 0 + 7 // 0", 0),
        ("60 * (1 - 50 / 100)", 30),
        ("60 * (100.0 / (100 + 50))", 40),
        ("60 * (0.9 + 0.1 * 5)", 84),
        ("7 / 2 * 2", 7),
        ("7 // 2 * 2", 6),
        ("-7 // 2 + 7.5 // -2 * 10", -44),
        ("100 * 0.29", 29),
        ("100 * (1 - .9)", 10),
        ("1 / 49 * 49 + 0.3333333333333333 * 3", 2),
        ("floor(2.5) + ceil(2.1) * 10 + ceil(-2.9) * 100", 2 + 30 - 200),
        ("round(2.5) + round(-2.5) * 10 + round(2.49) * 100", 3 - 20 + 200),
        ("round(2.345, 2) * 100 + round(1250, -2)", 235 + 1_300),
        ("pow(x, 1.5) * 100", 1_852),
        ("pow(1000, 1 / 3) + pow(1.5, 2) * 100 + pow(2, -2) * 4", 10 + 225 + 1),
        ("pow(-8, 0.5) + pow(0, -1)", 0),
        ("sqrt(3) * sqrt(3) + sqrt(27) / sqrt(3) + sqrt(0.25) * 2", 7),
        ("mod(5.5, 2) * 2", 3),
        ("dice(x / 2, 6.9) + at(1.9, 10, 20)", 18 + 10),
        ("d6 * 2 + 1", 13),
        ("x * 1.5", 10),
        ("1.5 * x * 2", 21),
        ("x * -1.5", -11),
        ("x / 1.5", 4),
        ("x / 0.25", 28),
        ("7.5 / 2.5", 3),
        ("100 * 1.15", 115),
        ("x * (1 + 0.5)", 10),
        ("x * 1.5 + x * 1.5", 21),
        ("100 * (1 + 0.01 * x)", 107),
        ("0.5 * 0.5 * 100 + 10 * (1.5 * if(x > 0, 1.5, 1))", 25 + 22),
        ("x * if(x > 9, 1, 2.25) + x * max(0.5, 1)", 15 + 7),
        ("mod(x, 3) + mod(-x, 3) * 10 + mod(x, 0)", 21),
        ("mod(x, -3)", -2),
        ("pow(x, 2) + pow(x, 0) + pow(2, -1)", 50),
        ("pow(-1, 2000000001)", -1),
        ("pow(x, 100)", i64::MAX),
        ("sqrt(48) + sqrt(49) * 10 + sqrt(-4)", 76),
        ("at(0, 1, 2) + at(2, 10, 20, 30) + at(x, 100, 200)", 221),
        ("max(1, dex - target.defense) + min(4, 2, 3) + abs(-3)", 6),
        ("if(dex > 5, 1, 2) + if(not dex > 5, 10, 20)", 21),
        ("2000000000 * 2000000000 * 2000000000", i64::MAX),
        ("(0 - 2000000000 * 2000000000 * 2000000000 - 9) / -1", i64::MAX),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn comparisons_see_the_unrounded_values() {
    for text in ["x / 2 > 3", "x / 10 < 0.75", "0.1 + 0.2 == 0.3", "1 / 3 != 0.3333", "x // 2 == 3"]
    {
        assert_eq!(parse_condition(text).unwrap().evaluate(&mut Highest), Number::ONE, "{text}");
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
        assert_eq!(parse_condition(text).unwrap().evaluate(&mut Highest).floor(), holds, "{text}");
    }
}

#[test]
fn names_keep_whose_they_are() {
    let team = Name::Team { join: Operator::Max, team: "the party".into(), stat: "luck".into() };
    assert_eq!(parse_number("max('the party'.luck)"), Ok(Formula::Name(team)));
    let has = Name::Has(Role::Target, "poison".into(), None);
    assert_eq!(parse_condition("target.has(\"poison\")"), Ok(Formula::Name(has)));
    let stat = Name::Stat(Role::Actor, "d6_bonus".into());
    assert_eq!(parse_number("d6_bonus"), Ok(Formula::Name(stat)));
}

#[test]
fn limits_hold_at_their_edge() {
    assert_eq!(value("1000d1000000"), 1_000_000_000);
    assert_eq!(parse_number("1001d6"), Err(NotationError::TooManyDice));
    assert_eq!(parse_number("600d6 + 401d4"), Err(NotationError::TooManyDice));
    assert_eq!(parse_number("d1000001"), Err(NotationError::Sides));
    assert_eq!(parse_number("d0"), Err(NotationError::Sides));
    let nested = |levels| format!("{}1{}", "(".repeat(levels), ")".repeat(levels));
    assert_eq!(value(&nested(64)), 1);
    assert_eq!(parse_number(&nested(65)), Err(NotationError::TooDeep));
    assert_eq!(parse_number(&nested(100_000)), Err(NotationError::TooDeep));
    assert_eq!(parse_number(&"-".repeat(5000)), Err(NotationError::TooDeep));
    assert_eq!(value(&vec!["x"; 4000].join("+")), 28_000);
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("", "it is empty"),
        ("2d6 +", "expected a number, dice or a name at the end"),
        ("(1 + 2", "expected a closing )"),
        ("2d6 fire", "expected an operator such as + or * before \"fire\""),
        ("floor(x, 1)", "one number in the brackets"),
        ("d1!", "explodes if"),
        ("2d6r6", "below its highest"),
        ("2d6dl2", "keep from 1 to 2"),
        ("dice(2)", "write dice(number, sides)"),
        ("dice(1001, x)", "more dice than"),
        ("at(x)", "write at(place"),
        ("2(d6 + 1)", "a product with *"),
        ("log(4)", "no function \"log\""),
        ("1 < 2", "this is a condition"),
        ("2d6kh3", "keep from 1 to 2"),
        ("99999999999", "past the limit"),
        ("2 ^ 3", "'^' has no meaning"),
    ] {
        let error = parse_number(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_condition_that_is_decided_reads_no_more_names_but_throws_all_its_dice() {
    /// Counts the names that are read and the dice that are thrown. Each comes to 7.
    struct Counting([u32; 2]);

    impl Scope<Name> for Counting {
        fn read(&mut self, _: &Name) -> Number {
            self.0[0] += 1;
            7.into()
        }
        fn roll(&mut self, _: Dice, _: RollId) -> i64 {
            self.0[1] += 1;
            7
        }
    }

    for (text, holds, counts) in [
        ("a < 5 and b > 5", 0, [1, 0]),
        ("a > 5 or b > 5", 1, [1, 0]),
        ("a < 5 and b > 5 or c > 5", 1, [2, 0]),
        ("a < 5 and d8 > 5", 0, [1, 1]),
        ("a > 5 or d8 > 7", 1, [1, 1]),
        ("1 > 0 and a > 5 and 2 > 1", 1, [1, 0]),
        ("0 > 0 or a < 5 or 1 > 2", 0, [1, 0]),
    ] {
        let mut scope = Counting([0; 2]);
        assert_eq!(
            (parse_condition(text).unwrap().evaluate(&mut scope).floor(), scope.0),
            (holds, counts),
            "{text}"
        );
    }
}
