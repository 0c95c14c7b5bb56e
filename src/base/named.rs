//! Enums whose variants have names in flags, files and messages.

/// Declares an enum with each variant's name beside it, as in `Up = "up",`.
macro_rules! named {
    ($(#[$all:meta])* pub enum $kind:ident { $($(#[$one:meta])* $it:ident = $name:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$all])*
        pub enum $kind { $($(#[$one])* $it,)+ }

        #[allow(dead_code, reason = "few enums need all of these")]
        impl $kind {
            pub const ALL: [Self; Self::NAMES.len()] = [$(Self::$it),+];
            pub const NAMES: [&'static str; [$($name),+].len()] = [$($name),+];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|it| it.name() == name)
            }
        }
    };
}
