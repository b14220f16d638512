#!/bin/bash
# Runs each line of TASKS as the arguments of `lander solve`, through GNU parallel.
# Run it again to go on after a stop. See docs/servers.md.
set -eu

if [[ $# -ne 4 || ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: parallel.sh TASKS RESULTS_DIR JOBS_AT_ONCE MEMORY_FOR_EACH" >&2
    exit 2
fi
tasks=$1 results=$2 jobs=$3 memory=$4
# nproc would answer with these, which many sites set to 1.
cores=$(unset OMP_NUM_THREADS OMP_THREAD_LIMIT && nproc)
threads=$((cores > jobs ? cores / jobs : 1))
mkdir -p -- "$results"

# A finished checkpoint gives its answer again, but not the measurements of the search.
keep_report() {
    local old='' new
    new=$(cat <&4)
    [[ -z $had_checkpoint || ! -f $files.json ]] || old=$(<"$files.json")
    [[ -z $new || $old == *'"finished"'* && ${old%%'"method"'*} == "${new%%'"method"'*}" ]] ||
        { printf '%s\n' "$new" >"$files.json.new" && mv -f -- "$files.json.new" "$files.json"; }
}

# The report goes in at 3 and out at 4. With no name, it is safe from a second job on the same task.
open_report() {
    local name
    name=$(mktemp -- "$files.json.XXXXXX") && exec 3>"$name" 4<"$name" && rm -- "$name"
}

solve_task() {
    local files=$results/$1 arguments had_checkpoint='' status
    IFS=$' \t\r' read -ra arguments <<<"${2#$'\xef\xbb\xbf'}"
    [[ ${arguments[0]:-#} != \#* ]] || return 0
    [[ ! -e $files.checkpoint ]] || had_checkpoint=yes
    open_report || return 1
    # A stop reaches the solver too, and this shell must outlive it to keep the report.
    trap : TERM
    "${LANDER:-lander}" solve "${arguments[@]}" --threads "$threads" --memory "$memory" \
        --checkpoint="$files.checkpoint" --output="$files.flight" --json \
        >&3 2>>"$files.log"
    status=$?
    keep_report || return 1
    return "$status"
}
export -f keep_report open_report solve_task
export results threads memory PARALLEL_SHELL=$BASH

# On a stop, parallel would kill its jobs within a second. This gives checkpoints ten minutes.
# Its --resume goes by line number alone, so it is the checkpoints that say what is done.
exec parallel --jobs "$jobs" --termseq TERM,600000,KILL,25 \
    --joblog "$results/joblog" solve_task '{#}' '{}' <"$tasks"
