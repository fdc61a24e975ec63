//! The `pbd2d` command.

fn main() -> std::process::ExitCode {
    pbd2d_demos::main(pbd2d::registry())
}
