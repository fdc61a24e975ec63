//! The session and the workshop, without a window.

mod keeping;

use std::{fs, time::Duration};

use pbd2d::{Stride, glam::DVec2, prelude::*, state_hash};
use tempfile::TempDir;

use super::{Answer, Intent, Question, Session};
use crate::{
    catalog::Catalog,
    editor::{Outline, Path, Store},
    overrides::Overrides,
    viewer::{
        Disk,
        tools::Tool,
        workshop::{Cursor, Workshop},
    },
};

const SCENE: &str = r#"Scene(
    settings: (substeps: 4),
    camera: (center: (0, 0), size: (8, 8)),
    entities: {
        "floor": [Ground()],
        "box": [Body(shape: Rectangle(points: (3, 3)), at: (0, 2), spin: 90), EdgeLength(), Collider()],
    },
)"#;
const FRAME: Duration = Duration::from_micros(16_667);

struct Bench {
    folder: TempDir,
    session: Session,
    workshop: Workshop,
}

impl Bench {
    fn with(text: &str, overrides: Overrides) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("scene.ron");
        fs::write(&path, text).unwrap();
        let mut session =
            Session::new(Catalog::new(pbd2d::registry()), path, overrides, Box::new(Disk)).unwrap();
        session.begin();
        session.paused = true;
        Self { folder, session, workshop: Workshop::default() }
    }

    fn new() -> Self {
        Self::with(SCENE, Overrides::default())
    }

    fn file(&self) -> String {
        fs::read_to_string(self.folder.path().join("scene.ron")).unwrap()
    }

    /// Writes the file, and lets the session notice.
    fn write(&mut self, text: &str) {
        fs::write(self.folder.path().join("scene.ron"), text).unwrap();
        self.wait();
    }

    fn wait(&mut self) {
        (0..3).for_each(|_| self.session.pass(Duration::from_secs(1)));
    }

    fn set(&mut self, path: Path, value: &str) {
        self.session.edit("a value", None, |draft, _| draft.text.set(&path, value)).unwrap();
    }

    fn set_substeps(&mut self, value: &str) {
        self.set(Path::to("settings").field("substeps"), value);
    }

    fn step(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.session.step(Stride::Frame));
    }

    /// Presses at the first place and lets go at the last, at 100 pixels a metre.
    fn stroke(&mut self, tool: Tool, places: &[(f64, f64)]) {
        let Self { session, workshop, .. } = self;
        let cursor =
            |place: &(f64, f64)| Cursor { place: (*place).into(), pixel: 0.01, is_shifted: false };
        if workshop.tool() != tool {
            workshop.take(tool, session);
        }
        workshop.follow(session);
        workshop.press(cursor(&places[0]), session);
        places.iter().for_each(|place| workshop.drag(cursor(place), session));
        workshop.release(cursor(&places[places.len() - 1]), session);
        workshop.follow(session);
    }
}

fn center(world: &World, name: &str) -> DVec2 {
    world.get::<Points>(world.find(name).unwrap()).unwrap().center()
}

#[test]
fn a_run_takes_up_its_tuning_where_it_is_and_starts_again_for_anything_else() {
    let mut bench = Bench::new();
    bench.step(13);
    bench.set_substeps("9");
    bench.set(Path::to("settings").field("gravity"), "(0, 1)");
    bench.session.toggle_system("EdgeLength");
    let state = |session: &Session| {
        let (world, is_on) = (session.world(), session.player.simulation().is_on("EdgeLength"));
        (world.frame(), world.timing().substeps, Physics::of(world).effective_gravity().y, is_on)
    };
    assert_eq!(state(&bench.session), (13, 9, 1.0, false));
    bench.session.rewind(7);
    assert_eq!(state(&bench.session), (6, 9, 1.0, false));
    (0..2).for_each(|_| bench.session.travel(true));
    assert_eq!(state(&bench.session), (6, 9, -9.81, true));
    bench.set(Path::to("entities").key("box").call("EdgeLength", 0).field("compliance"), "0.1");
    assert_eq!(state(&bench.session), (0, 9, -9.81, true));
}

