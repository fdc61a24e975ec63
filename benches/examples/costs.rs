//! The command line: `cargo run --release -p pbd2d-benches --example costs -- [PART]...`.

use std::time::Instant;

use allocation_counter::measure;
use clap::{Parser, ValueEnum};
use pbd2d::{Result, Simulation, state::Points};
use pbd2d_benches::{
    engine::Engine,
    ours::{Ours, start, start_edited},
    peer::{Rapier, Settings},
    scenes::{Scene, SceneName},
};

/// Frames in the turn of one of two simulations that are compared.
const FRAMES_PER_TURN: usize = 10;
/// Allocations are counted over this many frames.
const COUNTED_FRAMES: usize = 100;
/// A scene is run this many times as long as in the race, for a pile to stop creeping.
const SETTLING_RUNS: usize = 4;

/// Measures what pbd2d's benchmark scenes cost in threads, size, memory and unused features.
#[derive(Parser)]
struct Arguments {
    /// What to measure [default: all]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Two threads against one
    Threads,
    /// Ten times the bodies, loading included
    Growth,
    /// A swarm of a million points
    Million,
    /// The peak of the heap beside the peer's, and the allocations in steady frames
    Memory,
    /// The standard schedule against one with only the systems that the scene uses
    Unused,
}

fn main() -> Result<()> {
    let parts = Arguments::parse().parts;
    // Allocations are counted by thread, so all the work is done on this one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    let parts = if parts.is_empty() { Part::value_variants() } else { &parts };
    pool.install(|| {
        parts.iter().try_for_each(|part| match part {
            Part::Threads => threads(),
            Part::Growth => growth(),
            Part::Million => million(),
            Part::Memory => memory(),
            Part::Unused => unused(),
        })
    })
}

fn threads() -> Result<()> {
    println!("\nms a frame on one thread and on two");
    for &name in SceneName::value_variants() {
        let pools = [1, 2].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start")
        });
        let [one, two] =
            in_turns(name, [start(name)?, start(name)?], |which, turn| pools[which].install(turn))?;
        println!("  {name:<14}{one:>9.3}{two:>9.3}{:>8.2}×", one / two);
    }
    Ok(())
}

fn growth() -> Result<()> {
    println!("\nSeconds to load and run, and MB at the peak, as built in and with 10× the bodies");
    for (name, edits) in [
        (SceneName::Swarm, &[("(20, 20)", "(200, 20)")][..]),
        (SceneName::Ropes, &[("(40, 25)", "(400, 25)")]),
        (SceneName::Pile, &[("(20, 20)", "(200, 20)"), ("at: (6.5, 0)", "at: (114.5, 0)")]),
        (SceneName::Crates, &[("(100, 40)", "(1000, 40)"), ("at: (30.5, 0)", "at: (570.5, 0)")]),
        (
            SceneName::Dam,
            &[("(2, 2)), at: (-2, 1)", "(20, 2)), at: (7, 1)"), ("at: (3, 0)", "at: (57, 0)")],
        ),
    ] {
        let frames = Scene::new(name).frames;
        let (small, large) = (Cost::of(name, &[], frames)?, Cost::of(name, edits, frames)?);
        println!(
            "  {name:<14}{:>8.2}{:>8.2}{:>7.1}×{:>10.1}{:>8.1}{:>7.1}×",
            small.seconds,
            large.seconds,
            large.seconds / small.seconds,
            small.megabytes,
            large.megabytes,
            large.megabytes / small.megabytes,
        );
    }
    Ok(())
}

fn million() -> Result<()> {
    let Cost { seconds, megabytes } = Cost::of(SceneName::Swarm, &[("(20, 20)", "(100, 70)")], 60)?;
    println!("\n1,008,000 points load and run 60 frames in {seconds:.2} s and {megabytes:.0} MB");
    Ok(())
}

fn memory() -> Result<()> {
    println!(
        "\nMB at the peak for rapier2d and pbd2d, and pbd2d's allocations in {COUNTED_FRAMES} frames"
    );
    println!("at the end of the run and of {SETTLING_RUNS} times the run");
    for &name in SceneName::value_variants() {
        let scene = Scene::new(name);
        let peer = measure(|| {
            if let Some(mut peer) =
                Settings::cheapest(name).map(|settings| Rapier::new(&scene, settings))
            {
                (0..scene.frames).for_each(|_| peer.step());
            }
        });
        let ours = Cost::of(name, &[], scene.frames)?.megabytes;

        let mut simulation = Ours::new(name, None);
        let [early, late] = [1, SETTLING_RUNS - 1].map(|runs| {
            (COUNTED_FRAMES..runs * scene.frames).for_each(|_| simulation.step());
            measure(|| (0..COUNTED_FRAMES).for_each(|_| simulation.step())).count_total
        });
        let peer = peer.bytes_max as f64 / 1e6;
        println!("  {name:<14}{peer:>9.1}{ours:>9.1}{early:>8}{late:>8}");
    }
    Ok(())
}

