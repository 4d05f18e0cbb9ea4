//! A terminal simulator for turn-based RPG combat. docs/architecture.md lists the modules in the
//! order of their layers, and each imports only those after it.

mod analysis;
mod battle;
mod camp;
mod cli;
mod combatant;
mod dice;
mod dnd5e;
mod effects;
mod event;
mod files;
mod import;
mod optimize;
mod parse;
mod play;
mod record;
mod scenario;
mod terms;
#[cfg(test)]
mod testing;
mod turn_order;
mod ui;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) if ui::interrupt::requested() => ExitCode::from(130),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<ui::output::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            ui::output::notice(&format!("error: {error:#}"));
            ExitCode::from(if error.is::<cli::WrongUsage>() { 2 } else { 1 })
        }
    }
}
