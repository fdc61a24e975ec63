//! Scenes that `pbd2d import` makes of SMILE's XML, and the files that it refuses.

use std::f64::consts::PI;

use pbd2d::{bonds::BondPoint, prelude::*};

use crate::{
    cli_support::{Folder, Printed},
    demo::assert_figure,
};

fn folder() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("setups")).unwrap();
    folder.write("setups/hardware.xml", include_str!("../tabletop/setups/hardware.xml"));
    folder.write("setups/bolt.xml", include_str!("../tabletop/setups/bolt.xml"));
    folder.write("setups/dice.xml", include_str!("../tabletop/setups/dice.xml"));
    folder
}

/// The imported scene, and the warnings.
fn start(folder: &Folder, file: &str) -> (Simulation, String) {
    let (printed, registry) = (folder.run(&format!("import {file}")), pbd2d::registry());
    let scene = Scene::from_ron("imported", &printed.stdout, &registry).unwrap();
    let simulation = Simulation::new(&scene, &registry).unwrap();
    assert!(simulation.warnings().is_empty(), "{:?}", simulation.warnings());
    (simulation, printed.stderr)
}

/// A folder whose "setups/own.xml" has `elements` from its second line on.
fn own(elements: &str) -> Folder {
    let folder = folder();
    folder.write("setups/own.xml", format!("<tabletop>\n{elements}\n</tabletop>"));
    folder
}

fn points(world: &World, name: &str) -> Points {
    Points::clone(&world.get(world.find(name).unwrap()).unwrap())
}

#[track_caller]
fn assert_spans(world: &World, name: &str, low: (f64, f64), high: (f64, f64)) {
    let places = points(world, name).positions().to_vec();
    let found = [DVec2::min, DVec2::max].map(|pick| places.iter().copied().reduce(pick).unwrap());
    let error = found[0].distance(low.into()).max(found[1].distance(high.into()));
    assert!(error < 2e-4, "{name} spans {found:?}");
}

