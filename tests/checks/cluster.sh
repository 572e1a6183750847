#!/usr/bin/env bash
# A league goes through a real one-node Slurm and through GNU parallel, with one task killed
# part-way in each, and must give the bytes of a single run. So must a marking through Slurm.
source "$(dirname "$0")/lib/setup.sh"
PATH=$(dirname "$XADMIN"):$PATH:/usr/sbin
need munged munge
need slurmctld slurmctld
need slurmd slurmd
need sbatch slurm-client
need parallel parallel
need ss iproute2

SLURM=$WORK/slurm
started=()
stop() {
    local status=$?
    [ $status = 0 ] || tail -n 20 "$SLURM"/*.log "$WORK"/*.log >&2 || true
    [ ! -e "$SLURM/up" ] || timeout 20 scancel --me || true
    for pid in "${started[@]}"; do kill "$pid" 2>/dev/null || true; done
    wait
    rm -rf "$WORK"
}
trap stop EXIT

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + 180))
    shift
    until "$@"; do
        [ $SECONDS -lt $deadline ] || fail "gave up waiting until $what"
        sleep 0.05
    done
}

start_slurm() {
    local ports user node
    mkdir -p "$SLURM"/{state,spool}
    chmod 755 "$WORK"
    user=$(id -un)
    node=$(hostname -s)
    # Told not to listen everywhere, Slurm listens on the address of the host's name.
    [[ $(getent ahostsv4 "$(hostname)") = 127.* ]] || fail "$(hostname) must be loopback in /etc/hosts"
    read -ra ports < <(python3 -c '
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(it.getsockname()[1] for it in sockets))')
    export SLURM_CONF=$SLURM/slurm.conf
    cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$SLURM/munge.socket
StateSaveLocation=$SLURM/state
SlurmdSpoolDir=$SLURM/spool
SlurmctldPidFile=$SLURM/slurmctld.pid
SlurmdPidFile=$SLURM/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$node NodeAddr=127.0.0.1 CPUs=4
PartitionName=check Nodes=node Default=YES
CONF
    (umask 077 && head -c 128 /dev/urandom >"$SLURM/munge.key")
    munged --foreground --key-file="$SLURM/munge.key" --socket="$SLURM/munge.socket" \
        --pid-file="$SLURM/munge.pid" --seed-file="$SLURM/munge.seed" 2>"$SLURM/munge.log" &
    started+=($!)
    await "munge is up" test -S "$SLURM/munge.socket"
    slurmctld -D >"$SLURM/slurmctld.log" 2>&1 &
    started+=($!)
    slurmd -D -N node >"$SLURM/slurmd.log" 2>&1 &
    started+=($!)
    for port in "${ports[@]}"; do
        await "port $port is open" is_listening "$port"
        [[ $(listener "$port") = 127.* ]] || fail "Slurm listens on $(listener "$port")"
    done
    await "the node is idle" is_idle
    touch "$SLURM/up"
}

listener() { ss -Hltn "sport = :$1" | awk '{print $4}'; }
is_listening() { [ -n "$(listener "$1")" ]; }
is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
is_queue_empty() { [ -z "$(squeue --noheader)" ]; }

# has_games PATTERN: whether the run in the background has recorded some games there.
has_games() {
    kill -0 "$run" || fail "the run ended too soon"
    [ "$(cat $1 2>/dev/null | wc -l)" -gt 2 ]
}

# Prints the id of the process below $1 that plays shard $2.
shard_process() {
    local child
    if tr '\0' ' ' <"/proc/$1/cmdline" | grep -q "^xadmin run .*--shard $2 "; then
        echo "$1"
        return
    fi
    for child in $(cat /proc/"$1"/task/*/children); do shard_process "$child" "$2"; done
} 2>/dev/null

# same NAME: the result in NAME.out and the record in league.jsonl are the single run's.
same() {
    cmp "$WORK/single.out" "$WORK/$1.out" || fail "$1: the results differ"
    cmp "$WORK/single.jsonl" league.jsonl || fail "$1: the records differ"
    rm league.jsonl
    echo "$1: the same bytes as a single run"
}

