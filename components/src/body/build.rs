//! Bodies as a scene describes them.

use glam::DVec2;
use pbd2d_core::{
    Build, Component, Error, Id, Phase, Remap, Result, State, Workload, World, check, params,
};

use super::points::Masses;
use super::{Dynamics, Points, PointsMut, RestMesh, frame_pose, verify_indices};
use crate::geometry::Pose;
use crate::settings::Material;
use crate::shapes::{Faces, Shape, Skin};

params! {
    /// Points with mass. A body is integrated, drawn and can be grabbed; constraints hold it in shape.
    pub struct Body {
        /// Its points, edges and triangles.
        shape: Shape,
        /// Where the shape's origin goes, in metres.
        at: DVec2 = (0.0, 0.0),
        /// In degrees, counter-clockwise.
        angle: f64 = 0.0,
        /// Stretches the shape before it is turned. A negative factor mirrors it.
        scale: DVec2 = (1.0, 1.0) => check_scale,
        /// In m/s.
        velocity: DVec2 = (0.0, 0.0),
        /// In degrees a second, about the centre of mass.
        spin: f64 = 0.0,
        /// A name from the scene's `materials`.
        material: Option<String> = None,
        /// Added to gravity, in m/s².
        acceleration: DVec2 = (0.0, 0.0),
        /// Added to the world's damping, in 1/s.
        damping: f64 = 0.0 => check::non_negative,
        /// One for each point, in kg. Left out, they follow from the material's density.
        masses: Option<Vec<f64>> = None => check::optional(|masses: &Vec<f64>| check::each(check::positive)(masses)),
        /// One for each point, to start the body deformed. `at` and `angle` do not apply to them.
        positions: Option<Vec<DVec2>> = None,
        /// One for each point, in m/s, added to `velocity` and `spin`.
        velocities: Option<Vec<DVec2>> = None,
    }
}

fn check_scale(scale: &DVec2) -> Result<()> {
    let usable = |factor: &f64| {
        check::require(check::positive(&factor.abs()).is_ok(), "must not be zero", factor)
    };
    check::each(usable)(scale.as_ref())
}

impl Body {
    /// A body of this shape, with every other field at its default.
    pub fn new(shape: impl pbd2d_core::IntoField<Shape>) -> Self {
        Self::default().shape(shape)
    }

    fn rest_state(&self, material: &Material, patch: usize) -> Result<(RestMesh, Masses)> {
        let mesh = self.shape.elements(self.scale, patch).and_then(RestMesh::try_from);
        let mesh = mesh
            .map_err(|error| error.in_field("shape"))?
            .approaching(self.shape.round(self.scale));
        let count = mesh.positions().len();
        let lists = [
            ("masses", self.masses.as_ref().map(Vec::len)),
            ("positions", self.positions.as_ref().map(Vec::len)),
            ("velocities", self.velocities.as_ref().map(Vec::len)),
        ];
        for (field, length) in lists {
            let length = length.unwrap_or(count);
            let rule = format_args!("must list one value for each of the {count} points");
            check::require(length == count, rule, &length)
                .map_err(|error| error.in_field(field))?;
        }

        let masses = self.masses.clone().unwrap_or_else(|| mesh.lumped_masses(material.density));
        if let Some(point) = masses.iter().position(|mass| !(1.0 / mass).is_normal()) {
            let cause =
                format!("point {point} has no area or length to give it mass; list `masses`");
            return Err(Error::input(cause).in_field("shape"));
        }
        Ok((mesh, Masses::new(masses.into())))
    }

    fn place(&self, mesh: &RestMesh, masses: Masses, frame: Pose) -> Points {
        let positions: Vec<_> = match &self.positions {
            Some(positions) => positions.iter().map(|at| frame.apply(*at)).collect(),
            None => {
                let pose = frame.nest(Pose::new(self.at, self.angle));
                mesh.positions().iter().map(|rest| pose.apply(*rest)).collect()
            }
        };
        let own = |point: usize| self.velocities.as_ref().map_or(DVec2::ZERO, |all| all[point]);
        let velocities =
            (0..positions.len()).map(|point| frame.turn(self.velocity + own(point))).collect();

        let mut points = Points::new(positions, velocities, masses);
        if self.spin != 0.0 {
            let center = points.center();
            let PointsMut { positions, velocities, .. } = points.arrays_mut();
            for (velocity, position) in velocities.iter_mut().zip(positions) {
                *velocity += (*position - center).perp() * self.spin.to_radians();
            }
        }
        points
    }
}

impl Component for Body {
    const PHASE: Phase = Phase::Geometry;
    const IS_FOUNDATION: bool = true;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let material = Material::named(self.material.as_deref(), entity)?;
        let (mesh, masses) = entity.shared(|entity| self.rest_state(&material, entity.patch()))?;
        self.shape.dress(entity, mesh.positions(), self.scale)?;
        let frame = frame_pose(entity.world(), entity.id(), entity.world().time());
        entity.insert(self.place(&mesh, masses, frame));
        entity.insert(Workload(mesh.positions().len() as u32));
        entity.insert(mesh);
        let Self { acceleration, damping, .. } = *self;
        entity.insert(Dynamics { material, acceleration, damping });
        Ok(())
    }

    fn point_count(&self) -> u64 {
        self.shape.point_count()
    }

    fn patch_count(&self) -> usize {
        self.shape.patch_count()
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let Some(_) = world.take::<Points>(id) else { return Ok(false) };
        _ = (world.take::<RestMesh>(id), world.take::<Dynamics>(id), world.take::<Workload>(id));
        _ = (world.take::<Skin>(id), world.take::<Faces>(id));
        Ok(true)
    }
}

/// What a component that belongs on a body can ask while it is built.
pub trait BuildBody: pbd2d_core::Sealed {
    /// The mesh of the entity's body, or an error that says that it needs one.
    fn mesh(&self) -> Result<RestMesh>;

    /// The body that `name` [means here](Build::find), or an error if that entity has none.
    fn find_body(&self, name: &str) -> Result<Id>;
}

impl BuildBody for Build<'_> {
    fn mesh(&self) -> Result<RestMesh> {
        let mesh = self.get::<RestMesh>().map(|mesh| RestMesh::clone(&mesh));
        mesh.ok_or_else(|| Error::input("it needs a Body on the same entity"))
    }

    fn find_body(&self, name: &str) -> Result<Id> {
        let body = Some(self.find(name)?).filter(|id| self.world().get::<Points>(*id).is_some());
        body.ok_or_else(|| Error::input(format!("the entity {name:?} has no Body")))
    }
}

impl State for Faces {
    const NAME: &'static str = "Faces";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        verify_indices(world, owner, self.faces.iter().chain(&*self.lines).flatten().copied())
    }

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(None)
    }
}
