//! What passes between the page's workers. They run the same engine, so the bytes have no version,
//! and unlike a link they keep every field.

pub(crate) use borsh::{BorshDeserialize as Decode, BorshSerialize as Encode};
