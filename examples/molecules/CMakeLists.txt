set(sources main.c engine.c liquid.c plain.c)
app_objects(molecules_objects ${sources})
app_program(molecules molecules_objects app_support)
app_tests(molecules molecules --small)
app_explored(molecules 1 ${sources})

# Enough cells for some atoms to be off the border, and enough steps to melt.
app_variant(molecules.melts molecules --edge 6 --searches 6 --rounds 0)

app_says(molecules.timed 0 "live .* steps/s.*graph .* steps/s" molecules --small --rounds 2)
app_says(molecules.stale_lists 1 "past half of the skin" molecules --small --interval 50)
app_says(molecules.one_search 2 "--searches is \"1\".* from 2" molecules --small --searches 1)
app_says(molecules.tiny_box 2 "--edge is \"3\".* from 4" molecules --small --edge 3)
