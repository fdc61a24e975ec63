//! XML files and their includes, as elements that know where they were written.

use std::{
    collections::HashSet,
    fmt::{self, Display},
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    rc::Rc,
};

use pbd2d::{Decoded, Error, Result, limits};

use super::Losses;

/// Bytes in a file with all that it includes. Real ones have a few thousand.
const MOST_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Place {
    file: Rc<str>,
    line: usize,
    column: usize,
    /// The outermost `instance` that it was written out for.
    instance: Option<Rc<Place>>,
}

impl Place {
    pub fn error(&self, cause: impl Display) -> Error {
        let instance = self.instance.as_ref().map(|place| format!(" (in the instance at {place})"));
        Error::input(format!("{self}: {cause}{}", instance.unwrap_or_default()))
    }

    pub fn within(&self, instance: Option<&Rc<Self>>) -> Self {
        Self { instance: instance.cloned(), ..self.clone() }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

pub struct Attribute {
    pub name: String,
    pub value: String,
    pub place: Place,
}

pub struct Element {
    pub name: String,
    pub place: Place,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The attribute, unless it is missing or blank.
    pub fn given(&self, name: &str) -> Option<&Attribute> {
        self.attribute(name).filter(|attribute| !attribute.value.trim().is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&Attribute> {
        self.given(name).ok_or_else(|| self.place.error(format!("<{}> needs `{name}`", self.name)))
    }

    /// Warns of each attribute that is in none of the `known` lists.
    pub fn expect_attributes(&self, known: &[&[&str]], losses: &mut Losses) {
        for Attribute { name, place, .. } in &self.attributes {
            if !known.iter().any(|list| list.contains(&name.as_str())) {
                losses.warn(place, format_args!("`{name}` of <{}> is skipped", self.name));
            }
        }
    }

    /// Warns that it has no place in the scene.
    pub fn skip(&self, losses: &mut Losses) {
        let id = self.given("id").map(|id| format!(" {:?}", id.value)).unwrap_or_default();
        losses.warn(&self.place, format_args!("<{}>{id} is skipped", self.name));
    }
}

/// What the root of a file holds, with each `include` replaced by what its file holds.
pub fn load(path: &Path, losses: &mut Losses) -> Result<Vec<Element>> {
    let (first, bytes_left) = (path.to_owned(), MOST_BYTES);
    let mut loader = Loader { first, open: Vec::new(), done: HashSet::new(), bytes_left };
    let mut elements = Vec::new();
    let bytes = loader.read(path).map_err(Error::input)?;
    loader.splice(path, &bytes, &mut elements, losses)?;
    Ok(elements)
}

struct Loader {
    first: PathBuf,
    /// The true paths of the chain of files being read.
    open: Vec<PathBuf>,
    done: HashSet<PathBuf>,
    bytes_left: u64,
}

impl Loader {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(self.bytes_left + 1).read_to_end(&mut bytes))
            .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(|| {
            format!(
                "{}: the XML is larger than the limit of {} MiB",
                path.display(),
                MOST_BYTES >> 20
            )
        })?;
        Ok(bytes)
    }

    fn splice(
        &mut self,
        path: &Path,
        bytes: &[u8],
        into: &mut Vec<Element>,
        losses: &mut Losses,
    ) -> Result<()> {
        let root = parse(path.display().to_string().into(), bytes, losses)?;
        if root.name != "tabletop" {
            return Err(root.place.error(format!("the root is <{}>, not <tabletop>", root.name)));
        }
        root.expect_attributes(&[&["xspan", "yspan"]], losses);
        if let Some(span) = root.given("xspan") {
            losses.warn(&span.place, "the table loses its edges, and becomes an endless ground");
        }
        self.open.push(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()));
        for child in root.children {
            if child.name != "include" {
                into.push(child);
            } else if let Some(included) = self.find(path, child.required("file")?)? {
                let bytes = self.read(&included).map_err(|cause| child.place.error(cause))?;
                self.splice(&included, &bytes, into, losses)?;
            }
        }
        self.done.extend(self.open.pop());
        Ok(())
    }

    /// The file that an include in `holder` names, unless it has been read already.
    fn find(&self, holder: &Path, file: &Attribute) -> Result<Option<PathBuf>> {
        let written = file.value.trim().replace('\\', "/");
        let candidates = [holder, &self.first].map(|path| folder_above(path).join(&written));
        let Some(path) = candidates.iter().find(|path| path.is_file()) else {
            return Err(file.place.error(format!(
                "cannot find the included file {}; its path begins at the folder above this file's own",
                candidates[0].display()
            )));
        };
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        if self.open.contains(&identity) {
            let cause = format!("files include each other in a cycle through {written:?}");
            return Err(file.place.error(cause));
        }
        if self.open.len() >= limits::NESTING {
            let cause = format!("files are included deeper than the limit of {}", limits::NESTING);
            return Err(file.place.error(cause));
        }
        Ok((!self.done.contains(&identity)).then(|| path.clone()))
    }
}

fn folder_above(file: &Path) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new(""));
    match folder.parent() {
        Some(above) if folder.file_name().is_some() && !folder.is_symlink() => above.to_owned(),
        _ => folder.join(".."),
    }
}

