//! A restored run has the bits of an unbroken one, and a damaged snapshot is refused.

use std::{collections::VecDeque, fs};

use pbd2d::{ErrorKind, Snapshot, prelude::*, state_hash};

use crate::common::*;

const SCENE: &str = include_str!("../scenes/everything.ron");
const FRAMES: u64 = 90;

/// What a game does before each frame. It depends on the frame alone, as replayed input does.
fn play_frame(simulation: &mut Simulation) {
    let frame = simulation.world().frame();
    let world = simulation.world_mut();
    if frame % 7 == 3 {
        let body = Body::new(Rectangle::default().size((0.3, 0.3)).points([3, 3]));
        let crate_ = Blueprint::new()
            .with(body.at((0.1 * (frame % 5) as f64, 1.4)).velocity((0.0, -3.0)))
            .with(EdgeLength::default())
            .with(Collider::default());
        world.spawn(&format!("crate {frame}"), &crate_).unwrap();
    }
    if frame % 14 == 9 {
        world.remove(world.find(&format!("crate {}", frame - 6)).unwrap());
    }
    let [wedge, hoop, floor] = ["wedge", "hoop", "floor"].map(|name| world.find(name));
    world.get_mut::<Points>(wedge.clone().unwrap()).unwrap().apply_force(DVec2::X);
    match frame {
        12 => world.lock(wedge.unwrap(), 0).unwrap(),
        15 => world.move_lock(wedge.unwrap(), 0, DVec2::new(-1.4, 0.2)).unwrap(),
        25 => world.unlock(wedge.unwrap(), None).unwrap(),
        30 => world.move_to(floor.unwrap(), DVec2::new(0.1, 0.02), 1.0).unwrap(),
        45 => assert!(world.remove(hoop.unwrap())),
        50 => world.resource_or_default::<Pointer>().press(DVec2::new(-1.0, 0.2)),
        53 => world.resource_or_default::<Pointer>().move_to(DVec2::new(-1.0, 0.6)),
        60 => world.resource_or_default::<Physics>().damping = 0.5,
        66 => simulation.set_substeps(6).unwrap(),
        70 => simulation.switch("EdgeLength", false).unwrap(),
        73 => simulation.switch("EdgeLength", true).unwrap(),
        80 => assert!(world.remove(world.find("crane").unwrap())),
        _ => {}
    }
    simulation.step().unwrap();
}

pub fn bytes(simulation: &Simulation) -> Vec<u8> {
    simulation.snapshot().to_bytes().unwrap()
}

/// The whole state of an unbroken run at each frame.
fn unbroken() -> Vec<(u64, Vec<u8>)> {
    let mut simulation = try_start(SCENE).unwrap();
    let mut states = vec![(state_hash(simulation.world()), bytes(&simulation))];
    for _ in 0..FRAMES {
        play_frame(&mut simulation);
        states.push((state_hash(simulation.world()), bytes(&simulation)));
    }
    states
}

#[track_caller]
fn assert_on_course(simulation: &Simulation, course: &[(u64, Vec<u8>)], restored: u64) {
    let frame = simulation.world().frame();
    let (hash, state) = &course[frame as usize];
    assert_eq!(state_hash(simulation.world()), *hash, "frame {frame}, restored at {restored}");
    assert!(bytes(simulation) == *state, "the state of frame {frame}, restored at {restored}");
}

#[test]
fn rewinding_eight_frames_on_every_frame_changes_no_bit() {
    let course = unbroken();
    let mut simulation = try_start(SCENE).unwrap();
    let mut history = VecDeque::new();
    for frame in 1..=FRAMES {
        history.push_back(simulation.snapshot());
        play_frame(&mut simulation);
        if history.len() > 8 {
            history.pop_front();
        }
        // The replay takes new snapshots, so that a flaw would be handed on.
        let oldest = std::mem::take(&mut history).pop_front().unwrap();
        simulation.restore(&oldest).unwrap();
        while simulation.world().frame() < frame {
            history.push_back(simulation.snapshot());
            play_frame(&mut simulation);
            assert_on_course(&simulation, &course, oldest.frame());
        }
    }
}

