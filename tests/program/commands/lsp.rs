//! The language server, as an editor sees it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::Home;

struct Editor {
    home: Home,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn spawn() -> Self {
        let home = Home::new();
        let mut server = home.command(&["lsp"]).spawn().unwrap();
        Self { home, replies: BufReader::new(server.stdout.take().unwrap()), server }
    }

    fn start_with(capabilities: Value) -> Self {
        let mut editor = Self::spawn();
        let reply = editor.ask("initialize", json!({"capabilities": {"textDocument": capabilities}}));
        assert_eq!(reply["capabilities"]["hoverProvider"], true);
        editor
    }

    fn start() -> Self {
        Self::start_with(json!({}))
    }

    fn uri(&self, name: &str) -> String {
        let path = self.home.path(name).display().to_string().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    /// The result, or else the error's code.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(reply) = Message::read(&mut self.replies).unwrap().unwrap() {
                return reply.response_result.unwrap_or_else(|error| error.code.into());
            }
        }
    }

    /// The next findings that are published for a file.
    fn findings(&mut self, name: &str) -> Value {
        loop {
            match Message::read(&mut self.replies).unwrap().unwrap() {
                Message::Notification(news) if news.params["uri"] == self.uri(name) => {
                    return news.params["diagnostics"].clone();
                }
                _ => {}
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) -> Value {
        let document = json!({"uri": self.uri(name), "languageId": "rhai", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
        self.findings(name)
    }

    /// Asks about the end of a text of one line.
    fn ask_after(&mut self, method: &str, text: &str) -> Value {
        self.open("a.rhai", text);
        let position = json!({"line": 0, "character": text.encode_utf16().count()});
        self.ask(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": self.uri("a.rhai")}, "position": position}),
        )
    }

    fn completions(&mut self, text: &str) -> Vec<String> {
        let items = self.ask_after("completion", text);
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    fn stop(mut self) {
        assert_eq!(self.ask("shutdown", Value::Null), Value::Null);
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn findings_follow_the_text_and_its_unsaved_imports() {
    let mut editor = Editor::start();
    editor.home.write("my lib/lib.rhai", "fn old() { }");
    let found = editor.open("my lib/a.rhai", "import \"lib\" as lib;\r\nprint(\"😀é\"); lib::fresh();\r\n");
    assert_eq!(
        found[0]["range"],
        json!({"start": {"line": 1, "character": 14}, "end": {"line": 1, "character": 24}})
    );

    let document = json!({"uri": editor.uri("my lib/lib.rhai"), "version": 2});
    editor.open("my lib/lib.rhai", "fn old() { }");
    editor.tell(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": [{"text": "fn fresh() { }"}]}),
    );
    assert_eq!(editor.findings("my lib/a.rhai"), json!([]));
    editor.tell("textDocument/didClose", json!({"textDocument": document}));
    assert_eq!(editor.findings("my lib/a.rhai")[0]["severity"], 1);
    editor.stop();
}

#[test]
fn it_helps_with_unfinished_code() {
    let mut editor = Editor::start();
    editor
        .home
        .write("lib.rhai", "export const GAP = 1; const HIDDEN = 2;\n// Doubles it.\nfn twice(n) { 2 * n }");
    let import = "import \"lib\" as lib; ";
    for (text, help) in [
        ("\"😀\"; step", "step(n)"),
        ("[].push", "a.push(item)"),
        ("lib::twice", "Doubles it."),
        ("for", "0..3"),
    ] {
        let hover = editor.ask_after("hover", &format!("{import}{text}"));
        assert!(hover["contents"]["value"].as_str().unwrap().contains(help), "{hover}");
    }
    assert_eq!(editor.completions(&format!("{import}lib::")), ["GAP", "twice"]);
    for (text, wanted, unwanted) in [
        ("let outer = 1; fn f(inner) { print(", "inner", "outer"),
        ("pattern(\"block\").", "rotate", "scatter"),
        ("place(\"gl", "glider", "step"),
        ("let n = 1; print(`${sc", "scatter", "rotate"),
    ] {
        let names = editor.completions(text);
        assert!(names.contains(&wanted.into()) && !names.contains(&unwanted.into()), "{text}: {names:?}");
    }
    assert!(editor.completions("// st").is_empty() && editor.completions("print(\"gl").is_empty());

    let help = editor.ask_after("signatureHelp", "place(pattern(\"a,b\"), [1, 2][0], ");
    let active = &help["signatures"][help["activeSignature"].as_u64().unwrap() as usize];
    assert_eq!((&active["label"], &help["activeParameter"]), (&json!("place(p, x, y)"), &json!(2)));
    assert_eq!(active["parameters"][2]["label"], "y");

    let place = editor.ask_after("definition", &format!("{import}lib::twice"));
    assert_eq!(
        (&place["uri"], &place["range"]["start"]["line"]),
        (&json!(editor.uri("lib.rhai")), &json!(2))
    );
    assert_eq!(editor.ask_after("documentSymbol", "fn f(a) {")[0]["name"], "f(a)");
    editor.stop();
}

#[test]
fn wrong_messages_do_not_end_it() {
    let mut editor = Editor::start();
    editor.server.stdin.as_mut().unwrap().write_all(b"Content-Length: 2\r\n\r\n{]").unwrap();
    let header: Vec<_> = (&mut editor.replies).lines().take(2).map(Result::unwrap).collect();
    let length = header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    let reply: Value = serde_json::from_reader((&mut editor.replies).take(length)).unwrap();
    assert_eq!((reply.get("id"), &reply["error"]["code"]), (Some(&Value::Null), &json!(-32700)));
    editor.tell("textDocument/didChange", json!({"textDocument": 5}));
    assert_eq!(editor.ask("textDocument/rename", json!({})), -32601);
    assert_eq!(editor.ask("textDocument/hover", json!([])), -32602);
    let unopened = json!({"textDocument": {"uri": "untitled:1"}, "position": {"line": 9, "character": 9}});
    assert_eq!(editor.ask("textDocument/hover", unopened), Value::Null);
    editor.stop();
}

#[test]
fn answers_take_the_forms_that_the_editor_asks_for() {
    let mut plain = Editor::start();
    let hover = plain.ask_after("hover", "step")["contents"].take();
    assert!(hover["kind"] == "plaintext" && !hover["value"].as_str().unwrap().contains("```"), "{hover}");
    assert!(plain.ask_after("completion", "ste")[0]["documentation"].is_string());
    plain.stop();
    let mut rich = Editor::start_with(json!({
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
    }));
    assert_eq!(rich.ask_after("hover", "step")["contents"]["kind"], "markdown");
    assert_eq!(
        rich.ask_after("signatureHelp", "get(")["signatures"][0]["parameters"][1]["label"],
        json!([7, 8])
    );
    rich.stop();
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let mut editor = Editor::start();
    let found = editor.open("a.rhai", "// a note\rstep();\rplcae();");
    assert_eq!(found[0]["range"]["start"], json!({"line": 2, "character": 0}));
    editor.stop();
}

#[test]
fn nothing_is_done_before_initialize_or_after_shutdown() {
    let mut editor = Editor::spawn();
    let opened = json!({"textDocument": {"uri": "untitled:1", "languageId": "rhai", "version": 1, "text": "fn f() {}"}});
    editor.tell("textDocument/didOpen", opened.clone());
    assert_eq!(editor.ask("shutdown", Value::Null), -32002);
    assert!(editor.ask("initialize", json!({"capabilities": {}})).is_object());
    assert_eq!(editor.ask("textDocument/documentSymbol", opened.clone()), Value::Null);
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.ask("initialize", json!({"capabilities": {}})), -32600);
    editor.tell("textDocument/didOpen", opened);
    editor.tell("exit", Value::Null);
    assert_eq!(std::io::read_to_string(editor.replies).unwrap(), "");
    assert!(editor.server.wait().unwrap().success());
}
