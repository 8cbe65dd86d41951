//! Drawing control-flow graphs. The SVG is parsed, and the graph is read back from where things are in it.

use hakofuzz_core::List;
use hakofuzz_ir::json::read_mir;
use hakofuzz_ir::mir::{Function, MAX_DRAWN_BLOCKS, Module};
use hakofuzz_ir::{BlockId, FunctionId, Inst, Op};
use proptest::prelude::*;
use roxmltree::{Document, Node};
use serde_json::{Value as Json, json};

const RED: &str = "#d1242f";

type Point = (f64, f64);

/// A function whose blocks have these targets. A block with none is empty, and the others differ in size.
fn graph(targets: &[Vec<usize>]) -> Module {
    let block = |(id, targets): (usize, &Vec<usize>)| {
        let filler =
            json!({"op": "const", "dst": 1, "value": {"type": "i64", "value": 10_i64.pow(id as u32 * 7 % 18)}});
        let mut insts = vec![filler; id % 4];
        match targets[..] {
            [target] => insts.push(json!({"op": "jump", "target": target})),
            [then, otherwise] => insts.push(json!({"op": "branch", "cond": 1, "then": then, "else": otherwise})),
            _ => insts.clear(),
        }
        json!({"id": id, "instructions": insts})
    };
    let blocks: Vec<Json> = targets.iter().enumerate().map(block).collect();
    read_mir(&json!({"functions": [{"name": "main", "blocks": blocks}]}).to_string()).unwrap()
}

fn svg(module: &Module) -> String {
    module.to_svg(&module.functions[0], None).unwrap()
}

fn number(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

fn groups<'a>(document: &'a Document, class: &str) -> Vec<Node<'a, 'a>> {
    document.descendants().filter(|node| node.attribute("class") == Some(class)).collect()
}

fn texts<'a>(node: Node<'a, 'a>) -> Vec<&'a str> {
    node.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()).collect()
}

#[derive(Debug, Clone, Copy)]
struct Rect {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Rect {
    fn of(block: Node) -> Self {
        let rect = block.first_element_child().unwrap();
        let (left, top) = (number(rect, "x"), number(rect, "y"));
        Self { left, top, right: left + number(rect, "width"), bottom: top + number(rect, "height") }
    }

