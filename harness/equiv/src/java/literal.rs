//! Java constants.

use std::fmt::Write;
use std::rc::Rc;

use serde::Serialize;

use super::{Name, Ty};

/// UTF-16 code units, since a Java string may hold half of a surrogate pair.
pub(crate) type Text = Rc<[u16]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Literal {
    Null,
    Boolean(bool),
    Byte(i8),
    Char(u16),
    Short(i16),
    Int(i32),
    Long(i64),
    /// The bits of the value as a `double`, so that NaN equals itself and 0.0 is not -0.0.
    Float(u64),
    Double(u64),
    Text(Text),
    /// Equal to the literal, but another object at each use.
    FreshText(Text),
    Class(Name),
}

/// A literal as the worker takes it.
#[derive(Serialize)]
pub(crate) struct Constant {
    /// A constant of `Constant.Kind`.
    kind: &'static str,
    bits: i64,
    units: Vec<u16>,
}

impl Literal {
    pub fn double(value: f64) -> Self {
        Self::Double(value.to_bits())
    }

    pub fn float(value: f64) -> Self {
        Self::Float(f64::from(value as f32).to_bits())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.encode_utf16().collect())
    }

    pub fn units(&self) -> Option<&Text> {
        match self {
            Self::Text(text) | Self::FreshText(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a whole number or a character.
    pub fn integer(&self) -> Option<i64> {
        Some(match self {
            Self::Byte(value) => (*value).into(),
            Self::Char(value) => (*value).into(),
            Self::Short(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Long(value) => *value,
            _ => return None,
        })
    }

    /// How many bits a whole number of this type has.
    pub fn bits(&self) -> u32 {
        match self {
            Self::Byte(_) => i8::BITS,
            Self::Char(_) | Self::Short(_) => i16::BITS,
            Self::Int(_) => i32::BITS,
            _ => i64::BITS,
        }
    }

    /// Another whole number of the same type, narrowed as by a cast.
    pub fn with_integer(&self, value: i64) -> Self {
        match self {
            Self::Byte(_) => Self::Byte(value as i8),
            Self::Char(_) => Self::Char(value as u16),
            Self::Short(_) => Self::Short(value as i16),
            Self::Int(_) => Self::Int(value as i32),
            _ => Self::Long(value),
        }
    }

    pub fn real(&self) -> Option<f64> {
        match self {
            Self::Float(bits) | Self::Double(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    /// Another floating-point number of the same type. Source code has only one NaN.
    pub fn with_real(&self, value: f64) -> Self {
        let value = if value.is_nan() { f64::NAN } else { value };
        if let Self::Float(_) = self {
            Self::float(value)
        } else {
            Self::double(value)
        }
    }

    pub fn ty(&self) -> Ty {
        Ty::named(match self {
            Self::Null => return Ty::Null,
            Self::Class(name) => {
                return Ty::Class("java.lang.Class".into(), [Ty::named(name)].into());
            }
            Self::Boolean(_) => "boolean",
            Self::Byte(_) => "byte",
            Self::Char(_) => "char",
            Self::Short(_) => "short",
            Self::Int(_) => "int",
            Self::Long(_) => "long",
            Self::Float(_) => "float",
            Self::Double(_) => "double",
            Self::Text(_) | Self::FreshText(_) => "java.lang.String",
        })
    }

    /// Whether it could make a method allocate or loop for long.
    pub fn is_extreme(&self) -> bool {
        match self {
            Self::Int(value) => value.unsigned_abs() > 10_000,
            Self::Long(value) => value.unsigned_abs() > 1 << 42,
            _ => false,
        }
    }

    /// Plainer values of the same type, plainest first.
    pub fn plainer(&self) -> Vec<Self> {
        let ladder = match self {
            Self::Int(_) => [0, 1, 2, -1].map(Self::Int).to_vec(),
            Self::Long(_) => [0, 1, -1].map(Self::Long).to_vec(),
            Self::Float(_) => [0.0, 1.0].map(Self::float).to_vec(),
            Self::Double(_) => [0.0, 1.0].map(Self::double).to_vec(),
            Self::Text(_) | Self::FreshText(_) => ["a", "b"].map(Self::text).to_vec(),
            _ => Vec::new(),
        };
        let mut plainer: Vec<_> = ladder.into_iter().take_while(|rung| rung != self).collect();
        if let Self::FreshText(text) = self {
            plainer.push(Self::Text(text.clone()));
        }
        plainer.extend(
            self.units()
                .into_iter()
                .flat_map(|text| plainer_texts(text))
                .map(Self::Text),
        );
        plainer
    }

    pub fn constant(&self) -> Constant {
        let (kind, bits, text) = match self {
            Self::Null => ("NULL", 0, ""),
            Self::Boolean(value) => ("BOOLEAN", i64::from(*value), ""),
            Self::Byte(value) => ("BYTE", i64::from(*value), ""),
            Self::Char(value) => ("CHAR", i64::from(*value), ""),
            Self::Short(value) => ("SHORT", i64::from(*value), ""),
            Self::Int(value) => ("INT", i64::from(*value), ""),
            Self::Long(value) => ("LONG", *value, ""),
            Self::Float(bits) => ("FLOAT", *bits as i64, ""),
            Self::Double(bits) => ("DOUBLE", *bits as i64, ""),
            Self::Text(_) => ("TEXT", 0, ""),
            Self::FreshText(_) => ("FRESH_TEXT", 0, ""),
            Self::Class(name) => ("CLASS", 0, &**name),
        };
        let units = self
            .units()
            .map_or_else(|| text.encode_utf16().collect(), |units| units.to_vec());
        Constant { kind, bits, units }
    }

    /// The constant as source code. `class_name` spells a class.
    pub fn source(&self, class_name: impl Fn(&str) -> String) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Boolean(value) => value.to_string(),
            Self::Byte(value) => format!("(byte) {value}"),
            Self::Char(unit) => format!("'{}'", escape(*unit)),
            Self::Short(value) => format!("(short) {value}"),
            Self::Int(i32::MAX) => "Integer.MAX_VALUE".to_owned(),
            Self::Int(i32::MIN) => "Integer.MIN_VALUE".to_owned(),
            Self::Int(value) => value.to_string(),
            Self::Long(i64::MAX) => "Long.MAX_VALUE".to_owned(),
            Self::Long(i64::MIN) => "Long.MIN_VALUE".to_owned(),
            Self::Long(value) => format!("{value}L"),
            Self::Float(bits) => floating(f64::from_bits(*bits), "Float", |value| {
                format!("{:?}f", value as f32)
            }),
            Self::Double(bits) => floating(f64::from_bits(*bits), "Double", |value| {
                format!("{value:?}")
            }),
            Self::Text(text) => quote_units(text),
            Self::FreshText(text) => format!("new String({})", quote_units(text)),
            Self::Class(name) => class_name(name) + ".class",
        }
    }
}

/// Text as a Java string literal, in ASCII.
pub(crate) fn quote(text: &str) -> String {
    quote_units(&text.encode_utf16().collect::<Vec<_>>())
}

fn quote_units(text: &[u16]) -> String {
    format!(
        "\"{}\"",
        text.iter().copied().map(escape).collect::<String>()
    )
}

/// A text without each half, each quarter and so on; then with each odd character as a letter.
fn plainer_texts(text: &[u16]) -> Vec<Text> {
    const MOST_PARTS: usize = 24;
    let sizes = std::iter::successors(Some(text.len() / 2), |size| Some(size / 2));
    let sizes = sizes.take_while(|size| *size > 0 && text.len() / size <= MOST_PARTS);
    let cuts = sizes.flat_map(|size| {
        (0..text.len())
            .step_by(size)
            .map(move |at| [&text[..at], &text[(at + size).min(text.len())..]].concat())
    });
    let odd = (0..text.len().min(MOST_PARTS))
        .filter(|at| text.len() > 1 && !(97..=98).contains(&text[*at]));
    cuts.chain(odd.map(|at| [&text[..at], &[97], &text[at + 1..]].concat()))
        .map(Text::from)
        .collect()
}

fn escape(unit: u16) -> String {
    let mut text = String::new();
    // javac reads \u escapes before it reads tokens, so those of line ends and quotes would break out.
    let _ = match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\'' | b'\\')) => write!(text, "\\{}", char::from(byte)),
        Ok(b'\t') => write!(text, "\\t"),
        Ok(b'\n') => write!(text, "\\n"),
        Ok(byte @ b' '..=b'~') => write!(text, "{}", char::from(byte)),
        Ok(byte) => write!(text, "\\{byte:03o}"),
        Err(_) => write!(text, "\\u{unit:04x}"),
    };
    text
}

fn floating(value: f64, class: &str, finite: impl Fn(f64) -> String) -> String {
    match value {
        f64::INFINITY => format!("{class}.POSITIVE_INFINITY"),
        f64::NEG_INFINITY => format!("{class}.NEGATIVE_INFINITY"),
        _ if value.is_nan() => format!("{class}.NaN"),
        _ => finite(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_quotes() {
        assert_eq!(quote("a\"\n\\u0022é€"), r#""a\"\n\\u0022\351\u20ac""#);
    }

    #[test]
    fn floating_point_keeps_its_sign_and_its_special_values() {
        let source = |value| Literal::double(value).source(str::to_owned);
        assert_eq!(
            [source(-0.0), source(f64::NAN), source(1e300)],
            ["-0.0", "Double.NaN", "1e300"]
        );
    }
}
