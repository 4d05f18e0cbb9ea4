//! The rules of tic-tac-toe. Cells are numbered 0 to 8, row by row, and X moves first.

use crate::dice::Chance;

const WINNING_LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Mark {
    X,
    O,
}

#[derive(Clone, Copy, Default)]
pub struct Board(pub [Option<Mark>; 9]);

impl Board {
    pub fn free_cells(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |cell| self.0[*cell].is_none())
    }

    pub fn to_move(self) -> Mark {
        if self.free_cells().count() % 2 == 1 { Mark::X } else { Mark::O }
    }

    pub fn winner(self) -> Option<Mark> {
        WINNING_LINES.iter().find_map(|line| {
            self.0[line[0]].filter(|mark| line.iter().all(|cell| self.0[*cell] == Some(*mark)))
        })
    }

    pub fn is_over(self) -> bool {
        self.winner().is_some() || self.free_cells().next().is_none()
    }

    /// The board after the next player marks `cell`, or `None` if it is taken or does not exist.
    pub fn with_move(mut self, cell: usize) -> Option<Self> {
        let mark = self.to_move();
        self.0.get_mut(cell)?.replace(mark).is_none().then_some(self)
    }

    /// The negamax score for the player who just moved: positive is a win, and a faster win scores
    /// higher. The search is cut off once a reply holds the score to `floor`.
    fn score(self, floor: i8) -> i8 {
        if self.is_over() {
            return if self.winner().is_some() { 1 + self.free_cells().count() as i8 } else { 0 };
        }
        let mut reply = -10;
        for next in self.free_cells().filter_map(|cell| self.with_move(cell)) {
            reply = reply.max(next.score(reply));
            if -reply <= floor {
                break;
            }
        }
        -reply
    }

    pub fn best_moves(self) -> Vec<usize> {
        let score = |cell| Some((cell, self.with_move(cell)?.score(-10)));
        let scored: Vec<_> = self.free_cells().filter_map(score).collect();
        let best = scored.iter().map(|(_, score)| *score).max();
        scored.into_iter().filter(|(_, score)| Some(*score) == best).map(|(cell, _)| cell).collect()
    }

    /// The easy computer moves at random.
    pub fn computer_move(self, easy: bool, chance: &mut impl Chance) -> usize {
        let cells = if easy { self.free_cells().collect() } else { self.best_moves() };
        cells[chance.pick(cells.len() as u32) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries every human move against every best move of the computer. Returns the number of games.
    fn walk(board: Board, computer: Mark) -> u32 {
        if board.is_over() {
            assert!(board.winner().is_none_or(|winner| winner == computer));
            return 1;
        }
        let is_computer = board.to_move() == computer;
        let cells = if is_computer { board.best_moves() } else { board.free_cells().collect() };
        cells.into_iter().map(|cell| walk(board.with_move(cell).unwrap(), computer)).sum()
    }

    #[test]
    fn the_computer_loses_no_game() {
        assert!(walk(Board::default(), Mark::X) > 1_000 && walk(Board::default(), Mark::O) > 1_000);
    }

    #[test]
    fn it_takes_a_win_and_a_cell_is_taken_once() {
        let board = [0, 3, 1, 4].into_iter().try_fold(Board::default(), Board::with_move).unwrap();
        assert_eq!(board.best_moves(), [2]);
        assert!(board.with_move(0).is_none() && board.with_move(9).is_none());
    }
}
