#!/usr/bin/env bash
# Checks and times anyfft on this machine's GPUs.
#
#     run.sh [-s SECONDS] [FOLDER [BACKEND...]]
#
#     SECONDS    the time for each backend, by default 420
#     FOLDER     where logs and reports go, by default ./anyfft-report
#     BACKEND    cufft, rocfft, onemkl or wgpu, even if its device is no GPU; by default each that has a GPU
#
# It ends with one line for each step. It exits with 1 if a step failed, and with 2 if it could check nothing.
set -u
here=$(dirname "$(readlink -f "$0")")
vendors=(cufft rocfft onemkl wgpu)

usage() {
    sed -n '2,10s/^# \?//p' "$0" >&2
    exit 2
}

seconds=420
while getopts s: option; do
    [[ $option == s && $OPTARG =~ ^[1-9][0-9]{0,5}$ ]] || usage
    seconds=$OPTARG
done
shift $((OPTIND - 1))
out=${1:-anyfft-report}
named=("${@:2}")
for backend in "${named[@]}"; do
    [[ " ${vendors[*]} " == *" $backend "* ]] || usage
done
mkdir -p "$out" && scratch=$(mktemp -d) || exit 2
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT

# By default rocFFT keeps the kernels that it compiles in memory, so each process would compile them again.
export ROCFFT_RTC_CACHE_PATH=${ROCFFT_RTC_CACHE_PATH:-$scratch/rocfft-kernels.db}

# Planning takes longer than transforming, and is work for the host.
shards=$(($(nproc) < 8 ? $(nproc) : 8))
# A case, or the opening of a device, that takes this many seconds has hung.
patience=60
summary=()
status=0 checked=0

# $1 percent of a vendor's time.
share() { echo $(((seconds * $1 + 99) / 100)); }

# Starts a command that is killed after $2 seconds, into the log $1.
start() {
    timeout --kill-after 2 "${@:2}" >"$out/$1.log" 2>&1 &
}

is_timeout() { (($1 == 124 || $1 == 137)); }

# Waits for the job $2, and notes in its log $1 if it was killed.
finish() {
    wait "$2"
    local code=$?
    if is_timeout $code; then
        echo "error: killed for lack of time" >>"$out/$1.log"
    elif ((code > 128)); then
        echo "error: ended by SIG$(kill -l $code)" >>"$out/$1.log"
    fi
    return $code
}

logged() {
    start "$@"
    finish "$1" $!
}

last_line() { grep . "$out/$1.log" | tail -n 1; }

# Notes that the step $2 ended as $1, with the remark $3.
note() {
    [[ $1 != FAILED ]] || status=1
    summary+=("$(printf '%-8s %-17s %s' "$@")")
}

# Notes the step $1, which had $2 faults and left out $3 things, with the remark $4.
conclude() {
    local word=ok
    (($3 == 0)) || word=partial
    (($2 == 0)) || word=FAILED
    note $word "$1" "$4"
}

race() {
    local name=$backend-race budget=$1 code ending
    if [[ $backend == onemkl ]]; then
        note "not run" "$name" "the race has no direct call of oneMKL"
        return
    fi
    logged "$name" $((budget + patience)) "$here/gpu-race" "$backend" "$budget"
    code=$?
    cat "$out/$name.log"
    ending=$(last_line "$name")
    conclude "$name" $code "$(grep -c ' [1-9][0-9]* left out' <<<"$ending")" \
        "$(grep -c '\bmet\b' "$out/$name.log") targets met, $(grep -c MISSED "$out/$name.log") missed; $ending"
}

