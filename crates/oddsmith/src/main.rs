//! The command.

fn main() -> std::process::ExitCode {
    oddsmith::main(&Vec::from_iter(std::env::args_os())).into()
}
