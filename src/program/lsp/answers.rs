//! What an analysis knows, in the protocol's terms, and in the forms that the editor says it takes.

use lsp_types::{
    CompletionItem, CompletionItemKind, Diagnostic, DiagnosticSeverity, Documentation, Hover, HoverContents,
    Location, MarkupContent, MarkupKind, ParameterInformation, ParameterLabel, SignatureHelp,
    SignatureInformation, SymbolInformation, SymbolKind, TextDocumentClientCapabilities, TextEdit,
};
use url::Url;

use super::document::{position, range};
use crate::script::check::{Analysis, Entry, Role, Severity, Signature};
use crate::text::{counted, one_line};

fn code(analysis: &Analysis) -> &str {
    &analysis.script().source.text
}

/// Markdown for an editor that likes that best, and otherwise plain text.
fn markup(markdown: &str, formats: Option<&Vec<MarkupKind>>) -> MarkupContent {
    if formats.and_then(|formats| formats.first()) == Some(&MarkupKind::Markdown) {
        return MarkupContent { kind: MarkupKind::Markdown, value: markdown.into() };
    }
    let lines: Vec<_> = markdown.lines().filter(|line| !line.starts_with("```")).collect();
    MarkupContent { kind: MarkupKind::PlainText, value: lines.join("\n") }
}

fn documentation(markdown: &str, formats: Option<&Vec<MarkupKind>>) -> Option<Documentation> {
    Some(match markup(markdown, formats) {
        MarkupContent { kind: MarkupKind::PlainText, value } => Documentation::String(value),
        content => Documentation::MarkupContent(content),
    })
}

/// The script's own, and a note at each import of a file that has errors.
pub(super) fn findings(analysis: &Analysis) -> Vec<Diagnostic> {
    let diagnostic = |span, severity, message| Diagnostic {
        severity: Some(match severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        source: Some("lifebox".into()),
        ..Diagnostic::new_simple(range(code(analysis), span), message)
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

/// A request about a place in a text.
pub(super) struct Question<'a> {
    pub uri: &'a Url,
    pub analysis: &'a Analysis,
    pub at: usize,
    pub client: &'a TextDocumentClientCapabilities,
}

pub(super) fn hover(Question { analysis, at, client, .. }: Question<'_>) -> Option<Hover> {
    let (span, help) = analysis.assistant().hover(at)?;
    let formats = client.hover.as_ref().and_then(|hover| hover.content_format.as_ref());
    Some(Hover {
        contents: HoverContents::Markup(markup(&help, formats)),
        range: Some(range(code(analysis), &span)),
    })
}

pub(super) fn completions(
    Question { analysis, at, client, .. }: Question<'_>,
) -> Option<Vec<CompletionItem>> {
    let (start, entries) = analysis.assistant().completions(at);
    let (typed, client) = (range(code(analysis), &(start..at)), client.completion.as_ref());
    let formats = client.and_then(|client| client.completion_item.as_ref()?.documentation_format.as_ref());
    // An editor that lists no kinds knows only those of the protocol's first version.
    let has_newer_kinds =
        client.and_then(|client| client.completion_item_kind.as_ref()?.value_set.as_ref()).is_some();
    let item = |entry: Entry| CompletionItem {
        kind: Some(match entry.role {
            Role::Function => CompletionItemKind::FUNCTION,
            Role::Constant if has_newer_kinds => CompletionItemKind::CONSTANT,
            Role::Variable | Role::Constant => CompletionItemKind::VARIABLE,
            Role::Property => CompletionItemKind::PROPERTY,
            Role::Module => CompletionItemKind::MODULE,
            Role::Pattern => CompletionItemKind::VALUE,
            Role::Keyword => CompletionItemKind::KEYWORD,
        }),
        detail: (!entry.forms.is_empty()).then(|| entry.forms.join(" or ")),
        documentation: documentation(&entry.help, formats),
        text_edit: Some(TextEdit::new(typed, entry.name.clone()).into()),
        label: entry.name,
        ..CompletionItem::default()
    };
    Some(entries.into_iter().map(item).collect())
}

pub(super) fn signatures(Question { analysis, at, client, .. }: Question<'_>) -> Option<SignatureHelp> {
    let (signatures, argument) = analysis.assistant().signatures(at).filter(|(all, _)| !all.is_empty())?;
    let active = signatures.iter().position(|signature| argument < signature.parameters.len());
    let client = client.signature_help.as_ref().and_then(|help| help.signature_information.as_ref());
    let takes_offsets = client.and_then(|client| client.parameter_information.as_ref()?.label_offset_support);
    let information = |Signature { form, parameters, about }| {
        let parameter = |span: &std::ops::Range<usize>| ParameterInformation {
            label: match takes_offsets {
                Some(true) => ParameterLabel::LabelOffsets(
                    [span.start, span.end].map(|at| position(&form, at).character),
                ),
                _ => ParameterLabel::Simple(form[span.clone()].into()),
            },
            documentation: None,
        };
        SignatureInformation {
            parameters: Some(parameters.iter().map(parameter).collect()),
            documentation: documentation(
                &about,
                client.and_then(|client| client.documentation_format.as_ref()),
            ),
            label: form,
            active_parameter: None,
        }
    };
    Some(SignatureHelp {
        signatures: signatures.into_iter().map(information).collect(),
        active_signature: Some(active.unwrap_or(0) as u32),
        active_parameter: Some(argument as u32),
    })
}

pub(super) fn definition(Question { uri, analysis, at, .. }: Question<'_>) -> Option<Location> {
    let (file, span) = analysis.assistant().definition(at)?;
    let uri = match std::ptr::eq(file, analysis.script()) {
        true => uri.clone(),
        false => Url::from_file_path(std::path::absolute(&file.source.name).ok()?).ok()?,
    };
    Some(Location::new(uri, range(&file.source.text, &span)))
}

/// The script's functions.
#[expect(deprecated, reason = "the field `deprecated` is, but has to be given")]
pub(super) fn symbols(uri: &Url, analysis: &Analysis) -> Vec<SymbolInformation> {
    let symbols = analysis.script().outline.functions().map(|function| SymbolInformation {
        name: function.form(),
        kind: SymbolKind::FUNCTION,
        location: Location::new(uri.clone(), range(code(analysis), &function.span)),
        tags: None,
        deprecated: None,
        container_name: None,
    });
    symbols.collect()
}
