//! Has the bars that gave way in this frame's solves torn out of their meshes, once the frame is over.
//! Until then they carry nothing. So does one that cannot be torn, such as between two locked points
//! of a solid.
//!
//! Reads `Bars`, at the end of the frame.

use pbd2d_components::body::{NONE, Piece, Points, PointsMut};
use pbd2d_components::direct::{Bars, Truss};
use pbd2d_components::geometry::{length, pick};
use pbd2d_core::{Id, Reshaped, Result, Role, Stage, Step, System, World, params};

use crate::cutting::Reshape;

params! {
    /// Parts the meshes of `Direct` bodies where their bars have broken.
    pub struct BarBreaking {}
}

impl System for BarBreaking {
    const ROLE: Role =
        Role::new().stages(&[Stage::FrameEnd]).serves(&["a breaking load"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Bars>()
    }

    fn run(&self, world: &mut World, _: &Step) {
        let bodies = world.ecs_mut().query_mut::<(&Id, &mut Bars)>().into_iter();
        let mut damaged = Vec::from_iter(
            bodies.filter_map(|(id, bars)| Truss::of(bars).is_damaged.then_some(*id)),
        );
        damaged.sort_unstable();
        damaged.into_iter().for_each(|body| {
            world
                .defer(move |world| tear(world, body).unwrap_or_else(|refusal| world.warn(refusal)))
        });
    }
}

fn tear(world: &mut World, body: Id) -> Result<()> {
    // The bars are looked up only now, as another edit may have renumbered them.
    let Some(bars) = world.get_mut(body).map(Truss::of) else { return Ok(()) };
    bars.is_damaged = false;
    let broken = bars.broken.clone();
    if !world.tear(body, &broken)?.is_empty()
        && let Some(change) = world.events::<Reshaped>().last()
    {
        settle_stubs(world, change, &broken);
    }
    Ok(())
}

/// A broken bar stays on one of its points, and ends in a copy of the other. The two have been apart since it
/// broke, so that copy joins the point that it hangs on, or the bar would be jerked taut and break more.
fn settle_stubs(world: &World, change: &Reshaped, broken: &[u32]) {
    let copies =
        |old| change.pieces.iter().map(|(_, piece)| piece.copies(old).count()).sum::<usize>();
    for (id, remap) in &change.pieces {
        let Some(mut points) =
            world.entity(*id).and_then(|own| world.ecs().get::<&mut Points>(own).ok())
        else {
            continue;
        };
        let (Piece { mesh, edge_sources, .. }, sources) =
            (Piece::of(remap), Vec::from_iter(remap.sources()));
        let PointsMut { positions, previous, velocities, inverse_masses, .. } = points.arrays_mut();
        let is_tip = |point: u32| {
            mesh.boundary().flanks[point as usize].contains(&NONE)
                && inverse_masses[point as usize] > 0.0
                && copies(sources[point as usize]) > 1
        };
        for (&[first, second], source) in mesh.edges().iter().zip(edge_sources) {
            let is_stub = |[tip, _]: &[u32; 2]| {
                source.is_some_and(|bar| broken.contains(&bar))
                    && mesh.bare_edges().contains(&[first, second])
                    && is_tip(*tip)
            };
            if let Some(ends) = [[first, second], [second, first]].into_iter().find(is_stub) {
                let ([tip, root], rest) =
                    (ends.map(|end| end as usize), length(pick(mesh.positions(), ends)));
                let bar = (positions[tip] - positions[root]).normalize_or_zero() * rest;
                (positions[tip], previous[tip]) = (positions[root] + bar, previous[root] + bar);
                velocities[tip] = velocities[root];
            }
        }
    }
}
