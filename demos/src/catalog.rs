//! The scenes that can be asked for by name.

use std::path::{Path, PathBuf};

use pbd2d::{Document, Error, Registry, Result, Scene};

use crate::{editor::Embedded, showcase};

/// The names of the scenes in `scenes/`, and the path and contents of each file there.
const BUILT_IN: (&[&str], &[(&str, &[u8])]) = include!(concat!(env!("OUT_DIR"), "/scenes.rs"));
const DEFAULT_SCENE: &str = "playground";

/// The names of the built-in scenes, in alphabetical order.
pub fn built_in_names() -> impl ExactSizeIterator<Item = &'static str> {
    BUILT_IN.0.iter().copied()
}

/// Reads the built-in scene `name`. The error for an unknown name offers the nearest one.
pub fn built_in_scene(name: &str, registry: &Registry) -> Result<Scene> {
    if !BUILT_IN.0.contains(&name) {
        return Err(Error::unknown("scene", name, built_in_names()));
    }
    Scene::embedded(&format!("{name}.ron"), BUILT_IN.1, registry)
}

/// The built-in scenes and a program's own, with the registry that reads them.
#[derive(Clone)]
pub(crate) struct Catalog {
    registry: Registry,
    own: Vec<(String, Scene)>,
    /// The scene that the program has chosen to show first.
    pub default: Option<String>,
}

/// A scene on offer. It may not load, if the registry lacks what it names.
pub(crate) struct Listing {
    pub name: String,
    pub scene: Result<Scene>,
}

impl Listing {
    pub fn is_benchmark(&self) -> bool {
        self.scene.as_ref().is_ok_and(|scene| scene.caption().starts_with("Benchmark"))
    }
}

impl Catalog {
    pub fn new(registry: Registry) -> Self {
        Self { registry, own: Vec::new(), default: None }
    }

    pub fn add(&mut self, name: &str, scene: Scene) {
        self.own.retain(|(known, _)| known != name);
        self.own.push((name.to_owned(), scene));
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The scene to show when the user names none.
    pub fn default_name(&self) -> &str {
        let standard = || self.names().find(|name| *name == DEFAULT_SCENE);
        self.default.as_deref().or_else(standard).or(self.names().next()).unwrap_or(DEFAULT_SCENE)
    }

    /// Every scene: the default first, and the benchmarks last.
    pub fn listings(&self) -> Vec<Listing> {
        let list = |name: &str| Listing { name: name.to_owned(), scene: self.named(name) };
        let mut listings: Vec<_> = self.names().map(list).collect();
        let default = self.default_name();
        listings.sort_by_key(|listing| (listing.name != default, listing.is_benchmark()));
        listings
    }

    /// The scene that a command's argument stands for.
    pub fn scene(&self, argument: &Path) -> Result<Scene> {
        self.made(argument).unwrap_or_else(|| Scene::load(argument, &self.registry))
    }

    /// The RON file that an argument stands for, if any, and the files that it is among if it is built in.
    pub fn text_of(&self, argument: &Path) -> Option<(PathBuf, Option<Embedded>)> {
        let Some(name) = self.as_name(argument) else {
            let is_xml = argument.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"));
            let is_text = !is_xml && showcase::shape_in(argument).is_none();
            return is_text.then(|| (argument.to_owned(), None));
        };
        let is_built_in = BUILT_IN.0.contains(&name) && self.own.iter().all(|(own, _)| own != name);
        is_built_in.then(|| (format!("{name}.ron").into(), Some(BUILT_IN.1)))
    }

    /// The scene or schedule that a command's argument stands for.
    pub fn document(&self, argument: &Path) -> Result<Document> {
        match self.made(argument) {
            Some(scene) => Ok(Document::Scene(Box::new(scene?))),
            None => Document::load(argument, &self.registry),
        }
    }

    /// The scene for a name, or for a file that is an image or a mesh.
    fn made(&self, argument: &Path) -> Option<Result<Scene>> {
        let named = self.as_name(argument).map(|name| self.named(name));
        if named.is_none()
            && argument.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"))
        {
            let file = argument.display();
            let cause =
                format!("{file}: XML is no scene; `pbd2d import` makes one of a SMILE table setup");
            // A scene may have any name.
            return Some(Scene::load(argument, &self.registry).map_err(|error| {
                if argument.is_file() { pbd2d::Error::input(cause) } else { error }
            }));
        }
        named.or_else(|| {
            Some(showcase::scene(argument, showcase::shape_in(argument)?, &self.registry))
        })
    }

    /// The argument, unless it is a path. A known name wins over a file, which `./` then reaches.
    fn as_name<'a>(&self, argument: &'a Path) -> Option<&'a str> {
        let text = argument.to_str()?;
        let is_path = argument.is_file() || text.contains(['/', '\\', '.']);
        (!is_path || self.names().any(|name| name == text)).then_some(text)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let own = self.own.iter().map(|(name, _)| name.as_str());
        let built_in = BUILT_IN.0.iter().copied();
        own.chain(built_in.filter(|name| self.own.iter().all(|(own, _)| own != name)))
    }

    fn named(&self, name: &str) -> Result<Scene> {
        match self.own.iter().find(|(known, _)| known == name) {
            Some((_, scene)) => Ok(scene.clone()),
            None if self.names().any(|known| known == name) => built_in_scene(name, &self.registry),
            None => Err(Error::unknown("scene", name, self.names())),
        }
    }
}
