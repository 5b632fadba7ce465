//! What is raced: the rows of a table such as `cases.tsv` or `wild.tsv`, and tokens.

use std::fmt;
use std::path::Path;

use anyfft::{ArrayType, Descriptor, PlanKind, Precision, R2rKind};
use anyhow::{Context, Result, anyhow, ensure};

/// What may follow a row's batch, in the order that names show. The header of `wild.tsv` explains them.
const OPTIONS: [&str; 6] = ["ip", "inv", "cols", "split", "a16", "est"];

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub group: String,
    pub descriptor: Descriptor,
    options: Vec<&'static str>,
}

impl Case {
    pub fn new(group: &str, descriptor: Descriptor) -> Self {
        Self { group: group.into(), descriptor, options: Vec::new() }
    }

    /// How many bytes past the start of a cache line its arrays begin.
    pub fn shift(&self) -> usize {
        if self.options.contains(&"a16") { 16 } else { 0 }
    }

    /// Whether every library plans it with `ESTIMATE`.
    pub fn is_estimated(&self) -> bool {
        self.options.contains(&"est")
    }
}

pub fn standard() -> Result<Vec<Case>> {
    parse_table(include_str!("../cases.tsv"))
}

pub fn wild() -> Result<Vec<Case>> {
    parse_table(include_str!("../wild.tsv"))
}

pub fn of_file(file: &Path) -> Result<Vec<Case>> {
    let read = || parse_table(&std::fs::read_to_string(file)?);
    read().with_context(|| format!("cannot read the cases of {}", file.display()))
}

pub fn of_tokens(group: &str, tokens: &[impl AsRef<str>]) -> Result<Vec<Case>> {
    tokens.iter().map(|token| Ok(Case::new(group, token.as_ref().parse()?))).collect()
}

fn parse_table(table: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (number, row) in (1..).zip(table.trim_start_matches('\u{feff}').lines().map(str::trim)) {
        if !row.is_empty() && !row.starts_with('#') {
            cases.push(parse_row(row).with_context(|| format!("line {number}, `{row}`"))?);
        }
    }
    ensure!(!cases.is_empty(), "it has no rows");
    Ok(cases)
}

pub fn parse_row(row: &str) -> Result<Case> {
    let row = row.to_lowercase();
    let columns = Vec::from_iter(row.split_whitespace());
    let (&[group, kind, precision, shape, batch], options) = (columns.split_first_chunk())
        .context("a row needs a group, a kind, a precision, a shape and a batch")?;
    let shape = (shape.split('x').map(str::parse).collect::<Result<Vec<usize>, _>>())
        .map_err(|_| anyhow!("the shape `{shape}` is not of the form 64 or 64x48"))?;
    let batch = batch.parse().map_err(|_| anyhow!("the batch `{batch}` is not a count"))?;
    let precision = (precision.parse().ok().filter(|&it| it != Precision::Half))
        .with_context(|| format!("the precision `{precision}` is neither f32 nor f64"))?;
    for option in options {
        ensure!(OPTIONS.contains(option), "`{option}` is none of {}", OPTIONS.join(", "));
        ensure!(kind == "c2c" || !["inv", "split"].contains(option), "only c2c takes `{option}`");
    }
    let has = |option| options.contains(&option);

    let of_kind = |kind| Descriptor::new(kind, precision, &shape).batch(batch);
    let mut descriptor = match kind {
        "c2c" if has("inv") => of_kind(PlanKind::ComplexInverse),
        "c2c" => of_kind(PlanKind::ComplexForward),
        "r2c" => of_kind(PlanKind::RealForward),
        "c2r" => of_kind(PlanKind::RealInverse).disposable_input(),
        other => {
            let r2r_kind: R2rKind = (other.parse()).with_context(|| {
                format!("`{other}` is not c2c, r2c, c2r or a real-to-real kind")
            })?;
            of_kind(PlanKind::RealToReal).with_r2r_kinds(vec![r2r_kind; shape.len()])
        }
    };
    if has("ip") {
        descriptor = descriptor.in_place();
    }
    if has("split") {
        descriptor =
            descriptor.input_type(ArrayType::ComplexPlanar).output_type(ArrayType::ComplexPlanar);
    }
    if has("cols") {
        descriptor = with_batch_fastest(descriptor, batch);
    }
    descriptor.validate()?;
    let options = OPTIONS.into_iter().filter(|option| has(option)).collect();
    Ok(Case { group: group.into(), descriptor, options })
}

