//! What a scene says about the whole world.

mod camera;
mod material;
mod physics;

pub use camera::Camera;
pub use material::{Combine, Material, Materials};
pub use physics::Physics;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_settings::<Physics>().add_state::<Physics>();
    registry.add_section::<Materials>("materials").add_section::<Camera>("camera");
}
