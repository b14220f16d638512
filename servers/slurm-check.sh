#!/bin/bash
# Checks slurm-array.sh under a real Slurm, with one process and with MPI. See docs/servers.md.
# It takes a few minutes, and needs a `lander` with MPI, on the path or named by $LANDER.
set -eu

readonly TASK='maps/caves-400.txt --minimize fuel --method exact'
# A test may run as root, and the ranks of one machine need listen on no port.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader

REAL_LANDER=$(realpath -- "$(command -v -- "${LANDER:-lander}")")
repository=$(realpath -- "$(dirname -- "$0")/..")
folder=$(mktemp -d)
chmod 755 "$folder"
cd "$folder"
export REAL_LANDER LANDER=$folder/held-lander SLURM_CONF=$folder/cluster/slurm.conf
ln -s "$repository/maps" maps

# Slurm looks at time limits only twice a minute, and the proof would be over by then.
cat >held-lander <<'END'
#!/bin/bash
# Freezes the solver after 1.5 seconds of work, until a signal is waiting for it.
hold() {
    trap '' USR1 TERM
    while read -ra stat </proc/$$/stat && ((stat[13] < 150)); do sleep 0.1; done
    kill -STOP $$ && touch "held.$SLURM_ARRAY_JOB_ID"
    while grep -q '^ShdPnd:\s*0*$' /proc/$$/status && grep -q '^State:\s*T' /proc/$$/status; do sleep 0.2; done
    kill -CONT $$
}
((${SLURM_RESTART_COUNT:-0} >= HOLDS)) || hold &>/dev/null &
exec "$REAL_LANDER" "$@"
END
chmod +x held-lander

expect() {
    "${@:2}" || { echo "FAILED: $1; see $folder" >&2 && exit 1; }
    echo "ok: $1"
}

eventually() {
    local deadline=$((SECONDS + 600))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 1
    done
}

# Takes the line, the results folder, how many starts to hold, and options for sbatch.
submit() {
    HOLDS=$3 sbatch --parsable --array="$1" --mem=2G "${@:4}" "$repository/servers/slurm-array.sh" tasks "$2"
}

has_left_queue() { [[ -z $(squeue --noheader --jobs="$1") ]]; }
shows() { scontrol --oneliner show job "$1" | grep -qE "$2"; }
ends_with() { eventually has_left_queue "$1" && shows "$@"; }
field() { grep -o "\"$1\":[^,]*" "$2" | cut -d : -f 2; }

expect_unbroken_flight() {
    expect "the flight is the unbroken run's" cmp "$1.flight" unbroken.flight
    expect "it is proven" test "$(field status "$1.json")" = '"optimal"'
    expect "the proof was resumed" test "$(field states "$1.json")" -lt "$(field states unbroken.json)"
}

# Takes the line, and the number of ranks.
check() {
    local job
    job=$(submit "$1" limited 2 --ntasks="$2" --time=2 --signal=B:USR1@110)
    eventually shows "$job" 'Restarts=2 |JobState=(FAILED|COMPLETED|TIMEOUT)'
    expect "at its time limit, line $1 is requeued twice" shows "$job" 'Restarts=2 '
    # On a busy machine, so short a limit leaves time for little but loading and saving.
    scontrol update JobId="$job" TimeLimit=20
    expect "it completes" ends_with "$job" JobState=COMPLETED
    expect_unbroken_flight "limited/$1"

    job=$(submit "$1" cancelled 1 --ntasks="$2")
    expect "line $1 starts again" eventually test -e "held.$job"
    scancel "$job"
    expect "scancel ends it" ends_with "$job" 'JobState=CANCELLED .* Restarts=0 '
    expect "it has reported" test "$(field stop_reason "cancelled/$1.json")" = '"signal"'
    job=$(submit "$1" cancelled 0 --ntasks="$2")
    expect "the same command completes it" ends_with "$job" JobState=COMPLETED
    expect_unbroken_flight "cancelled/$1"
}

printf '%s\n' "$TASK --mpi" "$TASK" >tasks
read -ra arguments <<<"$TASK"
"$REAL_LANDER" solve "${arguments[@]}" --threads 1 --json -o unbroken.flight >unbroken.json
"$repository/servers/slurm-local.sh" start cluster
trap '"$repository/servers/slurm-local.sh" stop cluster' EXIT
check 1 2
check 2 1
trap - EXIT
"$repository/servers/slurm-local.sh" stop cluster
rm -r -- "$folder"
