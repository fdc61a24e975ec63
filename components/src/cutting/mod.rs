//! Bodies that tear.

use pbd2d_core::{Build, Component, Error, Phase, Registry, Result, check, params};

use crate::body::{BuildBody, Yielding};
use crate::constraints::{Constraints, EdgeLength};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Tear>().add_state::<Tear>().on_built(Yielding::mark_with::<Tear>);
    // New edges must measure their forces too.
    registry.on_renewed(|world, id, _| {
        if world.get::<Tear>(id).is_some_and(|tear| tear.force.is_some()) {
            world
                .get_mut::<Constraints<EdgeLength, 2>>(id)
                .into_iter()
                .for_each(Constraints::keep_loads);
        }
    });
}

/// The strain at which a body tears that is given no limit.
const DEFAULT_STRAIN: f64 = 0.5;

params! {
    /// Makes edges give way when they are stretched too far or pulled too hard.
    pub struct Tear {
        /// The gain in length at which an edge tears, as a share of its first length. If `force` is left
        /// out as well, 0.5.
        strain: Option<f64> = None => check::optional(check::positive),
        /// The tension at which an edge tears, in N. It works on rigid edges too.
        force: Option<f64> = None => check::optional(check::positive),
        /// The most edges that tear in one frame. Few make clean cracks, and many make shreds.
        pace: u32 = 2 => check::between(1, 1000),
    }
}

impl Component for Tear {
    // After `EdgeLength`, which measures the forces.
    const PHASE: Phase = Phase::Links;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.mesh()?;
        if self.force.is_some() {
            let missing = || Error::input("a force needs EdgeLength on the body").in_field("force");
            entity.get_mut::<Constraints<EdgeLength, 2>>().ok_or_else(missing)?.keep_loads();
        }
        let strain = self.strain.or(self.force.is_none().then_some(DEFAULT_STRAIN));
        entity.insert(Self { strain, ..self.clone() });
        Ok(())
    }
}

inherited_state!(Tear);
