//! An XML file's elements as parts of its text, so that the same parts can be read and edited.

use encoding_rs::Encoding;
use quick_xml::events::Event;
use quick_xml::events::attributes::{Attribute, Attributes};
use quick_xml::{Reader, XmlVersion};

use crate::support::error::invalid;
use crate::support::source::text_file::TextFile;
use crate::support::{Error, Result};

/// In the encoding that it declares.
pub(crate) fn decode(bytes: &[u8]) -> Result<TextFile> {
    let declared = declared_label(bytes).map(|label| {
        let encoding = Encoding::for_label(label.as_bytes());
        encoding.ok_or_else(|| invalid!("its encoding, {label:?}, is not known; save it as UTF-8"))
    });
    // A declaration that can be read as ASCII isn't in UTF-16, whatever it says.
    TextFile::decode(bytes, declared.transpose()?.map(Encoding::output_encoding))
}

/// Some packers put a comment before the declaration.
fn declared_label(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    let mut reader = Reader::from_str(&text);
    loop {
        match reader.read_event().ok()? {
            Event::Decl(declaration) => return Some(declaration.encoding()?.ok()?.into_owned()),
            Event::Comment(_) | Event::Text(_) => {}
            _ => return None,
        }
    }
}

/// A control character or a non-character can't be in XML, even escaped.
pub(crate) fn escaped(text: &str) -> Result<String> {
    if text.contains(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}')) {
        return Err(invalid!("{text:?} has a control character, which XML can't hold"));
    }
    Ok(quick_xml::escape::escape(text).into_owned())
}

#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub name: &'a str,
    /// From its `<` to its last `>`.
    pub whole: &'a str,
    /// Its name and attributes.
    pub tag: &'a str,
    /// What is between its tags.
    pub content: &'a str,
    /// Where it is in its tree, and where the first element after those inside it is.
    index: usize,
    end: usize,
}

impl<'a> Element<'a> {
    /// Their values are as they are spelled.
    pub(crate) fn attributes(&self) -> Result<Vec<Attribute<'a>>> {
        let attributes: Result<_, _> = Attributes::new(self.tag, self.name.len()).collect();
        attributes.map_err(|error| invalid!("a <{}> can't be read: {error}", self.name))
    }
}

pub(crate) fn value_of(attribute: &Attribute<'_>) -> Result<String> {
    let value = attribute.normalized_value(XmlVersion::Implicit1_0);
    Ok(value.map_err(|error| invalid!("its {} can't be read: {error}", attribute.key.0))?.into_owned())
}

/// Flat, so that no depth of nesting can overflow the stack.
pub(crate) struct Tree<'a> {
    /// In the order in which they start.
    elements: Vec<Element<'a>>,
}

/// An element whose end tag is still to come.
struct OpenElement {
    index: usize,
    /// Where its `<` is in the text.
    opened_at: usize,
}

impl<'a> Tree<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        let mut elements: Vec<Element<'a>> = Vec::new();
        let mut open: Vec<OpenElement> = Vec::new();
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| {
                let before = text.bytes().take(reader.error_position() as usize);
                invalid!("the XML can't be read at line {}: {error}", before.filter(|byte| *byte == b'\n').count() + 1)
            })?;
            let end = reader.buffer_position() as usize;
            let part = |from: usize, to: usize| text.get(from..to).ok_or_else(|| invalid!("the XML can't be read"));
            match &event {
                Event::Start(element) | Event::Empty(element) => {
                    let index = elements.len();
                    let name_length = element.name().0.len();
                    let tag = part(start + 1, start + 1 + name_length + element.attributes_raw().len())?;
                    let name = part(start + 1, start + 1 + name_length)?;
                    let whole = part(start, end)?;
                    elements.push(Element { name, whole, tag, content: part(end, end)?, index, end: index + 1 });
                    if matches!(event, Event::Start(_)) {
                        open.push(OpenElement { index, opened_at: start });
                    }
                }
                Event::End(_) => {
                    let OpenElement { index, opened_at } =
                        open.pop().ok_or_else(|| invalid!("the XML has a stray end tag"))?;
                    let after_inside = elements.len();
                    let element = &mut elements[index];
                    element.content = part(opened_at + element.whole.len(), start)?;
                    element.whole = part(opened_at, end)?;
                    element.end = after_inside;
                }
                Event::Eof if open.is_empty() => return Ok(Self { elements }),
                Event::Eof => return Err(Error::CutShort),
                _ => {}
            }
        }
    }

    /// The elements of this name that aren't inside another of it.
    pub(crate) fn outermost(&self, name: &str) -> Vec<Element<'a>> {
        Self::outermost_of(&self.elements, |element| element.name == name)
    }

    /// As [`Self::outermost`], inside one element.
    pub(crate) fn outermost_in(&self, parent: Element<'_>, name: &str) -> Vec<Element<'a>> {
        Self::outermost_of(&self.elements[parent.index + 1..parent.end], |element| element.name == name)
    }

    pub(crate) fn children(&self, parent: Element<'_>) -> Vec<Element<'a>> {
        Self::outermost_of(&self.elements[parent.index + 1..parent.end], |_| true)
    }

    fn outermost_of(elements: &[Element<'a>], is_wanted: impl Fn(&Element<'a>) -> bool) -> Vec<Element<'a>> {
        let mut found: Vec<Element<'a>> = Vec::new();
        let mut rest = elements;
        while let Some(position) = rest.iter().position(&is_wanted) {
            let element = rest[position];
            found.push(element);
            rest = &rest[position + element.end - element.index..];
        }
        found
    }
}
