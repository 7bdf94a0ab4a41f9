//! Numbers as they appear in the games' sentences.

use oddsmith_dice::text::grouped;

/// `1 guess` or `2 guesses`.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}
