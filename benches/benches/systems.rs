//! The time that each built-in system takes in one frame of a busy scene, on one thread.
//!
//! Each is timed by the runner, inside the standard schedule, so that it meets the state that it
//! would meet in use.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use pbd2d::{Scene, Simulation, SystemTime};

/// Chosen so that the timed frame, the second after these, is one in which `Sleep` looks at the bodies.
const WARM_UP_FRAMES: u32 = 118;

fn systems(criterion: &mut Criterion) {
    let registry = pbd2d::registry();
    let scene = Scene::from_ron("every_system.ron", include_str!("every_system.ron"), &registry);
    let mut simulation = Simulation::new(&scene.unwrap(), &registry).unwrap();
    simulation.set_threads(1).unwrap();
    (0..WARM_UP_FRAMES).for_each(|_| simulation.step().unwrap());
    let start = simulation.snapshot();

    let mut group = criterion.benchmark_group("system");
    group
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let names = registry.systems().map(|system| system.name);
    for name in names.filter(|name| registry.standard_schedule().contains(name)) {
        let mut one_frame = || {
            // The first frame after a restore rebuilds the caches, so the second is the one to time.
            simulation.restore(&start).unwrap();
            simulation.step().unwrap();
            simulation.start_profile();
            simulation.step().unwrap();
            let profile = simulation.stop_profile().unwrap();
            let own = profile.systems().iter().filter(|system| system.name() == name);
            own.map(SystemTime::total).sum::<Duration>()
        };
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|frames| (0..frames).map(|_| one_frame()).sum())
        });
    }
}

criterion_group!(benches, systems);
criterion_main!(benches);
