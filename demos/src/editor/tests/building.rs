//! What is drawn, joined, moved, copied and deleted behaves as it looks.

use pbd2d::{body::Loose, state::Kinematic};

use super::*;
use crate::catalog::Catalog;

const REACH: f64 = 0.05;

impl Desk {
    fn draw(&mut self, figure: Figure, preset: Preset) -> String {
        self.edit(|draft, _| draft.draw(&figure, preset))
    }

    fn join(&mut self, joint: Joint, from: DVec2, to: DVec2) -> String {
        self.edit(|draft, world| draft.join(joint, world, [from, to], REACH)).1
    }

    /// Its wheels' hubs are below its body. The front one is drawn first.
    fn with_cart() -> Self {
        let mut desk = Self::new();
        desk.draw(Figure::Disc(at(-2.0, 0.4), 0.4), Preset::Rigid);
        desk.draw(Figure::Box([at(-4.0, 0.6), at(-1.6, 1.0)]), Preset::Rigid);
        desk.draw(Figure::Disc(at(-3.6, 0.4), 0.4), Preset::Rigid);
        for hub in [at(-2.05, 0.45), at(-3.6, 0.35)] {
            assert!(desk.join(Joint::Hinge, hub, hub).ends_with("to \"box 1\""));
        }
        desk.join(Joint::Motor, at(-3.6, 0.4), at(-3.6, 0.4));
        desk
    }
}

fn size(points: &Points) -> DVec2 {
    picking::extent(points.positions().to_vec()).map(|[min, max]| max - min).unwrap()
}

#[test]
fn a_cart_drives_as_fast_as_its_wheel_rolls_and_carries_a_jelly() {
    let mut desk = Desk::with_cart();
    desk.draw(Figure::Box([at(-3.2, 1.0), at(-2.4, 1.6)]), Preset::Jelly);
    assert_eq!(desk.text().matches("Hinge(").count(), 2);
    assert!(
        desk.try_edit(|draft, world| draft.join(Joint::Motor, world, [at(-3.6, 0.4); 2], REACH))
            .is_err()
    );
    let run = desk.after(150);
    let [cart, jelly] = ["box 1", "jelly 1"].map(|name| points(&run, name));
    assert!((cart.velocity().x - 0.4 * std::f64::consts::PI).abs() < 0.05, "{}", cart.velocity());
    assert!((jelly.center() - cart.center()).distance(at(0.0, 0.5)) < 0.2);
}

#[test]
fn each_preset_is_what_it_says() {
    let mut desk = Desk::new();
    let drawn =
        [(Preset::Rigid, -4.0), (Preset::Steel, -2.0), (Preset::Jelly, 0.0), (Preset::Cloth, 2.5)];
    let drawn =
        drawn.map(|(preset, x)| desk.draw(Figure::Box([at(x, 0.0), at(x + 1.0, 2.0)]), preset));
    desk.draw(Figure::Polygon(vec![at(-4.0, 3.0), at(-2.0, 3.0), at(-3.0, 4.0)]), Preset::Obstacle);
    let balloon = desk.draw(Figure::Balloon(at(4.4, 0.6), 0.5), Preset::Steel);
    let run = desk.after(45);
    let [wood, steel, jelly, cloth] = drawn.map(|name| points(&run, &name));
    assert!((steel.mass() / wood.mass() - 13.0).abs() < 1e-9);
    assert!([&wood, &steel].iter().all(|rigid| size(rigid).distance(at(1.0, 2.0)) < 1e-3));
    assert!((1.6..1.99).contains(&size(&jelly).y), "{}", size(&jelly));
    assert!(size(&cloth).y < 1.2, "{}", size(&cloth));
    assert!(
        size(&points(&run, &balloon)).distance(at(1.0, 1.0)) < 0.15,
        "{}",
        size(&points(&run, &balloon))
    );
    let world = run.world();
    assert!(
        world
            .get::<Kinematic>(world.find("obstacle 1").unwrap())
            .unwrap()
            .positions()
            .contains(&at(-3.0, 4.0))
    );

    desk.edit(|draft, _| draft.remake(&names(&["box 1"]), Preset::Jelly));
    desk.edit(|draft, _| draft.remake(&names(&["cloth 1"]), Preset::Steel));
    let run = desk.after(45);
    assert!((size(&points(&run, "box 1")).y - size(&jelly).y).abs() < 0.02);
    assert!(size(&points(&run, "cloth 1")).distance(at(1.0, 2.0)) < 1e-3);
}

