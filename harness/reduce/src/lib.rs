//! Delta debugging.
