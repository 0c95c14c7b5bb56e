//! Keeps what was made lately, so that memory follows what is in use.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use super::lock;

/// Things by name, each with a weight in bytes. Past the budget, the oldest are let go, and are made
/// again if they are needed. The one weighed last always stays, however heavy it is.
pub struct Shelf<T> {
    budget: usize,
    stock: Mutex<Stock<T>>,
}

struct Stock<T> {
    things: HashMap<String, (Arc<T>, usize)>,
    oldest_first: VecDeque<String>,
    weight: usize,
}

impl<T> Shelf<T> {
    pub fn new(budget: usize) -> Self {
        let stock = Stock { things: HashMap::new(), oldest_first: VecDeque::new(), weight: 0 };
        Self { budget, stock: Mutex::new(stock) }
    }

    pub fn get(&self, name: &str) -> Option<Arc<T>> {
        lock(&self.stock).things.get(name).map(|(thing, _)| Arc::clone(thing))
    }

    /// Gives the thing that is now kept under `name`, which another thread may have put there first.
    pub fn put(&self, name: &str, thing: Arc<T>, weight: usize) -> Arc<T> {
        let stock = &mut *lock(&self.stock);
        let (kept, known) = stock.things.entry(name.to_owned()).or_insert_with(|| {
            stock.oldest_first.push_back(name.to_owned());
            (thing, 0)
        });
        stock.weight += weight.saturating_sub(*known);
        *known = weight.max(*known);
        let kept = Arc::clone(kept);
        while stock.weight > self.budget && stock.things.len() > 1 {
            match stock.oldest_first.pop_front() {
                Some(oldest) if oldest == name => stock.oldest_first.push_back(oldest),
                Some(oldest) => {
                    stock.weight -= stock.things.remove(&oldest).map_or(0, |gone| gone.1)
                }
                None => break,
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_go_first_and_the_last_weighed_stays() {
        let shelf = Shelf::new(10);
        let kept = || ["a", "b", "c"].map(|name| shelf.get(name).map(|thing| *thing));
        for (name, thing) in [("a", 1), ("b", 2), ("b", 9), ("c", 3)] {
            shelf.put(name, Arc::new(thing), 4);
        }
        assert_eq!(kept(), [None, Some(2), Some(3)]);
        shelf.put("b", Arc::new(9), 100);
        assert_eq!(kept(), [None, Some(2), None]);
    }
}
