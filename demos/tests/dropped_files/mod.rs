//! Files dropped on the window, as a file manager drops them, and the textures that then show.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{Event, xproto::*},
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use crate::window_support::{Desktop, WIDTH};

const BOX: &str = r#"Scene(entities: {"box": [Body(shape: Rectangle())]})"#;

/// Plays the source's part of the XDND protocol towards the only window that shows.
fn drop_file(desktop: &Desktop, file: &Path) {
    let (x, screen) = RustConnection::connect(Some(&desktop.display)).unwrap();
    let root = x.setup().roots[screen].root;
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let shows = |window: &u32| {
        x.get_window_attributes(*window).unwrap().reply().unwrap().map_state == MapState::VIEWABLE
    };
    let target =
        x.query_tree(root).unwrap().reply().unwrap().children.into_iter().find(shows).unwrap();
    let proxy = x.get_property(false, target, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).unwrap();
    let proxy = proxy.reply().unwrap().value32().and_then(|mut ids| ids.next()).unwrap_or(target);

    let source = x.generate_id().unwrap();
    let class = WindowClass::INPUT_ONLY;
    x.create_window(0, source, root, 0, 0, 1, 1, 0, class, 0, &Default::default()).unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let send = |message: &str, [a, b, c, d]: [u32; 4]| {
        let event = ClientMessageEvent::new(32, target, atom(message), [source, a, b, c, d]);
        x.send_event(false, proxy, EventMask::NO_EVENT, event).unwrap();
    };
    let receive = || {
        x.flush().unwrap();
        let started = Instant::now();
        loop {
            match x.poll_for_event().unwrap() {
                Some(event @ (Event::ClientMessage(_) | Event::SelectionRequest(_))) => {
                    break event;
                }
                _ => thread::sleep(Duration::from_millis(10)),
            }
            assert!(started.elapsed().as_secs() < 180, "the window does not answer");
        }
    };
    let expect_yes = |message: &str| {
        let Event::ClientMessage(answer) = receive() else { panic!("no {message}") };
        assert_eq!(
            (answer.type_, &answer.data.as_data32()[..2]),
            (atom(message), &[target, 1][..])
        );
    };

    send("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [0, 700 << 16 | 400, CURRENT_TIME, atom("XdndActionCopy")]);
    expect_yes("XdndStatus");
    send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    let Event::SelectionRequest(request) = receive() else {
        panic!("it does not ask for the file")
    };
    let SelectionRequestEvent { time, requestor, selection, target, property, .. } = request;
    let uri = format!("file://{}\r\n", file.to_str().unwrap().replace(' ', "%20"));
    x.change_property8(PropMode::REPLACE, requestor, property, target, uri.as_bytes()).unwrap();
    let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
    let notice = SelectionNotifyEvent {
        response_type,
        sequence,
        time,
        requestor,
        selection,
        target,
        property,
    };
    x.send_event(false, requestor, EventMask::NO_EVENT, notice).unwrap();
    expect_yes("XdndFinished");
}

#[test]
fn a_dropped_image_mesh_or_scene_is_played_and_a_damaged_one_is_not() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(BOX, "--paused");
    let drop = |name: &str, contents: &[u8]| {
        desktop.folder.write(name, contents);
        drop_file(&desktop, &desktop.folder.path(name));
    };

    // Green above magenta.
    let mut flag = tiny_skia::Pixmap::new(64, 64).unwrap();
    let (upper, lower) = flag.data_mut().as_chunks_mut().0.split_at_mut(64 * 32);
    upper.fill([0, 255, 0, 255]);
    lower.fill([255, 0, 255, 255]);
    drop("a flag.png", &flag.encode_png().unwrap());
    window.wait_for("the image", |frame| frame.name() == "a flag");
    desktop.wait_to_see("the image, upright and without seams", |screen| {
        let rows = |color| -> Vec<_> {
            let row = |row: &[[u8; 3]]| {
                let (first, last) = (
                    row.iter().position(|it| *it == color)?,
                    row.iter().rposition(|it| *it == color)?,
                );
                Some(row[first..last].iter().all(|it| *it == color))
            };
            screen
                .chunks(WIDTH)
                .enumerate()
                .filter_map(|(y, it)| row(it).filter(|whole| *whole).map(|_| y))
                .collect()
        };
        let (green, magenta) = (rows([0, 255, 0]), rows([255, 0, 255]));
        let is_block =
            |rows: &[usize]| rows.len() > 100 && rows[rows.len() - 1] - rows[0] < rows.len();
        is_block(&green) && is_block(&magenta) && green[0] < magenta[0]
    });

    drop("damaged.png", b"\x89PNG");
    desktop.wait_to_see("the error", |screen| screen.contains(&crate::ERROR_BANNER));
    drop("wedge.OBJ", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    window.wait_for("the mesh", |frame| frame.name() == "wedge");
    drop("other.ron", BOX.replace("box", "other").as_bytes());
    window.wait_for("the scene", |frame| frame.name() == "other");
}