    fn spanning(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    fn holds(self, (x, y): Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }
}

/// The points and control points of a path's absolute commands.
fn points(path: Node) -> Vec<Point> {
    let data = path.attribute("d").unwrap().split('l').next().unwrap();
    let mut points: Vec<Point> = Vec::new();
    for command in data.split(['M', 'V', 'C']).skip(1) {
        let numbers: Vec<f64> = command.split(' ').map(|number| number.parse().unwrap()).collect();
        match numbers[..] {
            [y] => points.push((points.last().unwrap().0, y)),
            _ => points.extend(numbers.chunks(2).map(|pair| (pair[0], pair[1]))),
        }
    }
    points
}

/// The blocks that an edge's tail and head touch, and its label.
fn read_edge(edge: Node, boxes: &[Rect]) -> (usize, usize, String) {
    let block_at = |point| boxes.iter().position(|rect| rect.holds(point)).unwrap();
    let line = edge.first_element_child().unwrap();
    let (tail, tip) = (points(line).pop().unwrap(), points(line.next_sibling_element().unwrap())[0]);
    (block_at(tail), block_at(tip), texts(edge).concat())
}

/// Checks that the picture shows exactly this graph, within its bounds, with nothing drawn over a box.
fn check(targets: &[Vec<usize>]) {
    let module = graph(targets);
    let text = svg(&module);
    assert_eq!(text, svg(&module));
    let document = Document::parse(&text).unwrap();
    let root = document.root_element();
    let page = Rect::spanning((0.0, 0.0), (number(root, "width"), number(root, "height")));

    let boxes: Vec<_> = groups(&document, "block").into_iter().map(Rect::of).collect();
    assert_eq!(boxes.len(), targets.len());
    for (n, rect) in boxes.iter().enumerate() {
        assert!(page.holds((rect.left, rect.top)) && page.holds((rect.right, rect.bottom)), "{rect:?}");
        assert!(!boxes[..n].iter().any(|other| other.overlaps(*rect)), "{rect:?}");
    }

    let edges = groups(&document, "edge");
    for edge in &edges {
        for &[a, b] in points(edge.first_element_child().unwrap()).array_windows() {
            assert!(page.holds(b) && !boxes.iter().any(|rect| rect.overlaps(Rect::spanning(a, b))), "{a:?} {b:?}");
        }
    }
    let mut expected = Vec::new();
    for (from, targets) in targets.iter().enumerate() {
        let labels: &[&str] = match targets[..] {
            [then, otherwise] if then == otherwise => &["T/F"],
            [_, _] => &["T", "F"],
            _ => &[""],
        };
        expected.extend(targets.iter().zip(labels).map(|(&to, label)| (from, to, label.to_string())));
    }
    assert_eq!(edges.iter().map(|&edge| read_edge(edge, &boxes)).collect::<Vec<_>>(), expected);
}

/// A chain of the most blocks that are drawn, each with one more edge.
fn chain(other: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
    (0..MAX_DRAWN_BLOCKS - 1).map(|block| vec![block + 1, other(block)]).chain([vec![]]).collect()
}

#[test]
fn odd_shapes_are_drawn() {
    // An empty block, self loops, equal targets, a cycle with two entries, and unreachable blocks.
    check(&[vec![]]);
    check(&[vec![0]]);
    check(&[vec![0, 0]]);
    check(&[vec![1, 1], vec![1, 0]]);
    check(&[vec![1, 2], vec![2], vec![1]]);
    check(&[vec![1], vec![], vec![1, 0], vec![4], vec![3], vec![]]);
}

#[test]
fn a_function_without_blocks_is_an_empty_picture() {
    let text = Module::default().to_svg(&Function::default(), None).unwrap();
    assert!(groups(&Document::parse(&text).unwrap(), "block").is_empty());
}

#[test]
fn the_largest_graphs_are_drawn() {
    check(&chain(|block| (block + MAX_DRAWN_BLOCKS / 2) % MAX_DRAWN_BLOCKS));
    check(&chain(|block| block * block * 31 % MAX_DRAWN_BLOCKS));
    check(&vec![vec![]; MAX_DRAWN_BLOCKS]);
    let module = graph(&vec![vec![]; MAX_DRAWN_BLOCKS + 1]);
    assert_eq!(module.to_svg(&module.functions[0], None), None);
}

#[test]
fn edges_to_one_block_share_a_line() {
    for targets in [chain(|_| MAX_DRAWN_BLOCKS - 1), chain(|_| 0)] {
        check(&targets);
        let text = svg(&graph(&targets));
        assert!(number(Document::parse(&text).unwrap().root_element(), "width") < 600.0);
    }
}

#[test]
fn only_the_marked_block_and_edge_are_red() {
    let module = graph(&[vec![1, 3], vec![2, 3], vec![3], vec![]]);
    for (from, expected) in [(Some(BlockId(1)), vec![(1, 3, "F".to_owned())]), (None, vec![])] {
        let text = module.to_svg(&module.functions[0], Some((from, BlockId(3)))).unwrap();
        let document = Document::parse(&text).unwrap();
        let is_red = |group: &&Node| group.descendants().any(|node| node.attribute("stroke") == Some(RED));
        let blocks = groups(&document, "block");
        assert_eq!(blocks.iter().filter(is_red).map(|&block| texts(block)).collect::<Vec<_>>(), [["bb3:"]]);
        let boxes: Vec<_> = blocks.into_iter().map(Rect::of).collect();
        let edges = groups(&document, "edge");
        assert_eq!(edges.iter().filter(is_red).map(|&edge| read_edge(edge, &boxes)).collect::<Vec<_>>(), expected);
    }
}

/// A module in which `text` is a string constant and the name of a function that is called.
fn quoting(text: &str) -> Module {
    let constant = json!({"op": "const", "dst": 1, "value": {"type": {"box_type": "StringBox"}, "value": text}});
    let function = json!({"name": text, "blocks": [{"id": 0, "instructions": [constant]}]});
    let mut module = read_mir(&json!({"functions": [function]}).to_string()).unwrap();
    let call = Op::Call(FunctionId(0), List::EMPTY);
    module.functions[0][BlockId(0)].push(Inst { dst: None, op: call });
    module
}

#[test]
fn program_text_stays_text() {
    let module = quoting("</g>&lt;]]>\u{1b}\0\u{ffff}é");
    let text = svg(&module);
    let shown = r"</g>&lt;]]>\u{1b}\0\u{ffff}é";
    let expected = ["bb0:".to_owned(), format!("%1 = const \"{shown}\""), format!("call {shown}")];
    assert_eq!(texts(Document::parse(&text).unwrap().root()), expected);
    assert!(!module.to_dot().contains(['\u{1b}', '\0']));
}

#[test]
fn long_lines_end_in_an_ellipsis() {
    let text = svg(&quoting(&"&".repeat(100)));
    assert_eq!(texts(Document::parse(&text).unwrap().root())[2], format!("call {}…", "&".repeat(42)));
}

fn any_graph() -> impl Strategy<Value = Vec<Vec<usize>>> {
    (1..24_usize).prop_flat_map(|blocks| prop::collection::vec(prop::collection::vec(0..blocks, 0..=2), blocks))
}

proptest! {
    #[test]
    fn any_graph_can_be_read_back(targets in any_graph()) {
        check(&targets);
    }

    #[test]
    fn any_text_gives_well_formed_xml(text in any::<Vec<char>>()) {
        Document::parse(&svg(&quoting(&String::from_iter(text)))).unwrap();
    }
}
