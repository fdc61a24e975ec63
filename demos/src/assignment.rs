//! `PATH=VALUE`, as `--set` and `--vary` take it.

use std::{fmt, str::FromStr};

use ron::value::RawValue;

/// A path into a scene, and a value as RON or several with commas between.
#[derive(Clone)]
pub struct Assignment {
    pub path: String,
    pub value: String,
}

/// The values of a list without its brackets, if it is RON.
fn split(list: &str) -> Option<Vec<String>> {
    let values: Vec<Box<RawValue>> = ron::from_str(&format!("[{list}\n]")).ok()?;
    Some(values.iter().map(|value| value.get_ron().trim().to_owned()).collect())
}

impl Assignment {
    /// Each of its values. What is not RON counts as one, which the scene will say what is wrong with.
    pub fn values(&self) -> Vec<String> {
        split(&self.value)
            .filter(|values| !values.is_empty())
            .unwrap_or_else(|| vec![self.value.clone()])
    }
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = if text.starts_with('"') {
            ron::from_str(text).map_err(|cause| cause.to_string())?
        } else {
            text.to_owned()
        };
        // Both a name in the path and a string in the value may hold this sign.
        let mut signs = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let found = signs.clone().find(|(_, value)| split(value).is_some()).or(signs.next_back());
        let (path, value) = found.ok_or("expected PATH=VALUE, such as settings.substeps=16")?;
        Ok(Self { path: path.trim().to_owned(), value: value.to_owned() })
    }
}

/// As it can be typed, on one line.
impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match format!("{}={}", self.path, self.value) {
            text if text.contains(char::is_control) => write!(f, "{text:?}"),
            text => f.write_str(&text),
        }
    }
}
