//! Butterflies for real data, derived from the complex ones.
//!
//! A complex program is split into its real and imaginary parts. With real inputs many parts are
//! zero, and bins `k` and `n - k` are conjugates, so about half of the sums fall away. Each inverse
//! is the transpose of its forward transform: the same graph of sums, with its edges reversed.

use crate::constant::{constant, root};
use crate::double_double::DoubleDouble;
use crate::program::{Definition, Program, TOLERANCE, Term};

/// A node times a factor that is yet to be applied. `None` stands for zero.
type Value = Option<(usize, DoubleDouble)>;

#[derive(Clone, Copy)]
enum Node {
    Input {
        leg: usize,
    },
    /// `left + ratio·right`
    Sum {
        left: usize,
        right: usize,
        ratio: f64,
        exact_ratio: DoubleDouble,
    },
}

/// A linear map of reals, as a graph of sums.
#[derive(Default)]
pub struct Network {
    nodes: Vec<Node>,
    outputs: Vec<Value>,
}

fn times(value: Value, by: DoubleDouble) -> Value {
    value.filter(|_| by.high.abs() > TOLERANCE).map(|(node, factor)| (node, factor * by))
}

impl Network {
    /// The DFT of real points. Its outputs are in half-complex order: the real part of bin `k` at `k`,
    /// and its imaginary part at `n - k`.
    pub fn dft(program: &Program, bins: &[Term]) -> Self {
        let (n, mut network) = (bins.len(), Self::default());
        let bins = network.half_spectrum(program, bins, |point| point);
        network.outputs =
            (0..n).map(|k| if 2 * k <= n { bins[k][0] } else { bins[n - k][1] }).collect();
        network
    }

    /// The DCT-II: a DFT of the even points and then the odd ones backwards, turned by a quarter of a
    /// step. See Makhoul, "A fast cosine transform in one and two dimensions" (1980).
    pub fn dct2(program: &Program, bins: &[Term]) -> Self {
        let (n, mut network) = (bins.len(), Self::default());
        let leg = |point: usize| if 2 * point < n { 2 * point } else { 2 * (n - point) - 1 };
        network.outputs = vec![None; n];
        for (k, [re, im]) in network.half_spectrum(program, bins, leg).into_iter().enumerate() {
            let (cos, sin) = (root(k, 4 * n).re * 2.0, root(k, 4 * n).im * 2.0);
            network.outputs[k] = network.add(times(re, cos), times(im, sin));
            if 0 < k && 2 * k < n {
                network.outputs[n - k] = network.add(times(im, -cos), times(re, sin));
            }
        }
        network
    }

    /// The inverse of a [`dft`](Self::dft). A bin that stands for its conjugate too counts twice.
    pub fn inverse_dft(&self) -> Self {
        let n = self.outputs.len();
        self.transposed(|k| if (2 * k).is_multiple_of(n) { 1.0 } else { 2.0 })
    }

    /// The inverse of a [`dct2`](Self::dct2).
    pub fn dct3(&self) -> Self {
        self.transposed(|k| if k == 0 { 0.5 } else { 1.0 })
    }

    /// The complex DFT that comes of running a [`dft`](Self::dft) on complex points. By linearity, its
    /// outputs `k` and `n - k` are then the `a` and `b` of bins `a + ib` and `a - ib`. So it multiplies by `i`,
    /// which takes a shuffle, only once for each pair of bins.
    pub fn on_complex_points(&self) -> (Program, Vec<Term>) {
        let (n, live) = (self.outputs.len(), self.live(self.outputs.iter()));
        let (mut program, mut terms) = (Program::default(), Vec::<Option<Term>>::new());
        let mut bins = vec![None; n];
        for (index, node) in self.nodes.iter().enumerate() {
            terms.push(live[index].then(|| match *node {
                Node::Input { leg } => program.input(leg),
                Node::Sum { left, right, exact_ratio, .. } => {
                    let [left, right] = [left, right].map(|it| terms[it].expect("it is live"));
                    program.add(left, right * constant(exact_ratio, 0.0))
                }
            }));
            let output = |k: usize| {
                let (node, factor) = self.outputs[k]?;
                Some((*terms.get(node)?)? * constant(factor, 0.0))
            };
            // Each pair is finished as soon as it can be, to free its registers.
            for k in 0..=n / 2 {
                match (bins[k], output(k), output((n - k) % n)) {
                    (None, a, _) if (2 * k).is_multiple_of(n) => bins[k] = a,
                    (None, Some(a), Some(b)) => {
                        bins[k] = Some(program.add(a, b * constant(0.0, 1.0)));
                        bins[n - k] = Some(program.add(a, b * constant(0.0, -1.0)));
                    }
                    _ => {}
                }
            }
        }
        (program, bins.into_iter().flatten().collect())
    }

