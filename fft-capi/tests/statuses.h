/* What the programs that use anyfft.h share. */
#ifndef STATUSES_H
#define STATUSES_H

#include <string.h>

#include <anyfft.h>

#include "check.h"

#define OK(call) CHECK((int)(call) == ANYFFT_OK || puts(anyfft_last_error()) < 0)
#define FAILS(call, status, cause)                                                                 \
    CHECK(((call) == (status) && strstr(anyfft_last_error(), cause)) ||                            \
          puts(anyfft_last_error()) < 0)

static inline int close_to(double a, double b) { return fabs(a - b) < 1e-12; }

static inline int64_t host_transfers(const char *device) {
    int64_t count;
    OK(anyfft_get_device_property(device, ANYFFT_HOST_TRANSFERS, &count));
    return count;
}

/* Makes a buffer that holds a copy of `host`, and gives its address. */
static inline void *upload(anyfft_buffer **buffer, const char *device, const void *host,
                           size_t bytes) {
    void *address;
    OK(anyfft_create_buffer(buffer, device, bytes));
    OK(anyfft_write_buffer(*buffer, host, bytes));
    OK(anyfft_get_address(*buffer, &address));
    return address;
}

#endif