#[test]
fn a_pool_of_any_size_has_particles_and_can_be_picked() {
    for side in [0.02, 0.5, 40.0] {
        let mut desk = Desk::with("Scene()");
        let name = desk.draw(Figure::Water([DVec2::ZERO, DVec2::splat(side)]), Preset::Obstacle);
        let start = desk.start();
        let water = points(&start, &name);
        assert!(
            (4..2000).contains(&water.positions().len())
                && (water.mass() / (side * side) - 1.0).abs() < 0.1
        );
        let picked = picking::things_at(start.world(), DVec2::splat(side / 2.0), side / 100.0);
        assert!(start.world().get::<Loose>(picked[0]).is_some());
    }
}

#[test]
fn pins_springs_welds_and_the_ends_of_a_rope_hold() {
    let mut desk = Desk::new();
    let square = |x: f64, y: f64| Figure::Box([at(x - 0.4, y - 0.4), at(x + 0.4, y + 0.4)]);
    let (cloth, sprung) =
        (desk.draw(square(-4.0, 4.0), Preset::Cloth), desk.draw(square(-2.0, 3.0), Preset::Steel));
    desk.join(Joint::Pin, at(-3.62, 4.38), at(-3.62, 4.38));
    desk.join(Joint::Spring, at(-2.0, 5.0), at(-2.0, 3.0));
    let welded = [0.0, 0.8].map(|x| desk.draw(square(x, 4.0), Preset::Rigid));
    desk.join(Joint::Weld, at(0.2, 4.0), at(0.6, 4.0));
    desk.join(Joint::Weld, at(0.0, 4.0), at(0.0, 4.0));
    desk.draw(Figure::Disc(at(3.0, 5.0), 0.2), Preset::Obstacle);
    let bob = desk.draw(square(3.0, 2.0), Preset::Rigid);
    desk.edit(|draft, _| {
        draft.displace(
            std::slice::from_ref(&bob),
            Motion { pivot: at(3.0, 2.0), degrees: 45.0, shift: DVec2::ZERO },
        )
    });
    let ends = [at(3.0, 5.0), at(3.0, 2.3)];
    desk.edit(|draft, world| {
        draft
            .draw(&Figure::Rope(ends), Preset::Rigid)
            .and_then(|it| draft.tie(&it, world, ends, REACH))
    });

    let run = desk.after(600);
    assert!(
        points(&run, &cloth).positions().iter().any(|point| point.distance(at(-3.6, 4.4)) < 1e-9)
    );
    // It sags by 15% of its length, to the two digits that are written.
    assert!(
        (points(&run, &sprung).center().y - 2.7).abs() < 0.03,
        "{}",
        points(&run, &sprung).center()
    );
    assert!(points(&run, &welded[1]).center().distance(at(0.8, 4.0)) < 0.01);
    assert!(
        points(&run, &bob).center().distance(at(3.0, 2.0)) < 0.05,
        "{}",
        points(&run, &bob).center()
    );
    assert_eq!(desk.document.draft().markers(desk.start().world()).len(), 5);
    assert!(
        desk.try_edit(|draft, world| draft.join(Joint::Hinge, world, [at(0.0, 1.0); 2], REACH))
            .is_err()
    );
}

#[test]
fn a_copy_has_joints_of_its_own_and_what_is_deleted_takes_its_joints_along() {
    let mut desk = Desk::with_cart();
    let before = desk.text().to_owned();
    let copies = desk.edit(|draft, _| {
        let copies = draft.paste(&draft.copy(&names(&["box 1", "disc 1", "disc 2"])))?;
        draft.displace(&copies, Motion::shift(at(3.0, 0.0))).map(|()| copies)
    });
    assert_eq!(copies, ["disc 3", "box 2", "disc 4", "hinge 3", "hinge 4"]);
    let run = desk.after(60);
    let [first, second] = ["box 1", "box 2"].map(|name| points(&run, name).center());
    assert!(first.x > -2.0 && (second - first).distance(at(3.0, 0.0)) < 1e-3);
    desk.edit(|draft, _| draft.delete(&copies[..3]));
    assert_eq!(desk.text(), before);

    // The cart's own `body` is no entity at the top, and the spring and the kick go with the jelly.
    let mut desk = Desk::with(BY_HAND);
    desk.edit(|draft, _| draft.rename("peg", "body").and(draft.rename("cart", "wagon")));
    desk.edit(|draft, _| draft.delete(&names(&["body"])));
    assert!(
        desk.text().contains("b: \"wagon/body\"")
            && desk.text().contains("Hinge(parent: \"body\")")
    );
    desk.edit(|draft, _| draft.delete(&names(&["jelly"])));
    assert_eq!(Vec::from_iter(desk.document.draft().names()), ["floor", "wagon"]);
    assert!(!desk.text().contains("Kick"));
}

