/* Listing, describing and selecting devices. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT "cuda:4095"

static const char *selected_id(const char *selector)
{
    rondo_device *selected = NULL;
    assert_ok(rondo_device_select(selector, &selected));
    return rondo_device_id(selected);
}

static const char *best_id(void)
{
    rondo_device *best = NULL;
    assert_ok(rondo_device_at(0, &best));
    return rondo_device_id(best);
}

static void assert_selection_fails(rondo_status wanted, const char *selector)
{
    rondo_device *selected = device;
    check_status(wanted, rondo_device_select(selector, &selected), selector ? selector : "NULL",
                 __FILE__, __LINE__);
    assert_null(selected);
}

CASE(each_devices_id_selects_it, ONCE)
{
    int under_test = 0;
    for (size_t i = 0; i < rondo_device_count(); i++) {
        rondo_device *listed;
        rondo_device *selected;
        assert_ok(rondo_device_at(i, &listed));
        assert_ok(rondo_device_select(rondo_device_id(listed), &selected));
        assert_ptr_equal(selected, listed);
        assert_string_not_equal(rondo_device_name(listed), "");
        under_test += listed == device;
    }
    assert_int_equal(under_test, 1);
}

CASE(a_device_reports_its_properties, ONCE)
{
    uint64_t value = 0;
    assert_ok(rondo_device_query(device, RONDO_DEVICE_COMPUTE_UNITS, &value));
    assert_true(value >= 1);
    assert_ok(rondo_device_query(device, RONDO_DEVICE_MAX_GROUP_ITEMS, &value));
    assert_in_range(value, 1, RONDO_MAX_GROUP_ITEMS);
    for (rondo_device_property p = RONDO_DEVICE_MAX_GROUPS_X; p < RONDO_DEVICE_HAS_DOUBLE; p++) {
        assert_ok(rondo_device_query(device, p, &value));
        assert_true(value >= 1);
    }
    for (rondo_device_property p = RONDO_DEVICE_HAS_DOUBLE; p <= RONDO_DEVICE_IS_GPU; p++) {
        assert_ok(rondo_device_query(device, p, &value));
        assert_in_range(value, 0, 1);
    }
    const char *id = rondo_device_id(device);
    const bool is_rondos_own = strstr(id, "host") || strstr(id, "virtual");
    assert_ok(rondo_device_query(device, RONDO_DEVICE_VENDOR_ID, &value));
    assert_int_equal(value == 0, is_rondos_own);
    assert_true(!is_rondos_own || !*rondo_device_version(device));
    assert_string_equal(rondo_device_version(NULL), "");
}

CASE(device_calls_refuse_or_survive_bad_arguments, ONCE)
{
    rondo_device *listed = device;
    uint64_t value;
    assert_refused(rondo_device_at(rondo_device_count(), &listed), "index");
    assert_null(listed);
    assert_refused(rondo_device_at(0, NULL), "out_device.*NULL");
    assert_refused(rondo_device_select("host:0", NULL), "out_device.*NULL");
    assert_refused(rondo_device_query(NULL, RONDO_DEVICE_COMPUTE_UNITS, &value), "device.*NULL");
    assert_refused(rondo_device_query(device, (rondo_device_property)777, &value), "property");
    assert_refused(rondo_device_query(device, RONDO_DEVICE_COMPUTE_UNITS, NULL), "out_value.*NULL");
    assert_string_equal(rondo_device_id(NULL), "");
    assert_string_equal(rondo_device_name(NULL), "");
    assert_int_equal(rondo_live_count((rondo_object_kind)777), 0);
}

CASE(a_back_end_has_a_device_or_says_why_not, ONCE)
{
    int hosts = 0;
    for (size_t i = 0; i < rondo_backend_count(); i++) {
        char selector[64];
        snprintf(selector, sizeof selector, "%s:*", rondo_backend_name(i));
        hosts += strcmp(selector, "host:*") == 0;
        if (rondo_backend_status(i) == RONDO_OK) {
            assert_memory_equal(selected_id(selector), selector, strlen(selector) - 1);
        } else {
            assert_true(strlen(rondo_last_error()) > strlen(selector));
            if (SCHEDULED) {
                assert_string_equal(selected_id(selector), "virtual:0");
            } else {
                assert_selection_fails(RONDO_ERR_NO_DEVICE, selector);
            }
        }
    }
    assert_int_equal(hosts, 1);
    assert_null(rondo_backend_name(rondo_backend_count()));
    assert_refused(rondo_backend_status(rondo_backend_count()), "index");
}

CASE(letter_case_and_spaces_do_not_matter, ONCE)
{
    static const char *const selectors[] = {"host:0",   "host:*",     "HOST:0",
                                            "Host:CPU", " host : 0 ", "\thost:*\r\n"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        assert_string_equal(selected_id(selectors[i]), "host:0");
    }
}

CASE(a_selector_may_list_terms_and_devices, ONCE)
{
    assert_string_equal(selected_id(ABSENT ";host:0"), "host:0");
    assert_string_equal(selected_id("host:0 ; " ABSENT), "host:0");
    assert_string_equal(selected_id("host:7,0"), "host:0");
    assert_string_equal(selected_id("host: gpu , cpu"), "host:0");
    assert_string_equal(selected_id("*:*"), best_id());
}

CASE(a_discarding_term_wins_wherever_it_stands, ONCE)
{
    assert_selection_fails(RONDO_ERR_NO_DEVICE, "host:*;!host:0");
    assert_selection_fails(RONDO_ERR_NO_DEVICE, "!host:0;host:*");
    assert_selection_fails(RONDO_ERR_NO_DEVICE, "host:*; ! *:cpu");
    assert_string_equal(selected_id("host:*;!cuda:*"), "host:0");
}

CASE(discarding_alone_starts_from_every_device, ONCE)
{
    assert_string_equal(selected_id("!" ABSENT), best_id());
    assert_selection_fails(RONDO_ERR_NO_DEVICE, "!*:*");
}

CASE(no_match_lists_what_is_present, ONCE)
{
    static const char *const selectors[] = {ABSENT, "host:1", "host:gpu", "hots:0"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        assert_selection_fails(RONDO_ERR_NO_DEVICE, selectors[i]);
        assert_message(selectors[i]);
        assert_message("host:0");
        assert_message(rondo_device_id(device));
    }
}

CASE(a_misspelt_back_end_is_named_even_beside_a_good_term, ONCE)
{
    assert_selection_fails(RONDO_ERR_NO_DEVICE, "host:0;!cdua:*");
    assert_message("back end.*cdua");
}

CASE(a_malformed_selector_is_refused_and_quoted, ONCE)
{
    static const char *const selectors[] = {
        ":0", "host:",   "host:first", "host:-1",   "host:0:0",       "host:0,,1",
        "!",  "host:0x", "host:%s%n",  "host:0;:0", "host:4294967296"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        assert_selection_fails(RONDO_ERR_INVALID, selectors[i]);
        assert_non_null(strstr(rondo_last_error(), selectors[i]));
    }
}

static void set_environment(const char *rondo, const char *oneapi)
{
    assert_int_equal(rondo ? setenv("RONDO_DEVICE", rondo, 1) : unsetenv("RONDO_DEVICE"), 0);
    assert_int_equal(oneapi ? setenv("ONEAPI_DEVICE_SELECTOR", oneapi, 1)
                            : unsetenv("ONEAPI_DEVICE_SELECTOR"),
                     0);
}

CASE(with_no_selector_anywhere_the_best_device_is_chosen, FRESH_PROCESS)
{
    set_environment(NULL, NULL);
    assert_string_equal(selected_id(NULL), best_id());
    assert_string_equal(selected_id(""), best_id());
    assert_string_equal(selected_id(" \t"), best_id());
}

CASE(rondos_variable_comes_before_oneapis, FRESH_PROCESS)
{
    set_environment(" Host:0\r\n", ABSENT);
    assert_string_equal(selected_id(NULL), "host:0");
    assert_string_equal(selected_id(" "), "host:0");
}

CASE(oneapis_variable_counts_when_rondos_is_blank, FRESH_PROCESS)
{
    set_environment(" ", ABSENT);
    assert_selection_fails(RONDO_ERR_NO_DEVICE, NULL);
    assert_message("ONEAPI_DEVICE_SELECTOR");
}

CASE(a_malformed_variable_is_named_and_affects_only_the_default, FRESH_PROCESS)
{
    set_environment("host:first", "host:0");
    assert_selection_fails(RONDO_ERR_INVALID, NULL);
    assert_message("RONDO_DEVICE");
    assert_string_equal(selected_id("host:0"), "host:0");
    assert_string_equal(selected_id("*:*"), best_id());
}

CASE(the_hosts_worker_count_can_be_set, FRESH_PROCESS)
{
    uint64_t workers = 0;
    assert_int_equal(setenv("RONDO_THREADS", " 5\r\n", 1), 0);
    assert_ok(rondo_device_select("host:0", &device));
    assert_ok(rondo_device_query(device, RONDO_DEVICE_COMPUTE_UNITS, &workers));
    assert_int_equal(workers, 5);
}
