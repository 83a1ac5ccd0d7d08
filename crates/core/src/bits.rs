//! Sets of squares of an 8x8 board, a row to each byte.

/// The same squares with rows and columns exchanged.
#[inline]
pub fn transposed(mut squares: u64) -> u64 {
    for (mask, shift) in
        [(0x0f0f_0f0f_0000_0000, 28), (0x3333_0000_3333_0000, 14), (0x5500_5500_5500_5500, 7)]
    {
        let swapped = mask & (squares ^ squares << shift);
        squares ^= swapped ^ swapped >> shift;
    }
    squares
}
