//! Particles as dots, from blue for no pressure or speed to red for the most.

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::particles::{FRESH, Particles};
use pbd2d_core::{Color, Mark, Sketch, World};

const COLD_TO_HOT: [Color; 2] = [Color::hex(0x1d70c9), Color::hex(0xff4d2e)];
/// So many times the mean is hot.
const HOT: f64 = 2.5;

/// Fluids are shown by their pressure unless `all_by_speed`, and grains by their speed. Each of the two has its own scale.
pub fn reveal(world: &World, all_by_speed: bool, sketch: &mut Sketch) {
    let [mut speeds, mut pressures] = [Vec::new(), Vec::new()];
    for (points, own) in &mut world.ecs().query::<(&Points, &Particles)>() {
        let places = points.positions().iter().copied();
        if all_by_speed || !own.matter.is_fluid() {
            speeds.extend(places.zip(points.velocities().iter().map(|velocity| velocity.length())));
        } else {
            let pressure = |eased: &f32| if *eased < FRESH { eased.max(0.0).into() } else { 0.0 };
            pressures.extend(places.zip(own.eased.iter().map(pressure)));
        }
    }
    [speeds, pressures].iter().for_each(|dots| paint(dots, sketch));
}

fn paint(dots: &[(DVec2, f64)], sketch: &mut Sketch) {
    let most = HOT * dots.iter().map(|(_, value)| value).sum::<f64>() / dots.len() as f64;
    let [cold, hot] = COLD_TO_HOT.map(Color::rgba);
    for (place, value) in dots {
        let share = (value / most.max(f64::MIN_POSITIVE)).min(1.0);
        let mixed =
            |at: usize| (f64::from(cold[at]) * (1.0 - share) + f64::from(hot[at]) * share) as u8;
        sketch.add(Mark::Dot(*place), Color::from_rgba(std::array::from_fn(mixed)));
    }
}
