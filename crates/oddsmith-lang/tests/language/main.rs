//! The language from outside: programs in, odds and messages out.

mod brute_force;
mod builtins;
mod examples;
mod expect;
mod functions;
mod layers;
mod limits;
mod messages;
mod notation;
mod operators;
mod plans;
mod properties;
mod rolling;
mod statements;
mod tokens;
