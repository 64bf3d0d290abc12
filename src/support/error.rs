//! The one error type. Its text is written for the user and shown as it is.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use super::text::{count, first_few};

/// What every function that can fail returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed, in words for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The work's [`Progress`](super::Progress) was cancelled.
    #[error("cancelled")]
    Cancelled,
    /// A file ends before its content does.
    #[error("the file is cut short; save or copy it again")]
    CutShort,
    /// The system refused a read or a write.
    #[error(transparent)]
    Io(io::Error),
    /// Damaged or unsupported input, or settings that can't be met.
    #[error("{0}")]
    Invalid(String),
    /// An input is larger than Seamscope takes.
    #[error("{what}: {} is past the limit of {}", count(*.found), count(*.limit))]
    PastLimit {
        /// What was counted, such as "frames in one atlas".
        what: &'static str,
        /// How many the input has.
        found: u64,
        /// The most that it may have.
        limit: u64,
    },
    /// Nothing was written. With force, these files would be replaced.
    #[error(
        "{}: already there, and not written by Seamscope for this output, or changed since; \
         choose another folder, or give --force to replace",
        first_few(.files.iter().map(|file| file.display()))
    )]
    WouldReplace {
        /// As the user would spell them.
        files: Vec<PathBuf>,
    },
    /// Another error, and the file that it came from.
    #[error("{file}: {cause}")]
    InFile {
        /// Its path.
        file: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutShort,
            _ => Self::Io(error),
        }
    }
}

/// Makes an [`Error::Invalid`] from a format string.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::support::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

/// Names the file that an error came from.
pub trait InFile<T> {
    /// An error that already names a file keeps that one, which is nearer to the cause.
    fn in_file(self, file: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, file: impl Display) -> Result<T> {
        self.map_err(|error| match error.into() {
            error @ (Error::Cancelled | Error::WouldReplace { .. } | Error::InFile { .. }) => error,
            cause => Error::InFile { file: file.to_string(), cause: Box::new(cause) },
        })
    }
}
