//! The command line. A command only wires its flags to the other modules.

mod autoplay;
mod bestiary;
mod camp;
mod check;
mod expectation;
mod game;
mod import;
mod library;
mod load;
mod new;
mod odds;
mod options;
mod play;
mod reference;
mod simulate;
mod solve;
mod sort;
mod source;
mod styles;
mod suggest;
mod survey;
mod tune;
mod variants;
mod watch;
mod weigh;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

pub use crate::files::load::WrongUsage;
use crate::ui::messages::{Language, Messages};
use crate::ui::output::Colour;

/// A terminal simulator for turn-based RPG combat
#[derive(Parser)]
#[command(version, arg_required_else_help = true, max_term_width = 100)]
#[command(after_help = "Example:
  turnorder simulate --turns 10 --seed 42
  turnorder load saves/battle.json --animate-sort")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    display: DisplayFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Display")]
struct DisplayFlags {
    /// Show every gnome sort step by step
    #[arg(long, global = true)]
    animate_sort: bool,
    /// Language [default: that of your locale]
    #[arg(long, global = true, ignore_case = true)]
    lang: Option<Language>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: Colour,
}

#[derive(Subcommand)]
enum Command {
    Simulate(simulate::Simulate),
    Load(load::Load),
    Play(play::Play),
    Watch(watch::Watch),
    Odds(odds::Odds),
    Weigh(weigh::Weigh),
    Suggest(suggest::Suggest),
    Solve(solve::Solve),
    Tune(tune::Tune),
    Survey(survey::Survey),
    Check(check::Check),
    New(new::New),
    Library(library::Library),
    Bestiary(bestiary::Bestiary),
    Import(import::Import),
    Sort(sort::Sort),
    Camp(camp::Camp),
    Schema(reference::Schema),
    Completions(reference::Completions),
    Man(reference::Man),
}

/// The global options, which every command receives.
struct Globals {
    messages: Messages,
    animate_sort: bool,
}

pub fn run() -> Result<()> {
    let Cli { command, display } = Cli::parse();
    display.color.apply();
    let messages = Messages::new(display.lang.unwrap_or_else(Language::from_locale));
    let globals = Globals { messages, animate_sort: display.animate_sort };
    match command.unwrap_or_else(|| Command::Simulate(Default::default())) {
        Command::Simulate(command) => command.run(&globals),
        Command::Load(command) => command.run(&globals),
        Command::Play(command) => command.run(&globals),
        Command::Watch(command) => command.run(&globals),
        Command::Odds(command) => command.run(&globals),
        Command::Weigh(command) => command.run(&globals),
        Command::Suggest(command) => command.run(&globals),
        Command::Solve(command) => command.run(&globals),
        Command::Tune(command) => command.run(&globals),
        Command::Survey(command) => command.run(&globals),
        Command::Check(command) => command.run(&globals),
        Command::New(command) => command.run(&globals),
        Command::Library(command) => command.run(&globals),
        Command::Bestiary(command) => command.run(&globals),
        Command::Import(command) => command.run(&globals),
        Command::Sort(command) => command.run(&globals),
        Command::Camp(command) => command.run(&globals),
        Command::Completions(command) => command.run(Cli::command()),
        Command::Man(command) => command.run(Cli::command()),
        Command::Schema(command) => command.run(),
    }
}
