//! A language server for editors, on standard input and output.
//!
//! One thread takes a message at a time. Each change of a text is analysed afresh, and the requests
//! are answered from the last analysis.

mod answers;
mod document;
mod server;

use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Response};
use serde_json::json;

use self::server::{Server, Stage};
use crate::budget::Budget;
use crate::error::Result;
use crate::program::console;
use crate::script::check::Checker;
use crate::text::shorten;

/// Serves until the editor leaves, and returns the exit status.
pub(crate) fn serve(checker: Checker, budget: &Budget) -> Result<i32> {
    let mut server = Server::new(checker, budget.clone());
    loop {
        let replies = match console::while_waiting(|| Message::read(&mut io::stdin().lock())) {
            Ok(Some(Message::Request(request))) => {
                let reply = match server.answer(&request.method, request.params) {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err((code, message)) => Response::new_err(request.id, code as i32, message),
                };
                vec![reply.into()]
            }
            Ok(Some(Message::Notification(news))) if news.method == "exit" => break,
            Ok(Some(Message::Notification(news))) => {
                server.hear(&news.method, news.params).unwrap_or_default()
            }
            Ok(Some(Message::Response(_))) => continue,
            // It has been read, so the next message may be good.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                console::check_output(refuse_unreadable(&error));
                continue;
            }
            Ok(None) | Err(_) => break,
        };
        replies.iter().for_each(|reply| console::check_output(reply.write(&mut io::stdout().lock())));
    }
    Ok(if server.stage == Stage::ShutDown { 0 } else { console::FAILED })
}

/// This reply has a null id, which `lsp_server` cannot write.
fn refuse_unreadable(error: &io::Error) -> io::Result<()> {
    let error = json!({"code": ErrorCode::ParseError as i32, "message": shorten(&error.to_string(), 200)});
    let (reply, mut out) =
        (json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string(), io::stdout().lock());
    write!(out, "Content-Length: {}\r\n\r\n{reply}", reply.len()).and_then(|()| out.flush())
}
