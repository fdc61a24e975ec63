//! One frame of the settled pile, awake and asleep, on one thread.

use criterion::{Criterion, criterion_group, criterion_main};
use pbd2d::{
    Simulation, Without,
    settings::Physics,
    state::{Asleep, Points},
};
use pbd2d_benches::{ours, scenes::SceneName};

const MOST_FRAMES: u64 = 6000;

fn allow_sleep(simulation: &mut Simulation, sleep: bool) {
    simulation.world_mut().resource_or_default::<Physics>().sleep = sleep;
}

fn sleep(criterion: &mut Criterion) {
    let mut simulation = ours::start(SceneName::Pile).unwrap();
    simulation.set_threads(1).unwrap();
    allow_sleep(&mut simulation, true);
    while simulation.world().has::<(&Points, Without<Asleep>)>() {
        assert!(simulation.world().frame() < MOST_FRAMES, "the pile does not fall asleep");
        simulation.step().unwrap();
    }
    println!("the pile sleeps after {} s", simulation.world().time());
    criterion.bench_function("pile/asleep", |bencher| bencher.iter(|| simulation.step().unwrap()));
    allow_sleep(&mut simulation, false);
    criterion.bench_function("pile/awake", |bencher| bencher.iter(|| simulation.step().unwrap()));
}

criterion_group!(benches, sleep);
criterion_main!(benches);
