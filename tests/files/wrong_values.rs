//! Wrong values are refused at their position, and scenes past a limit before they are built.

use std::fs;

use pbd2d::{limits, prelude::*};
use refusal::{entity, fields};

use crate::{common, refusal};

#[test]
fn numbers_must_be_finite() {
    for number in ["NaN", "inf", "-inf", "1e999"] {
        let finite = "must be a finite number";
        entity(&format!("Body(shape: Circle(), at: (0, ▸{number}))"), finite);
        entity(&format!("Body(shape: Circle(radius: ▸{number}))"), finite);
        entity(&format!("Body(shape: Mesh(points: [(0, 0), (▸{number}, 0)]))"), finite);
        entity(&format!("Frame(keys: [(time: 1), (time: 2, turn: ▸{number})])"), finite);
        fields(&format!("settings: (gravity: (▸{number}, 0))"), finite);
        fields(&format!("materials: {{\"a\": (), \"b\": (friction: ▸{number})}}"), finite);
        fields(&format!("actions: [Remove(entity: \"a\", time: ▸{number})]"), finite);
    }
    entity("Ground(spin: ▸1e300)", "limit of ±1e15");
}

#[test]
fn numbers_must_be_in_range() {
    fields("settings: (substeps: ▸0)", "settings.substeps: must be at least 1, found 0");
    fields("settings: (substeps: ▸-1)", "not negative");
    fields("settings: (rate: ▸0)", "must be positive");
    fields("settings: (length_scale: ▸0)", "must be positive");
    fields("version: ▸2", "reads format version 1");
    fields("materials: {\"a\": (density: ▸-1)}", "materials[\"a\"].density: must be positive");
    entity("Body(shape: Line(points: 2), masses: [1, ▸-1])", "Body.masses[1]: must be positive");
    entity("Body(shape: Line(points: 3), masses: ▸[1, 1])", "each of the 3 points, found 2");
    entity("Body(shape: Line(), scale: (1, ▸0))", "must not be zero");
    entity("EdgeLength(compliance: ▸-1e-3)", "must not be negative");
    entity("EdgeLength(stiffness: ▸2)", "must be from 0 to 1");
    entity("Ground(normal: ▸(0, 0))", "entity \"gelée\", Ground.normal: must not be zero");
}

#[test]
fn indices_must_be_in_range() {
    let range = "the index 3 is out of range: there are 3 points";
    entity("Lock(points: [0, ▸3]), Body(shape: Line(points: 3))", range);
    entity("Body(shape: Mesh(points: [(0, 0), (1, 0), (0, 1)], triangles: [(0, 1, ▸3)]))", range);
    entity("Body(shape: Mesh(points: [(0, 0), (1, 0), (0, 1)], edges: [(0, 1), (▸3, 1)]))", range);
    entity(
        r#"Body(shape: Ring(points: 3)), Connector(a: "gelée", b: "gelée", pairs: [(0, ▸3)])"#,
        range,
    );
    entity("Lock(points: [▸99999999999])", "within the limit");
}

#[test]
fn an_outline_must_not_cross_itself() {
    entity("Body(shape: Polygon(outline: ▸[(0, 0), (1, 1), (1, 0), (0, 1)]))", "crosses");
    let square = "outline: [(0, 0), (4, 0), (4, 4), (0, 4)]";
    entity(
        &format!("Body(shape: Polygon({square}, holes: [▸[(1, 1), (5, 1), (1, 2)]]))"),
        "crosses",
    );
}

