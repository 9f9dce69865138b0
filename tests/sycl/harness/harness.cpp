#include "sycl/harness/harness.hpp"

#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <sycl/core/device.hpp>
#include <unistd.h>
#include <vector>

extern "C" {
#include <cmocka.h>
}
#undef fail

namespace
{

/* It is no std::exception, so that the code under test does not catch it. */
struct failed_check {
    std::string message;
};

std::vector<CMUnitTest> &tests()
{
    static std::vector<CMUnitTest> all;
    return all;
}

bool passes(void (*body)())
{
    try {
        body();
        return true;
    } catch (const failed_check &failure) {
        std::fprintf(stderr, "%s\n", failure.message.c_str());
    } catch (const std::exception &error) {
        std::fprintf(stderr, "unexpected exception: %s\n", error.what());
    }
    return false;
}

void run(void **body)
{
    assert_true(passes(reinterpret_cast<void (*)()>(*body)));
}

} // namespace

int harness::host_selector(const sycl::device &candidate)
{
    return candidate.is_cpu() && candidate.get_backend() == sycl::backend::ext_rondo ? 1 : -1;
}

bool harness::add(const char *name, void (*body)()) noexcept
{
    tests().push_back({name, run, nullptr, nullptr, reinterpret_cast<void *>(body)});
    return true;
}

void harness::fail(const char *file, int line, const std::string &problem)
{
    throw failed_check{file + (":" + std::to_string(line)) + ": " + problem};
}

std::string harness::thrown(const char *file, int line, sycl::errc code,
                            const std::function<void()> &body)
{
    try {
        body();
    } catch (const sycl::exception &error) {
        if (error.code() != code) {
            fail(file, line, "the code is \"" + error.code().message() + "\": " + error.what());
        }
        return error.what();
    }
    fail(file, line, "nothing was thrown");
}

std::string harness::output_of(const std::function<void()> &body)
{
    std::FILE *captured = std::tmpfile();
    std::fflush(stdout);
    const int original = dup(STDOUT_FILENO);
    dup2(fileno(captured), STDOUT_FILENO);
    body();
    std::fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);

    std::string text(static_cast<size_t>(lseek(fileno(captured), 0, SEEK_END)), '\0');
    std::rewind(captured);
    text.resize(std::fread(text.data(), 1, text.size(), captured));
    std::fclose(captured);
    return text;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return _cmocka_run_group_tests("sycl", tests().data(), tests().size(), nullptr, nullptr) != 0;
}
