//! Keeping a stranger's label from being anything but text.

use std::borrow::Cow;

/// Whether a character would steer a terminal, reorder its neighbours or break an XML parser.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// The label on one line, with `�` for each control code.
pub(crate) fn printable(label: &str) -> Cow<'_, str> {
    if !label.contains(is_unprintable) {
        return label.into();
    }
    let stand_in = |character: char| match character {
        _ if !is_unprintable(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    label.chars().map(stand_in).collect()
}
