//! Reading a program's file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use oddsmith_lang::MOST_SOURCE_BYTES;
use same_file::Handle;

use crate::failure::Failure;

/// Enough of a file to hold the longest program in any encoding, and to show that one is longer.
const MOST_FILE_BYTES: u64 = 2 * MOST_SOURCE_BYTES as u64 + 4;

/// A file that has been read, or standard input.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) text: String,
    handle: Handle,
}

impl Input {
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let (name, handle) = match path == "-" {
            true => ("standard input".to_owned(), Handle::stdin()),
            false => (path.display().to_string(), File::open(path).and_then(Handle::from_file)),
        };
        let unreadable =
            |why: io::Error| Failure::File(why.kind(), format!("can't read {name}: {why}"));
        let (mut bytes, handle) = (Vec::new(), handle.map_err(unreadable)?);
        handle.as_file().take(MOST_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;

        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        let (text, _, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
        // One that is too long may have been cut in the middle of a character.
        if (is_malformed || text.contains('\0')) && text.len() <= MOST_SOURCE_BYTES {
            return Err(unreadable(io::Error::other(
                "it isn't text in a known encoding; save it as plain text, in UTF-8",
            )));
        }
        Ok(Self { text: text.into_owned(), name, handle })
    }

    /// Whether this `path` leads to it, by whatever name or link.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        path.is_file() && Handle::from_path(path).is_ok_and(|it| it == self.handle)
    }
}
