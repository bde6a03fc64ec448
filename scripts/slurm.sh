#!/bin/sh
# A Slurm cluster of two nodes on loopback, with all its files in DIR, for as long as COMMAND runs.
#   scripts/slurm.sh DIR COMMAND [ARGUMENT...]
# DIR must be new, and its path short: it holds sockets.
set -eu
PATH=$PATH:/usr/sbin
mkdir "$1"
dir=$(cd "$1" && pwd)
shift
mkdir "$dir/state" "$dir/one" "$dir/two"
export SLURM_CONF="$dir/slurm.conf"

# Three ports that are free now.
read -r port port_one port_two <<END
$(python3 -c 'import socket; print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')
END
user=$(id -un)
host=$(hostname -s)
cat >"$SLURM_CONF" <<END
ClusterName=loopback
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
AuthInfo=socket=$dir/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
KillWait=5
ReturnToService=2
# Small, so that a modest sweep needs several arrays.
MaxArraySize=4
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/%n
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/%n.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/%n.log
NodeName=one NodeHostname=$host NodeAddr=127.0.0.1 Port=$port_one CPUs=1 RealMemory=4000
NodeName=two NodeHostname=$host NodeAddr=127.0.0.1 Port=$port_two CPUs=1 RealMemory=4000
PartitionName=main Nodes=one,two Default=YES State=UP
END

# Tries a command for half a minute.
soon() {
    for _ in $(seq 300); do
        if "$@" 2>/dev/null; then return; fi
        sleep 0.1
    done
    echo "slurm.sh: waited in vain for: $*" >&2
    tail -n 5 "$dir"/*.log >&2
    return 1
}
nodes_are_idle() { [ "$(sinfo --noheader --responding --states=idle --format=%D)" = 2 ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

daemons=
stop() {
    if [ -n "${is_up-}" ]; then scancel --user="$user" && soon queue_is_empty || true; fi
    # The last to start is the first to end, as each needs those before it.
    for pid in $daemons; do kill "$pid" 2>/dev/null && wait "$pid" || true; done
}
trap stop EXIT
trap 'exit 130' INT TERM
start() {
    "$@" </dev/null >>"$dir/daemons.log" 2>&1 &
    daemons="$! $daemons"
}

(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
start munged --foreground --force --socket="$dir/munge.socket" --key-file="$dir/munge.key" \
    --pid-file="$dir/munged.pid" --seed-file="$dir/munge.seed"
soon test -S "$dir/munge.socket"
start slurmctld -D
start slurmd -D -N one
start slurmd -D -N two
soon nodes_are_idle
is_up=yes
"$@"