# Each test has a process of its own, so that a crash costs one. It may take a third of the step's time.
backend_tests() {
    local end=$((SECONDS + $1)) third=$((($1 + 2) / 3)) tests test log limit code passed=0 failed=0 unfinished=0
    # These need the source tree, the packages of the acceptance run, or oneMKL's CPU device.
    mapfile -t tests < <("$here/backend-tests" --ignored --list --format terse \
        --skip users_queue --skip compilers:: --skip layouts:: --skip host_code --skip the_cpu_device |
        sed -n "s/^\($backend::.*\): test$/\1/p")
    rm -f "$out/$backend"-test-*.log
    for test in "${tests[@]}"; do
        log=$backend-test-${test##*::}
        limit=$((end - SECONDS < third ? end - SECONDS : third)) code=124
        if ((limit > 0)); then
            logged "$log" $limit "$here/backend-tests" --ignored --exact "$test" --nocapture
            code=$?
        fi
        if ((code == 0)); then
            passed=$((passed + 1))
        elif is_timeout $code; then
            unfinished=$((unfinished + 1))
            echo "out of time: backend-tests --ignored --exact $test"
        else
            failed=$((failed + 1))
            echo "FAILED backend-tests --ignored --exact $test"
        fi
    done > >(tee "$out/$backend-tests.log")
    conclude "$backend-tests" $((failed + (passed == 0))) $unfinished \
        "$passed passed, $failed failed, $unfinished out of time"
}

# Sums up the runner's logs $3... as the step $1, of which $2 processes ended badly.
conclude_cases() {
    local name=$1 faults=$2 passed failed left
    shift 2
    grep -hA1 '^FAILED\|^error' "$@" | head -n 40
    read -r passed failed left < <(awk '/^[0-9]+ passed, / { passed += $1; failed += $3 }
        /^  stopped early: / { left += $5 - $3 } END { print passed + 0, failed + 0, left + 0 }' "$@")
    conclude "$name" $((faults + failed + (passed == 0))) "$left" \
        "$passed passed, $failed failed, $left not run$( ((faults == 0)) || echo "; see $out/$name*.log")"
}

# The runner with the remaining arguments, in parallel shards, for $2 seconds.
conformance() {
    local name=$backend-$1 budget=$2 faults=0 jobs=() shard
    shift 2
    rm -f "$out/$name"-*.{log,json}
    for ((shard = 1; shard <= shards; shard++)); do
        # The runner stops by itself. Beyond its budget it may wait for two openings and an exit.
        start "$name-$shard" $((budget + 4 * patience)) "$here/fft-conformance" --backend "$backend" "$@" \
            --shard "$shard/$shards" --budget "$budget" --timeout $patience --json "$out/$name-$shard.json"
        jobs[shard]=$!
    done
    for shard in "${!jobs[@]}"; do
        # A shard may have no case, or no time for one.
        finish "$name-$shard" "${jobs[shard]}" || grep -q '^error: no case was run' "$out/$name-$shard.log" ||
            faults=$((faults + 1))
    done
    conclude_cases "$name" $faults "$out/$name"-*.log
}

sanitizer() {
    local name=$backend-sanitizer budget=$1 program
    if ! program=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v compute-sanitizer); then
        note "not run" "$name" "compute-sanitizer is not here"
        return
    fi
    logged "$name" $((budget + patience)) "$program" --error-exitcode 1 \
        "$here/fft-conformance" --backend "$backend" --in-process --budget "$budget"
    conclude_cases "$name" $? "$out/$name.log"
}

# Whether to check $backend. If not, it notes why. Each is opened alone, as another's driver may crash.
is_wanted() {
    local name=$backend-device
    logged "$name" $patience "$here/fft-conformance" devices --backend "$backend"
    local code=$?
    if ((code == 0)); then
        ((${#named[@]})) || grep -q "^$backend:0 .*: GPU; " "$out/$name.log" && return
        note "not run" "$backend" "its device is no GPU; to check it all the same: $0 $out $backend"
    elif ((code != 2 || ${#named[@]})) || grep -q "^$backend:0 " "$out/devices.log"; then
        note FAILED "$backend" "$(last_line "$name")"
    elif grep -q 'built without oneAPI' "$out/$name.log"; then
        note "not run" "$backend" "this bundle was built without oneAPI; make it again with MKLROOT set"
    else
        note "not run" "$backend" "$(last_line "$name" | sed 's/^error: //')"
    fi
    return 1
}

logged devices $patience "$here/fft-conformance" devices
cat "$out/devices.log"
((${#named[@]} == 0)) || vendors=("${named[@]}")
for backend in "${vendors[@]}"; do
    is_wanted || continue
    checked=$((checked + 1))
    summary+=("$(tail -n +2 "$out/$backend-device.log")")
    # The race is first, so that it has the GPU to itself.
    race "$(share 15)"
    backend_tests "$(share 25)"
    conformance suite "$(share 35)"
    [[ ! -e $here/tokens.txt ]] || conformance tokens "$(share 15)" --tokens "$here/tokens.txt"
    [[ $backend != cufft ]] || sanitizer "$(share 10)"
done

echo
printf '%s\n' "$(grep -m1 '^anyfft ' "$out/devices.log")" "${summary[@]}" | tee "$out/summary.log"
if ((checked == 0 && status == 0)); then
    echo "There is no GPU that this bundle can check." >&2
    exit 2
fi
exit $status
