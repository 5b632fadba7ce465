//! Loops that are certain to be unrolled.
//!
//! Arrays of vectors only stay in registers if every index is known, and the optimiser's own
//! unrolling gives up on bodies as large as a butterfly's.

/// Repeats `$body` with the constant `$index` counting up to `$count`, a constant of at most 8.
#[macro_export]
macro_rules! unroll {
    ($index:ident in 0..$count:expr => $body:block) => {
        $crate::repeat!($index, $count, $body, 0 1 2 3 4 5 6 7)
    };
}

/// The same, up to 32. The compiler checks every copy, used or not, so nesting these is slow to build.
macro_rules! unroll_legs {
    ($index:ident in 0..$count:expr => $body:block) => {
        $crate::repeat!($index, $count, $body,
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
}

#[cfg(not(unoptimised))]
#[doc(hidden)]
#[macro_export]
macro_rules! repeat {
    ($index:ident, $count:expr, $body:block, $($value:literal)+) => {{
        const { assert!([$($value),+].len().checked_sub($count).is_some()) };
        $(if const { $value < $count } {
            let $index = std::convert::identity::<usize>($value);
            $body
        })+
    }};
}

/// Nothing would stay in a register anyway, and a loop builds far faster.
#[cfg(unoptimised)]
#[doc(hidden)]
#[macro_export]
macro_rules! repeat {
    ($index:ident, $count:expr, $body:block, $($value:literal)+) => {{
        let mut $index = 0;
        while $index < $count {
            $body
            $index += 1;
        }
    }};
}

/// The routine of a kernel that keeps its sums in so many registers, if that is few enough.
macro_rules! with_vectors {
    ($vectors:expr, $kernel:ident) => {
        with_vectors!($vectors, $kernel, 1 2 3 4 5 6 7 8)
    };
    ($vectors:expr, $kernel:ident, $($count:literal)+) => {
        match $vectors {
            $($count => Some(V::enter::<$kernel<$count>>),)+
            _ => None,
        }
    };
}
