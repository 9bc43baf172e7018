//! [`Label`]: what a rule is called and how it looks, none of which changes what it does.

use super::block::BlockRule;

#[derive(Clone, Default)]
pub(crate) struct Label {
    /// How it is spelt, if not by its kind's own notation.
    pub name: Option<String>,
    /// By state. Either list may be short.
    pub colours: Vec<Option<[u8; 3]>>,
    pub state_names: Vec<Option<String>>,
    /// Under History and Super, the rule that the odd states follow. Only they count as alive.
    pub annotates: Option<BlockRule>,
}
