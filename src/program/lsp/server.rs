//! The open texts, and which message does what.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lsp_server::{ErrorCode, Message, Notification};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, DocumentSymbolParams, InitializeParams, PublishDiagnosticsParams,
    TextDocumentClientCapabilities, TextDocumentPositionParams, TextDocumentSyncKind,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::answers::{self, Question};
use super::document::offset;
use crate::budget::Budget;
use crate::program::console;
use crate::script::Source;
use crate::script::check::{Analysis, Checker};

/// Why a request has no answer.
type Refusal = (ErrorCode, String);

#[derive(PartialEq)]
pub(super) enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Open {
    text: String,
    version: i32,
    /// Nothing if it went over a limit.
    analysis: Option<Analysis>,
}

pub(super) struct Server {
    checker: Checker,
    budget: Budget,
    open: BTreeMap<Url, Open>,
    client: TextDocumentClientCapabilities,
    pub stage: Stage,
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

/// Nothing for a text that is in no file.
fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

impl Server {
    pub fn new(checker: Checker, budget: Budget) -> Self {
        Self { checker, budget, open: BTreeMap::new(), client: Default::default(), stage: Stage::Starting }
    }

    pub fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (&self.stage, method) {
            (Stage::Starting, "initialize") => Ok(self.initialize(parse(params)?)),
            (Stage::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, "`initialize` comes only once".into())),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/hover") => self.at_place(params, answers::hover),
            (_, "textDocument/completion") => self.at_place(params, answers::completions),
            (_, "textDocument/signatureHelp") => self.at_place(params, answers::signatures),
            (_, "textDocument/definition") => self.at_place(params, answers::definition),
            (_, "textDocument/documentSymbol") => {
                let uri = parse::<DocumentSymbolParams>(params)?.text_document.uri;
                Ok(json!(self.analysis(&uri).map(|analysis| answers::symbols(&uri, analysis))))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("lifebox does not answer `{method}`"))),
        }
    }

    fn initialize(&mut self, params: InitializeParams) -> Value {
        #[expect(deprecated, reason = "some editors name their folder only so")]
        let root = params.root_uri;
        // A run from the project's folder could import anything below it.
        for uri in params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(root) {
            path_of(&uri).inspect(|folder| self.checker.allow_imports_below(folder));
        }
        (self.client, self.stage) = (params.capabilities.text_document.unwrap_or_default(), Stage::Serving);
        json!({
            "capabilities": {
                "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::FULL, "save": true},
                "hoverProvider": true,
                "completionProvider": {"triggerCharacters": [".", ":", "\""]},
                "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
                "definitionProvider": true,
                "documentSymbolProvider": true,
            },
            "serverInfo": {"name": "lifebox", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    fn analysis(&self, uri: &Url) -> Option<&Analysis> {
        self.open.get(uri)?.analysis.as_ref()
    }

    fn at_place<T: Serialize>(
        &self,
        params: Value,
        answer: fn(Question<'_>) -> Option<T>,
    ) -> Result<Value, Refusal> {
        let TextDocumentPositionParams { text_document, position } = parse(params)?;
        let uri = &text_document.uri;
        Ok(json!(self.analysis(uri).and_then(|analysis| {
            let at = offset(&analysis.script().source.text, position);
            answer(Question { uri, analysis, at, client: &self.client })
        })))
    }

    /// Takes in a notification, and returns the findings that follow from it, unless it is passed over.
    pub fn hear(&mut self, method: &str, params: Value) -> Option<Vec<Message>> {
        let mut messages = Vec::new();
        let uri = match method {
            _ if self.stage != Stage::Serving => return None,
            "textDocument/didOpen" => {
                let new = parse::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                path_of(&new.uri).inspect(|path| self.checker.allow_imports_below(&path.with_file_name("")));
                self.open
                    .insert(new.uri.clone(), Open { text: new.text, version: new.version, analysis: None });
                new.uri
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = parse(params).ok()?;
                let Open { text, version, .. } = self.open.get_mut(&text_document.uri)?;
                *version = text_document.version;
                for change in content_changes {
                    let ends =
                        change.range.map(|range| [range.start, range.end].map(|end| offset(text, end)));
                    let [start, end] = ends.unwrap_or([0, text.len()]);
                    text.replace_range(start..end.max(start), &change.text);
                }
                text_document.uri
            }
            "textDocument/didClose" => {
                let uri = parse::<DidCloseTextDocumentParams>(params).ok()?.text_document.uri;
                messages.push(published(
                    &uri,
                    &Open { analysis: None, ..self.open.remove(&uri)? },
                    &self.client,
                ));
                uri
            }
            "textDocument/didSave" => parse::<DidSaveTextDocumentParams>(params).ok()?.text_document.uri,
            _ => return None,
        };
        messages.extend(self.analyse_after_change_of(&uri));
        Some(messages)
    }

    /// Analyses a text, and the others that may import it.
    fn analyse_after_change_of(&mut self, changed: &Url) -> Vec<Message> {
        let with_path = |(uri, open): (&Url, &Open)| Some((path_of(uri)?, open.text.clone()));
        let unsaved: Vec<(PathBuf, String)> = self.open.iter().filter_map(with_path).collect();
        let stale =
            self.open.iter_mut().filter(|(uri, open)| *uri == changed || open.text.contains("import"));
        let analyse = |(uri, open): (&Url, &mut Open)| {
            let source = Source::from_bytes(&path_of(uri).unwrap_or_default(), open.text.as_bytes());
            let analysis = self.budget.run(|| self.checker.analyse(source, &unsaved));
            open.analysis = analysis.inspect_err(console::report).ok();
            published(uri, open, &self.client)
        };
        stale.map(analyse).collect()
    }
}

fn published(uri: &Url, open: &Open, client: &TextDocumentClientCapabilities) -> Message {
    let findings = open.analysis.as_ref().map(answers::findings).unwrap_or_default();
    let takes_versions = client.publish_diagnostics.as_ref().and_then(|client| client.version_support);
    let version = (takes_versions == Some(true)).then_some(open.version);
    let params = PublishDiagnosticsParams::new(uri.clone(), findings, version);
    Notification::new("textDocument/publishDiagnostics".into(), params).into()
}
