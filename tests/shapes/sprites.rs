//! The meshes that images become.

use std::collections::HashSet;

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

#[test]
fn a_ring_is_one_body_with_its_hole() {
    for sprite in
        [in_pixels(ring()), in_pixels(ring()).spacing(4.0), in_pixels(ring()).spacing(1e3)]
    {
        let simulation = body(sprite).unwrap();
        assert_eq!(names(&simulation), ["x"]);
        assert_eq!(all::<RenderMesh>(&simulation)[0].outlines().count(), 2);
        let mesh = &all::<RestMesh>(&simulation)[0];
        println!("area {}", area(mesh));
        assert_near(area(mesh), 5890.0, 0.03 * 5890.0);
        for [a, b, c] in triangles(mesh) {
            let sides = [(a, b), (b, c), (c, a)];
            assert!(sides.iter().all(|&(a, b)| distance_to_segment(DVec2::ZERO, a, b) > 23.5));
        }
        assert_eq!(layers(mesh, DVec2::ZERO), 0);
        assert_eq!(warnings(&simulation), [""; 0]);
    }
}

fn three_squares() -> Sprite {
    let placed = [[2.0, 2.0, 20.0], [22.0, 22.0, 20.0], [60.0, 30.0, 20.0], [50.0, 5.0, 1.0]];
    in_pixels(squares(90, 60, &placed))
}

#[test]
fn squares_that_meet_at_a_corner_are_separate_bodies_and_a_stray_pixel_is_none() {
    let simulation = body(three_squares()).unwrap();
    assert_eq!(names(&simulation), ["x#1", "x#2", "x#3"]);
    let total: f64 = all::<RestMesh>(&simulation).iter().map(area).sum();
    println!("area {total}");
    assert_near(total, 1200.0, 24.0);
    for (points, center) in
        all::<Points>(&simulation).iter().zip([(-33.0, 18.0), (-13.0, -2.0), (25.0, -10.0)])
    {
        assert_at(points.center(), center, 0.1);
    }
    let [warning] = &warnings(&simulation)[..] else { panic!("{:?}", warnings(&simulation)) };
    assert!(warning.ends_with("a speck was dropped at the pixel (50, 5)"), "{warning}");
}

#[test]
fn every_patch_of_every_copy_gets_the_other_components() {
    let held = Blueprint::new()
        .with(Body::new(three_squares()))
        .with(ShapeMatching::default())
        .with(Lock::default().points([0, 1]))
        .with_copies(Copies::default().count([2, 1]).pitch((100.0, 0.0)));
    let mut simulation = build(held.clone()).unwrap();
    assert_eq!(names(&simulation), ["x#1#1", "x#1#2", "x#1#3", "x#2#1", "x#2#2", "x#2#3"]);
    assert_eq!(warnings(&simulation).len(), 1);
    let before = all::<Points>(&simulation);
    assert_at(before[4].center() - before[1].center(), (100.0, 0.0), 1e-9);
    // Without its lock or its shape, a patch would fall 4.9 m.
    run(&mut simulation, 60);
    for (before, after) in before.iter().zip(all::<Points>(&simulation)) {
        assert_at(after.center(), before.center(), 1.0);
    }
    assert_refused(
        build(held.with_member("hat", Blueprint::new())),
        "3 patches, so it cannot be a group",
    );
}

#[test]
fn a_patch_inside_a_hole_is_a_body_with_its_own_hole() {
    let bands = |at: DVec2| {
        f64::from(
            at.distance(DVec2::splat(60.0)) as u32 / 12 % 2 == 1
                && at.distance(DVec2::splat(60.0)) < 50.0,
        )
    };
    let simulation = body(in_pixels(image(120, 120, bands))).unwrap();
    let areas: Vec<_> = all::<RestMesh>(&simulation).iter().map(area).collect();
    assert_eq!(areas.len(), 2);
    for (found, (outer, inner)) in areas.into_iter().zip([(48.0, 36.0), (24.0, 12.0)]) {
        let expected = std::f64::consts::PI * (outer * outer - inner * inner);
        assert_near(found, expected, 0.03 * expected);
    }
}

