/* Which devices a SYCL program sees, and which one a selector gives it.
 *
 * Every program sees the host device. The virtual devices pass for GPUs, and are seen only under
 * the scheduler or if a variable names them. A program that `rondo sycl` has built also sees the
 * drivers' GPUs, and their other devices if a variable names those.
 *
 * ONEAPI_DEVICE_SELECTOR hides the devices that it does not match. RONDO_DEVICE hides none, and
 * chooses the default. */
#include "sycl/core/quiet.hpp"
#include "sycl/core/states.hpp"

#include <rondo/device.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>

/* Only a program that was built for the scheduler has it. */
extern "C" __attribute__((weak)) uint32_t rondo_sim_choose(uint32_t count);

namespace sycl
{
namespace detail
{

/* Only a program that `rondo sycl` has built has it. */
__attribute__((weak)) extern const bool has_images;

struct visible_devices {
    std::deque<platform_state> platforms;
    std::deque<device_state> devices; /* best first */
    std::string problems;             /* with the variables, for the message of a failed choice */
};

namespace
{

std::string backend_name(const rondo_device *handle)
{
    const char *id = rondo_device_id(handle);
    return {id, std::strcspn(id, ":")};
}

backend backend_named(const std::string &name) noexcept
{
    return name == "cuda"         ? backend::ext_oneapi_cuda
           : name == "hip"        ? backend::ext_oneapi_hip
           : name == "level_zero" ? backend::ext_oneapi_level_zero
           : name == "opencl"     ? backend::opencl
                                  : backend::ext_rondo;
}

bool is_scheduled()
{
    return rondo_sim_choose != nullptr;
}

bool shows_drivers()
{
    return &has_images && !is_scheduled();
}

/* Empty if the variable is unset or blank. */
std::string setting(const char *name)
{
    const char *value = std::getenv(name);
    return value && value[std::strspn(value, " \t\r\n")] ? value : "";
}

/* Terms that exclude each back end that needs a driver, so that none is opened. */
std::string without_drivers()
{
    std::string terms;
    for (size_t i = 0; i < rondo_backend_count(); i++) {
        const std::string name = rondo_backend_name(i);
        terms += backend_named(name) == backend::ext_rondo ? "" : ";!" + name;
    }
    return terms;
}

/* Gives all that `selector` matches, best first, by choosing again without those already found. */
std::vector<rondo_device *> matches_of(const std::string &selector)
{
    const bool shows_virtual = is_scheduled() || strcasestr(selector.c_str(), "virtual");
    std::string rest =
        selector + (shows_drivers() ? "" : without_drivers()) + (shows_virtual ? "" : ";!virtual");

    std::vector<rondo_device *> found;
    rondo_device *next;
    while (rondo_device_select(rest.c_str(), &next) == RONDO_OK) {
        found.push_back(next);
        rest.append(";!").append(rondo_device_id(next));
    }
    /* The runtime may have a virtual device stand in for the GPU that the selector asks for. */
    if (found.empty() && is_scheduled() &&
        rondo_device_select(selector.c_str(), &next) == RONDO_OK) {
        found.push_back(next);
    }
    return found;
}

/* Programs look for these spellings in a platform's name. */
std::string platform_name(const std::string &name)
{
    switch (backend_named(name)) {
    case backend::ext_oneapi_cuda:
        return "Rondo CUDA";
    case backend::ext_oneapi_hip:
        return "Rondo HIP";
    case backend::ext_oneapi_level_zero:
        return "Rondo Level-Zero";
    case backend::opencl:
        return "Rondo OpenCL";
    default:
        return "Rondo " + name;
    }
}

platform_state &platform_for(visible_devices &all, const std::string &name)
{
    for (platform_state &each : all.platforms) {
        if (each.name == platform_name(name)) {
            return each;
        }
    }
    return all.platforms.emplace_back(
        platform_state{platform_name(name), backend_named(name), {}, {}});
}

void add(visible_devices &all, rondo_device *handle, int default_score)
{
    for (const device_state &each : all.devices) {
        if (each.handle == handle) {
            return;
        }
    }
    const std::string name = backend_name(handle);
    platform_state &owner = platform_for(all, name);
    const bool is_gpu = name == "virtual" || query(handle, RONDO_DEVICE_IS_GPU);
    /* Only AMD's GPUs differ, since a SPIR-V kernel requires 32 of its driver. */
    const uint64_t lanes = name == "hip" ? query(handle, RONDO_DEVICE_SUB_GROUP_ITEMS) : 32;
    all.devices.push_back({handle, &owner, is_gpu ? info::device_type::gpu : info::device_type::cpu,
                           default_score, static_cast<uint32_t>(lanes)});
    owner.devices.emplace_back(all.devices.back());
}

/* Returns whether the variable matches any device. */
bool add_matches(visible_devices &all, const char *variable, const std::string &selector,
                 int default_score)
{
    const std::vector<rondo_device *> matches = matches_of(selector);
    for (rondo_device *handle : matches) {
        add(all, handle, default_score);
    }
    if (matches.empty()) {
        rondo_device *other;
        const bool is_driver = rondo_device_select(selector.c_str(), &other) == RONDO_OK;
        all.problems += std::string(" ") + variable + " leaves none: ";
        all.problems += is_driver ? std::string("to run on ") + rondo_device_id(other) +
                                        ", build the program with `rondo sycl`"
                                  : rondo_last_error();
        all.problems += ".";
    }
    return !matches.empty();
}

std::unique_ptr<visible_devices> discover()
{
    auto all = std::make_unique<visible_devices>();
    const std::string preferred = setting("RONDO_DEVICE");
    const std::string allowed = setting("ONEAPI_DEVICE_SELECTOR");

    /* If the preferred device is missing, no other takes its place in silence. */
    if (preferred.empty() || add_matches(*all, "RONDO_DEVICE", preferred, 2)) {
        /* An OpenCL driver for the CPU takes long to open, and is slower than the host device. */
        const char *const usual = shows_drivers() ? "*:gpu;host:*" : "*";
        add_matches(*all, "ONEAPI_DEVICE_SELECTOR", allowed.empty() ? usual : allowed, 1);
    }
    for (platform_state &each : all->platforms) {
        each.default_context = context(each.devices);
    }
    return all;
}

bool has_type(const device &candidate, info::device_type type)
{
    return type == info::device_type::all || type == candidate.state().type ||
           (type == info::device_type::automatic && candidate == device());
}

int score_as(info::device_type type, const device &candidate)
{
    return candidate.state().type == type ? candidate.state().default_score : -1;
}

} // namespace

bool has_driver(const rondo_device *handle) noexcept
{
    return backend_named(backend_name(handle)) != backend::ext_rondo;
}

/* The result is never destroyed, since static objects of the program may use it to the end. The
 * guard of a static variable is not used, because the race detector would see it order threads. */
const visible_devices &devices_of_process()
{
    static quiet_mutex mutex;
    static const visible_devices *all; /* guarded by `mutex` */
    const std::lock_guard guard(mutex);
    if (!all) {
        all = discover().release();
    }
    return *all;
}

device select(const selector &score)
{
    const visible_devices &all = devices_of_process();
    const device_state *best = nullptr;
    int best_score = -1;
    for (const device_state &each : all.devices) {
        const int given = score(device(each));
        if (given > best_score) {
            best = &each;
            best_score = given;
        }
    }
    if (best) {
        return device(*best);
    }

    std::string seen;
    for (const device_state &each : all.devices) {
        seen.append(seen.empty() ? "" : ", ").append(rondo_device_id(each.handle));
    }
    raise(errc::runtime, "No device of requested type is available; the devices are: %s.%s%s",
          seen.empty() ? "none" : seen.c_str(), all.problems.c_str(),
          seen.find("virtual") == std::string::npos
              ? " For Rondo's virtual GPU, set ONEAPI_DEVICE_SELECTOR='virtual:*', or run the "
                "program under `rondo explore`."
              : "");
}

} // namespace detail

int default_selector_v(const device &candidate)
{
    return candidate.state().default_score;
}

int cpu_selector_v(const device &candidate)
{
    return detail::score_as(info::device_type::cpu, candidate);
}

int gpu_selector_v(const device &candidate)
{
    return detail::score_as(info::device_type::gpu, candidate);
}

int accelerator_selector_v(const device &candidate)
{
    return detail::score_as(info::device_type::accelerator, candidate);
}

detail::selector aspect_selector(const std::vector<aspect> &wanted,
                                 const std::vector<aspect> &denied)
{
    return [wanted, denied](const device &candidate) {
        const auto is_there = [&](aspect feature) { return candidate.has(feature); };
        const bool fits = std::all_of(wanted.begin(), wanted.end(), is_there) &&
                          std::none_of(denied.begin(), denied.end(), is_there);
        return fits ? default_selector_v(candidate) : -1;
    };
}

std::vector<device> device::get_devices(info::device_type type)
{
    std::vector<device> found;
    for (const detail::device_state &each : detail::devices_of_process().devices) {
        if (detail::has_type(device(each), type)) {
            found.emplace_back(each);
        }
    }
    return found;
}

std::vector<device> platform::get_devices(info::device_type type) const
{
    if (type == info::device_type::automatic) {
        return {state_->devices.front()};
    }
    std::vector<device> found;
    std::copy_if(state_->devices.begin(), state_->devices.end(), std::back_inserter(found),
                 [&](const device &each) { return detail::has_type(each, type); });
    return found;
}

std::vector<platform> platform::get_platforms()
{
    std::vector<platform> found;
    for (const device &each : device::get_devices()) {
        if (std::find(found.begin(), found.end(), each.get_platform()) == found.end()) {
            found.push_back(each.get_platform());
        }
    }
    return found;
}

} // namespace sycl
