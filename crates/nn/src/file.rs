//! Weights files and checkpoints, in the safetensors format.

use std::borrow::Cow;
use std::collections::HashMap;

use bytemuck::Pod;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, Result, is_safetensors, quoted};

use crate::adam::Adam;
use crate::network::{Network, Storage, Tensor};
use crate::version_1;
use crate::weights::Weights;

#[cfg(target_endian = "big")]
compile_error!("tensors are little-endian, and are read without conversion");

const VERSION: u32 = 2;
/// The metadata has one key, since the library writes several in no fixed order.
const KEY: &str = "tetrarch";
/// What a checkpoint puts before a tensor's name: for the weights, and for Adam's two moments.
const PREFIXES: [&str; 3] = ["", "adam.m.", "adam.v."];

/// A file that was made elsewhere may have none of this.
#[derive(Serialize, Deserialize)]
struct Metadata {
    version: u32,
    game: String,
    /// Of all that follows the header.
    #[serde(default)]
    crc32: Option<u32>,
    /// In a checkpoint: Adam's steps, and what the run says of itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    training: Option<(u64, serde_json::Value)>,
}

fn dtype(storage: Storage) -> Dtype {
    match storage {
        Storage::F32 => Dtype::F32,
        Storage::I8(_) => Dtype::I8,
        Storage::I16(_) => Dtype::I16,
        Storage::I32(_) => Dtype::I32,
    }
}

fn body(bytes: &[u8]) -> &[u8] {
    let header = bytes.first_chunk().map_or(0, |length| u64::from_le_bytes(*length));
    &bytes[size_of::<u64>() + header as usize..]
}

fn write(
    network: &Network,
    views: &[(String, TensorView)],
    training: Option<(u64, serde_json::Value)>,
) -> Vec<u8> {
    let serialize = |metadata| {
        let views = views.iter().map(|(name, view)| (name, view));
        safetensors::serialize(views, metadata).expect("the tensors fit their shapes")
    };
    let crc32 = Some(crc32fast::hash(body(&serialize(None))));
    let metadata = Metadata { version: VERSION, game: network.game.into(), crc32, training };
    serialize(Some(HashMap::from([(KEY.into(), tetrarch_core::to_json(&metadata).to_string())])))
}

fn view<'a>(tensor: &Tensor, storage: Storage, bytes: &'a [u8]) -> TensorView<'a> {
    TensorView::new(dtype(storage), tensor.shape.into(), bytes).expect("it fits its shape")
}

fn open<'a>(network: &Network, bytes: &'a [u8]) -> Result<(SafeTensors<'a>, Option<Metadata>)> {
    let game = network.game;
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::input(format!("damaged {game} weights file: {cause}"))
    };
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| damaged(&error))?;
    let ours = header.metadata().as_ref().and_then(|keys| keys.get(KEY));
    let metadata: Option<Metadata> =
        ours.map(|it| serde_json::from_str(it)).transpose().map_err(|error| damaged(&error))?;
    if let Some(Metadata { version, game: found, crc32, .. }) = &metadata {
        if *version != VERSION {
            return Err(Error::input(format!(
                "weights file of version {version}, but this build reads versions 1 and {VERSION}"
            )));
        }
        if found != game {
            let found = quoted(found);
            return Err(Error::input(format!(
                "not a Tetrarch {game} weights file: it is for {found}"
            )));
        }
        if crc32.is_some_and(|crc32| crc32 != crc32fast::hash(body(bytes))) {
            return Err(damaged(
                &"its checksum does not match; if you changed it, save it without its metadata",
            ));
        }
    }
    Ok((SafeTensors::deserialize(bytes).map_err(|error| damaged(&error))?, metadata))
}

fn find<'a>(file: &SafeTensors<'a>, name: &str, tensor: &Tensor) -> Result<TensorView<'a>> {
    let shape = tensor.shape;
    let view = (file.tensor(name))
        .map_err(|_| Error::input(format!("it lacks the tensor {name}, of shape {shape:?}")))?;
    if view.shape() != shape {
        return Err(Error::input(format!(
            "{name} has shape {:?}, and not {shape:?}",
            view.shape()
        )));
    }
    Ok(view)
}

