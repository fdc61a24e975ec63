//! Steps particles through a substep, together with whatever they touch.
//!
//! Reads `Particles`, the `Points` of all colliders, obstacles and grounds. Writes those `Points`, `Pace` and `Meetings`, after
//! the constraints and before the contacts of other bodies.

use fearless_simd::dispatch;
use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::geometry::extent;
use pbd2d_components::particles::{Meetings, Pace, Particles};
use pbd2d_components::sleep::wake_islands;
use pbd2d_core::{Asleep, Color, Error, Id, Mark, Role, Sketch, Step, System, Work, World, params};

use super::grains::GrainPairs;
use super::guard::hold;
use super::lanes::Lanes;
use super::order::Order;
use super::pace::{Compression, Stiffness};
use super::pool::Pool;
use super::search::Search;
use super::touches::Touches;
use super::walls::{Walls, overlap};
use super::{density, meetings, pressure, waking};
use crate::maths::simd::level_of;

/// An overlay runs from the first to the second.
const COLD_TO_HOT: [Color; 2] = [Color::hex(0x1d70c9), Color::hex(0xff4d2e)];

params! {
    /// Moves the particles of fluids and grains, in as many passes as their load needs, and lets them push other bodies.
    pub struct ParticleSolver {}
}

params! {
    /// Puts back the particles that a body has been moved through since they were stepped.
    pub struct ParticleGuard {}
}

#[derive(Default)]
struct Workspace {
    pool: Pool,
    order: Order,
    lanes: Lanes,
    walls: Walls,
    search: Search,
    touches: Touches,
    pairs: GrainPairs,
    boxes: Vec<(DVec2, DVec2)>,
    to_wake: Vec<Id>,
    /// The frame and the substep in which it was filled.
    moment: Option<(u64, u32)>,
}

impl System for ParticleSolver {
    const ROLE: Role = Role::solver()
        .serves(&["Fluid", "Grains"])
        .needs(&["ParticleGuard"])
        .before(&["RigidSolver", "Direct"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Particles>()
            && world.resource::<Meetings>().is_none_or(|own| own.0.is_empty())
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() + 1 < step.passes() {
            return;
        }
        world.with_resource(|world, workspace: &mut Workspace| {
            world.with_resource(|world, meetings: &mut Meetings| {
                workspace.run(world, meetings, step)
            });
            if !workspace.to_wake.is_empty() {
                wake_islands(world, &workspace.to_wake);
            }
        });
        if step.substeps_left() == 1 {
            meetings::publish(world);
        }
    }

    /// Each particle by its pressure, or at level 1 by its speed, from blue for none to red for the most.
    fn reveal(&self, world: &World, level: Option<u32>, sketch: &mut Sketch) {
        let mut bodies = world.ecs().query::<(&Points, &Particles)>();
        let dots = bodies.iter().flat_map(|(points, own)| {
            let is_by_speed = level == Some(1) || !own.matter.is_fluid();
            let each = points.positions().iter().zip(points.velocities()).zip(&own.eased);
            each.map(move |((at, velocity), eased)| {
                (*at, if is_by_speed { velocity.length() } else { f64::from(eased.max(0.0)) })
            })
        });
        let dots = Vec::from_iter(dots);
        let most = 2.5 * dots.iter().map(|(_, value)| value).sum::<f64>() / dots.len() as f64;
        for (place, value) in dots {
            let ([cold, hot], share) =
                (COLD_TO_HOT.map(Color::rgba), (value / most.max(f64::MIN_POSITIVE)).min(1.0));
            let mixed = |at: usize| {
                (f64::from(cold[at]) * (1.0 - share) + f64::from(hot[at]) * share) as u8
            };
            sketch.add(Mark::Dot(place), Color::from_rgba(std::array::from_fn(mixed)));
        }
    }

    fn work(&self, world: &World) -> Option<Work> {
        let count = world.ecs().query::<&Particles>().iter().map(|own| own.born.len()).sum();
        Some(Work::new(count, "particles"))
    }
}

impl Workspace {
    fn run(&mut self, world: &mut World, meetings: &mut Meetings, step: &Step) {
        self.to_wake.clear();
        self.moment = None;
        self.pool.read(world, step.dt());
        if step.substep() == 0 {
            waking::find_approached(world, step.frame_dt(), &mut self.to_wake);
            meetings.0.retain(|own| {
                world.get::<Asleep>(own.entities[0]).is_some()
                    && world.name(own.entities[1]).is_some()
            });
            self.join_clouds(meetings);
        }
        if self.pool.particles.is_empty() {
            return self.walls.forget();
        }
        self.walls.read(world, &self.pool, step);
        let pace = world.resource_or_default::<Pace>();
        let (mut own_pace, level) = (*pace, level_of(world));
        let mut stiffness = Stiffness::choose(&mut own_pace, &self.pool, step.dt());
        let mut compression = 0.0;
        for _ in 0..stiffness.rounds {
            self.order.sort(&self.pool, level);
            if let Some(particle) = self.order.crowd() {
                let name = world.name(self.pool.cloud_of(particle).id).unwrap_or_default();
                let cause = format!(
                    "the particles of {name:?} are over 25 times as crowded as the widest spacing makes them"
                );
                let error = Error::input(format!(
                    "{cause}; spread them out, or give all bodies like spacings"
                ));
                return world.try_defer(move |_| Err(error));
            }
            compression = self.round(&stiffness, (level, step));
            stiffness.relief = 0.0;
            meetings::record(meetings, &self.touches, &self.pool, &self.walls);
            let touched =
                self.touches.list.iter().map(|touch| &self.walls.list[touch.wall as usize]);
            self.to_wake.extend(touched.filter(|wall| wall.is_asleep).map(|wall| wall.id));
        }
        stiffness.observe(&mut own_pace, compression, step.dt());
        *world.resource_or_default() = own_pace;
        self.pool.write(world, step.dt());
        self.walls.write(world, step.dt());
        self.moment = Some((step.frame(), step.substep()));
    }

