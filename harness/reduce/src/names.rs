//! Choices parse from the names that they have in configs.

use std::str::FromStr;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::{Algorithm, Aspect, Formula, Heuristic, Remove, Strategy};

macro_rules! from_names {
    ($($choice:ty),*) => {$(
        impl FromStr for $choice {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                Self::deserialize(StrDeserializer::<Error>::new(name))
                    .map_err(|error| error.to_string().replacen("variant", "name", 1))
            }
        }
    )*};
}

from_names!(Algorithm, Aspect, Formula, Heuristic, Remove, Strategy);
