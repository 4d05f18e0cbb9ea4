//! The gnome sort.

use std::cmp::Ordering;

use crate::event::SortStep;

/// Sorts stably. The gnome steps on past a pair that is in order, and back after a swap.
///
/// Linear when one item is out of place, quadratic at worst.
pub fn gnome_sort<T>(
    items: &mut [T],
    mut compare: impl FnMut(&T, &T) -> Ordering,
    mut trace: Option<&mut dyn FnMut(SortStep)>,
) {
    let mut at = 1;
    while at < items.len() {
        let swapped = compare(&items[at - 1], &items[at]) == Ordering::Greater;
        if let Some(trace) = &mut trace {
            trace(SortStep { at: at as u32, swapped });
        }
        if swapped {
            items.swap(at - 1, at);
        }
        at = if swapped && at > 1 { at - 1 } else { at + 1 };
    }
}
