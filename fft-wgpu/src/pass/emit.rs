//! Writes a pass as WGSL.

use std::collections::BTreeSet;

use fft_core::Result;
use fft_kernels::WGSL_BUTTERFLIES;

use super::banks::Swizzle;
use super::description::{Core, Pass};
use super::factor::Factor;
use super::port::{Port, Site};
use super::rounds::{Round, Schedule, Work};
use super::tables::{Table, Tables};
use crate::shader::{Limits, Plane, Shader, entry};

impl Pass {
    /// Its shader, where each plane of that lies, and how many workgroups run it.
    pub fn generate(
        &self,
        limits: Limits,
        tables: &mut Tables,
    ) -> Result<(Shader, Vec<Site>, usize)> {
        let schedule = &Schedule::new(self, limits);
        let swizzle = Swizzle::new(schedule, 2 * self.precision.bytes());
        let mut writer = Writer {
            pass: self,
            schedule,
            swizzle,
            unrolls: limits.unrolls,
            tables,
            text: String::new(),
            planes: Vec::new(),
        };
        writer.functions()?;
        writer.main()?;
        let (planes, sites) = writer.planes.into_iter().unzip();
        let has_table = writer.text.contains("table[");
        let shader = Shader {
            body: writer.text,
            precision: self.precision,
            planes,
            has_table,
            has_arguments: false,
        };
        Ok((shader, sites, schedule.lines.count().div_ceil(schedule.lanes)))
    }
}

struct Writer<'a> {
    pass: &'a Pass,
    schedule: &'a Schedule,
    swizzle: Swizzle,
    unrolls: bool,
    tables: &'a mut Tables,
    text: String,
    planes: Vec<(Plane, Site)>,
}

impl Writer<'_> {
    /// Adds the function `name`, which reads or writes through `port`.
    fn port(&mut self, name: &str, port: &Port, is_written: bool) {
        let (lines, plane) = (&self.schedule.lines, self.planes.len());
        self.text += &if is_written {
            port.writer(name, lines, plane)
        } else {
            port.reader(name, lines, plane)
        };
        self.planes.extend(port.planes(lines, is_written));
    }

    /// Adds the function `name`, which applies `factors` to one point.
    fn factors(&mut self, name: &str, factors: &[Factor]) -> Result<()> {
        let mut statements = String::new();
        for (number, factor) in factors.iter().enumerate() {
            let reader = format!("{name}_weight{number}");
            factor.port().inspect(|port| self.port(&reader, port, false));
            statements += &format!(
                "    value = {};\n",
                factor.wgsl(&self.schedule.lines, self.tables, &reader)?
            );
        }
        self.text += &format!(
            "fn {name}(line: u32, point: u32, given: Complex) -> Complex {{
    var value = given;
{statements}    return value;
}}

"
        );
        Ok(())
    }

    fn functions(&mut self) -> Result<()> {
        let (pass, Schedule { points, lanes, rounds, .. }) = (self.pass, self.schedule);
        self.text += "alias Entry = Complex;\n\n";
        if rounds.len() > 1 {
            let cells = (points * lanes).next_multiple_of(self.swizzle.row);
            self.text += &format!(
                "var<workgroup> cells: array<Complex, {cells}>;\n\n{}",
                self.swizzle.wgsl()
            );
        }
        for radix in BTreeSet::from_iter(rounds.iter().map(|round| round.radix)) {
            self.text += &format!("{}\n", WGSL_BUTTERFLIES[radix]);
        }
        self.port("source", &pass.source, false);
        self.factors("before", &pass.before)?;
        self.factors("between", &pass.between)?;
        self.factors("after", &pass.after)?;
        self.port("sink", &pass.target, true);
        self.text += "\
fn load(line: u32, point: u32) -> Complex {
    return before(line, point, source(line, point));
}

fn store(line: u32, point: u32, value: Complex) {
    sink(line, point, after(line, point, value));
}

";
        if rounds.iter().any(|round| round.work == Work::Untangle) {
            self.pair_of_bins()
        } else {
            Ok(())
        }
    }

    /// Adds the function `pair_of_bins`, which does all that a real line needs for bins `low` and `points - low`.
    fn pair_of_bins(&mut self) -> Result<()> {
        let Schedule { points, place_of_bin, .. } = self.schedule;
        let twiddles = self.tables.start(Table::Untangling(2 * points))?;
        let split = "let bins = untangle(cells[low_cell], cells[high_cell], twiddle);";
        // Bin 0 and the Nyquist bin share a cell, and their imaginary parts are ignored.
        let join = |low: &str, high: &str| {
            format!(
                "let has_part = vec2(true, low != 0u);
    let joined = untangle(select(Complex(), {low}, has_part), select(Complex(), {high}, has_part), twiddle);
    cells[high_cell] = joined[1];
    cells[low_cell] = joined[0];"
            )
        };
        let work = match self.pass.core {
            Core::RealForward => {
                format!(
                    "{split}\n    store(line, high, bins[1] * 0.5);\n    store(line, low, bins[0] * 0.5);"
                )
            }
            Core::RealInverse => join("load(line, low)", "load(line, high)"),
            _ => format!(
                "{split}\n    {}",
                join("between(line, low, bins[0] * 0.5)", "between(line, high, bins[1] * 0.5)")
            ),
        };
        self.text += include_str!("untangle.wgsl");
        self.text += &format!(
            "fn pair_of_bins(line: u32, lane: u32, low: u32) {{
    let high = {points}u - low;
    let low_cell = swizzle(lane * {points}u + {});
    let high_cell = swizzle(lane * {points}u + {});
    let twiddle = table[{twiddles}u + low];
    {work}
}}

