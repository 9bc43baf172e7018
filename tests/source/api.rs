//! The public Rust API, a line for each thing that a program may rely on.

use std::collections::BTreeSet;

use quote::{ToTokens, quote};
use syn::{Attribute, Fields, ImplItem, Item, Visibility};

use crate::{modules, paths_of};

/// Those that lifebox converts its own types into.
const RHAI_TYPES: [&str; 2] = ["Dynamic", "EvalAltResult"];

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn has(attributes: &[Attribute], text: &str) -> bool {
    attributes.iter().any(|attribute| attribute.meta.to_token_stream().to_string().replace(' ', "") == text)
}

/// Tokens, spaced about as in the source.
fn text(tokens: impl ToTokens) -> String {
    let tight = [" (", " <", "< ", " >", "& ", " ,", " :", ":: ", "' "];
    let spaced =
        tokens.to_token_stream().to_string().replace("mut self", "MUTSELF").replace("& MUTSELF", "&mut self");
    let plain = spaced.replace("MUTSELF", "self").replace("(mut ", "(").replace(", mut ", ", ");
    tight
        .iter()
        .fold(plain, |text, gap| text.replace(gap, gap.trim()))
        .replace(",)", ")")
        .replace("->(", "-> (")
}

/// Its kind, whether it may grow, and a line for each derived trait.
fn heading(kind: &str, name: &str, attributes: &[Attribute]) -> Vec<String> {
    let growth = if has(attributes, "non_exhaustive") { ", non-exhaustive" } else { "" };
    let mut lines = vec![format!("{name}: {kind}{growth}")];
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        let note = |derived: syn::meta::ParseNestedMeta<'_>| {
            lines.push(format!("{name}: impl {}", text(&derived.path)));
            Ok(())
        };
        attribute.parse_nested_meta(note).unwrap();
    }
    lines
}

/// A variant's fields are public without saying so.
fn fields(owner: &str, fields: &Fields, is_variant: bool) -> Vec<String> {
    let public = fields.iter().filter(|field| is_variant || is_public(&field.vis));
    public
        .map(|syn::Field { ident, ty, .. }| format!("{owner}: field {}", text(quote!(#ident: #ty))))
        .collect()
}

fn lines_of(item: &Item, exported: &BTreeSet<String>) -> Vec<String> {
    let is_exported =
        |visibility, name: &syn::Ident| is_public(visibility) && exported.contains(&name.to_string());
    match item {
        Item::Fn(it) if is_exported(&it.vis, &it.sig.ident) => vec![text(&it.sig)],
        Item::Type(it) if is_exported(&it.vis, &it.ident) => {
            vec![format!("{}: type{} = {}", it.ident, text(&it.generics), text(&it.ty))]
        }
        Item::Struct(it) if is_exported(&it.vis, &it.ident) => {
            let name = it.ident.to_string();
            [heading("struct", &name, &it.attrs), fields(&name, &it.fields, false)].concat()
        }
        Item::Enum(it) if is_exported(&it.vis, &it.ident) => {
            let variants = it.variants.iter().flat_map(|variant| {
                let name = format!("{}::{}", it.ident, variant.ident);
                [heading("variant", &name, &variant.attrs), fields(&name, &variant.fields, true)].concat()
            });
            heading("enum", &it.ident.to_string(), &it.attrs).into_iter().chain(variants).collect()
        }
        Item::Impl(it) if let Some((_, implemented, _)) = &it.trait_ => {
            let line = format!("{}: impl {}", text(&it.self_ty), text(implemented));
            let is_known = |word: &str| exported.contains(word) || RHAI_TYPES.contains(&word);
            let words =
                |text: &str| text.split(|c: char| !c.is_alphanumeric()).map(String::from).collect::<Vec<_>>();
            let is_promised = words(&text(&it.self_ty)).iter().any(|word| is_known(word))
                && words(&line).iter().any(|word| exported.contains(word));
            Vec::from_iter(is_promised.then_some(line))
        }
        Item::Impl(it) if exported.contains(&text(&it.self_ty)) => {
            let member = |member: &ImplItem| match member {
                ImplItem::Fn(it) if is_public(&it.vis) => Some(text(&it.sig)),
                ImplItem::Const(it) if is_public(&it.vis) => {
                    Some(format!("const {}: {}", it.ident, text(&it.ty)))
                }
                _ => None,
            };
            it.items
                .iter()
                .filter_map(member)
                .map(|member| format!("{}: {member}", text(&it.self_ty)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The snapshot may gain lines, and never lose or change one.
#[test]
fn the_released_api_stays() {
    let all = modules();
    let exports = all[0].code.items.iter().filter_map(|item| match item {
        Item::Use(it) if is_public(&it.vis) && !has(&it.attrs, "doc(hidden)") => Some(paths_of(&it.tree)),
        _ => None,
    });
    let exported: BTreeSet<_> = exports.flatten().filter_map(|mut path| path.pop()).collect();
    let items = all.iter().flat_map(|module| &module.code.items);
    let mut lines: BTreeSet<_> = items.clone().flat_map(|item| lines_of(item, &exported)).collect();
    for item in items {
        if let Item::Trait(private) = item
            && !is_public(&private.vis)
        {
            lines.retain(|line| !line.ends_with(&format!(": impl {}", private.ident)));
        }
    }
    insta::assert_snapshot!(Vec::from_iter(lines).join("\n"));
}

/// What the source does not spell out: traits that the compiler derives, and those that macros implement.
#[test]
fn values_cross_threads_and_integers_convert() {
    use lifebox::{
        Board, Bounds, Budget, Error, Grid, Identity, Int, Measures, Pattern, ReadOptions, Rule, Ship,
    };

    let values =
        (Board::new(), Budget::new(), Grid::plane(), ReadOptions::new(), Rule::life(), Pattern::default());
    let results = None::<(Bounds, Error, Identity, Int, Measures, Ship)>;
    let shared = std::sync::Arc::new((values, results));
    assert_eq!(std::thread::spawn(move || shared.0.0.population()).join().unwrap(), 0);

    let sum = Int::from(1i32) + Int::from(2u32) * Int::from(3i64) - Int::from(4u64) + Int::from(5usize);
    let narrow = Int::from(1i8) + Int::from(1u8) + Int::from(1i16) + Int::from(1u16);
    assert_eq!(sum + narrow + Int::from(1i128) + Int::from(1u128) + Int::from(1isize), 15);
}
