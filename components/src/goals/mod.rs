//! Goals: constraints that say where and how something should move.
//!
//! Every kind that a scene can list is built into the same data, a [`Goal`] with its [`Term`]s.

/// Defines a kind of goal: the given fields, then those that every goal has.
macro_rules! goal_params {
    ($(#[doc = $doc:literal])* pub struct $name:ident { $($fields:tt)* }) => {
        pbd2d_core::params! {
            $(#[doc = $doc])*
            pub struct $name {
                $($fields)*
                /// The share of the error that is removed in 1/60 s. At 0 it only reports.
                weight: f64 = 1.0 => pbd2d_core::check::fraction,
                /// Its name within the entity. Left out, its kind in lower case.
                id: Option<String> = None => pbd2d_core::check::optional($crate::goals::draft::check_id),
                /// Notes for your own code.
                properties: pbd2d_core::Named<String> = pbd2d_core::Named::default(),
                /// The linear and the angular error up to which it is met. Left out, (0.01, 1).
                tolerance: Option<[f64; 2]> = None => $crate::goals::draft::check_tolerance,
            }
        }

        impl $name {
            fn heading(&self) -> $crate::goals::draft::Heading<'_> {
                $crate::goals::draft::Heading {
                    kind: stringify!($name),
                    weight: self.weight,
                    id: self.id.as_deref(),
                    properties: &self.properties,
                    tolerance: self.tolerance,
                }
            }
        }
    };
}

/// Defines a kind of goal that joins two things, and may break.
macro_rules! joint_params {
    ($(#[doc = $doc:literal])* pub struct $name:ident { $($fields:tt)* }) => {
        goal_params! {
            $(#[doc = $doc])*
            pub struct $name {
                $($fields)*
                /// The mean force over a frame at which it breaks, in N. Left out, none does.
                break_force: Option<f64> = None => pbd2d_core::check::optional(pbd2d_core::check::positive),
                /// The mean torque over a frame at which it breaks, in N·m. Left out, none does.
                break_torque: Option<f64> = None => pbd2d_core::check::optional(pbd2d_core::check::positive),
            }
        }

        impl $name {
            /// Gives the entity a joint with these terms.
            fn join(
                &self,
                entity: &mut pbd2d_core::Build<'_>,
                nature: $crate::goals::Nature,
                terms: Vec<$crate::goals::Term>,
            ) -> pbd2d_core::Result<()> {
                let strength = [self.break_force, self.break_torque];
                if strength != [None; 2] {
                    entity.needs("a joint that can break");
                }
                let goal = self.heading().goal(entity, nature, terms)?;
                $crate::goals::draft::add(entity, $crate::goals::GoalState { strength, ..goal });
                Ok(())
            }
        }
    };
}

/// Defines a kind of goal that has any subject, any parent and an offset.
macro_rules! placed_goal_params {
    ($(#[doc = $doc:literal])* pub struct $name:ident { $($fields:tt)* }) => {
        goal_params! {
            $(#[doc = $doc])*
            pub struct $name {
                $($fields)*
                /// The name of the body that it moves. Left out, the entity's own.
                body: Option<String> = None,
                /// Moves this point of the body alone.
                point: Option<u32> = None,
                /// The place on the whole body, in its shape's coordinates. Left out, the centre of mass.
                anchor: Option<glam::DVec2> = None,
                /// Moves this named joint, instead of a `body`.
                joint: Option<String> = None,
                /// The name of a body or a frame. Left out, the entity's frame.
                parent: Option<String> = None,
                /// The origin of the goal's frame in the parent's, in metres.
                offset: glam::DVec2 = (0.0, 0.0),
                /// The angle of the goal's frame in the parent's, in degrees.
                turn: f64 = 0.0,
                /// The most force that it exerts, in N. Left out, any.
                force: Option<f64> = None => pbd2d_core::check::optional(pbd2d_core::check::non_negative),
                /// The most torque that it exerts, in N·m. Left out, any.
                torque: Option<f64> = None => pbd2d_core::check::optional(pbd2d_core::check::non_negative),
            }
        }

        impl $name {
            fn placing(&self) -> $crate::goals::draft::Placing<'_> {
                $crate::goals::draft::Placing {
                    body: self.body.as_deref(),
                    point: self.point,
                    anchor: self.anchor,
                    joint: self.joint.as_deref(),
                    parent: self.parent.as_deref(),
                    offset: self.offset,
                    turn: self.turn,
                    force: self.force,
                    torque: self.torque,
                }
            }
        }
    };
}

/// The `unbuild` of a kind of goal.
macro_rules! unbuild_goals {
    () => {
        fn unbuild(world: &mut pbd2d_core::World, id: pbd2d_core::Id) -> pbd2d_core::Result<bool> {
            Ok($crate::goals::references::remove_kind(
                world,
                id,
                <Self as pbd2d_core::Params>::NAME,
            ))
        }
    };
}

mod draft;
mod goal;
mod joints;
mod kinds;
mod links;
mod path;
mod posture;
mod references;
mod route;
mod setting;
mod site;
mod zone;

pub use goal::{Aim, Goal, GoalState, Goals, Nature, Rate, Reading, Term};
pub use joints::{Hinge, Motor, Slider, Tip, Wheel};
pub use kinds::{Acceleration, Region, Velocity};
pub use links::{Gear, Rope, Spring, Weld};
pub use path::{Path, Waypoint};
pub use posture::{Joint, Posture};
pub use references::reattach;
pub use route::{Cursor, Frames, Route, Stop, Travel};
pub use setting::{Glide, Setting};
pub use site::{Carrier, Site};
pub use zone::{Interval, RegionShape, Zone};

use pbd2d_core::Registry;

use crate::joints::JointGraph;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Region>().add_component::<Velocity>().add_component::<Acceleration>();
    registry.add_component::<Path>().add_component::<Joint>().add_component::<Posture>();
    registry.add_component::<Hinge>().add_component::<Slider>().add_component::<Tip>();
    registry.add_component::<Wheel>().add_component::<Weld>().add_component::<Gear>();
    registry.add_component::<Spring>().add_component::<Rope>();
    registry.add_component::<Motor>().add_state::<Goals>();
    registry.on_built(references::note).on_removed(references::forget);
    registry.on_reshaped(references::follow).on_renewed(references::follow_renewal);
    JointGraph::register::<Goals>(registry);
}
