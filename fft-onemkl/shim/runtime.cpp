// Devices, memory, queues, events and errors.
#include <algorithm>
#include <array>
#include <mkl_service.h>
#include <oneapi/mkl/exceptions.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "shim.hpp"

namespace {

thread_local std::string last_message;
thread_local std::int32_t last_code;

constexpr std::uint32_t intel_vendor_id = 0x8086;

// Intel's GPUs, Level Zero's before OpenCL's, and then CPUs. oneMKL runs on no other.
std::vector<sycl::device> usable_devices() {
    std::vector<sycl::device> devices;
    const std::pair<sycl::info::device_type, sycl::backend> order[] = {
        {sycl::info::device_type::gpu, sycl::backend::ext_oneapi_level_zero},
        {sycl::info::device_type::gpu, sycl::backend::opencl},
        {sycl::info::device_type::cpu, sycl::backend::opencl},
    };
    for (const auto &[type, backend] : order) {
        for (const auto &device : sycl::device::get_devices(type)) {
            const bool is_intel =
                device.get_info<sycl::info::device::vendor_id>() == intel_vendor_id;
            if (device.get_backend() == backend && (device.is_cpu() || is_intel) &&
                device.has(sycl::aspect::usm_device_allocations)) {
                devices.push_back(device);
            }
        }
    }
    return devices;
}

Status keep(Status status, const std::exception &exception, int code = 0) {
    last_message = exception.what();
    last_code = code;
    return status;
}

// `commit` throws classes that are in no header, and are no `oneapi::mkl::exception` (2026.2).
Status by_its_words(std::string_view message) {
    const auto says = [&](const char *word) { return message.find(word) != message.npos; };
    if (says("ALLOC_FAILED")) {
        return Status::out_of_memory;
    }
    const bool is_refusal =
        says("FFT_UNIMPLEMENTED") || says("FFT_INVALID_DESCRIPTOR") || says("FFT_BAD_DESCRIPTOR");
    return is_refusal ? Status::refused : Status::failed;
}

} // namespace

Status keep_exception() noexcept {
    try {
        throw;
    } catch (const oneapi::mkl::unimplemented &exception) {
        return keep(Status::refused, exception);
    } catch (const oneapi::mkl::invalid_argument &exception) {
        return keep(Status::refused, exception);
    } catch (const oneapi::mkl::host_bad_alloc &exception) {
        return keep(Status::out_of_memory, exception);
    } catch (const oneapi::mkl::device_bad_alloc &exception) {
        return keep(Status::out_of_memory, exception);
    } catch (const NoCompiler &exception) {
        return keep(Status::no_compiler, exception);
    } catch (const std::bad_alloc &exception) {
        return keep(Status::out_of_memory, exception);
    } catch (const sycl::exception &exception) {
        const bool is_memory = exception.code() == sycl::errc::memory_allocation;
        return keep(is_memory ? Status::out_of_memory : Status::failed, exception,
                    exception.code().value());
    } catch (const std::domain_error &exception) {
        return keep(Status::invalid, exception);
    } catch (const std::exception &exception) {
        return keep(by_its_words(exception.what()), exception);
    } catch (...) {
        return keep(Status::failed, std::runtime_error("an exception of unknown type"));
    }
}

void LateFailures::add(const sycl::exception_list &exceptions) {
    const std::lock_guard lock(mutex);
    if (heir) {
        heir->add(exceptions);
    } else if (!first && exceptions.size() > 0) {
        first = *exceptions.begin();
    }
}

void LateFailures::pass_on_to(std::shared_ptr<LateFailures> other) {
    const std::lock_guard lock(mutex);
    heir = std::move(other);
}

void LateFailures::rethrow(bool forget) {
    const std::lock_guard lock(mutex);
    if (first) {
        std::rethrow_exception(forget ? std::exchange(first, nullptr) : first);
    }
}

Queue Device::make_queue() const {
    // The default handler would end the process.
    auto failures = std::make_shared<LateFailures>();
    auto handler = [failures](const sycl::exception_list &list) { failures->add(list); };
    return {{context, device, handler, sycl::property::queue::in_order()}, failures};
}

struct Event {
    sycl::event event;
    std::shared_ptr<LateFailures> failures;
};

EXPORT const char *anyfft_mkl_last_error(std::int32_t *code) {
    *code = last_code;
    return last_message.c_str();
}

struct Description {
    const char *name;
    const char *driver;
    const char *platform;
    const char *onemkl;
    const char *sycl;
    std::uint64_t memory_bytes;
    std::uint64_t largest_allocation;
    std::uint32_t vector_width;
    bool is_gpu;
    bool is_level_zero;
    bool has_double;
};

using DeviceVisitor = void (*)(void *state, const Description *description);

