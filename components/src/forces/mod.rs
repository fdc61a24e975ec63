//! What pushes a body about, or calms it. Each is its own state, and may be changed while running.

use glam::DVec2;
use pbd2d_core::{
    Build, Component, Id, Registry, Remap, Result, Scaling, State, Value, World, check, params,
};
use serde::{Deserialize, Serialize};

use crate::body::{BuildBody, Piece, Points, verify_indices};
use crate::geometry::check_index;

/// Makes a parameter struct a component of a body that every piece of the body inherits.
macro_rules! plain_component {
    ($($name:ident),*) => {$(
        impl Component for $name {
            fn build(&self, entity: &mut Build<'_>) -> Result<()> {
                entity.mesh().map(|_| entity.insert(self.clone()))
            }
        }

        impl State for $name {
            const NAME: &'static str = stringify!($name);

            fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
                self.check()
            }

            fn remap(&self, _: &Remap) -> Result<Option<Self>> {
                Ok(Some(self.clone()))
            }
        }
    )*};
}

plain_component!(Attractor, DeformationDamping, Wind);

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Attractor>().add_state::<Attractor>();
    registry.add_component::<DeformationDamping>().add_state::<DeformationDamping>();
    registry.add_component::<Force>().add_state::<Forces>();
    registry.add_component::<Wind>().add_state::<Wind>();
}

params! {
    /// Calms the body's wobble, and leaves its travel and its spin alone.
    pub struct DeformationDamping {
        /// The rate at which each point takes on the motion of the whole, in 1/s.
        rate: f64 = 5.0 => check::non_negative,
    }
}

params! {
    /// Drags the body along with moving air. Bodies in the same wind meet the same gusts.
    pub struct Wind {
        /// The mean velocity of the air, in m/s.
        velocity: DVec2 = (5.0, 0.0),
        /// Force per speed through the air, in kg/s for each m² of triangles and each m of bare edges.
        drag: f64 = 1.0 => check::non_negative,
        /// The speed of gusts, as a share of the mean.
        gusts: f64 = 0.0 => check::non_negative,
        /// The distance from one gust to the next, in metres.
        gust_size: f64 = 2.0 => check::positive,
    }
}

params! {
    /// Pulls every point of the body towards a place, or pushes it away.
    pub struct Attractor {
        /// The place in the world, in metres.
        at: DVec2 = (0.0, 0.0),
        /// The acceleration at the distance `radius`, in m/s². A negative one repels.
        strength: f64 = 10.0,
        /// In metres. The pull falls to 0 towards the place, and with the square of the distance outside.
        radius: f64 = 1.0 => check::positive,
    }
}

params! {
    /// A steady force on points of the body. A body may have several.
    pub struct Force {
        /// The force on each of the points, in N.
        force: DVec2,
        /// The points.
        points: Vec<u32>,
    }
}

impl Component for Force {
    const REPEATABLE: bool = true;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let count = entity.mesh()?.positions().len();
        check::each(|point| check_index(*point, count))(&self.points)
            .map_err(|error| error.in_field("points"))?;
        let mut forces = entity.get_mut::<Forces>().map(std::mem::take).unwrap_or_default();
        let masses = entity.get::<Points>().map(|points| points.masses().to_vec());
        let acceleration = |point: u32| Some(self.force / masses.as_ref()?[point as usize]);
        forces
            .0
            .extend(self.points.iter().filter_map(|point| Some((*point, acceleration(*point)?))));
        entity.insert(forces);
        Ok(())
    }
}

/// The [`Force`]s of one body, as points and their accelerations.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Forces(pub Vec<(u32, DVec2)>);

impl State for Forces {
    const NAME: &'static str = "Force";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        verify_indices(world, owner, self.0.iter().map(|(point, _)| *point))
    }

    /// Whatever takes a share of a point's mass takes that share of its force.
    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let mut all = vec![DVec2::ZERO; Piece::of(piece).whole.positions().len()];
        self.0.iter().for_each(|(point, acceleration)| all[*point as usize] += *acceleration);
        let pushed = (0..).zip(piece.blend(&all)).filter(|(_, push)| *push != DVec2::ZERO);
        Ok(Some(Self(pushed.collect())).filter(|forces| !forces.0.is_empty()))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        self.0.iter_mut().for_each(|(_, acceleration)| *acceleration /= by.mass);
        Ok(())
    }
}
