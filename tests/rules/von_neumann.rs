//! Von Neumann's, Nobili's and Hutton's automata, on small drawings.

use crate::{after_in, rule};

/// Sensitised states; ordinary arrows, quiet and excited; special ones likewise; confluent; crossing.
const SYMBOLS: &str = ".12345678→↑←↓⇒⇑⇐⇓▹▵◃▿▸▴◂▾oncb-|+";
const NAMES: [&str; 3] = ["JvN29", "Nobili32", "Hutton32"];

fn after(name: &str, generations: usize, drawing: &str) -> String {
    after_in(SYMBOLS, name, generations, drawing)
}

/// A wire pointing east that holds these pulses, the first at its tip.
fn wire(pulses: &str) -> String {
    pulses.chars().rev().map(|pulse| if pulse == '1' { '⇒' } else { '→' }).collect()
}

#[test]
fn names_are_found_in_any_case() {
    for (text, name, states) in
        [("jvn29", "JvN29", 29), ("JvN-32", "Nobili32", 32), ("HUTTON32", "Hutton32", 32)]
    {
        assert_eq!((rule(text).to_string().as_str(), rule(text).states()), (name, states));
    }
    assert!("JvN30".parse::<lifebox::Rule>().is_err());
    assert_eq!(rule("JvN29").state_name(14), Some("ordinary north, excited"));
}

#[test]
fn a_pulse_follows_a_wire_and_waits_in_a_confluent_state() {
    for name in NAMES {
        assert_eq!(after(name, 3, "⇒→↓. ..→→"), "→→↓. ..⇒→");
        assert_eq!(after(name, 3, "⇒o→→"), "→o⇒→");
    }
}

#[test]
fn a_confluent_state_needs_all_its_inputs() {
    assert_eq!(after("JvN29", 3, "⇒o⇐ .↓."), "→o← .⇓.");
    assert_eq!(after("JvN29", 3, "⇒o← .↓."), "→o← .↓.");
}

#[test]
fn pulses_construct_each_quiet_state() {
    let codes = ["10000", "10001", "1001", "1010", "1011", "1100", "1101", "1110", "1111"];
    for (code, built) in codes.into_iter().zip("→↑←↓▹▵◃▿o".chars()) {
        assert_eq!(after("JvN29", 5, &(wire(code) + ".")), format!("{}{built}", "→".repeat(code.len())));
    }
}

#[test]
fn the_two_kinds_of_arrow_destroy_each_other() {
    assert_eq!(after("JvN29", 1, "⇒▵ ▸↑ ▸o"), "→. ▹. ▹.");
}

#[test]
fn wires_cross_only_with_32_states() {
    let crossing = ".↓. ⇒o→ .↓.";
    assert_eq!(after("JvN29", 2, crossing), ".↓. →o→ .↓.");
    for name in ["Nobili32", "Hutton32"] {
        assert_eq!(after(name, 2, crossing), ".↓. →o⇒ .↓.");
        assert_eq!(after(name, 1, ".⇓. ⇒o→ .↓."), ".↓. →+→ .↓.");
    }
}

#[test]
fn nobilis_confluent_state_remembers_while_it_has_no_output() {
    assert_eq!(after("Nobili32", 9, "⇒o"), "→n");
    assert_eq!(after("JvN29", 9, "⇒o"), "→o");
}

#[test]
fn huttons_wire_turns_and_retracts() {
    assert_eq!(after("Hutton32", 9, &(wire("100010") + ".")), "→→→→→→↑");
    assert_eq!(after("Hutton32", 9, &(wire("100011") + ".")), "→→→→→.↑");
    assert_eq!(after("Hutton32", 9, &(wire("11110") + ".")), "→→→→.o");
    // The same left turn, from a wire that points west.
    assert_eq!(after("Hutton32", 9, ".⇐←←←⇐←"), "↓←←←←←←");
}
