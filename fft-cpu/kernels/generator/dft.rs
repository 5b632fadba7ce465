//! The algorithms by which a butterfly is built.

use crate::constant::{constant, root};
use crate::program::{Program, Term};

/// The forward DFT of `x`. Every output carries the factor of `x[0]`.
pub fn dft(program: &mut Program, x: &[Term]) -> Vec<Term> {
    let n = x.len();
    // The squarest split has the fewest twiddles; one into coprime factors has none.
    let divisors = || (2..n).filter(|a| n.is_multiple_of(*a) && a * a <= n);
    let coprime =
        divisors().find(|&a| !(2..=a).any(|it| a.is_multiple_of(it) && (n / a).is_multiple_of(it)));
    match (x, coprime, divisors().next_back()) {
        (&[a], ..) => vec![a],
        (&[a, b], ..) => vec![program.add(a, b), program.add(a, -b)],
        (_, Some(a), _) => good_thomas(program, x, a),
        (_, _, Some(a)) => cooley_tukey(program, x, a),
        _ => odd_prime(program, x),
    }
}

/// `a` transforms of every `a`-th input, twiddles, then transforms across them.
fn cooley_tukey(program: &mut Program, x: &[Term], a: usize) -> Vec<Term> {
    let (n, b) = (x.len(), x.len() / a);
    let inner = |i| (0..b).map(|j| x[i + a * j]).collect::<Vec<_>>();
    let rows: Vec<_> = (0..a).map(|i| dft(program, &inner(i))).collect();
    let mut outputs = x.to_vec();
    for k in 0..b {
        let twiddle = |i: usize| root(i * k, n).conj();
        let column: Vec<_> = (0..a).map(|i| program.rotate(rows[i][k], twiddle(i))).collect();
        for (q, term) in dft(program, &column).into_iter().enumerate() {
            outputs[k + b * q] = term;
        }
    }
    outputs
}

/// For coprime `a` and `b`, the Chinese remainder theorem makes it a plain `a × b` transform.
fn good_thomas(program: &mut Program, x: &[Term], a: usize) -> Vec<Term> {
    let (n, b) = (x.len(), x.len() / a);
    let inner = |i| (0..b).map(|j| x[(i * b + j * a) % n]).collect::<Vec<_>>();
    let rows: Vec<_> = (0..a).map(|i| dft(program, &inner(i))).collect();
    let column = |k: usize| rows.iter().map(|row| row[k]).collect::<Vec<_>>();
    let columns: Vec<_> = (0..b).map(|k| dft(program, &column(k))).collect();
    (0..n).map(|k| columns[k % b][k % a]).collect()
}

/// The definition, halved: inputs `j` and `n - j` share a cosine and have opposite sines.
fn odd_prime(program: &mut Program, x: &[Term]) -> Vec<Term> {
    let n = x.len();
    let pair = |j: usize| (j, program.add(x[j], x[n - j]), program.add(x[j], -x[n - j]));
    let pairs: Vec<_> = (1..=n / 2).map(pair).collect();
    let mut outputs = x.to_vec();
    outputs[0] = pairs.iter().fold(x[0], |total, &(_, sum, _)| program.add(total, sum));
    for k in 1..=n / 2 {
        let cosines = pairs.iter().map(|&(j, sum, _)| sum * constant(root(j * k, n).re, 0.0));
        let even = cosines.fold(x[0], |total, term| program.add(total, term));
        let mut sines: Vec<_> =
            pairs.iter().map(|&(j, _, diff)| diff * constant(root(j * k, n).im, 0.0)).collect();
        // The largest leads, so that the others are scaled down to it, and not up.
        sines.sort_by(|a, b| b.magnitude().total_cmp(&a.magnitude()));
        let odd = sines[1..].iter().fold(sines[0], |total, &term| program.add(total, term));
        outputs[k] = program.add(even, odd * constant(0.0, -1.0));
        outputs[n - k] = program.add(even, odd * constant(0.0, 1.0));
    }
    outputs
}
