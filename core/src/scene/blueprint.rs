//! The description of one entity.

use std::{fmt, sync::Arc};

use glam::DVec2;

use super::component::{AnyComponent, Component};
use crate::{Error, check, limits, listed::Listed, params, text::Node};

params! {
    /// Makes an entity many times over, on a grid. The copies of "x" are "x#1", "x#2" and so on,
    /// row by row.
    pub struct Copies {
        /// Columns and rows.
        count: [u32; 2] => check::each(check::between(1, limits::ENTITIES as u32)),
        /// From one column to the next, and from one row to the next, in metres.
        pitch: DVec2,
        /// How far every second row is shifted along x, in metres.
        stagger: f64 = 0.0,
    }
}

impl Copies {
    pub(super) fn total(&self) -> u64 {
        u64::from(self.count[0]) * u64::from(self.count[1])
    }

    pub(super) fn offsets(&self) -> impl Iterator<Item = DVec2> {
        (0..self.count[1]).flat_map(move |row| {
            let shift = DVec2::X * self.stagger * f64::from(row % 2);
            let cell = move |column| DVec2::new(f64::from(column), f64::from(row));
            (0..self.count[0]).map(move |column| cell(column) * self.pitch + shift)
        })
    }
}

/// An entity of a group, with the place where a file named it.
#[derive(Clone)]
pub(super) struct Child {
    pub name: String,
    pub origin: Option<Node>,
    pub blueprint: Blueprint,
}

impl Child {
    pub fn blame(&self, error: Error) -> Error {
        match &self.origin {
            Some(origin) => origin.blame(error),
            None => error,
        }
    }
}

/// The components of an entity and, if it is a group, the entities inside it.
///
/// A blueprint serves as a template: clone it, and replace what differs.
#[derive(Clone, Default)]
pub struct Blueprint {
    pub(super) components: Vec<Listed<dyn AnyComponent>>,
    pub(super) children: Vec<Child>,
    pub(super) copies: Option<Copies>,
}

impl Blueprint {
    /// An entity without components.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a component. Unless an entity may have several, it replaces one of the same name.
    #[must_use]
    pub fn with<T: Component>(mut self, component: T) -> Self {
        self.components.retain(|listed| T::REPEATABLE || listed.name != T::NAME);
        self.components.push(Listed::new(T::NAME, Arc::new(component), None));
        self
    }

    /// Makes it a group with `member` inside. In a group "g", a member "x" is called "g/x".
    #[must_use]
    pub fn with_member(mut self, name: &str, member: Blueprint) -> Self {
        self.children.push(Child { name: name.to_owned(), origin: None, blueprint: member });
        self
    }

    /// Makes the entity, with its members, many times over.
    #[must_use]
    pub fn with_copies(mut self, copies: Copies) -> Self {
        self.copies = Some(copies);
        self
    }

    /// How many entities each copy becomes.
    pub(super) fn patch_count(&self) -> usize {
        self.components.iter().map(|listed| listed.value.patch_count()).fold(1, usize::max)
    }
}

impl fmt::Debug for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.components.iter().map(|listed| listed.name))
            .entries(self.children.iter().map(|child| (&child.name, &child.blueprint)))
            .finish()
    }
}

impl<T: Component> From<T> for Blueprint {
    fn from(component: T) -> Self {
        Self::new().with(component)
    }
}
