//! Any run of edits, on a file however it was saved.

use std::{collections::BTreeMap, sync::LazyLock};

use fastrand::Rng;
use pbd2d::{Registry, Scene, state_hash};

use super::*;

static REGISTRY: LazyLock<Registry> = LazyLock::new(pbd2d::registry);
const KINDS: usize = 14;
const TYPED: [&str; 16] = [
    "0",
    "1",
    "-1",
    "0.25",
    "3",
    "1e-3",
    "1e400",
    "true",
    "",
    "1, 2",
    "(0.5, 0.5)",
    "jelly",
    "#123456",
    "2 // c",
    "), x: (",
    "\"",
];

/// The same scene, as different programs save it.
fn forms() -> Vec<Vec<u8>> {
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let latin1 = BY_HAND
        .replace("§ ", "§ caf\0 ")
        .bytes()
        .map(|byte| if byte == 0 { 0xe9 } else { byte })
        .collect();
    vec![
        BY_HAND.into(),
        format!("\u{feff}{}\r\n\u{1a}", BY_HAND.replace('\n', "\r\n")).into(),
        BY_HAND.replace("    ", "\t").replace('\n', "\r").into(),
        utf16(format!("\u{feff}{BY_HAND}"), u16::to_le_bytes),
        utf16(BY_HAND.to_owned(), u16::to_be_bytes),
        latin1,
    ]
}

fn pick<T: Clone>(random: &mut Rng, all: &[T]) -> Result<T> {
    random.choice(all).cloned().ok_or_else(|| pbd2d::Error::input("there is none"))
}

fn edit(kind: usize, random: &mut Rng, draft: &mut Draft, start: &Simulation) -> Result<()> {
    let (world, registry) = (start.world(), &*REGISTRY);
    let mut place = || at(f64::from(random.i32(-30..30)), f64::from(random.i32(0..25))) / 10.0;
    let (from, to, third) = (place(), place(), place());
    let all = Vec::from_iter(draft.names().map(str::to_owned));
    let mut route = vec![pick(random, &all)?];
    let some = Vec::from_iter(all.iter().filter(|_| random.u8(..4) == 0).cloned());
    let member =
        draft.entity(&route).and_then(|entity| random.choice(entity.members)).map(str::to_owned);
    let outline = Outline::of(start.schedule(), registry)?;
    let [line, other] = [(); 2].map(|()| random.choice(&outline.lines).unwrap().route.clone());
    let fill = |random: &mut Rng, draft: &mut Draft, forms: Vec<Form>| {
        let rows = Vec::from_iter(forms.iter().flat_map(|form| &form.rows));
        let (row, typed) = (pick(random, &rows)?, pick(random, &TYPED)?);
        let slot = if matches!(row.input, Input::Pair(_)) {
            row.slot.half(random.usize(..2))
        } else {
            row.slot.clone()
        };
        slot.fill(&mut draft.text, pick(random, &row.input.readings(typed))?.as_deref())
    };
    match kind {
        0 => {
            let figures = [
                Figure::Box([from, to]),
                Figure::Disc(from, 0.3),
                Figure::Polygon(vec![from, to, third]),
                Figure::Balloon(from, 0.3),
                Figure::Water([from, from + 0.3]),
            ];
            draft.draw(&pick(random, &figures)?, pick(random, &Preset::ALL)?).map(drop)
        }
        1 => draft
            .draw(&Figure::Rope([from, to]), Preset::Rigid)
            .and_then(|rope| draft.tie(&rope, world, [from, to], 0.1)),
        2 => {
            let centers = Vec::from_iter(
                world.ids().filter_map(|id| Some(world.get::<Points>(id)?.center())),
            );
            let joint = pick(
                random,
                &[Joint::Pin, Joint::Hinge, Joint::Motor, Joint::Spring, Joint::Weld],
            )?;
            draft
                .join(joint, world, [pick(random, &centers)?, pick(random, &centers)?], 0.1)
                .map(drop)
        }
        3 => draft.displace(
            &some,
            Motion { pivot: from, degrees: pick(random, &[0.0, 30.0])?, shift: to },
        ),
        4 => draft.delete(&route),
        5 => draft.paste(&draft.copy(&some)).map(drop),
        6 => draft.rename(&route[0], &format!("{} {}", pick(random, &TYPED)?, random.u8(..))),
        7 => {
            route.extend(member);
            fill(random, draft, draft.entity_forms(&route, registry))
        }
        8 => {
            let forms = draft.scene_forms().into_iter().chain([draft.settings_form(registry)]);
            fill(random, draft, forms.collect())
        }
        9 => {
            route.extend(member);
            draft.add_component(
                &route,
                Form::least_call(&pick(random, &Form::addable(registry))?)?.source(),
            )
        }
        10 if random.bool() => draft.remake(&route, pick(random, &Preset::ALL)?),
        10 => {
            let forms =
                draft.entity_forms(&route, registry).into_iter().filter(|form| form.is_removable);
            draft.text.remove(&pick(random, &Vec::from_iter(forms.map(|form| form.path)))?)
        }
        11 => draft.move_line(&outline, &line, &other).map(drop),
        12 => match random.u8(..4) {
            0 => draft.repeat_line(&outline, &line),
            1 => draft.remove_line(&outline, &line),
            2 => draft.add_line(&outline, &line, "EdgeLength"),
            _ => draft
                .write_out(&outline, &line)
                .and_then(|()| fill(random, draft, Vec::from_iter(outline.form(&line)))),
        },
        _ => draft.switch(pick(random, &["EdgeLength", "Tear"])?, random.bool()),
    }
}

