//! Scenes: what a world starts from.

mod blueprint;
mod build;
mod change_action;
mod changes;
mod component;
mod live;
mod load;
mod remarks;
mod templates;

use std::{any::Any, fmt, path::PathBuf, sync::Arc};

pub use blueprint::{Blueprint, Copies};
pub use change_action::{Change, ComponentText};
pub(crate) use component::AnyComponent;
pub use component::{Build, Component, Phase};
pub use load::Document;
pub(crate) use remarks::Remarks;

use crate::{Action, Registry, Result, Schedule, Timing, Value, World, action::Timed, text::Call};

/// A value that a scene hands to the world as a resource.
pub(crate) trait AnySetting: Any + Value + Send + Sync {
    fn install(&self, world: &mut World) -> Result<()>;
}

impl<T: Value + Clone + hecs::Component> AnySetting for T {
    fn install(&self, world: &mut World) -> Result<()> {
        self.check()?;
        match (self as &dyn Any).downcast_ref::<Timing>() {
            Some(timing) => world.timing = timing.clone(),
            None => world.insert_resource(self.clone()),
        }
        Ok(())
    }
}

/// Settings, entities, timed actions and perhaps a schedule, read from RON or put together in Rust.
///
/// A scene is only a description: any number of simulations can be started from one.
#[derive(Clone, Default)]
pub struct Scene {
    title: String,
    caption: String,
    frames: Option<u64>,
    settings: Vec<Arc<dyn AnySetting>>,
    schedule: Option<Schedule>,
    /// Its children are the entities.
    root: Blueprint,
    actions: Vec<Timed>,
    files: Vec<PathBuf>,
    /// The lines of those files with bytes that are no text.
    damage: Vec<crate::Warning>,
    origin: Option<Call>,
}

impl Scene {
    /// An empty scene with the default settings and the standard schedule.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an entity. Ids follow the order in which entities are added.
    #[must_use]
    pub fn with_entity(mut self, name: &str, blueprint: Blueprint) -> Self {
        self.root = self.root.with_member(name, blueprint);
        self
    }

    /// Sets a resource, such as [`Timing`] or the physical settings, materials or camera.
    #[must_use]
    pub fn with<T: Value + Clone + hecs::Component>(mut self, setting: T) -> Self {
        self.settings.push(Arc::new(setting));
        self
    }

    /// Sets the schedule.
    #[must_use]
    pub fn with_schedule(mut self, schedule: Schedule) -> Self {
        self.schedule = Some(schedule);
        self
    }

    /// Adds an action that begins at `time` and lasts `duration`, both in seconds.
    #[must_use]
    pub fn with_action(mut self, time: f64, duration: f64, action: impl Action) -> Self {
        self.actions.push(Timed::new(time, duration, action));
        self
    }

    /// Sets the title, and the sentence or two that say what the scene shows.
    #[must_use]
    pub fn with_title(mut self, title: &str, caption: &str) -> Self {
        (self.title, self.caption) = (title.to_owned(), caption.to_owned());
        self
    }

    /// Sets how many frames a headless run lasts.
    #[must_use]
    pub fn with_frames(mut self, frames: u64) -> Self {
        self.frames = Some(frames);
        self
    }

    /// Its title, which may be empty.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// What it shows, which may be empty.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// How many frames a headless run lasts: 600 unless the scene says.
    pub fn frames(&self) -> u64 {
        self.frames.unwrap_or(600)
    }

    /// Its frame rate and its substeps.
    pub fn timing(&self) -> Timing {
        let settings = self.settings.iter().map(|setting| &**setting as &dyn Any);
        settings.rev().find_map(<dyn Any>::downcast_ref).cloned().unwrap_or_default()
    }

    /// The files that were read to load it: its own, and every included scene, schedule and
    /// [`Asset`](crate::Asset). Watch them to know when to load it again. Paths on the disk are
    /// absolute, and an [embedded](Scene::embedded) scene has none.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(crate) fn actions(&self) -> &[Timed] {
        &self.actions
    }

    pub(crate) fn build(&self, registry: &Registry) -> Result<(World, Schedule)> {
        let mut world = World::new(registry);
        self.damage.iter().for_each(|line| world.remarks.warn(|| line.0.clone()));
        for setting in registry.tables().defaults.iter().chain(&self.settings) {
            setting.install(&mut world)?;
        }
        let schedule = self.schedule.as_ref().unwrap_or(registry.standard_schedule());
        let blame = |error| Call::blame_if_known(self.origin.as_ref(), error);
        schedule.check(world.timing.most_substeps()).map_err(blame)?;
        build::members(&mut world, &self.root)?;
        schedule.listed().try_for_each(|(_, system)| system.value.admit(&world)).map_err(blame)?;
        Ok((world, schedule.clone()))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = f.debug_struct("Scene");
        scene.field("title", &self.title).field("entities", &self.root).finish_non_exhaustive()
    }
}
