//! RON text that remembers where each part came from.
//!
//! A file is split at its brackets and commas into [`Node`]s, and the `ron` crate reads the values.
//! Keeping the nodes lets a template be merged field by field, and lets an error found long after
//! parsing, such as an index out of range, name its line and column.

mod asset;
mod call;
mod change;
mod decode;
mod explain;
pub(crate) mod files;
mod node;
mod source;
pub mod tokens;

pub use asset::Asset;
pub(crate) use call::Call;
pub(crate) use change::{Change, split_name};
pub use decode::Decoded;
pub(crate) use node::Node;
pub(crate) use source::Source;

use ron::extensions::Extensions;

use crate::{Result, check};

/// The newest version of the scene and schedule formats.
const FORMAT_VERSION: u32 = 1;

pub(crate) fn ron_options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Takes the `version` field out of a file's outermost call, and refuses one that is not known.
pub(crate) fn take_version(call: &mut Call) -> Result<()> {
    call.take_checked("version", |version: &u32| {
        let rule = format_args!("this release reads format version {FORMAT_VERSION}");
        check::require(*version == FORMAT_VERSION, rule, version)
    })?;
    Ok(())
}
