//! [`Thrown`]: an item's error on its way to the script's thread, where it is thrown again as it was.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult as Rhai, Module};

use crate::error::{Error, Result};
use crate::script::failure::Failure;
use crate::script::host::Host;
use crate::script::values::packed::{Packer, Unpacker};

type Rebuild = Box<dyn FnOnce(&[Rc<Module>]) -> Result<Rhai> + Send>;

pub(super) enum Thrown {
    Own(Error),
    /// With the last error of lifebox's own, which has the kind.
    Script(Rebuild, Option<Error>),
}

impl Thrown {
    pub fn pack(failure: Failure, host: &Host) -> Self {
        match failure {
            Failure::Own(error) => Self::Own(error),
            Failure::Script(error) => pack(*error)
                .map_or_else(Self::Own, |rebuild| Self::Script(rebuild, host.code.last_error.take())),
        }
    }

    pub fn unpack(self, host: &Host, libraries: &[Rc<Module>]) -> Failure {
        match self {
            Self::Own(error) => error.into(),
            Self::Script(rebuild, own) => {
                host.code.last_error.replace(own);
                rebuild(libraries).map_or_else(Failure::Own, |error| Box::new(error).into())
            }
        }
    }
}

fn pack(error: Rhai) -> Result<Rebuild> {
    /// The variants that are listed hold only what can cross threads.
    macro_rules! rebuild {
        ($($variant:ident($($field:ident),*),)*) => {
            match error {
                $(Rhai::$variant($($field),*) => Ok(Box::new(move |_| Ok(Rhai::$variant($($field),*)))),)*
                Rhai::ErrorInFunctionCall(name, module, inner, at) => {
                    around(*inner, move |inner| Rhai::ErrorInFunctionCall(name, module, inner, at))
                }
                Rhai::ErrorInModule(name, inner, at) => {
                    around(*inner, move |inner| Rhai::ErrorInModule(name, inner, at))
                }
                // Its value is only a message, and after a stop nothing could be packed.
                Rhai::ErrorTerminated(message, at) => {
                    let message = message.to_string();
                    Ok(Box::new(move |_| Ok(Rhai::ErrorTerminated(message.into(), at))))
                }
                Rhai::ErrorRuntime(value, at) => holding(&value, move |value| Rhai::ErrorRuntime(value, at)),
                Rhai::ErrorIndexNotFound(value, at) => {
                    holding(&value, move |value| Rhai::ErrorIndexNotFound(value, at))
                }
                Rhai::Exit(value, at) => holding(&value, move |value| Rhai::Exit(value, at)),
                other => Err(Error::invalid(other.to_string())),
            }
        };
    }
    rebuild! {
        ErrorParsing(cause, at),
        ErrorVariableNotFound(name, at),
        ErrorPropertyNotFound(name, at),
        ErrorFunctionNotFound(name, at),
        ErrorModuleNotFound(name, at),
        ErrorUnboundThis(at),
        ErrorMismatchDataType(wanted, given, at),
        ErrorMismatchOutputType(wanted, given, at),
        ErrorIndexingType(name, at),
        ErrorArrayBounds(length, index, at),
        ErrorStringBounds(length, index, at),
        ErrorBitFieldBounds(length, index, at),
        ErrorFor(at),
        ErrorDataRace(name, at),
        ErrorNonPureMethodCallOnConstant(name, at),
        ErrorAssignmentToConstant(name, at),
        ErrorDotExpr(message, at),
        ErrorArithmetic(message, at),
        ErrorStackOverflow(at),
        ErrorDataTooLarge(what, at),
    }
}

fn around(inner: Rhai, wrap: impl FnOnce(Box<Rhai>) -> Rhai + Send + 'static) -> Result<Rebuild> {
    let inner = pack(inner)?;
    Ok(Box::new(move |libraries| Ok(wrap(inner(libraries)?.into()))))
}

fn holding(value: &Dynamic, wrap: impl FnOnce(Dynamic) -> Rhai + Send + 'static) -> Result<Rebuild> {
    let mut packer = Packer::default();
    let (value, captured) = (packer.pack(value)?, packer.into_portable()?);
    Ok(Box::new(move |libraries| Unpacker::new(&captured, &[], libraries).unpack(&value).map(wrap)))
}
