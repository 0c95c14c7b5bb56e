//! Values at sample points, for what algebra cannot open: nested roots, identities of functions.

use num_traits::ToPrimitive;

use super::algebra::{Atom, Exact, Sum, bits};

/// Small, large and negative, so that `√(x²)` is not taken for `x`.
const POINTS: [f64; 6] = [0.21, 0.57, 1.7, 7.3, 19.0, -2.6];

/// The bits of a float at each point.
pub type Samples = [u64; POINTS.len()];

pub fn samples(at: impl Fn(usize) -> f64) -> Samples {
    std::array::from_fn(|point| at(point).to_bits())
}

impl Atom {
    /// Its name moves it off each point, so that no two variables go together.
    pub fn variable(name: &str) -> Self {
        let seed = name.bytes().fold(0.0, |seed, byte| (seed * 7.77 + f64::from(byte)) % 1000.0);
        let at =
            |point: usize| POINTS[point] * (1.0 + (seed * 0.618_034 * (point + 1) as f64) % 0.49);
        Self::Unknown(name.into(), samples(at))
    }
}

fn terms(sum: &Sum, point: usize) -> impl Iterator<Item = f64> {
    let base = move |atom: &Atom| match atom {
        Atom::Prime(prime) => *prime as f64,
        Atom::Constant(_, bits) => f64::from_bits(*bits),
        Atom::Unknown(_, samples) => f64::from_bits(samples[point]),
        Atom::Imaginary => f64::NAN,
    };
    sum.iter().map(move |(powers, by)| {
        let factors =
            powers.iter().map(|(atom, n)| base(atom).powf(n.to_f64().unwrap_or(f64::NAN)));
        by.to_f64().unwrap_or(f64::NAN) * factors.product::<f64>()
    })
}

impl Exact {
    /// NaN where it is not a real number.
    pub fn at(&self, point: usize) -> f64 {
        match self {
            Self::Rational(value) => value.to_f64().unwrap_or(f64::NAN),
            Self::Quotient(top, bottom) => {
                terms(top, point).sum::<f64>() / terms(bottom, point).sum::<f64>()
            }
        }
    }

    /// The nearest float, for a real number.
    pub fn float(&self) -> Option<f64> {
        (!self.has_unknowns()).then(|| self.at(0)).filter(|value| value.is_finite())
    }
}

/// Whether terms with a function or a nested root cancel wherever they are defined. Their
/// coefficients must be small, or a long decimal could do that by approximation.
pub fn vanishes(sum: &Sum) -> bool {
    let names = sum.keys().flat_map(|powers| powers.keys()).filter_map(|atom| match atom {
        Atom::Constant(name, _) | Atom::Unknown(name, _) => Some(name),
        _ => None,
    });
    // `tanh(20)` and `cos(1/10000000)` are 1 only to a float.
    let saturates = |name: &String| {
        name.contains("tanh") || name.split(|c: char| !c.is_ascii_digit()).any(|n| n.len() > 4)
    };
    let cancels = |point| {
        let size: f64 = terms(sum, point).map(f64::abs).sum();
        size.is_normal().then(|| terms(sum, point).sum::<f64>().abs() < 1e-12 * size)
    };
    let defined = || (0..POINTS.len()).filter_map(cancels);
    names.clone().any(|name| name.contains('('))
        && !names.clone().any(saturates)
        && sum.values().all(|by| bits(by) <= 28)
        && defined().all(|cancels| cancels)
        && defined().count() > 1
}