fn parse(file: Rc<str>, bytes: &[u8], losses: &mut Losses) -> Result<Element> {
    let Decoded { text, damage, .. } =
        Decoded::new(&file, bytes, xmldecl::parse(bytes).map(|declared| declared.name()));
    losses.warnings.extend(damage.iter().map(Error::to_string));
    let start = Place { file, line: 1, column: 1, instance: None };
    let mut cursor = Cursor { text: &text, offset: 0, place: start.clone() };
    match roxmltree::Document::parse(&text) {
        Ok(document) => convert(document.root_element(), &mut cursor, 0),
        Err(cause) => {
            use roxmltree::Error::*;
            let at = cause.pos();
            let place = match cause {
                UnclosedRootNode | UnexpectedEndOfStream => cursor.advance(text.trim_end().len()),
                DtdDetected => cursor.advance(text.find("<!DOCTYPE").unwrap_or(0)),
                _ => Place { line: at.row as usize, column: at.col as usize, ..start },
            };
            let cause = cause.to_string().replace(&format!(" at {at}"), "");
            Err(place.error(format!("cannot read the XML: {cause}")))
        }
    }
}

/// Counts lines and columns in one sweep over a text.
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    place: Place,
}

impl Cursor<'_> {
    fn advance(&mut self, offset: usize) -> Place {
        for character in self.text.get(self.offset..offset).unwrap_or_default().chars() {
            let Place { line, column, .. } = &mut self.place;
            (*line, *column) =
                if character == '\n' { (*line + 1, 1) } else { (*line, *column + 1) };
        }
        self.offset = self.offset.max(offset);
        self.place.clone()
    }
}

fn convert(
    node: roxmltree::Node<'_, '_>,
    cursor: &mut Cursor<'_>,
    depth: usize,
) -> Result<Element> {
    let place = cursor.advance(node.range().start);
    if depth > limits::NESTING {
        return Err(
            place.error(format!("elements nest deeper than the limit of {}", limits::NESTING))
        );
    }
    // Those with a namespace, such as the place of a schema, say nothing about the table.
    let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
    let attributes = attributes.map(|attribute| Attribute {
        name: attribute.name().to_owned(),
        value: attribute.value().to_owned(),
        place: cursor.advance(attribute.range().start),
    });
    let attributes = attributes.collect();
    let children = node.children().filter(roxmltree::Node::is_element);
    let children =
        children.map(|child| convert(child, cursor, depth + 1)).collect::<Result<_>>()?;
    Ok(Element { name: node.tag_name().name().to_owned(), place, attributes, children })
}
