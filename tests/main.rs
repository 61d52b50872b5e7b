//! End-to-end tests. They are one program, so that they are linked once.

#![cfg(test)]

mod architecture;
mod caching;
mod commands;
mod every_stage;
mod exports;
mod mistakes;
mod reference;
mod resilience;
mod rivers;
mod sandbox;
mod tectonics;
mod worlds;
