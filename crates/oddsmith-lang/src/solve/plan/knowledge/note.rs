//! What a state remembers of the dice revealed so far.

use super::fold::Partial;
use crate::solve::plan::symbols::QueryId;

/// A state lists its faces, then its queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Note {
    /// The face of each wanted rank from this one up to the next note's.
    Face { rank: u32, face: i64 },
    /// A query that has begun to build up.
    Query(QueryId, Partial),
}

/// The face of a revealed rank, if that is remembered.
pub(super) fn face(notes: &[Note], wanted: u32) -> Option<i64> {
    notes.iter().rev().find_map(|note| match *note {
        Note::Face { rank, face } if rank <= wanted => Some(face),
        _ => None,
    })
}

/// Starts each note of a face at the first of the `wanted` ranks that it covers, or drops it if
/// there is none. A `spent` rank is wanted no longer.
#[inline]
pub(super) fn trim_faces(faces: &mut Vec<Note>, wanted: &[u32], spent: Option<u32>, revealed: u32) {
    let mut end = revealed;
    for at in (0..faces.len()).rev() {
        let Note::Face { rank: start, face } = faces[at] else { continue };
        let later = &wanted[wanted.partition_point(|rank| *rank < start)..];
        match later.iter().find(|rank| Some(**rank) != spent) {
            Some(&rank) if rank < end => faces[at] = Note::Face { rank, face },
            _ => _ = faces.remove(at),
        }
        end = start;
    }
}
