//! Steps forwards and backwards through the frames of a sort.

use crate::event::SortStep;
use crate::ui::messages::Messages;

#[derive(Clone)]
pub struct Row {
    pub label: String,
    pub value: f64,
}

/// A recorded sort, ready to be animated.
pub struct SortTrace<'a> {
    pub messages: &'a Messages,
    /// In their order before the sort.
    pub rows: Vec<Row>,
    pub steps: &'a [SortStep],
}

/// What the gnome is doing, within one step of the trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Compare,
    Swap,
    /// Halfway to the next row.
    Walk,
    Done,
}

#[derive(Clone)]
pub struct Playback<'a> {
    steps: &'a [SortStep],
    /// The index of the current step.
    step: usize,
    pub stage: Stage,
    /// For each row, its index before the sort.
    pub order: Vec<usize>,
    pub swaps: usize,
}

impl<'a> Playback<'a> {
    /// `steps` must not be empty.
    pub fn new(rows: usize, steps: &'a [SortStep]) -> Self {
        Self { steps, step: 0, stage: Stage::Compare, order: (0..rows).collect(), swaps: 0 }
    }

    /// The sum of `frame_length` over all frames.
    pub fn total_length(&self) -> f64 {
        self.steps.iter().map(|step| if step.swapped { 2.5 } else { 1.5 }).sum::<f64>() + 1.0
    }

    /// In units of the time that one comparison is shown.
    pub fn frame_length(&self) -> f64 {
        if self.stage == Stage::Walk { 0.5 } else { 1.0 }
    }

    /// The lower of the two rows being compared.
    pub fn position(&self) -> usize {
        self.steps[self.step].at as usize
    }

    pub fn is_out_of_order(&self) -> bool {
        self.steps[self.step].swapped
    }

    pub fn comparisons(&self) -> usize {
        self.step + 1
    }

    pub fn walks_back(&self) -> bool {
        self.steps.get(self.step + 1).is_some_and(|next| (next.at as usize) < self.position())
    }

    /// A test for whether a row is known to be sorted. That is every row that the gnome has passed,
    /// except the one that it is carrying up.
    pub fn sorted_rows(&self) -> impl Fn(usize) -> bool + use<> {
        let so_far = &self.steps[..=self.step];
        let farthest = so_far.iter().map(|step| step.at as usize).max().unwrap_or(0);
        let is_new = |index: &usize| self.steps[*index].at as usize == farthest;
        let since = &so_far[(0..so_far.len()).find(is_new).unwrap_or(0)..];
        // A row is carried for as long as each comparison ends in a swap.
        let was_carried = since[..since.len() - 1].iter().all(|step| step.swapped && step.at > 1);
        let carried = match self.stage {
            Stage::Compare if was_carried => Some(self.position()),
            Stage::Swap | Stage::Walk if self.walks_back() => Some(self.position() - 1),
            _ => None,
        };
        move |row| row <= farthest && Some(row) != carried
    }

    fn swap(&mut self) {
        let index = self.position();
        self.order.swap(index - 1, index);
    }

    /// Moves to the next frame. Returns `false` if there is none.
    pub fn advance(&mut self) -> bool {
        self.stage = match self.stage {
            Stage::Compare if self.is_out_of_order() => {
                self.swap();
                self.swaps += 1;
                Stage::Swap
            }
            Stage::Compare | Stage::Swap => Stage::Walk,
            Stage::Walk if self.step + 1 == self.steps.len() => Stage::Done,
            Stage::Walk => {
                self.step += 1;
                Stage::Compare
            }
            Stage::Done => return false,
        };
        true
    }

    pub fn step_back(&mut self) {
        self.stage = match self.stage {
            Stage::Compare if self.step == 0 => Stage::Compare,
            Stage::Compare => {
                self.step -= 1;
                Stage::Walk
            }
            Stage::Swap => {
                self.swap();
                self.swaps -= 1;
                Stage::Compare
            }
            Stage::Walk if self.is_out_of_order() => Stage::Swap,
            Stage::Walk => Stage::Compare,
            Stage::Done => Stage::Walk,
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::turn_order::gnome_sort;

    proptest! {
        #![proptest_config(crate::testing::seeded_cases(100))]

        #[test]
        fn marked_rows_are_sorted_and_stepping_back_retraces_the_frames(values in prop::collection::vec(0..9, 2..9)) {
            let (mut sorted, mut steps) = (values.clone(), Vec::new());
            gnome_sort(&mut sorted, i32::cmp, Some(&mut |step| steps.push(step)));
            let (mut playback, mut frames) = (Playback::new(values.len(), &steps), Vec::new());
            let marked = |playback: &Playback| {
                let rows = (0..values.len()).filter(|row| playback.sorted_rows()(*row));
                Vec::from_iter(rows.map(|row| values[playback.order[row]]))
            };
            while playback.stage != Stage::Done {
                prop_assert!(marked(&playback).is_sorted());
                frames.push((playback.stage, playback.order.clone(), playback.swaps));
                playback.advance();
            }
            prop_assert_eq!(marked(&playback), sorted);
            for frame in frames.into_iter().rev() {
                playback.step_back();
                prop_assert_eq!((playback.stage, playback.order.clone(), playback.swaps), frame);
            }
        }
    }
}
