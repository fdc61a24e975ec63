//! Steps several engines through one scene side by side, timing only their stepping.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::engine::Engine;
use crate::quality::{Inspector, Quality};
use crate::scenes::Scene;

/// Frames in one engine's turn: few enough that all engines meet the same machine load, and
/// enough that the first, on a cold cache, hardly counts.
const FRAMES_PER_TURN: usize = 30;
/// The frames in which water is settled, and the share of its speed that it keeps in each.
const SETTLING: (usize, f64) = (240, 0.95);

/// How one engine did in one scene.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The engine's name.
    pub name: &'static str,
    /// The engine's description of its settings.
    pub settings: String,
    /// Mean stepping time of each repeat, in milliseconds a frame.
    pub timings: Vec<f64>,
    /// The worst of each figure over the repeats.
    pub quality: Quality,
}

impl Outcome {
    /// The median of the repeats, in milliseconds a frame.
    pub fn ms_per_frame(&self) -> f64 {
        let mut sorted = self.timings.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }
}

/// Runs `scene` `repeats` times, each with fresh engines from `load`, and returns their outcomes
/// in the same order.
pub fn run(
    scene: &Scene,
    repeats: NonZeroUsize,
    load: impl Fn() -> Vec<Box<dyn Engine>>,
) -> Vec<Outcome> {
    let mut outcomes = run_once(scene, load());
    for _ in 1..repeats.get() {
        for (outcome, repeat) in outcomes.iter_mut().zip(run_once(scene, load())) {
            outcome.timings.extend(repeat.timings);
            outcome.quality.keep_worst(&repeat.quality);
        }
    }
    outcomes
}

fn run_once(scene: &Scene, engines: Vec<Box<dyn Engine>>) -> Vec<Outcome> {
    let mut lanes: Vec<_> =
        engines.into_iter().map(|engine| (engine, Inspector::new(scene), Duration::ZERO)).collect();
    for first in (0..scene.frames).step_by(FRAMES_PER_TURN) {
        for (engine, inspector, stepping) in &mut lanes {
            for _ in first..scene.frames.min(first + FRAMES_PER_TURN) {
                let start = Instant::now();
                engine.step();
                *stepping += start.elapsed();
                inspector.observe(&engine.positions());
            }
        }
    }
    lanes
        .into_iter()
        .map(|(mut engine, mut inspector, stepping)| {
            if scene.name.is_water() {
                for _ in 0..SETTLING.0 {
                    engine.slow_down(SETTLING.1);
                    engine.step();
                }
                inspector.observe_settled(&engine.positions());
            }
            Outcome {
                name: engine.name(),
                settings: engine.settings(),
                timings: vec![1e3 * stepping.as_secs_f64() / scene.frames as f64],
                quality: inspector.finish(&engine.velocities(), engine.collision_radius()),
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use glam::DVec2;

    use super::*;
    use crate::scenes::SceneName;

    /// Never moves, and writes its name in a shared log at each step.
    struct Statue {
        name: &'static str,
        positions: Vec<DVec2>,
        log: Rc<RefCell<String>>,
    }

    impl Engine for Statue {
        fn name(&self) -> &'static str {
            self.name
        }
        fn settings(&self) -> String {
            String::new()
        }
        fn step(&mut self) {
            self.log.borrow_mut().push_str(self.name);
        }
        fn positions(&self) -> Vec<DVec2> {
            self.positions.clone()
        }
        fn velocities(&self) -> Vec<DVec2> {
            vec![DVec2::ZERO; self.positions.len()]
        }
    }

    #[test]
    fn engines_take_turns_and_are_judged_apart() {
        let scene = Scene { frames: FRAMES_PER_TURN + 2, ..Scene::new(SceneName::Chain) };
        let log = Rc::new(RefCell::new(String::new()));
        let statue = |name, scale: f64| -> Box<dyn Engine> {
            let positions = scene.rest_positions().iter().map(|&point| scale * point).collect();
            Box::new(Statue { name, positions, log: log.clone() })
        };
        let outcomes =
            run(&scene, 2.try_into().unwrap(), || vec![statue("a", 1.0), statue("b", 2.0)]);

        let one_run = "a".repeat(FRAMES_PER_TURN) + &"b".repeat(FRAMES_PER_TURN) + "aabb";
        assert_eq!(*log.borrow(), one_run.repeat(2));
        assert_eq!(outcomes[0].timings.len(), 2);
        assert!(outcomes[0].quality.passes());
        assert!(!outcomes[1].quality.passes());
    }
}
