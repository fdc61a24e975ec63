//! Files dropped on the window under X11.
//!
//! miniquad takes only plain paths offered as `UTF8_STRING`, while file managers offer `file:` URIs
//! as `text/uri-list`. So the window names a hidden one of ours as its `XdndProxy`, and the messages
//! of the XDND protocol come here.

use std::{
    collections::VecDeque, error::Error, ffi::OsString, os::unix::ffi::OsStringExt, path::PathBuf,
};

use percent_encoding::percent_decode;
use x11rb::{
    NONE,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, GetPropertyReply,
            PropMode, Window, WindowClass,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const VERSION: u32 = 5;
/// The most that is read of a property, in words of four bytes.
const MOST_WORDS: u32 = 1 << 16;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndProxy, XdndEnter, XdndPosition, XdndStatus, XdndDrop, XdndFinished,
        XdndSelection, XdndTypeList, XdndActionCopy, UTF8_STRING, _NET_WM_NAME, _NET_WM_ICON_NAME,
        UriList: b"text/uri-list",
    }
}

/// Receives the drops on one window, through a connection of its own.
pub struct Receiver {
    connection: RustConnection,
    atoms: Atoms,
    window: Window,
    proxy: Window,
    /// The window that the present drag comes from.
    source: Window,
    /// The form in which its files will be asked for, if it has one that suits.
    format: Option<Atom>,
}

impl Receiver {
    /// Serves the window that is called `unique`, and renames it `title`. miniquad does not tell which
    /// window is its own.
    pub fn attach(unique: &str, title: &str) -> Outcome<Self> {
        let (connection, screen) = RustConnection::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        let proxy = connection.generate_id()?;
        let mut this = Self { connection, atoms, window: NONE, proxy, source: NONE, format: None };
        // The search can miss a window that the window manager is just putting in its frame.
        this.window = (0..3).find_map(|_| this.find(root, unique)).ok_or("no such window")?;

        let Self { connection, window, .. } = &this;
        let class = WindowClass::INPUT_ONLY;
        connection.create_window(0, proxy, root, 0, 0, 1, 1, 0, class, 0, &Default::default())?;
        let set = |window, name, kind: AtomEnum, value| {
            connection.change_property32(PropMode::REPLACE, window, name, kind, &[value])
        };
        set(proxy, atoms.XdndAware, AtomEnum::ATOM, VERSION)?;
        set(proxy, atoms.XdndProxy, AtomEnum::WINDOW, proxy)?;
        set(*window, atoms.XdndProxy, AtomEnum::WINDOW, proxy)?;
        let names = [
            (AtomEnum::WM_NAME.into(), AtomEnum::STRING.into()),
            (AtomEnum::WM_ICON_NAME.into(), AtomEnum::STRING.into()),
            (atoms._NET_WM_NAME, atoms.UTF8_STRING),
            (atoms._NET_WM_ICON_NAME, atoms.UTF8_STRING),
        ];
        for (name, kind) in names {
            connection.change_property8(
                PropMode::REPLACE,
                *window,
                name,
                kind,
                title.as_bytes(),
            )?;
        }
        connection.sync()?;
        Ok(this)
    }

    /// Answers what has arrived, and returns the files of any drop that is complete.
    pub fn poll(&mut self) -> Outcome<Vec<PathBuf>> {
        let mut files = Vec::new();
        while let Some(event) = self.connection.poll_for_event()? {
            match event {
                Event::ClientMessage(message) => {
                    self.answer(message.type_, message.data.as_data32())?
                }
                Event::SelectionNotify(notice) => {
                    let list = self.property(self.proxy, notice.property);
                    files.extend(list.iter().flat_map(|list| paths(&list.value)));
                    let action = self.atoms.XdndActionCopy;
                    self.tell_source(self.atoms.XdndFinished, [1, action, 0, 0])?;
                }
                // Errors come from a source that has gone.
                _ => {}
            }
        }
        self.connection.flush()?;
        Ok(files)
    }

    fn answer(&mut self, message: Atom, [source, flags, rest @ ..]: [u32; 5]) -> Outcome<()> {
        let atoms = self.atoms;
        if message == atoms.XdndEnter {
            // The message has room for three forms, and a flag says if there are more.
            let more =
                (flags & 1 == 1).then(|| self.property(source, atoms.XdndTypeList)).flatten();
            let more = more.iter().filter_map(GetPropertyReply::value32).flatten();
            let offered: Vec<_> = more.chain(rest).collect();
            self.source = source;
            self.format =
                [atoms.UriList, atoms.UTF8_STRING].into_iter().find(|it| offered.contains(it));
        } else if message == atoms.XdndPosition {
            let (accepts, action) = self.format.map_or((0, NONE), |_| (1, atoms.XdndActionCopy));
            self.tell_source(atoms.XdndStatus, [accepts, 0, 0, action])?;
        } else if message == atoms.XdndDrop {
            let (selection, time) = (atoms.XdndSelection, rest[0]);
            match self.format {
                Some(format) => {
                    self.connection
                        .convert_selection(self.proxy, selection, format, selection, time)?;
                }
                None => self.tell_source(atoms.XdndFinished, [0; 4])?,
            }
        }
        Ok(())
    }

    fn tell_source(&self, message: Atom, [a, b, c, d]: [u32; 4]) -> Outcome<()> {
        let event = ClientMessageEvent::new(32, self.source, message, [self.window, a, b, c, d]);
        self.connection.send_event(false, self.source, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    fn property(&self, window: Window, name: Atom) -> Option<GetPropertyReply> {
        let asked = self.connection.get_property(false, window, name, AtomEnum::ANY, 0, MOST_WORDS);
        asked.ok()?.reply().ok()
    }

    /// Searches from the top of the stack down, where a new window is soon met.
    fn find(&self, root: Window, title: &str) -> Option<Window> {
        let mut waiting = VecDeque::from([root]);
        while let Some(window) = waiting.pop_front() {
            let name = self.property(window, self.atoms._NET_WM_NAME);
            if name.is_some_and(|name| name.value == title.as_bytes()) {
                return Some(window);
            }
            let tree = self.connection.query_tree(window).ok()?.reply();
            waiting.extend(tree.into_iter().flat_map(|tree| tree.children).rev());
        }
        None
    }
}

/// The files in a list that has a `file:` URI or an absolute path on each line.
fn paths(list: &[u8]) -> impl Iterator<Item = PathBuf> {
    list.split(|byte| b"\r\n\0".contains(byte)).filter_map(|line| {
        let path: Vec<u8> = match line.strip_prefix(b"file:") {
            Some([b'/', b'/', host_and_path @ ..]) => {
                let start = host_and_path.iter().position(|byte| *byte == b'/')?;
                percent_decode(&host_and_path[start..]).collect()
            }
            Some(path) => percent_decode(path).collect(),
            None => line.to_vec(),
        };
        path.starts_with(b"/").then(|| OsString::from_vec(path).into())
    })
}
