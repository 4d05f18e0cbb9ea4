//! The console front end of the pastimes.

mod games;
mod mix;
mod stories;

use anyhow::Result;

use crate::dice::{Seed, SeededRng};
use crate::ui::input::Input;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::Output;
use crate::ui::text::{Style, pad};

pub struct CampUi<'a> {
    messages: &'a Messages,
    pub out: Output,
    seed: Seed,
    chance: SeededRng,
    /// Opened at the first question, so that pastimes without questions never read standard input.
    input: Option<Input>,
}

impl<'a> CampUi<'a> {
    pub fn new(messages: &'a Messages, seed: Seed) -> Self {
        Self { messages, out: Output::new(), seed, chance: SeededRng::new(seed), input: None }
    }

    pub fn list(&mut self) -> Result<()> {
        self.out.line(&tr!(self.messages, "camp-list"))?;
        let games = ["blackjack", "tictactoe", "mix", "garden", "household", "family"];
        self.out.lines(games.map(|game| {
            let summary = tr!(self.messages, &format!("camp-{game}"));
            format!("  {} {summary}", pad(&Style::Bold.paint(game), 10))
        }))
    }

    fn print_title(&mut self, game: &str) -> Result<()> {
        let title = Style::Bold.paint(tr!(self.messages, &format!("title-{game}")));
        self.out.line(&tr!(self.messages, "head", title = title, seed = self.seed.to_string()))
    }

    /// Repeats the question until `parse` accepts the answer. Returns `None` if the player quits.
    fn ask<T>(&mut self, question: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        loop {
            self.out.line(question)?;
            let input = self.input.get_or_insert_with(Input::new);
            let Some(line) = input.read_line(&mut self.out, "> ")? else { return Ok(None) };
            let answer = line.to_lowercase();
            if ["q", "quit", "exit", "выход"].contains(&answer.as_str()) {
                return Ok(None);
            }
            if let Some(answer) = parse(&answer) {
                return Ok(Some(answer));
            }
            self.out.line(&Style::Warning.paint(tr!(self.messages, "ask-again")))?;
        }
    }

    /// Accepts any prefix of the `yes` or `no` words.
    fn ask_yes_no(&mut self, question: &str, yes: &[&str], no: &[&str]) -> Result<Option<bool>> {
        let begins = |words: &[&str], answer: &str| {
            !answer.is_empty() && words.iter().any(|word| word.starts_with(answer))
        };
        self.ask(&tr!(self.messages, question), |answer| {
            begins(yes, answer).then_some(true).or(begins(no, answer).then_some(false))
        })
    }

    fn ask_play_again(&mut self) -> Result<bool> {
        Ok(self.ask_yes_no("ask-play-again", &["yes", "да"], &["no", "нет"])? == Some(true))
    }
}