#[test]
fn a_soft_triangle_is_followed_closely_by_well_shaped_triangles() {
    const SIZE: f64 = 256.0;
    let (mut worst_stray, mut worst_angle, mut worst_uv) = (0.0_f64, 180.0_f64, 0.0_f64);
    let equilateral = [(-100.0, 57.7), (100.0, 57.7), (0.0, -115.5)];
    let isosceles = [(-100.0, 75.0), (100.0, 75.0), (0.0, -125.0)];
    let right = [(-100.0, 50.0), (100.0, 50.0), (0.0, -50.0)];
    for (shape, step) in [equilateral, isosceles, right]
        .into_iter()
        .flat_map(|it| (0..12).map(move |step| (it, step)))
    {
        let turn = DVec2::from_angle(f64::from(step) * 0.37);
        let corners = shape.map(|corner| turn.rotate(corner.into()) + SIZE / 2.0);
        let sides = [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3]));
        // The distance to the threshold, positive inside.
        let depth = |at: DVec2| {
            let distance = sides.iter().map(|&(a, b)| distance_to_segment(at, a, b));
            let inside = sides.iter().all(|(a, b)| (b - a).perp_dot(at - a) < 0.0);
            distance.fold(f64::MAX, f64::min) * if inside { 1.0 } else { -1.0 }
        };
        let texture = image(SIZE as u32, SIZE as u32, |at| 0.5 + depth(at) / 3.0);
        let spacing = [None, Some(0.1), Some(0.5)][step as usize % 3];
        let simulation = body(Sprite::new(texture).spacing(spacing)).unwrap();
        let (mesh, render) = (&all::<RestMesh>(&simulation)[0], &all::<RenderMesh>(&simulation)[0]);

        let pixel =
            |point: u32| mesh.positions()[point as usize] * DVec2::new(100.0, -100.0) + SIZE / 2.0;
        for [from, to] in mesh.external_edges().map(|ends| ends.map(pixel)) {
            let along = (0..=8).map(|share| depth(from.lerp(to, f64::from(share) / 8.0)).abs());
            worst_stray = along.fold(worst_stray, f64::max);
        }
        for [a, b, c] in triangles(mesh) {
            let angles = [(a, b, c), (b, c, a), (c, a, b)].map(|(a, b, c)| (b - a).angle_to(c - a));
            worst_angle = angles.into_iter().map(f64::to_degrees).fold(worst_angle, f64::min);
        }
        for (point, uv) in (0..).zip(render.uvs()) {
            worst_uv = worst_uv.max((uv.as_dvec2() * SIZE).distance(pixel(point)));
        }
    }
    println!("outline {worst_stray} px, angle {worst_angle}°, UVs {worst_uv} px");
    assert!(worst_stray <= 1.5 && worst_angle >= 20.0 && worst_uv <= 0.5);
}

/// Every triangle has area, every outline point has one way on, and no outline crosses another.
#[track_caller]
fn assert_valid(mesh: &RestMesh, case: impl std::fmt::Debug) {
    assert!(triangles(mesh).all(|[a, b, c]| (b - a).perp_dot(c - a) > 1e-9), "{case:?}");
    let rim: Vec<_> = mesh.external_edges().collect();
    let starts: HashSet<_> = rim.iter().map(|[from, _]| from).collect();
    assert!(starts.len() == rim.len() && rim.iter().all(|[_, to]| starts.contains(to)), "{case:?}");
    let rim: Vec<_> = rim.iter().map(|ends| ends.map(|at| mesh.positions()[at as usize])).collect();
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < -1e-12
    };
    assert!(
        !rim.iter().any(|a| rim.iter().any(|b| straddles(*a, *b) && straddles(*b, *a))),
        "{case:?}"
    );
}

/// The sizes of the groups of bits that share sides, in a mask of 4 × 4.
fn groups(mut mask: u16) -> Vec<u32> {
    let mut sizes = Vec::new();
    while mask != 0 {
        let grow =
            |it: u16| mask & (it | it << 4 | it >> 4 | (it & 0x7777) << 1 | (it & 0xeeee) >> 1);
        let group = (0..16).fold(1 << mask.trailing_zeros(), |group, _| grow(group));
        sizes.push(group.count_ones());
        mask &= !group;
    }
    sizes
}

#[test]
fn every_mask_of_four_by_four_pixels_gives_a_valid_mesh_or_a_named_error() {
    std::thread::scope(|scope| {
        for first in 0..4 {
            scope.spawn(move || check_masks((first..=u16::MAX).step_by(4)));
        }
    });
}

