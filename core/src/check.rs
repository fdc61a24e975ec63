//! Rules for the fields of a [`params!`](crate::params!) struct.

use glam::DVec2;

use crate::{Error, Result, limits};

/// A type that a parameter can have. Every parameter is checked before it is used.
///
/// A plain enum needs no more than `impl Value for Mode {}`.
pub trait Value {
    /// Refuses a value that makes sense in no field, such as NaN.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// It as RON, for [`Scene::set`](crate::Scene::set) to change a part of. [`params!`](crate::params!) provides it.
    fn written(&self) -> Option<String> {
        None
    }
}

impl Value for bool {}
impl Value for i32 {}
impl Value for u32 {}
impl Value for u64 {}
impl Value for usize {}
impl Value for String {}

impl Value for f64 {
    fn check(&self) -> Result<()> {
        require(self.is_finite(), "must be a finite number", self)?;
        require(
            self.abs() <= limits::MAGNITUDE,
            format_args!("must lie within the limit of ±{:e}", limits::MAGNITUDE),
            self,
        )
    }
}

impl Value for DVec2 {
    fn check(&self) -> Result<()> {
        self.to_array().check()
    }
}

impl<T: Value> Value for Option<T> {
    fn check(&self) -> Result<()> {
        optional(T::check)(self)
    }
}

impl<T: Value> Value for Vec<T> {
    fn check(&self) -> Result<()> {
        each(T::check)(self)
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn check(&self) -> Result<()> {
        each(T::check)(self)
    }
}

impl<A: Value, B: Value> Value for (A, B) {
    fn check(&self) -> Result<()> {
        self.0.check().map_err(|error| error.at_index(0))?;
        self.1.check().map_err(|error| error.at_index(1))
    }
}

/// Fails with "`rule`, found `found`" unless the rule `holds`.
pub fn require(
    holds: bool,
    rule: impl std::fmt::Display,
    found: &impl std::fmt::Debug,
) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(broken(&rule, found))
}

#[cold]
fn broken(rule: &dyn std::fmt::Display, found: &dyn std::fmt::Debug) -> Error {
    Error::input(format!("{rule}, found {found:?}"))
}

/// Above zero, by enough that dividing by it is safe.
pub fn positive(value: &f64) -> Result<()> {
    const LEAST: f64 = 1.0 / limits::MAGNITUDE;
    require(*value > 0.0, "must be positive", value)?;
    require(*value >= LEAST, format_args!("must be at least {LEAST:e}"), value)
}

/// Zero or more.
pub fn non_negative(value: &f64) -> Result<()> {
    require(*value >= 0.0, "must not be negative", value)
}

/// From 0 to 1.
pub fn fraction(value: &f64) -> Result<()> {
    require((0.0..=1.0).contains(value), "must be from 0 to 1", value)
}

/// From `least` to `most`, both included, for a number with a fraction.
pub fn within(least: f64, most: f64) -> impl Fn(&f64) -> Result<()> {
    move |value| {
        require(
            (least..=most).contains(value),
            format_args!("must be from {least} to {most}"),
            value,
        )
    }
}

/// A whole number from `least` to `most`.
pub fn between(least: u32, most: u32) -> impl Fn(&u32) -> Result<()> {
    move |value| {
        require(*value >= least, format_args!("must be at least {least}"), value)?;
        require(*value <= most, format_args!("must not exceed the limit of {most}"), value)
    }
}

/// Applies `rule` to every item of a list.
pub fn each<T>(rule: impl Fn(&T) -> Result<()>) -> impl Fn(&[T]) -> Result<()> {
    move |items| {
        let mut items = items.iter().enumerate();
        items.try_for_each(|(index, item)| rule(item).map_err(|error| error.at_index(index)))
    }
}

/// Applies `rule` to a value that may be left out.
pub fn optional<T>(rule: impl Fn(&T) -> Result<()>) -> impl Fn(&Option<T>) -> Result<()> {
    move |value| value.as_ref().map_or(Ok(()), &rule)
}

/// Checks `value` and applies `rule`, blaming the field `name` for a failure.
pub fn field<T: Value>(name: &str, value: &T, rule: impl FnOnce(&T) -> Result<()>) -> Result<()> {
    let outcome = value.check().and_then(|()| rule(value));
    outcome.map_err(|error| error.in_field(name))
}
