//! The vorticity ω of a 2-D incompressible flow in a periodic box of side 2π: ∂ω/∂t = ν∇²ω − u·∇ω.
//!
//! The state is ω's spectrum. Derivatives are products there, and u·∇ω is a product on a grid 3/2 as fine,
//! on which it has no aliases. Nothing here names a backend, and a step never leaves the device.

use anyfft::{Buffer, Complex, Descriptor, Device, Norm, Plan, Queue, Result, shaped};

pub type Spectrum = Buffer<Complex<f32>>;

/// What gives ∂ω/∂t from ω.
pub struct Equation {
    modes: usize,
    points: usize,
    /// The factors that take ω to u, v, ∂ω/∂x and ∂ω/∂y.
    operators: Spectrum,
    /// −ν|k|²
    damping: Buffer<f32>,
    to_grid: Plan,
    from_grid: Plan,
    spectra: Spectrum,
    fields: Buffer<f32>,
    advection: Buffer<f32>,
}

/// The `(kx, ky)` of each element of the spectrum of an `n × n` grid, whose rows run along x.
pub fn wavenumbers(n: usize) -> impl Iterator<Item = (f32, f32)> + Clone {
    let signed = move |index| if 2 * index < n { index as f32 } else { index as f32 - n as f32 };
    (0..n).flat_map(move |row| (0..=n / 2).map(move |column| (column as f32, signed(row))))
}

impl Equation {
    pub fn new(device: &Device, n: usize, viscosity: f32) -> Result<Self> {
        let (modes, fine) = (n * (n / 2 + 1), 3 * n / 2);
        // The stream function is ψ = ω/|k|², and the velocity is (∂ψ/∂y, −∂ψ/∂x).
        let factors = wavenumbers(n).map(|(kx, ky)| {
            let squared = (kx * kx + ky * ky).max(1.0);
            [ky / squared, -kx / squared, kx, ky].map(|factor| Complex::new(0.0, factor))
        });
        let operators = (0..4).flat_map(|field| factors.clone().map(move |all| all[field]));
        let damping = wavenumbers(n).map(|(kx, ky)| -viscosity * (kx * kx + ky * ky));
        let to_grid = Descriptor::real_inverse::<f32>([fine; 2]).input_frequencies([n; 2]);
        Ok(Self {
            modes,
            points: fine * fine,
            operators: device.upload(&Vec::from_iter(operators))?,
            damping: device.upload(&Vec::from_iter(damping))?,
            from_grid: to_grid.inverse().norm(Norm::Forward).scale(-1.0).plan(device)?,
            to_grid: to_grid.batch(4).plan(device)?,
            spectra: device.zeros(4 * modes)?,
            fields: device.zeros(4 * fine * fine)?,
            advection: device.zeros(fine * fine)?,
        })
    }

    pub fn slope(
        &mut self,
        queue: &Queue,
        vorticity: &Spectrum,
        slope: &mut Spectrum,
    ) -> Result<()> {
        let mut spectra = shaped(&mut self.spectra, [4, self.modes]);
        queue.multiply(&self.operators, vorticity, &mut spectra)?;
        self.to_grid.on(queue).execute(&self.spectra, &mut self.fields)?;

        let field = |index| self.fields.view(index * self.points..(index + 1) * self.points);
        queue.multiply(&field(0)?, &field(2)?, &mut self.advection)?;
        queue.multiply_add(&field(1)?, &field(3)?, &mut self.advection)?;
        self.from_grid.on(queue).execute(&self.advection, slope)?;
        queue.multiply_add(&self.damping, vorticity, slope)
    }
}

/// Advances the equation by the classical Runge-Kutta method.
pub struct Solver {
    pub equation: Equation,
    pub vorticity: Spectrum,
    start: Spectrum,
    stage: Spectrum,
    slope: Spectrum,
}

impl Solver {
    /// `grid` has `n × n` values of the vorticity.
    pub fn new(device: &Device, n: usize, viscosity: f32, grid: &[f32]) -> Result<Self> {
        let equation = Equation::new(device, n, viscosity)?;
        let zeros = || device.zeros(equation.modes);
        let (mut vorticity, start, stage, slope) = (zeros()?, zeros()?, zeros()?, zeros()?);
        let transform = Descriptor::real_forward::<f32>([n; 2]).norm(Norm::Forward);
        transform.plan(device)?.execute(grid, &mut vorticity)?;
        Ok(Self { equation, vorticity, start, stage, slope })
    }

    pub fn step(&mut self, queue: &Queue, dt: f64) -> Result<()> {
        queue.copy(&self.vorticity, &mut self.start)?;
        for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
            queue.scaled_sum(ahead * dt, &self.slope, &self.start, &mut self.stage)?;
            self.equation.slope(queue, &self.stage, &mut self.slope)?;
            queue.add_scaled(weight * dt / 6.0, &self.slope, &mut self.vorticity)?;
        }
        Ok(())
    }
}
