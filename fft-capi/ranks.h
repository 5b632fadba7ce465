/* A communicator as the main libraries take it, which know nothing of MPI. */
#ifndef RANKS_H
#define RANKS_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* It is declared again in src/ranks.rs. */
struct ranks {
    void *communicator;
    int rank, size, local_rank;
    int (*minimum)(void *, int);
    void (*broadcast)(void *, int, void *, int);
    void (*gather)(void *, const void *, int, void *);
    uintptr_t (*start)(void *, bool, int, void *, int);
    void (*wait)(uintptr_t);
    void (*release)(void *);
};

/* A handle is a pointer in some MPIs and an int in others, and either fits a pointer. */
#define HANDLE(type, word) ((type)(uintptr_t)(word)) /* NOLINT(performance-no-int-to-ptr) */

static int minimum(void *comm, int own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT, MPI_MIN, HANDLE(MPI_Comm, comm));
    return own;
}

static void broadcast(void *comm, int root, void *bytes, int count) {
    MPI_Bcast(bytes, count, MPI_BYTE, root, HANDLE(MPI_Comm, comm));
}

static void gather(void *comm, const void *own, int count, void *all) {
    MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, HANDLE(MPI_Comm, comm));
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): one starts what the other waits for. */
static uintptr_t start(void *comm, bool is_send, int peer, void *bytes, int count) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (is_send) {
        MPI_Isend(bytes, count, MPI_BYTE, peer, 0, HANDLE(MPI_Comm, comm), &request);
    } else {
        MPI_Irecv(bytes, count, MPI_BYTE, peer, 0, HANDLE(MPI_Comm, comm), &request);
    }
    return (uintptr_t)request;
}

static void wait_for(uintptr_t started) {
    MPI_Request request = HANDLE(MPI_Request, started);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* Programs destroy their plans after MPI_Finalize, too. */
static void release(void *comm) {
    MPI_Comm own = HANDLE(MPI_Comm, comm);
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended) {
        MPI_Comm_free(&own);
    }
}

/* The program's own communicator may return its errors, after which MPI's state is undefined. */
static void require(MPI_Comm comm, int status) {
    if (status != MPI_SUCCESS) {
        fprintf(stderr, "anyfft: aborting, since a call of MPI failed with status %d\n", status);
        MPI_Abort(comm, status);
        abort();
    }
}

/* No message of the program's is taken for ours, and no failure goes unnoticed. */
static MPI_Comm duplicate(MPI_Comm comm) {
    MPI_Comm own = MPI_COMM_NULL;
    require(comm, MPI_Comm_dup(comm, &own));
    require(comm, MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL));
    return own;
}

static int rank_in(MPI_Comm comm) {
    int rank = 0;
    require(comm, MPI_Comm_rank(comm, &rank));
    return rank;
}

static int size_of(MPI_Comm comm) {
    int size = 1;
    require(comm, MPI_Comm_size(comm, &size));
    return size;
}

/* On a duplicate, which whoever takes the result must release. */
static struct ranks ranks_of(MPI_Comm comm) {
    MPI_Comm own = duplicate(comm), machine = MPI_COMM_NULL;
    MPI_Comm_split_type(own, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    const struct ranks ranks = {
        HANDLE(void *, own), rank_in(own), size_of(own), rank_in(machine), minimum,
        broadcast,           gather,       start,        wait_for,         release};
    MPI_Comm_free(&machine);
    return ranks;
}

#endif
