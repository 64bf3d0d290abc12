//! Values as they are typed on the command line.

#[cfg(feature = "cli")]
use std::fmt::Display;
#[cfg(feature = "cli")]
use std::ops::RangeInclusive;
use std::str::FromStr;

#[cfg(feature = "cli")]
use glam::UVec2;

#[cfg(feature = "cli")]
use crate::support::limits::IMAGE_SIDE;

/// `N` numbers with commas between them, such as `-3,4,-5`.
pub(crate) fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let finite_number = |part: &str| {
        let is_finite = part.parse().is_ok_and(f64::is_finite);
        if is_finite { part.parse().ok() } else { None }
    };
    let parts: Option<Vec<T>> = text.split(',').map(str::trim).map(finite_number).collect();
    parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| format!("expected {N} numbers separated by commas"))
}

/// A size such as `1280x720`.
#[cfg(feature = "cli")]
pub(crate) fn size(text: &str) -> Result<UVec2, String> {
    let sides = numbers::<u32, 2>(&text.replace(['x', 'X', '×'], ",")).ok();
    let fits = |side: &u32| (1..=IMAGE_SIDE.most).contains(&u64::from(*side));
    let sides = sides.filter(|sides| sides.iter().all(fits));
    sides.map(UVec2::from).ok_or_else(|| format!("expected WxH, with sides from 1 to {}", IMAGE_SIDE.most))
}

/// A parser for a number in `range`, the same range that the setting's slider has.
#[cfg(feature = "cli")]
pub(crate) fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// A parser for one of a few numbers.
#[cfg(feature = "cli")]
pub(crate) fn one_of(choices: &'static [u32]) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| choices.contains(number));
        number.ok_or_else(|| format!("expected one of {choices:?}"))
    }
}
