//! The time of day of an event. It tells how long a step took, in whatever way dates are written.

use serde::{Deserialize, Serialize};

use crate::scan;

const SECOND: u32 = 1000;
const HOUR: u32 = 3600 * SECOND;
const DAY: u32 = 24 * HOUR;
/// The digits of the seconds since 1970.
const EPOCH_DIGITS: usize = 10;

/// Milliseconds since midnight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Clock(u32);

impl Clock {
    pub const UNKNOWN: Self = Self(DAY);

    pub fn read(time: &str) -> Self {
        let time = time.as_bytes();
        let colon = |from| scan::find(time, from..time.len(), |window| window.any_of(b":"));
        let mut colons = std::iter::successors(colon(0), |&at| colon(at + 1));
        let of_day = colons.find_map(|colon| time_of_day(time, colon));
        of_day.or_else(|| epoch(time)).map_or(Self::UNKNOWN, Self)
    }

    pub fn is_known(self) -> bool {
        self.0 < DAY
    }

    /// The milliseconds between two known times. What seems half a day later or more was earlier.
    pub fn since(self, earlier: Self) -> Option<u32> {
        Some((self.0 + DAY - earlier.0) % DAY).filter(|&passed| passed < DAY / 2)
    }
}

#[inline(always)]
fn digit(byte: u8) -> Option<u32> {
    byte.is_ascii_digit().then(|| u32::from(byte - b'0'))
}

/// The milliseconds in the digits after a decimal point.
#[inline(always)]
fn fraction(digits: &[u8]) -> u32 {
    let digits = digits.iter().map_while(|&byte| digit(byte));
    digits
        .zip([100, 10, 1])
        .map(|(digit, unit)| digit * unit)
        .sum()
}

/// If the hours stand before this colon.
#[inline(always)]
fn time_of_day(time: &[u8], colon: usize) -> Option<u32> {
    let before = |back| digit(time[colon.checked_sub(back)?]);
    let hours = match (before(3), before(2), before(1)?) {
        (_, None, ones) => ones,
        (None, Some(tens), ones) => tens * 10 + ones,
        _ => return None,
    };
    let (&[_, m, n, b':', s, t], rest) = time[colon..].split_first_chunk::<6>()? else {
        return None;
    };
    let (minutes, seconds) = (digit(m)? * 10 + digit(n)?, digit(s)? * 10 + digit(t)?);
    let milliseconds = match rest {
        [b'.' | b',' | b':', digits @ ..] => fraction(digits),
        _ => 0,
    };
    let hours = match rest {
        [.., b'A', b'M'] => hours % 12,
        [.., b'P', b'M'] => hours % 12 + 12,
        _ => hours,
    };
    Some((hours * HOUR + (minutes * 60 + seconds) * SECOND + milliseconds) % DAY)
}

/// Seconds since 1970, or thousandths, millionths or billionths of them.
fn epoch(time: &[u8]) -> Option<u32> {
    let (seconds, rest) = time.split_at_checked(EPOCH_DIGITS)?;
    let digits = rest.iter().take_while(|b| b.is_ascii_digit()).count();
    let seconds: u64 = str::from_utf8(seconds).ok()?.parse().ok()?;
    let of_day = (seconds % u64::from(DAY / SECOND)) as u32 * SECOND;
    (digits % 3 == 0).then(|| of_day + fraction(rest.strip_prefix(b".").unwrap_or(rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_between_two_events_is_read_from_any_notation() {
        let cases = [
            ("2024-05-01 23:59:59,900", "2024-05-02 00:00:01,000", 1100),
            ("10:00:00.5", "2024-05-01T10:00:02.123456789+02:00", 1623),
            ("May 01, 2024 12:59:59 PM", "May 01, 2024 1:00:00 PM", 1000),
            ("01/May/2024:10:00:00 +0000", "May  1 10:01:00", 60_000),
            ("1714557600.25", "1714557601000000", 750),
        ];
        for (earlier, later, passed) in cases {
            let (earlier, later) = (Clock::read(earlier), Clock::read(later));
            assert_eq!(later.since(earlier), Some(passed));
            assert_eq!(earlier.since(later), None);
        }
        for time in ["", "2024-05-01", "20240501100000", "a:b"] {
            assert!(!Clock::read(time).is_known(), "{time}");
        }
    }
}
