//! Saving, and files that change meanwhile.

use pbd2d::{Scene, state_hash};

use super::*;
use crate::catalog::Catalog;

fn add_a_disc(desk: &mut Desk) {
    desk.edit(|draft, _| draft.draw(&Figure::Disc(at(0.0, 3.0), 0.2), Preset::Rigid));
}

fn hash_of_file(path: PathBuf) -> u64 {
    let registry = pbd2d::registry();
    state_hash(Simulation::new(&Scene::load(path, &registry).unwrap(), &registry).unwrap().world())
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_the_edits() {
    let mut desk = Desk::with(BY_HAND);
    add_a_disc(&mut desk);
    let (path, edited) = (desk.path("scene.ron"), desk.text().to_owned());
    let usual = fs::metadata(&path).unwrap().permissions();
    let mut read_only = usual.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    fs::create_dir(desk.path("folder.ron")).unwrap();
    for name in ["scene.ron", "missing/scene.ron", "folder.ron"] {
        let refusal = desk.save(name).unwrap_err().to_string();
        assert!(refusal.starts_with("cannot write") && refusal.contains(name), "{refusal}");
        assert_eq!(
            (desk.text(), desk.document.is_edited(), desk.document.path()),
            (&*edited, true, Some(&*path))
        );
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), BY_HAND);
    assert_eq!(Disk.list(desk.folder.path()), ["folder.ron/", "scene.ron"]);
    fs::set_permissions(&path, usual).unwrap();
    assert_eq!((desk.save("scene.ron").unwrap(), desk.document.is_edited()), (Saved::Done, false));
}

#[test]
fn neither_side_is_lost_when_the_file_changes_under_edits() {
    let mut desk = Desk::with(BY_HAND);
    add_a_disc(&mut desk);
    let (ours, theirs) = (desk.text().to_owned(), BY_HAND.replace("peg", "pin"));
    for name in ["scene.ron", "other.ron"] {
        fs::write(desk.path(name), &theirs).unwrap();
        assert_eq!(desk.save(name).unwrap(), Saved::WouldReplace);
        assert_eq!(fs::read_to_string(desk.path(name)).unwrap(), theirs);
    }
    assert_eq!((desk.document.reload(false).unwrap(), desk.text()), (Reloaded::Conflict, &*ours));
    assert_eq!((desk.document.reload(true).unwrap(), desk.text()), (Reloaded::Done, &*theirs));
    desk.document.travel(true).unwrap();
    assert_eq!((desk.text(), desk.document.is_edited()), (&*ours, true));

    fs::write(desk.path("scene.ron"), "Scene(\n  entities: 3)").unwrap();
    assert!(desk.document.reload(true).unwrap_err().to_string().contains("scene.ron:2:13: "));
    fs::remove_file(desk.path("scene.ron")).unwrap();
    assert_eq!(
        (desk.document.reload(false).unwrap(), desk.save("scene.ron").unwrap()),
        (Reloaded::Done, Saved::Done)
    );
    assert_eq!(fs::read_to_string(desk.path("scene.ron")).unwrap(), ours);
}

#[test]
fn a_scene_that_is_saved_elsewhere_still_finds_its_files_even_after_undoing() {
    let folder = TempDir::new().unwrap();
    let write =
        |name: &str, text: &str| Disk.write(&folder.path().join(name), text.as_bytes()).unwrap();
    ["parts", "copies/deep"]
        .iter()
        .for_each(|name| Disk.make_folder(&folder.path().join(name)).unwrap());
    write("parts/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write(
        "parts/all.ron",
        r#"Scene(templates: {"high": [Body(shape: Circle(), at: (0, 5))]}, entities: {"floor": [Ground()]})"#,
    );
    write(
        "scene.ron",
        r#"Scene(title: "parts/wedge.obj", include: [File("parts/all.ron")], entities: {
            "ball": [Template(name: "high")], "wedge": [Body(shape: Obj(path: "parts/wedge.obj"))],
        })"#,
    );
    let document =
        Document::open(folder.path().join("scene.ron"), None, &pbd2d::registry()).unwrap();
    let mut desk = Desk { folder, document };
    desk.edit(|draft, _| draft.displace(&names(&["ball"]), Motion::shift(at(1.0, 0.0))));
    assert!(points(&desk.start(), "ball").center().distance(at(1.0, 5.0)) < 1e-9);
    desk.save("copies/deep/scene.ron").unwrap();
    assert_eq!(hash_of_file(desk.path("copies/deep/scene.ron")), state_hash(desk.start().world()));
    assert!(
        desk.text()
            .contains("title: \"parts/wedge.obj\", include: [File(\"../../parts/all.ron\")]")
    );
    desk.document.travel(true).unwrap();
    assert_eq!(state_hash(desk.start().world()), hash_of_file(desk.path("scene.ron")));
}

#[test]
fn a_demo_is_saved_with_its_images_and_never_over_another() {
    let catalog = Catalog::new(pbd2d::registry());
    let open = || {
        let (path, embedded) = catalog.text_of("duck".as_ref()).unwrap();
        Document::open(path, embedded, catalog.registry()).unwrap()
    };
    let mut desk = Desk { folder: TempDir::new().unwrap(), document: open() };
    desk.save("mine.ron").unwrap();
    assert_eq!(hash_of_file(desk.path("mine.ron")), state_hash(desk.start().world()));

    fs::write(desk.path("art/duck.png"), "mine").unwrap();
    desk.document = open();
    assert!(desk.save("second.ron").unwrap_err().to_string().contains("duck.png"));
    assert_eq!(fs::read(desk.path("art/duck.png")).unwrap(), b"mine");
}

#[test]
fn a_path_from_an_included_template_still_leads_to_its_file_in_the_scene() {
    let mut desk = Desk::new();
    ["parts", "copies"].iter().for_each(|name| fs::create_dir(desk.path(name)).unwrap());
    for (name, text) in [
        ("parts/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("parts/all.ron", r#"Scene(templates: {"wedge": [Body(shape: Obj(path: "wedge.obj"))]})"#),
        (
            "scene.ron",
            r#"Scene(include: [File("parts/all.ron")], entities: {"a": [Template(name: "wedge")]})"#,
        ),
    ] {
        fs::write(desk.path(name), text).unwrap();
    }
    desk.document.reload(true).unwrap();
    for (file, path) in
        [("scene.ron", "parts/wedge.obj"), ("copies/scene.ron", "../parts/wedge.obj")]
    {
        desk.save(file).unwrap();
        let forms = desk.document.draft().entity_forms(&names(&["a"]), &desk.document.registry);
        let mut rows = forms.iter().flat_map(|form| &form.rows);
        // Any field of the shape writes all of it, even to go back to its default.
        let slot = &rows.find(|row| row.is_nested && row.name != "path").unwrap().slot;
        desk.edit(|draft, _| slot.fill(&mut draft.text, None));
        assert!(desk.text().contains(&format!("Obj(path: {path:?})")), "{}", desk.text());
        desk.document.travel(true).unwrap();
    }
}
