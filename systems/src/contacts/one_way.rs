//! Decides which bodies pass through one-way obstacles, once a frame and for each body as a whole.
//!
//! An obstacle is solid for a body if none of the body is in it or under it, or if it bore the body up in the last frame.
//! For a body that is beside it, the first moment of the frame at which the body will be over it decides.
//!
//! Reads `Points` and the last frame's contacts, and writes `OneWay`, which is a part of the joint graph, before the
//! broad phase.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Kinematic, Loose, Points, RestMesh};
use pbd2d_components::contacts::{OneWay, Surface};
use pbd2d_components::geometry::{Pose, extent};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, Mark, Role, Sketch, Stage, Step, System, World, params};

use super::reading::for_each;
use crate::ink::GOAL_COLOR;
use crate::maths::box_tree::{Corners, meet, pad};

/// How far a body that is not rising may be sunk into the top, in metres.
const SUNK: f64 = 0.01;
/// From this speed on it is rising, in m/s.
const RISING: f64 = 0.1;
/// Bodies are looked at from this many metres beyond where they can get in a frame.
const MARGIN: f64 = 0.5;
/// Moments of a frame at which a body beside the obstacle is looked at.
const MOMENTS: u32 = 16;
/// An obstacle bears a body that it pushes by more than this cosine along its +y.
const BEARS: f64 = 0.2;

params! {
    /// Lets bodies pass through one-way obstacles, unless they come from above.
    pub struct OneWayObstacles {}
}

#[derive(Default)]
struct Scratch {
    bodies: Vec<(Id, Corners)>,
    passing: Vec<Id>,
    freed: Vec<Id>,
}

/// A one-way obstacle in the coming frame.
struct Ledge<'a> {
    world: &'a World,
    own: &'a OneWay,
    kinematic: &'a Kinematic,
    physics: &'a Physics,
    step: &'a Step,
}

impl System for OneWayObstacles {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["a one-way Obstacle"])
        .after(&["ObstacleMotion"])
        .before(&["RigidStart", "StepStart"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&OneWay>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.substep() > 0 {
            return;
        }
        let (physics, dt) = (Physics::of(world), step.frame_dt());
        let swept = |places: &[DVec2], velocities: &[DVec2], radius: f64| {
            let ahead =
                places.iter().zip(velocities).map(|(place, velocity)| *place + *velocity * dt);
            pad(
                extent(places.iter().copied().chain(ahead)),
                radius + MARGIN * physics.length_scale / 2.0,
            )
        };
        world.with_resource(|world, Scratch { bodies, passing, freed }| {
            bodies.clear();
            for (id, points, surface) in
                world.ecs_mut().query_mut::<(&Id, &Points, &Surface)>().without::<&Loose>()
            {
                bodies
                    .push((*id, swept(points.positions(), points.velocities(), surface.radius())));
            }
            bodies.sort_unstable_by_key(|(id, _)| *id);
            let mut is_changed = false;
            for (own, kinematic, surface) in
                &mut world.ecs().query::<(&mut OneWay, &Kinematic, &Surface)>().without::<&Asleep>()
            {
                let reach = swept(kinematic.positions(), kinematic.velocities(), surface.radius());
                let ledge = Ledge { world, own, kinematic, physics: &physics, step };
                passing.clear();
                passing.extend(
                    bodies
                        .iter()
                        .filter(|(id, body)| meet(reach, *body) && !ledge.stops(*id))
                        .map(|(id, _)| id),
                );
                // What lies on it and is let go of must fall.
                freed.extend(
                    passing
                        .iter()
                        .filter(|id| !own.passing.contains(id) && ledge.push(**id) != DVec2::ZERO),
                );
                if *passing != own.passing {
                    own.passing.clone_from(passing);
                    is_changed = true;
                }
            }
            freed.drain(..).for_each(|body| world.wake(body));
            if is_changed {
                world.revise();
            }
        });
    }

    /// Arrows along the solid side.
    fn draw(&self, world: &World, sketch: &mut Sketch) {
        let size = 0.05 * Physics::of(world).length_scale;
        for (own, kinematic) in &mut world.ecs().query::<(&OneWay, &Kinematic)>() {
            let pose = kinematic.pose(world, own.obstacle, world.time());
            for [from, to] in own.tops.iter().copied() {
                let count = (from.distance(to) / (10.0 * size)).round().min(100.0);
                for tip in
                    (0..count as u32).map(|arrow| from.lerp(to, (f64::from(arrow) + 0.5) / count))
                {
                    let corners = [(0.0, -0.6), (-1.0, -1.8), (1.0, -1.8)]
                        .map(|corner| pose.apply(tip + DVec2::from(corner) * size));
                    sketch.add(Mark::Triangle(corners), GOAL_COLOR);
                }
            }
        }
    }
}

