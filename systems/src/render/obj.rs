//! The bodies of a world as an OBJ file.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use pbd2d_components::body::{Points, RestMesh};
use pbd2d_components::shapes::Faces;
use pbd2d_core::World;

/// Writes every body as it stands, as an object of a Wavefront OBJ file in the plane z = 0.
///
/// A body made from an `Obj` keeps that file's faces and lines until it is torn or cut.
/// Any other has its triangles and bare edges. Numbers keep full precision. Give it a buffered writer.
pub fn write_obj(world: &World, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "# frame {}, time {}", world.frame(), world.time())?;
    // Vertices are numbered through the whole file.
    let (mut first, mut renamed) = (1, HashSet::new());
    for id in world.ids() {
        let (Some(points), Some(mesh)) = (world.get::<Points>(id), world.get::<RestMesh>(id))
        else {
            continue;
        };
        writeln!(
            out,
            "o {}",
            object_name(world, world.name(id).unwrap_or_default(), &mut renamed)
        )?;
        points.positions().iter().try_for_each(|at| writeln!(out, "v {} {} 0", at.x, at.y))?;

        let mut statement = |keyword: &str, points: &[u32]| {
            write!(out, "{keyword}")?;
            points.iter().try_for_each(|point| write!(out, " {}", first + *point as usize))?;
            writeln!(out)
        };
        match world.get::<Faces>(id) {
            Some(own) => {
                own.faces.iter().try_for_each(|face| statement("f", face))?;
                own.lines.iter().try_for_each(|line| statement("l", line))?;
            }
            None => {
                mesh.triangles().iter().try_for_each(|triangle| statement("f", triangle))?;
                mesh.bare_edges().iter().try_for_each(|edge| statement("l", edge))?;
            }
        }
        mesh.lone_points().try_for_each(|point| statement("p", &[point]))?;
        first += points.positions().len();
    }
    Ok(())
}

/// `name` with `_` for each character that would break it, and a number if that makes it another body's.
fn object_name(world: &World, name: &str, renamed: &mut HashSet<String>) -> String {
    let stem = name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '\\', "_");
    if stem == name {
        return stem;
    }
    let mut candidates =
        std::iter::once(stem.clone()).chain((2_u64..).map(|number| format!("{stem}_{number}")));
    candidates
        .find(|name| world.id_of(name).is_none() && renamed.insert(name.clone()))
        .unwrap_or_default()
}
