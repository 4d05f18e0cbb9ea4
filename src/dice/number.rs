//! The numbers of formulas and stats. They are exact fractions, because in floating point
//! `100 * 0.29` is just below 29, and would be rounded down to 28.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use serde::{Serialize, Serializer};

use super::formula::saturate;

/// A result with a larger denominator than this is approximated.
const MAX_DENOMINATOR: i128 = 1_000_000_000_000;
/// An approximation that is relatively this near to a short decimal is taken to be that decimal.
const TOLERANCE: f64 = 1e-14;

/// A fraction in its lowest terms. Arithmetic never fails: it saturates, and division by zero gives 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    numerator: i64,
    /// At least 1.
    denominator: i64,
}

impl Number {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);
    pub const MIN: Self = Self::whole(i64::MIN);
    pub const MAX: Self = Self::whole(i64::MAX);

    pub const fn whole(number: i64) -> Self {
        Self { numerator: number, denominator: 1 }
    }

    pub fn ratio(numerator: i128, denominator: i128) -> Self {
        if denominator == 0 {
            return Self::ZERO;
        }
        // Division is many times as fast in 64 bits, and nearly all numbers fit.
        if let (Ok(numerator), 1..=MAX_DENOMINATOR) = (i64::try_from(numerator), denominator) {
            let common =
                greatest_common_divisor(numerator.unsigned_abs(), denominator as u64) as i64;
            return Self {
                numerator: numerator / common,
                denominator: denominator as i64 / common,
            };
        }
        let common = greatest_common_divisor(numerator, denominator).abs() * denominator.signum();
        let (numerator, denominator) = (numerator / common, denominator / common);
        match (i64::try_from(numerator), denominator) {
            (Ok(numerator), ..=MAX_DENOMINATOR) => {
                Self { numerator, denominator: denominator as i64 }
            }
            _ => Self::approximate(numerator as f64 / denominator as f64),
        }
    }

    /// For a root or the like. As in a spreadsheet, `sqrt(3) * sqrt(3)` comes out as 3 and not just below it.
    pub fn approximate(value: f64) -> Self {
        if value.is_nan() || value.abs() >= 1e12 {
            return Self::whole(value.floor() as i64);
        }
        let millionths = value * 1e6;
        if (millionths - millionths.round()).abs() <= millionths.abs() * TOLERANCE {
            return Self::ratio(millionths.round() as i128, 1_000_000);
        }
        // The largest power of two that leaves room for the numerator, so that no digit is lost.
        let denominator = (1 << 62) / (value.abs() as u64 + 1).next_power_of_two() as i64;
        let numerator = (value * denominator as f64).round() as i64;
        let twos = numerator.trailing_zeros().min(denominator.trailing_zeros());
        Self { numerator: numerator >> twos, denominator: denominator >> twos }
    }

    /// Parses a plain number such as `-0.25`.
    pub fn parse(text: &str) -> Option<Self> {
        let (units, decimals) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        let kept = decimals.get(..decimals.len().min(18))?;
        let numerator = format!("{units}{kept}").parse::<i128>().ok()?;
        let is_plain = decimals.bytes().all(|it| it.is_ascii_digit()) && numerator != i128::MIN;
        is_plain.then(|| Self::ratio(numerator, 10_i128.pow(kept.len() as u32)))
    }

    pub fn parts(self) -> (i64, i64) {
        (self.numerator, self.denominator)
    }

    /// For what `parts` has returned.
    pub fn from_parts(numerator: i64, denominator: i64) -> Self {
        Self { numerator, denominator }
    }

    pub fn as_whole(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub fn as_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    pub fn is_zero(self) -> bool {
        self.numerator == 0
    }

    #[inline]
    pub fn floor(self) -> i64 {
        self.as_whole().unwrap_or_else(|| self.numerator.div_euclid(self.denominator))
    }

    pub fn ceil(self) -> i64 {
        self.floor() + i64::from(self.denominator > 1)
    }

    /// Halves go up.
    pub fn round(self) -> i64 {
        let rest = self.numerator.rem_euclid(self.denominator);
        self.floor() + i64::from(rest >= self.denominator - rest)
    }

    /// Rounded down and saturated, for where a battle needs a whole number.
    #[inline]
    pub fn to_i32(self) -> i32 {
        saturate(self.floor())
    }

    /// Within the range of `to_i32`, but not rounded.
    #[inline]
    pub fn saturated(self) -> Self {
        self.clamp(i32::MIN.into(), i32::MAX.into())
    }

    /// Whether a battle can hold it without saturating.
    pub fn is_in_range(self) -> bool {
        self == self.saturated()
    }

    pub fn abs(self) -> Self {
        Self { numerator: self.numerator.saturating_abs(), ..self }
    }

    /// `self // divisor`.
    pub fn divide_down(self, divisor: Self) -> Self {
        Self::whole(match (self.as_whole(), divisor.as_whole()) {
            (Some(left), Some(right @ 1..)) => left.div_euclid(right),
            _ => (self / divisor).floor(),
        })
    }

    /// The remainder of `divide_down`.
    pub fn modulo(self, divisor: Self) -> Self {
        if divisor.is_zero() { Self::ZERO } else { self - divisor * self.divide_down(divisor) }
    }

    /// 0 for a negative number.
    pub fn sqrt(self) -> Self {
        self.exact_root().unwrap_or_else(|| Self::approximate(self.as_f64().sqrt()))
    }

    fn exact_root(self) -> Option<Self> {
        let root = |it: i64| it.checked_isqrt().filter(|root| root * root == it);
        Some(Self { numerator: root(self.numerator)?, denominator: root(self.denominator)? })
    }

    /// 0 where there is no such number. `libm` gives the same digits on every platform.
    pub fn pow(self, exponent: Self) -> Self {
        match self.exact_power(exponent) {
            Some(power) => power,
            None => Self::approximate(libm::pow(self.as_f64(), exponent.as_f64())),
        }
    }

    fn exact_power(self, exponent: Self) -> Option<Self> {
        if self.is_zero() {
            return Some(exponent.is_zero().into());
        }
        let times = u32::try_from(exponent.as_whole()?.unsigned_abs()).ok()?;
        let numerator = self.numerator.checked_pow(times)?.into();
        let denominator = self.denominator.checked_pow(times)?.into();
        Some(if exponent < Self::ZERO {
            Self::ratio(denominator, numerator)
        } else {
            Self::ratio(numerator, denominator)
        })
    }

    /// Both numerators over their common denominator, which comes third.
    fn over_common(self, other: Self) -> (i128, i128, i128) {
        let times = |a: i64, b: i64| i128::from(a) * i128::from(b);
        (
            times(self.numerator, other.denominator),
            times(other.numerator, self.denominator),
            times(self.denominator, other.denominator),
        )
    }

    fn are_whole(self, other: Self) -> bool {
        self.denominator == 1 && other.denominator == 1
    }
}

