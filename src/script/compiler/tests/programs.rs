//! Random programs. They are mostly right about types, so that they get far, and wrong now and then.

use crate::session::Random;

const PRELUDE: &str = r#"
const SIZE = 5; const TABLE = [3, 1, [4, 1], 5.5, "nine"];
fn mix(x, y) { if x > y { x - y } else { y + x } }
fn ways(n) { if n < 2 { 1 } else { ways(n - 1) + ways(n - 2) } }
fn first(all) { for item in all { return item; } }
fn longer(all, item) { all.push(item); all }
fn bump(by) { this += by; this }
fn stock(item) { this.push(item); if this.len() > 6 { this.remove(0); } }
fn risky(n) { if n % 5 == 0 { throw n; } 60 / (n % 4) }
fn limit() { global::SIZE + global::TABLE[2][0] }
fn nothing() {}
let a = 3; let b = -2; let u = 0.75; let flag = true; let any = (); let word = "ab";
let list = [4, -1, 7, 0, 2]; let rows = [[1, 2], [3.5, 4], []]; let map = #{k: 1, inner: #{n: 2}, all: [1]};
let held = 1; let pile = [1, 2]; let add = |n| { held += 1; pile = [n, held]; n };
"#;

const REPORT: &str = "print([a, b, u, flag, any, word, list, rows, map, held, pile, population()]);";

