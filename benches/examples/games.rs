//! What a game's probes, tiles and rollback cost, on one thread: `cargo run --release -p pbd2d-benches --example games`.

use std::{hint::black_box, time::Instant};

use pbd2d::{Result, prelude::*};
use rapier2d::prelude::{
    ColliderBuilder, PhysicsWorld, QueryFilter, Ray, RigidBodyBuilder, Vector,
};

const RAYS: usize = 200;
/// From one body of the field to the next, which is also the length of a ray, in metres.
const PITCH: f64 = 1.5;

fn start(text: &str) -> Result<Simulation> {
    let registry = pbd2d::registry();
    let mut simulation = Simulation::new(&Scene::from_ron("games", text, &registry)?, &registry)?;
    simulation.set_threads(1).map(|()| simulation)
}

fn microseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    1e6 * started.elapsed().as_secs_f64()
}

fn median(rounds: usize, round: impl FnMut(usize) -> f64) -> f64 {
    let mut times = Vec::from_iter((0..rounds).map(round));
    times.sort_by(f64::total_cmp);
    times[rounds / 2]
}

/// Each round steps a field of turning boxes, and then times rays from random places between them.
fn rays(side: u32) -> Result<()> {
    let mut ours = start(&format!(
        r#"Scene(settings: (gravity: (0, 0), sleep: false), entities: {{"box": [
            Body(shape: Rectangle(size: (0.5, 0.5), points: (2, 2)), spin: 30), Rigid(), Collider(), Copies(count: ({side}, {side}), pitch: ({PITCH}, {PITCH})),
        ]}})"#
    ))?;
    let mut peer = PhysicsWorld::new();
    peer.gravity = Vector::ZERO;
    for cell in 0..side * side {
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new((cell % side) as f32, (cell / side) as f32) * PITCH as f32);
        peer.insert(
            body.angvel(30_f32.to_radians()).can_sleep(false),
            ColliderBuilder::cuboid(0.25, 0.25),
        );
    }
    let rays = |round: usize| {
        let mut random = fastrand::Rng::with_seed(round as u64);
        let ray = |_| {
            let cell = DVec2::new(random.u32(..side - 1).into(), random.u32(..side - 1).into());
            ((cell + 0.5) * PITCH, DVec2::from_angle(random.f64() * std::f64::consts::TAU) * PITCH)
        };
        Vec::from_iter((0..RAYS).map(ray))
    };
    let (mut hits, unprobed) = ([0; 2], median(51, |_| microseconds(|| ours.step().unwrap())));
    let own = median(101, |round| {
        let (rays, world) = (rays(round), ours.step().map(|()| ours.world()).unwrap());
        microseconds(|| {
            hits[0] += rays
                .iter()
                .filter_map(|(from, path)| {
                    black_box(world.cast_ray(*from, *from + *path, |_| true))
                })
                .count()
        })
    });
    let probed = median(51, |_| microseconds(|| ours.step().unwrap()));
    (0..51).for_each(|_| peer.step());
    let theirs = median(101, |round| {
        let rays = Vec::from_iter(
            rays(round).iter().map(|(from, path)| Ray::new(from.as_vec2(), path.as_vec2())),
        );
        peer.step();
        microseconds(|| {
            hits[1] += rays
                .iter()
                .filter_map(|ray| {
                    black_box(peer.cast_ray_and_get_normal(ray, 1.0, true, QueryFilter::default()))
                })
                .count()
        })
    });
    println!(
        "{RAYS} rays among {} bodies: {own:.1} µs, and in rapier2d {theirs:.1} µs, with {hits:?} hits in all",
        side * side
    );
    println!("  a step takes {unprobed:.0} µs, and {probed:.0} µs while probes are in use");
    Ok(())
}

fn tiles(columns: u32, rows: u32, blob: &str) -> Result<f64> {
    let mut simulation = start(&format!(
        r#"Scene(entities: {{
            "blob": [Body(shape: Circle(), at: (1, 0.5)), {blob}, Collider(), Walker(speed: 2)],
            "tile": [Obstacle(shape: Rectangle(size: (1, 1)), at: (0, -0.5)), Copies(count: ({columns}, {rows}), pitch: (1, -1))],
        }})"#
    ))?;
    let blob = simulation.world().find("blob")?;
    simulation.world_mut().walk(blob, 1.0)?;
    simulation.step()?;
    Ok(microseconds(|| (0..600).for_each(|_| simulation.step().unwrap())) / 600.0)
}

fn rollback(name: &str, text: &str) -> Result<()> {
    let mut simulation = start(text)?;
    (0..120).try_for_each(|_| simulation.step())?;
    let (mut alone, mut restored) = (Vec::new(), Vec::new());
    for _ in 0..31 {
        let saved = simulation.snapshot();
        alone.push(microseconds(|| simulation.step().unwrap()));
        restored.push(microseconds(|| {
            simulation.restore(&saved).and_then(|()| simulation.step()).unwrap()
        }));
    }
    let [alone, restored] =
        [alone, restored].map(|times| median(times.len(), |round| times[round]));
    println!(
        "{name}: a step takes {alone:.0} µs, and with a restore before it {restored:.0} µs, or {:.2} times that",
        restored / alone
    );
    Ok(())
}

fn main() -> Result<()> {
    rays(10).and_then(|()| rays(100))?;
    for blob in ["EdgeLength(compliance: 0.01), TriangleArea()", "Rigid()"] {
        let (few, many) = (tiles(25, 4, blob)?, tiles(500, 100, blob)?);
        println!(
            "A walker with {blob} takes {few:.1} µs a frame on 100 tiles, and {many:.1} µs on 50,000"
        );
    }
    rollback("pile", include_str!("../../demos/scenes/pile.ron"))?;
    rollback("crates", include_str!("../../demos/scenes/crates.ron"))?;
    rollback("swarm", include_str!("../../demos/scenes/swarm.ron"))?;
    rollback("the platformer", include_str!("../../examples/platformer/level.ron"))
}
