//! Numbers as people read them, the same in the app and on the command line.

/// `1234567` as `1,234,567`.
pub(crate) fn count(number: impl TryInto<u128>) -> String {
    let digits = number.try_into().unwrap_or_default().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count with its noun: `1 frame`, `2 frames`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// In decimal units, as budgets are given.
pub(crate) fn bytes(bytes: u64) -> String {
    match bytes as f64 {
        size @ ..1e6 => format!("{:.1} kB", size / 1e3),
        size @ ..1e9 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.2} GB", size / 1e9),
    }
}

/// A length to about two significant digits, such as `40 cm`, `6.2 m` or `2.9 km`.
pub(crate) fn length(metres: f32) -> String {
    match metres {
        ..0.0095 => format!("{:.1} mm", metres * 1e3),
        ..0.95 => format!("{:.0} cm", metres * 1e2),
        ..9.95 => format!("{metres:.1} m"),
        ..99.5 => format!("{metres:.0} m"),
        ..995.0 => format!("{:.0}0 m", metres / 10.0),
        ..9950.0 => format!("{:.1} km", metres / 1e3),
        _ => format!("{} km", count((metres / 1e3).round() as u64)),
    }
}

/// A share from 0 to 1. Only an exact zero prints as `0%`.
pub(crate) fn percent(share: f32) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        ..0.01 => "<0.01%".to_owned(),
        percent @ ..1.0 => format!("{percent:.2}%"),
        percent @ ..9.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// A value to about four significant digits.
pub(crate) fn value(value: impl Into<f64>) -> String {
    let value: f64 = value.into();
    if value != 0.0 && !(1e-3..1e7).contains(&value.abs()) {
        return format!("{value:.3e}");
    }
    let scale = 10_f64.powi((3 - value.abs().max(1e-3).log10().floor() as i32).max(0));
    ((value * scale).round() / scale).to_string()
}

/// A size such as `8x16x8`.
pub(crate) fn sides(size: glam::UVec3) -> String {
    format!("{}x{}x{}", size.x, size.y, size.z)
}

/// Items with commas between them.
pub(crate) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// As [`list`], for items that may be too many to read: `a, b and 90 more`.
pub(crate) fn first_few<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 10;
    let mut items = items.into_iter();
    let named = list(items.by_ref().take(MOST));
    match items.count() {
        0 => named,
        more => format!("{named} and {} more", count(more)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well_at_every_size() {
        assert_eq!([count(0), count(999), count(1_234_567)], ["0", "999", "1,234,567"]);
        assert_eq!([0.0, 1e-9, 0.005, 0.05, 0.5].map(percent), ["0%", "<0.01%", "0.50%", "5.0%", "50%"]);
        assert_eq!(
            [0.0, 5.714_84, -0.149_536, 171_499.7, 1e-5].map(value),
            ["0", "5.715", "-0.1495", "171500", "1.000e-5"]
        );
    }
}
