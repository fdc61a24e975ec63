//! Soft bodies, rigid bodies and fluids in 2D, as an entity component system.
//!
//! A [`Scene`] describes entities by their [`components`]. A [`Schedule`] lists the [`systems`] that
//! process them. A [`Simulation`] steps both, and its [`World`] holds the [`state`].
//!
//! ```
//! use pbd2d::prelude::*;
//!
//! let jelly = Blueprint::new()
//!     .with(Body::new(Rectangle::default().points([6, 6])).at((0.0, 2.0)))
//!     .with(EdgeLength::default().compliance(1e-3))
//!     .with(TriangleArea::default())
//!     .with(Collider::default());
//! let scene = Scene::new()
//!     .with_entity("floor", Blueprint::new().with(Ground::default()))
//!     .with_entity("jelly", jelly);
//!
//! let mut simulation = Simulation::new(&scene, &pbd2d::registry())?;
//! for _ in 0..300 {
//!     simulation.step()?;
//! }
//!
//! let world = simulation.world();
//! let points = world.get::<Points>(world.find("jelly")?).expect("it is a body");
//! assert!((points.center().y - 0.5).abs() < 0.05);
//! # Ok::<(), pbd2d::Error>(())
//! ```
//!
//! Lengths are metres, y is up, masses are kg, and angles are degrees, counter-clockwise.
//!
//! # What is guaranteed
//!
//! The same scene and the same edits give the same bits at any thread count and SIMD level, and
//! after a [`Snapshot`] is restored. They may differ from one release of pbd2d to the next.
//!
//! What these pages show keeps working in later releases, and scenes, schedules and snapshots keep
//! opening. Items that they do not show are internal, and may change in any release.

pub use glam;
pub use hecs;
pub use parry2d;
pub use pbd2d_components::{
    body::{BuildBody, state_hash},
    constraints::Constraint,
    geometry,
    shapes::Texture,
};
pub use pbd2d_core::{
    Action, Asset, Blueprint, Bodies, BodySystem, Build, Color, Component, Convergence, Decoded,
    Description, Document, Entry, Error, ErrorKind, Field, FileSource, Id, IntoField, IntoSystem,
    Location, Mark, Moment, Named, OldValue, Origin, OutputFile, Params, Parts, Phase, Pieces,
    Profile, Registry, Remap, Result, Role, Scaling, Scene, Schedule, Simulation, Sketch, Snapshot,
    Span, Stage, State, Step, Stride, System, SystemTime, Value, Warning, Watched, Without, Work,
    World, check, limits, params,
};
pub use pbd2d_systems::{
    constraints::{AddConstraint, Method},
    cutting::Reshape,
    editing::Edit,
    goals::Steer,
    queries::{Hit, Probe, Volume},
    render::write_obj,
    walking::{Footing, Walk},
};

/// What a scene says about an entity.
pub mod components {
    pub use pbd2d_components::{
        body::{Body, Frame, Key},
        bonds::{GuestPoint, HostPoint, Level},
        constraints::{
            EdgeLength, Elastic, Plastic, Pressure, ShapeMatching, SheetBending, StencilBending,
            Tether, TriangleArea,
        },
        contacts::{Collider, Ground, Obstacle, ObstacleShape},
        cutting::Tear,
        direct::{Direct, SolverMode},
        forces::{Attractor, DeformationDamping, Force, Wind},
        goals::{
            Acceleration, Gear, Hinge, Interval, Joint, Motor, Path, Posture, Rate, Region,
            RegionShape, Rope, Slider, Spring, Tip, Travel, Velocity, Waypoint, Weld, Wheel, Zone,
        },
        joints::{Connector, Lock, LockKind},
        particles::{Drain, Emitter, Fluid, Grains},
        render::{Label, Style},
        rigid::Rigid,
        walking::Walker,
    };
    pub use pbd2d_core::Copies;
}

/// Fastening bodies into rigid assemblies: the commands, and what they answer.
pub mod bonds {
    pub use pbd2d_systems::bonds::{Bond, BondCause, BondPoint, Bonding, Refusal};
}

/// What the built-in systems know of a body besides its [`state`]: its outline, frame and pieces.
pub mod body {
    pub use pbd2d_components::{
        body::{
            Boundary, Firmness, InPlay, Loose, LoosePoint, Motion, NONE, OwnMoves,
            PARTITION_POINTS, Piece, Places, Segment, Yielding, find_body, frame_pose, is_carried,
            lineage, mark_predicted, positions, verify_indices,
        },
        sleep::{keep_awake, wake_islands},
    };
    pub use pbd2d_systems::body::Errors;
}

/// Contacts as data: read them, rule on them, add your own, or solve those of your own bodies.
pub mod contacts {
    pub use pbd2d_components::contacts::{Filter, LEAST_BOUNCE, OneWay, SKIN};
    pub use pbd2d_systems::contacts::{
        AddContactRule, Contact, ContactRule, ContactSource, End, FINDER, Margins, Nearness, Rule,
        Ruling, add, add_source, all, crowded, find_approached, for_each, for_each_neighbour,
        is_extended, of, record, survey,
    };
}

/// Joints and solvers of your own: the graph that sleep and contacts read, and bodies that you move.
pub mod joints {
    pub use pbd2d_components::joints::{
        Anchor, Attachment, Coordinate, Delegated, Gradient, JointGraph, JointKind, JointOutcome,
        Joints, Law, Link, Links, Locks, Mount, References, RigidJoint, RigidJoints, Row,
    };
    pub use pbd2d_components::rigid::{Demand, HandedRow, Handover, Unknown, Whole};
    pub use pbd2d_components::rigid::{Grip, RigidContacts, RigidPair, RigidPoint};
}

