//! The scenes that can be asked for by name.

use std::path::{Path, PathBuf};

use pbd2d::{Document, Error, Registry, Result, Scene};

use crate::{editor::Embedded, showcase};

/// The names of the scenes in `scenes/`, and the path and contents of each file there.
pub(crate) static BUILT_IN: (&[&str], &[(&str, &[u8])]) =
    include!(concat!(env!("OUT_DIR"), "/scenes.rs"));
const DEFAULT_SCENE: &str = "harbour";

/// The gallery: each subject with its demos, in the order in which they are shown.
const GALLERY: &[(&str, &[&str])] = &[
    (
        "Soft bodies",
        &[
            "playground",
            "duck",
            "elastic-boxes",
            "stars",
            "dent",
            "stiffness-ladder",
            "trampoline",
            "balloons",
        ],
    ),
    (
        "Ropes and cloth",
        &["flag", "cloth-ball", "rope-heap", "triple-pendulum", "tree", "slingshot"],
    ),
    ("Rigid bodies", &["siege", "dominoes", "newtons-cradle", "boulder", "drum"]),
    (
        "Water and sand",
        &["harbour", "flood", "water-wheel", "water-balloons", "honey", "hourglass"],
    ),
    (
        "Machines",
        &["truck", "car", "linkage", "arm", "ragdoll", "rail", "bolt-and-nut", "screwable-cubes"],
    ),
    ("Heavy loads", &["river-bridge", "crane", "wrecking-ball", "beams"]),
    ("Contacts", &["ramps", "bullets", "conveyor", "washing-machine"]),
    ("Games", &["ledges", "slicing", "cheese", "spells", "planet"]),
    (
        "Solvers",
        &[
            "substeps-or-passes",
            "last-word",
            "ribbons",
            "laws",
            "solver-modes",
            "model-pendulum",
            "model-line",
            "model-grid",
            "model-swing",
            "model-rope",
        ],
    ),
];

/// Released scenes that others have replaced: `bridge` by `river-bridge`, and `cradle` by
/// `newtons-cradle`. They are not listed, but load by name so that their snapshots still resume.
const REPLACED: [&str; 2] = ["bridge", "cradle"];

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
    /// The heading under which it is shown.
    pub subject: &'static str,
    pub scene: Result<Scene>,
}

fn is_benchmark(scene: &Result<Scene>) -> bool {
    scene.as_ref().is_ok_and(|scene| scene.caption().starts_with("Benchmark"))
}

/// Where a scene stands in the list. The variants are in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Default,
    Own,
    Gallery { subject: usize, demo: usize },
    Other,
    Benchmark,
}

impl Place {
    fn in_gallery(name: &str) -> Option<Self> {
        GALLERY.iter().enumerate().find_map(|(subject, (_, demos))| {
            Some(Self::Gallery { subject, demo: demos.iter().position(|demo| *demo == name)? })
        })
    }

    fn subject(self) -> &'static str {
        match self {
            Self::Default => "Start here",
            Self::Own => "This program",
            Self::Gallery { subject, .. } => GALLERY[subject].0,
            Self::Other => "Other",
            Self::Benchmark => "Benchmarks",
        }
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

    #[cfg(target_family = "wasm")]
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// The scene to show when the user names none.
    pub fn default_name(&self) -> &str {
        let standard = || self.names().find(|name| *name == DEFAULT_SCENE);
        self.default.as_deref().or_else(standard).or(self.names().next()).unwrap_or(DEFAULT_SCENE)
    }

    /// The scenes on offer, with those of one subject together: the default, the program's own,
    /// the gallery, and last the benchmarks.
    pub fn listings(&self) -> Vec<Listing> {
        let list = |name: &str| {
            let scene = self.named(name);
            let place = self.place(name, &scene)?;
            Some((place, Listing { name: name.to_owned(), subject: place.subject(), scene }))
        };
        let mut listings: Vec<_> = self.names().filter_map(list).collect();
        listings.sort_by_key(|(place, _)| *place);
        listings.into_iter().map(|(_, listing)| listing).collect()
    }

    /// `None` for a scene that is not listed.
    fn place(&self, name: &str, scene: &Result<Scene>) -> Option<Place> {
        if name == self.default_name() {
            Some(Place::Default)
        } else if is_benchmark(scene) {
            Some(Place::Benchmark)
        } else if self.own.iter().any(|(own, _)| own == name) {
            Some(Place::Own)
        } else {
            (!REPLACED.contains(&name)).then(|| Place::in_gallery(name).unwrap_or(Place::Other))
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gallery_names_only_built_in_scenes_and_each_once() {
        let demos = Vec::from_iter(GALLERY.iter().flat_map(|(_, demos)| *demos).chain(&REPLACED));
        for (index, name) in demos.iter().enumerate() {
            assert!(BUILT_IN.0.contains(name) && !demos[..index].contains(name), "{name}");
        }
    }

    #[test]
    fn the_scenes_of_a_program_come_after_its_default_and_before_the_gallery() {
        let mut catalog = Catalog::new(pbd2d::registry());
        catalog.add("bridge", Scene::new());
        catalog.default = Some("duck".into());
        let listings = catalog.listings();
        let first = Vec::from_iter(listings[..3].iter().map(|it| (it.name.as_str(), it.subject)));
        assert_eq!(
            first,
            [("duck", "Start here"), ("bridge", "This program"), ("playground", "Soft bodies")]
        );
    }
}
