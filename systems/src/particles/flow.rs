//! Pours and drains particles, and removes those whose time is up.
//!
//! An emitter has lanes across its mouth, with particles so far apart that each has its own area. One is put where it has fallen to
//! since it was due, so a jet is the same at any rate of frames. Reads `Nozzle` and `Drain`, and changes bodies once the frame is over.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Loose, Points, frame_pose};
use pbd2d_components::contacts::Surface;
use pbd2d_components::particles::{Drain, Emitter, Nozzle, Particles};
use pbd2d_components::settings::Physics;
use pbd2d_core::{
    Color, Error, Id, Mark, Result, Role, Sketch, Stage, Step, System, World, params,
};

use super::commands::Pour;
use super::reach::Reach;

/// The share of a row by which each lane of a jet is ahead of the last.
const STAGGER: f64 = 0.382;
/// Where a wall is nearer than a frame's way, a jet is pressed into this share of the room before it.
const SHORT_OF_A_WALL: f64 = 0.8;
const INK: Color = Color::hex(0x5c5470);

params! {
    /// Pours particles from emitters, and removes those that reach a drain or the end of their lifetime.
    pub struct ParticleFlow {}
}

impl System for ParticleFlow {
    const ROLE: Role = Role::new()
        .stages(&[Stage::FrameEnd])
        .serves(&["Emitter", "Drain"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        let is_mortal = |own: &Particles| own.matter.lifetime().is_some();
        !world.has::<&Nozzle>()
            && !world.has::<&Drain>()
            && !world.ecs().query::<&Particles>().iter().any(is_mortal)
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() == 0 {
            let dt = step.frame_dt();
            world.try_defer(move |world| {
                ids_with::<Particles>(world)
                    .into_iter()
                    .try_for_each(|body| drain(world, body, dt))?;
                ids_with::<Nozzle>(world)
                    .into_iter()
                    .try_for_each(|emitter| emit(world, emitter, dt))
            });
        }
    }

    /// The mouth of each emitter, and the box of each drain.
    fn draw(&self, world: &World, sketch: &mut Sketch) {
        let mut trace = |id: Id, corners: &[DVec2]| {
            let pose = frame_pose(world, id, world.time());
            corners.array_windows().for_each(|[from, to]| {
                sketch.add(Mark::Line(pose.apply(*from), pose.apply(*to)), INK)
            });
        };
        for (id, Nozzle { emitter: Emitter { at, velocity, width, .. }, .. }) in
            &mut world.ecs().query::<(&Id, &Nozzle)>()
        {
            let ahead = velocity.normalize_or(DVec2::NEG_Y) * *width * 0.7;
            trace(
                *id,
                &[
                    *at + ahead.perp(),
                    *at + ahead.perp() - ahead,
                    *at - ahead.perp() - ahead,
                    *at - ahead.perp(),
                ],
            );
        }
        for (id, Drain { at, size, .. }) in &mut world.ecs().query::<(&Id, &Drain)>() {
            let (min, max) = (*at - *size / 2.0, *at + *size / 2.0);
            trace(*id, &[min, min.with_x(max.x), max, min.with_y(max.y), min]);
        }
    }
}

fn ids_with<T: hecs::Component>(world: &World) -> Vec<Id> {
    let mut ids = Vec::from_iter(world.ecs().query::<&Id>().with::<&T>().iter().copied());
    ids.sort_unstable();
    ids
}

/// Whether a way meets the box that reaches `half` from the origin.
fn passes([from, to]: [DVec2; 2], half: DVec2) -> bool {
    let (middle, way) = (from.midpoint(to), (to - from) / 2.0);
    middle.abs().cmple(half + way.abs()).all()
        && way.perp_dot(middle).abs() <= way.perp().abs().dot(half)
}

fn drain(world: &mut World, body: Id, dt: f64) -> Result<()> {
    let (Some(points), Some(own)) = (world.get::<Points>(body), world.get::<Particles>(body))
    else {
        return Ok(());
    };
    let oldest = own.matter.lifetime().map_or(f64::MIN, |lifetime| world.time() - lifetime);
    let mut is_kept = Vec::from_iter(own.born.iter().map(|born| *born > oldest));
    for (id, drain) in &mut world.ecs().query::<(&Id, &Drain)>() {
        let pose = frame_pose(world, *id, world.time());
        for ((place, velocity), is_kept) in
            points.positions().iter().zip(points.velocities()).zip(&mut is_kept)
        {
            *is_kept &= !passes(
                [*place - *velocity * dt, *place].map(|end| pose.undo(end) - drain.at),
                drain.size / 2.0,
            );
        }
    }
    drop((points, own));
    Loose::keep(world, body, |point| is_kept[point as usize])
}

fn emit(world: &mut World, id: Id, dt: f64) -> Result<()> {
    let Some(mut nozzle) = world.get::<Nozzle>(id).map(|own| Nozzle::clone(&own)) else {
        return Ok(());
    };
    let (Some(own), Some(dynamics), Some(filter)) = (
        world.get::<Particles>(nozzle.body),
        world.get::<Dynamics>(nozzle.body),
        world.get::<Surface>(nozzle.body).map(|surface| surface.filter),
    ) else {
        return Ok(());
    };
    let (spacing, limit) = (own.spacing, own.matter.limit());
    let room = limit.saturating_sub(own.born.len());
    let gravity = Physics::of(world).effective_gravity() + dynamics.acceleration;
    drop((own, dynamics));

    let (Emitter { at, velocity, width, .. }, pose) =
        (nozzle.emitter.clone(), frame_pose(world, id, world.time()));
    let (at, velocity, across) =
        (pose.apply(at), pose.turn(velocity), (width / spacing).round().max(1.0));
    let rate = velocity.length() * width / (across * spacing * spacing);
    let (due, pitch) =
        (nozzle.due + rate * dt, velocity.normalize_or_zero().perp() * width / across);
    let way = move |age: f64| (velocity + gravity * (age / 2.0)) * age;
    let around = width + velocity.length() * dt + gravity.length() * dt * dt;
    let reach = &Reach::within(world, (at - around, at + around), filter);
    // Neighbouring lanes are out of step, or a jet that speeds up would part into stripes.
    let lane = |lane: usize| {
        let (lead, side) = ((lane as f64 * STAGGER).fract(), lane as f64 - (across - 1.0) / 2.0);
        ((nozzle.due + lead) as usize..(due + lead) as usize).map(move |row| {
            let age = (due + lead - 1.0 - row as f64) / rate;
            // Along its own chord, but as far as the oldest could have come.
            let (mouth, longest) = (
                at + pitch * side,
                way(age).normalize_or_zero() * way(dt).length().max(way(age).length()),
            );
            let free = reach.free_share(mouth, longest);
            let share = if free < 1.0 { free * SHORT_OF_A_WALL } else { 1.0 };
            (mouth + way(age) * share, velocity + gravity * age)
        })
    };
    let lanes = if rate > 0.0 { (across as usize).min(limit) } else { 0 };
    let mut particles = Vec::from_iter((0..lanes).flat_map(lane).take(room + 1));
    if particles.len() > room {
        particles.pop();
        let name = world.name(nozzle.body).unwrap_or_default();
        let cause =
            format!("{name:?} has reached its limit of {limit} particles, and no more are poured");
        world.warn(Error::input(format!("{cause}; raise its limit, or add a Drain or a lifetime")));
    }
    nozzle.due = due.fract();
    let body = nozzle.body;
    if let Some(Ok(own)) =
        world.entity(id).map(|entity| world.ecs_mut().query_one_mut::<&mut Nozzle>(entity))
    {
        *own = nozzle;
    }
    if particles.is_empty() { Ok(()) } else { world.pour(body, &particles) }
}