/// For each kind of thing, what it may be. `<kind>` stands for another.
const GRAMMAR: &[(&str, &[&str])] = &[
    (
        "i",
        &["a", "b", "0", "1", "2", "3", "7", "-1", "round", "round", "SIZE", "held", "list.len()", "local"],
    ),
    ("f", &["u", "0.1", "0.0", "1.5", "-2.25", "1e-17", "0.30000000000000004", "round.to_float()"]),
    ("b", &["flag", "true", "false", "round.is_odd()"]),
    ("s", &["word", "\"k\"", "\"inner\"", "\"\"", "\"ab\""]),
    ("l", &["list", "pile", "[]", "[1, 2, 3]", "TABLE", "map.all"]),
    (
        "v",
        &[
            "any",
            "()",
            "'c'",
            "a",
            "u",
            "word",
            "list",
            "map.inner",
            "9223372036854775807",
            "(-9223372036854775807 - 1)",
            "(0.0 / 0.0)",
            "(1.0 / 0.0)",
        ],
    ),
    (
        "int",
        &[
            "<i>",
            "(<int> <+|-|*|&|^|\\> <int>)",
            "(<int> </|%> <3|8|-1|<int>>)",
            "(<int> <«|»> <1|64|-3|<int>>)",
            "(<i> ** <2|3|<i>>)",
            "(-<int>)",
            "abs(<int>)",
            "<min|max>(<int>, <int>)",
            "(<int>).sign()",
            "(<int>).clamp(<-4|<i>>, 9)",
            "(<float> % 99.0).to_int()",
            "list[<index>]",
            "rows[0][<0|1|-1>]",
            "map.k",
            "map[\"inner\"].n",
            "(map[<text>] ?? 5)",
            "(<list>).len()",
            "len(<list>)",
            "list.len",
            "(<text>).len()",
            "mix(<int>, <int>)",
            "ways(<int> % 6)",
            "risky(<int>)",
            "limit()",
            "add.call(<int>)",
            "call(add, <int>)",
            "(if <bool> { <int> } else { <int> })",
            "(switch <int> % 5 { 0 \\ -1 =» <int>, 2 if <bool> =» 8, 1..3 =» <int>, _ =» 9 })",
            "(switch <text> { \"k\" =» 1, \"ab\" \\ \"\" =» <int>, _ =» 3 })",
            "{ a = <int> % 50; b }",
            "{ let t = <int>; t * 2 }",
            "b.bump(1)",
            "(list.pop() ?? 0)",
            "random(0..<9|<int>>)",
            "random(<i>..=7)",
            "state(<int>, 1)",
            "neighbors(<int>, <i>)",
            "(loop { break <int>; })",
            "(<list>).map(\\x\\ <int>).len()",
            "list.filter(\\x\\ x » <i>).len()",
            "list.map(\\x, k\\ x + k).sum()",
        ],
    ),
    ("index", &["0", "-1", "round % 3", "<int> % 3", "<i>"]),
    (
        "float",
        &[
            "<f>",
            "(<float> <+|-|*|/|%> <number>)",
            "(<int> <+|-|*|/> <float>)",
            "(<f> ** <2|0.5>)",
            "(-<float>)",
            "sqrt(abs(<float>))",
            "<min|max>(<float>, <number>)",
            "(<float>).<floor|ceiling|round|int|fraction|sin|exp|tanh>()",
            "(<float>).clamp(-1.0, <2.0|2|<f>>)",
            "mix(<float>, <float>)",
            "rows[1][0]",
            "random()",
            "atan(<float>, <f>)",
            "(<any>).to_float()",
        ],
    ),
    ("number", &["<int>", "<float>", "(if <bool> { <int> } else { <float> })", "rows[1][<0|1>]"]),
    (
        "bool",
        &[
            "<b>",
            "(<number> <==|!=|«1|«1=|»1|»1=> <number>)",
            "(<int> <==|«1|»1=> <int>)",
            "(<bool> <&&|\\\\|&|^|==> <bool>)",
            "!<bool>",
            "(<int> <in|!in> <0..5|1..=<i>>)",
            "(<int> in <list>)",
            "(<text> in map)",
            "(<text> <==|!=|«1> <text>)",
            "(<any> <==|!=> ())",
            "(<list> == <list>)",
            "get(<int>, 1)",
            "(<list>).is_empty()",
            "(u * 0.1 + 0.2 == u / 10 + 0.2)",
            "(<list>).some(\\x\\ x == <i>)",
        ],
    ),
    (
        "text",
        &[
            "<s>",
            "`p${<int>}_${<any>}`",
            "(<s> + <any>)",
            "(<int>).to_string()",
            "type_of(<any>)",
            "`${<float>}${<bool>}`",
        ],
    ),
    (
        "list",
        &[
            "<l>",
            "[<int>, <any>]",
            "longer(<list>, <any>)",
            "rows[<index>]",
            "map.keys()",
            "(<l> + <l>)",
            "(if <bool> { <list> } else { list })",
            "{ let t = <list>; t.push(<int>); t }",
            "[list[0], { list[0] = <int>; 1 }, list[0]]",
        ],
    ),
    (
        "any",
        &[
            "<v>",
            "<int>",
            "<float>",
            "<bool>",
            "<text>",
            "<list>",
            "first(<list>)",
            "TABLE[<index>]",
            "#{k: <any>, fixed: 1}",
            "nothing()",
            "any?.k",
            "any?[0]",
            "word[<index>]",
            "(<v> <+|-|*|«1|==> <v>)",
            "(<list>)[<index>]",
            "cells().get(0)?.x",
            "(for x in [<list>][0] { if <bool> { break x; } })",
        ],
    ),
    (
        "change",
        &[
            "<a|b> = <int> % 1000;",
            "<a|b> <+=|-=|^=|%=> <int>;",
            "u = <float> % 64.0;",
            "u <+=|*=|/=> <number>;",
            "flag <=|&=|^=> <bool>;",
            "any = <any>;",
            "<any|a|u|flag> = <any>;",
            "any += <any>;",
            "word <=|+=> <text>; word.truncate(12);",
            "held <=|+=> <int>;",
            "list[<index>] <=|+=|-=> <int> % 99;",
            "rows[<index>] = [<int>, <number>];",
            "rows[1][<0|1>] <=|+=|*=> <number>;",
            "rows[2].push(<any>); rows[2].pop();",
            "if list.len() « 9 { list.push(<int>); } else { list.pop(); }",
            "push(<list|pile>, <int>); list.truncate(9);",
            "pile.push(<int>); pile.truncate(4);",
            "map[<text>] = <any>; if map.len() » 7 { map = #{k: 1, inner: #{n: 2}, all: [1]}; }",
            "map.inner.n <=|+=> <int>;",
            "map.k += 1;",
            "map.all.stock(<any>);",
            "list.stock(<int>);",
            "list.sort(\\x, y\\ <x - y|y - x|x « y>);",
            "list.reverse();",
            "<list|pile> = longer([1, 2, 3], <int>);",
            "<set|toggle>(<int>, 1);",
            "set(<int>, 2, <bool>);",
            "set_state(<i>, 3, <0|1|<i>>);",
            "a.set_bit(2, <bool>);",
            "b[1] = <bool>;",
            "a.tag = <0|0|4>;",
            "print(<any>);",
            "<any>;",
            "TABLE.<len|pop>();",
            "{ let copy = list; copy[0] += 1; a += copy[0] - list[0]; }",
            "{ let row = rows[0]; <statement> print(row); }",
            "{ let t = <any>; <statement> any = t; }",
            "{ const T = <list>; print(T.<len|pop|to_string>()); }",
            "{ let t = <int>; let f = \\\\ { t += 1; t }; f.call(); t *= 2; b = f.call() % 99; }",
            "{ let t = pile; add.call(1); print(t); }",
        ],
    ),
    ("jump", &["continue;", "break;", "throw <any>;", "throw;"]),
    (
        "statement",
        &[
            "<change>",
            "<change>",
            "<change>",
            "<change>",
            "<statement> <statement>",
            "if <bool> { <statement> } else { <statement> }",
            "if <bool> { <jump> }",
            "try { <statement> } catch { b += 1; }",
            "try { <statement> } catch (e) { print(e); <statement> }",
            "for local in <0..3|1..=<i> % 4|range(6, 0, -2)|range(<i> % 3, 4, 11 - round)|range(b % 4, -2, -1 - round % 2)|<i> % 3..2> { <statement> }",
            "for (item, local) in <<l>|[<list>][0]|<text>|snapshot().crop(0, 0, 4, 4)> { any = item; <statement> }",
            "{ let local = 0; while local « 3 { local += 1; <statement> } }",
            "{ let local = 0; do { local += 1; if local » 4 { break; } <statement> } <while|until> <bool>; }",
            "switch <any> { 1 =» { <statement> }, 1.5 \\ () \\ true =» { <statement> }, \"k\" \\ 'c' =» (), 2..9 =» { <statement> } }",
        ],
    ),
];