    /// Bodies of particles whose boxes meet sleep together.
    fn join_clouds(&mut self, meetings: &mut Meetings) {
        let (Pool { clouds, particles, widest, .. }, boxes) = (&self.pool, &mut self.boxes);
        boxes.clear();
        for cloud in clouds.iter().filter(|_| clouds.len() > 1) {
            let own = extent(particles[cloud.range.clone()].iter().map(|own| own.place));
            for (other, _) in clouds
                .iter()
                .zip(&*boxes)
                .filter(|(_, other)| overlap(own, **other, waking::NEAR * widest))
            {
                meetings::entry(meetings, [cloud.id, other.id], false);
            }
            boxes.push(own);
        }
    }

    /// Takes sorted particles through some passes. Returns the typical compression that they end with.
    fn round(
        &mut self,
        stiffness: &Stiffness,
        (level, step): (fearless_simd::Level, &Step),
    ) -> f64 {
        let Self { pool, order, lanes, walls, search, touches, pairs, .. } = self;
        let Stiffness { dt, passes, .. } = *stiffness;
        lanes.read(pool, order, stiffness);
        density::make_room(lanes, order, (level, step));
        pairs.find(pool, order, lanes, stiffness, level);
        search.run(pool, order, walls, dt * f64::from(passes));
        touches.list(search, (pool, order), walls, lanes, stiffness);

        let (has_fluid, mut of_grains) =
            (pool.grains.len() < pool.particles.len(), Compression::default());
        for pass in 0..passes {
            if has_fluid {
                touches.crowd(lanes);
                density::weigh(
                    lanes,
                    order,
                    stiffness,
                    if pass == 0 { stiffness.relief } else { 0.0 },
                    (level, step),
                );
                pressure::push(lanes, pool, order, (stiffness, pass), (level, step));
            }
            of_grains = pairs.push(lanes, order, stiffness);
            dispatch!(level, _ => lanes.fall(dt as f32));
            touches.push(lanes, &mut walls.movers, pool, stiffness);
            dispatch!(level, simd => lanes.advance(simd, (dt * order.scale) as f32));
            walls.advance(dt);
        }

        lanes.write(pool, order);
        pairs.remember(pool);
        walls.end_round();
        hold(&search.fences, &walls.corners, &mut pool.particles);
        if stiffness.rounds > 1 {
            pool.measure();
        }
        let of_fluid = if has_fluid { Compression::of(&lanes.strain).typical() } else { 0.0 };
        of_fluid.max(of_grains.typical())
    }
}

impl System for ParticleGuard {
    const ROLE: Role = Role::solver()
        .needs(&["ParticleSolver"])
        .after(&["ParticleSolver", "RigidEnd"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Particles>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, Workspace { pool, walls, search, moment, .. }| {
            if moment.take() != Some((step.frame(), step.substep())) || !walls.catch_up(world) {
                return;
            }
            // In a corner, one edge may put a particle back through the other.
            if hold(&search.fences, &walls.corners, &mut pool.particles) {
                hold(&search.fences, &walls.corners, &mut pool.particles);
                pool.write(world, step.dt());
            }
        });
    }
}
