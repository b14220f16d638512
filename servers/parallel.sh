#!/bin/bash
# Runs each line of TASKS as the arguments of `lander solve`, through GNU parallel.
# Run it again to go on after a stop. See docs/servers.md.
set -eu

if [[ $# -ne 4 || ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: parallel.sh TASKS RESULTS_DIR JOBS_AT_ONCE MEMORY_FOR_EACH" >&2
    exit 2
fi
tasks=$1 results=$2 jobs=$3 memory=$4
cores=$(nproc)
threads=$((cores > jobs ? cores / jobs : 1))
mkdir -p -- "$results"

solve_task() {
    local files=$results/$1 arguments
    read -ra arguments <<<"$2"
    [[ ${arguments[0]:-#} != \#* ]] || return 0
    exec "${LANDER:-lander}" solve "${arguments[@]}" --threads "$threads" --memory "$memory" \
        --checkpoint="$files.checkpoint" --output="$files.flight" --json \
        >"$files.json" 2>>"$files.log"
}
export -f solve_task
export results threads memory PARALLEL_SHELL=$BASH

# On a stop, parallel would kill its jobs within a second. This gives checkpoints ten minutes.
exec parallel --jobs "$jobs" --termseq TERM,600000,KILL,25 \
    --joblog "$results/joblog" --resume-failed solve_task '{#}' '{}' <"$tasks"
