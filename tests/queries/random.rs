//! Every probe on random worlds, against a search of everything that knows only distances.

use pbd2d::{
    Volume,
    prelude::*,
    state::{HalfPlane, Kinematic, Surface},
};

use crate::common::*;

/// What is within `radius` of some segments or inside some triangles, or else a half-plane.
struct Thing {
    id: Id,
    segments: Vec<[DVec2; 2]>,
    triangles: Vec<[DVec2; 3]>,
    radius: f64,
    ground: Option<(DVec2, DVec2)>,
}

fn holds([a, b, c]: [DVec2; 3], place: DVec2) -> bool {
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(place - from));
    sides.iter().all(|side| *side > 0.0) || sides.iter().all(|side| *side < 0.0)
}

impl Thing {
    fn all(world: &World) -> Vec<Self> {
        let of = |id| {
            let (mut thing, ground) = (
                Self { id, segments: vec![], triangles: vec![], radius: 0.0, ground: None },
                world.get::<HalfPlane>(id),
            );
            if let Some(ground) = ground {
                return Some(Self { ground: Some(ground.surface(world, id)), ..thing });
            }
            let (mesh, points) = (world.get::<RestMesh>(id)?, world.get::<Points>(id));
            let places = points.as_ref().map_or_else(
                || world.get::<Kinematic>(id).unwrap().positions().to_vec(),
                |own| own.positions().to_vec(),
            );
            thing.radius = world.get::<Surface>(id).map_or(0.0, |own| own.radius());
            if world.get::<RigidBody>(id).is_some_and(|rigid| rigid.round().is_some()) {
                return Some(Self { segments: vec![[places[0]; 2]], radius: 0.4, ..thing });
            }
            let edges =
                mesh.edges().iter().copied().chain(mesh.lone_points().map(|point| [point; 2]));
            thing.segments = edges.map(|ends| ends.map(|end| places[end as usize])).collect();
            thing.triangles = mesh
                .triangles()
                .iter()
                .map(|corners| corners.map(|corner| places[corner as usize]))
                .collect();
            Some(thing)
        };
        world.ids().filter_map(of).collect()
    }

    /// From the hull of some corners. It is not positive where they overlap.
    fn distance(&self, corners: &[DVec2]) -> f64 {
        if let Some((at, normal)) = self.ground {
            return corners.iter().map(|corner| normal.dot(*corner - at)).fold(f64::MAX, f64::min);
        }
        let sides = Vec::from_iter(
            corners.iter().flat_map(|from| corners.iter().map(move |to| [*from, *to])),
        );
        let gap = |own: [DVec2; 2], other: [DVec2; 2]| {
            let near = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| {
                ends.map(
                    |end| if a == b { a.distance(end) } else { distance_to_segment(end, a, b) },
                )
            };
            let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
                (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
            };
            if straddles(own, other) && straddles(other, own) {
                0.0
            } else {
                [near(own, other), near(other, own)].concat().into_iter().fold(f64::MAX, f64::min)
            }
        };
        let is_within = self.triangles.iter().any(|triangle| holds(*triangle, corners[0]))
            || sides
                .iter()
                .any(|[a, b]| self.segments.iter().any(|own| holds([corners[0], *a, *b], own[0])));
        let gaps = self.segments.iter().flat_map(|own| sides.iter().map(|side| gap(*own, *side)));
        (if is_within { 0.0 } else { gaps.fold(f64::MAX, f64::min) }) - self.radius
    }

    /// How far a hull with this radius can go along a unit direction, by steps that cannot be too long.
    fn free_way(&self, corners: &[DVec2], radius: f64, way: DVec2, most: f64) -> Option<f64> {
        let mut gone = 0.0;
        while gone <= most {
            match self.distance(&Vec::from_iter(corners.iter().map(|corner| *corner + way * gone)))
                - radius
            {
                ..1e-9 => return Some(gone),
                room => gone += room,
            }
        }
        None
    }
}

fn compare(world: &World, random: &mut Random) -> usize {
    let (things, mut hits) = (Thing::all(world), 0);
    for round in 0..25 {
        let (at, other, size, degrees) = (
            random.vector(6.0),
            random.vector(0.6),
            random.between(0.05, 0.5),
            random.between(0.0, 90.0),
        );
        let (path, accept) = (random.vector(3.0), |id: Id| id.to_bits() % 5 != round % 5);
        let first_of = |corners: &[DVec2], radius| {
            let ways = things.iter().filter(|thing| accept(thing.id)).filter_map(|thing| {
                Some((thing.free_way(corners, radius, path.normalize(), path.length())?, thing.id))
            });
            let mut ways = Vec::from_iter(ways);
            ways.sort_by(|a, b| a.partial_cmp(b).unwrap());
            ways
        };
        let covering = Vec::from_iter(
            things.iter().filter(|thing| thing.distance(&[at]) <= 0.0).map(|thing| thing.id),
        );
        assert_eq!(world.entities_at(at), covering);
        if covering.is_empty() {
            let (found, expected) =
                (world.cast_ray_through(at, at + path, accept).unwrap(), first_of(&[at], 0.0));
            assert_eq!(
                Vec::from_iter(found.iter().map(|hit| hit.entity)),
                Vec::from_iter(expected.iter().map(|own| own.1))
            );
            found
                .iter()
                .zip(&expected)
                .for_each(|(hit, own)| assert_near(hit.distance, own.0, 1e-6));
            assert_eq!(world.cast_ray(at, at + path, accept), found.first().copied());
            hits += found.len();
        }
        let nearest = things
            .iter()
            .filter(|thing| accept(thing.id))
            .map(|thing| thing.distance(&[at]).max(0.0))
            .fold(f64::MAX, f64::min);
        assert_near(
            world.nearest(at, f64::INFINITY, accept).unwrap().unwrap().distance,
            nearest,
            1e-9,
        );
        assert_eq!(world.nearest(at, size, accept).unwrap().is_some(), nearest <= size);

        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|corner| at + turned(DVec2::from(corner) * other.abs(), degrees));
        for (volume, corners, radius) in [
            (Volume::circle(at, size), &[at][..], size),
            (Volume::capsule(at, at + other, size), &[at, at + other], size),
            (Volume::rectangle(at, other * 2.0, degrees), &square, 0.0),
        ] {
            let inside =
                things.iter().filter(|thing| accept(thing.id) && thing.distance(corners) <= radius);
            assert_eq!(
                world.entities_in(&volume, accept).unwrap(),
                Vec::from_iter(inside.map(|thing| thing.id)),
                "{volume:?}"
            );
            let (found, expected) =
                (world.cast_volume(&volume, path, accept).unwrap(), first_of(corners, radius));
            assert_eq!(
                found.map(|hit| hit.entity),
                expected.first().map(|own| own.1),
                "{volume:?} along {path}"
            );
            for hit in found.into_iter().filter(|hit| hit.distance > 0.0) {
                assert_near(hit.distance, expected[0].0, 1e-6);
                let thing = things.iter().find(|thing| thing.id == hit.entity).unwrap();
                assert_near(thing.distance(&[hit.place + hit.normal * 1e-3]), 1e-3, 1e-4);
            }
        }
    }
    hits
}

