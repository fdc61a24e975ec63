//! Times the scenes of the soak that mixes features, on one thread: `cargo run --release -p pbd2d-benches --example soak`.

#[path = "../../tests/loads/soak/draft.rs"]
#[allow(dead_code, reason = "the tests also judge and shrink the scenes")]
mod draft;
#[path = "../../tests/loads/soak/features.rs"]
mod features;

use std::time::{Duration, Instant};

use pbd2d::prelude::*;

const SEEDS: u64 = 1000;
const LIMIT: Duration = Duration::from_secs(2);

fn main() -> pbd2d::Result<()> {
    let (registry, mut times) = (pbd2d::registry(), Vec::new());
    for seed in 0..SEEDS {
        let draft = features::draft(seed);
        let mut simulation =
            Simulation::new(&Scene::from_ron("soak", &draft.text(""), &registry)?, &registry)?;
        simulation.set_threads(1)?;
        let started = Instant::now();
        (0..60 * draft.seconds).try_for_each(|_| simulation.step())?;
        times.push((started.elapsed(), seed));
    }
    times.sort_unstable_by(|a, b| b.cmp(a));
    let slow = times.iter().filter(|(time, _)| *time > LIMIT).count();
    println!(
        "{slow} of {SEEDS} take over {LIMIT:?}, and the median takes {:.1?}",
        times[times.len() / 2].0
    );
    times[..5].iter().for_each(|(time, seed)| println!("seed {seed}: {time:.2?}"));
    Ok(())
}
