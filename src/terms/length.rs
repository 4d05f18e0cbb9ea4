//! Lengths and points. They are whole numbers, so that they are the same on every platform.

use std::ops::{Add, Sub};

use crate::dice::Number;
use crate::dice::formula::saturate;

/// In thousandths of the scenario's own unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length(pub i64);

impl Length {
    pub const UNIT: i64 = 1_000;
    pub const ZERO: Self = Self(0);
    pub const UNLIMITED: Self = Self(i64::MAX);

    pub fn from_units(units: Number) -> Self {
        Self((units * Self::UNIT.into()).to_i32().into())
    }

    pub fn units(self) -> f64 {
        self.0 as f64 / Self::UNIT as f64
    }

    pub fn exact_units(self) -> Number {
        Number::from(self.0) / Self::UNIT.into()
    }

    /// As the state stores it.
    pub fn thousandths(self) -> i32 {
        saturate(self.0)
    }
}

impl Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Length {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: Length,
    pub y: Length,
}

impl Point {
    /// Rounded up, so that comparing it with a length gives the true answer.
    #[inline]
    pub fn distance_to(self, other: Self) -> Length {
        let (dx, dy) = ((other.x - self.x).0, (other.y - self.y).0);
        if dy == 0 {
            return Length(dx.abs());
        }
        let square = i128::from(dx).pow(2) + i128::from(dy).pow(2);
        Length((square - 1).isqrt() as i64 + 1)
    }

    /// The point at this distance in the direction of another. Rounding never puts it farther.
    pub fn toward(self, other: Self, distance: Length) -> Self {
        let whole = i128::from(self.distance_to(other).0.max(1));
        let step =
            |along: Length| Length((i128::from(along.0) * i128::from(distance.0) / whole) as i64);
        Self { x: self.x + step(other.x - self.x), y: self.y + step(other.y - self.y) }
    }
}