fn check_limit(tensor: &Tensor, numbers: &[f32]) -> Result<()> {
    let Tensor { name, limit, .. } = tensor;
    match numbers.iter().position(|number| !(-limit..=*limit).contains(number)) {
        Some(at) => Err(Error::input(format!(
            "{name} holds {} in row {}; its weights must lie between -{limit} and {limit}",
            numbers[at],
            at / tensor.width()
        ))),
        None => Ok(()),
    }
}

/// A network as players take it: each tensor in its own [`Storage`].
#[derive(PartialEq, Eq)]
pub struct NetworkFile<'a>(Vec<Cow<'a, [u8]>>);

impl<'a> NetworkFile<'a> {
    /// Reads a weights file or a checkpoint, of any version. Floats are quantised where need be.
    pub fn read(network: &'static Network, bytes: &'a [u8]) -> Result<Self> {
        if !is_safetensors(bytes) {
            let weights = version_1::migrate(network, bytes)?;
            let tensors = network.tensors.iter().enumerate();
            for (index, tensor) in tensors.filter(|(_, it)| it.storage == Storage::F32) {
                check_limit(tensor, weights.tensor(index))?;
            }
            return Ok(weights.quantised());
        }
        let (file, _) = open(network, bytes)?;
        let has_optional =
            network.tensors.iter().any(|it| it.is_optional && file.tensor(it.name).is_ok());
        let read = |tensor: &Tensor| {
            if tensor.is_optional && !has_optional {
                return Ok(tensor.storage.encode(&tensor.stand_in()).into());
            }
            let (view, own) = (find(&file, tensor.name, tensor)?, dtype(tensor.storage));
            if view.dtype() == Dtype::F32 {
                let numbers: Vec<f32> = bytemuck::pod_collect_to_vec(view.data());
                check_limit(tensor, &numbers)?;
                Ok(tensor.storage.encode(&numbers).into())
            } else if view.dtype() == own {
                Ok(view.data().into())
            } else {
                let (name, found) = (tensor.name, view.dtype());
                Err(Error::input(format!("{name} holds {found}; save it as F32")))
            }
        };
        network.tensors.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// Fills `target`, which is as large as the tensor with that index.
    pub fn copy_to<T: Pod>(&self, tensor: usize, target: &mut [T]) {
        bytemuck::cast_slice_mut(target).copy_from_slice(&self.0[tensor]);
    }

    /// The tensor with that index.
    pub fn to_vec<T: Pod>(&self, tensor: usize) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.0[tensor])
    }
}

impl Weights {
    fn quantised(&self) -> NetworkFile<'static> {
        let tensors = self.network.tensors.iter().enumerate();
        NetworkFile(tensors.map(|(at, it)| it.storage.encode(self.tensor(at)).into()).collect())
    }

    /// The weights that a player would take from that file.
    pub fn read(network: &'static Network, bytes: &[u8]) -> Result<Self> {
        let (file, mut weights) = (NetworkFile::read(network, bytes)?, Self::zeroed(network));
        for (index, tensor) in network.tensors.iter().enumerate() {
            tensor.storage.decode(&file.0[index], weights.tensor_mut(index));
        }
        Ok(weights)
    }

    /// The contents of a weights file.
    pub fn export(&self) -> Vec<u8> {
        let NetworkFile(stored) = self.quantised();
        let tensors = self.network.tensors.iter().zip(&stored);
        let views = tensors.map(|(it, bytes)| (it.name.to_owned(), view(it, it.storage, bytes)));
        write(self.network, &views.collect::<Vec<_>>(), None)
    }
}

/// A checkpoint: the weights as they are, the optimiser, and what the run says of itself.
pub(crate) fn write_checkpoint(weights: &Weights, adam: &Adam, run: serde_json::Value) -> Vec<u8> {
    let mut views = Vec::new();
    let sets = [weights, &adam.first_moments, &adam.second_moments];
    for (prefix, set) in PREFIXES.into_iter().zip(sets) {
        for (index, tensor) in weights.network.tensors.iter().enumerate() {
            let bytes = bytemuck::cast_slice(set.tensor(index));
            views.push((format!("{prefix}{}", tensor.name), view(tensor, Storage::F32, bytes)));
        }
    }
    write(weights.network, &views, Some((adam.steps, run)))
}