#[test]
fn names_must_not_repeat() {
    fields(r#"entities: {"a": [], ▸"a": []}"#, r#"the name "a" is repeated"#);
    fields(r#"materials: {"a": (), ▸"a": ()}"#, r#"the name "a" is repeated"#);
    fields(r#"templates: {"a": [], ▸"a": []}"#, r#"the name "a" is repeated"#);
    let copies = "Copies(count: (2, 1), pitch: (1, 0))";
    fields(&format!(r#"entities: {{"a": [{copies}], ▸"a#2": []}}"#), r#""a#2" is repeated"#);
    entity("Ground(), ▸Ground()", "the component Ground is repeated");
    entity("Ground(spin: 1, ▸spin: 2)", r#"the field "spin" is repeated"#);
    entity("Body(shape: Circle(radius: 1, ▸radius: 2))", r#"the field "radius" is repeated"#);
}

#[test]
fn names_must_be_known() {
    let near = r#"did you mean "gelée"?"#;
    entity(r#"Body(shape: Ring()), Connector(a: "gelée", b: ▸"gelee", radius: 1)"#, near);
    fields(r#"materials: {"gelée": ()}, entities: {"a": [Ground(material: ▸"gelee")]}"#, near);
    fields(r#"templates: {"gelée": []}, entities: {"a": [Template(name: ▸"gelee")]}"#, near);
    fields(r#"entities: {"gelée": []}, actions: [Remove(entity: ▸"gelee")]"#, near);
    fields(r#"actions: [Switch(system: ▸"StepEnt", on: false)]"#, r#"did you mean "StepEnd"?"#);
}

#[test]
fn what_is_needed_must_be_there() {
    entity("▸Body()", "the field `shape` is missing");
    entity("▸EdgeLength()", "needs a Body");
    fields("schedule: File(▸\"no such file.ron\")", "cannot read no such file.ron");
}

#[test]
fn a_value_from_a_template_is_blamed_where_it_is_written() {
    fields(
        r#"templates: {"t": [Body(shape: Line(), damping: ▸-1)]},
           entities: {"a": [Template(name: "t"), Body(angle: 1)]}"#,
        "entity \"a\", Body.damping: must not be negative",
    );
}

#[test]
fn files_and_templates_must_not_include_each_other() {
    fields(
        r#"templates: {"a": [Template(name: "b")], "b": [Template(name: ▸"a")]}"#,
        "uses itself",
    );
    for (first, second) in [
        (r#"Scene(include: [File("b.ron")])"#, r#"Scene(include: [File(▸"./a.ron")])"#),
        (r#"Scene(schedule: File("b.ron"))"#, r#"File(▸"b.ron")"#),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let [a, b] = ["a.ron", "b.ron"].map(|name| folder.path().join(name));
        fs::write(&a, first).unwrap();
        fs::write(&b, refusal::unmarked(second)).unwrap();
        let error = Scene::load(&a, &pbd2d::registry()).unwrap_err();
        refusal::assert_points_at(&error, b.to_str().unwrap(), second, "include each other");
    }
}

#[test]
fn scenes_from_rust_are_checked_like_files() {
    let refuse =
        |scene: Scene| Simulation::new(&scene, &pbd2d::registry()).unwrap_err().to_string();
    let body = Blueprint::new().with(Body::new(Circle::default()).angle(f64::NAN));
    assert_eq!(
        refuse(Scene::new().with_entity("a", body)),
        "entity \"a\", Body.angle: must be a finite number, found NaN"
    );
    assert_eq!(
        refuse(Scene::new().with(Timing::default().substeps(0))),
        "substeps: must be at least 1, found 0"
    );
}

// Most of the scenes below would exhaust any machine if they were built before being counted.

#[test]
fn points_and_entities_are_limited() {
    let points = "10000000";
    entity("Body(shape: ▸Rectangle(points: (1000000, 1000000)))", points);
    entity("Body(shape: ▸Circle(spacing: 1e-9))", points);
    entity("Body(shape: ▸Polygon(outline: [(0, 0), (1, 0), (0, 1)], spacing: 1e-9))", points);
    let sliver = "Body(shape: ▸Polygon(outline: [(0, 0), (1e6, 0), (0, 1)], spacing: 0.4))";
    entity(sliver, "100000 points along the outline");
    let copies = "Copies(count: (1000, 1000), pitch: (1, 1))";
    fields(&format!("entities: {{▸\"a\": [Body(shape: Line(points: 11)), {copies}]}}"), points);
    let nested = format!("entities: {{▸\"a\": [{copies}, Group(entities: {{\"b\": []}})]}}");
    fields(&nested, "2000000 entities, more than the limit of 1000000");
    let long = format!("Lock(points: [{}])", "0, ".repeat(1000));
    fields(&format!("entities: {{▸\"a\": [{long}, {copies}]}}"), "copies written out");
}

params! {
    /// Claims points without taking their memory.
    struct Claim {
        points: u64,
    }
}

impl Component for Claim {
    fn build(&self, _: &mut Build<'_>) -> pbd2d::Result<()> {
        Ok(())
    }

    fn point_count(&self) -> u64 {
        self.points
    }
}

#[test]
fn spawning_counts_the_points_that_are_there_now() {
    let mut simulation = common::start(r#"entities: {"a": [Body(shape: Line(points: 100))]}"#);
    let world = simulation.world_mut();
    let nearly_all = Blueprint::new().with(Claim::default().points(limits::POINTS - 50));
    let error = world.spawn("b", &nearly_all).unwrap_err().to_string();
    assert!(error.contains("10000050 points"), "{error}");
    world.remove(world.find("a").unwrap());
    assert!(world.spawn("b", &nearly_all).is_ok());
}

#[test]
fn templates_cannot_multiply_past_the_limits() {
    let group = |count, member: &str| {
        let members: String = (0..count).map(|index| format!("\"{index}\": [{member}],")).collect();
        format!("Group(entities: {{{members}}})")
    };
    let using = |level| format!("Template(name: \"{level}\")");
    let tower: String =
        (1..30).map(|level| format!("\"{level}\": [{}],", group(10, &using(level - 1)))).collect();
    let deep = format!("Scene(templates: {{\"0\": [], {tower}}})");
    let (many, uses) = (group(30_000, ""), group(30_000, &using(0)));
    let wide = format!("Scene(templates: {{\"0\": [{many}]}}, entities: {{\"a\": [{uses}]}})");
    for text in [deep, wide] {
        let error = common::try_start(&text).unwrap_err().to_string();
        assert!(error.ends_with("passes the limit of 1000000 entities"), "{error}");
    }
}

#[test]
fn nesting_names_and_file_size_are_limited() {
    let deep = format!("Scene(title: {}▸{}", "(".repeat(limits::NESTING - 1), "(".repeat(100_000));
    refusal::scene(&deep, "deeper than the limit of 64");
    fields(&format!("entities: {{▸\"{}\": []}}", "a".repeat(2000)), "limit of 1024 bytes");

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    let error = Scene::load(file.path(), &pbd2d::registry()).unwrap_err().to_string();
    assert!(error.ends_with("larger than the limit of 64 MiB"), "{error}");
}

#[test]
fn total_repeats_are_limited() {
    let stage = |systems: &str| format!("schedule: Schedule(substep: [{systems}])");
    fields("settings: (substeps: ▸10001)", "limit of 10000");
    fields(&stage("Repeat(times: ▸0, systems: [StepEnd])"), "at least 1");
    fields(
        &stage("▸Repeat(times: 101, systems: [Repeat(times: 100, systems: [StepEnd])])"),
        "10100",
    );
    fields(&stage("Repeat(times: 10000, systems: [StepEnd]), ▸StepEnd"), "found 10001");
    fields(&stage(&format!("{}▸StepEnd", "StepEnd, ".repeat(10_000))), "limit of 10000");
    let both =
        format!("settings: (substeps: 1000), {}", stage("Repeat(times: 3000, systems: [StepEnd])"));
    refusal::scene(&format!("▸Scene({both})"), "3000000 system calls a frame");
}
