set(sources main.c engine.c liquid.c plain.c)
app_objects(molecules_objects ${sources})
app_program(molecules molecules_objects app_support)
app_tests(molecules molecules --small)
app_explored(molecules 1 ${sources})

# Enough cells for some atoms to be off the border, and enough steps to melt.
app_variant(molecules.melts molecules --edge 6 --searches 6 --rounds 0)

app_refuses(molecules.stale_lists "past half of the skin" molecules --small --interval 50)
app_refuses(molecules.tiny_box "--edge is \"3\".* from 4" molecules --small --edge 3)
