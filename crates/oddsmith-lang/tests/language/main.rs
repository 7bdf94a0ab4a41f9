//! The language from outside: programs in, odds and messages out.

mod advice;
mod arithmetic;
mod brute_force;
mod builtins;
mod cards;
mod choices;
mod cut;
mod examples;
mod expect;
mod functions;
mod limits;
mod loops;
mod messages;
mod misreadings;
mod notation;
mod operators;
mod outcomes;
mod parameters;
mod plans;
mod properties;
mod rolling;
mod runs;
mod scaling;
mod statements;
mod tabletops;
mod tokens;