#[test]
fn the_end_of_a_joint_goes_with_its_body() {
    let mut desk = Desk::with(BY_HAND);
    desk.edit(|draft, _| {
        draft.displace(
            &names(&["jelly"]),
            Motion { pivot: at(-2.0, 1.0), degrees: 90.0, shift: at(0.0, 1.0) },
        )
    });
    assert!(
        desk.text().contains("at: (-2, 2), angle: 90)") && desk.text().contains("from: (-2, 2.5)"),
        "{}",
        desk.text()
    );
}

#[test]
fn everything_in_every_demo_can_be_picked_inspected_moved_and_turned() {
    let catalog = Catalog::new(pbd2d::registry());
    for listing in catalog.listings().iter().filter(|listing| listing.subject != "Benchmarks") {
        let (path, embedded) = catalog.text_of(listing.name.as_ref()).unwrap();
        let document = Document::open(path, embedded, catalog.registry()).unwrap();
        let mut desk = Desk { folder: TempDir::new().unwrap(), document };
        let (before, draft) = (desk.start(), desk.document.draft().clone());
        // Copies turn each about its own origin.
        let degrees = if desk.text().contains("Copies") { 0.0 } else { 30.0 };
        let motion = Motion { pivot: at(1.0, 2.0), degrees, shift: at(0.5, 0.25) };
        let all = Vec::from_iter(draft.names().map(str::to_owned));
        desk.try_edit(|draft, _| draft.displace(&all, motion)).expect(&listing.name);
        let after = desk.start();
        for id in before.world().ids() {
            let name = format!("{}: {:?}", listing.name, before.world().name(id));
            let route = draft.route_of(before.world(), id).expect(&name);
            let count = draft.entity(&route).unwrap().components.len();
            assert_eq!(draft.entity_forms(&route, catalog.registry()).len(), count, "{name}");
            if before.world().get::<Loose>(id).is_none() {
                let [old, new] = [&before, &after].map(|run| picking::places_of(run.world(), id));
                assert!(
                    old.iter().zip(new).all(|(old, new)| motion.apply(*old).distance(new) < 1e-4),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_thousand_entities_are_copied_moved_and_deleted_at_once() {
    let link = |n| {
        format!(
            "\"b {n}\": [Body(shape: Line(points: 2)), Rigid],\n\"j {n}\": [Weld(a: \"b {n}\", b: \"b 0\")],\n"
        )
    };
    let source = format!(
        "Scene(entities: {{\n\"b 0\": [Body(shape: Line()), Rigid],\n{}}})",
        String::from_iter((1..500).map(link))
    );
    let mut draft = Desk::with(&source).document.draft().clone();
    let bodies = Vec::from_iter((0..500).map(|n| format!("b {n}")));
    let copies = draft.paste(&draft.copy(&bodies)).unwrap();
    draft
        .displace(&copies, Motion { pivot: DVec2::ZERO, degrees: 90.0, shift: at(1.0, 0.0) })
        .unwrap();
    let text = draft.text.source().clone();
    assert_eq!(
        [text.matches("at: (1, 0), angle: 90)").count(), text.matches("b: \"b 500\"").count()],
        [500, 499]
    );
    draft.delete(&Vec::from_iter((500..1000).map(|n| format!("b {n}")))).unwrap();
    assert_eq!(**draft.text.source(), source);
}

#[test]
fn a_copy_brings_its_joints_and_its_materials_into_another_scene() {
    let clip = Desk::with_cart().document.draft().copy(&names(&["box 1", "disc 1", "disc 2"]));
    let mut desk = Desk::new();
    desk.draw(Figure::Disc(at(4.0, 0.4), 0.4), Preset::Steel);
    desk.edit(|draft, _| draft.paste(&clip));
    let run = desk.after(60);
    assert!(
        points(&run, "box 1").velocity().x > 1.0
            && points(&run, "disc 1").velocity().length() < 1e-3
    );
}
