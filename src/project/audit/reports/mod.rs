//! An audit as a file for people or for a CI service.

mod html;
mod junit;
mod sarif;

use std::path::Path;

use super::{Audit, Project};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};

/// The kinds of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReportFormat {
    Html,
    Sarif,
    Junit,
}

impl ReportFormat {
    /// By the ending of the file's name.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let file = Source::from(path);
        match file.extension().as_str() {
            "html" | "htm" => Ok(Self::Html),
            "sarif" => Ok(Self::Sarif),
            "json" if Source::from(file.stem()).extension() == "sarif" => Ok(Self::Sarif),
            "xml" => Ok(Self::Junit),
            _ => Err(invalid!("end a report's name with .html, .sarif, or .xml for JUnit")).in_file(file),
        }
    }

    /// `audit` is of `project`, whose worst assets an HTML page opens again for their pictures.
    pub(crate) fn content(self, audit: &Audit, project: &Project, progress: &Progress) -> Result<Vec<u8>> {
        match self {
            Self::Html => Ok(html::page(audit, project, progress)?.into_bytes()),
            Self::Sarif => Ok(format!("{:#}\n", sarif::log(audit)).into_bytes()),
            Self::Junit => Ok(junit::document(audit)?),
        }
    }
}