pub(crate) fn read_checkpoint(
    network: &'static Network,
    bytes: &[u8],
) -> Result<(Weights, Adam, serde_json::Value)> {
    let refusal = || Error::input("not a Tetrarch training checkpoint");
    if !is_safetensors(bytes) {
        return Err(refusal());
    }
    let (file, metadata) = open(network, bytes)?;
    let (steps, run) = metadata.and_then(|metadata| metadata.training).ok_or_else(refusal)?;
    let (mut weights, mut adam) = (Weights::zeroed(network), Adam { steps, ..Adam::new(network) });
    let sets = [&mut weights, &mut adam.first_moments, &mut adam.second_moments];
    for (prefix, set) in PREFIXES.into_iter().zip(sets) {
        for (index, tensor) in network.tensors.iter().enumerate() {
            let view = find(&file, &format!("{prefix}{}", tensor.name), tensor)?;
            if view.dtype() != Dtype::F32 {
                return Err(refusal());
            }
            Storage::F32.decode(view.data(), set.tensor_mut(index));
        }
    }
    Ok((weights, adam, run))
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Seed;

    use super::*;

    const ROWS: Tensor = Tensor::sparse("rows", &[2, 16], [-0.9, 0.9]);
    static NETWORK: Network = Network {
        game: "test",
        tensors: &[ROWS.limited(0.99).quantised(Storage::I8(128.0))],
        migrate: |_, _| {},
    };

    fn foreign(name: &str, dtype: Dtype, shape: &[usize], bytes: &[u8]) -> Result<Vec<i8>> {
        let view = TensorView::new(dtype, shape.into(), bytes).unwrap();
        let bytes = safetensors::serialize([(name, view)], None).unwrap();
        Ok(NetworkFile::read(&NETWORK, &bytes)?.to_vec(0))
    }

    #[test]
    fn floats_from_elsewhere_are_quantised_or_refused_with_the_cause() {
        let floats = |number: f32| Storage::F32.encode(&[number; 32]);
        assert_eq!(foreign("rows", Dtype::F32, &[2, 16], &floats(-0.5)), Ok(vec![-64; 32]));
        for (found, cause) in [
            (foreign("rows", Dtype::F32, &[2, 16], &floats(1.5)), "holds 1.5 in row 0"),
            (foreign("rows", Dtype::F32, &[2, 16], &floats(f32::NAN)), "holds NaN"),
            (foreign("rows", Dtype::F32, &[16, 2], &floats(0.0)), "shape [16, 2], and not [2, 16]"),
            (foreign("other", Dtype::F32, &[2, 16], &floats(0.0)), "lacks the tensor rows"),
            (foreign("rows", Dtype::F64, &[2, 16], &[0; 256]), "holds F64"),
        ] {
            assert!(found.as_ref().unwrap_err().to_string().contains(cause), "{found:?}");
        }
    }

    #[test]
    fn optional_tensors_are_all_there_or_all_stood_in_for() {
        const FIRST: Tensor = Tensor::dense("first", &[1], [0.5, 0.5]).optional();
        const SECOND: Tensor = Tensor::dense("second", &[1], [0.0, 0.0]).optional();
        static HALF: Network = Network { tensors: &[ROWS, FIRST], ..NETWORK };
        static WHOLE: Network = Network { tensors: &[ROWS, FIRST, SECOND], ..NETWORK };
        static OLDER: Network = Network { tensors: &[ROWS], ..NETWORK };
        let read = |saved| Weights::read(&WHOLE, &Weights::zeroed(saved).export());
        assert_eq!(read(&OLDER).unwrap().tensor(1), [0.5]);
        assert_eq!(read(&WHOLE).unwrap().tensor(1), [0.0]);
        assert!(read(&HALF).is_err_and(|it| it.to_string().contains("lacks the tensor second")));
    }

    #[test]
    fn no_damage_changes_the_weights_unnoticed() {
        let bytes = Weights::random(&NETWORK, &mut Seed(1).random()).export();
        let whole = NetworkFile::read(&NETWORK, &bytes).unwrap();
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            assert!(NetworkFile::read(&NETWORK, &changed).ok().is_none_or(|it| it == whole));
            assert!(NetworkFile::read(&NETWORK, &bytes[..index]).is_err());
        }
    }
}
