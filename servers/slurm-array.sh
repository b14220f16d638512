#!/bin/bash
# Task N of a Slurm job array runs line N of TASKS as the arguments of `lander solve`:
#
#   sbatch --array=1-4 --cpus-per-task=8 --mem=16G servers/slurm-array.sh TASKS RESULTS_DIR
#
# A line with --mpi is shared among as many ranks as sbatch's --ntasks, on its --nodes.
# Near its time limit a task saves a checkpoint and requeues itself. See docs/servers.md.
#
#SBATCH --job-name=lander
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

# The rest is for this shell, and for the page cache that the spill and the checkpoint pass through.
readonly MEMORY_PERCENT=85
# A phase that cannot be saved, and is longer than the time limit, would be requeued for ever.
readonly MAX_REQUEUES=${LANDER_MAX_REQUEUES:-20}
readonly STOPPED_BY_SIGNAL=5

refuse() {
    echo "slurm-array.sh: $1" >&2
    exit 2
}

# As in parallel.sh. Slurm runs a lone copy of this file, so the two cannot share it.
# A finished checkpoint gives its answer again, but not the measurements of the search.
keep_report() {
    local old='' new
    new=$(cat <&4)
    [[ -z $had_checkpoint || ! -f $files.json ]] || old=$(<"$files.json")
    [[ -z $new || $old == *'"finished"'* && ${old%%'"method"'*} == "${new%%'"method"'*}" ]] ||
        { printf '%s\n' "$new" >"$files.json.new" && mv -f -- "$files.json.new" "$files.json"; }
}

# The report goes in at 3 and out at 4. With no name, it is safe from a second job on the same task.
# shellcheck disable=SC2094
open_report() {
    local name
    name=$(mktemp -- "$files.json.XXXXXX") && exec 3>"$name" 4<"$name" && rm -- "$name"
}

solver='' is_near_limit='' is_ending='' was_interrupted=''
stop_solver() {
    was_interrupted=yes
    # srun passes USR1 on to the ranks, but answers TERM by killing them.
    [[ -z $solver ]] || kill -USR1 "$solver" 2>/dev/null
}
trap 'is_near_limit=yes; stop_solver' USR1
# TERM is a cancellation, or a preemption after which Slurm does any requeueing itself.
trap 'is_ending=yes; stop_solver' TERM

[[ $# -eq 2 ]] || refuse "usage: sbatch --array=1-N slurm-array.sh TASKS RESULTS_DIR"
tasks=$1 results=$2 task=${SLURM_ARRAY_TASK_ID:-}
[[ $task =~ ^[1-9][0-9]*$ ]] || refuse "submit this with --array=1-N; lines count from 1"
mapfile -t lines <"$tasks" || refuse "cannot read $tasks"
((task <= ${#lines[@]})) || refuse "$tasks has no line $task"
IFS=$' \t\r' read -ra arguments <<<"${lines[task - 1]#$'\xef\xbb\xbf'}"
[[ ${arguments[0]:-#} != \#* ]] || exit 0

is_mpi='' ranks_here=1 most_ranks=1
if [[ " ${arguments[*]} " == *' --mpi '* ]]; then
    [[ " ${arguments[*]} " != *' : '* ]] || refuse "srun would take a lone : for the start of a command"
    # It reads like 2(x3),1 and starts with this node.
    layout=${SLURM_TASKS_PER_NODE:-1}
    is_mpi=yes ranks_here=${layout%%[(,]*}
    most_ranks=$(tr , '\n' <<<"$layout" | cut -d '(' -f 1 | sort -n | tail -n 1)
fi

# A job that is submitted from another inherits those variables that Slurm does not set anew.
# Nothing tells which of two is stale, but the smaller always fits.
smaller_nonzero() {
    echo $(($1 == 0 || $2 != 0 && $2 < $1 ? $2 : $1))
}
cores=$(smaller_nonzero "${SLURM_CPUS_PER_TASK:-0}" $((${SLURM_CPUS_ON_NODE:-0} / ranks_here)))
((cores > 0)) || cores=1
arguments+=(--threads "$cores")
# Slurm gives these in MiB. With neither, or with --mem=0, lander goes by the cgroup and the node.
mebibytes=$(smaller_nonzero $((${SLURM_MEM_PER_NODE:-0} / most_ranks)) $((${SLURM_MEM_PER_CPU:-0} * cores)))
((mebibytes == 0)) || arguments+=(--memory "$((mebibytes * MEMORY_PERCENT / 100))MiB")

program=("${LANDER:-lander}")
if [[ -n $is_mpi ]]; then
    # srun refuses to start if it finds both, as when one is stale.
    unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU
    # The job's whole memory, its cores, and this shell's environment.
    step=(--mem=0 --cpus-per-task="$cores" --export=ALL)
    # Not mpirun, which on a cancellation kills the ranks before they have saved.
    program=(srun --mpi="${SLURM_MPI_TYPE:-pmix}" "${step[@]}" -- "${program[@]}")
fi

mkdir -p -- "$results" || exit 1
files=$results/$task had_checkpoint=''
[[ ! -e $files.checkpoint ]] || had_checkpoint=yes
open_report || exit 1
echo "task $task, restart ${SLURM_RESTART_COUNT:-0}: lander solve ${arguments[*]}" >&2
# In the background, since a shell runs no trap while it waits for a command in the foreground.
"${program[@]}" solve "${arguments[@]}" \
    --checkpoint="$files.checkpoint" --output="$files.flight" --json >&3 &
solver=$!
[[ -z $was_interrupted ]] || stop_solver

# A trap ends `wait` early, while the checkpoint is still being written.
while true; do
    was_interrupted=''
    wait "$solver"
    status=$?
    [[ -n $was_interrupted ]] || break
done
solver=''
keep_report || exit 1

# A solver that has only just started dies of the signal, with nothing to lose.
((status != 128 + $(kill -l USR1) && status != 128 + $(kill -l TERM))) || status=$STOPPED_BY_SIGNAL
if [[ $status -eq $STOPPED_BY_SIGNAL && -n $is_near_limit && -z $is_ending ]]; then
    if ((${SLURM_RESTART_COUNT:-0} < MAX_REQUEUES)); then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task" && exit 0
    fi
    echo "task $task was not requeued; submit it again to go on" >&2
fi
exit "$status"
