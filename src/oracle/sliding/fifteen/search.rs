//! IDA* (Korf, 1985) on the 4x4 board, under the greatest of three lower bounds: the pattern
//! tables on the board, the same tables on its mirror image, and the walking distance.

use super::detours::{self, Automaton};
use super::patterns::{GROUPS, STARTS};
use super::walking::Walking;

pub struct Bounds {
    pub patterns: Vec<u8>,
    pub walking: Walking,
    pub detours: Automaton,
}

/// Reflection in the main diagonal, which maps the goal to itself once tiles are renamed.
const fn mirror_cell(cell: usize) -> usize {
    cell % 4 * 4 + cell / 4
}

const fn mirror_tile(tile: usize) -> usize {
    if tile == 0 { 0 } else { mirror_cell(tile - 1) + 1 }
}

/// Where a tile appears in the tables.
#[derive(Clone, Copy)]
struct TileSlot {
    group: u8,
    shift: u8,
    home_row: u8,
}

/// By tile, as itself and then as its mirror image.
static SLOTS: [[TileSlot; 2]; 16] = {
    let mut slots = [[TileSlot { group: 0, shift: 0, home_row: 0 }; 2]; 16];
    let (mut group, mut place) = (0, 0);
    while group < GROUPS.len() {
        let tile = GROUPS[group][place];
        let slot =
            TileSlot { group: group as u8, shift: 4 * place as u8, home_row: (tile - 1) / 4 };
        slots[tile as usize][0] = slot;
        slots[mirror_tile(tile as usize)][1] = slot;
        place += 1;
        if place == GROUPS[group].len() {
            (group, place) = (group + 1, 0);
        }
    }
    slots
};

/// What changes with every move.
#[derive(Clone, Copy)]
struct Position {
    /// Four bits a cell.
    tiles: u64,
    gap: u8,
    /// The state of the automaton that refuses detours.
    trail: u16,
    /// These two are for the board and for its mirror image.
    estimate: [u8; 2],
    walk: [u16; 2],
}

pub struct TableSearch<'a> {
    tables: &'a Bounds,
    root: Position,
    /// The entry of each group, for the board and for its mirror image.
    entries: [[usize; 3]; 2],
    /// The cells that the gap visits, last first; filled in on the way back from the goal.
    path: Vec<usize>,
    pub nodes: u64,
    budget: u64,
}

impl<'a> TableSearch<'a> {
    /// `tiles` must be solvable.
    pub fn new(tables: &'a Bounds, tiles: [u8; 16], budget: u64) -> Self {
        let mirrored =
            std::array::from_fn(|cell| mirror_tile(tiles[mirror_cell(cell)].into()) as u8);
        let views = [tiles, mirrored];
        let entries = views.map(|view| {
            let mut entries = [STARTS[0], STARTS[1], STARTS[2]];
            for (cell, tile) in view.into_iter().enumerate().filter(|&(_, tile)| tile != 0) {
                let slot = SLOTS[usize::from(tile)][0];
                entries[usize::from(slot.group)] += cell << slot.shift;
            }
            entries
        });
        let root = Position {
            tiles: tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile)),
            gap: tiles.iter().take_while(|&&tile| tile != 0).count() as u8,
            trail: detours::START,
            estimate: entries.map(|view| view.iter().map(|&entry| tables.patterns[entry]).sum()),
            walk: views.map(|view| tables.walking.state(view)),
        };
        Self { tables, root, entries, path: Vec::new(), nodes: 0, budget }
    }

    /// The gap's cells along a shortest solution; or, out of budget, a length that none is below.
    pub fn run(&mut self) -> Result<Vec<usize>, usize> {
        let Position { estimate, walk, .. } = self.root;
        let mut bound = estimate[0].max(estimate[1]).max(self.walking_distance(walk));
        // Every estimate has the parity of the true distance, so bounds go up in twos.
        while !self.descend(self.root, bound) {
            if self.nodes > self.budget {
                return Err(bound.into());
            }
            bound += 2;
        }
        Ok(self.path.iter().rev().copied().collect())
    }

    fn walking_distance(&self, walk: [u16; 2]) -> u8 {
        let distance = &self.tables.walking.distance;
        distance[usize::from(walk[0])] + distance[usize::from(walk[1])]
    }

    /// Whether the goal is within `left` moves of a node whose estimates allow that.
    fn descend(&mut self, node: Position, left: u8) -> bool {
        if node.estimate[0] == 0 {
            return true;
        }
        let gap = node.gap;
        self.nodes <= self.budget
            && (gap >= 4 && self.slide::<0, 0>(node, gap - 4, left - 1)
                || !gap.is_multiple_of(4) && self.slide::<1, 0>(node, gap - 1, left - 1)
                || gap % 4 < 3 && self.slide::<1, 1>(node, gap + 1, left - 1)
                || gap < 12 && self.slide::<0, 1>(node, gap + 4, left - 1))
    }

    /// Slides the tile in `cell`. In view `VIEW` the gap goes up, or down if `DOWN` is 1.
    #[inline(always)]
    fn slide<const VIEW: usize, const DOWN: usize>(
        &mut self,
        node: Position,
        cell: u8,
        left: u8,
    ) -> bool {
        let Bounds { patterns, walking, detours } = self.tables;
        let trail = detours[usize::from(node.trail)][[[0, 3], [1, 2]][VIEW][DOWN]];
        if trail == detours::REFUSED {
            return false;
        }
        self.nodes += 1;
        let tile = node.tiles >> (4 * cell) & 15;
        let slots = SLOTS[tile as usize];
        let mut child = Position { gap: cell, trail, ..node };
        let links = &walking.next[usize::from(node.walk[VIEW])][DOWN];
        child.walk[VIEW] = links[usize::from(slots[VIEW].home_row & 3)];
        if self.walking_distance(child.walk) > left {
            return false;
        }
        let groups = slots.map(|slot| usize::from(slot.group));
        let before = [self.entries[0][groups[0]], self.entries[1][groups[1]]];
        let mut after = before;
        for view in 0..2 {
            let stride = (if view == VIEW { 4 } else { 1 }) << slots[view].shift;
            after[view] = if DOWN == 1 { before[view] - stride } else { before[view] + stride };
            child.estimate[view] =
                node.estimate[view] - patterns[before[view]] + patterns[after[view]];
        }
        if child.estimate[0].max(child.estimate[1]) > left {
            return false;
        }
        child.tiles ^= tile << (4 * cell) | tile << (4 * node.gap);
        [self.entries[0][groups[0]], self.entries[1][groups[1]]] = after;
        let found = self.descend(child, left);
        [self.entries[0][groups[0]], self.entries[1][groups[1]]] = before;
        if found {
            self.path.push(cell.into());
        }
        found
    }
}
