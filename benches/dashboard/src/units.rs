//! Numbers as people read them.

use crate::record::Estimate;

pub const MEBIBYTE: f64 = (1 << 20) as f64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    Nanoseconds,
    NanosecondsPerOp,
    Bytes,
    Instructions,
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Unit::Nanoseconds => "ns",
            Unit::NanosecondsPerOp => "ns/op",
            Unit::Bytes => "bytes",
            Unit::Instructions => "instructions",
        }
    }

    pub fn show(self, value: f64) -> String {
        self.scaled(value, number)
    }

    /// For an axis, where there is little room.
    pub fn tick(self, value: f64) -> String {
        let unit = if self == Unit::NanosecondsPerOp { Unit::Nanoseconds } else { self };
        unit.scaled(value, short)
    }

    fn scaled(self, value: f64, number: fn(f64) -> String) -> String {
        let (scale, symbol) = match (self, value) {
            (Unit::Bytes, _) => (MEBIBYTE, "MiB"),
            (Unit::Instructions, _) => return count(value),
            (Unit::Nanoseconds, 1e9..) => (1e9, "s"),
            (Unit::Nanoseconds, 1e6..) => (1e6, "ms"),
            (Unit::Nanoseconds, 1e3..) => (1e3, "µs"),
            _ => (1.0, self.symbol()),
        };
        format!("{} {symbol}", number(value / scale))
    }

    pub fn with_noise(self, estimate: Estimate) -> String {
        format!("{} {}", self.show(estimate.median), noise(estimate.noise))
    }
}

/// Three digits, or the whole number if that has more.
pub fn number(value: f64) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}")
}

/// The same without zeros at the end of the fraction, for an axis.
pub fn short(value: f64) -> String {
    number(value).parse::<f64>().unwrap_or(value).to_string()
}

pub fn count(value: f64) -> String {
    match value {
        999_500.0.. => format!("{}M", short(value / 1e6)),
        1e3.. => format!("{}k", short(value / 1e3)),
        _ => short(value),
    }
}

pub fn times(ratio: f64) -> String {
    let decimals = usize::from(ratio < 99.95) + usize::from(ratio < 0.995);
    format!("{ratio:.decimals$}×")
}

pub fn noise(share: f64) -> String {
    format!("±{:.0}%", share * 100.0)
}

pub fn change(share: f64) -> String {
    format!("{:+.1}%", share * 100.0)
}
