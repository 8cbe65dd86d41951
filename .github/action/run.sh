#!/usr/bin/env bash
# The two steps of action.yml that run hakofuzz.
#
#   run.sh start    runs $HAKOFUZZ with the Action's inputs, and goes on as `finish` once it ends or a signal comes
#   run.sh finish   stops it if it still runs, prints its output, writes the job summary and gives the exit code
#
# The runner cancels a step by SIGINT, SIGTERM 7.5 s later, and SIGKILL 2.5 s after that. hakofuzz can need longer
# than that for its report, and gives it up at a second signal. So it runs apart from the step, is signalled in one
# place only, and if the step is killed, `finish` takes over in a step with `if: always()`, which has five minutes.
set -euo pipefail

# The seconds that hakofuzz has for its report. The rest of the five minutes is for uploads.
grace=180
# Holds `started`, `log`, `stop` (a request to stop) and `status` (the exit code).
state=$RUNNER_TEMP/hakofuzz-state

# Usage: supervise LIMIT ARGUMENT...; the limit is in seconds, and 0 is none.
supervise() {
  local limit=$1 status=0 pid
  shift
  SECONDS=0
  "$HAKOFUZZ" "$@" &
  pid=$!
  while kill -0 "$pid" 2>/dev/null && [ ! -e "$state/stop" ]; do
    if ((limit > 0 && SECONDS >= limit)); then
      echo "Stopping hakofuzz: the Action's time-limit is reached."
      break
    fi
    sleep 0.2
  done
  if kill -TERM "$pid" 2>/dev/null; then
    SECONDS=0
    while kill -0 "$pid" 2>/dev/null; do
      ((SECONDS < grace)) || kill -KILL "$pid" || true
      sleep 0.2
    done
  fi
  wait "$pid" || status=$?
  echo "$status" >"$state/status.part"
  mv "$state/status.part" "$state/status"
}

start() {
  local minutes=${TIME_LIMIT:-0} args arg
  if [ -z "${TIME_LIMIT:-}" ] && [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ]; then
    minutes=340
  fi
  if [[ ! $minutes =~ ^[0-9]{1,6}$ ]]; then
    echo "::error::time-limit must be a whole number of minutes"
    exit 2
  fi
  args=("$COMMAND" --out "$OUT" ${BINARY:+--hakorune "$BINARY"} ${BASE:+--base "$BASE"} ${KNOWN:+--known "$KNOWN"})
  while IFS= read -r arg; do
    [ -z "$arg" ] || args+=("$arg")
  done <<<"${ARGS:-}"

  rm -rf "$state"
  mkdir "$state"
  touch "$state/started"
  trap 'touch "$state/stop"' INT TERM
  # Its own process group keeps the step's signals from it, and its own output lets the step end before it.
  set -m
  supervise $((10#$minutes * 60)) "${args[@]}" </dev/null >"$state/log" 2>&1 &
  set +m
  wait "$!" || true
  finish
}

# Reports quote programs, whose text must not be taken for workflow commands.
print_log() {
  local token
  token=$(head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n')
  echo "::stop-commands::$token"
  cat "$state/log"
  printf '\n::%s::\n' "$token"
}

finish() {
  local status=3
  # Either `start` has done all this, or hakofuzz was never started.
  [ -e "$state/log" ] || exit 0
  touch "$state/stop"
  SECONDS=0
  while [ ! -e "$state/status" ] && ((SECONDS < grace + 10)); do
    sleep 0.2
  done
  [ ! -e "$state/status" ] || status=$(<"$state/status")
  print_log
  # An older report is another run's. A summary may have 1 MiB.
  if [ -f "$OUT/report.md" ] && [ ! "$OUT/report.md" -ot "$state/started" ]; then
    head -c 1000000 <"$OUT/report.md" >>"$GITHUB_STEP_SUMMARY"
  fi
  rm -rf "$state"
  if [ "$status" = 1 ] && [ "${FAIL_ON_FINDINGS:-true}" != true ]; then
    status=0
  fi
  exit "$status"
}

case ${1:-} in
  start) start ;;
  finish) finish ;;
  *)
    echo "usage: run.sh start|finish" >&2
    exit 2
    ;;
esac
