//! End-to-end tests. They are one program, so that they are linked once.

#![cfg(test)]

mod alone;
mod architecture;
mod atlas;
mod caching;
mod climate;
mod commands;
mod diff;
mod every_stage;
mod exports;
mod extends;
mod fingerprints;
mod game_engines;
mod ground;
mod history;
mod imports;
mod imports_between_files;
mod mistakes;
mod open_model;
mod planets;
mod promises;
mod raster;
mod reference;
mod regions;
mod resilience;
mod rivers;
mod round_trip;
mod sandbox;
mod saved_file;
mod saved_worlds;
mod sediment_and_ice;
mod serve;
mod sketches;
mod stroke_files;
mod strokes;
mod sweep;
mod tectonics;
mod users_files;
mod viewer_client;
mod warnings;
mod watch;
mod water_balance;
mod windows;
mod worlds;