# Shells and Slurm's file patterns both have a meaning for parts of this name.
mkdir "$WORK/it's \$a 100%a league"
cd "$WORK/it's \$a 100%a league"
cp "$ROOT/tests/records/v1/quitter.py" .
# Slow enough that a shard can be caught part-way.
cat >slow.py <<'PYTHON'
import time

class Player:
    def take_turn(self, data, victory):
        time.sleep(0.015)
        return {column: 1.0 for column in data}
PYTHON
echo '{"game": "melburnia", "players": [
    {"name": "slow", "strategy": "slow.py"}, {"name": "quitter", "strategy": "quitter.py"}]}' >league.json
xadmin run league.json --jobs 4 --record "$WORK/single.jsonl" >"$WORK/single.out" 2>"$WORK/single.log"
grep -q '"ejections"' "$WORK/single.jsonl" || fail "the league should have forfeits"

start_slurm
submit=(xadmin run league.json --slurm 3 --record league.jsonl --sbatch=--time=10)

"${submit[@]}" >"$WORK/slurm.out" 2>"$WORK/slurm.log" &
run=$!
started+=($run)
await "shard 2 is part-way" has_games 'xadmin-shards-*/2.jsonl'
scancel --full --signal=KILL "$(cat xadmin-shards-*/job)_2"
wait $run || fail "the run through Slurm failed"
grep -q "resubmitted lost shard 2 " "$WORK/slurm.log" || fail "shard 2 alone should be resubmitted"
same slurm

await "the queue is empty" is_queue_empty
mkdir "$WORK/plain"
cp ./*.py league.json "$WORK/plain"
cd "$WORK/plain"
"${submit[@]}" 2>"$WORK/interrupted.log" &
run=$!
started+=($run)
await "shard 1 is part-way" has_games 'xadmin-shards-*/1.jsonl'
kill -INT $run
wait $run && status=0 || status=$?
[ $status = 130 ] || fail "an interrupted run exited with $status"
await "the job is cancelled" is_queue_empty
grep -q CANCELLED xadmin-shards-*/1.slurm || fail "Slurm's own messages should be kept"
! grep -q '^{"end"' xadmin-shards-*/1.jsonl || fail "the job was left to finish"
"${submit[@]}" --resume >"$WORK/interrupted.out" 2>>"$WORK/interrupted.log"
same interrupted

commands=$(sed -n '/^## GNU parallel/,/^```$/p' "$ROOT/docs/reference/cluster.md" | sed '1,/^```sh$/d;$d')
PARALLEL_HOME=$WORK bash -ec "$commands" >"$WORK/parallel.out" 2>"$WORK/parallel.log" &
run=$!
started+=($run)
await "shard 1 is part-way" has_games shards/1.jsonl
kill -KILL "$(shard_process $run 1/8)"
wait $run || fail "the run through GNU parallel failed"
same parallel

mkdir -p "$WORK"/marking/{tests,class/{ash,elm,fir,oak}}
cd "$WORK/marking"
echo ash | tee tests/1.in >tests/1.ans
for name in ash elm fir oak; do
    echo "print('$name')" >class/$name/main.py
    printf 'import random\nclass Player:\n    def take_turn(self, view, legal):\n' >class/$name/player.py
    printf '        return random.choice(legal)\n' >>class/$name/player.py
done
echo '{"game": "connect-four", "rounds": 2, "players": [{"name": "easy", "strategy": "easy"}]}' >games.json
echo '{"parts": [{"name": "house", "gauntlet": "games.json", "marks": [[0, 1], [1, 3]], "between": "linear"},
    {"name": "echo", "tests": "tests", "run": ["python3", "main.py"], "points": 1},
    {"name": "rank", "league": "games.json", "marks": [[1, 3], [2, 2], [3, 1]]}]}' >assignment.json
xadmin mark assignment.json class --seed 7 --out single >single.out 2>"$WORK/marking.log"
xadmin mark assignment.json class --seed 7 --out slurm --slurm 3 >slurm.out 2>"$WORK/marking.log" ||
    fail "the marking through Slurm failed"
! grep -q '^played' "$WORK/marking.log" || fail "games were left for the login node to play"
for file in marks.csv tests.csv report.html; do
    cmp single/$file slurm/$file || fail "$file differs through Slurm"
done
cmp single.out slurm.out || fail "the marks differ through Slurm"
echo "marking: the same bytes as on one machine"
