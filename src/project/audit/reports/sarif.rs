//! SARIF 2.1.0, which code-scanning services show beside the files.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::project::audit::{Audit, Row, RowFinding, Standing};

/// The rule of an asset that can't be read.
const UNREADABLE: &str = "unreadable";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A result for each fault, and for each asset that can't be read.
pub(super) fn log(audit: &Audit) -> Value {
    let mut results = Vec::new();
    let mut rules = BTreeSet::new();
    for row in &audit.assets {
        for fault in row.faults() {
            rules.insert(fault.kind.as_str());
            results.push(fault_result(audit, row, fault));
        }
        if row.unreadable {
            rules.insert(UNREADABLE);
            results.push(result(audit, row, UNREADABLE, "warning", &row.summary));
        }
    }
    let rule = |id: &str| json!({"id": id, "shortDescription": {"text": id.replace('_', " ")}});
    let driver = json!({
        "name": "Seamscope",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.into_iter().map(rule).collect::<Vec<_>>(),
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    })
}

fn fault_result(audit: &Audit, row: &Row, fault: &RowFinding) -> Value {
    let level = if fault.is_unexcused() { "error" } else { "note" };
    let mut result = result(audit, row, &fault.kind, level, &format!("{}. {}", fault.symptom, fault.explanation()));
    if let Some(standing) = fault.baseline {
        result["baselineState"] = json!(match standing {
            Standing::New => "new",
            Standing::Worse => "updated",
            Standing::Known => "unchanged",
        });
    }
    result
}

fn result(audit: &Audit, row: &Row, rule: &str, level: &str, message: &str) -> Value {
    // A sequence's name is no file's, so its worst frame stands for it.
    let file = crate::project::root::relative(&audit.root, &row.path);
    let uri = utf8_percent_encode(&file, ESCAPED_IN_URI).to_string();
    // In a message, brackets start a link and braces a placeholder.
    let text =
        message.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": rule,
        "level": level,
        "message": {"text": text},
        // GitHub shows no result that lacks a line.
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}}],
    })
}
