//! Kinds of fault that the user has chosen to live with.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Finding;
use crate::support::text;

/// A subject's kinds of finding.
pub trait FindingKinds: Copy + PartialEq + Display {
    /// Every kind. There are at most 64.
    fn all() -> Vec<Self>;
}

/// A set of kinds whose findings are still reported, but fail nothing. It is typed as their names, between commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waivers<Kind> {
    /// A bit for each of [`FindingKinds::all`].
    bits: u64,
    kinds: PhantomData<Kind>,
}

impl<Kind> Default for Waivers<Kind> {
    fn default() -> Self {
        Self { bits: 0, kinds: PhantomData }
    }
}

impl<Kind: FindingKinds> Waivers<Kind> {
    fn kinds(self) -> impl Iterator<Item = Kind> {
        Kind::all().into_iter().enumerate().filter(move |(bit, _)| self.bits >> bit & 1 == 1).map(|(_, kind)| kind)
    }

    /// Makes a note of each fault that is waived, after the faults that are left. Returns their kinds.
    pub fn apply<Place, Change>(self, findings: &mut [Finding<Kind, Place, Change>]) -> Vec<Kind> {
        let mut waived = Vec::new();
        for finding in findings.iter_mut().filter(|finding| finding.fails) {
            if self.kinds().any(|kind| kind == finding.kind) {
                finding.fails = false;
                finding.symptom += " (waived)";
                waived.push(finding.kind);
            }
        }
        findings.sort_by_key(|finding| !finding.fails);
        waived
    }
}

impl<Kind: FindingKinds> FromStr for Waivers<Kind> {
    type Err = String;

    fn from_str(names: &str) -> Result<Self, String> {
        let mut waivers = Self::default();
        for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let bit = Kind::all().iter().position(|kind| kind.to_string() == name);
            waivers.bits |= 1 << bit.ok_or_else(|| format!("expected some of {}", text::list(Kind::all())))?;
        }
        Ok(waivers)
    }
}

impl<Kind: FindingKinds> Display for Waivers<Kind> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.kinds().map(|kind| kind.to_string()).collect::<Vec<_>>().join(","))
    }
}

impl<Kind: FindingKinds> Serialize for Waivers<Kind> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, Kind: FindingKinds> Deserialize<'de> for Waivers<Kind> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// The headline of a check that is clean only since these kinds were waived.
pub(crate) fn passes_with(waived: &[impl Display]) -> String {
    format!("Passes, with {} waived", text::list(waived))
}
