//! Reading OBJ files.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::{obj::*, *};

#[test]
fn concave_faces_are_covered_once_and_no_further() {
    let plate = read_mesh(PLATE);
    assert_eq!((plate.triangles().len(), plate.bare_edges().len()), (4 + 2 + 1, 3));
    assert_near(area(&plate), 3.0 + 0.25 + 1.0, 1e-12);
    let layers = [(0.4, 1.7), (1.7, 0.4), (2.6, 0.45), (1.2, 1.3), (2.2, 0.45)]
        .map(|at| layers(&plate, at.into()));
    assert_eq!(layers, [1, 1, 1, 0, 0]);
    // Corners along a straight side must stay in the mesh.
    let notched = read_mesh(format!("{SQUARE}v 0.25 0 0\nv 0.5 0 0\nf 1 5 6 2 3 4"));
    assert_eq!((notched.triangles().len(), area(&notched)), (4, 1.0));
}

#[test]
fn every_way_to_write_a_square_gives_the_same_mesh() {
    let expected = read_mesh(format!("{SQUARE}f 1 2 3 4"));
    let utf16 = format!("\u{feff}{SQUARE}f 1 2 3 4");
    let forms = [
        format!("{SQUARE}vt 0 0\nvn 0 0 1\nf 1/1 2/1/1 3//1 4/1/").into_bytes(),
        format!("{SQUARE}f -4 -3 -2 -1").into_bytes(),
        format!("f 1 2 3 4 4 1\n{SQUARE}").into_bytes(),
        format!("mtllib a.mtl\no a\ng b\n\n{SQUARE}s off\nusemtl c\n\tf 1  2 \\\n 3 4 # done")
            .into_bytes(),
        format!("\u{feff}{SQUARE}f 1 2 3 4\n").replace('\n', "\r\n").into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{SQUARE}f 1 2 3 4\r\n\0").into_bytes(),
        b"v 0 0\nv +1. 0 0 1\nv 1e0 1 -0 .5 .5 .5\nv 0 1 0\nf 1 2 3 4".to_vec(),
        b"v 0 7 0\nv 1 7 0\nv 1 7 -1\nv 0 7 -1\nf 1 2 3 4".to_vec(),
        b"v 7 0 0\nv 7 0 -1\nv 7 1 -1\nv 7 1 0\nf 1 2 3 4".to_vec(),
    ];
    for form in forms {
        let simulation = read(&form).unwrap();
        let found = &all::<RestMesh>(&simulation)[0];
        assert_eq!(
            (found.positions(), found.triangles()),
            (expected.positions(), expected.triangles())
        );
        assert_eq!(warnings(&simulation), [""; 0]);
    }
    assert_eq!(area(&read_mesh(format!("{SQUARE}f 4 3 2 1"))), 1.0);
    assert_eq!(area(&read_mesh(format!("{SQUARE}f 1 2 3\nf 1 4 3"))), 1.0);
}

#[test]
fn depth_and_unused_vertices_get_a_warning() {
    let simulation =
        read(format!("v 9 9 0\n{SQUARE}f 2 3 4 5").replace("1 1 0", "1 1 0.25")).unwrap();
    let [unused, depth] = &warnings(&simulation)[..] else { panic!("{:?}", warnings(&simulation)) };
    assert!(unused.contains("m.obj:1: this vertex is in no face or line"), "{unused}");
    assert!(depth.contains("m.obj: the mesh is not flat: it is flattened along z"), "{depth}");
    assert_eq!(written(&simulation), format!("{SQUARE}f 1 2 3 4\n"));
}

#[test]
fn a_face_of_no_area_and_a_damaged_comment_cost_only_a_warning() {
    for (more, warning) in [
        (&b"f 1 1 2"[..], "m.obj:6: this face has no area"),
        (b"f 1 2 1 3\nf 2 2 2", "m.obj:6: 2 faces from here on have no area"),
        (b"f 1 5 2\nv 0.5 0", "m.obj:6: this face has no area"),
        (b"# caf\xe9", "m.obj:6:6: this is not UTF-8 text"),
    ] {
        let simulation = read([SQUARE.as_bytes(), b"f 1 2 3 4\n", more].concat()).unwrap();
        assert_eq!(written(&simulation), format!("{SQUARE}f 1 2 3 4\n"));
        assert!(warnings(&simulation)[0].contains(warning), "{:?}", warnings(&simulation));
    }
}

#[test]
fn a_face_that_is_bridged_to_its_holes_keeps_them_from_wherever_it_starts() {
    let vertices = "v 0 0\nv 5 0\nv 5 3\nv 0 3\nv 1 1\nv 1 2\nv 2 2\nv 2 1\n";
    for (more, corners, expected) in [
        ("", "1 2 3 4 1 5 6 7 8 5", 14.0),
        ("v 0 0\nv 1 1\n", "1 2 3 4 9 5 6 7 8 10", 14.0),
        ("v 3 1\nv 3 2\nv 4 2\nv 4 1\n", "1 2 3 4 1 5 6 7 8 9 10 11 12 9 8 5", 13.0),
    ] {
        let mut corners = Vec::from_iter(corners.split(' '));
        for _ in 0..corners.len() {
            corners.rotate_left(1);
            let frame = read_mesh(format!("{vertices}{more}f {}", corners.join(" ")));
            assert_eq!(
                (area(&frame), layers(&frame, DVec2::new(1.4, 1.7))),
                (expected, 0),
                "{corners:?}"
            );
        }
    }
}

