//! Any text is read as an action, a trait and a Multiattack; what is read keeps to the limits.
#![no_main]

#[path = "../../src"]
mod program {
    pub mod battle;
    pub mod combatant;
    pub mod dice;
    pub mod effects;
    pub mod event;
    pub mod scenario;
    pub mod terms;
    pub mod turn_order;
}
use program::*;

#[path = "../../src/files/bestiary/multiattack.rs"]
mod multiattack;
#[path = "../../src/files/bestiary/prose.rs"]
mod prose;

use multiattack::Weapon;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let reading = prose::read(text);
    assert!((1..=10).contains(&reading.targets));
    assert!(reading.damage.len() <= 8);
    assert!(reading.save.is_none_or(|save| save.ability < prose::ABILITIES.len()));
    let _ = prose::regeneration(text);

    let weapons = [
        Weapon { name: "Bite", is_melee: true, mean: 7.0 },
        Weapon { name: "Long Bow (Day Only)", is_melee: false, mean: 5.0 },
        Weapon { name: text.lines().last().unwrap_or_default(), is_melee: true, mean: 3.0 },
    ];
    for weapons in [&weapons[..], &[]] {
        let Some((routine, _)) = multiattack::read(text, weapons, text) else { continue };
        assert!(routine.len() <= 20);
        for (weapon, count) in routine {
            assert!(weapon < weapons.len());
            assert!(dice::notation::read_number(&count).is_ok(), "{count}");
        }
    }
});