fn with_batch_fastest(packed: Descriptor, batch: usize) -> Descriptor {
    let [input, output] = [packed.input_layout(), packed.output_layout()].map(|layout| {
        Vec::from_iter(layout.strides().iter().map(|stride| stride.saturating_mul(batch as isize)))
    });
    packed.input_strides(input).output_strides(output).input_distance(1).output_distance(1)
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let it = &self.descriptor;
        let kind = match (it.kind(), it.r2r_kinds().first()) {
            (_, Some(kind)) => kind.as_str(),
            (PlanKind::RealForward, _) => "r2c",
            (PlanKind::RealInverse, _) => "c2r",
            (PlanKind::Copy, _) => "copy",
            (PlanKind::RealFilter, _) => "real",
            (PlanKind::ComplexFilter, _) => "complex",
            _ => "c2c",
        };
        let shape: Vec<_> = it.lengths().iter().map(usize::to_string).collect();
        let mut name =
            format!("{} {kind} f{} {}", self.group, 8 * it.precision().bytes(), shape.join("x"));
        let batch: usize = it.batch_lengths().iter().product();
        name.extend((batch != 1).then(|| format!(" batch {batch}")));
        let stride = it.input_layout().strides().last().copied();
        let stride = stride.filter(|&stride| stride != 1 && !self.options.contains(&"cols"));
        name.extend(stride.map(|stride| format!(" stride {stride}")));
        name.extend(self.options.iter().map(|option| format!(" {option}")));
        f.pad(&name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_tables_parse_to_distinct_names() {
        for cases in [standard().unwrap(), wild().unwrap()] {
            let names = std::collections::BTreeSet::from_iter(cases.iter().map(Case::to_string));
            assert_eq!(names.len(), cases.len());
        }
    }

    #[test]
    fn options_shape_the_case_and_show_in_its_name() {
        let case = parse_row("mine c2c f32 8x4 3 est a16 split inv ip").unwrap();
        assert_eq!(case.to_string(), "mine c2c f32 8x4 batch 3 ip inv split a16 est");
        let planar = ArrayType::ComplexPlanar;
        let expected = Descriptor::complex_inverse::<f32>([8, 4]).batch(3).in_place();
        assert_eq!(case.descriptor, expected.input_type(planar).output_type(planar));
        assert_eq!((case.shift(), case.is_estimated()), (16, true));

        let case = parse_row("mine c2r f64 8 1").unwrap();
        assert_eq!(case.descriptor, Descriptor::real_inverse::<f64>([8]).disposable_input());
        assert_eq!((case.shift(), case.is_estimated()), (0, false));
    }

    #[test]
    fn columns_of_an_in_place_real_transform_keep_their_padding() {
        let descriptor = parse_row("mine r2c f64 4x6 5 cols ip").unwrap().descriptor;
        let (input, output) = (descriptor.input_layout(), descriptor.output_layout());
        assert_eq!([input.strides(), output.strides()], [[40, 5], [20, 5]]);
        assert_eq!([input.distances(), output.distances()], [[1], [1]]);
    }

    #[test]
    fn line_ends_blank_lines_and_letter_case_do_not_matter() {
        let plain = parse_table("a\tdct2\tf32\t8x8\t2\tip\nb\tr2c\tf64\t16\t1\n");
        let other = parse_table("\u{feff}# Note\r\n\r\nA DCT2 F32 8X8 2 IP\r\n \r\nB R2C F64 16 1");
        assert_eq!(plain.unwrap(), other.unwrap());
    }

    #[test]
    fn a_bad_row_is_refused_with_its_line_and_its_fault() {
        for (row, fault) in [
            ("a c2c f32 8", "a row needs"),
            ("a fft f32 8 1", "`fft` is not c2c"),
            ("a c2c f16 8 1", "precision `f16`"),
            ("a c2c f32 8x 1", "shape `8x`"),
            ("a c2c f32 8 ip", "batch `ip`"),
            ("a c2c f32 8 1 a32", "`a32` is none of"),
            ("a r2c f32 8 1 inv", "only c2c takes `inv`"),
            ("a c2c f32 0 1", "length"),
        ] {
            let message = format!("{:#}", parse_table(&format!("\n{row}")).unwrap_err());
            assert!(message.starts_with("line 2") && message.contains(fault), "{message}");
        }
        assert!(parse_table("# Only a note").is_err());
    }
}
