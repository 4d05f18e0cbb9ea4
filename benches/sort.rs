//! The gnome sort against the standard stable sort: `cargo bench`.

use std::hint::black_box;
use std::time::Instant;

#[path = "../src/turn_order/gnome.rs"]
mod gnome;

mod event {
    #[allow(dead_code)]
    pub struct SortStep {
        pub at: u32,
        pub swapped: bool,
    }
}

/// A fixed scramble, so that both sorts and every run get the same work.
fn scrambled(number: usize, below: usize) -> usize {
    ((number as u64 + 1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        >> 33) as usize
        % below
}

/// Nanoseconds for one sort after `changes` initiatives have changed; the best of five tries.
fn time(size: usize, changes: usize, sort: impl Fn(&mut [u16], &[i32])) -> f64 {
    let rounds = 2_000_000 / size / changes;
    let tries = (0..5).map(|_| {
        let mut initiative: Vec<_> = (0..size).map(|at| scrambled(at, 1_000) as i32).collect();
        let mut order: Vec<_> = (0..size as u16).collect();
        sort(&mut order, &initiative);
        let start = Instant::now();
        for round in 0..rounds {
            for change in (round * changes..).take(changes) {
                initiative[scrambled(change, size)] = scrambled(change + (1 << 30), 1_000) as i32;
            }
            sort(black_box(&mut order), &initiative);
        }
        start.elapsed().as_secs_f64() * 1e9 / rounds as f64
    });
    tries.fold(f64::INFINITY, f64::min)
}

fn main() {
    println!("combatants  changed     gnome ns  standard ns");
    for (size, changes) in [(7, 1), (70, 1), (700, 1), (7, 7), (70, 70), (700, 700)] {
        let descending =
            |of: &[i32], a: &u16, b: &u16| of[usize::from(*b)].cmp(&of[usize::from(*a)]);
        let gnome = time(size, changes, |order, of| {
            gnome::gnome_sort(order, |a, b| descending(of, a, b), None)
        });
        let standard = time(size, changes, |order, of| order.sort_by(|a, b| descending(of, a, b)));
        println!("{size:10} {changes:8} {gnome:12.0} {standard:12.0}");
    }
}
