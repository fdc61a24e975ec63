//! Three to nine things from 5 cm to 3 m, dropped into a bin or a drum.

use std::f64::consts::PI;

use pbd2d::glam::DVec2;

use super::draft::{Dice, Draft, Thing, constraints, rounded, solid};

const HALF_WIDTH: f64 = 5.0;

pub fn draft(seed: u64) -> Draft {
    let mut dice = Dice(fastrand::Rng::with_seed(seed));
    let (is_drum, common_mass) =
        (dice.one_in(2), seed.is_multiple_of(2).then(|| dice.spread(0.02, 3.0)));
    let (mut materials, mut things, mut taken) =
        (String::new(), Vec::new(), Vec::<(DVec2, f64)>::new());
    for letter in ('a'..).take(dice.0.usize(3..=9)) {
        // Every second scene keeps its masses close, by drawing again.
        let (size, kind, density, (shape, area, rolls)) = loop {
            let (size, kind, density) =
                (dice.spread(0.05, 3.0), dice.0.u32(..10), dice.spread(0.1, 20.0));
            let form = match kind {
                0 => (
                    format!(
                        "Line(from: ({}, 0), to: ({}, 0), points: 12)",
                        -size / 2.0,
                        size / 2.0
                    ),
                    size,
                    false,
                ),
                1 | 2 => (format!("Ring(radius: {}, points: 16)", size / 2.0), PI * size, true),
                _ => solid(&mut dice, size),
            };
            if common_mass.is_none_or(|mass| (0.35..2.8).contains(&(density * form.1 / mass))) {
                break (size, kind, density, form);
            }
        };
        let (mass, reach) = (density * area, size / 2.0 + 0.03);
        let at = (1..)
            .map(|tries| {
                DVec2::new(
                    dice.between(-2.5, 2.5),
                    reach + dice.between(0.0, 2.0 + 0.05 * f64::from(tries).min(120.0)),
                )
            })
            .take(4000)
            .find(|at| {
                at.distance(DVec2::Y * HALF_WIDTH) + reach < HALF_WIDTH
                    && taken.iter().all(|(other, own)| at.distance(*other) > reach + own)
            });
        let Some(at) = at.map(|at| at.map(rounded)) else { continue };
        taken.push((at, reach));
        let pin = (rounded(at.x - 0.2 * size), at.y);
        let holds = match kind {
            0 => "EdgeLength()".into(),
            1 => format!(
                "EdgeLength(), StencilBending(compliance: {})",
                rounded(dice.spread(0.003, 0.03) / (mass * size))
            ),
            2 => "EdgeLength(), Pressure()".into(),
            3 => format!("{}, Lock(points: [1])", constraints(&mut dice, mass, size)),
            4 => format!("{}, Hinge(at: {pin:?})", constraints(&mut dice, mass, size)),
            _ => constraints(&mut dice, mass, size),
        };
        materials += &format!(r#""{letter}": (density: {density}), "#);
        let body = format!(
            r#"Body(shape: {shape}, at: ({}, {}), angle: {}, material: "{letter}")"#,
            at.x,
            at.y,
            dice.0.u32(..360)
        );
        things.push(Thing {
            text: format!(r#""{letter}": [{body}, {holds}, Collider()]"#),
            may_move: rolls || matches!(kind, 3 | 4),
            letter,
            action: String::new(),
        });
    }
    let (scenery, holds): (_, fn(DVec2) -> bool) = match is_drum {
        true => {
            (r#""wall": [Obstacle(shape: Circle(radius: 5), at: (0, 5), hollow: 0.1)]"#, |at| {
                at.distance(DVec2::Y * HALF_WIDTH) < HALF_WIDTH + 0.1
            })
        }
        false => (
            r#""wall 1": [Ground()], "wall 2": [Ground(at: (-5, 0), normal: (1, 0))], "wall 3": [Ground(at: (5, 0), normal: (-1, 0))]"#,
            |at| at.x.abs() < HALF_WIDTH + 0.1 && at.y > -0.1,
        ),
    };
    Draft {
        scenery: scenery.into(),
        materials,
        things,
        actions: String::new(),
        seconds: 20,
        is_gentle: false,
        holds,
    }
}