#[test]
fn edits_keep_comments_always_open_and_undo_to_the_same_bytes() {
    let (registry, mut taken) = (REGISTRY.clone(), BTreeMap::<usize, u32>::new());
    for (seed, bytes) in (0..24).zip(forms().into_iter().cycle()) {
        let (mut random, mut desk) = (Rng::with_seed(seed), Desk::with(&bytes));
        let comments = desk.text().matches('§').count();
        let (mut versions, mut start) = (vec![bytes], desk.start());
        for _ in 0..40 {
            let kind = random.usize(..KINDS);
            let outcome =
                desk.document.edit("an edit", None, |draft| edit(kind, &mut random, draft, &start));
            let now = desk.document.bytes();
            if Some(&now) == versions.last() {
                continue;
            }
            assert!(outcome.is_ok(), "seed {seed}: a refused edit has changed the text");
            assert_eq!(desk.text().matches('§').count(), comments, "seed {seed}: {}", desk.text());
            assert_eq!(desk.save("scene.ron").unwrap(), Saved::Done);
            start = desk.start();
            let saved = Scene::load(desk.path("scene.ron"), &registry)
                .and_then(|it| Simulation::new(&it, &registry));
            assert_eq!(
                state_hash(saved.unwrap().world()),
                state_hash(start.world()),
                "seed {seed}"
            );
            *taken.entry(kind).or_default() += 1;
            versions.push(now);
        }
        for (is_undo, way) in
            [(true, Vec::from_iter(versions.iter().rev())), (false, versions.iter().collect())]
        {
            for expected in &way[1..] {
                desk.document.travel(is_undo).unwrap();
                assert!(desk.document.bytes() == **expected, "seed {seed}");
            }
            assert_eq!(desk.document.next_edit(is_undo), None);
            desk.save("scene.ron").unwrap();
            assert!(
                fs::read(desk.path("scene.ron")).unwrap() == **way.last().unwrap(),
                "seed {seed}"
            );
        }
    }
    assert!((0..KINDS).all(|kind| taken.get(&kind) >= Some(&10)), "{taken:?}");
}

#[test]
fn the_same_edits_give_the_same_scene_however_the_file_was_saved() {
    let results = forms().into_iter().map(|bytes| {
        let (mut random, mut desk) = (Rng::with_seed(99), Desk::with(bytes));
        let has_feeds = desk.text().contains('\n');
        let has_returns = desk.text().contains('\r');
        for kind in (0..KINDS).cycle().take(3 * KINDS) {
            let start = desk.start();
            desk.document
                .edit("an edit", None, |draft| edit(kind, &mut random, draft, &start))
                .ok();
        }
        // New lines end as the old ones do.
        let [feeds, returns] = ['\n', '\r'].map(|end| desk.text().matches(end).count());
        assert_eq!(
            [feeds, returns],
            [has_feeds, has_returns].map(|has| usize::from(has) * feeds.max(returns))
        );
        desk.document.draft().text.root().compact()
    });
    let results = Vec::from_iter(results);
    assert!(results.iter().all(|result| *result == results[0]));
    assert!(results[0].len() > BY_HAND.len());
}
