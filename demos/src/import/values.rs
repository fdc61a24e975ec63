//! The numbers, poses and colours that attributes hold.

use pbd2d::{
    Color, Result,
    glam::{DAffine3, DMat3, DVec2, DVec3},
};

use super::{
    Losses,
    document::{Attribute, Element},
};

/// The size of any number. Far beyond it, a thing's details would be lost to rounding.
const LARGEST: f64 = 1e6;

/// The names that SMILE knows, in shades that suit the other scenes.
const COLORS: [(&str, u32); 14] = [
    ("black", 0x2b2d42),
    ("blue", 0x62a5e8),
    ("brown", 0xc99a6b),
    ("cyan", 0x6fd3e0),
    ("darkgray", 0x7b8094),
    ("gray", 0xb9bdd0),
    ("green", 0x7cc46a),
    ("lightgray", 0xdcdfe9),
    ("magenta", 0xd873d0),
    ("orange", 0xf5a04f),
    ("pink", 0xee8fb8),
    ("red", 0xe8604f),
    ("white", 0xffffff),
    ("yellow", 0xf6c350),
];

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= LARGEST)
}

impl Attribute {
    fn must_be<T>(&self, what: impl std::fmt::Display, value: Option<T>) -> Result<T> {
        let Self { name, value: found, place } = self;
        value.ok_or_else(|| place.error(format!("`{name}` must be {what}, found {found:?}")))
    }
}

impl Element {
    /// A number from 0 up.
    pub fn amount(&self, name: &str, default: f64) -> Result<f64> {
        let Some(given) = self.given(name) else { return Ok(default) };
        let amount = number(&given.value).filter(|amount| *amount >= 0.0);
        given.must_be(format_args!("a number from 0 to {LARGEST}"), amount)
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        let Some(given) = self.given(name) else { return Ok(default) };
        given.must_be(format_args!("a number within ±{LARGEST}"), number(&given.value))
    }

    /// False unless it is given.
    pub fn flag(&self, name: &str) -> Result<bool> {
        let Some(given) = self.given(name) else { return Ok(false) };
        let flag = match &*given.value.trim().to_lowercase() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        };
        given.must_be("true or false", flag)
    }

    pub fn count(&self, name: &str, default: u32, [least, most]: [u32; 2]) -> Result<u32> {
        let Some(given) = self.given(name) else { return Ok(default) };
        let allowed = f64::from(least)..=f64::from(most);
        let count = number(&given.value).filter(|n| n.fract() == 0.0 && allowed.contains(n));
        given
            .must_be(format_args!("a whole number from {least} to {most}"), count.map(|n| n as u32))
    }

    pub fn triple(&self, name: &str) -> Result<DVec3> {
        let Some(given) = self.given(name) else { return Ok(DVec3::ZERO) };
        let text = given.value.trim();
        let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text);
        let numbers: Option<Vec<f64>> = inner.split(',').map(number).collect();
        let triple = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
        given.must_be(format_args!("(x, y, z), each within ±{LARGEST}"), triple.map(DVec3::from))
    }

    /// Its `location` and `rotation`: about x, then y, then z.
    pub fn pose(&self) -> Result<DAffine3> {
        let [x, y, z] = self.triple("rotation")?.to_array().map(f64::to_radians);
        let turn =
            DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
        Ok(DAffine3::from_mat3_translation(turn, self.triple("location")?))
    }

    pub fn color(&self, losses: &mut Losses) -> Option<Color> {
        let given = self.given("color")?;
        let name = given.value.trim().to_lowercase().replace("grey", "gray");
        let named = COLORS.iter().find(|(known, _)| *known == name).map(|(_, rgb)| *rgb);
        let digits = name.strip_prefix('#').filter(|digits| digits.len() == 6);
        let rgb = named.or_else(|| u32::from_str_radix(digits?, 16).ok());
        if rgb.is_none() {
            losses
                .warn(&given.place, format_args!("the unknown color {:?} is skipped", given.value));
        }
        rgb.map(Color::hex)
    }
}

/// The view from the side.
pub fn flatten(place: DVec3) -> DVec2 {
    DVec2::new(place.x, place.z)
}

/// Whether a unit direction lies within about a degree of the plane of that view.
pub fn is_in_plane(direction: DVec3) -> bool {
    direction.y.abs() < 0.02
}
