//! Taking and restoring a snapshot of the settled pile: 10,000 points in 400 bodies, with contacts.

use criterion::{Criterion, criterion_group, criterion_main};
use pbd2d_benches::{ours, scenes::SceneName};

const SETTLING_FRAMES: u32 = 300;

fn snapshots(criterion: &mut Criterion) {
    let mut simulation = ours::start(SceneName::Pile).unwrap();
    (0..SETTLING_FRAMES).for_each(|_| simulation.step().unwrap());
    let snapshot = simulation.snapshot();
    criterion.bench_function("snapshot/take", |bencher| bencher.iter(|| simulation.snapshot()));
    criterion.bench_function("snapshot/restore", |bencher| {
        bencher.iter(|| simulation.restore(&snapshot).unwrap())
    });
}

criterion_group!(benches, snapshots);
criterion_main!(benches);
