//! What a file says beside its voxels. It is kept as it was read, so that it can be written again.

/// Named values, in file order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata(pub Vec<MetadataEntry>);

#[derive(Clone, Debug)]
pub(crate) struct MetadataEntry {
    pub name: Vec<u8>,
    /// OpenVDB's name for the value's type, such as `vec3i`.
    pub kind: Vec<u8>,
    pub value: Vec<u8>,
}

/// How a file stored a grid's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StoredPrecision {
    Half,
    Float,
    /// As integers, bits or doubles of a VDB, which have become floats.
    Converted,
}

impl Metadata {
    /// A file's entry with the format that it was fitted for.
    pub(crate) const FORMAT: &str = "seamscope_format";
    const TEXT: &str = "string";

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|entry| entry.name == name.as_bytes())
    }

    /// `None` unless the entry is a string. A byte that isn't UTF-8 is replaced.
    pub(crate) fn text(&self, name: &str) -> Option<String> {
        let entry = self.0.iter().find(|entry| entry.name == name.as_bytes() && entry.kind == Self::TEXT.as_bytes())?;
        Some(String::from_utf8_lossy(&entry.value).into_owned())
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.retain(|entry| entry.name != name.as_bytes());
    }

    pub(crate) fn set(&mut self, name: &str, kind: &str, value: &[u8]) {
        self.remove(name);
        self.0.push(MetadataEntry { name: name.into(), kind: kind.into(), value: value.into() });
    }

    pub(crate) fn set_text(&mut self, name: &str, text: &str) {
        self.set(name, Self::TEXT, text.as_bytes());
    }
}
