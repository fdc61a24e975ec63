//! Bodies: one entity each, whose components hold flat arrays.

mod boundary;
mod build;
mod decompose;
mod dynamics;
mod firmness;
mod frame;
mod kinematic;
mod loose;
mod mesh;
mod piece;
mod points;
mod rigid;
mod tri_field;

pub use boundary::{Boundary, NONE, Segment};
pub use build::{Body, BuildBody};
pub use dynamics::{Dynamics, SelfIntegrating};
pub use firmness::{Firmness, Yielding};
pub use frame::{Frame, Key, Motion, frame_pose, is_carried, lineage};
pub use kinematic::{InPlay, Kinematic, Places, positions};
pub use loose::{Loose, LoosePoint};
pub use mesh::RestMesh;
pub use piece::Piece;
pub use points::{
    OwnMoves, PARTITION_POINTS, Points, PointsMut, find_body, mark_predicted, state_hash,
    verify_indices,
};

pub use rigid::{RigidBody, RigidPose};

use pbd2d_core::Registry;

use crate::shapes::Faces;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Body>().watch::<Points>();
    registry.add_state::<Points>().add_state::<RestMesh>().add_state::<Dynamics>();
    registry.add_state::<SelfIntegrating>().add_state::<Faces>().add_state::<Loose>();
    registry.add_state::<RigidBody>().on_built(rigid::derive).on_built(Yielding::unmark);
    registry.add_component::<Frame>().add_state::<Motion>().add_state::<Kinematic>();
    registry.on_renewed(|world, id, _| kinematic::place(world, id));
}
