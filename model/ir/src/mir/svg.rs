//! A control-flow graph written as SVG.

use std::fmt::{self, Display, Formatter};

use super::layers::Edge;
use super::layout::{Layout, Point, Route, Size};
use crate::BlockId;

/// Longer lines are cut to this many characters.
const MAX_LINE: usize = 48;
const LINE_HEIGHT: i32 = 15;
const PADDING: i32 = 8;
const MIN_WIDTH: i32 = 72;
const ARROW_LENGTH: i32 = 8;

/// How a box or an edge is drawn.
#[derive(Clone, Copy)]
struct Pen {
    colour: &'static str,
    width: u32,
}

const PLAIN: Pen = Pen { colour: "#57606a", width: 1 };
const MARKED: Pen = Pen { colour: "#d1242f", width: 3 };

/// A graph that displays as an SVG document.
pub(super) struct Picture {
    /// The lines of each block.
    blocks: Vec<Vec<String>>,
    sizes: Vec<Size>,
    edges: Vec<Edge>,
    marked: Option<(Option<BlockId>, BlockId)>,
    layout: Layout,
}

impl Picture {
    /// Lays out blocks with these listings, which must hold only characters that XML allows.
    pub fn new(
        listings: impl Iterator<Item = String>,
        entry: BlockId,
        edges: Vec<Edge>,
        marked: Option<(Option<BlockId>, BlockId)>,
    ) -> Self {
        let blocks: Vec<Vec<_>> = listings.map(|listing| listing.lines().map(shorten).collect()).collect();
        let sizes: Vec<_> = blocks.iter().map(|lines| box_size(lines)).collect();
        let layout = Layout::new(&sizes, entry, &edges);
        Self { blocks, sizes, edges, marked, layout }
    }
}

impl Display for Picture {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Size { width, height } = self.layout.size;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {width} {height}" font-family="monospace" font-size="12" xml:space="preserve">"#)?;
        writeln!(f, r##"<rect width="100%" height="100%" fill="#fff"/>"##)?;
        for (block, lines) in self.blocks.iter().enumerate() {
            let pen = if self.marked.is_some_and(|(_, to)| to.index() == block) { MARKED } else { PLAIN };
            write_block(f, lines, self.layout.corners[block], self.sizes[block], pen)?;
        }
        // The marked edge comes last, over those that share a line with it.
        let is_marked = |edge: &Edge| self.marked == Some((Some(edge.from), edge.to));
        let mut edges: Vec<_> = self.edges.iter().zip(&self.layout.routes).collect();
        edges.sort_by_key(|(edge, _)| is_marked(edge));
        for (edge, route) in edges {
            write_edge(f, route, edge.label, if is_marked(edge) { MARKED } else { PLAIN })?;
        }
        writeln!(f, "</svg>")
    }
}

fn shorten(line: &str) -> String {
    let line = line.trim();
    if line.chars().count() <= MAX_LINE {
        line.to_owned()
    } else {
        line.chars().take(MAX_LINE - 1).chain(['…']).collect()
    }
}

/// Takes a column to be 7.5 pixels, and any character outside ASCII to fill two.
fn text_width(text: &str) -> i32 {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<i32>() * 15 / 2
}

fn box_size(lines: &[String]) -> Size {
    let width = lines.iter().map(|line| text_width(line)).max().unwrap_or(0) + 2 * PADDING;
    Size { width: width.max(MIN_WIDTH), height: lines.len() as i32 * LINE_HEIGHT + 2 * PADDING }
}

fn write_block(f: &mut Formatter<'_>, lines: &[String], corner: Point, size: Size, pen: Pen) -> fmt::Result {
    let (Point { x, y }, Size { width, height }) = (corner, size);
    write!(f, r#"<g class="block"><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" "#)?;
    writeln!(f, r##"fill="#f6f8fa" stroke="{}" stroke-width="{}"/>"##, pen.colour, pen.width)?;
    for (row, line) in (1..).zip(lines) {
        let weight = if row == 1 { r#" font-weight="bold""# } else { "" };
        let text = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        writeln!(f, r#"<text x="{}" y="{}"{weight}>{text}</text>"#, x + PADDING, y + PADDING + row * LINE_HEIGHT - 4)?;
    }
    writeln!(f, "</g>")
}

/// An edge as the data of two paths, and the start of its label.
struct Arrow {
    line: String,
    head: String,
    label_at: Point,
}

impl Arrow {
    /// An arrow that is vertical at each of two or more points. `sign` is 1 if it goes down and -1 if up.
    fn through(points: &[Point], sign: i32, label: &str) -> Self {
        let (start, tip) = (points[0], points[points.len() - 1]);
        let neck = tip.y - sign * ARROW_LENGTH;
        // The line is written from the head backwards, so that the dashes of edges that share it coincide.
        let mut line = format!("M{} {neck}", tip.x);
        for [to, from] in points.array_windows().rev().filter(|[to, from]| to.x != from.x) {
            let begin = if from.y == tip.y { neck } else { from.y };
            let middle = begin.midpoint(to.y);
            line += &format!("V{begin}C{} {middle} {} {middle} {} {}", from.x, to.x, to.x, to.y);
        }
        line += &format!("V{}", start.y);
        let head = format!("M{} {}l-4 {}h8z", tip.x, tip.y, neck - tip.y);
        // The label is on the side that the line does not bend to.
        let bends_right = points.iter().take(3).any(|point| point.x > start.x);
        let x = if bends_right { start.x - 4 - text_width(label) } else { start.x + 4 };
        Self { line, head, label_at: Point { x, y: start.y + 4 + sign * 9 } }
    }

    fn self_loop(Point { x, y }: Point) -> Self {
        let (low, high, far) = (y + 8, y - 8, x + 22);
        Self {
            line: format!("M{} {high}C{far} {high} {far} {low} {x} {low}", x + ARROW_LENGTH),
            head: format!("M{x} {high}l{ARROW_LENGTH} -4v8z"),
            label_at: Point { x: x + 20, y: y + 4 },
        }
    }
}

/// Writes an edge, dashed if it closes a cycle.
fn write_edge(f: &mut Formatter<'_>, route: &Route, label: &str, pen: Pen) -> fmt::Result {
    const DASHED: &str = r#" stroke-dasharray="6 3""#;
    let (Arrow { line, head, label_at }, dashes) = match route {
        Route::Down(points) => (Arrow::through(points, 1, label), ""),
        Route::Up(points) => (Arrow::through(points, -1, label), DASHED),
        Route::SelfLoop(point) => (Arrow::self_loop(*point), DASHED),
    };
    let Pen { colour, width } = pen;
    write!(f, r#"<g class="edge" fill="{colour}" stroke="{colour}" stroke-width="{width}">"#)?;
    write!(f, r#"<path d="{line}" fill="none"{dashes}/><path d="{head}"/>"#)?;
    if !label.is_empty() {
        write!(f, r#"<text x="{}" y="{}" stroke="none">{label}</text>"#, label_at.x, label_at.y)?;
    }
    writeln!(f, "</g>")
}
