//! The open texts, and which message does what.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{
    Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest, Initialize, Request, Shutdown,
    SignatureHelpRequest,
};
use lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams,
    TextDocumentPositionParams, Uri,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Refusal, answers, document};
use crate::budget::Budget;
use crate::program::console;
use crate::script::Source;
use crate::script::check::{Analysis, Checker};

struct Open {
    uri: Uri,
    text: String,
    version: i32,
    /// Nothing if it went over a limit.
    analysis: Option<Analysis>,
}

pub(super) struct Server {
    checker: Checker,
    budget: Budget,
    /// By URI.
    open: BTreeMap<String, Open>,
    is_initialized: bool,
    pub is_shut_down: bool,
}

fn read<T: DeserializeOwned>(params: &Value) -> Result<T, Refusal> {
    T::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn uri_in(params: &Value) -> &str {
    params["textDocument"]["uri"].as_str().unwrap_or_default()
}

impl Server {
    pub fn new(checker: Checker, budget: Budget) -> Self {
        Self { checker, budget, open: BTreeMap::new(), is_initialized: false, is_shut_down: false }
    }

    pub fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let analysis =
            self.open.get(uri_in(&params)).and_then(|open| Some((&open.uri, open.analysis.as_ref()?)));
        let at_place = |answer: &dyn Fn(&Uri, &Analysis, usize) -> Value| {
            let position = read::<TextDocumentPositionParams>(&params)?.position;
            Ok(analysis.map_or(Value::Null, |(uri, analysis)| {
                answer(uri, analysis, document::offset(&analysis.script().source.text, position))
            }))
        };
        match method {
            Initialize::METHOD => {
                // A run from the project's folder could import anything below it.
                let folders =
                    params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
                for uri in folders.chain([&params["rootUri"]]).filter_map(|uri| read::<Uri>(uri).ok()) {
                    document::path_of(&uri).inspect(|folder| self.allow_read(folder));
                }
                self.is_initialized = true;
                Ok(json!(answers::abilities()))
            }
            _ if !self.is_initialized => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            HoverRequest::METHOD => at_place(&|_, analysis, at| json!(answers::hover(analysis, at))),
            Completion::METHOD => at_place(&|_, analysis, at| json!(answers::completions(analysis, at))),
            SignatureHelpRequest::METHOD => {
                at_place(&|_, analysis, at| json!(answers::signatures(analysis, at)))
            }
            GotoDefinition::METHOD => {
                at_place(&|uri, analysis, at| json!(answers::definition(uri, analysis, at)))
            }
            DocumentSymbolRequest::METHOD => {
                Ok(json!(analysis.map(|(uri, analysis)| answers::symbols(uri, analysis))))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("lifebox does not answer `{method}`"))),
        }
    }

    /// Takes in a notification, and returns the findings that follow from it.
    pub fn hear(&mut self, method: &str, params: Value) -> Vec<Message> {
        let mut messages = Vec::new();
        match method {
            DidOpenTextDocument::METHOD if let Ok(opened) = read::<DidOpenTextDocumentParams>(&params) => {
                let new = opened.text_document;
                document::path_of(&new.uri)
                    .as_deref()
                    .and_then(Path::parent)
                    .inspect(|folder| self.allow_read(folder));
                let open = Open { uri: new.uri, text: new.text, version: new.version, analysis: None };
                self.open.insert(uri_in(&params).into(), open);
            }
            DidChangeTextDocument::METHOD
                if let Ok(changed) = read::<DidChangeTextDocumentParams>(&params)
                    && let Some(open) = self.open.get_mut(uri_in(&params)) =>
            {
                open.version = changed.text_document.version;
                for change in changed.content_changes {
                    let ends = change
                        .range
                        .map(|range| [range.start, range.end].map(|end| document::offset(&open.text, end)));
                    let [start, end] = ends.unwrap_or([0, open.text.len()]);
                    open.text.replace_range(start..end.max(start), &change.text);
                }
            }
            DidCloseTextDocument::METHOD if let Some(closed) = self.open.remove(uri_in(&params)) => {
                messages.push(published(&Open { analysis: None, ..closed }));
            }
            DidSaveTextDocument::METHOD => {}
            _ => return messages,
        }
        messages.extend(self.analyse_after_change_of(uri_in(&params)));
        messages
    }

    /// A folder that does not exist has nothing to import.
    fn allow_read(&mut self, folder: &Path) {
        self.checker.sandbox.allow_read(folder).ok();
    }

    /// Analyses a text, and the others that may import it.
    fn analyse_after_change_of(&mut self, changed: &str) -> Vec<Message> {
        let with_path = |open: &Open| Some((document::path_of(&open.uri)?, open.text.clone()));
        let unsaved: Vec<(PathBuf, String)> = self.open.values().filter_map(with_path).collect();
        let stale =
            self.open.iter_mut().filter(|(uri, open)| *uri == changed || open.text.contains("import"));
        let analyse = |(_, open): (_, &mut Open)| {
            let path = document::path_of(&open.uri).unwrap_or_default();
            let source = Source::from_bytes(&path, open.text.as_bytes());
            let analysis = self.budget.run(|| self.checker.analyse(source, &unsaved));
            open.analysis = analysis.inspect_err(console::report).ok();
            published(open)
        };
        stale.map(analyse).collect()
    }
}

fn published(open: &Open) -> Message {
    let findings = open.analysis.as_ref().map(answers::findings).unwrap_or_default();
    let params = PublishDiagnosticsParams::new(open.uri.clone(), findings, Some(open.version));
    Notification::new(PublishDiagnostics::METHOD.into(), params).into()
}