#[test]
fn a_fresh_simulation_goes_on_from_the_bytes_of_any_frame() {
    let course = unbroken();
    for (frame, (_, saved)) in (0..FRAMES).zip(&course) {
        let mut simulation = try_start(SCENE).unwrap();
        simulation.restore(&Snapshot::from_bytes(saved, &pbd2d::registry()).unwrap()).unwrap();
        assert_on_course(&simulation, &course, frame);
        for _ in frame..FRAMES.min(frame + 8) {
            play_frame(&mut simulation);
            assert_on_course(&simulation, &course, frame);
        }
    }
}

#[test]
fn a_mispredicted_future_leaves_no_trace() {
    let course = unbroken();
    let mut simulation = try_start(SCENE).unwrap();
    for frame in 0..FRAMES {
        let before = simulation.snapshot();
        // It takes the id, and at times the name, that the real crate is about to get.
        let rope = Blueprint::new()
            .with(Body::new(Line::default()).at((0.0, 1.0)))
            .with(Collider::default())
            .with(Connector::default().a(format!("crate {frame}")).b("ball").pairs([[9, 0]]));
        let world = simulation.world_mut();
        world.spawn(&format!("crate {frame}"), &rope).unwrap();
        world.remove(world.find("stack#2").unwrap());
        world.lock(world.find("ball").unwrap(), 3).unwrap();
        run(&mut simulation, 3);

        simulation.restore(&before).unwrap();
        play_frame(&mut simulation);
        assert_on_course(&simulation, &course, frame);
    }
}

#[test]
fn a_restored_body_is_drawn_where_it_is_and_can_be_removed_cleanly() {
    let mut simulation = try_start(SCENE).unwrap();
    let (before, hoop) = (simulation.snapshot(), id(&simulation, "hoop"));
    simulation.world_mut().remove(hoop);
    run(&mut simulation, 10);
    simulation.restore(&before).unwrap();
    for name in ["hoop", "ball"] {
        let mesh = simulation.world().get::<RenderMesh>(id(&simulation, name)).unwrap();
        let places = points(&simulation, name);
        assert!(mesh.interpolated(0.0).eq(places.positions().iter().map(|at| at.as_vec2())));
    }
    // A connector that outlived its body would make the file invalid.
    simulation.world_mut().remove(hoop);
    assert!(Snapshot::from_bytes(&bytes(&simulation), &pbd2d::registry()).is_ok());
}

fn small() -> Simulation {
    start(r#"entities: {"rope": [Body(shape: Line(points: 3)), EdgeLength, Lock(points: [0])]}"#)
}

pub fn refusal(bytes: &[u8], registry: &Registry) -> String {
    let error = Snapshot::from_bytes(bytes, registry).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let (saved, registry) = (bytes(&small()), pbd2d::registry());
    for length in 1..saved.len() {
        assert_eq!(refusal(&saved[..length], &registry), "the snapshot is truncated");
    }
    for bit in 0..8 * saved.len() {
        let mut damaged = saved.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(refusal(&damaged, &registry).contains("snapshot"));
    }
    assert!(refusal(&[&saved[..], &[0]].concat(), &registry).contains("damaged"));
    assert_eq!(refusal(b"", &registry), "this is not a pbd2d snapshot");
}

#[test]
fn a_later_format_and_another_scene_are_refused() {
    let mut later = bytes(&small());
    later[8] += 1;
    assert!(refusal(&later, &pbd2d::registry()).contains("format version 2"));
    let error = start("").restore(&small().snapshot()).unwrap_err();
    assert_eq!(error.to_string(), "the snapshot was taken of another scene");
}

#[test]
fn a_file_that_does_not_fit_the_scene_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my save");
    small().snapshot().save(&path).unwrap();
    let error = start("").restore(&Snapshot::load(&path, &pbd2d::registry()).unwrap()).unwrap_err();
    let expected = format!("{}: the snapshot was taken of another scene", path.display());
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_file_is_replaced_whole_and_no_draft_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("my save"), folder.path().join("old"));
    fs::write(&path, "earlier").unwrap();
    fs::hard_link(&path, &old).unwrap();
    small().snapshot().save(&path).unwrap();

    assert_eq!(fs::read(old).unwrap(), b"earlier", "the old file was written over in place");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    let loaded = Snapshot::load(&path, &pbd2d::registry()).unwrap();
    assert_eq!(loaded.to_bytes().unwrap(), bytes(&small()));
    let error = loaded.save(folder.path().join("no folder/save")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
}
