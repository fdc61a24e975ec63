//! The data of pbd2d, and how it is built from a scene: points, meshes, constraints, colliders,
//! bounds and trees. The logic that moves it is in `pbd2d-systems`.
//!
//! Depend on the `pbd2d` crate. Only what that crate re-exports is a stable interface.

mod actions;
mod alike;
mod body;
pub mod bonds;
mod camera;
pub mod collision;
pub mod constraints;
pub mod direct;
mod edit;
pub mod forces;
mod frame;
pub mod geometry;
pub mod goals;
mod keyboard;
mod material;
mod mouse;
mod obstacle;
mod physics;
mod probe;
mod render;
pub mod shapes;
mod skin;
mod sleep;
mod texture;
pub mod tolerances;
pub mod topology;

pub use actions::{Drag, Kick, Unlock};
pub use body::{
    Body, BuildBody, Dynamics, Points, PointsMut, RestMesh, SelfIntegrating, state_hash,
};
pub use camera::Camera;
pub use edit::Edit;
pub use frame::{Frame, Key, Motion, frame_pose};
pub use keyboard::{Bind, Keyboard, Press};
pub use material::{Material, Materials};
pub use mouse::{Grab, Grabbed, Hold, Mouse, Pointer, Released};
pub use obstacle::{Kinematic, Obstacle, ObstacleShape};
pub use physics::Physics;
pub use probe::{Hit, Probe};
pub use render::{RenderMesh, Solid, Style};
pub use sleep::{Islands, Stillness};
pub use texture::Texture;

use pbd2d_core::Registry;

/// Adds every built-in component, setting, action and state to `registry`.
pub fn register(registry: &mut Registry) {
    registry.add_settings::<Physics>().add_state::<Physics>();
    registry.add_section::<Materials>("materials").add_section::<Camera>("camera");
    registry.add_component::<Frame>().add_state::<Motion>();
    registry.add_action::<Drag>().add_action::<Kick>().add_action::<Unlock>();
    body::register(registry);
    constraints::register(registry);
    collision::register(registry);
    forces::register(registry);
    bonds::register(registry);
    goals::register(registry);
    keyboard::register(registry);
    direct::register(registry);
    mouse::register(registry);
    obstacle::register(registry);
    render::register(registry);
    shapes::register(registry);
    sleep::register(registry);
    topology::register(registry);
}
