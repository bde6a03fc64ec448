#!/bin/sh
# A Slurm cluster of two nodes on loopback, with all its files in DIR, for as long as COMMAND runs.
#   scripts/slurm.sh [--remote] DIR COMMAND [ARGUMENT...]
# DIR must be new, and its path short: it holds sockets. With --remote there is a second cluster,
# `remote`, and the accounting database through which one cluster finds another.
set -eu
PATH=$PATH:/usr/sbin
has_remote=
if [ "$1" = --remote ]; then has_remote=yes && shift; fi
mkdir "$1"
top=$(cd "$1" && pwd)
shift
export SLURM_CONF="$top/loopback/slurm.conf"
user=$(id -un)
host=$(hostname -s)

free_ports() {
    python3 -c 'import socket, sys; print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]))' "$1"
}

configure() {
    dir=$top/$1
    mkdir -p "$dir/state" "$dir/one" "$dir/two"
    read -r port port_one port_two <<END
$(free_ports 3)
END
    cat >"$dir/slurm.conf" <<END
ClusterName=$1
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
AuthInfo=socket=$top/munge.socket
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
    [ -z "$has_remote" ] || cat >>"$dir/slurm.conf" <<END
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=$host
AccountingStoragePort=$port_accounts
AccountingStoragePass=$top/munge.socket
END
}

# Tries a command for half a minute.
soon() {
    for _ in $(seq 300); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.1
    done
    echo "slurm.sh: waited in vain for: $*" >&2
    find "$top" -name '*.log' -exec tail -n 5 {} + >&2
    return 1
}
# Makes a cluster the current one, and runs a command.
on() { SLURM_CONF="$top/$1/slurm.conf" && shift && "$@"; }
nodes_are_idle() { [ "$(sinfo --noheader --responding --states=idle --format=%D)" = 2 ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

clusters=
daemons=
stop() {
    for name in $clusters; do on "$name" scancel --user="$user" && soon queue_is_empty || true; done
    # The last to start is the first to end, as each needs those before it.
    for pid in $daemons; do kill "$pid" 2>/dev/null && wait "$pid" || true; done
}
trap stop EXIT
trap 'exit 130' INT TERM
start() {
    "$@" </dev/null >>"$top/daemons.log" 2>&1 &
    daemons="$! $daemons"
}

start_cluster() {
    configure "$1"
    on "$1" start slurmctld -D
    start slurmd -D -N one
    start slurmd -D -N two
    soon nodes_are_idle
    clusters="$clusters $1"
}

# The database has no password, and so only a socket that nobody else can reach.
start_accounts() {
    mkdir -m 700 "$top/database"
    export MYSQL_UNIX_PORT="$top/database/socket"
    set -- --no-defaults --user="$user" --datadir="$top/database/data" --innodb-log-file-size=8M --innodb-flush-method=nosync
    mariadb-install-db "$@" --skip-name-resolve --skip-test-db >"$top/database.log" 2>&1 ||
        { cat "$top/database.log" >&2 && exit 1; }
    start mariadbd "$@" --skip-networking --skip-grant-tables --socket="$MYSQL_UNIX_PORT" --pid-file="$top/database/pid"
    soon test -S "$MYSQL_UNIX_PORT"
    port_accounts=$(free_ports 1)
    configure loopback
    (umask 077 && cat >"$top/loopback/slurmdbd.conf") <<END
AuthType=auth/munge
AuthInfo=socket=$top/munge.socket
CommunicationParameters=NoInAddrAny
DbdHost=$host
DbdPort=$port_accounts
SlurmUser=$user
PidFile=$top/slurmdbd.pid
LogFile=$top/slurmdbd.log
StorageType=accounting_storage/mysql
StorageHost=localhost
StorageUser=$user
END
    start slurmdbd -D
    soon sacctmgr list cluster
}

(umask 077 && head -c 128 /dev/urandom >"$top/munge.key")
start munged --foreground --force --socket="$top/munge.socket" --key-file="$top/munge.key" \
    --pid-file="$top/munged.pid" --seed-file="$top/munge.seed"
soon test -S "$top/munge.socket"
if [ -n "$has_remote" ]; then
    start_accounts
    start_cluster remote
fi
start_cluster loopback
"$@"
