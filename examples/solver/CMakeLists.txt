set(sources main.c matrix.c plain.c solver.c)
app_objects(solver_objects ${sources})
app_program(solver solver_objects app_support)
app_tests(solver solver --small)
app_explored(solver 2 ${sources})

app_says(solver.timed 0 "one launch .* iterations/s.*waiting .* iterations/s" solver --small --rounds 2)
app_variant(solver.more_rows_than_items solver --small --edge 40 --digits 8)
