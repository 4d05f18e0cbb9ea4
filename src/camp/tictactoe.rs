//! The rules of tic-tac-toe. Cells are numbered 0 to 8, row by row, and X moves first.

use crate::dice::Chance;

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Mark {
    X,
    O,
}

#[derive(Clone, Copy, Default)]
pub struct Board(pub [Option<Mark>; 9]);

impl Board {
    pub fn free(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |cell| self.0[*cell].is_none())
    }

    pub fn to_move(self) -> Mark {
        if self.free().count() % 2 == 1 { Mark::X } else { Mark::O }
    }

    pub fn winner(self) -> Option<Mark> {
        LINES.iter().find_map(|line| {
            self.0[line[0]].filter(|mark| line.iter().all(|cell| self.0[*cell] == Some(*mark)))
        })
    }

    pub fn is_over(self) -> bool {
        self.winner().is_some() || self.free().next().is_none()
    }

    /// The board after the next player marks `cell`, or `None` if it is taken or does not exist.
    pub fn with(mut self, cell: usize) -> Option<Self> {
        let mark = self.to_move();
        self.0.get_mut(cell)?.replace(mark).is_none().then_some(self)
    }

    /// The negamax score for the player who just moved: positive is a win, and a faster win scores
    /// higher. The search is cut off once a reply holds the score to `floor`.
    fn worth(self, floor: i8) -> i8 {
        if self.is_over() {
            return if self.winner().is_some() { 1 + self.free().count() as i8 } else { 0 };
        }
        let mut reply = -10;
        for next in self.free().filter_map(|cell| self.with(cell)) {
            reply = reply.max(next.worth(reply));
            if -reply <= floor {
                break;
            }
        }
        -reply
    }

    pub fn best_moves(self) -> Vec<usize> {
        let rated: Vec<_> =
            self.free().filter_map(|cell| Some((cell, self.with(cell)?.worth(-10)))).collect();
        let best = rated.iter().map(|(_, worth)| *worth).max();
        rated.into_iter().filter(|(_, worth)| Some(*worth) == best).map(|(cell, _)| cell).collect()
    }

    /// The easy computer moves at random.
    pub fn computer_move(self, easy: bool, chance: &mut impl Chance) -> usize {
        let cells = if easy { self.free().collect() } else { self.best_moves() };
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
        let cells =
            if board.to_move() == computer { board.best_moves() } else { board.free().collect() };
        cells.into_iter().map(|cell| walk(board.with(cell).unwrap(), computer)).sum()
    }

    #[test]
    fn the_computer_loses_no_game() {
        assert!(walk(Board::default(), Mark::X) > 1_000 && walk(Board::default(), Mark::O) > 1_000);
    }

    #[test]
    fn it_takes_a_win_and_a_cell_is_taken_once() {
        let board = [0, 3, 1, 4].into_iter().try_fold(Board::default(), Board::with).unwrap();
        assert_eq!(board.best_moves(), [2]);
        assert!(board.with(0).is_none() && board.with(9).is_none());
    }
}
