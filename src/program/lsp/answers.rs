//! What an analysis knows, in the protocol's terms.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionOptions, CompletionTextEdit, Diagnostic,
    DiagnosticSeverity, Documentation, Hover, HoverContents, InitializeResult, Location, MarkupContent,
    MarkupKind, OneOf, ParameterInformation, ParameterLabel, ServerCapabilities, ServerInfo, SignatureHelp,
    SignatureHelpOptions, SignatureInformation, SymbolInformation, SymbolKind, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextEdit, Uri,
};

use super::document::{range, uri_of};
use crate::script::check::{Analysis, Entry, Role, Severity, Signature};
use crate::text::{counted, one_line};

pub(super) fn abilities() -> InitializeResult {
    let signs = |signs: &str| Some(signs.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: signs(".:\""),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: signs("(,"),
                ..Default::default()
            }),
            definition_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            ..Default::default()
        },
        server_info: Some(ServerInfo {
            name: "lifebox".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}

fn code(analysis: &Analysis) -> &str {
    &analysis.script().source.text
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// The script's own, and a note at each import of a file that has errors.
pub(super) fn findings(analysis: &Analysis) -> Vec<Diagnostic> {
    let diagnostic = |span, severity, message| Diagnostic {
        range: range(code(analysis), span),
        severity: Some(if severity == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        source: Some("lifebox".into()),
        message,
        ..Default::default()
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

pub(super) fn hover(analysis: &Analysis, at: usize) -> Option<Hover> {
    let (span, help) = analysis.assistant().hover(at)?;
    Some(Hover { contents: HoverContents::Markup(markdown(help)), range: Some(range(code(analysis), &span)) })
}

pub(super) fn completions(analysis: &Analysis, at: usize) -> Vec<CompletionItem> {
    let (start, entries) = analysis.assistant().completions(at);
    let typed = range(code(analysis), &(start..at));
    let item = |entry: Entry| CompletionItem {
        kind: Some(match entry.role {
            Role::Variable => CompletionItemKind::VARIABLE,
            Role::Constant => CompletionItemKind::CONSTANT,
            Role::Module => CompletionItemKind::MODULE,
            Role::Function => CompletionItemKind::FUNCTION,
            Role::Keyword => CompletionItemKind::KEYWORD,
            Role::Pattern => CompletionItemKind::VALUE,
        }),
        detail: (!entry.forms.is_empty()).then(|| entry.forms.join(" or ")),
        documentation: Some(Documentation::MarkupContent(markdown(entry.help))),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(typed, entry.name.clone()))),
        label: entry.name,
        ..Default::default()
    };
    entries.into_iter().map(item).collect()
}

pub(super) fn signatures(analysis: &Analysis, at: usize) -> Option<SignatureHelp> {
    let (signatures, argument) = analysis.assistant().signatures(at).filter(|(all, _)| !all.is_empty())?;
    let active = signatures.iter().position(|signature| argument < signature.parameters.len());
    let information = |Signature { form, parameters, about }| {
        let parameter = |span| {
            let columns = range(&form, span);
            let label = ParameterLabel::LabelOffsets([columns.start.character, columns.end.character]);
            ParameterInformation { label, documentation: None }
        };
        SignatureInformation {
            parameters: Some(parameters.iter().map(parameter).collect()),
            label: form,
            documentation: Some(Documentation::MarkupContent(markdown(about))),
            active_parameter: None,
        }
    };
    Some(SignatureHelp {
        signatures: signatures.into_iter().map(information).collect(),
        active_signature: Some(active.unwrap_or(0) as u32),
        active_parameter: Some(argument as u32),
    })
}

pub(super) fn definition(own: &Uri, analysis: &Analysis, at: usize) -> Option<Location> {
    let (file, span) = analysis.assistant().definition(at)?;
    let uri =
        if std::ptr::eq(file, analysis.script()) { own.clone() } else { uri_of(file.source.name.as_ref())? };
    Some(Location::new(uri, range(&file.source.text, &span)))
}

/// The script's functions.
pub(super) fn symbols(uri: &Uri, analysis: &Analysis) -> Vec<SymbolInformation> {
    let functions = analysis.script().outline.functions();
    #[expect(deprecated, reason = "the field has to be filled in")]
    let symbols = functions.map(|function| SymbolInformation {
        name: function.form(),
        kind: SymbolKind::FUNCTION,
        location: Location::new(uri.clone(), range(code(analysis), &function.span)),
        tags: None,
        deprecated: None,
        container_name: None,
    });
    symbols.collect()
}
