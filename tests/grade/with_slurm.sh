#!/usr/bin/env bash
# Runs a command beside a real one-node Slurm, whose arrays hold two tasks at most.
# It has a network and processes of its own, so nothing can reach it and nothing outlives it.
# Skipped unless root runs it with slurmctld, slurmd, munge and iproute2 installed.
set -euo pipefail

apart=(unshare --net --uts --pid --mount-proc --fork --kill-child)
if (($$ != 1)); then
  for tool in slurmctld slurmd sbatch munged ip; do command -v "$tool" >/dev/null || exit 77; done
  "${apart[@]}" true || exit 77
  exec "${apart[@]}" bash "$0" "$@"
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # With 127.0.0.1 alone, the resolver thinks there is no IPv4.

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
PlugStackConfig=/dev/null
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MaxArraySize=2
NodeName=localhost CPUs=2
PartitionName=closed Nodes=localhost Default=YES State=INACTIVE
PartitionName=grading Nodes=localhost
EOF

mungekey --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" --log-file="$state/munge.log"
slurmctld -L "$state/controller.log"
slurmd -L "$state/node.log"
"$@" || { tail "$state"/*.log; exit 1; }
