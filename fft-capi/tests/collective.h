/* What the programs that use anyfft_mpi.h share. */
#ifndef COLLECTIVE_H
#define COLLECTIVE_H

#include <anyfft_mpi.h>

#include "statuses.h"

static int rank, ranks;
static char device[64];

static inline void start_ranks(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    OK(anyfft_mpi_choose_device(MPI_COMM_WORLD, device, sizeof device, NULL));
}

/* Checks that every rank has this status, and the same message with it. */
static inline anyfft_status shared(anyfft_status status) {
    char own[512] = "", first[512];
    snprintf(own, sizeof own, "%d %s", status, status == ANYFFT_OK ? "" : anyfft_last_error());
    memcpy(first, own, sizeof first);
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    CHECK(!strcmp(own, first));
    return status;
}

/* This rank's share of `lengths` along one of three axes. */
static inline anyfft_box slab(const int64_t *lengths, int axis) {
    int64_t grid[3] = {1, 1, 1};
    anyfft_box box;
    grid[axis] = ranks;
    OK(anyfft_cut_box(&box, 3, lengths, grid, rank));
    return box;
}

#endif
