//! Systems, components and actions as a schedule or a scene holds them.

use std::sync::Arc;

use crate::{Error, text::Call};

/// One of them with its type erased, and the place where a file listed it.
pub(crate) struct Listed<T: ?Sized> {
    pub name: &'static str,
    pub value: Arc<T>,
    pub origin: Option<Call>,
    /// The name that a schedule has given this one call of a system.
    pub label: Option<Arc<str>>,
}

impl<T: ?Sized> Listed<T> {
    pub fn new(name: &'static str, value: Arc<T>, origin: Option<Call>) -> Self {
        Self { name, value, origin, label: None }
    }

    /// Its name, and then any label.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.name].into_iter().chain(self.label.as_deref())
    }

    /// Adds its name and its place to an error.
    pub fn blame(&self, error: Error) -> Error {
        Call::blame_if_known(self.origin.as_ref(), error).about(self.name)
    }
}

impl<T: ?Sized> Clone for Listed<T> {
    fn clone(&self) -> Self {
        Self {
            name: self.name,
            value: self.value.clone(),
            origin: self.origin.clone(),
            label: self.label.clone(),
        }
    }
}
