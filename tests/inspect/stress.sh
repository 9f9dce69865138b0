# No scenario gives a hazard on the device $1. $2 may be --small.
# shellcheck shell=bash
run 0 rondo-stress --list
mapfile -t names < <(cut -f1 output)
says '^empty_barriers\b'
for name in "${names[@]}"; do
    run 0 env RONDO_CHECK=hazards RONDO_TRACE=/dev/null rondo-stress "$name" --device "$@"
    never_says '^rondo: hazard'
done
