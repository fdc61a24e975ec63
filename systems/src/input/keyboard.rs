//! Keys, and the walkers and changes of goals that a scene binds to them.

use pbd2d_components::body::find_body;
use pbd2d_components::walking::Walking;
use pbd2d_core::{Action, Error, Moment, Named, Result, Simulation, State, World, params};
use serde::{Deserialize, Serialize};

use crate::goals::SetGoal;
use crate::walking::Walk;

/// The names of keys, besides the letters and digits.
const NAMED_KEYS: [&str; 8] = ["Left", "Right", "Up", "Down", "Space", "Enter", "Shift", "Control"];

fn check_key(key: &str) -> Result<()> {
    if matches!(key.as_bytes(), [b'A'..=b'Z' | b'0'..=b'9']) || NAMED_KEYS.contains(&key) {
        return Ok(());
    }
    let names = NAMED_KEYS.join(", ");
    Err(Error::input(format!("unknown key {key:?}; expected a capital letter, a digit, {names}")))
}

/// The keys that are down: a resource that a window, a game or a test writes between frames, and
/// that `KeyControl` reads.
///
/// Keys are called `"A"` to `"Z"`, `"0"` to `"9"`, `"Left"`, `"Right"`, `"Up"`, `"Down"`, `"Space"`,
/// `"Enter"`, `"Shift"` and `"Control"`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Keyboard {
    /// In the order in which they went down.
    held: Vec<String>,
    /// Those that the last frame saw.
    seen: Vec<String>,
    /// Those that were tapped between two frames, and go up after the next.
    leaving: Vec<String>,
    /// Whether a key has been pressed from outside the scene.
    taken_over: bool,
    bindings: Vec<Bind>,
    #[serde(default)]
    walkers: Vec<BindWalker>,
}

impl Keyboard {
    /// Puts a key down. From now on the scene's own [`Press`] actions do nothing.
    pub fn press(&mut self, key: &str) {
        if !std::mem::replace(&mut self.taken_over, true) {
            self.held.clear();
            self.leaving.clear();
        }
        self.hold(key);
    }

    fn hold(&mut self, key: &str) {
        self.leaving.retain(|leaving| leaving != key);
        if !self.is_down(key) {
            self.held.push(key.to_owned());
        }
    }

    /// Lets a key go. One that no frame has seen yet stays down for one.
    pub fn release(&mut self, key: &str) {
        if self.seen.iter().any(|seen| seen == key) {
            self.held.retain(|held| held != key);
        } else if self.is_down(key) {
            self.leaving.push(key.to_owned());
        }
    }

    /// Lets go of every key that was pressed from outside the scene.
    pub fn release_all(&mut self) {
        if self.taken_over {
            self.held.clone().iter().for_each(|key| self.release(key));
        }
    }

    /// Whether the key is down.
    pub fn is_down(&self, key: &str) -> bool {
        self.held.iter().any(|held| held == key)
    }

    /// Whether the scene has bound anything to the key.
    pub fn is_bound(&self, key: &str) -> bool {
        self.bindings.iter().any(|bind| bind.changes(key).is_some())
            || self.walkers.iter().any(|bind| bind.keys().contains(&key))
    }

    /// Whether a key has gone down or up since the last frame.
    pub(super) fn has_news(&self) -> bool {
        self.held != self.seen
    }

    /// Makes the changes that the keys' news calls for.
    pub(super) fn obey(&mut self, world: &mut World) {
        for bind in &self.bindings {
            let [now, before] = [&self.held, &self.seen]
                .map(|keys| keys.iter().filter(|key| bind.changes(key).is_some()));
            if !now.clone().eq(before) {
                let held = now.filter_map(|key| bind.changes(key)).flatten();
                bind.released.iter().chain(held).for_each(|set| set.apply_to_what_is_left(world));
            }
        }
        for bind in &self.walkers {
            let [now, before] = [&self.held, &self.seen]
                .map(|keys| bind.keys().map(|key| keys.iter().any(|own| own == key)));
            // A body that has been removed, or no longer walks, is past steering.
            let Some(body) = world.id_of(&bind.body).filter(|_| now != before) else { continue };
            world.walk(body, f64::from(now[1]) - f64::from(now[0])).ok();
            (now[2] && !before[2]).then(|| world.jump(body));
        }
        self.seen.clone_from(&self.held);
        let leaving = std::mem::take(&mut self.leaving);
        self.held.retain(|key| !leaving.contains(key));
    }
}

impl State for Keyboard {
    const NAME: &'static str = "Keyboard";
}

params! {
    /// Binds keys to changes of goals.
    ///
    /// Whenever one of the keys goes down or up, the changes of `released` are made, and then those of
    /// each key that is down, the latest last.
    pub struct Bind {
        /// For each key, the changes while it is down.
        keys: Named<Vec<SetGoal>> => check_keys,
        /// The changes that undo those.
        released: Vec<SetGoal> = [],
    }
}

fn check_keys(keys: &Named<Vec<SetGoal>>) -> Result<()> {
    keys.iter().try_for_each(|(key, _)| check_key(key).map_err(|error| error.at_key(key)))
}

impl Bind {
    fn changes(&self, key: &str) -> Option<&[SetGoal]> {
        self.keys.iter().find(|(bound, _)| *bound == key).map(|(_, changes)| &changes[..])
    }
}

impl Action for Bind {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        let verify = pbd2d_core::check::each(|change: &SetGoal| change.verify(simulation));
        verify(&self.released).map_err(|error| error.in_field("released"))?;
        self.keys.iter().try_for_each(|(key, changes)| {
            verify(changes).map_err(|error| error.at_key(key).in_field("keys"))
        })
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        if moment.is_first() {
            let keyboard = simulation.world_mut().resource_or_default::<Keyboard>();
            keyboard.bindings.push(self.clone());
            // Keys that are down already are news to it.
            keyboard.seen.retain(|key| self.changes(key).is_none());
        }
        Ok(())
    }
}

params! {
    /// Binds keys to a `Walker`.
    pub struct BindWalker {
        /// The walker's full name.
        body: String,
        /// The key that makes it run left.
        left: String = "Left" => |key: &String| check_key(key),
        /// The key that makes it run right.
        right: String = "Right" => |key: &String| check_key(key),
        /// The key that makes it jump.
        jump: String = "Up" => |key: &String| check_key(key),
    }
}

impl BindWalker {
    fn keys(&self) -> [&str; 3] {
        [&self.left, &self.right, &self.jump]
    }
}

impl Action for BindWalker {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        let (world, body) = (simulation.world(), find_body(simulation.world(), &self.body)?);
        world
            .get::<Walking>(body)
            .map(drop)
            .ok_or_else(|| world.lacks(body, "Walker").in_field("body"))
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        if moment.is_first() {
            let keyboard = simulation.world_mut().resource_or_default::<Keyboard>();
            keyboard.walkers.push(self.clone());
            keyboard.seen.retain(|key| !self.keys().contains(&key.as_str()));
        }
        Ok(())
    }
}

params! {
    /// Holds a key down for the action's duration, unless the user has taken over the keyboard.
    pub struct Press {
        /// The key's name.
        key: String => |key: &String| check_key(key),
    }
}

impl Action for Press {
    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        let keyboard = simulation.world_mut().resource_or_default::<Keyboard>();
        if !keyboard.taken_over {
            keyboard.hold(&self.key);
            if moment.is_last() {
                keyboard.release(&self.key);
            }
        }
        Ok(())
    }
}
