//! Blackjack and tic-tac-toe.

use anyhow::Result;

use super::Campfire;
use crate::camp::blackjack::{Card, Round, Verdict, total};
use crate::camp::tictactoe::{Board, Mark};
use crate::terms::word;
use crate::ui::messages::say;
use crate::ui::text::Tone;

fn cards(hand: &[Card]) -> String {
    let card = |card: &Card| {
        (if "♥♦".contains(card.suit) { Tone::Bad } else { Tone::Plain })
            .on(format!("{}{}", card.rank, card.suit))
    };
    hand.iter().map(card).collect::<Vec<_>>().join(" ")
}

fn grid(board: Board) -> Vec<String> {
    let cell = |at: usize| match board.0[at] {
        Some(mark) => Tone::of_team(mark as usize).on(word(mark)),
        None => Tone::Faint.on((at + 1).to_string()),
    };
    let row =
        |first: usize| format!(" {} │ {} │ {}", cell(first), cell(first + 1), cell(first + 2));
    let rule = || "───┼───┼───".to_owned();
    vec![String::new(), row(0), rule(), row(3), rule(), row(6)]
}

impl Campfire<'_> {
    pub fn blackjack(&mut self) -> Result<()> {
        self.head("blackjack")?;
        let (messages, mut tally) = (self.messages, [0u32; 3]);
        loop {
            let mut round = Round::deal(&mut self.chance);
            self.out.lines([
                String::new(),
                say!(messages, "dealer-shows", cards = cards(&round.dealer[..1])),
            ])?;
            loop {
                self.out.line(&say!(
                    messages,
                    "your-hand",
                    cards = cards(&round.player),
                    total = total(&round.player)
                ))?;
                match if round.may_hit() {
                    self.either("ask-hit", &["hit", "еще", "ещё"], &["stand", "стоп"])?
                } else {
                    Some(false)
                } {
                    Some(true) => round.hit(&mut self.chance),
                    Some(false) => break,
                    None => return Ok(()),
                }
            }
            let verdict = round.stand(&mut self.chance);
            tally[match verdict {
                Verdict::Won | Verdict::DealerBust => 0,
                Verdict::Lost | Verdict::Bust => 1,
                Verdict::Push => 2,
            }] += 1;
            self.out.lines([
                say!(
                    messages,
                    "dealer-hand",
                    cards = cards(&round.dealer),
                    total = total(&round.dealer)
                ),
                Tone::Strong.on(say!(messages, &format!("blackjack-{}", word(verdict)))),
                say!(
                    messages,
                    "blackjack-tally",
                    won = tally[0],
                    lost = tally[1],
                    pushed = tally[2]
                ),
            ])?;
            if !self.again()? {
                return Ok(());
            }
        }
    }

    /// `computer` is its mark, unless two people play.
    pub fn tictactoe(&mut self, computer: Option<Mark>, easy: bool) -> Result<()> {
        self.head("tictactoe")?;
        let messages = self.messages;
        loop {
            let mut board = Board::default();
            while !board.is_over() {
                board = if computer == Some(board.to_move()) {
                    let cell = board.computer_move(easy, &mut self.chance);
                    self.out.line(&say!(messages, "computer-takes", cell = cell + 1))?;
                    board.with(cell).unwrap_or(board)
                } else {
                    self.out.lines(grid(board))?;
                    let moved =
                        |answer: &str| board.with(answer.parse::<usize>().ok()?.checked_sub(1)?);
                    let Some(next) =
                        self.ask(&say!(messages, "ask-cell", mark = word(board.to_move())), moved)?
                    else {
                        return Ok(());
                    };
                    next
                };
            }
            self.out.lines(grid(board))?;
            self.out.line(&Tone::Strong.on(board.winner().map_or_else(
                || say!(messages, "nobody-wins"),
                |mark| say!(messages, "mark-wins", mark = word(mark)),
            )))?;
            if !self.again()? {
                return Ok(());
            }
        }
    }
}
