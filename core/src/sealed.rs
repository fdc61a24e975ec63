//! Keeps the traits that extend this crate's types free to gain methods.

use crate::{Build, Registry, World};

/// The traits that require this are for calling, and only pbd2d implements them.
pub trait Sealed {}

impl Sealed for Build<'_> {}
impl Sealed for Registry {}
impl Sealed for World {}
