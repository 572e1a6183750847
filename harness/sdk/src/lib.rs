//! Write an xadmin strategy in Rust.

pub mod abi;
