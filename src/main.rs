//! The `starcurve` program.

fn main() -> std::process::ExitCode {
    starcurve::main([])
}