    /// The real and imaginary parts of bins 0 to `n/2`, where point `j` is read from leg `leg(j)`.
    fn half_spectrum(
        &mut self,
        program: &Program,
        bins: &[Term],
        leg: impl Fn(usize) -> usize,
    ) -> Vec<[Value; 2]> {
        let mut variables: Vec<[Value; 2]> = Vec::new();
        for definition in &program.0 {
            let parts = match *definition {
                Definition::Input { leg: point } => [self.input(leg(point)), None],
                Definition::Sum { left, right, ratio } => {
                    let ([a, b], [re, im]) = (variables[left], variables[right]);
                    let product_re = times(re, ratio.re).or(times(im, -ratio.im));
                    let product_im = times(im, ratio.re).or(times(re, ratio.im));
                    [self.add(a, product_re), self.add(b, product_im)]
                }
            };
            variables.push(parts);
        }
        // Each bin can also be read off its mirror image. The one that needs fewer new sums is taken.
        let (n, mut chosen) = (bins.len(), Vec::<[Value; 2]>::new());
        for k in 0..=n / 2 {
            let [re, im] = variables[bins[(n - k) % n].variable];
            let options = [variables[bins[k].variable], [re, times(im, (-1.0).into())]];
            let sums = |bin: &[Value; 2]| {
                let live = self.live(chosen.iter().chain([bin]).flatten());
                live.into_iter().filter(|&is_live| is_live).count()
            };
            chosen.push(options[usize::from(sums(&options[1]) < sums(&options[0]))]);
        }
        chosen
    }

    /// The transpose, with input `k` multiplied by `weight(k)`.
    fn transposed(&self, weight: impl Fn(usize) -> f64) -> Self {
        let mut transpose = Self { outputs: vec![None; self.outputs.len()], ..Self::default() };
        let mut totals: Vec<Value> = vec![None; self.nodes.len()];
        for (leg, &(node, factor)) in self.outputs.iter().flatten().enumerate() {
            let input = times(transpose.input(leg), factor * weight(leg));
            totals[node] = transpose.add(totals[node], input);
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            match *node {
                Node::Input { leg } => transpose.outputs[leg] = totals[index],
                Node::Sum { left, right, exact_ratio, .. } => {
                    totals[left] = transpose.add(totals[left], totals[index]);
                    totals[right] = transpose.add(totals[right], times(totals[index], exact_ratio));
                }
            }
        }
        transpose
    }

    fn input(&mut self, leg: usize) -> Value {
        self.nodes.push(Node::Input { leg });
        Some((self.nodes.len() - 1, 1.0.into()))
    }

    /// The sum, in one operation, or in none if a multiple of it is known already.
    fn add(&mut self, a: Value, b: Value) -> Value {
        let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
        // The larger factor stays pending, so that no value is scaled up and overflows early.
        let (a, b) = if b.1.high.abs() > a.1.high.abs() + TOLERANCE { (b, a) } else { (a, b) };
        for (x, y) in [(a, b), (b, a)] {
            let wanted = (y.1 / x.1).high;
            let is_known = |node: &Node| {
                matches!(*node, Node::Sum { left, right, ratio, .. }
                    if (left, right) == (x.0, y.0) && (ratio - wanted).abs() < TOLERANCE)
            };
            if let Some(node) = self.nodes.iter().position(is_known) {
                return Some((node, x.1));
            }
        }
        let exact_ratio = b.1 / a.1;
        self.nodes.push(Node::Sum { left: a.0, right: b.0, ratio: exact_ratio.high, exact_ratio });
        Some((self.nodes.len() - 1, a.1))
    }

    /// For each node, whether any of `values` depends on it.
    fn live<'a>(&self, values: impl Iterator<Item = &'a Value>) -> Vec<bool> {
        let mut live = vec![false; self.nodes.len()];
        values.flatten().for_each(|&(node, _)| live[node] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let (Node::Sum { left, right, .. }, true) = (*node, live[index]) {
                (live[left], live[right]) = (true, true);
            }
        }
        live
    }

    /// What each output is still to be multiplied by.
    pub fn factors(&self) -> Vec<f64> {
        self.outputs.iter().map(|value| value.expect("no output is zero").1.high).collect()
    }

    /// The statements. Loads come as late as they can, to spare registers, but before any store.
    pub fn render(&self) -> String {
        let live = self.live(self.outputs.iter());
        let (mut statements, mut stores) = (Vec::new(), Vec::new());
        let mut unloaded: Vec<_> = (self.nodes.iter().enumerate())
            .filter_map(|(index, node)| match *node {
                Node::Input { leg } => Some((index, leg)),
                Node::Sum { .. } => None,
            })
            .collect();
        let load = |(index, leg): (usize, usize)| format!("let v{index} = legs.load({leg});");
        for (index, node) in self.nodes.iter().enumerate().filter(|&(index, _)| live[index]) {
            if let Node::Sum { left, right, ratio, .. } = *node {
                let operands = unloaded.extract_if(.., |input| [left, right].contains(&input.0));
                statements.extend(operands.map(load));
                let operation = if ratio > 0.0 { "add" } else { "sub" };
                statements.push(if (ratio.abs() - 1.0).abs() < TOLERANCE {
                    format!("let v{index} = v{left}.{operation}(v{right});")
                } else {
                    format!(
                        "let v{index} = v{left}.{operation}_times(v{right}, {:?});",
                        ratio.abs()
                    )
                });
            }
            let legs = self.outputs.iter().flatten().enumerate().filter(|(_, it)| it.0 == index);
            stores.extend(legs.map(|(leg, _)| format!("legs.store({leg}, v{index});")));
            if unloaded.is_empty() {
                statements.append(&mut stores);
            }
        }
        statements.extend(unloaded.into_iter().map(load).chain(stores));
        statements.iter().map(|statement| format!("            {statement}\n")).collect()
    }
}
