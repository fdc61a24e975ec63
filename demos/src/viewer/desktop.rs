//! A desktop as the host: its window, the pace of its frames, its clock and its files.

use std::{
    cell::RefCell,
    env,
    io::Write,
    panic::{self, AssertUnwindSafe},
    path::Path,
    process,
    rc::Rc,
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use macroquad::{
    Window,
    conf::Conf,
    input, miniquad,
    window::{next_frame, request_new_screen_size},
};
use pbd2d::{OutputFile, Result};

#[cfg(target_os = "linux")]
use super::xdnd::Receiver;
use super::{Session, Viewer, session::Intent};
use crate::failure::{Failure, Outcome};

/// Where nothing waits for the screen, as in a hidden window, this keeps a core from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
// At first, in logical pixels.
const WIDTH: u16 = 1200;
const HEIGHT: u16 = 720;
const TITLE: &str = "pbd2d";
const USES_X11: bool = cfg!(all(unix, not(target_vendor = "apple")));

/// Opens the window, and returns when it is closed.
pub fn show(session: Session) -> Outcome {
    open(Viewer::new(session).run())?
}

/// Runs `main` in a new window. The failure is always [`Failure::NoWindow`].
fn open<T: 'static>(main: impl Future<Output = T> + 'static) -> Outcome<T> {
    let display = env::var_os("DISPLAY").filter(|display| !display.is_empty());
    if USES_X11 && display.is_none() {
        return Err(Failure::NoWindow("there is no display (DISPLAY is not set)".to_owned()));
    }

    // macroquad's only way to say that it cannot open a window is to panic. So panics are silenced
    // until `main` begins, and from then on they are faults like any other.
    let usual_hook = Rc::new(RefCell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let result = Rc::new(RefCell::new(None));
    let (hook, slot) = (usual_hook.clone(), result.clone());
    let program = async move {
        if let Some(usual) = hook.take() {
            panic::set_hook(usual);
        }
        slot.replace(Some(main.await));
    };
    let ended = panic::catch_unwind(AssertUnwindSafe(|| Window::from_config(config(), program)));
    let never_began = usual_hook.take().map(panic::set_hook).is_some();

    let cause = match ended {
        Err(fault) if !never_began => panic::resume_unwind(fault),
        Err(fault) => {
            let owned = fault.downcast_ref::<String>().map(String::as_str);
            owned.or(fault.downcast_ref::<&str>().copied()).unwrap_or("no cause given").to_owned()
        }
        Ok(()) => "it closed by itself".to_owned(),
    };
    result.take().ok_or_else(|| {
        Failure::NoWindow(match display.filter(|_| USES_X11) {
            Some(display) => format!("no window opens on the display {display:?} ({cause})"),
            None => format!("no window opens ({cause})"),
        })
    })
}

fn config() -> Conf {
    super::config(miniquad::conf::Conf {
        window_title: first_title(),
        window_width: WIDTH.into(),
        window_height: HEIGHT.into(),
        ..Default::default()
    })
}

/// What the window is called until it has been found among the others.
fn first_title() -> String {
    if cfg!(target_os = "linux") {
        format!("{TITLE} ({})", process::id())
    } else {
        TITLE.to_owned()
    }
}

/// The frames of an open window.
pub struct Frames {
    last: Option<Instant>,
    /// Without it, drops are left to macroquad.
    #[cfg(target_os = "linux")]
    drops: Option<Receiver>,
}

impl Frames {
    pub fn new() -> Self {
        // Otherwise the close button would end the program before its files are in place.
        input::prevent_quit();
        // X11 takes the first size in physical pixels, which would leave no room for the panels.
        if USES_X11 && miniquad::window::dpi_scale() > 1.0 {
            request_new_screen_size(WIDTH.into(), HEIGHT.into());
        }
        Self {
            last: None,
            #[cfg(target_os = "linux")]
            drops: Receiver::attach(&first_title(), TITLE).ok(),
        }
    }

    /// Shows what has been drawn, and returns the time since the frame before.
    pub(super) async fn next(&mut self, _: &mut Viewer) -> Duration {
        if let Some(last) = self.last {
            next_frame().await;
            thread::sleep(SHORTEST_FRAME.saturating_sub(last.elapsed()));
        }
        let now = Instant::now();
        now - self.last.replace(now).unwrap_or(now)
    }

    /// Hands over the files that have been dropped since the frame before, and a wish to close the window.
    pub fn deliver(&mut self, session: &mut Session) {
        let files = input::get_dropped_files().into_iter().filter_map(|file| file.path);
        #[cfg(target_os = "linux")]
        let files = files.chain(self.drops.iter_mut().flat_map(Receiver::poll).flatten());
        let closing = input::is_quit_requested().then_some(Intent::Quit);
        files.map(Intent::Open).chain(closing).for_each(|intent| session.request(intent));
    }
}

/// The time since some fixed moment.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A new file in the working directory.
pub struct Export {
    name: String,
    file: OutputFile,
}

impl Export {
    pub fn create(extension: &str) -> Result<Self> {
        let name = unused_name(extension);
        Ok(Self { file: OutputFile::create(&name)?, name })
    }

    /// Returns its name.
    pub fn write(mut self, bytes: &[u8]) -> Result<String> {
        self.file.write_all(bytes).map_err(|cause| self.file.failure(&cause))?;
        self.file.commit().map(|()| self.name)
    }
}

pub fn unused_name(extension: &str) -> String {
    let mut names = (1u64..).map(|number| format!("pbd2d-{number}.{extension}"));
    names.find(|name| Path::new(name).symlink_metadata().is_err()).unwrap_or_default()
}
