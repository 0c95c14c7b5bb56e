//! Bounds how far reading runs ahead of judging, in answers and in the bytes of their problems.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::lock;
use crate::input::MIB;
use crate::suite::Problem;

const MOST_ANSWERS: usize = 4096;
const MOST_BYTES: usize = 64 * MIB;
/// Reading goes on at this many answers, so that it is not woken for each one.
const RESUME: usize = MOST_ANSWERS * 3 / 4;
/// A problem of no more bytes is bounded well enough by the count of answers.
const LIGHT: usize = 4096;

#[derive(Default)]
pub struct Window {
    inside: Mutex<Inside>,
    roomier: Condvar,
}

#[derive(Default)]
struct Inside {
    answers: usize,
    bytes: usize,
    /// How many of the answers are to each heavy problem.
    problems: HashMap<String, usize>,
    closed: bool,
}

/// An answer's place in the window, which is free again when this is dropped.
pub struct Seat<'a> {
    window: &'a Window,
    /// The id and the weight of its problem, if that is heavy.
    heavy: Option<(String, usize)>,
}

impl Window {
    /// Waits for room, unless the window is closed. The first heavy problem may be of any weight.
    pub fn enter(&self, problem: Option<&Problem>) -> Option<Seat<'_>> {
        let heavy = problem.filter(|it| it.weight > LIGHT).map(|it| (it.id.clone(), it.weight));
        let is_full = |inside: &mut Inside| {
            let too_heavy = heavy.as_ref().is_some_and(|(id, weight)| {
                inside.bytes + weight > MOST_BYTES && !inside.problems.contains_key(id)
            });
            !inside.closed && (inside.answers >= MOST_ANSWERS || too_heavy && inside.bytes > 0)
        };
        let inside = self.roomier.wait_while(lock(&self.inside), is_full);
        let inside = &mut *inside.unwrap_or_else(PoisonError::into_inner);
        if inside.closed {
            return None;
        }
        if let Some((id, weight)) = &heavy {
            let answers = inside.problems.entry(id.clone()).or_default();
            inside.bytes += if *answers == 0 { *weight } else { 0 };
            *answers += 1;
        }
        inside.answers += 1;
        Some(Seat { window: self, heavy })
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
        if let Some((id, weight)) = &self.heavy {
            match inside.problems.get_mut(id) {
                Some(answers @ 2..) => *answers -= 1,
                _ => {
                    inside.problems.remove(id);
                    inside.bytes = inside.bytes.saturating_sub(*weight);
                }
            }
        }
        if self.heavy.is_some() || inside.answers == RESUME {
            self.window.roomier.notify_all();
        }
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

    #[test]
    fn a_full_window_opens_before_it_is_empty() {
        let window = Window::default();
        let mut seats: Vec<_> = (0..MOST_ANSWERS).map(|_| window.enter(None).unwrap()).collect();
        std::thread::scope(|scope| {
            let next = scope.spawn(|| window.enter(None).is_some());
            std::thread::sleep(std::time::Duration::from_millis(20));
            assert!(!next.is_finished());
            seats.truncate(RESUME);
            assert!(next.join().unwrap());
        });
    }
}
