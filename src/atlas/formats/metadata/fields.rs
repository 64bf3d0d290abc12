//! Fields that mean the same in every format.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::atlas::sheet::{Fields, Usage};

const MAX_LOD_KEY: &str = "maxLod";
const UV_SHRINK_KEY: &str = "uvShrink";
const PIN_LOD_KEY: &str = "pinLod";
const COMPRESS_KEY: &str = "compress";

/// The key of each field that says how an atlas is used, with its value if it has one.
pub(crate) fn usage_fields(usage: &Usage) -> [(&'static str, Option<Value>); 4] {
    [
        (MAX_LOD_KEY, usage.max_lod.map(Value::from)),
        (UV_SHRINK_KEY, usage.uv_shrink.map(shortest_number)),
        (PIN_LOD_KEY, usage.pin_lod.map(Value::from)),
        (COMPRESS_KEY, usage.compress.map(|format| format.to_string().into())),
    ]
}

/// A page's fields, with those that say how the atlas is used.
pub(crate) fn with_usage(mut fields: Fields, usage: &Usage) -> Fields {
    for (key, value) in usage_fields(usage) {
        if let Some(value) = value {
            set(&mut fields, key, value);
        }
    }
    fields
}

/// Removes the fields that say how the atlas is used, and returns what they say.
pub(crate) fn take_usage(fields: &mut Fields) -> Usage {
    Usage {
        max_lod: take_number(fields, MAX_LOD_KEY, Usage::LODS),
        pin_lod: take_number(fields, PIN_LOD_KEY, Usage::LODS),
        uv_shrink: take_shrink(fields),
        compress: take_text(fields, COMPRESS_KEY).and_then(|name| name.parse().ok()),
    }
}

fn take_number(fields: &mut Fields, key: &str, range: RangeInclusive<u32>) -> Option<u32> {
    let number: u32 = take_text(fields, key)?.trim().parse().ok()?;
    Some(number.min(*range.end()))
}

fn take_shrink(fields: &mut Fields) -> Option<f32> {
    let texels: f32 = take_text(fields, UV_SHRINK_KEY)?.trim().parse().ok()?;
    (texels >= 0.0).then(|| texels.min(*Usage::SHRINKS.end()))
}

/// Through text, so that 2 is written as `2` and a tenth as `0.1`.
fn shortest_number(number: f32) -> Value {
    number.to_string().parse().unwrap_or_default()
}

/// Removes a field, and returns it as [`plain_text`].
pub(crate) fn take_text(fields: &mut Fields, key: &str) -> Option<String> {
    plain_text(&fields.shift_remove(key)?)
}

/// Removes a field, and returns the fields in it. There are none if it isn't an object.
pub(crate) fn take_object(fields: &mut Fields, key: &str) -> Fields {
    match fields.shift_remove(key) {
        Some(Value::Object(inner)) => inner,
        _ => Fields::new(),
    }
}

/// A field that is there keeps its place, and a new one goes last.
pub(crate) fn set(fields: &mut Fields, key: &str, value: impl Into<Value>) {
    fields.insert(key.to_owned(), value.into());
}

/// Adds those of `others` whose keys aren't there yet.
pub(crate) fn add_missing(fields: &mut Fields, others: &Fields) {
    for (key, value) in others {
        fields.entry(key).or_insert_with(|| value.clone());
    }
}

/// The strings in a field that is a list.
pub(crate) fn strings_in(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// A field as formats without nesting hold it. `None` for one that they can't.
pub(crate) fn plain_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(items) if items.iter().all(Value::is_number) => {
            Some(items.iter().map(Value::to_string).collect::<Vec<_>>().join(","))
        }
        _ => None,
    }
}