fn unused() -> Result<()> {
    const LOCKED: &[&str] = &["PositionHard", "EdgeLength"];
    const COLLIDING: &[&str] = &[
        "Bounds",
        "PointTree",
        "ExternalEdgeTree",
        "TreeIntersections",
        "PointLineCollision",
        "ContactSolver",
    ];
    println!("\nms a frame with a trimmed schedule and with the scene's own");
    for &name in SceneName::value_variants() {
        let (common, own): (_, &[&str]) = match name {
            SceneName::Swarm | SceneName::Ropes => (LOCKED, &[]),
            SceneName::Sheet => (LOCKED, &["Tether"]),
            SceneName::Block => (LOCKED, &[]),
            SceneName::Dam => (&["ParticleSolver", "ParticleGuard"][..], &[]),
            SceneName::Chain => (LOCKED, &["DirectStart", "Direct", "DirectEnd"]),
            SceneName::Pile => {
                (COLLIDING, &["ShapeMatching", "TriangleTree", "PointTriFieldCollision"])
            }
            SceneName::Blobs => (COLLIDING, &["Pressure", "EdgeLength", "CapsuleCollision"]),
            SceneName::PyramidLarge | SceneName::Crates => {
                (&["RigidStart", "RigidCollision", "RigidSolver", "RigidEnd"][..], &[])
            }
        };
        let used = [&["StepStart", "StepEnd"], common, own].concat();
        let mut trimmed = start(name)?;
        trimmed.edit_schedule(|schedule| {
            let unused = schedule.names().filter(|name| !used.contains(name));
            std::collections::BTreeSet::from_iter(unused)
                .into_iter()
                .try_for_each(|name| schedule.remove(name))
        })?;
        let [trimmed, whole] = in_turns(name, [trimmed, start(name)?], |_, turn| turn())?;
        println!(
            "  {name:<14}{trimmed:>9.3}{whole:>9.3}{:>+8.1}%",
            100.0 * (whole / trimmed - 1.0)
        );
    }
    Ok(())
}

/// What it takes to load a scene and run it.
struct Cost {
    seconds: f64,
    /// The most that was on the heap at once.
    megabytes: f64,
}

impl Cost {
    fn of(name: SceneName, edits: &[(&str, &str)], frames: usize) -> Result<Self> {
        let (started, mut outcome) = (Instant::now(), Ok(()));
        let heap = measure(|| {
            outcome = start_edited(name, edits)
                .and_then(|mut simulation| (0..frames).try_for_each(|_| simulation.step()));
        });
        let seconds = started.elapsed().as_secs_f64();
        outcome.map(|()| Self { seconds, megabytes: heap.bytes_max as f64 / 1e6 })
    }
}

type Turn<'a> = &'a mut (dyn FnMut() -> Result<()> + Send);

/// The milliseconds a frame of two simulations that must do the same. They take turns, which `take` runs,
/// so that both meet the same load on the machine.
fn in_turns(
    name: SceneName,
    mut both: [Simulation; 2],
    take: impl Fn(usize, Turn<'_>) -> Result<()>,
) -> Result<[f64; 2]> {
    let (frames, mut seconds) = (Scene::new(name).frames, [0.0; 2]);
    for _ in 0..frames / FRAMES_PER_TURN {
        for (which, simulation) in both.iter_mut().enumerate() {
            take(which, &mut || {
                let started = Instant::now();
                (0..FRAMES_PER_TURN).try_for_each(|_| simulation.step())?;
                seconds[which] += started.elapsed().as_secs_f64();
                Ok(())
            })?;
        }
    }
    let [first, second] = both.each_ref().map(|simulation| {
        let world = simulation.world();
        let bodies = world.ids().filter_map(|id| world.get::<Points>(id));
        Vec::from_iter(bodies.flat_map(|points| points.positions().to_vec()))
    });
    assert!(first == second, "the two runs of {name} differ");
    Ok(seconds.map(|seconds| 1e3 * seconds / frames as f64))
}
