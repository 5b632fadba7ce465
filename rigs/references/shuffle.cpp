// oneDNN's shuffle of a packed array of floats, for numpy_cases.py to call.

#include <cstdint>
#include <dnnl.hpp>

namespace {

dnnl::memory::desc packed(const dnnl::memory::dims &shape) {
    dnnl::memory::dims strides(shape.size(), 1);
    for (auto axis = shape.size() - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    return {shape, dnnl::memory::data_type::f32, strides};
}

// Version 3 dropped the operations' own descriptors.
#if DNNL_VERSION_MAJOR < 3
dnnl::primitive make(const dnnl::engine &engine, const dnnl::memory::desc &layout, int axis,
                     int group_size, bool is_backward) {
    const dnnl::shuffle_forward::primitive_desc forward(
        {dnnl::prop_kind::forward_training, layout, axis, group_size}, engine);
    if (!is_backward) {
        return dnnl::shuffle_forward(forward);
    }
    return dnnl::shuffle_backward({{layout, axis, group_size}, engine, forward});
}
#else
dnnl::primitive make(const dnnl::engine &engine, const dnnl::memory::desc &layout, int axis,
                     int group_size, bool is_backward) {
    const dnnl::shuffle_forward::primitive_desc forward(engine, dnnl::prop_kind::forward_training,
                                                        layout, layout, axis, group_size);
    if (!is_backward) {
        return dnnl::shuffle_forward(forward);
    }
    return dnnl::shuffle_backward({engine, layout, layout, axis, group_size, forward});
}
#endif

} // namespace

// Gives oneDNN's status, which is 0 for success.
extern "C" int shuffle(float *source, float *target, const std::int64_t *shape, int rank, int axis,
                       int group_size, bool is_backward) {
    try {
        const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
        const auto layout = packed({shape, shape + rank});
        dnnl::stream stream(engine);
        make(engine, layout, axis, group_size, is_backward)
            .execute(stream,
                     {{is_backward ? DNNL_ARG_DIFF_DST : DNNL_ARG_SRC, {layout, engine, source}},
                      {is_backward ? DNNL_ARG_DIFF_SRC : DNNL_ARG_DST, {layout, engine, target}}});
        stream.wait();
        return 0;
    } catch (const dnnl::error &error) {
        return error.status;
    }
}
