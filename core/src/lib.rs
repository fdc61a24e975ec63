//! The framework under pbd2d: a registry of named systems and components, scenes and schedules
//! read from RON, a runner that threads and times systems, and snapshots. It knows no physics.
//!
//! Depend on the `pbd2d` crate. Only what that crate re-exports is a stable interface.

mod action;
pub mod check;
mod color;
mod error;
mod legible;
pub mod limits;
mod listed;
mod named;
mod output;
mod params;
mod platform;
mod profile;
mod registry;
mod runner;
mod scene;
mod schedule;
mod sealed;
mod simulation;
mod sketch;
mod snapshot;
mod step;
mod system;
mod text;
mod world;

pub use action::{Action, Moment, Remove, Substeps, Switch};
pub use check::Value;
pub use color::Color;
pub use error::{Error, ErrorKind, Location, Result, Warning};
pub use named::Named;
pub use output::OutputFile;
pub use params::{Description, Field, IntoField, Params};
pub use platform::shuffle;
pub use profile::{Profile, Span, SystemTime};
pub use registry::{Registry, bare_registry};
pub use runner::columns::{Bodies, Parts, Without};
pub use runner::{watch::Watched, workload::Workload};
pub use scene::{
    Blueprint, Build, Change, Component, ComponentText, Copies, Document, Phase, Scene,
};
pub use schedule::{Entry, Schedule, Stage};
pub use simulation::{Convergence, Simulation};
pub use sketch::{Mark, Sketch};
pub use snapshot::{OldValue, Snapshot, State};
pub use step::{Step, Stride, Timing};
pub use system::{BodySystem, IntoSystem, Role, System, Work};
pub use text::{Asset, Decoded, files::FileSource, tokens};
pub use world::{Asleep, Id, Origin, Pieces, Remap, Removed, Reshaped, Scaling, Spawned, World};

#[doc(hidden)]
pub use {params::write_ron, sealed::Sealed};
