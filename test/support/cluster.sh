#!/usr/bin/env bash
# A Slurm cluster of one node on loopback, with all its files in FOLDER.
# usage: cluster.sh start FOLDER PORT PORT | cluster.sh stop FOLDER
set -euo pipefail
folder=$2
export SLURM_CONF=$folder/slurm.conf PATH=$PATH:/usr/sbin

await() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.2
  done
  tail -n 20 "$folder"/*.log >&2
  return 1
}
is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
is_empty() { [ -z "$(squeue --noheader)" ]; }
has_ended() { ! grep -qs '^State:[[:space:]]*[^Z[:space:]]' "/proc/$1/status"; }

if [ "$1" = stop ]; then
  scancel --user="$(id -un)" && await is_empty || true
  for daemon in slurmd slurmctld munged; do
    pid=$(cat "$folder/$daemon.pid" 2>/dev/null) && kill "$pid" && await has_ended "$pid" || true
  done
  exit
fi

mkdir -p "$folder/state" "$folder/spool"
chmod 755 "$folder"
# A short life for credentials lets a requeued task start again within seconds.
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost
SlurmctldPort=$3
SlurmdPort=$4
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost CPUs=2 Gres=gpu:2
PartitionName=main Nodes=ALL Default=YES
CONF
# These stand in for cards, so that a job can ask for one.
touch "$folder"/gpu{0,1}
echo "Name=gpu File=$folder/gpu[0-1]" >"$folder/gres.conf"

mungekey --create --keyfile="$folder/munge.key"
munged --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" --pid-file="$folder/munged.pid" \
  --log-file="$folder/munged.log" --seed-file="$folder/munged.seed"
slurmctld -L "$folder/slurmctld.log"
slurmd -N localhost -L "$folder/slurmd.log"
await is_idle
