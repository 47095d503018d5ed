//! The product, as a user calls it.

#[cfg(feature = "window")]
mod window;
