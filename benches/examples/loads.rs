//! What stiffness costs, on one thread: `cargo run --release -p pbd2d-benches --example loads`.

use std::time::Instant;

use pbd2d::{Result, prelude::*};

fn start(fields: &str) -> Result<Simulation> {
    let registry = pbd2d::registry();
    let mut simulation = Simulation::new(
        &Scene::from_ron("loads", &format!("Scene({fields})"), &registry)?,
        &registry,
    )?;
    simulation.set_threads(1)?;
    Ok(simulation)
}

/// In milliseconds a frame.
fn time(simulation: &mut Simulation, frames: u32) -> Result<f64> {
    let started = Instant::now();
    (0..frames).try_for_each(|_| simulation.step())?;
    Ok(1e3 * started.elapsed().as_secs_f64() / f64::from(frames))
}

/// The time of a frame, and the sag of the tip after a second.
fn cantilever(substeps: u32, constraints: &str) -> Result<(f64, f64)> {
    let mut simulation = start(&format!(
        r#"settings: (substeps: {substeps}, damping: 25, sleep: false), entities: {{"beam": [
            Body(shape: Rectangle(size: (2, 0.2), points: (81, 9)), at: (1, 0)), {constraints}, Lock(inside: [((-0.001, -1), (0.001, 1))]),
        ]}}"#
    ))?;
    let (taken, world) = (time(&mut simulation, 60)?, simulation.world());
    Ok((
        taken,
        world
            .get::<Points>(world.find("beam")?)
            .map_or(f64::NAN, |points| -points.positions()[404].y),
    ))
}

fn main() -> Result<()> {
    let (direct, sag) = cantilever(1, "Elastic(young: 1e6), Direct()")?;
    println!(
        "A cantilever of 81 × 9 points sags {sag:.5} m with Direct at 1 substep, in {direct:.3} ms a frame"
    );
    for substeps in [8, 128, 512, 1024, 2048, 4096] {
        let (plain, own) = cantilever(substeps, "Elastic(young: 1e6)")?;
        println!(
            "  without it at {substeps} substeps: {:.2} times as far, in {plain:.2} ms",
            own / sag
        );
    }

    for (side, frames) in [(100, 10), (300, 1), (500, 0)] {
        let mut simulation = start(&format!(
            r#"settings: (substeps: 4), entities: {{"mesh": [
                Body(shape: Rectangle(size: (4, 4), points: ({side}, {side}))), EdgeLength(), Direct(), Lock(points: [0]),
            ]}}"#
        ))?;
        print!(
            "A swinging mesh of {side} × {side} points at 4 substeps starts in {:.0} ms",
            time(&mut simulation, 1)?
        );
        match frames {
            0 => println!(),
            _ => println!(
                ", and goes on at {:.1} ms a substep",
                time(&mut simulation, frames)? / 4.0
            ),
        }
    }

    let mut simulation = start(
        r#"entities: {"floor": [Ground()], "pane": [
            Body(shape: Rectangle(size: (2, 1), points: (13, 7)), at: (0, 1.2), angle: 20, velocity: (0, -8)),
            EdgeLength(compliance: 1e-6), Direct(max_tension: 150, max_compression: 150), Collider(),
        ]}"#,
    )?;
    let taken = time(&mut simulation, 30)?;
    println!(
        "A pane shatters into {} pieces in {taken:.1} ms a frame",
        simulation.world().ids().count() - 1
    );

    println!("100 boxes of 5 × 5 points in stacks of four, in ms a frame");
    for kind in [
        "Rigid()",
        "ShapeMatching()",
        "EdgeLength(), TriangleArea()",
        "Elastic(young: 1e3)",
        "Rigid(), Direct()",
        "EdgeLength(), Direct()",
        "Elastic(young: 1e6), Direct()",
    ] {
        let mut simulation = start(&format!(
            r#"settings: (sleep: false), entities: {{"floor": [Ground()], "box": [
                Body(shape: Rectangle(), at: (0, 0.5)), {kind}, Collider(), Copies(count: (25, 4), pitch: (1.5, 1.001), stagger: 0.1),
            ]}}"#
        ))?;
        println!("  {kind:<32}{:>8.2}", time(&mut simulation, 120)?);
    }
    Ok(())
}
