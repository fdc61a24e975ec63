//! Everything is read through the registry's source of files, which need not be the disk.

use std::{
    collections::BTreeMap,
    io::{self, Read},
    path::{Path, PathBuf},
};

use pbd2d::{Asset, Document, FileSource, Snapshot, prelude::*, state_hash};

use crate::{common::*, refusal};

struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl FileSource for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.0.get(path).ok_or(io::ErrorKind::NotFound)?[..]))
    }
}

fn holding(files: &[(&str, &[u8])]) -> Registry {
    let mut registry = pbd2d::registry();
    let files = files.iter().map(|(name, bytes)| (name.into(), bytes.to_vec()));
    registry.set_files(Memory(files.collect()));
    registry
}

const MAIN: &str = r#"Scene(
    include: [File("parts/ducks.ron"), File("./parts/../parts/ducks.ron")],
    schedule: File("../slow.ron"),
    entities: {"duck": [Template(name: "duck")]},
)"#;
const DUCKS: &str = r#"Scene(templates: {"duck": [Body(shape: Sprite(path: "../duck.png"))]})"#;
const PROJECT: [(&str, &[u8]); 4] = [
    ("level/duck.png", include_bytes!("../../demos/scenes/art/duck.png")),
    ("level/main.ron", MAIN.as_bytes()),
    ("level/parts/ducks.ron", DUCKS.as_bytes()),
    ("slow.ron", br#"Standard(without: ["upkeep"])"#),
];

#[test]
fn a_scene_with_includes_a_schedule_and_an_image_loads_from_memory() {
    let mut embedded = pbd2d::registry();
    embedded.set_files(&PROJECT[..]);
    for registry in [holding(&PROJECT), embedded] {
        let scene = Scene::load("./level/main.ron", &registry).unwrap();
        assert_eq!(scene.files(), PROJECT.map(|(name, _)| PathBuf::from(name)));
        let simulation = Simulation::new(&scene, &registry).unwrap();
        assert!(!simulation.schedule().contains("Sleep"));
        let mesh = simulation.world().get::<RenderMesh>(id(&simulation, "duck")).unwrap();
        assert!(mesh.texture().is_some() && !mesh.triangles().is_empty());
    }
}

#[test]
fn every_way_to_load_asks_the_source() {
    let registry = holding(&PROJECT);
    assert!(matches!(Document::load("slow.ron", &registry), Ok(Document::Schedule(_))));
    Schedule::load("slow.ron", &registry).unwrap();
    Schedule::from_ron("text", r#"File("slow.ron")"#, &registry).unwrap();
    Scene::from_ron("text", r#"Scene(include: [File("level/parts/ducks.ron")])"#, &registry)
        .unwrap();
    assert_eq!(*Asset::load("level/duck.png", &registry).unwrap().bytes().unwrap(), *PROJECT[0].1);

    let mut simulation = start(r#"entities: {"box": [Body(shape: Rectangle())]}"#);
    run(&mut simulation, 3);
    let hash = state_hash(simulation.world());
    let registry = holding(&[("saved", &simulation.snapshot().to_bytes().unwrap())]);
    run(&mut simulation, 3);
    simulation.restore(&Snapshot::load("./saved", &registry).unwrap()).unwrap();
    assert_eq!(state_hash(simulation.world()), hash);
}

#[test]
fn what_the_source_lacks_is_refused_in_its_place_and_not_sought_on_the_disk() {
    for (marked, cause) in [
        (r#"Scene(include: [File(▸"Cargo.toml")])"#, "cannot read Cargo.toml"),
        (r#"Scene(entities: {"a": [Style(texture: ▸"Cargo.toml")]})"#, "cannot read Cargo.toml"),
        (r#"Scene(include: [File(▸"b/../a.ron")])"#, "include each other"),
    ] {
        let registry = holding(&[("a.ron", refusal::unmarked(marked).as_bytes())]);
        let error = Scene::load("a.ron", &registry).unwrap_err();
        refusal::assert_points_at(&error, "a.ron", marked, cause);
    }
    let error = Snapshot::load("Cargo.toml", &holding(&[])).unwrap_err();
    assert!(error.to_string().starts_with("Cargo.toml: cannot read"), "{error}");
}

#[test]
fn a_file_without_an_end_is_refused() {
    struct Endless;
    impl FileSource for Endless {
        fn open(&self, _: &Path) -> io::Result<Box<dyn Read + '_>> {
            Ok(Box::new(io::repeat(b' ')))
        }
    }
    let error = Scene::load("a.ron", pbd2d::registry().set_files(Endless)).unwrap_err();
    assert_eq!(error.to_string(), "a.ron: the file is larger than the limit of 64 MiB");
}
