//! Memory for large tables that are read at random.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory that the system supplies as it is first used, and in huge pages where it can.
/// In small pages, nearly every look-up in a large table would miss the TLB.
pub(crate) fn map_huge(bytes: usize) -> std::io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Only a hint: small pages work too.
    #[cfg(target_os = "linux")]
    map.advise(memmap2::Advice::HugePage).ok();
    Ok(map)
}

/// Like a `Box`, in huge pages where the system has them.
pub struct HugeBox<T>(MmapMut, PhantomData<T>);

impl<T: Pod> HugeBox<T> {
    /// A value whose bytes are all zero. Like `Box::new`, it aborts if memory has run out.
    pub fn zeroed() -> Self {
        let map = map_huge(size_of::<T>().next_multiple_of(HUGE_PAGE))
            .unwrap_or_else(|_| std::alloc::handle_alloc_error(std::alloc::Layout::new::<T>()));
        Self(map, PhantomData)
    }
}

impl<T: Pod> Deref for HugeBox<T> {
    type Target = T;

    fn deref(&self) -> &T {
        bytemuck::from_bytes(&self.0[..size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for HugeBox<T> {
    fn deref_mut(&mut self) -> &mut T {
        bytemuck::from_bytes_mut(&mut self.0[..size_of::<T>()])
    }
}
