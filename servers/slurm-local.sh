#!/bin/bash
# Starts or stops a private Slurm cluster of one node, to try job scripts on. See docs/servers.md.
#
#   servers/slurm-local.sh start FOLDER && export SLURM_CONF=FOLDER/slurm.conf
#   servers/slurm-local.sh stop FOLDER
set -eu
PATH=$PATH:/usr/sbin

# The controller listens here, and the node on the next port.
readonly PORT=${LANDER_SLURM_PORT:-16817}

fail() {
    echo "slurm-local.sh: $2" >&2
    exit "$1"
}

within_seconds() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

configuration() {
    local host user
    host=$(hostname -s) user=$(id -un)
    cat <<END
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$PORT
SlurmdPort=$((PORT + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
# A requeued job waits until its credential has expired, by default for two minutes.
AuthInfo=socket=$folder/munge.socket,cred_expire=10
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
TmpFS=$folder
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
MailProg=/bin/true
# This needs no cgroups, and so memory is dealt out but not enforced.
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=2
# Room for a few ranks, whatever the machine has.
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=16384
PartitionName=local Nodes=ALL Default=YES DefMemPerCPU=1024
END
}

# By its command line, since a file of process numbers can outlive them.
is_running() {
    local pid
    read -r pid 2>/dev/null <"$1.pid" && grep -qsF "$folder/" "/proc/$pid/cmdline"
}
has_ended() { ! is_running "$1"; }
node_is_idle() { [[ $(timeout 2 sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start() {
    mkdir state spool
    configuration >slurm.conf
    trap stop EXIT
    mungekey --create --keyfile=munge.key
    munged --socket="$folder/munge.socket" --key-file="$folder/munge.key" \
        --pid-file="$folder/munged.pid" --log-file="$folder/munged.log" --seed-file="$folder/munged.seed"
    slurmctld -f "$SLURM_CONF" -L "$folder/slurmctld.log"
    slurmd -f "$SLURM_CONF" -L "$folder/slurmd.log"
    within_seconds 30 node_is_idle || fail 1 "the node did not come up; is port $PORT free? See the logs in $folder"
    trap - EXIT
}

stop() {
    local daemon
    # Jobs would outlive the daemons.
    if is_running slurmctld; then
        scancel --partition=local && within_seconds 90 queue_is_empty ||
            echo "slurm-local.sh: some jobs may still be running" >&2
    fi
    for daemon in slurmd slurmctld munged; do
        has_ended $daemon || kill "$(<$daemon.pid)"
        within_seconds 30 has_ended $daemon || fail 1 "$daemon did not stop"
    done
}

[[ $# -eq 2 && $1 =~ ^(start|stop)$ ]] || fail 2 "usage: slurm-local.sh start|stop FOLDER"
folder=$(realpath -m -- "$2")
[[ $folder =~ ^[[:alnum:]/._-]+$ ]] || fail 2 "slurm.conf cannot hold the name $folder"
export SLURM_CONF=$folder/slurm.conf
if [[ $1 == start ]]; then
    # munged insists that all may enter the folder of its socket, and no others write there.
    mkdir -m 755 "$folder" || fail 2 "give a new folder"
else
    [[ -f $SLURM_CONF && -f $folder/munge.key ]] || fail 2 "$folder holds no cluster"
fi
cd "$folder"
"$1"