EXPORT Status anyfft_mkl_list_devices(DeviceVisitor visit, void *state) {
    namespace info = sycl::info;
    return guarded([&] {
        // This only joins constants, so oneMKL does not yet choose its host code.
        std::array<char, 256> onemkl{};
        mkl_get_version_string(onemkl.data(), onemkl.size() - 1);
        // SYCL tells its version only to the preprocessor.
        const std::string sycl = std::to_string(__LIBSYCL_MAJOR_VERSION) + ", with headers of " +
                                 std::to_string(__SYCL_COMPILER_VERSION);
        for (const auto &device : usable_devices()) {
            const std::string name = device.get_info<info::device::name>();
            const std::string driver = device.get_info<info::device::driver_version>();
            const std::string platform = device.get_platform().get_info<info::platform::name>() +
                                         ", " +
                                         device.get_platform().get_info<info::platform::version>();
            const Description description{
                name.c_str(),
                driver.c_str(),
                platform.c_str(),
                onemkl.data(),
                sycl.c_str(),
                device.get_info<info::device::global_mem_size>(),
                device.get_info<info::device::max_mem_alloc_size>(),
                device.get_info<info::device::native_vector_width_float>(),
                device.is_gpu(),
                device.get_backend() == sycl::backend::ext_oneapi_level_zero,
                device.has(sycl::aspect::fp64),
            };
            visit(state, &description);
        }
    });
}

EXPORT Status anyfft_mkl_open_device(std::size_t index, Device **result) {
    return guarded([&] {
        const sycl::device device = usable_devices().at(index);
        *result = new Device{device, sycl::queue(device).get_context()};
    });
}

EXPORT void anyfft_mkl_close_device(Device *device) { delete device; }

EXPORT Status anyfft_mkl_allocate(const Device *device, std::size_t bytes, std::size_t alignment,
                                  void **result) {
    return guarded([&] {
        auto release = [&](void *memory) { sycl::free(memory, device->context); };
        std::unique_ptr<void, decltype(release)> memory(
            sycl::aligned_alloc_device(alignment, bytes, device->device, device->context), release);
        if (!memory) {
            throw std::bad_alloc();
        }
        device->make_queue().queue.memset(memory.get(), 0, bytes).wait();
        *result = memory.release();
    });
}

EXPORT Status anyfft_mkl_free(const Device *device, void *memory) {
    return guarded([&] { sycl::free(memory, device->context); });
}

// `owner` is -1 for the host's memory and -2 for the device's own. Otherwise it is the index of
// another usable device, or their count for one that is not usable.
EXPORT Status anyfft_mkl_locate(const Device *device, const void *address, std::ptrdiff_t *owner) {
    return guarded([&] {
        const sycl::usm::alloc kind = sycl::get_pointer_type(address, device->context);
        if (kind != sycl::usm::alloc::device) {
            *owner = kind == sycl::usm::alloc::shared ? -2 : -1;
            return;
        }
        const sycl::device holder = sycl::get_pointer_device(address, device->context);
        if (holder == device->device) {
            *owner = -2;
            return;
        }
        const std::vector<sycl::device> devices = usable_devices();
        *owner = std::find(devices.begin(), devices.end(), holder) - devices.begin();
    });
}

EXPORT Status anyfft_mkl_create_queue(const Device *device, const sycl::queue *users,
                                      Queue **result) {
    return guarded([&] {
        if (users != nullptr &&
            (users->get_device() != device->device || users->get_context() != device->context)) {
            throw std::domain_error("must be on this device, in its platform's default context");
        }
        // A copy of a SYCL queue is the same queue.
        *result = users != nullptr ? new Queue{*users, std::make_shared<LateFailures>()}
                                   : new Queue(device->make_queue());
    });
}

EXPORT void anyfft_mkl_destroy_queue(Queue *queue) { delete queue; }

EXPORT sycl::queue *anyfft_mkl_native_queue(Queue *queue) { return &queue->queue; }

EXPORT Status anyfft_mkl_start_copy(Queue *queue, const void *source, void *target,
                                    std::size_t bytes) {
    return guarded([&] {
        queue->submit_in_order(
            [&](sycl::handler &handler) { handler.memcpy(target, source, bytes); });
    });
}

EXPORT Status anyfft_mkl_copy(Queue *queue, const void *source, void *target, std::size_t bytes) {
    return guarded([&] {
        const auto copy = [&](sycl::handler &handler) { handler.memcpy(target, source, bytes); };
        queue->submit_in_order(copy).wait_and_throw();
        queue->failures->rethrow(true);
    });
}

EXPORT Status anyfft_mkl_synchronize(Queue *queue) {
    return guarded([&] {
        queue->queue.wait_and_throw();
        queue->failures->rethrow(true);
    });
}

EXPORT Status anyfft_mkl_record(Queue *queue, Event **result) {
    return guarded([&] {
        *result = new Event{queue->queue.ext_oneapi_submit_barrier(), queue->failures};
    });
}

EXPORT Status anyfft_mkl_wait_for(Queue *queue, const Event *event) {
    return guarded([&] { barrier_after(queue->queue, event->event); });
}

EXPORT Status anyfft_mkl_has_passed(const Event *event, bool *result) {
    return guarded([&] {
        const auto status = event->event.get_info<sycl::info::event::command_execution_status>();
        *result = status == sycl::info::event_command_status::complete;
    });
}

EXPORT Status anyfft_mkl_wait(const Event *event) {
    return guarded([&] {
        sycl::event(event->event).wait_and_throw();
        // Whoever waits for the queue must hear of it too.
        event->failures->rethrow(false);
    });
}

EXPORT void anyfft_mkl_destroy_event(Event *event) { delete event; }
