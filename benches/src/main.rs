//! The command line: `cargo run --release -p pbd2d-benches --example race -- [SCENE]... [--threads N]`.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use pbd2d_benches::engine::Engine;
use pbd2d_benches::ours::Ours;
use pbd2d_benches::peer::{self, Peer};
use pbd2d_benches::scenes::{Scene, SceneName};
use pbd2d_benches::{race, report};

/// Races pbd2d against other engines at equal quality. Exits with 1 if an engine misses a quality limit.
#[derive(Parser)]
struct Arguments {
    /// Scenes to run [default: all]
    #[arg(value_name = "SCENE")]
    scenes: Vec<SceneName>,
    /// Threads that each engine may use
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    /// Runs of each scene; the table shows the median time and the worst quality
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroUsize,
    /// Substeps for pbd2d [default: the scene's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    substeps: Option<u32>,
    /// Replaces a text in pbd2d's scene file, to try other settings
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    replace: Vec<String>,
    /// The engines to race against [default: all that can run the scene]
    #[arg(long, value_name = "PEER")]
    against: Vec<Peer>,
    /// Leaves the peers out, to tune or profile pbd2d
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    peer: peer::Overrides,
}

/// The engines in the race, each freshly loaded with `scene`. pbd2d comes last.
fn engines(scene: &Scene, arguments: &Arguments) -> Vec<Box<dyn Engine>> {
    let chosen =
        if arguments.against.is_empty() { Peer::value_variants() } else { &arguments.against };
    let peers = chosen
        .iter()
        .filter(|_| !arguments.alone)
        .filter_map(|peer| peer.load(scene, &arguments.peer));
    let edits =
        Vec::from_iter(arguments.replace.as_chunks().0.iter().map(|[old, new]| (&**old, &**new)));
    peers.chain([Box::new(Ours::edited(scene.name, arguments.substeps, &edits)) as _]).collect()
}

/// Races and prints each scene, and returns whether every engine met every quality limit.
fn race_scenes(arguments: &Arguments) -> bool {
    let names = match arguments.scenes.as_slice() {
        [] => SceneName::value_variants().to_vec(),
        chosen => chosen.to_vec(),
    };
    println!("threads: {}, repeats: {}", rayon::current_num_threads(), arguments.repeats);
    let mut passed = true;
    for name in names {
        let scene = Scene::new(name);
        let outcomes = race::run(&scene, arguments.repeats, || engines(&scene, arguments));
        print!("\n{}", report::table(&scene, &outcomes));
        passed &= outcomes.iter().all(|outcome| outcome.quality.passes());
    }
    passed
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.get()).build() {
        // Entering the pool once, not at each step, keeps the hand-over out of the timings.
        Ok(pool) if pool.install(|| race_scenes(&arguments)) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: cannot start {} threads: {error}", arguments.threads);
            ExitCode::FAILURE
        }
    }
}
