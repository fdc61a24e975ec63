//! Scenes from RON.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Scene, templates};
use crate::{
    Registry, Result, Schedule,
    action::Timed,
    check,
    text::{self, Call, Node, Source},
};

const FIELDS: [&str; 10] = [
    "version",
    "title",
    "caption",
    "frames",
    "settings",
    "schedule",
    "include",
    "templates",
    "entities",
    "actions",
];

/// A file that holds either a scene or a schedule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Document {
    /// The file begins with `Scene`.
    Scene(Box<Scene>),
    /// The file begins with `Schedule`, `Standard` or `File`.
    Schedule(Schedule),
}

impl Document {
    /// Reads a file as whichever of the two it says it is.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let root = Source::read(path.as_ref(), registry.files())?;
        if ["Schedule", "Standard", "File"].iter().any(|name| root.text().starts_with(name)) {
            return Schedule::read_file(&root, registry).map(Self::Schedule);
        }
        read_scene(&root, registry).map(|scene| Self::Scene(Box::new(scene)))
    }
}

impl Scene {
    /// Reads a scene from a file, in UTF-8 or UTF-16. Paths inside it are relative to the file.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        read_scene(&Source::read(path.as_ref(), registry.files())?, registry)
    }

    /// Reads a scene from text. Errors give `name` as the file, and paths inside it are relative to
    /// the working directory, or to the root of the registry's [`FileSource`](crate::FileSource).
    pub fn from_ron(name: &str, text: &str, registry: &Registry) -> Result<Self> {
        read_scene(&Source::from_text(name, text, registry.files())?, registry)
    }

    /// Reads the scene `path` from `files`, each a path and its contents as from `include_bytes!`.
    /// The files that it names must be among them too, and the disk is not read.
    pub fn embedded(
        path: &str,
        files: &'static [(&'static str, &'static [u8])],
        registry: &Registry,
    ) -> Result<Self> {
        let scene = read_scene(&Source::read(Path::new(path), Arc::new(files))?, registry)?;
        Ok(Self { files: Vec::new(), ..scene })
    }
}

fn open(root: &Node) -> Result<Call> {
    let mut call = Call::read(root)?;
    call.expect_name("Scene")?;
    text::take_version(&mut call)?;
    Ok(call)
}

fn read_scene(root: &Node, registry: &Registry) -> Result<Scene> {
    let mut call = open(root)?;
    let sections = registry.tables().sections.keys().copied();
    let known: Vec<_> = FIELDS.into_iter().chain(sections).collect();
    let mut misplaced = setting_names(registry);
    misplaced.retain(|name| !known.contains(name));
    if let Some(key) = call.key_among(&misplaced) {
        return Err(key.error(format!("this belongs in `settings: ({}: …)`", key.text())));
    }
    call.allow_only(&known)?;

    let mut scene = Scene::new();
    scene.title = call.take_value("title")?.unwrap_or_default();
    scene.caption = call.take_value("caption")?.unwrap_or_default();
    scene.frames = call.take_value("frames")?;
    if let Some(settings) = call.take("settings") {
        read_settings(&settings, registry, &mut scene)
            .map_err(|error| error.in_field("settings"))?;
    }
    for (key, (_, read)) in &registry.tables().sections {
        if let Some(section) = call.take(key) {
            scene.settings.push(read(&section).map_err(|error| error.in_field(key))?);
        }
    }
    if let Some(schedule) = call.take("schedule") {
        scene.schedule = Some(Schedule::read(&schedule, registry)?);
    }

    let mut contents = Contents::default();
    contents.gather(&mut call)?;
    scene.damage = [&root.source().damage[..], &contents.damage].concat();
    scene.root = templates::write_out(&contents.templates, &contents.groups, registry)?;

    if let Some(actions) = call.take("actions") {
        let read = |node| read_action(Call::read(node)?, registry);
        scene.actions = actions.list()?.iter().map(read).collect::<Result<_>>()?;
    }
    scene.files = root.source().used().keys().cloned().collect();
    scene.origin = Some(call);
    Ok(scene)
}

pub(super) fn setting_names(registry: &Registry) -> Vec<&'static str> {
    registry.tables().settings.values().flat_map(|entry| entry.field_names()).collect()
}

/// Deals the fields of `settings` out to the registered structs that own them.
fn read_settings(node: &Node, registry: &Registry, scene: &mut Scene) -> Result<()> {
    let call = Call::read(node)?;
    call.allow_only(&setting_names(registry))?;
    for entry in registry.tables().settings.values() {
        scene.settings.push(entry.parse(&call.select(&entry.field_names()))?);
    }
    Ok(())
}

fn read_action(mut call: Call, registry: &Registry) -> Result<Timed> {
    let entry = registry.action_named(call.name()).map_err(|error| call.blame(error))?;
    call.allow_only(&[&["time", "duration"], &entry.field_names()[..]].concat())?;
    let time = call.take_checked("time", check::non_negative)?.unwrap_or(0.0);
    let duration = call.take_checked("duration", check::non_negative)?.unwrap_or(0.0);
    Ok(Timed { time, duration, action: entry.list(call)? })
}

/// The templates and entities of a scene and of the files that it includes.
#[derive(Default)]
struct Contents {
    templates: Vec<Node>,
    groups: Vec<Node>,
    damage: Vec<crate::Warning>,
    /// A file that is reached in two ways counts once.
    seen: HashSet<Option<PathBuf>>,
}

impl Contents {
    fn gather(&mut self, scene: &mut Call) -> Result<()> {
        for file in scene.take("include").map_or(Ok(Vec::new()), |files| files.list())? {
            let path =
                Call::file_path(&file)?.ok_or_else(|| file.error("expected File(\"path\")"))?;
            let root = Source::include(&path)?;
            if self.seen.insert(root.source().chain.last().cloned()) {
                self.damage.extend_from_slice(&root.source().damage);
                let mut included = open(&root)?;
                let allowed = included.allow_only(&["include", "templates", "entities"]);
                allowed.map_err(|error| error.about("in an included scene"))?;
                self.gather(&mut included)?;
            }
        }
        self.templates.extend(scene.take("templates"));
        self.groups.extend(scene.take("entities"));
        Ok(())
    }
}