/// Its sign is arbitrary, if either number is negative.
fn greatest_common_divisor<T: Copy + Default + PartialEq + Rem<Output = T>>(
    mut a: T,
    mut b: T,
) -> T {
    while b != T::default() {
        (a, b) = (b, a % b);
    }
    a
}

impl Add for Number {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.are_whole(other) {
            return Self::whole(self.numerator.saturating_add(other.numerator));
        }
        let (left, right, common) = self.over_common(other);
        Self::ratio(left + right, common)
    }
}

impl Sub for Number {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        if self.are_whole(other) {
            return Self::whole(self.numerator.saturating_sub(other.numerator));
        }
        let (left, right, common) = self.over_common(other);
        Self::ratio(left - right, common)
    }
}

impl Mul for Number {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.are_whole(other) {
            return Self::whole(self.numerator.saturating_mul(other.numerator));
        }
        let (.., common) = self.over_common(other);
        Self::ratio(i128::from(self.numerator) * i128::from(other.numerator), common)
    }
}

impl Div for Number {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let (left, right, _) = self.over_common(other);
        Self::ratio(left, right)
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        let (left, right, _) = self.over_common(*other);
        left.cmp(&right)
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(number: $integer) -> Self {
                Self::whole(number.into())
            }
        }
    )*};
}

from_integers!(bool, u8, u16, i32, u32, i64);

/// A decimal that ends is shown whole, and any other number to four decimals.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.as_whole() {
            Some(whole) => whole.fmt(f),
            None if MAX_DENOMINATOR % i128::from(self.denominator) == 0 => self.as_f64().fmt(f),
            None => ((self.as_f64() * 1e4).round() / 1e4).fmt(f),
        }
    }
}

/// A whole number has no decimal point.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(self.as_f64()),
        }
    }
}
