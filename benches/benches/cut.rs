//! One cut, through bodies of three sizes and in worlds of three sizes.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use pbd2d::prelude::*;

fn lattice(side: u32) -> Blueprint {
    Blueprint::new()
        .with(Body::new(Rectangle::default().points([side, side])))
        .with(EdgeLength::default())
        .with(TriangleArea::default())
        .with(Collider::default())
}

/// Times the cut alone, on a fresh body each time, with `others` bodies standing about.
fn cut(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cut");
    for (side, others) in [(10, 1), (32, 1), (100, 1), (32, 100), (32, 10_000)] {
        let crowd = lattice(5).with_copies(Copies::default().count([others, 1]).pitch((2.0, 0.0)));
        let scene = Scene::new().with_entity("other", crowd);
        let mut simulation = Simulation::new(&scene, &pbd2d::registry()).unwrap();
        simulation.step().unwrap();
        let name =
            BenchmarkId::new(format!("{} points", side * side), format!("{others} other bodies"));
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|count| {
                let mut total = Duration::ZERO;
                for _ in 0..count {
                    let world = simulation.world_mut();
                    let body = world.spawn("loaf", &lattice(side)).unwrap();
                    let started = Instant::now();
                    let pieces =
                        world.cut(body, DVec2::new(-0.3, -1.0), DVec2::new(0.2, 1.0)).unwrap();
                    total += started.elapsed();
                    assert_eq!(pieces.into_iter().filter(|piece| world.remove(*piece)).count(), 2);
                }
                total
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).measurement_time(Duration::from_secs(1)).warm_up_time(Duration::from_millis(200));
    targets = cut
}
criterion_main!(benches);