fn check_masks(masks: impl Iterator<Item = u16>) {
    let mut simulation = build(Blueprint::new()).unwrap();
    let empty = simulation.snapshot();
    for mask in masks {
        let texture = image(4, 4, |at| (mask >> (4 * at.y as u32 + at.x as u32) & 1).into());
        let blueprint = Blueprint::new().with(Body::new(in_pixels(texture).spacing(4.0)));
        let outcome = simulation.world_mut().spawn("mask", &blueprint);
        let sizes: Vec<_> = groups(mask).into_iter().filter(|size| *size >= 4).collect();
        if sizes.is_empty() {
            assert_refused(
                outcome,
                if mask == 0 { "the image is empty" } else { "nothing but specks" },
            );
            continue;
        }
        outcome.unwrap_or_else(|error| panic!("{mask:016b}: {error}"));
        let meshes = all::<RestMesh>(&simulation);
        assert_eq!(meshes.len(), sizes.len(), "{mask:016b}");
        for (mesh, size) in meshes.iter().zip(sizes) {
            assert_valid(mesh, mask);
            // Pinholes add to it, and cut corners take from it.
            assert!(
                (0.7..1.4).contains(&(area(mesh) / f64::from(size))),
                "{mask:016b}: {}",
                area(mesh)
            );
        }
        simulation.restore(&empty).unwrap();
    }
}

#[test]
fn noise_gives_valid_meshes() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (cover, is_hard) = (0.35 + 0.5 * random.f64(), seed % 2 == 0);
        let noise =
            |_| if is_hard { (random.f64() < cover).into() } else { random.f64() + cover - 0.5 };
        let simulation = body(in_pixels(image(24, 24, noise))).unwrap();
        all::<RestMesh>(&simulation).iter().for_each(|mesh| assert_valid(mesh, seed));
    }
}

#[test]
fn a_hair_and_a_small_hole_at_the_rim_of_a_large_image_survive() {
    let drawn = |at: DVec2| {
        let is_disc = at.distance(DVec2::splat(500.0)) < 480.0;
        let is_hole = at.distance(DVec2::new(500.0, 29.0)) < 7.0;
        let is_hair = at.x > 900.0 && (at.y - 500.0 - 9.0 * (at.x / 20.0).sin()).abs() < 1.1;
        f64::from(is_disc && !is_hole || is_hair)
    };
    let simulation = body(in_pixels(image(1200, 1000, drawn))).unwrap();
    let [mesh] = &all::<RestMesh>(&simulation)[..] else { panic!("it is one patch") };
    assert_valid(mesh, "the disc");
    assert_eq!(all::<RenderMesh>(&simulation)[0].outlines().count(), 2);
    assert!(mesh.positions().iter().any(|at| at.x > 598.0));
    println!("{} points", mesh.positions().len());
}

#[test]
fn the_threshold_moves_the_outline() {
    // Alpha falls from 1 at the centre to 0 at a radius of 60.
    let cone = image(128, 128, |at| 1.0 - at.distance(DVec2::splat(64.0)) / 60.0);
    for (threshold, radius) in [(0.25, 45.0), (0.5, 30.0), (0.75, 15.0)] {
        let simulation = body(in_pixels(cone.clone()).threshold(threshold)).unwrap();
        let found = (area(&all::<RestMesh>(&simulation)[0]) / std::f64::consts::PI).sqrt();
        assert_near(found, radius, 0.2);
    }
}

#[test]
fn a_mask_without_alpha_is_traced_by_its_brightness_or_gets_a_warning() {
    use pbd2d::shapes::SolidPixels;
    for (solid, shape) in [(SolidPixels::Bright, 255), (SolidPixels::Dark, 0)] {
        let grey = |pixel: &[u8; 4]| if pixel[3] > 0 { shape } else { 255 - shape };
        let ring = ring();
        let pixels =
            ring.rgba().as_chunks().0.iter().map(grey).flat_map(|grey| [grey, grey, grey, 255]);
        let mask = in_pixels(pbd2d::Texture::from_rgba(110, 110, &Vec::from_iter(pixels)).unwrap());
        let (plain, traced) = (body(mask.clone()).unwrap(), body(mask.solid(solid)).unwrap());
        assert!(
            warnings(&plain)[0].contains(&format!("`solid: {solid:?}` traces")),
            "{:?}",
            warnings(&plain)
        );
        assert_near(area(&all::<RestMesh>(&plain)[0]), 110.0 * 110.0, 1e-6);
        assert_near(
            area(&all::<RestMesh>(&traced)[0])
                / (std::f64::consts::PI * (50.0 * 50.0 - 25.0 * 25.0)),
            1.0,
            0.01,
        );
        assert_eq!(warnings(&traced), [""; 0]);
    }
    assert_eq!(warnings(&body(in_pixels(image(40, 40, |_| 1.0))).unwrap()), [""; 0]);
}
