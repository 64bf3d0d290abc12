//! Why a result that is on screen may no longer hold.

use super::jobs::Failure;

#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Stale {
    #[strum(to_string = "A new check is running.")]
    Checking,
    #[strum(to_string = "The check was cancelled.")]
    Cancelled,
    #[strum(to_string = "The check failed with these settings.")]
    Failed,
    #[strum(to_string = "The files are being read again.")]
    Reloading,
    #[strum(to_string = "Reading the files again was cancelled.")]
    ReloadCancelled,
    #[strum(to_string = "The files can't be read as they are now.")]
    ReloadFailed,
    /// With the file's name.
    #[strum(to_string = "{0} is no longer there.")]
    Gone(String),
    /// For a result that is only made on request.
    #[strum(to_string = "The view, the world or a setting has changed since.")]
    Overtaken,
}

impl Stale {
    /// For a check that ended without a result.
    pub(crate) fn after_check(failure: Failure) -> Self {
        match failure {
            Failure::Cancelled => Self::Cancelled,
            Failure::Error => Self::Failed,
        }
    }

    /// For a new reading of the files that ended without a result.
    pub(crate) fn after_reload(failure: Failure) -> Self {
        match failure {
            Failure::Cancelled => Self::ReloadCancelled,
            Failure::Error => Self::ReloadFailed,
        }
    }

    /// Whether it stays so until the user does something.
    pub(crate) fn is_lasting(&self) -> bool {
        !matches!(self, Self::Checking | Self::Reloading)
    }
}
