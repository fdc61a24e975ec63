//! A private X server, and the real viewer in it.
//!
//! Nothing here counts on a speed: every wait is for a condition, and ends only if that never comes.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use pbd2d::glam::DVec2;
use serde_json::Value;

use crate::cli_support::Folder;

const PATIENCE: Duration = Duration::from_secs(180);
/// The size of the screen, which the window fills.
pub const WIDTH: usize = 1200;
pub const HEIGHT: usize = 720;

/// Ends its process when dropped, so that a failed test leaves none behind.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    server: Process,
    pub display: String,
    pub folder: Folder,
}

impl Desktop {
    /// `None` if the tools are missing, which is a failure if `CI` is set.
    pub fn start() -> Option<Self> {
        let missing = |tool: &&str| Command::new(tool).arg("-help").output().is_err();
        if let Some(tool) = ["Xvfb", "xdotool"].into_iter().find(missing) {
            assert!(env::var_os("CI").is_none(), "{tool} is not installed");
            // The test harness would hide what `eprintln!` says.
            let notice = format!("skipped a window test: {tool} is not installed\n");
            std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).ok();
            return None;
        }
        let folder = Folder::new();
        // Xvfb picks a free display, and prints its number when it is ready.
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        // No auto-repeat, or a key that a busy xdotool is slow to let go of would count twice.
        xvfb.args(["-r", "-screen", "0"]);
        xvfb.arg(format!("{WIDTH}x{HEIGHT}x24")).arg("-fbdir").arg(folder.path(""));
        let mut server =
            Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        Some(Self { server, display, folder })
    }

    /// Runs `pbd2d view` on `scene`, and waits until its window takes input.
    pub fn view(&self, scene: &str, flags: &str) -> Window {
        self.folder.write("scene.ron", scene);
        // With no window manager, keys go to the window under the cursor.
        self.xdotool("mousemove 700 400");
        let mut command =
            self.folder.command(&format!("view scene.ron --trace /dev/stdout {flags}"));
        command.env("DISPLAY", &self.display).stdout(Stdio::piped());
        let mut viewer = Process(command.spawn().unwrap());

        let (sender, frames) = mpsc::channel();
        let lines = BufReader::new(viewer.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || lines.map(|line| sender.send(line)).all(|sent| sent.is_ok()));
        let window = Window { viewer, frames };
        window.wait_for("the first frame", |_| true);
        window
    }

    pub fn xdotool(&self, commands: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(commands.split_whitespace()).env("DISPLAY", &self.display);
        assert!(xdotool.status().unwrap().success(), "xdotool {commands}");
    }

    /// Waits until a file meets `condition`, and returns its text.
    #[track_caller]
    pub fn wait_to_read(&self, name: &str, condition: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        wait_until(name, || {
            text = fs::read_to_string(self.folder.path(name)).unwrap_or_default();
            !text.is_empty() && condition(&text)
        });
        text
    }

    /// Waits until the screen's pixels, row by row, meet `condition`.
    #[track_caller]
    pub fn wait_to_see(&self, what: &str, condition: impl Fn(&[[u8; 3]]) -> bool) {
        wait_until(what, || {
            // An XWD file ends with its pixels, as blue, green, red and a spare byte.
            let file = fs::read(self.folder.path("Xvfb_screen0")).unwrap();
            let pixels = file[file.len() - 4 * WIDTH * HEIGHT..].chunks(4);
            condition(&pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect::<Vec<_>>())
        });
    }
}

impl Drop for Desktop {
    /// Asked to end, Xvfb removes its socket. Killed, it would not.
    fn drop(&mut self) {
        let ask = format!("kill {}", self.server.0.id());
        if Command::new("sh").args(["-c", &ask]).status().is_ok_and(|status| status.success()) {
            self.server.0.wait().ok();
        }
    }
}

pub struct Window {
    viewer: Process,
    /// The lines of its trace.
    frames: Receiver<String>,
}

impl Window {
    /// The next traced frame that meets `condition`.
    #[track_caller]
    pub fn wait_for(&self, what: &str, condition: impl Fn(&Frame) -> bool) -> Frame {
        let deadline = Instant::now() + PATIENCE;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(line) = self.frames.recv_timeout(left)
        {
            let frame = Frame(serde_json::from_str(&line).unwrap());
            if condition(&frame) {
                return frame;
            }
        }
        panic!("waited in vain for {what}");
    }

    /// Waits until the viewer has ended well, and returns the frames that were not yet read.
    #[track_caller]
    pub fn wait_for_exit(mut self) -> Vec<u64> {
        wait_until("the viewer to end", || self.viewer.0.try_wait().unwrap().is_some());
        assert!(self.viewer.0.wait().unwrap().success());
        self.frames
            .iter()
            .map(|line| Frame(serde_json::from_str(&line).unwrap()).number())
            .collect()
    }
}

/// A line of the trace. Its measures are those of the first body.
pub struct Frame(pub Value);

impl Frame {
    pub fn number(&self) -> u64 {
        self.0["frame"].as_u64().unwrap()
    }

    pub fn name(&self) -> &str {
        self.0["bodies"][0]["name"].as_str().unwrap()
    }

    pub fn center(&self) -> DVec2 {
        let positions = self.vectors("positions");
        positions.iter().sum::<DVec2>() / positions.len() as f64
    }

    /// The direction from its first point to its second, in degrees.
    pub fn angle(&self) -> f64 {
        let positions = self.vectors("positions");
        (positions[1] - positions[0]).to_angle().to_degrees()
    }

    pub fn is_at_rest(&self) -> bool {
        self.vectors("velocities").iter().all(|velocity| velocity.length() < 0.01)
    }

    /// Of every body.
    pub fn masses(&self) -> Vec<f64> {
        let points = |body: &Value| serde_json::from_value::<Vec<f64>>(body["masses"].clone());
        let bodies = self.0["bodies"].as_array().unwrap().iter();
        bodies.map(|body| points(body).unwrap().iter().sum()).collect()
    }

    pub fn vectors(&self, key: &str) -> Vec<DVec2> {
        serde_json::from_value(self.0["bodies"][0][key].clone()).unwrap()
    }
}

#[track_caller]
fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
