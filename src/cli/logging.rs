//! The log, on stderr. It is off unless a variable turns it on, so that it adds nothing to a script's output.

use std::io::Write;
use std::time::Instant;

use super::print;

/// The first that is set holds a filter, such as `info` or `seamscope=debug,wgpu_core=warn`.
const VARIABLES: [&str; 2] = ["SEAMSCOPE_LOG", "RUST_LOG"];

/// Sends the log of Seamscope and of its libraries, wgpu among them, to stderr if `SEAMSCOPE_LOG` or `RUST_LOG`
/// asks for it. It does nothing if the program has a logger already.
pub fn install_logger() {
    let mut filters = VARIABLES.iter().filter_map(|name| std::env::var(name).ok());
    let Some(filter) = filters.find(|filter| !filter.is_empty()) else { return };
    let start = Instant::now();
    let mut builder = env_logger::Builder::new();
    builder.parse_filters(&filter);
    builder.format(move |out, record| {
        // A message may hold a file's name. Its later lines are indented, so that none passes for another message.
        let lines: Vec<String> = record.args().to_string().split('\n').map(print::name).collect();
        let seconds = start.elapsed().as_secs_f64();
        writeln!(out, "[{seconds:.3} {} {}] {}", record.level(), record.target(), lines.join("\n    "))
    });
    if builder.try_init().is_ok() {
        log::info!("Seamscope {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    }
}
