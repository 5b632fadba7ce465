/* Transforms and filters that are spread over the ranks of an MPI communicator. Licence: MIT or
 * Apache-2.0.
 *
 * An ordinary descriptor describes the whole array, and leaves its layout to the ranks' boxes. A
 * collective function gives every rank the same status and message, whichever rank is at fault.
 * Only a wrong plan or communicator cannot reach the other ranks. A failure of MPI ends the job. */
#ifndef ANYFFT_MPI_H
#define ANYFFT_MPI_H

#include <mpi.h>

#include "anyfft.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct anyfft_mpi_plan anyfft_mpi_plan;

/* Collective. Names a device such that the ranks of one machine take its GPUs in turn. The backend
 * is ANYFFT_BACKEND, or else the first with a GPU, or else the CPU. */
anyfft_status anyfft_mpi_choose_device(MPI_Comm comm, char *text, size_t capacity, size_t *count);

/* Collective. Plans the descriptor's directions; it need not be committed, and may be destroyed
 * afterwards. `input` and `output` are this rank's boxes in the forward direction. Those of all the
 * ranks must hold each element once, and may be uneven or empty.
 *
 * If `output` is NULL, a transform leaves its spectrum wherever its last stage has it, which spares
 * an exchange, and a filter's output lies like its input. A filter's kernel is a spectrum.
 *
 * If `device` is NULL, ANYFFT_BACKEND names the backend. Without that, host pointers get the CPU
 * and device pointers need a GPU. With ANYFFT_DEVICE_POINTERS, messages go through the host.
 * ANYFFT_DEVICE_POINTERS_TO_MPI, or ANYFFT_MPI_GPU_AWARE=1, declares that MPI takes them too. */
anyfft_status anyfft_mpi_create(anyfft_mpi_plan **plan, MPI_Comm comm,
                                const anyfft_descriptor *descriptor, const anyfft_box *input,
                                const anyfft_box *output, const char *device, int pointers);

/* Collective, while MPI runs. NULL is nothing to do. */
void anyfft_mpi_destroy(anyfft_mpi_plan *plan);

/* This rank's box of ANYFFT_INPUT or ANYFFT_OUTPUT, forward, or of a filter's ANYFFT_KERNEL. */
anyfft_status anyfft_mpi_get_box(const anyfft_mpi_plan *plan, int operand, anyfft_box *box);

/* The elements that its array needs. In place, that is room for either side. */
anyfft_status anyfft_mpi_get_size(const anyfft_mpi_plan *plan, int operand, size_t *elements);

/* Collective. Copies a complex factor for each bin of the kernel's box, in row-major order. The
 * members of a batch share them. */
anyfft_status anyfft_mpi_set_kernel(anyfft_mpi_plan *plan, const void *kernel);

/* Collective. Each box is packed, from the start of its array, and a real one's rows are not
 * padded. In place, pass the same pointer twice. An array of no elements may be NULL.
 *
 * On CUDA and HIP it first waits for the device; on SYCL, wait for your own work. The result is
 * there when it returns. */
anyfft_status anyfft_mpi_compute(anyfft_mpi_plan *plan, int direction, const void *input,
                                 void *output);

/* The arrays, message buffers and workspace that this rank keeps on its device. */
anyfft_status anyfft_mpi_get_workspace_size(const anyfft_mpi_plan *plan, size_t *bytes);

/* Its stages, for people to read, given as a token is. */
anyfft_status anyfft_mpi_explain(const anyfft_mpi_plan *plan, char *text, size_t capacity,
                                 size_t *count);

/* For bindings, as in anyfft.h. A stream is refused. */
anyfft_status anyfft_mpi_compute_arrays(anyfft_mpi_plan *plan, int direction,
                                        const anyfft_array *input, const anyfft_array *output,
                                        void *const *stream);
anyfft_status anyfft_mpi_set_kernel_array(anyfft_mpi_plan *plan, const anyfft_array *kernel);

#ifdef __cplusplus
}
#endif

#endif
