use proptest::prelude::*;

use super::gnome_sort;
use crate::event::SortStep;

fn traced(items: &mut [(i8, usize)]) -> Vec<SortStep> {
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
