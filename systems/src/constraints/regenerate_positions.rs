//! Lock targets that ride on a frame:
//!
//! ```text
//! target = pose of the frame at the end of the substep · place in the frame
//! ```
//!
//! Reads `Motion` and writes `Locks`, in the substep and before the locks are applied.

use pbd2d_components::{constraints::Locks, frame_pose};
use pbd2d_core::{Role, Stage, Step, System, World, params};

params! {
    /// Carries lock targets along with the frame that they follow, rotation included.
    pub struct RegeneratePositions {}
}

impl System for RegeneratePositions {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["a Lock in a moving Frame"])
        .before(&["PositionHard", "PositionSoft"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        world
            .ecs()
            .query::<&Locks>()
            .iter()
            .flat_map(Locks::all)
            .all(|anchor| anchor.frame.is_none())
    }

    fn run(&self, world: &mut World, step: &Step) {
        let mut latest = None;
        for anchor in world.ecs().query::<&mut Locks>().iter().flat_map(Locks::all_mut) {
            let Some((frame, place)) = anchor.frame else { continue };
            // Neighbouring anchors nearly always share their frame.
            latest.take_if(|(known, _)| *known != frame);
            let (_, pose) =
                latest.get_or_insert_with(|| (frame, frame_pose(world, frame, step.end_time())));
            anchor.target = pose.apply(place);
        }
    }
}
