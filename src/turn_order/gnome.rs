//! The gnome sort.

use std::cmp::Ordering;

use crate::event::Step;

/// Sorts stably. The gnome steps on past a pair that is in order, and back after a swap.
///
/// Linear when one item is out of place, quadratic at worst.
#[inline]
pub fn gnome_sort<T>(
    items: &mut [T],
    mut compare: impl FnMut(&T, &T) -> Ordering,
    mut trace: Option<&mut dyn FnMut(Step)>,
) {
    let mut at = 1;
    while at < items.len() {
        let swapped = compare(&items[at - 1], &items[at]) == Ordering::Greater;
        if let Some(trace) = &mut trace {
            trace(Step { at: at as u32, swapped });
        }
        if swapped {
            items.swap(at - 1, at);
        }
        at = if swapped && at > 1 { at - 1 } else { at + 1 };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn traced(items: &mut [(i8, usize)]) -> Vec<Step> {
        let mut steps = Vec::new();
        gnome_sort(items, |a, b| a.0.cmp(&b.0), Some(&mut |step| steps.push(step)));
        steps
    }

    #[test]
    fn moving_one_item_is_linear() {
        for (from, key) in [(0, 120), (99, -1)] {
            let mut items: Vec<_> = (0..100).map(|key| (key, 0)).collect();
            items[from].0 = key;
            assert!(traced(&mut items).len() <= 3 * 100);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases(256))]

        #[test]
        fn agrees_with_the_standard_stable_sort_and_its_trace_replays(
            keys in prop::collection::vec(-5i8..5, 0..40),
        ) {
            let start: Vec<_> = keys.into_iter().zip(0..).collect();
            let (mut ours, mut standard, mut replayed) = (start.clone(), start.clone(), start);
            standard.sort_by_key(|item| item.0);
            for step in traced(&mut ours).iter().filter(|step| step.swapped) {
                replayed.swap(step.at as usize - 1, step.at as usize);
            }
            prop_assert_eq!(&ours, &standard);
            prop_assert_eq!(&replayed, &standard);
        }
    }
}
