//! Paper tapes for the absolute loader.

const BLOCK: usize = 512;

/// A tape that loads `memory` at `origin`, and starts there.
pub(crate) fn tape(memory: &[u8], origin: u16) -> Vec<u8> {
    let addresses = (origin..=u16::MAX).step_by(BLOCK);
    let blocks = addresses.zip(memory.chunks(BLOCK));
    // A block with no data gives the address to start at.
    let blocks = blocks.chain([(origin, &[][..])]);
    blocks
        .flat_map(|(address, data)| block(address, data))
        .collect()
}

fn block(address: u16, data: &[u8]) -> Vec<u8> {
    let header = [1, 6 + data.len() as u16, address].map(u16::to_le_bytes);
    let mut block = [header.as_flattened(), data].concat();
    block.push(
        block
            .iter()
            .fold(0, |sum: u8, &byte| sum.wrapping_sub(byte)),
    );
    block
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_carry_their_address_and_sum_to_zero() {
        assert_eq!(
            tape(&[0xa0, 0], 0o1000),
            [1, 0, 8, 0, 0, 2, 0xa0, 0, 0x55, 1, 0, 6, 0, 0, 2, 0xf7]
        );
        let long = tape(&[0; BLOCK + 2], 0o176000);
        assert_eq!(long[BLOCK + 7..][..6], [1, 0, 8, 0, 0, 0xfe]);
    }
}
