//! Parses any text as a formula. One that parses must keep to the limits, and must evaluate.
#![no_main]

#[path = "../../src/dice/mod.rs"]
mod dice;

use dice::formula::{Formula, Scope, Throw};
use dice::notation::{MOST_DECIMALS, Name, read_condition, read_decimal, read_number};
use dice::{BonusDice, Dice, MOST_DICE, MOST_SIDES};

/// Gives every name the same value, and every die its highest face.
struct FixedScope(i32);

impl Scope<Name> for FixedScope {
    fn read(&mut self, _: &Name) -> i64 {
        self.0.into()
    }

    fn throw(&mut self, dice: Dice, _: Throw) -> i64 {
        assert!((dice.lowest()..=dice.highest()).contains(&dice.middle()));
        dice.highest()
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<BonusDice>();
    let Ok(formula) = read_decimal(text, MOST_DECIMALS).or_else(|_| read_condition(text)) else { return };
    let mut count = 0;
    formula.any(&mut |leaf| {
        if let Formula::Roll(dice, ..) = leaf {
            assert!((1..=MOST_SIDES).contains(&dice.sides));
            assert_eq!(read_number(&dice.to_string()), Ok(Formula::Roll(*dice, Throw::default(), 0)));
            count += dice.count;
        }
        false
    });
    assert!(count <= MOST_DICE);
    for value in [i32::MIN, -1, 0, i32::MAX] {
        // Folding names that are known must not change the result.
        let known = &mut |_: &Name| Ok::<Formula<Name>, ()>(Formula::Number(value.into()));
        let folded = formula.resolve(&mut Throw::default(), known).unwrap();
        let scope = &mut FixedScope(value);
        assert_eq!(folded.value(scope), formula.value(scope));
    }
});
