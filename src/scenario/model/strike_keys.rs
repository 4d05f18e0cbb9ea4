//! The macro that declares each key of a strike once, for all three structs that have it.
//!
//! `#[serde(flatten)]` would be simpler, but it cannot reject unknown keys, and its errors lose
//! their position in the file.

/// What code that walks a scenario as JSON needs to know about one key of a strike.
pub struct StrikeKey {
    pub name: &'static str,
    pub default: Option<i64>,
    /// Whether `weigh` tries raising it.
    pub is_tunable: bool,
    pub is_percent: bool,
}

/// Takes a table of keys and the three structs, and puts the keys where a struct has `..keys`.
///
/// In a row, `= 2 if other` is a default that applies only when the key `other` is given.
/// `also in CombatantDef` makes it a key of the basic attack, optionally with its own description.
macro_rules! with_strike_keys {
    (
        keys {$(
            $(#[doc = $doc:tt])*
            $name:literal => $field:ident: $type:ty $(= $default:literal $(if $other:ident)?)?,
            tunable: $is_tunable:literal, percent: $is_percent:literal
            $(, also in $basic:ident $($basic_doc:literal)?)?;
        )*}

        $(#[$def_meta:meta])*
        pub struct CombatantDef { { $($def_head:tt)* } ..keys { $($def_tail:tt)* } }

        $(#[$action_meta:meta])*
        pub struct Action { { $($action_head:tt)* } ..keys { $($action_tail:tt)* } }

        $(#[$strike_meta:meta])*
        pub struct Strike { { $($strike_head:tt)* } ..keys }
    ) => {
        optional_tables! {
            $(#[$def_meta])*
            pub struct CombatantDef {
                $($def_head)*
                $($($(#[doc = $basic_doc])? #[serde(rename = $name)] pub $field: $type,)?)*
                $($def_tail)*
            }

            $(#[$action_meta])*
            pub struct Action {
                $($action_head)*
                $($(#[doc = $doc])* #[serde(rename = $name)] pub $field: $type,)*
                $($action_tail)*
            }

            $(#[$strike_meta])*
            pub struct Strike {
                $($strike_head)*
                $(#[serde(rename = $name)] pub $field: $type,)*
            }
        }

        impl CombatantDef {
            /// The strike of its basic attack, without tags.
            pub fn basic_strike(&self) -> Strike {
                let mut strike = Strike::default();
                $($(let $basic { $field, .. } = self; strike.$field = $field.clone();)?)*
                strike
            }

            pub fn set_basic_strike(&mut self, strike: Strike) {
                $($(let $basic { $field, .. } = self; *$field = strike.$field;)?)*
            }
        }

        impl Action {
            /// The strike that the action's own keys describe, without name and tags.
            pub fn own_strike(&self) -> Strike {
                Strike { $($field: self.$field.clone(),)* ..Strike::default() }
            }

            pub fn set_own_strike(&mut self, strike: Strike) {
                $(self.$field = strike.$field;)*
            }
        }

        impl Strike {
            const KEYS: &[StrikeKey] = &[$(StrikeKey {
                name: $name,
                default: [$(Some($default),)? None][0],
                is_tunable: $is_tunable,
                is_percent: $is_percent,
            }),*];

            pub fn key(name: &str) -> Option<&'static StrikeKey> {
                Self::KEYS.iter().find(|key| key.name == name)
            }

            /// Fills in the defaults of the table, but not those inside saves, effects and riders.
            pub fn fill_key_defaults(&mut self) {
                $($($(if self.$other.is_some())? {
                    self.$field.get_or_insert_with(|| Amount::from(&$default));
                })?)*
            }
        }
    };
}
pub(super) use with_strike_keys;
