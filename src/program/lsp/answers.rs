//! What an analysis knows, in the protocol's terms.
//!
//! The answers are plain JSON. A crate of the protocol's types takes longer to build than they are worth here.

use serde_json::{Value, json};

use super::document::{position, range, uri_of};
use crate::script::check::{Analysis, Entry, Role, Severity, Signature};
use crate::text::{counted, one_line};

/// The protocol's `TextDocumentSyncKind` for whole texts, and its `SymbolKind` for a function.
const FULL_SYNC: u8 = 1;
const FUNCTION_SYMBOL: u8 = 12;

/// The protocol's `CompletionItemKind`.
fn completion_kind(role: Role) -> u8 {
    match role {
        Role::Function => 3,
        Role::Variable => 6,
        Role::Module => 9,
        Role::Pattern => 12,
        Role::Keyword => 14,
        Role::Constant => 21,
    }
}

pub(super) fn abilities() -> Value {
    json!({
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": FULL_SYNC, "save": true},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": [".", ":", "\""]},
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
            "definitionProvider": true,
            "documentSymbolProvider": true,
        },
        "serverInfo": {"name": "lifebox", "version": env!("CARGO_PKG_VERSION")},
    })
}

fn code(analysis: &Analysis) -> &str {
    &analysis.script().source.text
}

fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

/// The script's own, and a note at each import of a file that has errors.
pub(super) fn findings(analysis: &Analysis) -> Vec<Value> {
    let diagnostic = |span, severity, message: String| {
        json!({
            "range": range(code(analysis), span),
            "severity": if severity == Severity::Error { 1 } else { 2 },
            "source": "lifebox",
            "message": message,
        })
    };
    let script = analysis.script();
    let own = script
        .findings
        .iter()
        .map(|found| diagnostic(&found.span, found.severity, found.mistake.in_one_line()));
    let imported = script.imports.iter().filter_map(|import| {
        let findings = &analysis.files[import.file.filter(|&index| index > 0)?].findings;
        let errors: Vec<_> = findings.iter().filter(|found| found.severity == Severity::Error).collect();
        let first = one_line(&errors.first()?.mistake.message);
        let message = format!("this file has {}; the first: {first}", counted(errors.len(), "error"));
        Some(diagnostic(&import.span, Severity::Warning, message))
    });
    own.chain(imported).collect()
}

pub(super) fn hover(analysis: &Analysis, at: usize) -> Option<Value> {
    let (span, help) = analysis.assistant().hover(at)?;
    Some(json!({"contents": markdown(&help), "range": range(code(analysis), &span)}))
}

pub(super) fn completions(analysis: &Analysis, at: usize) -> Value {
    let (start, entries) = analysis.assistant().completions(at);
    let typed = range(code(analysis), &(start..at));
    let item = |entry: Entry| {
        let mut item = json!({
            "label": entry.name,
            "kind": completion_kind(entry.role),
            "documentation": markdown(&entry.help),
            "textEdit": {"range": typed, "newText": entry.name},
        });
        if !entry.forms.is_empty() {
            item["detail"] = entry.forms.join(" or ").into();
        }
        item
    };
    entries.into_iter().map(item).collect()
}

pub(super) fn signatures(analysis: &Analysis, at: usize) -> Option<Value> {
    let (signatures, argument) = analysis.assistant().signatures(at).filter(|(all, _)| !all.is_empty())?;
    let active = signatures.iter().position(|signature| argument < signature.parameters.len());
    let information = |Signature { form, parameters, about }| {
        let column = |offset| position(&form, offset).character;
        let parameters: Value =
            parameters.iter().map(|span| json!({"label": [column(span.start), column(span.end)]})).collect();
        json!({"label": form, "documentation": markdown(&about), "parameters": parameters})
    };
    Some(json!({
        "signatures": signatures.into_iter().map(information).collect::<Value>(),
        "activeSignature": active.unwrap_or(0),
        "activeParameter": argument,
    }))
}

pub(super) fn definition(own_uri: &str, analysis: &Analysis, at: usize) -> Option<Value> {
    let (file, span) = analysis.assistant().definition(at)?;
    let uri = if std::ptr::eq(file, analysis.script()) {
        own_uri.into()
    } else {
        uri_of(file.source.name.as_ref())?
    };
    Some(json!({"uri": uri, "range": range(&file.source.text, &span)}))
}

/// The script's functions.
pub(super) fn symbols(uri: &str, analysis: &Analysis) -> Value {
    let symbols = analysis.script().outline.functions().map(|function| {
        json!({
            "name": function.form(),
            "kind": FUNCTION_SYMBOL,
            "location": {"uri": uri, "range": range(code(analysis), &function.span)},
        })
    });
    symbols.collect()
}
