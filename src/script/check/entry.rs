//! [`Entry`]: a name as an editor offers and explains it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Variable,
    Constant,
    Property,
    Module,
    Function,
    Keyword,
    Pattern,
}

/// Something that can be named.
pub(crate) struct Entry {
    pub name: String,
    pub role: Role,
    /// The ways to call it.
    pub forms: Vec<String>,
    /// What it does, in Markdown.
    pub about: String,
    /// That with its forms and an example.
    pub help: String,
}

pub(super) fn code_block(code: &str) -> String {
    format!("```rhai\n{code}\n```")
}
