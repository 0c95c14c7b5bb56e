//! Bounds how far reading runs ahead of judging, in answers and in the bytes of their problems.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::lock;
use crate::input::MIB;
use crate::suite::Problem;

const MOST_ANSWERS: usize = 4096;
const MOST_BYTES: usize = 64 * MIB;

#[derive(Default)]
pub struct Window {
    inside: Mutex<Inside>,
    roomier: Condvar,
}

#[derive(Default)]
struct Inside {
    answers: usize,
    bytes: usize,
    /// How many of the answers are to each problem.
    problems: HashMap<String, usize>,
    closed: bool,
}

/// An answer's place in the window, which is free again when this is dropped.
pub struct Seat<'a> {
    window: &'a Window,
    problem: String,
    weight: usize,
}

impl Window {
    /// Waits for room, unless the window is closed. An empty one takes a problem of any weight.
    pub fn enter(&self, problem: Option<&Problem>) -> Option<Seat<'_>> {
        let (id, weight) = problem.map_or_else(Default::default, |it| (it.id.clone(), it.weight));
        let is_full = |inside: &mut Inside| {
            let too_heavy =
                inside.bytes + weight > MOST_BYTES && !inside.problems.contains_key(&id);
            !inside.closed && inside.answers > 0 && (inside.answers >= MOST_ANSWERS || too_heavy)
        };
        let inside = self.roomier.wait_while(lock(&self.inside), is_full);
        let inside = &mut *inside.unwrap_or_else(PoisonError::into_inner);
        if inside.closed {
            return None;
        }
        let answers = inside.problems.entry(id.clone()).or_default();
        inside.bytes += if *answers == 0 { weight } else { 0 };
        *answers += 1;
        inside.answers += 1;
        Some(Seat { window: self, problem: id, weight })
    }

    pub fn close(&self) {
        lock(&self.inside).closed = true;
        self.roomier.notify_all();
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let inside = &mut *lock(&self.window.inside);
        inside.answers -= 1;
        match inside.problems.get_mut(&self.problem) {
            Some(answers @ 2..) => *answers -= 1,
            _ => {
                inside.problems.remove(&self.problem);
                inside.bytes = inside.bytes.saturating_sub(self.weight);
            }
        }
        self.window.roomier.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problem_weighs_once_and_a_second_heavy_one_waits() {
        const HEAVY: usize = MOST_BYTES + 1;
        let problem = |id: &str| Problem { id: id.into(), weight: HEAVY, ..Problem::default() };
        let window = Window::default();
        let seats = [0; 2].map(|_| window.enter(Some(&problem("a"))).unwrap());
        std::thread::scope(|scope| {
            let other = scope.spawn(|| {
                let _seat = window.enter(Some(&problem("b")));
                lock(&window.inside).bytes
            });
            std::thread::sleep(std::time::Duration::from_millis(20));
            drop(seats);
            assert_eq!(other.join().unwrap(), HEAVY);
        });
        window.close();
        assert!(window.enter(None).is_none());
    }
}