impl Ledge<'_> {
    fn pose(&self, after: f64) -> Pose {
        self.kinematic.pose(self.world, self.own.obstacle, self.step.start_time() + after)
    }

    /// What it gave the body along their normals in the last frame, in N·s.
    fn push(&self, body: Id) -> DVec2 {
        let (mut push, pair) = (DVec2::ZERO, [body, self.own.obstacle]);
        for_each(
            self.world,
            |[a, b]| [a, b] == pair || [b, a] == pair,
            |contact| {
                push += contact.normal
                    * if contact.entities() == pair {
                        contact.normal_impulse
                    } else {
                        -contact.normal_impulse
                    };
            },
        );
        push
    }

    fn stops(&self, id: Id) -> bool {
        let Some(entity) = self.world.entity(id) else { return true };
        let mut query =
            self.world.ecs().query_one::<(&Points, &RestMesh, &Surface, &Dynamics)>(entity);
        let Ok((points, mesh, surface, dynamics)) = query.get() else { return true };
        let (gravity, scale) =
            (self.physics.effective_gravity() + dynamics.acceleration, self.physics.length_scale);
        let (start, interval) = (self.pose(0.0), self.step.frame_dt() / f64::from(MOMENTS));
        let center = points.center();
        let rise = (self.pose(interval).undo(center + points.velocity() * interval)
            - start.undo(center))
        .y / interval;
        let outline = |time: f64| {
            let pose = self.pose(time);
            let place = move |point: u32| {
                let [place, velocity] =
                    [points.positions(), points.velocities()].map(|all| all[point as usize]);
                pose.undo(place + (velocity + gravity * time / 2.0) * time)
                    - DVec2::Y * surface.radius()
            };
            mesh.boundary().segments.iter().map(move |segment| segment.ends.map(place))
        };
        let allowed = if rise > RISING * scale { 0.0 } else { SUNK * scale };
        let first_over = (0..=MOMENTS).find_map(|moment| {
            Some((moment, depth(&self.own.tops, outline(f64::from(moment) * interval))?))
        });
        let is_above = match first_over {
            Some((0, depth)) => depth <= allowed,
            Some((_, depth)) => depth <= allowed - rise.min(0.0) * interval,
            None => {
                let top = self.own.tops.iter().flatten().fold(f64::MIN, |top, end| top.max(end.y));
                outline(self.step.frame_dt()).flatten().all(|end| end.y >= top)
            }
        };
        is_above
            || !self.own.passing.contains(&id)
                && start.turn_back(self.push(id)).normalize_or_zero().y > BEARS
    }
}

/// How far an outline reaches below the tops, of all that lies over or under them. `None` if nothing does.
fn depth(tops: &[[DVec2; 2]], outline: impl Iterator<Item = [DVec2; 2]>) -> Option<f64> {
    let height = |[left, right]: [DVec2; 2], x: f64| match right.x - left.x {
        0.0 => left.y.min(right.y),
        width => left.y + (right.y - left.y) * (x - left.x) / width,
    };
    let depths = outline.flat_map(|[a, b]| {
        let own = if a.x <= b.x { [a, b] } else { [b, a] };
        let over = tops.iter().filter(move |top| own[0].x < top[1].x && own[1].x > top[0].x);
        over.flat_map(move |top| {
            [own[0].x.max(top[0].x), own[1].x.min(top[1].x)]
                .map(|x| height(*top, x) - height(own, x))
        })
    });
    depths.reduce(f64::max)
}
