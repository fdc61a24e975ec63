//! Edits that wait for the end of the frame, and entities that are split into pieces.

use pbd2d_core::*;
use serde::{Deserialize, Serialize};

/// A value for each point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Letters(Vec<char>);

impl State for Letters {
    const NAME: &'static str = "Letters";

    fn remap(&self, piece: &Remap) -> Option<Self> {
        Some(Self(piece.sources().iter().map(|old| self.0[*old as usize]).collect()))
    }
}

/// Indices of points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pins(Vec<u32>);

impl State for Pins {
    const NAME: &'static str = "Pins";

    fn remap(&self, piece: &Remap) -> Option<Self> {
        Some(Self(self.0.iter().flat_map(|old| piece.targets(*old)).collect()))
    }
}

/// Has no way to follow a split.
#[derive(Clone, Serialize, Deserialize)]
struct Stubborn;

impl State for Stubborn {
    const NAME: &'static str = "Stubborn";
}

/// The entities that the world held at each call of [`Cut`].
#[derive(Default)]
struct Counts(Vec<usize>);

params! {
    /// Asks, in the first substep, for "word" to be cut.
    struct Cut {}
}

impl System for Cut {
    fn run(&self, world: &mut World, step: &Step) {
        let count = world.ids().len();
        world.resource_or_default::<Counts>().0.push(count);
        if let (Ok(word), 0) = (world.find("word"), step.substep()) {
            world.defer(move |world| drop(world.split(word, &halves()).unwrap()));
        }
    }
}

/// Both keep point 2, and the second has it twice.
fn halves() -> [Remap; 2] {
    [Remap::new(vec![0, 1, 2]), Remap::new(vec![3, 2, 2])]
}

fn start() -> (Simulation, Id) {
    let mut registry = Registry::default();
    registry.add_state::<Letters>().add_state::<Pins>().add_state::<Stubborn>();
    let scene = Scene::new()
        .with(Timing::default().substeps(2))
        .with_schedule(Schedule::new().with(Stage::Substep, Cut::default()))
        .with_entity("word", Blueprint::new());
    let mut simulation = Simulation::new(&scene, &registry).unwrap();
    let word = simulation.world().find("word").unwrap();
    simulation.world_mut().insert(word, (Letters("abcd".chars().collect()), Pins(vec![0, 2])));
    (simulation, word)
}

fn contents(world: &World) -> Vec<String> {
    let describe = |id| {
        let letters = String::from_iter(&world.get::<Letters>(id).unwrap().0);
        format!("{} {letters} {:?}", world.name(id).unwrap(), world.get::<Pins>(id).unwrap().0)
    };
    world.ids().map(describe).collect()
}

#[test]
fn a_deferred_split_comes_after_the_frame_and_remaps_every_component() {
    let (mut simulation, word) = start();
    simulation.step().unwrap();
    let world = simulation.world();
    assert_eq!(contents(world), ["word#1 abc [0, 2]", "word#2 dcc [1, 2]"]);
    assert_eq!(world.events::<Removed>()[0].id, word);
    assert!(world.events::<Spawned>().iter().map(|event| event.id).eq(world.ids()));

    simulation.step().unwrap();
    assert_eq!(simulation.world().resource::<Counts>().unwrap().0, [1, 1, 2, 2]);
    assert!(simulation.world().events::<Spawned>().is_empty());
}

#[test]
fn a_restore_undoes_a_split_and_drops_waiting_edits() {
    let (mut simulation, _) = start();
    let whole = simulation.snapshot();
    simulation.step().unwrap();
    let first = simulation.snapshot().to_bytes().unwrap();
    simulation.world_mut().defer(|_| panic!("this belongs to an abandoned future"));

    simulation.restore(&whole).unwrap();
    assert_eq!(contents(simulation.world()), ["word abcd [0, 2]"]);
    simulation.step().unwrap();
    assert_eq!(simulation.snapshot().to_bytes().unwrap(), first);
}

#[test]
fn a_refused_split_changes_nothing() {
    let (mut simulation, word) = start();
    let mut assert_refused = |spoil: &dyn Fn(&mut World), cause: &str| {
        spoil(simulation.world_mut());
        let before = simulation.snapshot().to_bytes().unwrap();
        let error = simulation.world_mut().split(word, &halves()).unwrap_err();
        assert_eq!(error.to_string(), cause);
        assert_eq!(simulation.snapshot().to_bytes().unwrap(), before);
    };
    assert_refused(
        &|world| assert!(world.spawn("word#2", &Blueprint::new()).is_ok()),
        "the name \"word#2\" is repeated",
    );
    assert_refused(
        &|world| assert!(world.insert(word, (Stubborn,))),
        "entity \"word\": its component Stubborn cannot follow a split",
    );
}

#[test]
fn deferred_edits_run_in_order_with_those_that_they_defer() {
    let (mut simulation, _) = start();
    let push =
        |number| move |world: &mut World| world.resource_or_default::<Vec<u8>>().push(number);
    simulation.world_mut().defer(move |world| {
        push(1)(world);
        world.defer(push(3));
    });
    simulation.world_mut().defer(push(2));
    simulation.step().unwrap();
    assert_eq!(*simulation.world().resource::<Vec<u8>>().unwrap(), [1, 2, 3]);
}
