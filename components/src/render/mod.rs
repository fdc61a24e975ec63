//! What a renderer needs, whichever it is.

mod label;
mod mesh;
mod style;

pub use label::Label;
pub use mesh::{RenderMesh, Solid, vertex_buffers};
pub use style::Style;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Style>().add_state::<Style>().on_built(mesh::derive);
    registry.add_component::<Label>().add_state::<Label>();
}
