//! [`Callback`]: a script's function that one of ours calls for many items.

use std::any::TypeId;

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::replacer::text;
#[cfg(feature = "compiler")]
use crate::script::compiler::Direct;
use crate::script::failure::Outcome;
use crate::script::internals::call_on_item;

type Evaluated = Result<Dynamic, Box<EvalAltResult>>;

/// A function, or its name.
pub(super) fn function(value: &Dynamic) -> Outcome<FnPtr> {
    Ok(value.flatten_clone().try_cast().map_or_else(|| FnPtr::new(text(value)), Ok)?)
}

pub(in crate::script) struct Callback<'a> {
    function: FnPtr,
    context: &'a NativeCallContext<'a>,
    /// Present once it has been compiled.
    #[cfg(feature = "compiler")]
    direct: Option<Direct>,
    /// Of the last item that went through Rhai. For another type, a name could lead to a built-in.
    item_type: Option<TypeId>,
}

impl<'a> Callback<'a> {
    pub fn new(value: &Dynamic, context: &'a NativeCallContext<'a>) -> Outcome<Self> {
        Ok(Self {
            function: function(value)?,
            context,
            #[cfg(feature = "compiler")]
            direct: None,
            item_type: None,
        })
    }

    pub fn call<const N: usize>(&mut self, arguments: [&Dynamic; N]) -> Evaluated {
        self.directly(&arguments).unwrap_or_else(|| {
            self.through_rhai(|function, context| {
                function.call_raw(context, None, arguments.map(Dynamic::clone))
            })
        })
    }

    /// About an item of an array, after what `reduce` has made so far. The function may take the item as `this`, or
    /// with its index.
    pub fn on_item<const N: usize>(
        &mut self,
        so_far: [Dynamic; N],
        index: usize,
        item: &mut Dynamic,
    ) -> Evaluated {
        let index = Dynamic::from_int(index as i64);
        if (self.function.is_anonymous() || N == 0 && self.item_type == Some(item.type_id()))
            && let Some(outcome) = self.directly(&[so_far.first().unwrap_or(item), item, &index][1 - N..])
        {
            let module = || self.context.call_source().unwrap_or_default().into();
            return outcome.map_err(|error| {
                EvalAltResult::ErrorInFunctionCall(
                    self.context.fn_name().into(),
                    module(),
                    error,
                    Position::NONE,
                )
                .into()
            });
        }
        self.item_type = Some(item.type_id());
        self.through_rhai(|function, context| call_on_item(function, context, so_far, item, [index]))
    }

    /// It is given as many of the arguments as it took from Rhai.
    fn directly(&mut self, arguments: &[&Dynamic]) -> Option<Evaluated> {
        #[cfg(feature = "compiler")]
        return self.direct.as_mut()?.call(&self.function, self.context, arguments);
        #[cfg(not(feature = "compiler"))]
        arguments.first().and(None)
    }

    fn through_rhai(&mut self, call: impl FnOnce(&FnPtr, &NativeCallContext<'_>) -> Evaluated) -> Evaluated {
        #[cfg(feature = "compiler")]
        return Direct::watch(&mut self.direct, &self.function, self.context, || {
            call(&self.function, self.context)
        });
        #[cfg(not(feature = "compiler"))]
        call(&self.function, self.context)
    }
}
