/* rondo explore: searches the schedules of one program, and reports what it found. */
#include "tool/commands/commands.h"
#include "tool/report/report.h"
#include "tool/runner/child_process.h"
#include "tool/runner/standard_input.h"
#include "tool/search/program_search.h"
#include "tool/support/support.h"

#include <stdlib.h>

int command_explore(arguments *given)
{
    char **words = given->operands;
    search_options *options = &given->search;
    complete_search_options(options);
    options->stops_runs = true;

    const char *name = words[0];
    char *program = process_locate(name);
    report_check_input(&options->reports, "the program", program);
    report_claim_paths(&options->reports);
    words[0] = program;
    input_inherit();
    process_defer_interrupts();
    result found = search_program(name, words, options);
    report_print(&found);
    report_save(&(report){"rondo.explore", &found, .count = 1}, &options->reports);
    process_honour_interrupt();
    int status = results_status(&found, 1);
    result_free(&found);
    free(program);
    return status;
}