#[test]
fn a_bolt_starts_upright_in_its_nut_and_goes_in_by_thirds() {
    let (mut simulation, warnings) = start(&folder(), "setups/bolt.xml");
    let world = simulation.world_mut();
    assert_spans(world, "écrou", (-1.0, 0.0), (1.0, 1.1));
    assert!(world.entities_at(DVec2::new(0.0, 0.05)).is_empty(), "the ring is open");
    assert_figure("mass of the nut", points(world, "écrou").mass(), 2.0 - 1e-6..2.0 + 1e-6);
    assert_figure("mass of the bolt", points(world, "bolt").mass(), 0.5 - 1e-6..0.5 + 1e-6);

    let bolt = world.find("bolt").unwrap();
    for origin in [1.766667, 1.433333, 1.1] {
        assert_spans(world, "bolt", (-0.8, origin - 1.0), (0.8, origin + 0.4));
        let tip = &world.bond_points(bolt)[0];
        assert_figure("error of the origin", (tip.place.y + 1.0 - origin).abs(), ..1e-6);
        assert_eq!(world.fasten(bolt, DVec2::ZERO).is_ok(), origin != 1.1);
    }
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    assert!(warnings.contains(r#"hardware.xml:19:9: the levels of "écrou/bore" lose their twist"#));
}

#[test]
fn three_dice_keep_two_guests_and_the_top_host_each() {
    let (simulation, warnings) = start(&folder(), "setups/dice.xml");
    let world = simulation.world();
    assert_eq!(world.ids().len(), 4);
    for (number, x) in [(1, -2.0), (2, 0.0), (3, 2.0)] {
        let found = world.bond_points(world.find(&format!("die#{number}")).unwrap());
        let expected = [(true, 0.0, 1.0, 0.0), (false, 0.8, 0.5, 90.0), (false, -0.8, 0.5, -90.0)];
        assert_eq!(found.len(), expected.len());
        for (BondPoint { is_host, place, angle, .. }, (host, dx, y, turn)) in
            found.into_iter().zip(expected)
        {
            assert_eq!(is_host, host);
            assert!(place.distance(DVec2::new(x + dx, y)) + (angle - turn).abs() < 1e-6);
        }
        let loss = format!(r#""die#{number}/front#{number}" faces out of the plane"#);
        assert!(warnings.contains(&loss), "{warnings}");
    }
    assert!(warnings.contains(r#"dice.xml:7:5: <lamp> "desk lamp" is skipped"#), "{warnings}");
}

#[test]
fn shapes_are_turned_in_space_before_they_are_flattened() {
    let folder = own(r#"
        <block id="order" xspan="1" yspan="2" zspan="4" rotation="(90, 0, 90)" location="(0, 3, 5)"/>
        <composite id="nested" rotation="(0, 0, 90)">
            <composite rotation="(90, 0, 0)"><sphere radius="0.25" location="(0, 1, 2)"/></composite>
        </composite>
        <cylinder id="wheel" radius="2" yspan="9" mass="0"/>
        <frustum id="cone" radiusBottom="1" radiusTop="0" zspan="3" rotation="(0, 90, 0)"/>
        <ring id="washer" radiusInner="1" radiusOuter="2" rotation="(90, 0, 0)" location="(9, 0, 9)"/>
        <composite id="table" rotation="(0, 31, 0)"><block/><block location="(1, 0, 0)"/></composite>
        <composite id="corners"><block/><block location="(1, 0, 1)" raduis="1"/></composite>"#);
    let (simulation, warnings) = start(&folder, "setups/own.xml");
    let world = simulation.world();
    // x goes to y, y to z and z to x.
    assert_spans(world, "order", (-2.0, 4.0), (2.0, 6.0));
    assert_spans(world, "nested", (1.75, 0.75), (2.25, 1.25));
    assert_spans(world, "wheel", (-2.0, -2.0), (2.0, 2.0));
    assert!(points(world, "wheel").inverse_masses().iter().all(|w| *w == 0.0));
    assert_figure("the cone's centroid", points(world, "cone").center().x, -0.5001..-0.4999);
    assert!(world.entities_at(DVec2::new(9.0, 9.0)).is_empty());
    assert_eq!(
        world.entities_at(DVec2::new(9.0, 9.0) + DVec2::from_angle(PI / 5.0) * 1.5).len(),
        1
    );
    assert_spans(world, "corners", (-0.5, -0.5), (1.5, 1.5));

    let welded = world.get::<RestMesh>(world.find("table#1").unwrap()).unwrap();
    let sides =
        welded.external_edges().map(|ends| ends.map(|end| welded.positions()[end as usize]));
    assert_figure("outline of two blocks", sides.map(|[a, b]| a.distance(b)).sum(), 5.999..6.001);
    for loss in [r#""order" loses its depth, y = 3"#, "`raduis` of <block> is skipped"] {
        assert!(warnings.contains(loss), "{warnings}");
    }
}

#[test]
fn a_level_that_tilts_in_the_plane_keeps_its_angle() {
    let folder = own(r#"
        <composite id="base" rotation="(0, 90, 0)"><block/>
            <hostBondPoint id="h" type="t"><tightness location="(1, 0, 2)" rotation="(0, 30, 0)"/></hostBondPoint>
        </composite>
        <composite id="lid"><block/><guestBondPoint type="t" initBondHostId="h" initBondTightness="1"/></composite>"#);
    let (simulation, warnings) = start(&folder, "setups/own.xml");
    let guest = &simulation.world().bond_points(simulation.world().find("lid").unwrap())[0];
    assert!(guest.place.distance(DVec2::new(2.0, -1.0)) + (guest.angle + 120.0).abs() < 1e-6);
    assert_eq!(warnings, "");
}

#[test]
fn the_encoding_and_the_working_directory_make_no_difference() {
    let folder = folder();
    let expected = folder.run("import setups/bolt.xml").stdout;
    let mut inside = folder.command("import bolt.xml");
    let output = inside.current_dir(folder.path("setups")).output().unwrap();
    assert_eq!(Printed::expect(0, output).stdout, expected);

    let text = String::from_utf8(folder.read("setups/bolt.xml")).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = |text: &str| Vec::from_iter(text.chars().map(|character| character as u8));
    for bytes in [wide, windows.into_bytes(), latin(&text.replace("UTF-8", "ISO-8859-1"))] {
        folder.write("setups/bolt.xml", bytes);
        assert_eq!(folder.run("import setups/bolt.xml").stdout, expected);
    }
    folder.write("setups/bolt.xml", latin(&text));
    assert!(
        folder
            .run("import setups/bolt.xml")
            .stderr
            .contains("bolt.xml:15:20: this is not UTF-8 text")
    );
}

#[test]
fn bad_files_are_refused_with_their_line_and_cause() {
    let host = r#"<hostBondPoint id="h" type="t"><tightness/></hostBondPoint>"#;
    let guest = |kind, host, level| {
        let bond = format!(r#"initBondHostId="{host}" initBondTightness="{level}""#);
        format!(r#"<guestBondPoint type="{kind}" {bond}/>"#)
    };
    let two = |points: String| {
        format!("<composite><block/>{host}</composite><composite><block/>{points}</composite>")
    };
    let fan = |level: u32| {
        let uses = format!(r#"<instance def="d{}"/>"#, level + 1).repeat(10);
        format!(r#"<def name="d{level}">{uses}</def>"#)
    };
    let double =
        |level: u32| format!(r#"<var name="v{}" value="$v{level}$$v{level}$"/>"#, level + 1);
    let [fans, doubles] = [fan, double].map(|make| (0..20).map(make).collect::<String>());
    let hoop = r#"<ring sides="256" rotation="(90, 0, 0)"/>"#;
    let cases = [
        ("<block></sphere>".into(), "cannot read the XML: expected 'block' tag"),
        ("<block xspan=1/>".into(), "cannot read the XML"),
        (r#"<include file="setups/lost.xml"/>"#.into(), "cannot find the included file setups"),
        (r#"<include file="setups/own.xml"/>"#.into(), "files include each other in a cycle"),
        (r#"<def name="a"><instance def="a"/></def><instance def="a"/>"#.into(), "itself: a → a"),
        (format!(r#"{fans}<def name="d20"/><instance def="d0"/>"#), "passes the limit of"),
        (format!(r#"<var name="v0" value="x"/>{doubles}<block id="$v20$"/>"#), "grows past"),
        ("<composite>".repeat(20_000) + &"</composite>".repeat(20_000), "nest deeper"),
        (r#"<var name="a" value="$a+1$"/><block id="$a$"/>"#.into(), "is defined by itself"),
        (r#"<def name="nut"/><instance def="nuts"/>"#.into(), r#"did you mean "nut"?"#),
        (r#"<sliderJoint min="2"/>"#.into(), "must not be more than"),
        (r#"<chain start="(0, 0, 0)"/>"#.into(), "needs `end`"),
        (r#"<chain start="(0, 0, 0)" end="(1e6, 0, 0)"/>"#.into(), "the limit of 2000 bodies"),
        (r#"<block xspan="$width$"/>"#.into(), r#"unknown variable "width""#),
        (r#"<block xspan="$1/0$"/>"#.into(), "no finite value"),
        (r#"<block xspan="$1"/>"#.into(), "a $ is not closed"),
        (r#"<block xspan="0,5"/>"#.into(), "`xspan` must be a number"),
        (r#"<block mass="NaN"/>"#.into(), "`mass` must be a number"),
        (r#"<block location="(1, 2)"/>"#.into(), "`location` must be (x, y, z)"),
        (r#"<ring radiusInner="3"/>"#.into(), "must be less than"),
        (format!("<composite>{}</composite>", hoop.repeat(4)), "sides of hoops"),
        (two("<guestBondPoint/>".into()), "needs `type`"),
        (two(guest("t", "lost", 1)), r#"unknown host "lost""#),
        (two(guest("other", "h", 1)), r#"of the type "other""#),
        (two(guest("t", "h", 2)), "must be from 0 to 1"),
        (two(guest("t", "h", 1).repeat(2)), "is busy"),
        (format!("<composite><block/>{host}{}</composite>", guest("t", "h", 1)), "a cycle"),
    ];
    for (elements, cause) in cases {
        let stderr = own(&elements).fail("import setups/own.xml", 2, cause).stderr;
        assert!(stderr.starts_with("error: setups/own.xml:2:"), "{stderr}");
    }

    let folder = folder();
    folder.fail("import lost.xml", 2, "cannot read lost.xml");
    folder.write("other.xml", "<tabletop><lamp/></tabletop>");
    folder.fail(
        "import other.xml",
        2,
        "other.xml: nothing in it can be imported; other.xml:1:11: <lamp> is skipped",
    );
    folder.fail("run other.xml", 2, "`pbd2d import`");
    folder.write("other.xml", "<svg/>");
    folder.fail("import other.xml", 2, "other.xml:1:1: the root is <svg>");
    folder.write("other.xml", "<tabletop>\n<block/>\n");
    folder.fail("import other.xml", 2, "other.xml:2:9: cannot read the XML");
}

#[test]
fn defaults_and_variables_mean_what_they_do_in_smile() {
    let folder = own(r#"<def name="cube"><sphere/></def>
        <def name="cube"><var name="size" value="1"/><block id="cube" zspan="$size$" location="(0, 0, $z$)"/></def>
        <var name="size" value="1"/>
        <instance def="cube"><var name="size" value="4"/><var name="z" value="$size/2$" derived="true"/></instance>
        <frustum id="wedge" location="(5, 0, 1)" rotation="(90, 0, 0)" radiusTop="1" radiusBottom="1"/>"#);
    let (simulation, warnings) = start(&folder, "setups/own.xml");
    assert_spans(simulation.world(), "cube", (-0.5, 0.0), (0.5, 4.0));
    let half = 0.75_f64.sqrt();
    assert_spans(simulation.world(), "wedge", (4.5, 1.0 - half), (6.0, 1.0 + half));
    assert!(
        warnings.contains(r#"own.xml:3:9: this def "cube" replaces the one at setups/own.xml:2:1"#),
        "{warnings}"
    );
}

#[test]
fn a_box_is_open_a_chain_hangs_and_a_slider_stops_at_its_limit() {
    let folder = own(r#"<box id="bin" xspan="2" location="(-5, 0, 0.5)" thickness="0.1"/>
        <sphere id="ball" radius="0.2" location="(-5, 0, 2)"/>
        <chain id="link" start="(-2, 0, 5)" end="(2, 0, 5)" linkCount="12" linkYspan="0.5"/>
        <sliderJoint location="(6, 0, 5)" rotation="(0, -90, 0)" min="0" max="2" init="0.5">
            <block id="rail" mass="0"/><block id="carriage"/>
        </sliderJoint>"#);
    let (mut simulation, warnings) = start(&folder, "setups/own.xml");
    assert_eq!(warnings, "");
    assert_spans(simulation.world(), "bin", (-6.0, 0.0), (-4.0, 1.0));
    assert_spans(simulation.world(), "carriage", (5.5, 4.0), (6.5, 5.0));
    (0..240).for_each(|_| simulation.step().unwrap());
    let height = |name| points(simulation.world(), name).center().y;
    assert_figure("the ball on the bin's floor", height("ball"), 0.29..0.31);
    assert_figure("the carriage", height("carriage"), 2.99..3.01);
    // A catenary of 4.8 m between ends 4 m apart has the parameter 1.878 m, and sags by 1.169 m.
    assert_figure("the sag", 5.0 - height("link#6"), 1.1..1.22);
}
