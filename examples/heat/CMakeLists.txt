set(sources main.c band.c plain.c)
app_objects(heat_objects ${sources})
app_program(heat_alone heat_objects app_support)
target_sources(heat_alone PRIVATE ring_alone.c)
app_tests(heat_alone heat_alone --small)
app_explored(heat 5 ${sources} ring_alone.c)

app_says(heat.timed 0 "live .* steps/s.*graph .* steps/s.*no overlap" heat_alone --small --rounds 2)
app_says(heat.odd_steps 2 "--steps is 15. give a multiple of 10" heat_alone --small --steps 15)

if(RONDO_SANITIZE) # Open MPI is not built for them
    return()
endif()
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_FOUND)
    app_test(heat "" "" sh -c "echo skipped: install libopenmpi-dev && exit 77")
    set_tests_properties(app.heat PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()
app_program(heat heat_objects app_support MPI::MPI_C)
target_sources(heat PRIVATE ring_mpi.c)

# Open MPI's options for ranks on this machine, also as root and on one core.
set(mpirun ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe --mca plm isolated
           --mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1
           --mca odls_base_sigkill_timeout 0)
app_tests(heat ${mpirun} -n 2 $<TARGET_FILE:heat> --small)

# Only with three do a rank's neighbours differ. The first band has no inside.
app_variant(heat.three_ranks ${mpirun} -n 3 $<TARGET_FILE:heat> --small --rows 8)
