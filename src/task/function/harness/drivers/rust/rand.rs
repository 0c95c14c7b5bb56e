// As much of the crate `rand` as HumanEvalPack's tests use. The numbers are the same in every run.
use std::sync::atomic::{AtomicU64, Ordering};

pub struct ThreadRng;

pub fn thread_rng() -> ThreadRng {
    ThreadRng
}

pub fn random<T: TryFrom<i64>>() -> T {
    static STATE: AtomicU64 = AtomicU64::new(1);
    loop {
        let state = STATE.load(Ordering::Relaxed).wrapping_mul(6364136223846793005).wrapping_add(1);
        STATE.store(state, Ordering::Relaxed);
        if let Ok(number) = T::try_from(state as i64 >> 32) {
            return number;
        }
    }
}

pub trait Rng {
    fn gen<T: TryFrom<i64>>(&mut self) -> T {
        random()
    }

    fn gen_range<T: TryFrom<i64> + Into<i64>>(&mut self, low: T, high: T) -> T {
        let (low, high) = (low.into(), high.into());
        T::try_from(low + random::<i64>().rem_euclid(high - low)).ok().unwrap()
    }
}

impl Rng for ThreadRng {}
