//! Readable spellings for a name whose start is too much like another's.

use super::sites::LINKED;

/// A shortened start keeps at least so many bytes, and loses at most so many, to stay recognisable.
const FEWEST_KEPT: usize = 4;
const MOST_LOST: usize = 3;

/// The spellings to try for `name`, the best first, without end.
///
/// They shorten the start that it shares with `rival`, or move that to the end, or drop vowels. The
/// last resort is a number in front, from `first_number` on.
pub(super) fn spellings(
    name: &[u8],
    rival: &[u8],
    first_number: usize,
) -> impl Iterator<Item = Vec<u8>> {
    let pairs = name.iter().zip(rival);
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let starts_a_word = |&at: &usize| {
        name[at] == b'_' || name[at].is_ascii_uppercase() && name[at - 1].is_ascii_lowercase()
    };
    let word = (2..name.len().min(shared + 1)).rfind(starts_a_word);
    let (head, tail) = name.split_at(word.unwrap_or(shared));

    let room = LINKED - 1 - usize::from(tail.starts_with(b"_"));
    let lengths = FEWEST_KEPT.max(head.len().saturating_sub(MOST_LOST))..=head.len().min(room);
    let shortened = lengths
        .rev()
        .filter(move |&length| !tail.is_empty() && head[length - 1] != b'_')
        .map(move |length| [&head[..length], tail].concat());
    let turned = tail
        .strip_prefix(b"_")
        .filter(|rest| rest.first().is_some_and(u8::is_ascii_alphabetic))
        .map(|rest| [rest, b"_", head].concat());
    let without_vowels = std::iter::successors(Some(name.to_vec()), |longer| {
        let is_vowel = |&at: &usize| b"aeiou".contains(&longer[at].to_ascii_lowercase());
        let vowel = (1..longer.len().min(LINKED)).rfind(is_vowel)?;
        Some([&longer[..vowel], &longer[vowel + 1..]].concat())
    });
    let numbered = (first_number..)
        .map(move |number| [&name[..1], format!("{number}_").as_bytes(), name].concat());
    shortened
        .chain(turned)
        .chain(without_vowels.skip(1))
        .chain(numbered)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_difference_moves_forward() {
        for (name, rival, best) in [
            ("counter_writes", "counter_reads", "count_writes"),
            ("abcdefg2", "abcdefg1", "abcdef2"),
            ("tcp_output", "tcp_outflags", "output_tcp"),
            ("MAX_LINE_COUNT", "MAX_LINE_LENGTH", "MAX_L_COUNT"),
            ("connected", "connected_to", "conncted"),
            ("________1", "________2", "_2_________1"),
        ] {
            let found = super::spellings(name.as_bytes(), rival.as_bytes(), 2).next();
            assert_eq!(found.unwrap(), best.as_bytes(), "{name}");
        }
    }
}
