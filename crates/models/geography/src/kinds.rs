//! The words in the column `kind` of each table.

macro_rules! kinds {
    ($(#[$meta:meta])* $enum:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $enum {$(
            #[doc = concat!("`", $word, "`")]
            $variant,
        )+}

        impl $enum {
            /// In order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// As a table has it.
            pub fn word(self) -> &'static str {
                match self {$(Self::$variant => $word,)+}
            }

            /// The inverse of [`Self::word`].
            pub fn of(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|kind| kind.word() == word)
            }
        }
    };
}

kinds! {
    /// Of a row of `features`.
    FeatureKind {
        Continent = "continent", Island = "island", Ocean = "ocean", Sea = "sea", Bay = "bay",
        Strait = "strait", Range = "range", Plateau = "plateau", Peak = "peak", Pass = "pass",
        Desert = "desert", Forest = "forest", Lake = "lake", River = "river",
        Hill = "hill", Stream = "stream",
    }
}

kinds! {
    /// Of a row of `places`.
    PlaceKind { City = "city", Town = "town", Village = "village", Hamlet = "hamlet" }
}

kinds! {
    /// Of a row of `roads`.
    RoadKind { Highway = "highway", Road = "road", Track = "track", SeaLane = "sea lane" }
}

impl PlaceKind {
    /// That of a place of so many people, on the hexes. Only the countryside has hamlets.
    pub fn with(population: u32) -> Self {
        match population {
            40_000.. => Self::City,
            4_000.. => Self::Town,
            _ => Self::Village,
        }
    }
}
