//! What to print, and how.

/// What to print, and how. Each field is one of mlir-opt's `--mlir-*` flags.
#[derive(Clone, PartialEq, Debug)]
pub struct PrintOptions {
    /// Print every op in the generic form.
    pub generic: bool,
    /// Print locations.
    pub debug_info: bool,
    /// Print locations for people to read. The result cannot be parsed.
    pub pretty_debug_info: bool,
    /// Print everything in place, without aliases but for locations of over 1,024 parts.
    pub local_scope: bool,
    /// Print `{...}` for each region.
    pub skip_regions: bool,
    /// Give no two values the same name, even in different regions.
    pub unique_ssa_ids: bool,
    /// Print each value's users in a comment.
    pub value_users: bool,
    /// Name values after their name locations.
    pub name_locations_as_prefixes: bool,
    /// Skip the check that the IR is valid. Invalid IR is otherwise printed in the generic form,
    /// because an op's own syntax may rely on its invariants.
    pub assume_verified: bool,
    /// Leave out the data of elements attributes with more elements than this.
    pub elide_elements_above: Option<u64>,
    /// Leave out resources whose text is longer than this.
    pub elide_resources_above: Option<u64>,
    /// Print dense attributes with more elements than this in hexadecimal. 100 by default.
    pub hex_elements_above: Option<u64>,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self {
            generic: false,
            debug_info: false,
            pretty_debug_info: false,
            local_scope: false,
            skip_regions: false,
            unique_ssa_ids: false,
            value_users: false,
            name_locations_as_prefixes: false,
            assume_verified: false,
            elide_elements_above: None,
            elide_resources_above: None,
            hex_elements_above: Some(100),
        }
    }
}
