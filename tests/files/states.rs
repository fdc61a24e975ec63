//! State of a program's own is saved, and can change from one of its releases to the next.

use pbd2d::{Snapshot, prelude::*};
use serde::{Deserialize, Serialize};

use super::snapshots::{bytes, refusal};
use crate::common::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u8);

impl State for Health {
    const NAME: &'static str = "Health";
}

/// What a later release of the game made of [`Health`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HealthShare(f64);

impl State for HealthShare {
    const NAME: &'static str = "Health";
    const VERSION: u32 = 2;

    fn migrate(_: u32, saved: pbd2d::OldValue<'_>) -> pbd2d::Result<Self> {
        Ok(Self(f64::from(saved.read::<Health>()?.0) / 100.0))
    }
}

fn two_entities() -> Scene {
    Scene::new().with_entity("a", Blueprint::new()).with_entity("b", Blueprint::new())
}

fn knowing<T: State>() -> (Simulation, Registry) {
    let mut registry = pbd2d::registry();
    registry.add_state::<T>();
    (Simulation::new(&two_entities(), &registry).unwrap(), registry)
}

#[test]
fn registered_state_is_rewound_and_other_components_are_left_alone() {
    let (mut simulation, _) = knowing::<Health>();
    let [a, b] = ["a", "b"].map(|name| id(&simulation, name));
    simulation.world_mut().insert(a, (Health(80),));
    simulation.world_mut().insert_resource(Health(1));
    let before = simulation.snapshot();
    simulation.world_mut().insert(a, (Health(10), "not state"));
    simulation.world_mut().insert(b, (Health(20),));
    simulation.world_mut().insert_resource(Health(2));

    simulation.restore(&before).unwrap();
    let world = simulation.world();
    assert_eq!(world.get::<Health>(a).as_deref(), Some(&Health(80)));
    assert_eq!(world.get::<Health>(b).as_deref(), None);
    assert_eq!(world.resource::<Health>().as_deref(), Some(&Health(1)));
    assert_eq!(world.get::<&str>(a).as_deref(), Some(&"not state"));
}

#[test]
fn old_state_is_migrated_and_newer_or_unknown_state_is_refused() {
    let ((mut old, old_registry), (mut new, new_registry)) =
        (knowing::<Health>(), knowing::<HealthShare>());
    let a = id(&old, "a");
    old.world_mut().insert(a, (Health(80),));
    new.restore(&Snapshot::from_bytes(&bytes(&old), &new_registry).unwrap()).unwrap();
    assert_eq!(new.world().get::<HealthShare>(a).as_deref(), Some(&HealthShare(0.8)));

    assert!(refusal(&bytes(&new), &old_registry).ends_with("version 2 comes from a newer release"));
    assert!(
        refusal(&bytes(&old), &pbd2d::registry()).ends_with("\"Health\": it is not registered")
    );
}

#[test]
fn a_state_gains_a_field_without_a_new_version() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Before {
        litres: f64,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct After {
        #[serde(default)]
        leaks: bool,
        litres: f64,
    }

    impl State for Before {
        const NAME: &'static str = "Tank";
    }

    impl State for After {
        const NAME: &'static str = "Tank";
    }

    let ((mut old, _), (mut new, registry)) = (knowing::<Before>(), knowing::<After>());
    old.world_mut().insert_resource(Before { litres: 3.5 });
    new.restore(&Snapshot::from_bytes(&bytes(&old), &registry).unwrap()).unwrap();
    assert_eq!(*new.world().resource::<After>().unwrap(), After { leaks: false, litres: 3.5 });
}

#[test]
fn a_state_that_an_old_file_lacks_can_be_supplied_by_a_hook() {
    let (old, mut registry) = knowing::<Health>();
    registry.on_built(|world, id| {
        if world.get::<Health>(id).is_none() {
            world.insert(id, (Health(100),));
        }
    });
    let mut new = Simulation::new(&two_entities(), &registry).unwrap();
    let a = id(&new, "a");
    new.world_mut().insert(a, (Health(5),));
    new.restore(&Snapshot::from_bytes(&bytes(&old), &registry).unwrap()).unwrap();
    assert_eq!(new.world().get::<Health>(a).as_deref(), Some(&Health(100)));
}

#[test]
fn a_second_state_of_the_same_name_is_refused() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Score(u32);

    impl State for Score {
        const NAME: &'static str = "Points";
    }

    let mut registry = pbd2d::registry();
    registry.add_state::<Score>();
    let error = Simulation::new(&Scene::new(), &registry).unwrap_err();
    assert!(error.to_string().contains("two types of state are called \"Points\""), "{error}");
}
