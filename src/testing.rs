//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(42), failure_persistence: None, ..Config::default() }
}
