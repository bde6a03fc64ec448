//! Java constants.

use std::fmt::Write;

use reprise_workers::Request;

use super::{Name, Ty};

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
    Text(Name),
    /// Equal to the literal, but another object at each use.
    FreshText(Name),
    Class(Name),
}

impl Literal {
    pub fn double(value: f64) -> Self {
        Self::Double(value.to_bits())
    }

    pub fn float(value: f64) -> Self {
        Self::Float(f64::from(value as f32).to_bits())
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
            Self::Long(value) => value.unsigned_abs() > 1 << 60,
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
            Self::Text(_) | Self::FreshText(_) => {
                ["a", "b"].map(|text| Self::Text(text.into())).to_vec()
            }
            _ => Vec::new(),
        };
        ladder.into_iter().take_while(|rung| rung != self).collect()
    }

    pub fn write<'a>(&self, request: &'a mut Request) -> &'a mut Request {
        let (kind, bits, text) = match self {
            Self::Null => (b'N', 0, ""),
            Self::Boolean(value) => (b'Z', i64::from(*value), ""),
            Self::Byte(value) => (b'B', i64::from(*value), ""),
            Self::Char(value) => (b'C', i64::from(*value), ""),
            Self::Short(value) => (b'S', i64::from(*value), ""),
            Self::Int(value) => (b'I', i64::from(*value), ""),
            Self::Long(value) => (b'J', *value, ""),
            Self::Float(bits) => (b'F', *bits as i64, ""),
            Self::Double(bits) => (b'D', *bits as i64, ""),
            Self::Text(text) => (b'T', 0, &**text),
            Self::FreshText(text) => (b'T', 1, &**text),
            Self::Class(name) => (b'K', 0, &**name),
        };
        request.integer(kind.into()).wide(bits).text(text)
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
            Self::Text(text) => quote(text),
            Self::FreshText(text) => format!("new String({})", quote(text)),
            Self::Class(name) => class_name(name) + ".class",
        }
    }
}

/// Text as a Java string literal, in ASCII.
pub(crate) fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.encode_utf16().map(escape).collect::<String>()
    )
}

fn escape(unit: u16) -> String {
    let mut text = String::new();
    // javac reads \u escapes before it reads tokens, so those of line ends and quotes would break out.
    let _ = match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\'' | b'\\')) => write!(text, "\\{}", char::from(byte)),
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
        assert_eq!(quote("a\"\n\\u0022é€"), r#""a\"\012\\u0022\351\u20ac""#);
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
