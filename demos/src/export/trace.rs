//! Every body's state, frame by frame, as JSON Lines.

use std::io::Write;

use pbd2d::{
    OutputFile, Result, World,
    glam::DVec2,
    state::{Points, RestMesh, RigidBody, RigidPose},
};
use serde::Serialize;

#[derive(Serialize)]
struct Line<'a> {
    frame: u64,
    time: f64,
    bodies: Vec<Body<'a>>,
}

#[derive(Serialize)]
struct Body<'a> {
    name: &'a str,
    positions: &'a [DVec2],
    velocities: &'a [DVec2],
    masses: &'a [f64],
    edges: &'a [[u32; 2]],
    triangles: &'a [[u32; 3]],
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<RigidPose>,
}

/// A trace being written: the first frame that it sees, every multiple of `every`, and the last.
pub struct Trace {
    file: OutputFile,
    every: u64,
    written: Option<u64>,
}

impl Trace {
    pub fn new(file: OutputFile, every: u64) -> Self {
        Self { file, every, written: None }
    }

    /// Writes the present frame if it is due.
    pub fn observe(&mut self, world: &World) -> Result<()> {
        let due = self.written.is_none() || world.frame().is_multiple_of(self.every);
        if due { self.write(world) } else { Ok(()) }
    }

    /// Writes the present frame as the last, and puts the file in place.
    pub fn finish(mut self, world: &World) -> Result<()> {
        if self.written != Some(world.frame()) {
            self.write(world)?;
        }
        self.commit()
    }

    /// Puts the file in place with the frames that it has.
    pub fn commit(self) -> Result<()> {
        self.file.commit()
    }

    fn write(&mut self, world: &World) -> Result<()> {
        let parts = |id| Some((id, world.name(id)?, world.get::<Points>(id)?, world.get(id)?));
        let parts: Vec<(_, _, _, pbd2d::hecs::Ref<RestMesh>)> =
            world.ids().filter_map(parts).collect();
        let bodies = parts.iter().map(|(id, name, points, mesh)| Body {
            name,
            positions: points.positions(),
            velocities: points.velocities(),
            masses: points.masses(),
            edges: mesh.edges(),
            triangles: mesh.triangles(),
            pose: RigidBody::pose(world, *id),
        });
        let line = Line { frame: world.frame(), time: world.time(), bodies: bodies.collect() };
        self.written = Some(line.frame);

        let file = &mut self.file;
        serde_json::to_writer(&mut *file, &line).map_err(|cause| file.failure(&cause))?;
        // Whoever reads a pipe gets each line as soon as it is whole.
        file.write_all(b"\n").and_then(|()| file.flush()).map_err(|cause| file.failure(&cause))
    }
}
