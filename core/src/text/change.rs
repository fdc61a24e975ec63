//! Putting a new value at a path within RON.

use super::{Call, Node, Source};
use crate::{Description, Error, Registry, Result};

/// A new value, and how errors call its place.
pub(crate) struct Change {
    value: Node,
    name: String,
}

/// The first of the dotted parts of a path, and the others.
fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// The longest of some names with which a path begins, and the rest. A name may hold dots itself.
pub(crate) fn split_name<'a, 'b>(
    what: &str,
    path: &'a str,
    names: impl IntoIterator<Item = &'b str>,
) -> Result<(&'a str, &'a str)> {
    let names = Vec::from_iter(names);
    let fits = |name: &&&str| {
        path.strip_prefix(**name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    match names.iter().filter(fits).map(|name| name.len()).max() {
        Some(length) => Ok((&path[..length], path.get(length + 1..).unwrap_or(""))),
        None => Err(Error::unknown(what, split(path).0, names)),
    }
}

impl Change {
    pub fn new(name: &str, value: &str, registry: &Registry) -> Result<Self> {
        crate::check::require(!value.trim().is_empty(), "expected a value", &value)?;
        let name = name.to_owned();
        let value = Source::from_text(&name, value, registry.files())?;
        // Or it could add fields of its own to the call that it is put in.
        match value.source().sibling(&name, format!("[{}]", value.text()))?.list()?.len() {
            1 => Ok(Self { value, name }),
            _ => Err(value.error("expected one value; a vector stands in round brackets")),
        }
    }

    pub fn value(&self) -> &Node {
        &self.value
    }

    /// Reads text whose paths are relative to the working directory, as those of the value are.
    pub fn read(&self, text: String) -> Result<Node> {
        self.value.source().sibling(&self.name, text)
    }

    /// The call of a registered struct, with the value at `path`. Its other fields keep their places in their files.
    pub fn in_call(&self, call: &Call, path: &str, kind: &Description) -> Result<Call> {
        let (name, rest) = split_name("field", path, kind.fields.iter().map(|field| field.name))?;
        let default = || {
            let field = kind.fields.iter().find(|field| field.name == name);
            self.read(field.map_or(String::new(), |field| field.value.clone()))
        };
        let old = if rest.is_empty() {
            self.value.clone()
        } else {
            call.field(name).cloned().map_or_else(default, Ok)?
        };
        let text = format!("{}({name}: {})", kind.name, self.in_text(&old, rest)?);
        Ok(Call::read(&old.source().sibling(&self.name, text)?)?.over(call))
    }

    /// The text of a call or a map, with the value at `path`.
    pub fn in_text(&self, node: &Node, path: &str) -> Result<String> {
        if path.is_empty() {
            return Ok(self.value.text().to_owned());
        }
        if node.text().starts_with('{') {
            let entries = node.entries()?;
            let (name, rest) = split_name("name", path, entries.iter().map(|entry| &*entry.0))?;
            let write = |(own, key, value): &(String, Node, Node)| {
                let value =
                    if own == name { self.in_text(value, rest)? } else { value.text().to_owned() };
                Ok(format!("{}: {value}", key.text()))
            };
            return Ok(format!(
                "{{{}}}",
                entries.iter().map(write).collect::<Result<Vec<_>>>()?.join(", ")
            ));
        }
        let (name, rest) = split(path);
        let no_field = || Error::input(format!("`{}` has no field {name:?}", node.text()));
        let call = Call::read(node).map_err(|_| no_field())?;
        let old = if rest.is_empty() { node } else { call.field(name).ok_or_else(no_field)? };
        Ok(call.text_with(name, &self.in_text(old, rest)?))
    }
}