/// Pouring particles from code, and drawing them.
pub mod particles {
    pub use pbd2d_systems::particles::{FluidMesh, Pour};
}

/// For kernels of your own: the instructions to run them on, and sharing their arrays among threads.
pub mod lanes {
    pub use fearless_simd;
    pub use pbd2d_systems::{for_each_chunk, level_of};
}

/// The shapes that a [`Body`](components::Body) can have.
pub mod shapes {
    pub use pbd2d_components::shapes::{
        Capsule, Circle, Elements, Faces, Line, Mesh, Obj, Polygon, Polylines, Rectangle, Ring,
        Round, Shape, Skin, SolidPixels, Sprite,
    };
}

/// What a scene says about the whole world. Each is set with [`Scene::with`].
pub mod settings {
    pub use pbd2d_components::{
        input::Mouse,
        settings::{Camera, Combine, Material, Materials, Physics},
    };
    pub use pbd2d_core::Timing;
}

/// What a scene can do to itself at set times.
pub mod actions {
    pub use pbd2d_core::{Change, ComponentText, Remove, Substeps, Switch};
    pub use pbd2d_systems::{
        bonds::{Fasten, Loosen},
        cutting::{Cut, Erase},
        editing::{Blast, Kick, Scale, Teleport, Unlock},
        goals::SetGoal,
        input::{Bind, BindWalker, Drag, Press},
    };
}

/// What a schedule can list.
pub mod systems {
    pub use pbd2d_systems::{
        body::{KeepSpin, Overdamping, StepEnd, StepStart},
        bonds::{BondBreaking, BondParting, RigidAssembly},
        constraints::{
            BlockDescent, EdgeLength, Elastic, Plastic, Pressure, ShapeMatching, SheetBending,
            Solve, StencilBending, Tether, TriangleArea,
        },
        contacts::{
            Bounds, CapsuleCollision, ContactEvents, ContactSolver, CrossingGuard,
            ExternalEdgeTree, ImpactEvents, ImpactStart, ObstacleCollision, ObstacleMotion,
            OneWayObstacles, PointLineCollision, PointTree, PointTriFieldCollision, Restitution,
            StiffContacts, TreeIntersections, TriangleTree,
        },
        cutting::Tear,
        direct::{BarBreaking, Direct, DirectEnd, DirectStart, EdgeMatrix, EdgeRelaxation},
        forces::{Attractor, DeformationDamping, Force, Wind},
        goals::{GoalReport, GoalSolver, GoalStart, JointBreaking},
        input::{KeyControl, MouseInteraction},
        joints::{PointConnector, PositionHard, PositionSoft, RegeneratePositions},
        loads::{Overload, Untangle},
        particles::{ParticleFlow, ParticleGuard, ParticleSolver},
        render::{EdgeMeshSync, MeshSmoothing, TriMeshSync},
        rigid::{RigidCollision, RigidEnd, RigidSolver, RigidStart},
        sleep::{Sleep, Wake},
        walking::Walker,
    };
}

/// The components and resources of a running [`World`].
pub mod state {
    pub use pbd2d_components::{
        body::{
            Dynamics, Kinematic, Points, PointsMut, RestMesh, RigidBody, RigidPose, SelfIntegrating,
        },
        constraints::{
            Chambers, Constraints, ElasticTriangle, Implicit, Rest, ShapeGroup, ShapeGroups,
            Tethers,
        },
        contacts::{HalfPlane, Surface},
        direct::Bars,
        goals::{Goal, Reading},
        input::Pointer,
        render::{RenderMesh, Solid},
        walking::Walking,
    };
    pub use pbd2d_core::Asleep;
    pub use pbd2d_systems::{SimdLevel, input::Keyboard};
}

/// What [`World::events`] reports.
pub mod events {
    pub use pbd2d_components::{
        constraints::Popped,
        input::{Grabbed, Released},
    };
    pub use pbd2d_core::{Removed, Reshaped, Spawned};
    pub use pbd2d_systems::{
        bonds::{BondChanged, BondRefused},
        contacts::{ContactBegan, ContactEnded, Impact},
        cutting::{Sliced, Torn},
        direct::Unsolved,
        goals::{JointBroke, WaypointReached},
        loads::{Overloaded, Symptom},
    };
}

/// Everything that most programs need. Systems stay in their module, as some share their name with
/// a component.
pub mod prelude {
    pub use glam::DVec2;

    pub use crate::{
        AddConstraint, Blueprint, Bodies, BodySystem, Build, BuildBody, Component, Constraint,
        Edit, Id, Probe, Registry, Remap, Reshape, Role, Scene, Schedule, Simulation, Stage, State,
        Steer, Step, System, Walk, World,
        bonds::Bonding,
        check,
        components::*,
        params,
        particles::Pour,
        settings::*,
        shapes::*,
        state::{Constraints, Pointer, Points, RenderMesh, RestMesh, RigidBody},
        systems,
    };
}

/// A registry of everything built in, with the standard schedule.
pub fn registry() -> Registry {
    let mut registry = pbd2d_core::bare_registry();
    pbd2d_components::register(&mut registry);
    pbd2d_systems::register(&mut registry);
    registry
}

/// The Rust examples of the README and the manual run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod manual {

    macro_rules! pages {
        ($($page:ident)*) => {$(
            #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*};
    }
    pages! {
        bonds contacts cutting direct embedding errors experiments geometry goals joints queries rigid rules shapes
        snapshots tutorial walking world editing hosting particles
    }
}
