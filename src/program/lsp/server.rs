//! The open texts, and which message does what.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification};
use serde_json::{Value, json};

use super::document::{self, Position};
use super::{Refusal, answers};
use crate::budget::Budget;
use crate::program::console;
use crate::script::Source;
use crate::script::check::{Analysis, Checker};

struct Open {
    text: String,
    version: i64,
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

fn uri_in(params: &Value) -> &str {
    params["textDocument"]["uri"].as_str().unwrap_or_default()
}

impl Server {
    pub fn new(checker: Checker, budget: Budget) -> Self {
        Self { checker, budget, open: BTreeMap::new(), is_initialized: false, is_shut_down: false }
    }

    pub fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let uri = uri_in(&params);
        let analysis = self.open.get(uri).and_then(|open| open.analysis.as_ref());
        let at_place = |answer: &dyn Fn(&Analysis, usize) -> Option<Value>| {
            let position = Position::from_json(&params["position"]).filter(|_| !uri.is_empty());
            let needs = || format!("`{method}` needs a text document, and a line and character in it");
            let position = position.ok_or_else(|| (ErrorCode::InvalidParams, needs()))?;
            let at = |analysis: &Analysis| document::offset(&analysis.script().source.text, position);
            Ok(analysis.and_then(|analysis| answer(analysis, at(analysis))).into())
        };
        match method {
            "initialize" => {
                // A run from the project's folder could import anything below it.
                let folders =
                    params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
                for uri in folders.chain([&params["rootUri"]]).filter_map(Value::as_str) {
                    document::path_of(uri).inspect(|folder| self.allow_read(folder));
                }
                self.is_initialized = true;
                Ok(answers::abilities())
            }
            _ if !self.is_initialized => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/hover" => at_place(&answers::hover),
            "textDocument/completion" => at_place(&|analysis, at| Some(answers::completions(analysis, at))),
            "textDocument/signatureHelp" => at_place(&answers::signatures),
            "textDocument/definition" => at_place(&|analysis, at| answers::definition(uri, analysis, at)),
            "textDocument/documentSymbol" => {
                Ok(analysis.map(|analysis| answers::symbols(uri, analysis)).into())
            }
            _ => Err((ErrorCode::MethodNotFound, format!("lifebox does not answer `{method}`"))),
        }
    }

    /// Takes in a notification, and returns the findings that follow from it.
    pub fn hear(&mut self, method: &str, params: Value) -> Vec<Message> {
        let (uri, version) = (uri_in(&params), params["textDocument"]["version"].as_i64().unwrap_or(0));
        let mut messages = Vec::new();
        match method {
            _ if uri.is_empty() => return messages,
            "textDocument/didOpen" if let Some(text) = params["textDocument"]["text"].as_str() => {
                document::path_of(uri)
                    .as_deref()
                    .and_then(Path::parent)
                    .inspect(|folder| self.allow_read(folder));
                self.open.insert(uri.into(), Open { text: text.into(), version, analysis: None });
            }
            "textDocument/didChange" if let Some(open) = self.open.get_mut(uri) => {
                open.version = version;
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    apply(change, &mut open.text);
                }
            }
            "textDocument/didClose" if let Some(closed) = self.open.remove(uri) => {
                messages.push(published(uri, &Open { analysis: None, ..closed }));
            }
            "textDocument/didSave" => {}
            _ => return messages,
        }
        messages.extend(self.analyse_after_change_of(uri));
        messages
    }

    /// A folder that does not exist has nothing to import.
    fn allow_read(&mut self, folder: &Path) {
        self.checker.allow_imports_below(folder);
    }

    /// Analyses a text, and the others that may import it.
    fn analyse_after_change_of(&mut self, changed: &str) -> Vec<Message> {
        let with_path = |(uri, open): (&String, &Open)| Some((document::path_of(uri)?, open.text.clone()));
        let unsaved: Vec<(PathBuf, String)> = self.open.iter().filter_map(with_path).collect();
        let stale =
            self.open.iter_mut().filter(|(uri, open)| *uri == changed || open.text.contains("import"));
        let analyse = |(uri, open): (&String, &mut Open)| {
            let path = document::path_of(uri).unwrap_or_default();
            let source = Source::from_bytes(&path, open.text.as_bytes());
            let analysis = self.budget.run(|| self.checker.analyse(source, &unsaved));
            open.analysis = analysis.inspect_err(console::report).ok();
            published(uri, open)
        };
        stale.map(analyse).collect()
    }
}

/// A change replaces a range, or else the whole text. One that makes no sense is left out.
fn apply(change: &Value, text: &mut String) -> Option<()> {
    let offset = |end: &str| Some(document::offset(text, Position::from_json(&change["range"][end])?));
    let (start, end) =
        if change["range"].is_null() { (0, text.len()) } else { (offset("start")?, offset("end")?) };
    text.replace_range(start..end.max(start), change["text"].as_str()?);
    Some(())
}

fn published(uri: &str, open: &Open) -> Message {
    let findings = open.analysis.as_ref().map(answers::findings).unwrap_or_default();
    let params = json!({"uri": uri, "diagnostics": findings, "version": open.version});
    Notification { method: "textDocument/publishDiagnostics".into(), params }.into()
}
