//! The data of pbd2d, by subject: what a scene says, how that is checked and built, and how it is
//! saved and follows a cut. The logic that moves it is in `pbd2d-systems`.
//!
//! Depend on the `pbd2d` crate. Only what that crate re-exports is a stable interface.

/// Makes a component that holds no point indices a state, which every piece of a cut body inherits.
macro_rules! inherited_state {
    ($name:ident) => {
        inherited_state!($name as stringify!($name));
    };
    ($name:ident as $saved:expr) => {
        impl pbd2d_core::State for $name {
            const NAME: &'static str = $saved;

            fn remap(&self, _: &pbd2d_core::Remap) -> pbd2d_core::Result<Option<Self>> {
                Ok(Some(self.clone()))
            }
        }
    };
}

pub mod body;
pub mod bonds;
pub mod constraints;
pub mod contacts;
pub mod cutting;
pub mod direct;
pub mod forces;
pub mod geometry;
pub mod goals;
pub mod input;
pub mod joints;
pub mod loads;
pub mod particles;
pub mod render;
pub mod rigid;
pub mod settings;
pub mod shapes;
mod sharing;
pub mod sleep;
pub mod walking;

/// Adds every built-in component, setting and state to `registry`.
pub fn register(registry: &mut pbd2d_core::Registry) {
    settings::register(registry);
    shapes::register(registry);
    body::register(registry);
    joints::register(registry);
    render::register(registry);
    constraints::register(registry);
    forces::register(registry);
    contacts::register(registry);
    sleep::register(registry);
    cutting::register(registry);
    rigid::register(registry);
    walking::register(registry);
    particles::register(registry);
    loads::register(registry);
    bonds::register(registry);
    goals::register(registry);
    direct::register(registry);
    input::register(registry);
}
