//! The command line. It parses into the subjects' settings and prints their reports.

mod atlas;
mod audit;
mod configured;
#[cfg(feature = "gpu")]
mod doctor;
mod heap;
mod logging;
mod print;
mod progress_bar;
#[cfg(feature = "gpu")]
mod render;
mod volume;
mod world;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

pub use self::logging::install_logger;
use crate::support::{Error, Result, Verdict};

/// Shows what a real-time renderer hides: seams in sparse volume textures, bleeding in atlases, and
/// what occlusion culling removes. With no command, opens the app.
#[derive(Parser, Debug)]
#[command(name = "seamscope", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 fine, 1 a check found a fault, 2 not checked or could not run.")]
pub struct Arguments {
    /// Files or save folders to open in the app
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// `None` opens the app.
    #[command(subcommand)]
    pub command: Option<Command>,
}

impl Arguments {
    /// Exits on a mistake, or with the help. A shell's `*` can put any file's name among the arguments.
    pub fn from_command_line() -> Self {
        Self::try_parse().unwrap_or_else(|mistake| {
            // The message quotes the arguments, so it is made again from ones that are safe to show.
            let shown = std::env::args_os().map(|argument| print::name(argument.display()));
            Self::try_parse_from(shown).err().unwrap_or(mistake).exit()
        })
    }
}

/// What to do, if not to open the app.
#[derive(Subcommand, Debug)]
pub enum Command {
    /// Check every atlas, model and volume in a project
    Check(audit::AuditArguments),
    /// Volumes and their sparse volume textures
    #[command(subcommand)]
    Volume(Box<volume::Command>),
    /// Texture atlases and their mip bleeding
    #[command(subcommand)]
    Atlas(Box<atlas::Command>),
    /// Block worlds and their occlusion culling
    #[command(subcommand)]
    World(Box<world::Command>),
    /// Describe the GPU, and compare a small picture from each workspace with the CPU's answer
    #[cfg(feature = "gpu")]
    Doctor(doctor::DoctorArguments),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It ran, and no check found a fault.
    Fine = 0,
    /// A check found a fault.
    FoundFault = 1,
    /// An input, a setting or the system stood in the way, or the verdict is "not checked".
    CouldNotRun = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Clean => Self::Fine,
            Verdict::Fault => Self::FoundFault,
            Verdict::NotChecked => Self::CouldNotRun,
        }
    }
}

impl Command {
    /// Runs it and prints its report, as the last thing that a program does: it may leave memory unfreed. An error has
    /// not been printed: see [`report_error`].
    pub fn run(self) -> Result<Status> {
        heap::keep_freed_memory();
        let status = match self {
            Self::Check(arguments) => arguments.run(),
            Self::Volume(command) => command.run(),
            Self::Atlas(command) => command.run(),
            Self::World(command) => command.run(),
            #[cfg(feature = "gpu")]
            Self::Doctor(arguments) => arguments.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "seamscope", &mut script);
                print::to_stdout(&String::from_utf8_lossy(&script)).map(|()| Status::Fine)
            }
        };
        progress_bar::finish();
        status
    }
}

/// Prints an error on stderr, and returns the status that it calls for.
pub fn report_error(error: &Error) -> Status {
    print::to_stderr("error", error);
    Status::CouldNotRun
}
