//! What was written against a release, or stored with one, works in every later release.
//!
//! A later release may add fields, flags, keys, columns and steps, and grow other terrain from a
//! seed. So these tests ask for at least what `fixtures/release-1` has, and compare values only for
//! saved worlds. They see what a user sees: the binary and the public API.

mod commands;
mod export_options;
mod gis_files;
mod keys;
mod pipelines;
mod reports;
mod routes;
mod rust_api;
mod saved_worlds;
mod tables;

// What the tests above are made with.
mod compare;
mod release;
