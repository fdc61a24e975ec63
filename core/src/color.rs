//! Colours, as scenes write them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, Value};

/// An sRGB colour with opacity, written in RON as `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color([u8; 4]);

impl Color {
    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// A colour from red, green, blue and opacity.
    pub const fn from_rgba(rgba: [u8; 4]) -> Self {
        Self(rgba)
    }

    /// Red, green, blue and opacity.
    pub const fn rgba(self) -> [u8; 4] {
        self.0
    }
}

impl Value for Color {}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.strip_prefix('#').filter(|digits| !digits.starts_with('+'));
        match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Ok(Self::hex(rgb)),
            Some((8, Ok(rgba))) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(Error::input(format!(
                "a colour is written \"#rrggbb\" or \"#rrggbbaa\", found {text:?}"
            ))),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.0[3] == u8::MAX => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}
