//! Straight-line arithmetic in which multiplying by a constant costs nothing.
//!
//! A [`Term`] is a variable times a pending factor that is real or imaginary. The factor is only
//! applied when the term is added to another, by the multiplication of a fused multiply-add. A
//! general twiddle becomes `cos·(1 + i·tan)`: one such addition, and a pending cosine. See Linzer and
//! Feig, "Implementation of efficient FFT algorithms on fused multiply-add architectures" (1993).

use std::collections::HashSet;
use std::ops::{Mul, Neg};

use crate::constant::{Constant, constant};

/// Constants that differ by less than this are the same constant.
pub const TOLERANCE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct Term {
    pub variable: usize,
    pub factor: Constant,
}

impl Term {
    pub fn magnitude(&self) -> f64 {
        self.factor.magnitude()
    }
}

impl Mul<Constant> for Term {
    type Output = Self;

    fn mul(self, factor: Constant) -> Self {
        Self { factor: self.factor * factor, ..self }
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self { factor: -self.factor, ..self }
    }
}

pub enum Definition {
    Input {
        leg: usize,
    },
    /// `left + ratio·right`, for a ratio that is real or imaginary.
    Sum {
        left: usize,
        right: usize,
        ratio: Constant,
    },
}

/// The definition of each variable, in order.
#[derive(Default)]
pub struct Program(pub Vec<Definition>);

impl Program {
    pub fn input(&mut self, leg: usize) -> Term {
        self.define(Definition::Input { leg }, constant(1.0, 0.0))
    }

    /// The sum, in one operation. It carries the factor of `a`.
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        let ratio = b.factor / a.factor;
        self.define(Definition::Sum { left: a.variable, right: b.variable, ratio }, a.factor)
    }

    /// The product with a root of unity, in at most one operation.
    pub fn rotate(&mut self, term: Term, root: Constant) -> Term {
        let (real, imaginary) = (constant(root.re, 0.0), constant(0.0, root.im));
        // The larger part is factored out, so that the ratio is at most 1.
        let real_leads = root.re.high.abs() > root.im.high.abs() - TOLERANCE;
        let (large, small) = if real_leads { (real, imaginary) } else { (imaginary, real) };
        if small.magnitude() < TOLERANCE {
            term * large
        } else {
            self.add(term * large, term * small)
        }
    }

    fn define(&mut self, definition: Definition, factor: Constant) -> Term {
        self.0.push(definition);
        Term { variable: self.0.len() - 1, factor }
    }

    /// Its sums, and a shuffle for each variable that is multiplied by `i`.
    pub fn operations(&self) -> usize {
        let sums = self.0.iter().filter_map(|definition| match definition {
            Definition::Input { .. } => None,
            Definition::Sum { right, ratio, .. } => Some((right, ratio)),
        });
        let turned = sums.clone().filter(|(_, ratio)| ratio.re.high.abs() < TOLERANCE);
        sums.count() + turned.map(|(right, _)| right).collect::<HashSet<_>>().len()
    }

    /// The butterfly that gives `outputs`. Loads come as late and stores as early as they can, to spare registers.
    pub fn statements(&self, outputs: &[Term]) -> Vec<Statement> {
        let is_one = |Constant { re, im }| (re.high - 1.0).hypot(im.high) < TOLERANCE;
        assert!(outputs.iter().all(|term| is_one(term.factor)));
        let mut statements = Vec::new();
        let mut loaded = vec![false; self.0.len()];
        let mut load = |statements: &mut Vec<Statement>, variable: usize| {
            if let Definition::Input { leg } = self.0[variable]
                && !std::mem::replace(&mut loaded[variable], true)
            {
                statements.push(Statement::Load { variable, leg });
            }
        };
        for (variable, definition) in self.0.iter().enumerate() {
            if let Definition::Sum { left, right, ratio } = *definition {
                load(&mut statements, left);
                load(&mut statements, right);
                statements.push(Statement::Sum { variable, left, right, ratio: ratio.into() });
            }
            if let Some(leg) = outputs.iter().position(|term| term.variable == variable) {
                load(&mut statements, variable);
                statements.push(Statement::Store { variable, leg });
            }
        }
        statements
    }
}

/// One line of a complex butterfly, in no particular language.
pub enum Statement {
    Load { variable: usize, leg: usize },
    Sum { variable: usize, left: usize, right: usize, ratio: Ratio },
    Store { variable: usize, leg: usize },
}

/// A factor that is real or imaginary.
pub struct Ratio {
    pub is_negative: bool,
    pub is_imaginary: bool,
    /// `None` for 1.
    pub size: Option<f64>,
}

impl From<Constant> for Ratio {
    fn from(Constant { re, im }: Constant) -> Self {
        let is_imaginary = im.high.abs() >= TOLERANCE;
        assert!(!is_imaginary || re.high.abs() < TOLERANCE);
        let part = if is_imaginary { im.high } else { re.high };
        let size = Some(part.abs()).filter(|size| (size - 1.0).abs() >= TOLERANCE);
        Self { is_negative: part <= 0.0, is_imaginary, size }
    }
}
