//! The rules: run, jump, swing, and collect the coins.

use pbd2d::{
    Result,
    events::{ContactBegan, Impact},
    prelude::*,
};

/// Below this height the hero starts again, in metres.
const ABYSS: f64 = -4.0;
/// How far from its centre it can take hold of the rope, in metres.
const REACH: f64 = 0.4;

/// What the player does in one frame.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// From −1 for left to 1 for right.
    pub pace: f64,
    pub jump: bool,
    pub hold: bool,
}

pub struct Game {
    pub simulation: Simulation,
    pub coins: u32,
    /// The speed of the hero's hardest landing, in m/s.
    pub hardest_hit: f64,
    hero: Id,
    rope: Id,
    is_holding: bool,
}

impl Game {
    pub fn new() -> Result<Self> {
        let registry = pbd2d::registry();
        let simulation = Simulation::new(
            &Scene::from_ron("level.ron", include_str!("level.ron"), &registry)?,
            &registry,
        )?;
        let (hero, rope) = (simulation.world().find("hero")?, simulation.world().find("rope")?);
        Ok(Self { simulation, coins: 0, hardest_hit: 0.0, hero, rope, is_holding: false })
    }

    pub fn place(&self) -> DVec2 {
        self.simulation
            .world()
            .get::<Points>(self.hero)
            .map_or(DVec2::ZERO, |points| points.center())
    }

    pub fn advance(&mut self, input: Input) -> Result<()> {
        self.use_rope(input.hold)?;
        let (place, world) = (self.place(), self.simulation.world_mut());
        world.walk(self.hero, input.pace)?;
        if input.jump {
            world.jump(self.hero)?;
        }
        if place.y < ABYSS {
            world.teleport(self.hero, (0.0, 1.0), 0.0)?;
            world
                .get_mut::<Points>(self.hero)
                .into_iter()
                .for_each(|hero| hero.arrays_mut().velocities.fill(DVec2::ZERO));
        }
        self.simulation.step()?;

        let world = self.simulation.world_mut();
        let hits = world.events::<Impact>().iter().filter(|hit| hit.entities.contains(&self.hero));
        self.hardest_hit = hits.fold(self.hardest_hit, |hardest, hit| hardest.max(hit.speed));
        let touches = world
            .events::<ContactBegan>()
            .iter()
            .filter(|touch| touch.entities.contains(&self.hero));
        let is_coin = world.on_layers(&[1])?;
        for coin in
            Vec::from_iter(touches.flat_map(|touch| touch.entities).filter(|id| is_coin(*id)))
        {
            self.coins += u32::from(world.remove(coin));
        }
        Ok(())
    }

    fn use_rope(&mut self, hold: bool) -> Result<()> {
        let (place, world) = (self.place(), self.simulation.world_mut());
        if self.is_holding && !hold {
            world.unset::<Connector>(self.hero)?;
            self.is_holding = false;
        } else if hold
            && !self.is_holding
            && world.nearest(place, REACH, |id| id == self.rope)?.is_some()
        {
            // It joins the nearest points of the two.
            world.set(
                self.hero,
                Connector::default().a("hero").b("rope").radius(REACH / 2.0).compliance(1e-3),
            )?;
            self.is_holding = true;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Game {
        fn stands_on(&self, name: &str) -> bool {
            let (world, footing) = (
                self.simulation.world(),
                self.simulation.world().footing(self.hero, 50.0).unwrap(),
            );
            footing
                .and_then(|footing| world.name(footing.entity))
                .is_some_and(|own| own.starts_with(name))
        }

        /// Holds the keys until the condition holds. A jump is pressed once.
        #[track_caller]
        fn play(&mut self, input: Input, is_done: impl Fn(&Self) -> bool) {
            for frame in 0..600 {
                self.advance(Input { jump: input.jump && frame == 0, ..input }).unwrap();
                if is_done(self) {
                    return;
                }
            }
            panic!("the hero is stuck at {}", self.place());
        }
    }

    #[test]
    fn a_run_over_crates_ledges_lift_and_rope_collects_every_coin() {
        let (mut game, still) = (Game::new().unwrap(), Input::default());
        let run = Input { pace: 1.0, ..still };
        let lift = |game: &Game| game.simulation.world().time() % 6.0;
        game.play(run, |game| game.place().x > 0.7);
        game.play(Input { jump: true, ..run }, |game| game.place().x > 4.0);
        game.play(still, |game| game.stands_on("meadow"));
        game.play(Input { pace: 0.5, ..still }, |game| game.place().x > 6.4);
        game.play(still, |game| game.stands_on("meadow") && lift(game) > 3.0);
        game.play(Input { jump: true, ..still }, |game| game.stands_on("ledge#1"));
        game.play(Input { jump: true, ..still }, |game| game.stands_on("ledge#2"));
        assert_eq!(game.coins, 1, "at {}", game.place());

        game.play(still, |game| lift(game) > 5.7);
        game.play(Input { pace: 0.8, ..still }, |game| game.stands_on("lift"));
        game.play(still, |game| lift(game) > 3.0);
        game.play(run, |game| game.place().x > 13.8);
        game.play(Input { jump: true, hold: true, ..run }, |game| {
            game.is_holding && game.place().x > 17.2
        });
        game.play(still, |game| game.stands_on("goal"));
        game.play(run, |game| game.coins == 3);
        // It has dropped from the upper ledge onto the lift, by about 2 m.
        assert!(game.hardest_hit > 5.0, "{}", game.hardest_hit);
        game.play(run, |game| game.place().x < 1.0);
    }
}
