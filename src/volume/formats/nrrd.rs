//! NRRD, with its data in the same file (`.nrrd`) or beside it (`.nhdr`).

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use glam::{DAffine3, DMat3, DVec3, UVec3};
use rustc_hash::FxHashMap;

use super::Scalar;
use super::dense::{self, Dense};
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::support::slab::Slab;
use crate::support::source::Reader;
use crate::support::source::text_file::TextFile;
use crate::support::{Error, Progress, Result, Source};
use crate::volume::grid::Transform;
use crate::volume::grid::{Grid, VolumeContents};

/// Real headers are a few hundred bytes, or with diffusion gradients a few thousand.
const LONGEST_HEADER: u64 = 1 << 20;

const DATA_FILE: &str = "datafile";

/// By name, in lower case and without spaces, since both spellings are allowed.
struct Header(FxHashMap<String, String>);

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<VolumeContents> {
    let mut reader = source.open()?;
    let header = Header::read(&mut reader)?;
    let mut inputs = Vec::new();
    if let Some(name) = header.field(DATA_FILE) {
        let file = source.sibling(name).ok_or_else(|| {
            invalid!("its data file {name:?} is missing (lists and patterns of files are not supported)")
        })?;
        reader = file.open()?;
        inputs.push(file);
    }
    let (size, components) = match header.numbers::<u32>("sizes")?[..] {
        [x, y] => (UVec3::new(x, y, 1), 1),
        [x, y, z] | [1, x, y, z] => (UVec3::new(x, y, z), 1),
        [3, x, y, z] => (UVec3::new(x, y, z), 3),
        _ => return Err(invalid!("its sizes are not those of a volume of scalars or of 3-vectors")),
    };
    let stored = header.scalar()?;
    let (bytes, scalar) = header.read_data(reader, stored, dense::byte_len(size, components, stored)?)?;
    let tree = Dense { bytes: &bytes, scalar, size, components }.to_tree(progress)?;
    let grid = Grid { transform: Transform::Affine(header.transform()?), ..Grid::new(dense::GRID_NAME, tree) };
    // Every named space is a patient's or a scanner's, with z towards the head.
    Ok(VolumeContents { z_up: header.field("space").is_some(), inputs, ..VolumeContents::new(vec![grid]) })
}

impl Header {
    fn read(reader: &mut dyn Reader) -> Result<Self> {
        let mut lines = reader.take(LONGEST_HEADER).split(b'\n');
        let magic = lines.next().transpose()?.unwrap_or_default();
        if !TextFile::decode(&magic, None).is_ok_and(|magic| magic.text.trim().starts_with("NRRD")) {
            return Err(invalid!("this is not a NRRD file"));
        }
        let mut fields = FxHashMap::default();
        for line in lines {
            let line = line?;
            let line = line.trim_ascii();
            if line.is_empty() {
                break;
            }
            let Some(colon) = line.windows(2).position(|pair| pair == b": ") else { continue };
            let name = String::from_utf8_lossy(&line[..colon]).to_lowercase().replace(' ', "");
            let value = line[colon + 1..].trim_ascii();
            // A file's name is the only free text that is used. Comments and labels may be in any encoding.
            let value = if name == DATA_FILE {
                TextFile::decode(value, None)?.text
            } else {
                String::from_utf8_lossy(value).into_owned()
            };
            fields.insert(name, value);
        }
        Ok(Self(fields))
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn required(&self, name: &str) -> Result<String> {
        self.field(name).map(str::to_lowercase).ok_or_else(|| invalid!("its header has no {name:?}"))
    }

    /// None for a field that is missing.
    fn numbers<T: std::str::FromStr>(&self, name: &str) -> Result<Vec<T>> {
        let words = self.field(name).unwrap_or_default().split_whitespace();
        words
            .map(|word| word.parse().map_err(|_| invalid!("its {name} has {word:?}, which is not a valid number")))
            .collect()
    }

    fn scalar(&self) -> Result<Scalar> {
        let name = self.required("type")?;
        let plain = name
            .trim_end_matches("_t")
            .replace("unsigned ", "u")
            .replace("signed char", "int8")
            .replace("signed ", "")
            .replace(" int", "")
            .replace(' ', "");
        Scalar::named(&plain).ok_or_else(|| invalid!("its type {name:?} is not supported"))
    }

    /// The values as little-endian bytes, and their type.
    fn read_data(&self, mut reader: Box<dyn Reader>, scalar: Scalar, len: u64) -> Result<(Slab<u8>, Scalar)> {
        for _ in 0..self.numbers::<u64>("lineskip")?.first().copied().unwrap_or(0) {
            if reader.skip_until(b'\n')? == 0 {
                return Err(Error::CutShort);
            }
        }
        let encoding = self.required("encoding")?;
        let skip = self.numbers::<i64>("byteskip")?.first().copied().unwrap_or(0);
        let mut data: Box<dyn Read> = match encoding.as_str() {
            // A skip of -1 means that the data is the end of the file.
            "raw" if skip == -1 => {
                reader.seek(SeekFrom::End(-(len as i64))).map_err(|_| Error::CutShort)?;
                Box::new(reader)
            }
            "raw" | "ascii" | "text" | "txt" => Box::new(reader),
            "gzip" | "gz" if skip >= 0 => Box::new(flate2::bufread::MultiGzDecoder::new(reader)),
            _ => return Err(invalid!("its encoding {encoding:?} is not supported here; save it as raw or gzip")),
        };
        io::copy(&mut data.by_ref().take(skip.max(0) as u64), &mut io::sink())?;
        if ["ascii", "text", "txt"].contains(&encoding.as_str()) {
            return Ok((read_text_values(data)?, Scalar::F32));
        }
        let mut bytes = Slab::read_from(data, len as usize)?;
        if self.field("endian").is_some_and(|endian| endian.eq_ignore_ascii_case("big")) {
            for value in bytes.chunks_exact_mut(scalar.bytes()) {
                value.reverse();
            }
        }
        Ok((bytes, scalar))
    }

    fn transform(&self) -> Result<DAffine3> {
        let vectors = |name: &str| -> Vec<DVec3> {
            let inside =
                self.field(name).unwrap_or_default().split('(').filter_map(|part| Some(part.split_once(')')?.0));
            inside.filter_map(|vector| parse::numbers::<f64, 3>(vector).ok()).map(DVec3::from).collect()
        };
        let spacings: Vec<f64> =
            self.numbers::<f64>("spacings")?.into_iter().filter(|spacing| spacing.is_finite()).collect();
        let axes = match (&vectors("spacedirections")[..], &spacings[..]) {
            ([x, y, z], _) => DMat3::from_cols(*x, *y, *z),
            (_, [x, y, z]) => DMat3::from_diagonal(DVec3::new(*x, *y, *z)),
            _ => DMat3::IDENTITY,
        };
        Transform::check(DAffine3::from_mat3_translation(
            axes,
            vectors("spaceorigin").first().copied().unwrap_or_default(),
        ))
    }
}

/// As little-endian floats.
fn read_text_values(mut data: impl Read) -> Result<Slab<u8>> {
    let mut stored = Vec::new();
    data.read_to_end(&mut stored)?;
    let text = TextFile::decode(&stored, None)?.text;
    let mut bytes = Vec::new();
    for word in text.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty()) {
        let value: f32 = word.parse().map_err(|_| invalid!("its data has {word:?}, which is not a number"))?;
        bytes.extend(value.to_le_bytes());
    }
    Slab::read_from(&bytes[..], bytes.len())
}
