//! Judging rolls, one to each byte of a vector, without a branch.
//!
//! Faces are taken in bands of eight, a bit for each. A die is a byte with its face's bit set, so
//! bitwise logic over the dice counts all eight faces of every roll at once.

use super::rules::{Outcome, Rules};
use super::vector::Vector;

/// The largest set that is told from larger ones, and the fewest dice that a roll is padded to.
pub(super) const LARGEST_SET: usize = 5;

/// Eight consecutive faces.
#[derive(Clone, Copy)]
pub(super) struct Band<V> {
    first_face: V,
    /// A bit for each face that is under the top two.
    low_faces: V,
}

impl<V: Vector> Band<V> {
    #[inline(always)]
    pub(super) fn all(rules: Rules) -> Vec<Self> {
        let mut bands = Vec::new();
        for first in (0..rules.sides()).step_by(8) {
            let low_faces =
                (0..8).filter(|bit| rules.is_low(first + bit)).map(|bit| 1 << bit).sum();
            let (first_face, low_faces) = (V::splat_byte(first), V::splat_byte(low_faces));
            bands.push(Self { first_face, low_faces });
        }
        bands
    }
}

/// A die to pad a roll with: its face is just past the last band.
#[inline(always)]
pub(super) fn blank<V: Vector>(bands: &[Band<V>]) -> V {
    V::splat_byte(8 * bands.len() as u8)
}

/// For each outcome in order, a mask of the rolls that do *not* fit it, which is the cheaper test.
#[inline(always)]
pub(super) fn misses<V: Vector>(dice: &[V], bands: &[Band<V>]) -> [V; Outcome::ALL.len()] {
    let mut below = match bands {
        [_only] => Counts::of(dice, None),
        _ => Counts::of(dice, Some(V::splat(0))),
    };
    let mut found = Found::in_band(&below, bands[0]);
    for &band in &bands[1..] {
        let counts = Counts::of(dice, Some(band.first_face));
        found.include(Found::in_band(&counts, band));
        // A straight across two bands lies within the four faces on either side of their border.
        let lower_half = below.shown().shift_words_right(4) & V::splat_byte(0x0f);
        let upper_half = counts.shown().shift_words_left(4) & V::splat_byte(0xf0);
        let [small, large] = straights(lower_half | upper_half);
        found.small_straight = found.small_straight | small;
        found.large_straight = found.large_straight | large;
        below = counts;
    }
    [
        found.low_face.zero_bytes() ^ V::splat(u64::MAX),
        found.three.zero_bytes(),
        found.large_straight.zero_bytes(),
        found.small_straight.zero_bytes(),
        found.three.zero_bytes() | found.two.zero_bytes(),
        found.four.zero_bytes(),
        found.five_or_more.zero_bytes(),
    ]
}

/// Entry `n` has a bit for each face of a band that shows on more than `n` dice.
struct Counts<V>([V; LARGEST_SET]);

impl<V: Vector> Counts<V> {
    /// Counts the band that starts at `first_face`, which a lone band doesn't need.
    #[inline(always)]
    fn of(dice: &[V], first_face: Option<V>) -> Self {
        let mut faces = [V::splat(0); LARGEST_SET];
        for (face, &die) in faces.iter_mut().zip(&dice[..LARGEST_SET]) {
            *face = face_bit(die, first_face);
        }
        // Two full adders count five dice in fewer steps than adding them one by one.
        let (odd, pair) = full_adder(faces[0], faces[1], faces[2]);
        let (odd, other_pair) = full_adder(odd, faces[3], faces[4]);
        let (two, four) = (pair | other_pair, pair & other_pair);
        let mut counts = Self([odd | two, two, (odd & two) | four, four, odd & four]);
        for &die in &dice[LARGEST_SET..] {
            counts.add(face_bit(die, first_face));
        }
        counts
    }

    #[inline(always)]
    fn add(&mut self, face: V) {
        for n in (1..LARGEST_SET).rev() {
            self.0[n] = self.0[n] | (self.0[n - 1] & face);
        }
        self.0[0] = self.0[0] | face;
    }

    #[inline(always)]
    fn shown(&self) -> V {
        self.0[0]
    }

    #[inline(always)]
    fn exactly(&self, size: usize) -> V {
        self.0[size - 1].and_not(self.0[size])
    }
}

/// The bit of a die's face in the band from `first_face`, or none if the face is in another band.
#[inline(always)]
fn face_bit<V: Vector>(die: V, first_face: Option<V>) -> V {
    match first_face {
        Some(first_face) => (die ^ first_face).cap_bytes_at_eight().one_hot_bytes(),
        None => die.one_hot_bytes(),
    }
}

/// The sum and the carry of three bits.
#[inline(always)]
fn full_adder<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

/// Each field is non-zero in the rolls that have such a thing.
struct Found<V> {
    low_face: V,
    two: V,
    three: V,
    four: V,
    five_or_more: V,
    small_straight: V,
    large_straight: V,
}

impl<V: Vector> Found<V> {
    #[inline(always)]
    fn in_band(counts: &Counts<V>, band: Band<V>) -> Self {
        let [small_straight, large_straight] = straights(counts.shown());
        Self {
            low_face: counts.shown() & band.low_faces,
            two: counts.exactly(2),
            three: counts.exactly(3),
            four: counts.exactly(4),
            five_or_more: counts.0[4],
            small_straight,
            large_straight,
        }
    }

    #[inline(always)]
    fn include(&mut self, other: Self) {
        self.low_face = self.low_face | other.low_face;
        self.two = self.two | other.two;
        self.three = self.three | other.three;
        self.four = self.four | other.four;
        self.five_or_more = self.five_or_more | other.five_or_more;
        self.small_straight = self.small_straight | other.small_straight;
        self.large_straight = self.large_straight | other.large_straight;
    }
}

/// The faces that end a run of four, and of five. The masks drop what shifted in from other rolls.
#[inline(always)]
fn straights<V: Vector>(shown: V) -> [V; 2] {
    let two = shown & shown.shift_words_left(1);
    let four = two & two.shift_words_left(2);
    let five = four & four.shift_words_left(1);
    [four & V::splat_byte(0xf8), five & V::splat_byte(0xf0)]
}
