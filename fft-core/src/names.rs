//! Gives an enum its strings, so that every enum prints and parses by the same rules.

use crate::{Error, Result};

/// Defines an enum with `ALL`, `as_str`, `Display` and `FromStr`.
///
/// Each variant lists the string that it prints as, then any others that parse to it.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident as $field:literal {
            $($(#[$variant_attribute:meta])* $variant:ident = $code:literal $(| $alias:literal)*,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_attribute])* #[doc = concat!("\n\nPrints as `", $code, "`.")] $variant,)+
        }

        impl $name {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The string that this value prints as.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)+
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::parse_name($field, text, &[$((Self::$variant, &[$code $(, $alias)*])),+])
            }
        }
    };
}

/// Finds the value that `text` names, ignoring case and surrounding space.
pub fn parse_name<T: Copy>(field: &'static str, text: &str, table: &[(T, &[&str])]) -> Result<T> {
    let text = text.trim();
    let found = table.iter().find(|(_, names)| names.iter().any(|n| n.eq_ignore_ascii_case(text)));
    found.map(|&(value, _)| value).ok_or_else(|| {
        let allowed: Vec<String> = table.iter().map(|(_, names)| names.join(" or ")).collect();
        Error::invalid(field, text, format!("must be one of: {}", allowed.join(", ")))
    })
}
