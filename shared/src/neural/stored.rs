//! Versioned safetensors files: models and checkpoints.

use std::borrow::Cow;
use std::collections::HashMap;

use safetensors::{Dtype, SafeTensorError, SafeTensors, View};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// All of our metadata is JSON under this one key: several would be written in a random order.
const KEY: &str = "utter";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the file is cut short; copy or download it again")]
    CutShort,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("this is not an Utter {0}")]
    OtherKind(&'static str),
    #[error("this {kind} has format version {found}, and this Utter reads up to {known}; upgrade")]
    TooNew {
        kind: &'static str,
        found: u32,
        known: u32,
    },
}

/// A kind of file, with the version that this release writes.
#[derive(Clone, Copy)]
pub struct Format {
    pub kind: &'static str,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: String,
    format_version: u32,
    /// Of the tensors' names and bytes, in the order of the names.
    #[serde(default)]
    checksum: String,
    #[serde(flatten)]
    contents: T,
}

pub struct Tensor<'a> {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Tensor<'a> {
    /// Every target of ours is little-endian, as the format is.
    pub fn of(values: &'a [f32], shape: &[usize]) -> Self {
        Self {
            dtype: Dtype::F32,
            shape: shape.to_vec(),
            bytes: Cow::Borrowed(bytemuck::cast_slice(values)),
        }
    }
}

impl View for Tensor<'_> {
    fn dtype(&self) -> Dtype {
        self.dtype
    }
    fn shape(&self) -> &[usize] {
        &self.shape
    }
    fn data(&self) -> Cow<'_, [u8]> {
        Cow::Borrowed(&self.bytes)
    }
    fn data_len(&self) -> usize {
        self.bytes.len()
    }
}

fn checksum(mut tensors: Vec<(&str, &[u8])>) -> String {
    tensors.sort_unstable_by_key(|&(name, _)| name);
    let mut hasher = crc32fast::Hasher::new();
    for (name, bytes) in tensors {
        hasher.update(name.as_bytes());
        hasher.update(bytes);
    }
    format!("crc32:{:08x}", hasher.finalize())
}

impl Format {
    pub fn write(self, contents: &impl Serialize, tensors: Vec<(String, Tensor)>) -> Vec<u8> {
        let envelope = Envelope {
            format: self.kind.to_owned(),
            format_version: self.version,
            checksum: checksum(tensors.iter().map(|(n, t)| (&**n, &*t.bytes)).collect()),
            contents,
        };
        let json = serde_json::to_string(&envelope).expect("our metadata has string keys");
        safetensors::serialize(tensors, Some(HashMap::from([(KEY.to_owned(), json)])))
            .expect("each tensor has the bytes of its shape")
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<(T, Tensors<'_>), FileError> {
        let damaged = |error: serde_json::Error| FileError::Damaged(error.to_string());
        let unreadable = |error| match error {
            _ if bytes.get(8).is_some_and(|&first| first != b'{') => {
                FileError::OtherKind(self.kind)
            }
            SafeTensorError::HeaderTooSmall
            | SafeTensorError::InvalidHeaderLength
            | SafeTensorError::MetadataIncompleteBuffer => FileError::CutShort,
            other => FileError::Damaged(other.to_string()),
        };
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let json = (header.metadata().as_ref().and_then(|all| all.get(KEY)))
            .ok_or(FileError::OtherKind(self.kind))?;

        #[derive(Deserialize)]
        struct Nothing {}
        let envelope: Envelope<Nothing> = serde_json::from_str(json).map_err(damaged)?;
        if envelope.format != self.kind {
            return Err(FileError::OtherKind(self.kind));
        }
        if envelope.format_version > self.version {
            return Err(FileError::TooNew {
                kind: self.kind,
                found: envelope.format_version,
                known: self.version,
            });
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        if checksum(tensors.iter().map(|(n, t)| (n, t.data())).collect()) != envelope.checksum {
            return Err(FileError::Damaged("its checksum does not match".into()));
        }
        let contents = serde_json::from_str(json).map_err(damaged)?;
        Ok((contents, Tensors(tensors)))
    }
}

pub struct Tensors<'a>(SafeTensors<'a>);

impl<'a> Tensors<'a> {
    pub fn bytes(&self, name: &str, dtype: Dtype, shape: &[usize]) -> Result<&'a [u8], FileError> {
        let tensor = self.0.tensor(name).ok();
        let tensor = tensor.filter(|tensor| tensor.dtype() == dtype && tensor.shape() == shape);
        let wrong = || FileError::Damaged(format!("`{name}` is not {dtype} of shape {shape:?}"));
        Ok(tensor.ok_or_else(wrong)?.data())
    }

    pub fn floats(
        &self,
        name: &str,
        shape: &[usize],
    ) -> Result<impl Iterator<Item = f32> + use<'a>, FileError> {
        let (words, _) = self.bytes(name, Dtype::F32, shape)?.as_chunks();
        Ok(words.iter().copied().map(f32::from_le_bytes))
    }
}
