//! A record of a project's known faults, so that a run fails only on new or worse ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Audit, RowFinding, Standing};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, limits};

const VERSION: u32 = 1;
/// Sizes are kept to this many steps from 0 to 1, so that the file doesn't change with the last digits.
const SIZE_STEPS: f64 = 1000.0;
/// A fault is worse once it has grown by a step of 8-bit colour.
const LEAST_GROWTH: f64 = 1.0 / 255.0;

/// By file, and then by kind.
pub(crate) struct Baseline(BTreeMap<(String, String), KnownFault>);

#[derive(Serialize, Deserialize)]
struct KnownFault {
    file: String,
    kind: String,
    size: f64,
    extent: usize,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct Stored {
    faults: Vec<KnownFault>,
}

impl Baseline {
    pub(crate) fn of(audit: &Audit) -> Self {
        let faults = audit.assets.iter().flat_map(|row| {
            row.faults().map(|fault| KnownFault {
                file: row.file.clone(),
                kind: fault.kind.clone(),
                size: (f64::from(fault.size) * SIZE_STEPS).round() / SIZE_STEPS,
                extent: fault.extent,
            })
        });
        Self::from_faults(faults)
    }

    /// Two findings of one kind in one file count as the greater.
    fn from_faults(faults: impl IntoIterator<Item = KnownFault>) -> Self {
        let mut known: BTreeMap<(String, String), KnownFault> = BTreeMap::new();
        for fault in faults {
            let KnownFault { size, extent, .. } = fault;
            let greater = known.entry((fault.file.clone(), fault.kind.clone())).or_insert(fault);
            greater.size = greater.size.max(size);
            greater.extent = greater.extent.max(extent);
        }
        Self(known)
    }

    pub(crate) fn read(file: &Source) -> Result<Self> {
        let text = file.read_text(limits::METADATA_BYTES)?;
        let no_baseline = |error| invalid!("this is not a baseline ({error}); make one with --write-baseline");
        let Header { version } = serde_json::from_str(&text).map_err(no_baseline).in_file(file)?;
        if version != VERSION {
            return Err(invalid!("this baseline has version {version}, and only {VERSION} is known; update Seamscope"))
                .in_file(file);
        }
        let Stored { faults } = serde_json::from_str(&text).map_err(no_baseline).in_file(file)?;
        Ok(Self::from_faults(faults))
    }

    /// A fault to a line, so that a change to one is a change to one line.
    pub(crate) fn to_json(&self) -> String {
        let lines: Vec<String> = self.0.values().map(|fault| format!("\n    {}", serde_json::json!(fault))).collect();
        format!("{{\n  \"version\": {VERSION},\n  \"faults\": [{}\n  ]\n}}\n", lines.join(","))
    }

    pub(crate) fn fault_count(&self) -> usize {
        self.0.len()
    }

    /// The audit with each fault marked as new, worse or known.
    pub(crate) fn compare(&self, mut audit: Audit) -> Audit {
        for row in audit.assets.iter_mut().map(Arc::make_mut) {
            for fault in row.findings.iter_mut().filter(|finding| finding.fails) {
                fault.baseline = Some(self.standing(&row.file, fault));
            }
        }
        Audit::new(audit.root, audit.assets)
    }

    fn standing(&self, file: &str, fault: &RowFinding) -> Standing {
        match self.0.get(&(file.to_owned(), fault.kind.clone())) {
            None => Standing::New,
            Some(known) if f64::from(fault.size) > known.size + LEAST_GROWTH || fault.extent > known.extent => {
                Standing::Worse
            }
            Some(_) => Standing::Known,
        }
    }
}
