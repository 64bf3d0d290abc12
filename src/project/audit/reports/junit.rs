//! JUnit XML, which most CI services show as tests: one for each asset.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::project::audit::{Audit, Row};
use crate::support::Verdict;

/// The element that says why a test didn't pass.
fn outcome_tag(row: &Row) -> Option<&'static str> {
    match row.verdict {
        Verdict::Fault if !row.is_excused() => Some("failure"),
        _ if row.unreadable => Some("error"),
        Verdict::Fault | Verdict::NotChecked => Some("skipped"),
        Verdict::Clean => None,
    }
}

pub(super) fn document(audit: &Audit) -> io::Result<Vec<u8>> {
    let count = |tag| audit.assets.iter().filter(|row| outcome_tag(row) == Some(tag)).count().to_string();
    let counts = [
        ("name", legal(&audit.name())),
        ("tests", audit.assets.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ];
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").write_inner_content(|writer| {
        let suite = writer
            .create_element("testsuite")
            .with_attributes(counts.iter().map(|(key, value)| (*key, value.as_str())));
        suite.write_inner_content(|writer| audit.assets.iter().try_for_each(|row| write_case(writer, row))).map(drop)
    })?;
    let mut bytes = writer.into_inner();
    bytes.push(b'\n');
    Ok(bytes)
}

fn write_case(writer: &mut Writer<Vec<u8>>, row: &Row) -> io::Result<()> {
    let class = format!("seamscope.{}", row.kind);
    let name = legal(&row.file);
    let case =
        writer.create_element("testcase").with_attributes([("classname", class.as_str()), ("name", name.as_str())]);
    let Some(tag) = outcome_tag(row) else { return case.write_empty().map(drop) };
    let message = legal(&format!("{}: {}", row.verdict_words(), row.summary));
    let details: Vec<String> =
        row.faults().map(|fault| legal(&format!("{}. {}", fault.symptom, fault.explanation()))).collect();
    case.write_inner_content(|writer| {
        let outcome = writer.create_element(tag).with_attribute(("message", message.as_str()));
        outcome.write_text_content(BytesText::new(&details.join("\n"))).map(drop)
    })?;
    Ok(())
}

/// XML has no way to hold a control character, even escaped.
fn legal(text: &str) -> String {
    let is_illegal = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|letter| if is_illegal(letter) { letter.escape_default().to_string() } else { letter.to_string() })
        .collect()
}
