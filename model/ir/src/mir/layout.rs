//! Coordinates for a control-flow graph's boxes and edges, in pixels.
//!
//! Each layer is a horizontal band. An edge is vertical inside a band, where it has a place of its own, and moves
//! sideways only in the gaps between bands, so it never runs through a box. `rust-sugiyama` gives the x
//! coordinates; it does not route edges, so it is given the waypoints as vertices.

use std::collections::BTreeSet;
use std::ops::Range;

use rust_sugiyama::configure::{Config, RankingType};

use super::layers::{Edge, Layers};
use crate::BlockId;

const MARGIN: i32 = 12;
/// The least distance between neighbours in a layer.
const SPACING: i32 = 20;
/// The least and the greatest height of the gap between two layers.
const MIN_GAP: i32 = 44;
const MAX_GAP: i32 = 160;
/// The room beside a box for a self loop and its label.
const LOOP_ROOM: i32 = 44;

#[derive(Debug, Clone, Copy)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Size {
    pub width: i32,
    pub height: i32,
}

/// The way that an edge takes.
pub(super) enum Route {
    /// Through these points, from the bottom of one box to the top of another.
    Down(Vec<Point>),
    /// Through these points, from the top of one box to the bottom of another.
    Up(Vec<Point>),
    /// Round this point on the right side of a box.
    SelfLoop(Point),
}

/// Where everything is.
pub(super) struct Layout {
    /// The size of the whole picture.
    pub size: Size,
    /// The top left corner of each block.
    pub corners: Vec<Point>,
    /// The route of each edge.
    pub routes: Vec<Route>,
}

impl Layout {
    /// Lays out blocks of these sizes.
    pub fn new(sizes: &[Size], entry: BlockId, edges: &[Edge]) -> Self {
        let layers = Layers::new(sizes.len(), entry, edges);
        let links = Vec::from_iter(layers.links());
        let mut widths: Vec<_> = sizes.iter().map(|size| size.width).collect();
        widths.resize(layers.layer_of.len(), 0);
        for edge in edges.iter().filter(|edge| edge.from == edge.to) {
            widths[edge.from.index()] += 2 * LOOP_ROOM;
        }
        let centres = centres(&layers, &links, &widths);
        let bands = bands(&layers, &links, sizes, &centres);
        let right = centres.iter().zip(&widths).map(|(centre, width)| centre + width / 2).max().unwrap_or(0);
        let size = Size { width: right + MARGIN, height: bands.last().map_or(0, |band| band.end) + MARGIN };

        let grid = Grid { sizes, edges, layers, centres, bands };
        let corners = (0..sizes.len()).map(|block| grid.corner(block)).collect();
        let routes = edges.iter().zip(&grid.layers.chains).map(|(edge, chain)| grid.route(edge, chain)).collect();
        Self { size, corners, routes }
    }
}

/// The x coordinate of each vertex's centre. Parts of the graph that are not connected stand side by side.
fn centres(layers: &Layers, links: &[(usize, usize)], widths: &[i32]) -> Vec<i32> {
    let vertices: Vec<_> = (0..).zip(widths).map(|(vertex, &width)| (vertex, (f64::from(width), 0.0))).collect();
    let links: Vec<_> = links.iter().map(|&(upper, lower)| (upper as u32, lower as u32)).collect();
    // `Up` finds our layers again, without the default's recursion over all vertices. Transposing is slow.
    let config = Config {
        vertex_spacing: f64::from(SPACING),
        ranking_type: RankingType::Up,
        transpose: false,
        ..Config::default()
    };

    let mut centres = vec![0; widths.len()];
    let mut left = MARGIN;
    for (part, ..) in rust_sugiyama::from_vertices_and_edges(&vertices, &links, &config) {
        let mut part: Vec<_> = part.into_iter().map(|(vertex, (x, _))| (x.round() as i32, vertex)).collect();
        part.sort_unstable();
        let shift = left - part.iter().map(|&(x, vertex)| x - widths[vertex] / 2).min().unwrap_or(0);
        // Where each layer is free from, so that nothing overlaps whatever the crate's coordinates are.
        let mut free = vec![left; widths.len()];
        for (x, vertex) in part {
            let (layer, half) = (layers.layer_of[vertex], widths[vertex] / 2);
            centres[vertex] = (x + shift).max(free[layer] + half);
            free[layer] = centres[vertex] + half + SPACING;
            left = left.max(free[layer]);
        }
    }
    centres
}

