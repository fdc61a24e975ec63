//! Why a command failed, and the exit status that follows.

use std::process::ExitCode;

use pbd2d::{Error, ErrorKind};

use crate::terminal;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The library refused the input, or a run or a file failed.
    Library(Error),
    /// The arguments make no sense.
    #[cfg(not(target_family = "wasm"))]
    Usage(clap::Error),
    /// No window can be opened, for this reason.
    NoWindow(String),
    /// The machine lacks or refused something.
    Machine(String),
}

impl Failure {
    /// Prints the failure on stderr, and returns its exit status.
    pub fn report(&self) -> ExitCode {
        let bad_input = match self {
            Self::Library(error) => {
                terminal::remark("error", error);
                error.kind() == ErrorKind::Input
            }
            #[cfg(not(target_family = "wasm"))]
            Self::Usage(error) => {
                error.print().ok();
                true
            }
            Self::NoWindow(cause) => {
                let fix = "`run SCENE --gif FILE` draws a scene without a window";
                terminal::remark("error", format_args!("{cause}; {fix}"));
                false
            }
            Self::Machine(cause) => {
                terminal::remark("error", cause);
                false
            }
        };
        ExitCode::from(if bad_input { 2 } else { 1 })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}
