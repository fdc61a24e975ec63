//! One frame of the direct solver on chains and trusses of 100, 1,000 and 10,000 bars, on one thread.

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use pbd2d::prelude::*;

/// Each sample is the frame after these, when the structure is swinging.
const WARM_UP_FRAMES: u32 = 30;

/// Links of 0.1 m, released level.
fn chain(bars: u32) -> Blueprint {
    let line = Line::default().to((0.1 * f64::from(bars), 0.0)).points(bars + 1);
    Blueprint::new().with(Body::new(line)).with(Lock::default().points([0]))
}

/// A strip of square bays with four bars each, which swings about a corner.
fn truss(bars: u32) -> Blueprint {
    let bays = bars / 4;
    let strip = Rectangle::default().size((f64::from(bays), 1.0)).points([bays + 1, 2]);
    Blueprint::new().with(Body::new(strip)).with(Lock::default().points([0]))
}

fn direct(criterion: &mut Criterion) {
    let registry = pbd2d::registry();
    let mut group = criterion.benchmark_group("direct");
    for bars in [100, 1_000, 10_000] {
        for (name, structure) in [("chain", chain(bars)), ("truss", truss(bars))] {
            let scene = Scene::new()
                .with(Timing::default().substeps(4))
                .with(Physics::default().sleep(false))
                .with_entity(name, structure.with(EdgeLength::default()).with(Direct::default()));
            let warm = || {
                let mut simulation = Simulation::new(&scene, &registry).unwrap();
                simulation.set_threads(1).unwrap();
                (0..WARM_UP_FRAMES).for_each(|_| simulation.step().unwrap());
                simulation
            };
            group.throughput(Throughput::Elements(bars.into())).sample_size(10);
            group.bench_function(BenchmarkId::new(name, bars), |bencher| {
                bencher.iter_batched_ref(
                    warm,
                    |simulation| simulation.step().unwrap(),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

criterion_group!(benches, direct);
criterion_main!(benches);
