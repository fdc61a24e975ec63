//! Opening the window, and pacing its frames.

use std::{
    cell::RefCell,
    env,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    process,
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

use macroquad::{
    Window,
    conf::Conf,
    input, miniquad,
    window::{next_frame, request_new_screen_size},
};

use super::mesh_canvas::{BATCH_INDICES, BATCH_VERTICES};
#[cfg(target_os = "linux")]
use super::xdnd::Receiver;
use crate::failure::{Failure, Outcome};

/// Where nothing waits for the screen, as in a hidden window, this keeps a core from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
// At first, in logical pixels.
const WIDTH: u16 = 1200;
const HEIGHT: u16 = 720;
const TITLE: &str = "pbd2d";
const USES_X11: bool = cfg!(all(unix, not(target_vendor = "apple")));

/// Runs `main` in a new window. The failure is always [`Failure::NoWindow`].
pub fn open<T: 'static>(main: impl Future<Output = T> + 'static) -> Outcome<T> {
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
    Conf {
        miniquad_conf: miniquad::conf::Conf {
            window_title: first_title(),
            window_width: WIDTH.into(),
            window_height: HEIGHT.into(),
            high_dpi: true,
            sample_count: 4,
            ..Default::default()
        },
        // macroquad wants them strictly larger than what is drawn.
        draw_call_vertex_capacity: BATCH_VERTICES + 1,
        draw_call_index_capacity: BATCH_INDICES + 1,
        ..Default::default()
    }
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

    /// The files that have been dropped on the window since the frame before.
    pub fn dropped_files(&mut self) -> Vec<PathBuf> {
        let files = input::get_dropped_files().into_iter().filter_map(|file| file.path);
        #[cfg(target_os = "linux")]
        let files = files.chain(self.drops.iter_mut().flat_map(Receiver::poll).flatten());
        files.collect()
    }

    /// Shows what has been drawn, and returns the time since the frame before.
    pub async fn next(&mut self) -> Duration {
        if let Some(last) = self.last {
            next_frame().await;
            thread::sleep(SHORTEST_FRAME.saturating_sub(last.elapsed()));
        }
        let now = Instant::now();
        now - self.last.replace(now).unwrap_or(now)
    }

    /// Whether the user has asked to close the window since the frame before.
    pub fn is_closing(&self) -> bool {
        input::is_quit_requested()
    }
}
