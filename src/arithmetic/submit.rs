//! Hands checked arithmetic to the device, in order with the work that it conflicts with.

use std::ptr::null_mut;

use fft_core::backend::Arithmetic;

use super::broadcast::{self, Term};
use crate::allocation::Allocation;
use crate::data::Argument;
use crate::device::link_engine;
use crate::in_flight::{Access, Submission};
use crate::{Complex, Error, Queue, Result, selection};

impl Queue {
    /// As [`copy`](Self::copy). The caller has the result exclusively.
    #[inline(always)]
    pub(crate) fn copy_argument(&self, x: Argument<'_>, result: Argument<'_>) -> Result<()> {
        self.compute(Complex::ONE, [Some(x.into()), None, None], false, result.into())
    }

    /// `result = factor·x·y + z`. The caller has borrowed the result exclusively; an operand may be the result too.
    #[inline(always)]
    pub(super) fn compute(
        &self,
        factor: Complex<f64>,
        operands: [Option<Term<'_>>; 3],
        conjugates: bool,
        result: Term<'_>,
    ) -> Result<()> {
        link_engine(result.number.precision);
        self.check_and_compute(factor, operands, conjugates, result)
    }

    fn check_and_compute(
        &self,
        factor: Complex<f64>,
        operands: [Option<Term<'_>>; 3],
        conjugates: bool,
        result: Term<'_>,
    ) -> Result<()> {
        let (context, terms) =
            (self.context(), [operands[0], operands[1], operands[2], Some(result)]);
        terms.iter().flatten().try_for_each(|term| term.plane.check_device("buffer", self))?;
        selection::require(&context.info, result.number.precision)?;
        let Some(arithmetic) = broadcast::arithmetic(factor, &operands, conjugates, &result)?
        else {
            return Ok(());
        };
        if !context.runs_on_host {
            return self.submit(&arithmetic, terms);
        }
        let addresses = terms.map(|term| term.map_or(null_mut(), |term| term.plane.address));
        // SAFETY: the arithmetic keeps within the terms, which stay borrowed until the work has ended.
        unsafe { context.backend.compute(self.backend(), &arithmetic, addresses) }
    }

    fn submit(&self, arithmetic: &Arithmetic, terms: [Option<Term<'_>>; 4]) -> Result<()> {
        self.context().check_process()?;
        let capture = self.backend().capture()?;
        let host_array =
            |index: usize| terms[index].map(|term| term.plane).filter(|it| it.allocation.is_none());
        // These are dropped after the submission, which waits for them.
        let mut copies = [const { None }; 4];
        for (index, copy) in copies.iter_mut().enumerate() {
            let Some(array) = host_array(index) else { continue };
            if capture.is_some() {
                let rule = "must be a Buffer, since the queue is being captured into a graph";
                return Err(Error::invalid("data", "on the host", rule));
            }
            let copy = copy.insert(Allocation::new(self, array.bytes)?);
            if index < 3 {
                // SAFETY: both have this size, and nothing else knows of the copy.
                unsafe { self.backend().upload(array.address, copy.address, array.bytes) }?;
            }
        }
        let address = |index: usize| {
            copies[index].as_ref().map(|it| it.address).or(terms[index].map(|it| it.plane.address))
        };
        let addresses = [0, 1, 2, 3].map(|index| address(index).unwrap_or(null_mut()));
        let accesses = [Access::Read, Access::Read, Access::Read, Access::Write];
        let uses = terms
            .into_iter()
            .zip(accesses)
            .filter_map(|(term, access)| Some((&term?.plane.allocation?.in_flight, access)));

        let submission = Submission::new(self, capture);
        uses.clone().try_for_each(|(in_flight, access)| submission.order(in_flight, access))?;
        // SAFETY: the arithmetic keeps within the terms and their copies, conflicting work is ordered first, and every
        // path from here either notes the work with all that it uses, or waits for it.
        unsafe {
            self.context().backend.compute(self.backend(), arithmetic, addresses)?;
            if let Some(result) = host_array(3) {
                self.backend().download(addresses[3], result.address, result.bytes)?;
            }
        }
        if copies.iter().any(Option::is_some) { submission.wait() } else { submission.note(uses) }
    }
}
