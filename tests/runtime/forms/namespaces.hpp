// Kernels as C++ would have them, for forms.bats.
#ifndef TESTS_FORMS_NAMESPACES_HPP
#define TESTS_FORMS_NAMESPACES_HPP

#include <rondo/kernel.h>

namespace ops::detail
{

template <int power, typename T> RONDO_FUNCTION T raised(const T &x)
{
    if constexpr (power == 1) {
        return x;
    } else {
        return x * raised<power - 1>(x);
    }
}

template <typename T> RONDO_GROUP_FUNCTION(T, sum_of_squares, const T *values)
{
    RONDO_PRIVATE(T, square);
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(square) = raised<2>(values[i]);
    }
    return RONDO_GROUP_REDUCE(ADD, RONDO_MINE(square));
}

} // namespace ops::detail

namespace ops
{

RONDO_SIZED_KERNEL((4), squared_length, RONDO_INOUT(int, values))
{
    RONDO_SUB_GROUPS(4);
    const auto sum = RONDO_CALL(detail::sum_of_squares<int>, values);
    RONDO_LEADER {
        values[0] = sum;
    }
}

} // namespace ops

#endif
