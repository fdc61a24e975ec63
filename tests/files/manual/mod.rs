//! The RON examples of the README and the manual load and run, and the reference pages are complete.
//!
//! An example is a scene, a schedule or some entries of `entities`. One whose first line is
//! `// name.ron` is saved under that name, for later examples on its page to refer to.

mod links;
mod world;

use std::{
    fs,
    path::{Path, PathBuf},
};

use pbd2d::{
    Description, Document, Params, Scene, Simulation, Warning, components, settings, shapes,
};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([root().join("README.md")]).collect()
}

fn page(name: &str) -> PathBuf {
    root().join(format!("docs/{name}.md"))
}

/// The pages that are named after a folder of tests, which are those of the subjects.
fn subject_pages() -> Vec<PathBuf> {
    let is_subject = |page: &PathBuf| root().join("tests").join(page.file_stem().unwrap()).is_dir();
    pages().into_iter().filter(is_subject).collect()
}

/// Each RON block of a page, with the number of the line that opens it.
fn examples(page: &str) -> Vec<(usize, String)> {
    let (mut lines, mut examples) = ((1..).zip(page.lines()), Vec::new());
    while let Some((number, _)) = lines.find(|(_, line)| line.trim() == "```ron") {
        let block = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        examples.push((number, block.collect::<Vec<_>>().join("\n")));
    }
    examples
}

fn run(example: &str, folder: &Path) -> pbd2d::Result<Vec<Warning>> {
    let comment = example.lines().next().and_then(|line| line.strip_prefix("// "));
    let path = folder.join(comment.filter(|name| name.ends_with(".ron")).unwrap_or("example.ron"));
    if example.trim_start().starts_with('"') {
        fs::write(&path, format!("Scene(entities: {{{example}\n}})")).unwrap();
    } else {
        fs::write(&path, example).unwrap();
    }

    let registry = pbd2d::registry();
    let scene = match Document::load(&path, &registry)? {
        Document::Scene(scene) => *scene,
        Document::Schedule(schedule) => Scene::new().with_schedule(schedule),
        other => panic!("neither a scene nor a schedule: {other:?}"),
    };
    let mut simulation = Simulation::new(&scene, &registry)?;
    (0..scene.frames()).try_for_each(|_| simulation.step())?;
    Ok(simulation.warnings())
}

#[test]
fn every_ron_example_runs_without_a_warning() {
    let mut count = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("art")).unwrap();
        for image in ["art/crate.png", "art/duck.png"] {
            fs::copy(root().join("demos/scenes").join(image), folder.path().join(image)).unwrap();
        }
        for (line, example) in examples(&fs::read_to_string(&page).unwrap()) {
            let outcome = run(&example, folder.path());
            let clean = outcome.as_ref().is_ok_and(Vec::is_empty);
            assert!(clean, "the example at {}:{line} gives {outcome:?}", page.display());
            count += 1;
        }
    }
    assert!(count > 0, "no example was found");
}

#[test]
fn the_scenes_of_the_pictures_load() {
    let registry = pbd2d::registry();
    let files = fs::read_dir(root().join("docs/images")).unwrap().map(|file| file.unwrap().path());
    let scenes =
        Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "ron")));
    assert!(!scenes.is_empty(), "no scene was found");
    for path in scenes {
        let built = Scene::load(&path, &registry).and_then(|it| Simulation::new(&it, &registry));
        assert_eq!(built.err().map(|error| error.to_string()), None);
    }
}

/// Rustdoc hides such a line, but the pages are read as plain Markdown.
#[test]
fn no_rust_example_has_a_hidden_line() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```rust").skip(1).filter_map(|rest| rest.split("```").next());
        let hidden = blocks.flat_map(str::lines).find(|line| line.trim_start().starts_with("# "));
        assert_eq!(hidden, None, "{}", page.display());
    }
}

fn assert_named<'a>(pages: &[PathBuf], names: impl IntoIterator<Item = &'a str>) {
    let text: String = pages.iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    for name in names {
        let forms = [format!("`{name}`"), format!("`{name}:"), format!("# {name}")];
        assert!(forms.iter().any(|form| text.contains(form)), "{name} is not in {pages:?}");
    }
}

fn fields_of<T: Params>() -> Vec<&'static str> {
    T::default().fields().iter().map(|field| field.name).collect()
}

#[test]
fn the_page_on_schedules_names_every_system() {
    assert_named(&[page("schedules")], pbd2d::registry().systems().map(|system| system.name));
}

#[test]
fn the_pages_of_the_subjects_name_every_system_component_and_action() {
    let registry = pbd2d::registry();
    assert_named(&subject_pages(), registry.systems().map(|system| system.name));

    let of_the_framework = ["Copies", "Group", "Remove", "Switch", "Template"];
    let names = registry.components().chain(registry.actions()).map(|entry| entry.name);
    assert_named(&subject_pages(), names.filter(|name| !of_the_framework.contains(name)));
}

#[test]
fn every_page_with_rust_to_run_is_a_doctest() {
    let library = fs::read_to_string(root().join("src/lib.rs")).unwrap();
    let listed = Vec::from_iter(library.split_once("pages! {").unwrap().1.split_whitespace());
    for page in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        let has_rust = fs::read_to_string(&page).unwrap().contains("```rust\n");
        let is_listed = name == "README.md" || listed.contains(&name.trim_end_matches(".md"));
        assert!(!has_rust || is_listed, "src/lib.rs lacks {name}");
    }
}

#[test]
fn the_page_on_scenes_names_every_component_and_action_and_some_page_every_field() {
    let registry = pbd2d::registry();
    let listed: Vec<&Description> = registry.components().chain(registry.actions()).collect();
    assert_named(&[page("scenes")], listed.iter().map(|entry| entry.name));

    let registered = listed.into_iter().chain(registry.settings()).flat_map(|entry| &entry.fields);
    let nested = [
        fields_of::<components::Copies>(),
        fields_of::<components::Key>(),
        fields_of::<settings::Camera>(),
        fields_of::<settings::Material>(),
        fields_of::<settings::Mouse>(),
        fields_of::<shapes::Circle>(),
        fields_of::<shapes::Line>(),
        fields_of::<shapes::Mesh>(),
        fields_of::<shapes::Obj>(),
        fields_of::<shapes::Polygon>(),
        fields_of::<shapes::Polylines>(),
        fields_of::<shapes::Rectangle>(),
        fields_of::<shapes::Ring>(),
        fields_of::<shapes::Sprite>(),
    ];
    assert_named(&pages(), registered.map(|field| field.name).chain(nested.concat()));
}
