//! Run-time choice of instruction set.
//!
//! A token such as `Avx2` can only be had on a CPU with those instructions. Code that is generic
//! over [`Cpu`] is compiled once for each token, so one portable binary holds every kernel.

#![allow(unsafe_code)]

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, quoted};

/// Proof that this CPU has some set of instructions.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `body` in a function that is compiled for those instructions.
    ///
    /// Only inlined code gains: mark the closure, and what it calls, `#[inline(always)]`.
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.call(
            #[inline(always)]
            |body, (), (), (), ()| body(),
            (body, (), (), (), ()),
        )
    }

    /// Like [`run`](Self::run), for the hottest functions: `arguments` travel in registers,
    /// whereas what a closure captures goes through memory.
    fn call<A, B, C, D, E, R>(
        self,
        body: impl FnOnce(A, B, C, D, E) -> R,
        arguments: (A, B, C, D, E),
    ) -> R;
}

/// Implements [`Cpu::call`] through a function that has the given attributes.
macro_rules! call_through {
    ($(#[$attribute:meta])*) => {
        #[inline(always)]
        fn call<A, B, C, D, E, R>(
            self,
            body: impl FnOnce(A, B, C, D, E) -> R,
            (a, b, c, d, e): (A, B, C, D, E),
        ) -> R {
            #[inline]
            $(#[$attribute])*
            unsafe fn inner<A, B, C, D, E, R>(
                body: impl FnOnce(A, B, C, D, E) -> R, a: A, b: B, c: C, d: D, e: E,
            ) -> R {
                body(a, b, c, d, e)
            }
            // SAFETY: a token is only made once the features in the attributes have been found.
            unsafe { inner(body, a, b, c, d, e) }
        }
    };
}

/// The instructions that every CPU of the target has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Portable;

impl Cpu for Portable {
    call_through!();
}

macro_rules! token {
    ($(#[$doc:meta])* $name:ident on $arch:literal by $detect:ident: $($feature:tt)*) => {
        $(#[$doc])*
        #[cfg(target_arch = $arch)]
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub struct $name(());

        #[cfg(target_arch = $arch)]
        impl $name {
            fn detect() -> Option<Self> {
                ($(std::arch::$detect!($feature))&&*).then_some(Self(()))
            }
        }

        #[cfg(target_arch = $arch)]
        impl Cpu for $name {
            call_through!($(#[target_feature(enable = $feature)])*);
        }
    };
}

token! {
    /// AVX2 with BMI2: Intel since Haswell, AMD since Zen.
    Avx2 on "x86_64" by is_x86_feature_detected: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt"
}

token! {
    /// AVX-512 as Intel has it since Ice Lake, and AMD since Zen 4.
    Avx512 on "x86_64" by is_x86_feature_detected: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt" "avx512f"
        "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2"
        "avx512vnni" "avx512vpopcntdq"
}

token! {
    /// The vectors of 64-bit ARM.
    Neon on "aarch64" by is_aarch64_feature_detected: "neon"
}

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    /// It has all that the other has.
    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        Avx2(())
    }
}

/// One of the instruction sets that this CPU has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InstructionSet {
    /// No special instructions.
    Portable(Portable),
    /// 256-bit vectors.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// 512-bit vectors.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// ARM's 128-bit vectors.
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl InstructionSet {
    /// Every set that this CPU has, fastest first.
    pub fn available() -> Vec<Self> {
        let mut sets = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            sets.extend(Avx512::detect().map(Self::Avx512));
            sets.extend(Avx2::detect().map(Self::Avx2));
        }
        #[cfg(target_arch = "aarch64")]
        sets.extend(Neon::detect().map(Self::Neon));
        sets.push(Self::Portable(Portable));
        sets
    }

    /// The fastest set that this CPU has.
    pub fn fastest() -> Self {
        Self::available()[0]
    }
}

/// Evaluates an expression with `$cpu` bound to the token inside an [`InstructionSet`].
#[macro_export]
macro_rules! with_cpu {
    ($set:expr, $cpu:ident => $body:expr) => {
        match $set {
            $crate::cpu::InstructionSet::Portable($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::InstructionSet::Avx2($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::InstructionSet::Avx512($cpu) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::InstructionSet::Neon($cpu) => $body,
        }
    };
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        })
    }
}

impl FromStr for InstructionSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase().replace('-', "");
        if name == "auto" || name.is_empty() {
            return Ok(Self::fastest());
        }
        let available = Self::available();
        available.iter().copied().find(|set| set.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = available.iter().map(Self::to_string).collect();
            let text = quoted(text);
            let names = names.join(", ");
            Error::input(format!("this CPU has no kernel {text}; choose auto, {names}"))
        })
    }
}

/// Calls a function or method of five arguments through [`Cpu::call`].
#[macro_export]
macro_rules! call_on {
    ($cpu:expr, $function:expr, $arguments:expr) => {
        $crate::cpu::Cpu::call(
            $cpu,
            #[inline(always)]
            |a, b, c, d, e| $function(a, b, c, d, e),
            $arguments,
        )
    };
}

/// Starts to load `value` into the cache. It changes nothing that a program can see.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and writes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
