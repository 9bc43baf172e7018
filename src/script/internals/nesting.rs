//! How Rhai's values nest in memory, which bounds the stack that freeing them takes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::{Array, Dynamic, FnPtr, Identifier, Map};

use crate::memory::stack;

/// The size of each heap block that values nest through, and the stack that freeing it takes.
pub(in crate::script) fn nesting_blocks() -> [(usize, usize); 5] {
    /// Two counts, and the value.
    type CapturedVariable = ([usize; 2], RefCell<Dynamic>);
    /// A parent and a length, and eleven entries.
    type MapNode = ([usize; 2], [(Identifier, Dynamic); 11]);

    let curry = |value| {
        let mut function = FnPtr::new("f").expect("the name is valid");
        function.add_curry(value);
        Dynamic::from(function)
    };
    let array = frame(|value| vec![value].into());
    let map = frame(|value| Map::from([("a".into(), value)]).into());
    let (curried, captured) = (frame(curry), frame(|value| curry(value.into_shared())));
    [
        (size_of::<Array>(), array),
        (size_of::<Map>(), array),
        (size_of::<MapNode>(), map.saturating_sub(array)),
        (size_of::<FnPtr>(), curried),
        // It is always inside a function pointer.
        (size_of::<CapturedVariable>(), captured.saturating_sub(curried)),
    ]
}

/// How much deeper the stack goes for each `wrap` around a value that is freed. It depends on the compiler.
fn frame(wrap: impl Fn(Dynamic) -> Dynamic) -> usize {
    #[derive(Clone)]
    struct Probe(Rc<Cell<usize>>);
    impl Drop for Probe {
        fn drop(&mut self) {
            self.0.set(stack::address());
        }
    }
    const LEVELS: usize = 8;
    let [shallow, deep] = std::hint::black_box([LEVELS, 2 * LEVELS]).map(|levels| {
        let reached = Rc::new(Cell::new(0));
        let probe = Dynamic::from(Probe(reached.clone()));
        drop(std::hint::black_box((0..levels).fold(probe, |value, _| wrap(value))));
        reached.get()
    });
    shallow.abs_diff(deep).div_ceil(LEVELS)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_block_is_small_enough_to_be_counted_and_takes_some_stack() {
        let blocks = super::nesting_blocks();
        assert!(blocks.iter().all(|&(size, frame)| size < 512 && frame < 4096), "{blocks:?}");
        assert!(blocks[..4].iter().all(|&(_, frame)| frame >= 16), "{blocks:?}");
    }
}