#[test]
fn every_probe_equals_a_search_of_everything_also_after_a_cut_a_teleport_and_a_restore() {
    let mut hits = 0;
    for seed in 0..4 {
        let mut random = Random(seed);
        let kinds = [
            "Body(shape: Rectangle(points: (3, 3)), #), EdgeLength(), TriangleArea(), Collider()",
            "Body(shape: Circle(radius: 0.4), #), Rigid(), Collider()",
            "Body(shape: Line(to: (2, 0), points: 20), #), EdgeLength(), Collider(radius: 0.05)",
            "Obstacle(shape: Capsule(from: (0, 0), to: (1, 0), radius: 0.2), #, spin: 20)",
            "Obstacle(shape: Rectangle(size: (0.3, 0.1)), #), Copies(count: (20, 1), pitch: (0.7, 0))",
        ];
        let entities = String::from_iter((0..12).map(|index| {
            let DVec2 { x, y } = random.vector(5.0);
            format!(
                r#""e{index}": [{}],"#,
                kinds[index % 5].replace(
                    '#',
                    &format!("at: ({x}, {y}), angle: {}", random.between(0.0, 360.0))
                )
            )
        }));
        let mut simulation = start(&format!(
            r#"entities: {{{entities} "floor": [Ground(at: (0, -5), normal: (0.1, 1))]}}"#
        ));
        let saved = simulation.snapshot();
        hits += compare(simulation.world(), &mut random);
        run(&mut simulation, 20);
        let (jelly, tile, rope) =
            (id(&simulation, "e0"), id(&simulation, "e4#19"), id(&simulation, "e2"));
        let (middle, world) = (center(&simulation, "e0"), simulation.world_mut());
        assert!(world.cut(jelly, middle - 2.0, middle + 2.1).unwrap().len() > 1);
        world.teleport(tile, random.vector(3.0), 30.0).unwrap();
        world.get_mut::<Points>(rope).unwrap().translate(DVec2::Y);
        hits += compare(world, &mut random);
        world.remove(rope);
        world
            .ecs_mut()
            .query_mut::<&mut Points>()
            .into_iter()
            .for_each(|points| points.translate(DVec2::X));
        hits += compare(world, &mut random);
        simulation.restore(&saved).unwrap();
        hits += compare(simulation.world(), &mut random);
    }
    assert!(hits > 80, "{hits}");
}

#[test]
fn so_does_it_among_hundreds_of_bodies() {
    let mut simulation = weightless(
        r#""speck": [Body(shape: Rectangle(size: (0.1, 0.05), points: (2, 2)), at: (-6, -6), spin: 90), Rigid(), Copies(count: (24, 24), pitch: (0.5, 0.5))],
        "bar": [Obstacle(shape: Rectangle(size: (5, 0.1)), angle: 30)]"#,
    );
    let mut random = Random(9);
    assert!(compare(simulation.world(), &mut random) > 5);
    run(&mut simulation, 20);
    assert!(compare(simulation.world(), &mut random) > 5);
}

#[test]
fn a_mask_picks_by_layer_and_a_bad_value_is_an_error() {
    let simulation = start(
        r#"entities: {"near": [Obstacle(shape: Circle(radius: 1), at: (0, 3), layers: [2])], "far": [Ground(layers: [1, 4])],
        "ghost": [Body(shape: Circle(), at: (0, 5))]}"#,
    );
    let (world, [top, bottom]) = (simulation.world(), [DVec2::Y * 9.0, DVec2::NEG_Y]);
    let first = |layers: &[u32]| {
        world
            .cast_ray(top, bottom, world.on_layers(layers).unwrap())
            .and_then(|hit| world.name(hit.entity))
    };
    assert_eq!([first(&[2, 4]), first(&[4]), first(&[0])], [Some("near"), Some("far"), None]);
    assert!(world.on_layers(&[32]).is_err() && world.nearest(top, -1.0, |_| true).is_err());
    assert!(world.cast_ray_through(DVec2::NAN, top, |_| true).is_err());
    assert!(world.entities_in(&Volume::circle(top, -1.0), |_| true).is_err());
    assert!(world.cast_volume(&Volume::circle(top, 1.0), DVec2::INFINITY, |_| true).is_err());
}
