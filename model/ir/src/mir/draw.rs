//! The control-flow graph as DOT or SVG.

use std::fmt::Write;

use super::layers::Edge;
use super::svg::Picture;
use super::{Function, Module};
use crate::{BlockId, Op};

/// The most blocks that are laid out as SVG. Layout grows with blocks times edges; DOT has no limit.
pub const MAX_DRAWN_BLOCKS: usize = 300;

fn edges(function: &Function) -> Vec<Edge> {
    let mut edges = Vec::new();
    for from in function.block_ids() {
        let edge = |to, label| Edge { from, to, label };
        match function[from].last().map(|inst| inst.op) {
            Some(Op::Jump(to)) => edges.push(edge(to, "")),
            Some(Op::Branch(_, then, otherwise)) if then == otherwise => edges.push(edge(then, "T/F")),
            Some(Op::Branch(_, then, otherwise)) => edges.extend([edge(then, "T"), edge(otherwise, "F")]),
            _ => {}
        }
    }
    edges
}

/// Writes control characters other than newline, and the two others that XML forbids, as Rust escapes.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_debug());
        } else {
            shown.push(c);
        }
    }
    shown
}

impl Module {
    /// One DOT graph, with a cluster for each function.
    pub fn to_dot(&self) -> String {
        let quote = |text: &str| {
            printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
        };
        let mut dot = String::from("digraph cfg {\n  node [shape=box, fontname=monospace];\n");
        for (n, function) in self.functions.iter().enumerate() {
            _ = writeln!(dot, "  subgraph cluster_{n} {{\n    label=\"{}\";", quote(&self.texts[function.name]));
            for block in function.block_ids() {
                let label = quote(&self.show_block(function, block).to_string());
                _ = writeln!(dot, "    f{n}b{} [label=\"{label}\"];", block.0);
            }
            for Edge { from, to, label } in edges(function) {
                _ = writeln!(dot, "    f{n}b{} -> f{n}b{} [label=\"{label}\"];", from.0, to.0);
            }
            dot.push_str("  }\n");
        }
        dot + "}\n"
    }

    /// One function as SVG, with the `marked` block and the edge into it in red. None if it has too many blocks.
    pub fn to_svg(&self, function: &Function, marked: Option<(Option<BlockId>, BlockId)>) -> Option<String> {
        if function.blocks.len() > MAX_DRAWN_BLOCKS {
            return None;
        }
        let listings = function.block_ids().map(|block| printable(&self.show_block(function, block).to_string()));
        Some(Picture::new(listings, function.entry, edges(function), marked).to_string())
    }
}
