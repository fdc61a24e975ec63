//! Finds the edges that are over their limit of strain or of force, and has the worst of them torn once
//! the frame is over. An edge's force is −λ/h² of the last substep.
//!
//! A tear unloads what lies in line with it, but that takes time to tell. So only a few edges of a body
//! go in each frame, only one of them a bare edge, and none that is already getting shorter.
//!
//! Reads `Points` and the `EdgeLength` constraints, at the end of the frame.

use glam::DVec2;
use pbd2d_components::body::{Points, RestMesh};
use pbd2d_components::constraints::{Constraints, EdgeLength};
use pbd2d_components::cutting;
use pbd2d_components::geometry::{length, pick};
use pbd2d_core::{Asleep, Color, Id, Mark, Role, Sketch, Stage, Step, System, World, params};

use super::commands::tear_worst;
use crate::ink::heat;

/// From this share of its limit on, an edge is drawn.
const ALARM: f64 = 0.8;
const ALARM_COLOR: Color = Color::hex(0xe4572e);
/// An edge is getting shorter if it would lose this share of its stretch in a frame.
const RECOIL: f64 = 0.02;

params! {
    /// Tears the most overloaded edges of each body that has a `Tear`.
    pub struct Tear {}
}

type Body<'a> =
    (&'a Points, &'a RestMesh, &'a cutting::Tear, Option<&'a Constraints<EdgeLength, 2>>);

impl System for Tear {
    const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).serves(&["Tear"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&cutting::Tear>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        let to_force = force_scale(world);
        let mut torn = Vec::new();
        for (id, body) in world.ecs_mut().query_mut::<(&Id, Body)>().without::<&Asleep>() {
            let mut overloaded = loads_over(1.0, body, to_force);
            overloaded.retain(|(edge, _)| !recoils(body, *edge, step.dt()));
            if !overloaded.is_empty() {
                torn.push((*id, overloaded, body.2.pace));
            }
        }
        torn.sort_unstable_by_key(|(id, ..)| *id);
        for (id, mut overloaded, pace) in torn {
            overloaded.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            let edges = Vec::from_iter(overloaded.into_iter().map(|(edge, _)| edge));
            world.defer(move |world| {
                tear_worst(world, id, &edges, pace).unwrap_or_else(|refusal| world.warn(refusal))
            });
        }
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        sketch_loads(world, ALARM, sketch, |_| ALARM_COLOR);
    }

    /// Every edge that is under tension, by its share of its limit.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        sketch_loads(world, 0.0, sketch, heat);
    }
}

fn sketch_loads(world: &World, least: f64, sketch: &mut Sketch, color: fn(f64) -> Color) {
    for body @ (points, mesh, ..) in &mut world.ecs().query::<Body>() {
        for (edge, share) in loads_over(least, body, force_scale(world)) {
            let [from, to] = pick(points.positions(), mesh.edges()[edge as usize]);
            sketch.add(Mark::Line(from, to), color(share));
        }
    }
}

/// 1/h²
fn force_scale(world: &World) -> f64 {
    (world.timing().rate * f64::from(world.substeps())).powi(2)
}

/// The edges that bear more than `least` of their limit, each with its share of that.
fn loads_over(least: f64, (points, mesh, tear, edges): Body<'_>, to_force: f64) -> Vec<(u32, f64)> {
    let mut loads = Vec::new();
    if let Some(limit) = tear.strain {
        let most = (1.0 + least * limit).powi(2);
        for (edge, ends) in (0..).zip(mesh.edges()) {
            let squared = |places: &[DVec2]| {
                places[ends[0] as usize].distance_squared(places[ends[1] as usize])
            };
            let (now, rest) = (squared(points.positions()), squared(mesh.positions()));
            if now > most * rest && rest > 0.0 {
                loads.push((edge, ((now / rest).sqrt() - 1.0) / limit));
            }
        }
    }
    if let (Some(limit), Some(edges)) = (tear.force, edges) {
        let shares = edges.loads().map(|(edge, load)| (edge, load * to_force / limit));
        loads.extend(
            shares.filter(|(edge, share)| *share > least && (*edge as usize) < mesh.edges().len()),
        );
    }
    loads
}

fn recoils((points, mesh, ..): Body<'_>, edge: u32, frame_dt: f64) -> bool {
    let ends = mesh.edges()[edge as usize];
    let ([from, to], [start, end]) =
        (pick(points.positions(), ends), pick(points.velocities(), ends));
    let stretch = from.distance(to) - length(pick(mesh.positions(), ends));
    // A rigid edge has no stretch to lose, and its force tells at once.
    let is_stretched = stretch > RECOIL * from.distance(to);
    is_stretched && (start - end).dot((to - from).normalize_or_zero()) * frame_dt > RECOIL * stretch
}
