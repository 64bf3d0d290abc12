//! `seamscope volume`, run as a script would.

mod bricks;
mod check;
pub mod export_reader;
mod exports;
mod files;
pub mod sequences;

/// The kinds of the findings that fail a check, from its JSON.
pub fn faults_in(report: &serde_json::Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap();
    let faults = findings.iter().filter(|finding| finding["fails"] == true);
    faults.map(|finding| finding["kind"].as_str().unwrap()).collect()
}