#[test]
fn a_switch_gives_the_run_of_the_saved_file_even_after_a_rewind_to_the_start() {
    let (mut bench, registry) = (Bench::new(), pbd2d::registry());
    let mut hashes = Vec::new();
    for _ in 0..2 {
        bench.session.toggle_system("EdgeLength");
        bench.session.save(false);
        bench.session.rewind(0);
        bench.step(10);
        let scene = Scene::from_ron("saved", &bench.file(), &registry).unwrap();
        let mut saved = Simulation::new(&scene, &registry).unwrap();
        (0..10).for_each(|_| saved.step().unwrap());
        assert_eq!(state_hash(bench.session.world()), state_hash(saved.world()));
        hashes.push(state_hash(saved.world()));
    }
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn warnings_follow_the_edits() {
    let soft = r#"Scene(settings: (substeps: 1), entities: {"beam": [Body(shape: Rectangle()), Elastic(young: 1e4)]})"#;
    let mut bench = Bench::with(soft, Overrides::default());
    bench.step(1);
    let mentions =
        |bench: &Bench, word| bench.session.warnings().iter().any(|warning| warning.contains(word));
    assert!(mentions(&bench, "Elastic"));
    bench.set_substeps("400");
    assert!(!mentions(&bench, "Elastic"));

    let outline =
        Outline::of(bench.session.player.simulation().schedule(), &pbd2d::registry()).unwrap();
    let line = outline.lines.iter().find(|line| line.title == "StepStart").unwrap();
    bench.session.try_edit("a removal", |draft, _| draft.remove_line(&outline, &line.route));
    assert!(
        mentions(&bench, "needs StepStart")
            && bench.session.notice().unwrap().text.contains("StepStart")
    );
}

#[test]
fn leaving_a_scene_with_edits_asks_first() {
    for intent in [Intent::Quit, Intent::New, Intent::Open("chain".into())] {
        for answer in [Answer::Cancel, Answer::No, Answer::Yes] {
            let mut bench = Bench::new();
            bench.set_substeps("9");
            bench.wait();
            bench.session.request(intent.clone());
            let has_left = |session: &Session| session.is_over || session.label() != "scene.ron";
            assert_eq!(
                (&bench.session.question, has_left(&bench.session)),
                (&Some(Question::Unsaved), false)
            );
            bench.session.answer(answer.clone());
            assert_eq!(
                (&bench.session.question, has_left(&bench.session)),
                (&None, answer != Answer::Cancel)
            );
            assert_eq!(bench.file() == SCENE, answer != Answer::Yes);
            // The copy of the edits lasts only as long as they are in danger.
            assert_eq!(
                Disk.list(bench.folder.path()).len(),
                1 + usize::from(answer == Answer::Cancel)
            );
        }
    }
}

#[test]
fn a_save_that_fails_does_not_quit_and_offers_another_place() {
    let mut bench = Bench::new();
    bench.set_substeps("9");
    bench.write("Scene(broken");
    bench.session.request(Intent::Quit);
    bench.session.answer(Answer::Yes);
    assert!(matches!(bench.session.question, Some(Question::Replace(_))));
    bench.session.answer(Answer::No);
    bench.session.answer(Answer::File(bench.folder.path().join("missing/mine")));
    assert!(bench.session.objection.is_some() && !bench.session.is_over);
    bench.session.answer(Answer::File(bench.folder.path().join("mine")));
    assert!(bench.session.is_over && bench.file() == "Scene(broken");
    assert_eq!(
        fs::read_to_string(bench.folder.path().join("mine.ron")).unwrap(),
        SCENE.replace("4)", "9)")
    );
}

#[test]
fn edits_outlast_a_program_that_is_killed() {
    let mut bench = Bench::new();
    bench.set_substeps("9");
    bench.wait();
    let Bench { folder, session, .. } = bench;
    let mut next = Session::new(
        session.catalog,
        folder.path().join("scene.ron"),
        Overrides::default(),
        Box::new(Disk),
    )
    .unwrap();
    next.begin();
    assert!(next.notice().unwrap().text.ends_with("scene.unsaved-1.ron"));
    assert_eq!(
        fs::read_to_string(folder.path().join("scene.unsaved-1.ron")).unwrap(),
        SCENE.replace("4)", "9)")
    );
}

#[test]
fn a_file_that_changes_is_merged_with_a_new_tuning_and_else_asked_about() {
    let mut bench = Bench::new();
    bench.set_substeps("9");
    bench.write(&SCENE.replace("box", "crate"));
    assert_eq!((&bench.session.question, bench.session.world().timing().substeps), (&None, 9));
    assert!(bench.session.world().id_of("crate").is_some());

    bench.write(&SCENE.replace("substeps: 4", "substeps: 12"));
    assert_eq!(
        (&bench.session.question, bench.session.world().timing().substeps),
        (&Some(Question::ChangedOnDisk), 9)
    );
    bench.session.answer(Answer::Yes);
    assert_eq!(bench.session.world().timing().substeps, 12);

    // Its own saving does not start the run again.
    bench.set_substeps("2");
    bench.step(3);
    bench.session.save(false);
    bench.wait();
    assert_eq!(bench.session.world().frame(), 3);
}

#[test]
fn a_file_that_does_not_load_is_waited_for_and_cannot_be_saved_over() {
    let broken = SCENE.replace("Ground", "Gruond");
    let mut bench = Bench::with(&broken, Overrides::default());
    assert!(bench.session.error().unwrap().to_string().contains("scene.ron:5:19: "));
    bench.stroke(Tool::Box, &[(0.0, 0.0), (1.0, 1.0)]);
    bench.session.save(false);
    assert_eq!((&bench.session.question, bench.file()), (&None, broken));
    bench.write(SCENE);
    assert!(bench.session.error().is_none() && bench.session.world().id_of("box").is_some());
    assert_eq!(bench.session.document().next_edit(true), None);
}

#[test]
fn a_flag_holds_until_its_value_is_edited() {
    let set = vec!["entities.box.Body.at=(0, 7)".parse().unwrap()];
    let mut bench =
        Bench::with(SCENE, Overrides { substeps: Some(3), set, ..Overrides::default() });
    let state = |bench: &Bench| {
        (bench.session.world().timing().substeps, center(bench.session.world(), "box").y.round())
    };
    bench.stroke(Tool::Disc, &[(3.0, 1.0)]);
    assert_eq!(state(&bench), (3, 7.0));
    bench.set_substeps("9");
    assert_eq!(state(&bench), (9, 7.0));
    bench.session.travel(true);
    assert_eq!(state(&bench), (3, 7.0));
}

#[test]
fn a_scene_from_rust_can_be_tuned_but_not_built_on() {
    let mut catalog = Catalog::new(pbd2d::registry());
    let ball = Blueprint::from(Body::new(Circle::default()));
    catalog.add("own", Scene::new().with(Timing::default().substeps(5)).with_entity("ball", ball));
    let mut session =
        Session::new(catalog, "own".into(), Overrides::default(), Box::new(Disk)).unwrap();
    session.toggle_system("StepStart");
    session.try_edit("a value", |draft, _| {
        draft.text.set(&Path::to("settings").field("damping"), "2")
    });
    session.restart();
    let world = session.world();
    assert_eq!((world.timing().substeps, Physics::of(world).damping), (5, 2.0));
    assert!(world.id_of("ball").is_some() && !session.player.simulation().is_on("StepStart"));
    assert!(
        session.edit("a floor", None, |draft, _| draft.add_entity("floor", "[Ground()]")).is_err()
    );
}

#[test]
fn two_tunings_run_side_by_side_each_as_it_would_alone_and_under_one_pointer() {
    let alone = |substeps| {
        let mut bench = Bench::new();
        bench.set_substeps(substeps);
        bench.step(40);
        state_hash(bench.session.world())
    };
    let hashes = |session: &Session| {
        Vec::from_iter(session.players().map(|it| state_hash(it.simulation().world())))
    };
    let mut bench = Bench::new();
    bench.step(5);
    bench.session.toggle_rival();
    bench.set_substeps("9");
    bench.step(40);
    assert_eq!(hashes(&bench.session), [alone("4"), alone("9")]);
    bench.session.swap_rival();
    bench.step(40);
    assert_eq!(hashes(&bench.session), [alone("9"), alone("4")]);
    assert!(!bench.session.document().is_edited());

    bench.session.rewind(0);
    bench.session.paused = false;
    bench.stroke(Tool::Grab, &[(0.0, 2.0), (3.0, 2.0)]);
    bench.step(20);
    assert!(
        bench.session.players().all(|player| center(player.simulation().world(), "box").x > 0.2)
    );
}

#[test]
fn slow_motion_takes_the_same_steps_and_a_pause_shows_the_last() {
    let mut bench = Bench::new();
    (0..3).for_each(|_| bench.session.shift_speed(true));
    bench.session.paused = false;
    (0..95).for_each(|_| bench.session.pass(FRAME));
    assert_eq!(bench.session.world().frame(), 10);
    assert!((bench.session.blend() - 0.5).abs() < 0.01);
    bench.session.paused = true;
    assert_eq!(bench.session.blend(), 1.0);

    // Nor does a click while paused leave a mark on the run.
    let mut plain = Bench::new();
    plain.stroke(Tool::Grab, &[(0.0, 2.0), (1.0, 2.0)]);
    plain.step(10);
    assert_eq!(state_hash(bench.session.world()), state_hash(plain.session.world()));
}

#[test]
fn strokes_draw_select_move_turn_copy_and_delete() {
    let mut bench = Bench::new();
    bench.step(30);
    let near = |bench: &Bench, name, place: (f64, f64)| {
        center(bench.session.world(), name).distance(place.into()) < 1e-6
    };
    bench.stroke(Tool::Box, &[(2.01, 0.99), (3.0, 1.51)]);
    assert!(near(&bench, "box 1", (2.5, 1.25)) && near(&bench, "box", (0.0, 2.0)));
    [(-3.0, 1.0), (-2.0, 1.0), (-3.0, 4.0), (-3.02, 1.0)]
        .into_iter()
        .for_each(|at| bench.stroke(Tool::Polygon, &[at]));
    assert_eq!(bench.workshop.selection(), ["polygon 1"]);
    let circle = (0..70)
        .map(|step| (DVec2::from_angle(0.1 * f64::from(step)) + DVec2::new(0.0, 6.0)).into());
    bench.stroke(Tool::Polygon, &Vec::from_iter(circle));
    assert!(center(bench.session.world(), "polygon 2").distance(DVec2::new(0.0, 6.0)) < 0.05);

    // A box that begins on the floor does not take that along.
    bench.stroke(Tool::Select, &[(4.0, -0.5), (-1.0, 3.0)]);
    assert_eq!(bench.workshop.selection(), ["box", "box 1"]);
    bench.stroke(Tool::Select, &[(2.5, 1.25), (3.5, 2.25)]);
    assert!(near(&bench, "box 1", (3.5, 2.25)) && near(&bench, "box", (1.0, 3.0)));
    bench.stroke(Tool::Select, &[(3.5, 2.25)]);
    bench.stroke(Tool::Select, &[(3.5, 2.76), (2.0, 2.25)]);
    assert!(
        bench
            .session
            .draft()
            .text
            .source()
            .contains("at: (3.5, 2.25), material: \"wood\", angle: 90)")
    );

    bench.workshop.duplicate(
        Cursor { place: DVec2::ZERO, pixel: 0.01, is_shifted: false },
        &mut bench.session,
    );
    assert!(near(&bench, "box 2", (3.75, 2.5)));
    bench.stroke(Tool::Delete, &[(1.0, 3.0)]);
    bench.session.restart();
    assert!(bench.session.world().id_of("box").is_none());
    while bench.session.document().next_edit(true).is_some() {
        bench.session.travel(true);
    }
    assert_eq!(&**bench.session.draft().text.source(), SCENE);
}

#[test]
fn a_typed_text_starts_the_scene_again_and_a_broken_one_names_its_line() {
    let mut bench = Bench::new();
    bench.step(3);
    bench.session.retype(Ok(&SCENE.replace("Ground()", "Gruond()")), false);
    assert_eq!(bench.session.error().unwrap().location().unwrap().line, 5);
    assert_eq!((bench.session.world().frame(), bench.session.document().is_edited()), (3, false));

    bench.session.retype(Ok(&SCENE.replace("\"box\"", "\"crate\"")), false);
    assert!(bench.session.error().is_none() && bench.session.world().find("crate").is_ok());
    assert_eq!((bench.session.world().frame(), bench.session.document().is_edited()), (0, true));

    bench.session.travel(true);
    assert_eq!(&**bench.session.draft().text.source(), SCENE);
}
