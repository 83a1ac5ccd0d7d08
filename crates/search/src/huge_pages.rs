//! Memory for large tables that are read at random.

use memmap2::MmapMut;

/// Zeroed memory that the system supplies as it is first used, and in huge pages where it can.
/// In small pages, nearly every look-up in a large table would miss the TLB.
pub(crate) fn map_huge(bytes: usize) -> std::io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Only a hint: small pages work too.
    #[cfg(target_os = "linux")]
    map.advise(memmap2::Advice::HugePage).ok();
    Ok(map)
}