",
            place_of_bin.wgsl("low"),
            place_of_bin.wgsl(&format!("(high % {points}u)")),
        );
        Ok(())
    }

    fn main(&mut self) -> Result<()> {
        let Schedule { points, lines, lanes, threads, rounds, .. } = self.schedule;
        self.text += &entry(*threads);
        for round in rounds {
            let statements = match round.work {
                Work::Untangle => {
                    // With an even number of points, the middle bin is its own partner.
                    let middle =
                        format!("if bin == 0u {{ pair_of_bins(line, lane, {}u); }}", points / 2);
                    let first = "pair_of_bins(line, lane, bin);".to_owned();
                    [first].into_iter().chain(points.is_multiple_of(2).then_some(middle)).collect()
                }
                _ => self.butterfly(round)?,
            };
            let each_item = match round.items {
                items if items <= *threads => {
                    format!("if thread < {items}u {{\n        let item = thread;")
                }
                items => format!("for (var item = thread; item < {items}u; item += {threads}u) {{"),
            };
            self.text += &format!(
                "    {each_item}
        let lane = {};
        let place = {};
        let bin = {};
        let line = group * {lanes}u + lane;
        if line < {}u {{
            {}
        }}
    }}
",
                round.lane.wgsl("item"),
                round.place.wgsl("item"),
                round.bin.wgsl("item"),
                lines.count(),
                statements.join("\n            "),
            );
            self.text += if round.stores { "}\n" } else { "    workgroupBarrier();\n" };
        }
        Ok(())
    }

    /// The statements of one item of a stage.
    fn butterfly(&mut self, round: &Round) -> Result<Vec<String>> {
        let (&Round { work, radix, span, loads, stores, .. }, points) =
            (round, self.schedule.points);
        let has_twiddles = span > 1 && radix > 1;
        let twiddles =
            has_twiddles.then(|| self.tables.start(Table::Twiddles { radix, span })).transpose()?;
        let twiddle = |by: Work| match twiddles.filter(|_| work == by) {
            Some(start) => format!(
                "if leg > 0u {{ value = times(value, table[{start}u + (leg - 1u) * {span}u + place % {span}u]); }} "
            ),
            None => String::new(),
        };
        // In a power of two, a leg's offset shares no bit with the first leg's cell, so its swizzle is a constant.
        let cell = match points.is_power_of_two() {
            true => format!("cells[swizzle(cell) ^ swizzle(leg * {span}u)]"),
            false => format!("cells[swizzle(cell + leg * {span}u)]"),
        };
        let (place, bin) =
            (format!("place + leg * {span}u"), format!("bin + leg * {}u", points / radix));
        let input = if loads { format!("load(line, {place})") } else { cell.clone() };
        let output = match (stores, work) {
            (true, Work::Split) => format!("store(line, {bin}, value);"),
            (true, _) => format!("store(line, {place}, value);"),
            (false, _) => format!("{cell} = value;"),
        };
        // A GPU's compiler unrolls these loops, and keeps the legs in registers. A software device's would then take
        // seconds over each kernel, so it gets a bound that it cannot know: no plane has the last start, which is 0.
        let count =
            if self.unrolls { format!("{radix}u") } else { format!("{radix}u + starts[1].w") };
        let each_leg =
            |body: String| format!("for (var leg = 0u; leg < {count}; leg++) {{ {body} }}");
        let transform = format!("legs = butterfly{radix}(legs);");

        let mut statements = vec![
            format!("let cell = lane * {points}u + place;"),
            format!("var legs: array<Complex, {radix}>;"),
            each_leg(format!("var value = {input}; {}legs[leg] = value;", twiddle(Work::Join))),
            transform.clone(),
        ];
        if work == Work::Turn {
            statements.extend([
                each_leg(format!("legs[leg] = between(line, {bin}, legs[leg]);")),
                transform,
            ]);
        }
        statements
            .push(each_leg(format!("var value = legs[leg]; {}{output}", twiddle(Work::Split))));
        Ok(statements)
    }
}
