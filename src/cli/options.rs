//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;

use crate::dice::Seed;
use crate::dice::cards::ThreeCards;

use crate::ui::messages::{Messages, say};

#[derive(Args, Default)]
pub struct Seeding {
    /// The same seed gives the same result [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Take the seed from three drawn cards, like 7,10,6 or A,Q,K
    #[arg(long, value_name = "X,Y,Z", conflicts_with = "seed")]
    seed_cards: Option<ThreeCards>,
}

impl Seeding {
    /// A seed that we pick is short enough to type again.
    pub fn seed(&self) -> Seed {
        self.given().unwrap_or_else(|| Seed(rand::random::<u32>().into()))
    }

    pub fn given(&self) -> Option<Seed> {
        self.seed.map(Seed).or(self.seed_cards.map(ThreeCards::seed))
    }

    /// How the cards became the seed, if they did.
    pub fn explanation(&self, messages: &Messages) -> Option<String> {
        let cards = self.seed_cards?;
        let names = cards.0.map(|rank| rank.to_string()).join(", ");
        Some(say!(messages, "cards", cards = names, fraction = format!("{:.6}", cards.fraction())))
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Saving")]
pub struct Saving {
    /// Write the save here
    #[arg(long, value_name = "PATH")]
    pub save: Option<PathBuf>,
    /// Write no save
    #[arg(long, conflicts_with = "save")]
    pub no_save: bool,
    /// Replace even a file that is no save, or a battle played by hand
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
}
