//! The folds and patterns of the linalg ops, and those of tensor ops that look at one.

pub(super) mod copies;
pub(super) mod fills;
pub(super) mod packs;
pub(super) mod shapes;

use tessir_engine::Attachment;

pub(super) const ATTACHMENTS: &[Attachment] = &[
    pattern!("tensor.collapse_shape", fills::reshape_fill),
    pattern!("tensor.concat", fills::concat_fills),
    pattern!("tensor.expand_shape", fills::reshape_fill),
    pattern!("tensor.extract", fills::extract_filled),
    pattern!("tensor.insert_slice", fills::insert_padded),
    pattern!("tensor.pad", fills::pad_fill),
];
