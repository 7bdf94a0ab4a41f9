//! Each program in `messages/` is a mistake, and the snapshot beside it is what its author is told.
//!
//! To add a test, add a `.dice` file and accept its snapshot with `cargo insta review`.

use std::fs;

use oddsmith_dice::Unlimited;
use oddsmith_lang::{Method, Program};

#[test]
fn every_mistake_is_located_and_explained() {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path("messages");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();

    insta::glob!("messages/*.dice", |path| {
        let source = fs::read_to_string(path).unwrap();
        let messages = match Program::parse(&source) {
            Ok(program) => {
                let answer = program.odds(Method::Rounded, &Unlimited::default());
                answer.remarks.into_iter().chain(answer.failure).collect()
            }
            Err(mistake) => vec![mistake],
        };
        assert!(!messages.is_empty(), "{path:?} has no mistake");
        let name = path.file_name().unwrap().to_str().unwrap();
        let shown = Vec::from_iter(messages.iter().map(|it| it.render(&source, name))).join("\n");
        insta::assert_snapshot!("told", anstream::adapter::strip_str(&shown));
    });
}
