//! Which definition of one variable reaches each block.

use irpad_ir::Inst;
use tiny_sort::stable::sort_by_key;

use super::frontier::Place;

#[derive(Clone, Copy)]
pub enum Definition {
    Uninitialised,
    Store(Inst),
    /// The phi that the block with this number among the variable's joins may need.
    Join(usize),
}

/// The nearest definition up the dominator tree, as a step function over the preorder.
#[derive(Default)]
pub struct Reaching {
    steps: Vec<(u32, Definition)>,
    /// The definitions whose subtrees the sweep is in, each with its end.
    open: Vec<(u32, Definition)>,
}

impl Reaching {
    /// Starts over with these definitions. Of two in one block, the later one counts.
    pub fn set(&mut self, definitions: &mut [(Place, Definition)]) {
        self.steps.clear();
        sort_by_key(definitions, |(place, _)| place.first);
        for &(place, definition) in &*definitions {
            self.close_until(place.first);
            self.open.push((place.end, definition));
            self.steps.push((place.first, definition));
        }
        self.close_until(u32::MAX);
    }

    /// What holds at the end of a block.
    pub fn leaving(&self, place: Place) -> Definition {
        let passed = self.steps.partition_point(|&(first, _)| first <= place.first);
        self.steps[..passed].last().map_or(Definition::Uninitialised, |step| step.1)
    }

    fn close_until(&mut self, first: u32) {
        while let Some(&(end, _)) = self.open.last().filter(|&&(end, _)| end <= first) {
            self.open.pop();
            self.steps.push((end, self.open.last().map_or(Definition::Uninitialised, |it| it.1)));
        }
    }
}
