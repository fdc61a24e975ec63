//! Variables, and their substitution into text.
//!
//! A name means the instance's own `var`, or else the default of its `def`, or else what it means
//! around the instance. The value that an instance gives is worked out around it, unless it is `derived`. Values are worked out when they are first needed, so their order is free.

use std::{cell::OnceCell, collections::BTreeMap};

use pbd2d::{Result, limits};

use super::{
    Losses,
    arithmetic::{self, Fault},
    document::{Attribute, Element, Place},
};

/// Bytes in one value, before and after substitution.
const LONGEST_VALUE: usize = 1024;

pub struct Scope<'a> {
    outer: Option<&'a Scope<'a>>,
    variables: BTreeMap<&'a str, Variable<'a>>,
}

struct Variable<'a> {
    written: &'a Attribute,
    /// Whether an instance gives it, so that it was written outside the scope.
    is_given: bool,
    /// Whether it is worked out inside the scope all the same.
    is_derived: bool,
    /// Whether the `def` knows nothing of it.
    is_foreign: bool,
    value: OnceCell<String>,
}

impl<'a> Scope<'a> {
    /// The `var` elements among `defaults`, overridden by those among `given`.
    pub fn new(
        outer: Option<&'a Self>,
        defaults: &'a [Element],
        given: &'a [Element],
    ) -> Result<Self> {
        let mut variables = BTreeMap::<&str, Variable<'_>>::new();
        for (elements, is_given) in [(defaults, false), (given, true)] {
            for var in elements.iter().filter(|element| element.name == "var") {
                let name = var.required("name")?.value.trim();
                let written = var.attribute("value").map_or_else(|| var.required("value"), Ok)?;
                let is_foreign = is_given && !variables.contains_key(name);
                let is_derived = var.flag("derived")?;
                let variable =
                    Variable { written, is_given, is_derived, is_foreign, value: OnceCell::new() };
                if variables.insert(name, variable).is_some_and(|old| old.is_given == is_given) {
                    return Err(var.place.error(format!("the variable {name:?} is repeated")));
                }
            }
        }
        Ok(Self { outer, variables })
    }

    /// The value of `attribute`, with each `$…$` replaced. Errors point at `place`.
    pub fn substitute(&self, attribute: &Attribute, place: &Place) -> Result<String> {
        substitute(&attribute.value, place, 0, &|name| self.owner(name))
    }

    /// Warns of given variables that nothing has declared or read, which are likely mistyped.
    pub fn warn_of_unused(&self, losses: &mut Losses) {
        for (name, variable) in &self.variables {
            if variable.is_foreign && variable.value.get().is_none() {
                losses.warn(
                    &variable.written.place,
                    format_args!("nothing uses the variable {name:?}"),
                );
            }
        }
    }

    fn owner(&self, name: &str) -> Option<&Scope<'a>> {
        let mut scopes = std::iter::successors(Some(self), |scope| scope.outer);
        scopes.find(|scope| scope.variables.contains_key(name))
    }

    /// The value of one of its own variables.
    fn value(&self, own: &str, depth: usize) -> Result<String> {
        let Variable { written, is_given, is_derived, value, .. } = &self.variables[own];
        if let Some(known) = value.get() {
            return Ok(known.clone());
        }
        if depth > limits::NESTING {
            return Err(written.place.error(format!(
                "the variable {own:?} is defined by itself, or through more than {} others",
                limits::NESTING
            )));
        }
        let owner = |name: &str| {
            let outside = self.outer.filter(|_| *is_given && !is_derived || name == own);
            outside.and_then(|outer| outer.owner(name)).or_else(|| self.owner(name))
        };
        let text = substitute(&written.value, &written.place, depth + 1, &owner)?;
        Ok(value.get_or_init(|| text).clone())
    }
}

fn substitute<'a, 'b: 'a>(
    text: &str,
    place: &Place,
    depth: usize,
    owner: &dyn Fn(&str) -> Option<&'a Scope<'b>>,
) -> Result<String> {
    let bounded = |text: &str| match text.len() {
        ..=LONGEST_VALUE => Ok(()),
        _ => Err(place.error(format!("this value grows past the limit of {LONGEST_VALUE} bytes"))),
    };
    bounded(text)?;
    if !text.matches('$').count().is_multiple_of(2) {
        return Err(place.error(format!("a $ is not closed in {text:?}")));
    }
    let mut variable = |name: &str| match owner(name) {
        Some(scope) => scope.value(name, depth).map_err(Fault::Variable),
        None => Err(Fault::Own(format!("unknown variable {name:?}"))),
    };
    let mut result = String::new();
    for (index, piece) in text.split('$').enumerate() {
        let replaced = if index.is_multiple_of(2) {
            Ok(piece.to_owned())
        } else if arithmetic::is_name(piece.trim()) {
            variable(piece.trim())
        } else {
            arithmetic::evaluate(piece, &mut variable).map(|number| (number + 0.0).to_string())
        };
        result += &replaced.map_err(|fault| match fault {
            Fault::Own(cause) => place.error(format!("in ${piece}$: {cause}")),
            Fault::Variable(error) => error,
        })?;
        bounded(&result)?;
    }
    Ok(result)
}
