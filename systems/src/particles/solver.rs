//! Steps particles through a substep, together with whatever they touch.
//!
//! Reads `Particles`, the `Points` of all colliders, obstacles and grounds. Writes those `Points`, `Pace` and `Meetings`, after
//! the constraints and before the contacts of other bodies.

use fearless_simd::dispatch;
use glam::DVec2;
use pbd2d_components::geometry::extent;
use pbd2d_components::particles::{Meetings, Pace, Particles};
use pbd2d_components::sleep::wake_islands;
use pbd2d_core::{Asleep, Error, Id, Role, Sketch, Step, System, Work, World, params};

use super::grains::GrainPairs;
use super::guard::hold;
use super::lanes::Lanes;
use super::order::Order;
use super::pace::{Compression, Stiffness};
use super::pool::Pool;
use super::search::Search;
use super::touches::Touches;
use super::walls::{Walls, overlap};
use super::{density, meetings, overlay, pressure, waking};
use crate::maths::simd::level_of;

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
    /// The bodies that have had a part in this frame.
    stepped: Vec<Id>,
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
    }

    /// Each particle by its pressure, or at level 1 by its speed, from blue for none to red for the most.
    fn reveal(&self, world: &World, level: Option<u32>, sketch: &mut Sketch) {
        overlay::reveal(world, level == Some(1), sketch);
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
            self.stepped.clear();
            self.walls.forget();
        }
        let known = self.stepped.len();
        for cloud in self.pool.clouds.iter().filter(|_| self.pool.clouds.len() > known) {
            if !self.stepped.contains(&cloud.id) {
                self.stepped.push(cloud.id);
                let slept = f64::from(step.substep()) * step.dt() / step.frame_dt();
                meetings::resume(meetings, cloud.id, slept);
            }
        }
        if self.pool.particles.is_empty() {
            return;
        }
        if self.stepped.len() > known {
            self.walls.find_rigid(world, &self.pool, step);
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
        let has_fluid = pool.grains.len() < pool.particles.len();
        if has_fluid {
            density::make_room(lanes, order, (level, step));
        }
        pairs.find(pool, order, lanes, stiffness, level);
        search.run(pool, order, walls, dt * f64::from(passes));
        touches.list(search, (pool, order), walls, lanes, stiffness);

        let mut of_grains = Compression::default();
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
