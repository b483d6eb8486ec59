//! One appearance of a name, and what it means there.

/// The part of a name that the compiler keeps.
pub(crate) fn compiled(name: &[u8]) -> &[u8] {
    &name[..name.len().min(8)]
}

/// The part of an external or file-static name that is left once it has gained its `_`.
pub(crate) fn linked(name: &[u8]) -> &[u8] {
    &name[..name.len().min(7)]
}

/// One appearance of a name, other than a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occurrence<'t> {
    pub name: &'t [u8],
    /// Where it starts in the text.
    pub offset: usize,
    pub entity: Entity,
    pub role: Role,
    /// The index of the declaration that the compiler takes it for, if that is spelled otherwise.
    pub mistaken_for: Option<usize>,
}

/// What a name stands for, as its full spelling tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    /// A function or variable that other files can name.
    External,
    /// A function or variable that is static to the file.
    FileStatic,
    /// A parameter, or a variable of a block.
    Local,
    Typedef,
    EnumConstant,
    Member,
    Tag,
    Label,
    /// Nothing by that spelling is in scope.
    Undeclared,
}

/// What an occurrence does with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It says that the thing is defined elsewhere, which leaves no trace in the object.
    Declaration,
    /// It makes the thing. An external without an initialiser counts.
    Definition,
    Use,
    /// It uses an external that nothing has declared.
    ImplicitUse,
}

impl Entity {
    /// Whether the assembler sees the name.
    pub fn has_symbol(self) -> bool {
        matches!(self, Self::External | Self::FileStatic)
    }
}
