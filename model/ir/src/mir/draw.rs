//! The control-flow graph as DOT or SVG.

use std::fmt::Write;

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::{Function, Module};
use crate::{BlockId, Op};

/// The most blocks that are laid out as SVG. Layout takes quadratic time; DOT has no limit.
pub const MAX_DRAWN_BLOCKS: usize = 300;

const FONT_SIZE: usize = 12;
const MAX_LINE: usize = 48;

/// Every edge, with `T` or `F` if it leaves a branch.
fn edges(function: &Function) -> impl Iterator<Item = (BlockId, BlockId, &'static str)> {
    function.block_ids().flat_map(|from| {
        let branches = matches!(function[from].last().map(|inst| inst.op), Some(Op::Branch(..)));
        let targets = function.successors(from).into_iter().zip(if branches { ["T", "F"] } else { ["", ""] });
        targets.filter_map(move |(to, label)| Some((from, to?, label)))
    })
}

impl Module {
    /// One DOT graph, with a cluster for each function.
    pub fn to_dot(&self) -> String {
        let quote =
            |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l");
        let mut dot = String::from("digraph cfg {\n  node [shape=box, fontname=monospace];\n");
        for (n, function) in self.functions.iter().enumerate() {
            _ = writeln!(dot, "  subgraph cluster_{n} {{\n    label=\"{}\";", quote(&self.texts[function.name]));
            for block in function.block_ids() {
                let label = quote(&self.show_block(function, block).to_string());
                _ = writeln!(dot, "    f{n}b{} [label=\"{label}\"];", block.0);
            }
            for (from, to, label) in edges(function) {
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
        let style = |marked: bool, fill| match marked {
            true => StyleAttr::new(Color::new(0xd1_24_2f_ff), 3, fill, 4, FONT_SIZE),
            false => StyleAttr::new(Color::new(0x57_60_6a_ff), 1, fill, 4, FONT_SIZE),
        };
        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        let nodes: Vec<_> = function
            .block_ids()
            .map(|block| {
                let text = self.show_block(function, block).to_string();
                let lines: Vec<_> = text.lines().map(|line| format!("{:.MAX_LINE$}", line.trim())).collect();
                let width = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
                let size = Point::new((width * FONT_SIZE * 5 / 8 + 16) as f64, ((lines.len() + 1) * FONT_SIZE) as f64);
                let look = style(marked.is_some_and(|(_, to)| to == block), Some(Color::new(0xf6_f8_fa_ff)));
                graph.add_node(Element::create(
                    ShapeKind::new_box(&lines.join("\n")),
                    look,
                    Orientation::LeftToRight,
                    size,
                ))
            })
            .collect();
        for (from, to, label) in edges(function) {
            let arrow = Arrow { look: style(marked == Some((Some(from), to)), None), ..Arrow::simple(label) };
            graph.add_edge(arrow, nodes[from.index()], nodes[to.index()]);
        }
        let mut svg = SVGWriter::new();
        graph.do_it(false, false, false, &mut svg);
        Some(svg.finalize().replace("Times, serif", "monospace"))
    }
}
