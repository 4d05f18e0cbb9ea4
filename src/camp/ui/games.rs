//! Plays blackjack and tic-tac-toe on the console.

use anyhow::Result;

use super::CampUi;
use crate::camp::blackjack::{Card, Round, RoundResult, total};
use crate::camp::tictactoe::{Board, Mark};
use crate::terms::word;
use crate::ui::messages::tr;
use crate::ui::text::Style;

fn format_cards(hand: &[Card]) -> String {
    let card = |card: &Card| {
        let style = if "♥♦".contains(card.suit) { Style::Bad } else { Style::Plain };
        style.paint(format!("{}{}", card.rank, card.suit))
    };
    hand.iter().map(card).collect::<Vec<_>>().join(" ")
}

fn format_board(board: Board) -> Vec<String> {
    let cell = |index: usize| match board.0[index] {
        Some(mark) => Style::for_team(mark as usize).paint(word(mark)),
        None => Style::Dim.paint((index + 1).to_string()),
    };
    let row =
        |first: usize| format!(" {} │ {} │ {}", cell(first), cell(first + 1), cell(first + 2));
    let rule = || "───┼───┼───".to_owned();
    vec![String::new(), row(0), rule(), row(3), rule(), row(6)]
}

impl CampUi<'_> {
    pub fn blackjack(&mut self) -> Result<()> {
        self.print_title("blackjack")?;
        let messages = self.messages;
        let hand =
            |id, hand: &[Card]| tr!(messages, id, cards = format_cards(hand), total = total(hand));
        let (mut won, mut lost, mut pushed) = (0, 0, 0);
        loop {
            let mut round = Round::deal(&mut self.chance);
            let face_up = tr!(messages, "dealer-shows", cards = format_cards(&round.dealer[..1]));
            self.out.lines([String::new(), face_up, hand("your-hand", &round.player)])?;
            while round.can_hit() {
                match self.ask_yes_no("ask-hit", &["hit", "еще", "ещё"], &["stand", "стоп"])?
                {
                    Some(true) => round.hit(&mut self.chance),
                    Some(false) => break,
                    None => return Ok(()),
                }
                self.out.line(&hand("your-hand", &round.player))?;
            }
            let outcome = round.stand(&mut self.chance);
            match outcome {
                RoundResult::Won | RoundResult::DealerBust => won += 1,
                RoundResult::Lost | RoundResult::Bust => lost += 1,
                RoundResult::Push => pushed += 1,
            }
            self.out.lines([
                hand("dealer-hand", &round.dealer),
                Style::Bold.paint(tr!(messages, &format!("blackjack-{}", word(outcome)))),
                tr!(messages, "blackjack-tally", won = won, lost = lost, pushed = pushed),
            ])?;
            if !self.ask_play_again()? {
                return Ok(());
            }
        }
    }

    /// `computer` is the mark that the computer plays, or `None` if two people play.
    pub fn tictactoe(&mut self, computer: Option<Mark>, easy: bool) -> Result<()> {
        self.print_title("tictactoe")?;
        let messages = self.messages;
        loop {
            let mut board = Board::default();
            while !board.is_over() {
                board = if computer == Some(board.to_move()) {
                    let cell = board.computer_move(easy, &mut self.chance);
                    self.out.line(&tr!(messages, "computer-takes", cell = cell + 1))?;
                    board.with_move(cell).unwrap_or(board)
                } else {
                    self.out.lines(format_board(board))?;
                    let moved = |answer: &str| {
                        board.with_move(answer.parse::<usize>().ok()?.checked_sub(1)?)
                    };
                    let question = tr!(messages, "ask-cell", mark = word(board.to_move()));
                    let Some(next) = self.ask(&question, moved)? else { return Ok(()) };
                    next
                };
            }
            self.out.lines(format_board(board))?;
            self.out.line(&Style::Bold.paint(match board.winner() {
                Some(mark) => tr!(messages, "mark-wins", mark = word(mark)),
                None => tr!(messages, "nobody-wins"),
            }))?;
            if !self.ask_play_again()? {
                return Ok(());
            }
        }
    }
}