/// What the grammar writes for the signs that it uses itself.
const SIGNS: [(&str, &str); 9] = [
    ("«1", "<"),
    ("»1", ">"),
    (" « ", " < "),
    (" » ", " > "),
    ("=»", "=>"),
    ("«", "<<"),
    ("»", ">>"),
    ("\\", "|"),
    ("\n\n", "\n"),
];

pub(super) fn program(seed: i64) -> String {
    let mut random = Random::seeded(seed);
    let statements = (0..1 + random.below(5)).map(|_| {
        let statement = expand("<statement>", 4, &mut random);
        // Most are caught, or few programs would get past their first round.
        if random.below(8) == 0 {
            statement
        } else {
            format!("try {{ {statement} }} catch (e) {{ print(e); }}")
        }
    });
    let body = SIGNS
        .iter()
        .fold(statements.collect::<Vec<_>>().join("\n"), |text, (from, to)| text.replace(from, to));
    let rounds = format!("for round in 0..12 {{\nlet local = 2;\n{body}\n{REPORT}\n}}");
    format!("seed({seed});{PRELUDE}{rounds}\n{REPORT}")
}

fn expand(text: &str, depth: u32, random: &mut Random) -> String {
    let Some((before, rest)) = text.split_once('<') else { return text.into() };
    let (mut choices, mut start, mut open) = (Vec::new(), 0, 1);
    for (at, sign) in rest.match_indices(['<', '>', '|']) {
        open += i32::from(sign == "<") - i32::from(sign == ">");
        if open == 0 || (open == 1 && sign == "|") {
            choices.push(&rest[std::mem::replace(&mut start, at + 1)..at]);
        }
        if open == 0 {
            break;
        }
    }
    let chosen = match GRAMMAR.iter().find(|(kind, _)| choices == [*kind]) {
        Some((kind, _)) if ["int", "bool", "list"].contains(kind) && random.below(60) == 0 => {
            expand("<v>", 0, random)
        }
        // The first of each kind leads to no deeper one.
        Some((kind, forms)) if depth == 0 && kind.len() > 1 && *kind != "change" => {
            expand(forms[0], 0, random)
        }
        Some((_, forms)) => {
            expand(forms[random.below(forms.len() as u128) as usize], depth.saturating_sub(1), random)
        }
        None => expand(choices[random.below(choices.len() as u128) as usize], depth, random),
    };
    format!("{before}{chosen}{}", expand(&rest[start..], depth, random))
}
