//! A map from names to values that refuses a repeated name.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Error, Result, Value};

/// Values by name, written in RON as `{ "name": value }`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Named<T>(BTreeMap<String, T>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Named<T> {
    /// Adds or replaces the value called `name`.
    #[must_use]
    pub fn with(mut self, name: &str, value: T) -> Self {
        self.0.insert(name.to_owned(), value);
        self
    }

    /// Every name with its value, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The value called `name`. The error calls it a `what` and offers the nearest known name.
    pub fn find(&self, what: &str, name: &str) -> Result<&T> {
        let known = || self.0.keys().map(String::as_str);
        self.0.get(name).ok_or_else(|| Error::unknown(what, name, known()))
    }
}

impl<T: Value> Value for Named<T> {
    fn check(&self) -> Result<()> {
        self.iter().try_for_each(|(name, value)| value.check().map_err(|error| error.at_key(name)))
    }

    fn written(&self) -> Option<String> {
        let entries =
            self.iter().map(|(name, value)| Some(format!("{name:?}: {}", value.written()?)));
        Some(format!("{{{}}}", entries.collect::<Option<Vec<_>>>()?.join(", ")))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Visitor(PhantomData))
    }
}

struct Visitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from names to values")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
        let mut values = BTreeMap::new();
        while let Some(name) = map.next_key::<String>()? {
            if values.contains_key(&name) {
                return Err(de::Error::custom(format_args!("the name {name:?} is repeated")));
            }
            values.insert(name, map.next_value()?);
        }
        Ok(Named(values))
    }
}