#[test]
fn triangles_with_corners_of_their_own_are_welded_or_get_a_warning() {
    let text = "v 0 0\nv 1 0\nv 1 1\nv -0 0\nv 1 1\nv 0 1\nf 1 2 3\nf 4 5 6";
    let apart = warnings(&read(text).unwrap());
    assert!(
        apart[0].contains("m.obj:4: this vertex lies on that of line 1, and 1 more")
            && apart[0].contains("`weld: true`"),
        "{apart:?}"
    );
    let welded = body(Obj::new(pbd2d::Asset::from_bytes("m.obj", text)).weld(true)).unwrap();
    assert_eq!(
        (written(&welded), warnings(&welded)),
        (format!("{SQUARE}f 1 2 3\nf 1 3 4\n"), vec![])
    );
}

#[test]
fn no_two_bodies_are_written_under_one_name() {
    let names =
        ["a b", "a\\tb", "a_b", "a_b_2"].map(|name| format!("\"{name}\": [Body(shape: Circle())]"));
    let mut bytes = Vec::new();
    pbd2d::write_obj(start(&format!("entities: {{{}}}", names.join(","))).world(), &mut bytes)
        .unwrap();
    let text = String::from_utf8(bytes).unwrap();
    assert_eq!(
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("o "))),
        ["a_b_3", "a_b_4", "a_b", "a_b_2"]
    );
}

#[test]
fn a_mesh_that_folds_or_overlaps_is_refused() {
    let top = SQUARE.replace(" 0\n", " 1\n");
    let cube = "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 4 3 2 1\nf 5 6 7 8";
    let bars = "v -9 1\nv 2 1\nv 2 2\nv -9 2\nv 0 -9\nv 1 -9\nv 1 3\nv 0 3\nf 1 2 3 4\nf 5 6 7 8";
    let cases = [
        (format!("{SQUARE}{top}{cube}"), 14),
        (format!("{SQUARE}v 0.5 0.5 0.1\nf 1 2 3 4\nf 2 1 5"), 7),
        (format!("{SQUARE}v 0.1 0.2\nv 0.1 0.3\nv 0.15 0.3\nf 1 2 3 4\nf 5 6 7"), 9),
        (bars.to_owned(), 10),
    ];
    for (text, line) in cases {
        let cause = format!(
            "m.obj:{line}: the mesh folds onto itself when flattened: this face overlaps the one on line {}",
            line - 1
        );
        assert_refused(read(text), &cause);
    }
    // Faces that only touch, with vertices of their own, are fine.
    assert_eq!(
        area(&read_mesh(format!("{SQUARE}v 1 0.5\nv 2 0\nv 1 1\nf 1 2 3 4\nf 5 6 7"))),
        1.25
    );
}

#[test]
fn a_damaged_file_is_refused_at_its_line() {
    let cases = [
        ("f 1 2 5", "there is no vertex 5, as the file has 4"),
        ("f 0 1 2", "there is no vertex 0"),
        ("f -5 1 2", "there is no vertex -5"),
        ("f 1 2 99999999999", "expected the number of a vertex"),
        ("f 1 2 3/x", "expected the number of a vertex, found \"3/x\""),
        ("f 1 2", "a face needs at least 3"),
        ("l 1 1", "a line needs at least 2"),
        ("f 1 3 2 4", "this face crosses or touches itself"),
        ("f 1 2 3 1 4 2", "this face crosses or touches itself"),
        ("f 1 2 5\nv 2 0 0", "no face has any area"),
        ("v 1", "a vertex is written `v x y z`"),
        ("v 1,5 0 0", "expected a number, found \"1,5\"; write a decimal point"),
        ("v nan 0 0", "a coordinate must be a finite number"),
        ("v 0 1e300 0", "a coordinate must lie within the limit"),
        ("curv 0 1 1 2", "curves and surfaces cannot be read"),
        ("<html>", "\"<html>\" is not a statement"),
    ];
    for (statement, cause) in cases {
        assert_refused(read(format!("{SQUARE}{statement}")), &format!("m.obj:5: {cause}"));
    }
    assert_refused(read("# nothing\n"), "m.obj: the file is empty");
    assert_refused(read(SQUARE), "m.obj: the file has no faces");
    assert_refused(read(png(ring())), "m.obj:1: ");
}

#[test]
fn a_mutated_file_runs_or_is_refused() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..1500 {
        let mut bytes = PLATE.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(..PLATE.len())] =
                *random.choice(b"0123456789 -./e\\\n#vflp\0\xe9").unwrap();
        }
        match read(bytes) {
            Ok(mut simulation) => accepted += u32::from(simulation.step().is_ok()),
            Err(error) => assert_eq!(error.kind(), pbd2d::ErrorKind::Input),
        }
    }
    assert!((50..1400).contains(&accepted), "{accepted}");
}
