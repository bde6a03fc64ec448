//! Numbers as spreadsheets write them. One that can be read in two ways is refused.

/// With `semicolons` between a file's cells, its points may group thousands.
pub(super) fn parse(text: &str, semicolons: bool) -> Result<f64, String> {
    if let Ok(whole) = text.parse::<u32>() {
        return Ok(whole.into());
    }
    let (digits, divisor) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    let is_doubtful = |mark| digits.matches(['.', ',']).count() == 1 && is_grouped(digits, mark);
    if is_doubtful(',') || (semicolons && is_doubtful('.')) {
        return Err(format!(
            "`{text}` may have a decimal mark or a thousands mark; leave out the thousands mark, or add a decimal"
        ));
    }
    let number = digits.parse().ok().or_else(|| plain(digits).parse().ok());
    let number = number.filter(|x: &f64| x.is_finite());
    number
        .map(|x| x / divisor)
        .ok_or_else(|| format!("`{text}` is not a number"))
}

/// Without thousands marks, and with a decimal point.
fn plain(digits: &str) -> String {
    let marks = [',', '.', ' ', '\'', '\u{2019}', '\u{a0}', '\u{202f}'];
    let mark = marks.into_iter().find(|&mark| is_grouped(digits, mark));
    digits
        .replace(|c| Some(c) == mark, "")
        .replace(',', ".")
        .replace('\u{2212}', "-")
}

/// Whether `mark` parts the digits before any decimal mark into groups of three.
fn is_grouped(digits: &str, mark: char) -> bool {
    let whole = digits
        .split(|c| c != mark && matches!(c, '.' | ','))
        .next()
        .unwrap_or_default();
    let Some((first, rest)) = whole.trim_start_matches(['-', '+']).split_once(mark) else {
        return false;
    };
    let is_three_digits =
        |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(is_three_digits)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn marks_are_read_where_they_have_one_meaning() {
        let clear = [
            ("0,125", 0.125),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1,234,567", 1234567.0),
            ("1 234", 1234.0),
            ("12,5 %", 0.125),
        ];
        for (text, number) in clear {
            assert_eq!(parse(text, true), Ok(number), "{text}");
        }
        assert_eq!(parse("1.234", false), Ok(1.234));
        for text in ["1.234", "1,234", "inf", "NaN", "1,2,3"] {
            assert!(parse(text, true).is_err(), "{text}");
        }
    }
}
