//! Errors and warnings, with the place that caused them.

use std::fmt;

use crate::legible;

/// The result of anything in pbd2d that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in broad terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scene, schedule, snapshot or argument is wrong or cannot be read.
    Input,
    /// The state stopped being finite.
    Diverged,
    /// The machine refused something, such as writing a file or starting a thread.
    Io,
}

/// A place in a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or the name given to text that has none.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One step on the way from a component or system to the value at fault.
#[derive(Clone, Debug)]
pub(crate) enum Selector {
    Field(String),
    Index(usize),
    Key(String),
}

/// A failure, printed as `file:line:column: subject: cause`.
///
/// Code that checks parameters names the value at fault with [`Error::in_field`] and
/// [`Error::at_index`], and the loader turns that into a line and column.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    cause: String,
    location: Option<Location>,
    /// What holds the value at fault, outermost first.
    subjects: Vec<String>,
    path: Vec<Selector>,
}

impl Error {
    /// Bad input, with its cause and, where there is one, the fix.
    pub fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            cause: cause.into(),
            location: None,
            subjects: Vec::new(),
            path: Vec::new(),
        }))
    }

    /// A name that is not among `known`, with the nearest one that is. `what` is a noun.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 32;
        let known: Vec<_> = known.into_iter().collect();
        let advice = match nearest(name, &known) {
            Some(near) if near.eq_ignore_ascii_case(name) => {
                format!("; names are case-sensitive, did you mean {near:?}?")
            }
            Some(near) => format!("; did you mean {near:?}?"),
            None if known.is_empty() => "; there are none".to_owned(),
            None if known.len() <= LISTED => format!("; expected one of {}", known.join(", ")),
            None => String::new(),
        };
        Self::input(format!("unknown {what} {name:?}{advice}"))
    }

    /// Says that the fault lies inside the field `name`.
    #[must_use]
    pub fn in_field(self, name: &str) -> Self {
        self.inside(Selector::Field(name.to_owned()))
    }

    /// Says that the fault lies inside item `index` of a list or tuple.
    #[must_use]
    pub fn at_index(self, index: usize) -> Self {
        self.inside(Selector::Index(index))
    }

    /// Says that the fault lies inside the entry `key` of a map.
    #[must_use]
    pub fn at_key(self, key: &str) -> Self {
        self.inside(Selector::Key(key.to_owned()))
    }

    fn inside(mut self, selector: Selector) -> Self {
        self.0.path.insert(0, selector);
        self
    }

    pub(crate) fn about(mut self, subject: impl Into<String>) -> Self {
        self.0.subjects.insert(0, subject.into());
        self
    }

    pub(crate) fn unless_in(mut self, file: &str) -> Self {
        self.0.location.take_if(|location| location.file == file);
        self
    }

    pub(crate) fn advise(mut self, fix: &str) -> Self {
        self.0.cause = format!("{}; {fix}", self.0.cause);
        self
    }

    /// Sets the location, unless a more precise one is known already.
    pub(crate) fn located(mut self, location: impl FnOnce(&[Selector]) -> Location) -> Self {
        if self.0.location.is_none() {
            self.0.location = Some(location(&self.0.path));
        }
        self
    }

    /// What went wrong, in broad terms.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where it went wrong, if the input came from text.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    // Edit distance is quadratic in the length, and nobody mistypes a name this long.
    const LONGEST: usize = 64;
    const MOST_COMPARED: usize = 10_000;
    const LEAST_SIMILARITY: f64 = 0.45;
    if name.len() > LONGEST {
        return None;
    }
    let name = name.to_lowercase();
    let similarity = |other: &str| {
        let other = other.to_lowercase();
        let contained =
            name.len().min(other.len()) > 2 && (other.contains(&name) || name.contains(&other));
        let alike = strsim::normalized_damerau_levenshtein(&name, &other);
        if contained { 0.5 + alike / 2.0 } else { alike }
    };
    let candidates = known.iter().take(MOST_COMPARED).rev();
    candidates
        .filter(|other| other.len() <= LONGEST)
        .map(|other| (similarity(other), *other))
        .filter(|(score, _)| *score >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, other)| other)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &self.0;
        if let Some(location) = &details.location {
            legible::write(f, &format!("{location}: "))?;
        }
        let mut subject = details.subjects.join(", ");
        for selector in &details.path {
            subject += &match selector {
                Selector::Field(name) if subject.is_empty() => name.clone(),
                Selector::Field(name) => format!(".{name}"),
                Selector::Index(index) => format!("[{index}]"),
                Selector::Key(key) => format!("[{key:?}]"),
            };
        }
        if !subject.is_empty() {
            legible::write(f, &format!("{subject}: "))?;
        }
        legible::write(f, &details.cause)
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Something that is probably a mistake but does not stop a run.
#[derive(Clone, Debug)]
pub struct Warning(pub(crate) Error);

impl Warning {
    /// Where it was written, if the input came from text.
    pub fn location(&self) -> Option<&Location> {
        self.0.location()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
