//! The `camp` command.

use anyhow::Result;
use clap::{Args, Subcommand, value_parser};

use super::Globals;
use super::options::Seeding;
use crate::camp::family::Person;
use crate::camp::household::Rates;
use crate::camp::tictactoe::Mark;
use crate::camp::ui::CampUi;

/// Pastimes between battles
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder camp blackjack")]
pub struct Camp {
    #[command(subcommand)]
    game: Option<Game>,
    #[command(flatten)]
    seeding: Seeding,
}

#[derive(Subcommand)]
enum Game {
    /// Twenty-one against the dealer
    #[command(after_help = "Example:\n  turnorder camp blackjack --seed 7")]
    Blackjack,
    /// Against the computer, or each other
    #[command(after_help = "Example:\n  turnorder camp tictactoe --easy")]
    Tictactoe {
        /// Two people at one keyboard
        #[arg(long, conflicts_with_all = ["easy", "second"])]
        two: bool,
        /// The computer moves at random
        #[arg(long)]
        easy: bool,
        /// The computer begins
        #[arg(long)]
        second: bool,
    },
    /// What two elements make; with none, the whole table
    #[command(after_help = "Example:\n  turnorder camp mix water fire")]
    Mix {
        /// Water, air, fire or earth, in either language
        #[arg(requires = "other")]
        one: Option<String>,
        /// Another of them
        other: Option<String>,
    },
    /// A gardener tends a bed of potatoes
    #[command(after_help = "Example:\n  turnorder camp garden --name Sam --harvests 2")]
    Garden {
        /// The gardener's
        #[arg(long)]
        name: Option<String>,
        /// How many
        #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=1_000))]
        harvests: u32,
    },
    /// A year in a shared house
    #[command(after_help = "Example:\n  turnorder camp household --runs 10000")]
    Household(Household),
    /// A parent calms and feeds the children
    #[command(
        after_help = "Example:\n  turnorder camp family --parent Ada:36 --child Tom:7 --child Eve:3"
    )]
    Family {
        /// A name and an age
        #[arg(long, value_name = "NAME:AGE", value_parser = parse_person)]
        parent: Option<Person>,
        /// At least 16 years younger; repeatable
        #[arg(long = "child", value_name = "NAME:AGE", value_parser = parse_person)]
        children: Vec<Person>,
    },
}

#[derive(Args)]
struct Household {
    /// Live so many years, to see whether one survives better alone or together
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: Option<u32>,
    /// Tell the year of someone who lives alone
    #[arg(long, conflicts_with = "runs")]
    alone: bool,
    /// Food eaten at a meal, for as much satiety
    #[arg(long, value_name = "N", default_value_t = 25)]
    meal: u16,
    /// Satiety that a day's work takes
    #[arg(long, value_name = "N", default_value_t = 15)]
    toil: u16,
    /// Money that a day's work brings
    #[arg(long, value_name = "N", default_value_t = 40)]
    wage: u16,
    /// Money spent at the shop, for as much food
    #[arg(long, value_name = "N", default_value_t = 30)]
    basket: u16,
    /// Satiety that play takes, and so does a day with nothing to eat
    #[arg(long, value_name = "N", default_value_t = 10)]
    play: u16,
}

fn parse_person(text: &str) -> Result<Person, &'static str> {
    let (name, age) = text
        .rsplit_once([':', ',', '='])
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("write it like Ada:36")?;
    Ok(Person {
        name: name.trim().into(),
        age: age.trim().parse().map_err(|_| "an age is a whole number from 0 to 255")?,
    })
}

impl Camp {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let mut camp = CampUi::new(&globals.messages, self.seeding.seed());
        match self.game {
            None => camp.list(),
            Some(Game::Blackjack) => camp.blackjack(),
            Some(Game::Tictactoe { two, easy, second }) => {
                camp.tictactoe((!two).then_some(if second { Mark::X } else { Mark::O }), easy)
            }
            Some(Game::Mix { one: Some(one), other: Some(other) }) => camp.mix([&one, &other]),
            Some(Game::Mix { .. }) => camp.mix_all(),
            Some(Game::Garden { name, harvests }) => camp.garden(name.as_deref(), harvests),
            Some(Game::Family { parent, children }) => camp.family(parent, children),
            Some(Game::Household(flags)) => {
                let [meal, toil, wage, basket, play] =
                    [flags.meal, flags.toil, flags.wage, flags.basket, flags.play].map(i64::from);
                let rates = Rates { meal, toil, wage, basket, play };
                match flags.runs {
                    Some(runs) => camp.household_odds(rates, runs),
                    None => camp.household_year(rates, if flags.alone { 1 } else { 2 }),
                }
            }
        }?;
        camp.out.flush()
    }
}
