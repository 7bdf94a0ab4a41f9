//! Any text, as the formulas of each tabletop.

#![no_main]

use oddsmith_lang::{Notation, Program, Source};

libfuzzer_sys::fuzz_target!(|source: &str| {
    for notation in [Notation::Roll20, Notation::Foundry] {
        let parts = [(String::new(), source.to_owned())];
        let program = Program::read(&Source::new(&parts, &[], Some(notation)));
        // These are how our own parser complains, which it has no cause to of a translation.
        if let Err(mistake) = &program {
            let is_ours = |start| mistake.message().starts_with(start);
            let starts =
                ["expected a statement", "expected a number, dice", "these suffixes", "a variable"];
            assert!(!starts.into_iter().any(is_ours), "{mistake}");
        }
        oddsmith_fuzz::check(program, source);
    }
});