/// The y coordinates of each layer. A gap is higher if edges go far sideways in it.
fn bands(layers: &Layers, links: &[(usize, usize)], sizes: &[Size], centres: &[i32]) -> Vec<Range<i32>> {
    let count = layers.layer_of.iter().max().map_or(0, |last| last + 1);
    let mut heights = vec![0; count];
    for (size, &layer) in sizes.iter().zip(&layers.layer_of) {
        heights[layer] = heights[layer].max(size.height);
    }
    let mut gaps = vec![MIN_GAP; count];
    for &(upper, lower) in links {
        let gap = &mut gaps[layers.layer_of[upper]];
        *gap = ((centres[upper] - centres[lower]).abs() / 5).clamp(*gap, MAX_GAP);
    }
    let mut bands = Vec::new();
    let mut top = MARGIN;
    for (height, gap) in heights.into_iter().zip(gaps) {
        bands.push(top..top + height);
        top += height + gap;
    }
    bands
}

/// The layered graph with its vertices placed.
struct Grid<'a> {
    sizes: &'a [Size],
    edges: &'a [Edge],
    layers: Layers,
    centres: Vec<i32>,
    bands: Vec<Range<i32>>,
}

impl Grid<'_> {
    fn band(&self, vertex: usize) -> &Range<i32> {
        &self.bands[self.layers.layer_of[vertex]]
    }

    fn corner(&self, block: usize) -> Point {
        Point { x: self.centres[block] - self.sizes[block].width / 2, y: self.band(block).start }
    }

    /// The x coordinate at which the line to `target` meets a block, having `neighbour` as its next vertex from
    /// there. Lines are spread over a side in the order of their neighbours, so that they do not cross.
    fn port(&self, block: usize, neighbour: usize, target: BlockId) -> i32 {
        let mut lines = BTreeSet::new();
        for (edge, chain) in self.edges.iter().zip(&self.layers.chains) {
            let other = match chain[..] {
                [first, other, ..] if first == block => other,
                [.., other, last] if last == block => other,
                _ => continue,
            };
            if self.layers.layer_of[other] == self.layers.layer_of[neighbour] {
                lines.insert((self.centres[other], edge.to));
            }
        }
        let place = lines.range(..=(self.centres[neighbour], target)).count() as i32;
        self.corner(block).x + self.sizes[block].width * place / (lines.len() as i32 + 1)
    }

    fn route(&self, edge: &Edge, chain: &[usize]) -> Route {
        let &[upper, ref waypoints @ .., lower] = chain else {
            let (corner, size) = (self.corner(edge.from.index()), self.sizes[edge.from.index()]);
            return Route::SelfLoop(Point { x: corner.x + size.width, y: corner.y + size.height / 2 });
        };
        let x = self.port(upper, chain[1], edge.to);
        let band = self.band(upper);
        let mut points = vec![Point { x, y: band.start + self.sizes[upper].height }, Point { x, y: band.end }];
        for &waypoint in waypoints {
            let (x, band) = (self.centres[waypoint], self.band(waypoint));
            points.extend([Point { x, y: band.start }, Point { x, y: band.end }]);
        }
        points.push(Point { x: self.port(lower, chain[chain.len() - 2], edge.to), y: self.band(lower).start });
        if upper == edge.from.index() {
            Route::Down(points)
        } else {
            points.reverse();
            Route::Up(points)
        }
    }
}
