//! The user's grab, handed to the `Pointer` resource at the pace of the simulation.
//!
//! A whole flick can fall between two steps. Passed on at once, its release would cancel its press.

use pbd2d::{Simulation, World, events::Grabbed, glam::DVec2, state::Pointer};

#[derive(Default)]
pub struct Hand {
    grab: Option<Grab>,
}

struct Grab {
    /// Where it began, until a step has seen that.
    press: Option<DVec2>,
    place: DVec2,
    /// Those that no step has seen.
    notches: f64,
    /// No step has seen it at `place`.
    moving: bool,
    released: bool,
    /// A step has found nothing to hold.
    missed: bool,
}

impl Hand {
    pub fn press(&mut self, place: DVec2) {
        let (press, notches) = (Some(place), 0.0);
        self.grab =
            Some(Grab { press, place, notches, moving: true, released: false, missed: false });
    }

    pub fn move_to(&mut self, place: DVec2) {
        if let Some(grab) = self.pressed().filter(|grab| grab.place != place) {
            (grab.place, grab.moving) = (place, true);
        }
    }

    pub fn turn(&mut self, notches: f64) {
        if let Some(grab) = self.pressed() {
            (grab.notches, grab.moving) = (grab.notches + notches, true);
        }
    }

    pub fn release(&mut self) {
        if let Some(grab) = self.pressed() {
            grab.released = true;
        }
    }

    /// Forgets a grab that no step has seen, so that a click while paused does not nudge the run.
    pub fn drop_unseen(&mut self) {
        if self.is_unseen() {
            self.grab = None;
        }
    }

    /// Whether there is a grab that no step has seen.
    pub fn is_unseen(&self) -> bool {
        self.grab.as_ref().is_some_and(|grab| grab.press.is_some())
    }

    /// Whether the pointer is the user's, and not left to the scene.
    pub fn is_in_use(&self) -> bool {
        self.grab.is_some()
    }

    /// Whether the button is down on something, or on what no step has looked at yet.
    pub fn may_hold(&self) -> bool {
        self.grab.as_ref().is_some_and(|grab| !grab.released && !grab.missed)
    }

    /// Steps the simulation with the pointer set. The cursor's way is shared out over `steps_left`
    /// steps, this one included, so that a throw is as strong at a low drawing rate.
    pub fn step(&mut self, simulation: &mut Simulation, steps_left: u32) -> pbd2d::Result<()> {
        // The pointer can be set only between frames.
        if simulation.is_in_frame() {
            return simulation.step();
        }
        let pressing = self.grab.as_ref().is_some_and(|grab| grab.press.is_some());
        // Without a grab the pointer is left alone, for a scene's own `Drag`.
        if self.grab.is_some() {
            self.set_pointer(simulation.world_mut(), steps_left);
        }
        simulation.step()?;
        if let Some(grab) = self.grab.as_mut().filter(|_| pressing) {
            grab.missed = simulation.world().events::<Grabbed>().is_empty();
        }
        Ok(())
    }

    fn set_pointer(&mut self, world: &mut World, steps_left: u32) {
        let pointer = world.resource_or_default::<Pointer>();
        let Some(grab) = self.grab.as_mut().filter(|grab| grab.moving || !grab.released) else {
            self.grab = None;
            return pointer.release();
        };
        if let Some(place) = grab.press.take() {
            pointer.press(place);
        }
        pointer.move_to(pointer.position().lerp(grab.place, 1.0 / f64::from(steps_left)));
        pointer.turn(std::mem::take(&mut grab.notches));
        // A scene that is too slow never gets to its last step, and must still be let go of.
        grab.moving &= steps_left > 1 && !grab.released;
    }

    fn pressed(&mut self) -> Option<&mut Grab> {
        self.grab.as_mut().filter(|grab| !grab.released)
    }
}

#[cfg(test)]
mod tests {
    use pbd2d::prelude::*;

    use super::Hand;

    fn floating_box() -> Simulation {
        let body = Blueprint::new().with(Body::new(Rectangle::default()));
        let scene = Scene::new()
            .with(Physics::default().gravity((0.0, 0.0)))
            .with_entity("box", body.with(EdgeLength::default()));
        Simulation::new(&scene, &pbd2d::registry()).unwrap()
    }

    #[test]
    fn a_flick_between_two_steps_throws_and_lets_go() {
        let (mut simulation, mut hand) = (floating_box(), Hand::default());
        hand.press(DVec2::ZERO);
        hand.move_to(DVec2::X);
        hand.release();
        for _ in 0..2 {
            hand.step(&mut simulation, 1).unwrap();
        }
        let world = simulation.world();
        assert!(world.get::<Points>(world.find("box").unwrap()).unwrap().velocity().x > 0.5);
        assert!(!world.resource::<Pointer>().unwrap().is_down());
    }

    #[test]
    fn a_press_on_nothing_leaves_the_wheel_free() {
        for (place, holds) in [(DVec2::ZERO, true), (DVec2::splat(9.0), false)] {
            let mut hand = Hand::default();
            hand.press(place);
            hand.step(&mut floating_box(), 1).unwrap();
            assert_eq!(hand.may_hold(), holds);
        }
    }
}
