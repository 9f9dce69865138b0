# What a trace holds, on DEVICE (host:0).
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    needs jq
    export RONDO_DEVICE=${DEVICE:-host:0}
}

# shellcheck disable=SC2016 # the variables are jq's
terms='
    (map(select(.name == "thread_name") | {key: "\(.tid)", value: .args.name}) | from_entries) as $tracks
    | map(.track = $tracks["\(.tid)"] | .start = (.ts // 0) * 1000 | .end = .start + (.dur // 0) * 1000
          | (.start, .end) |= round) as $all
    | def named($name): $all[] | select(.name == $name);
      def slices: $all[] | select(.ph == "X");
      def slice($name): slices | select(.name == $name);
      def arrow_end($phase): $all[] | select(.ph == $phase) | [.tid, .start];'
shows() {
    holds trace.json "$terms $1"
}

trace_timeline() {
    exits 0 env RONDO_TRACE=trace.json inspect_subject timeline
    never_says '^rondo'
}

@test "each command and wait is a slice on its own track, and each dependency an arrow" {
    trace_timeline
    shows 'slice("produce") | .track == "queue \"left\"" and .args.kernel == "carry" and .dur > 0'
    shows 'slice("consume") | .track == "queue \"right\"" and .cat == "copy" and .args.bytes == 64'
    shows 'slice("produce").end <= slice("consume").start'
    shows '[arrow_end("s"), arrow_end("f")] == [slice("produce", "consume") | [.tid, .start]]'
    shows '[slice("rondo_queue_wait") | select(.track == "helper").args.for] == ["queue \"right\""]'
    shows '[slice("at once").track] | sort == ["queue \"loose\"", "queue \"loose\" #2"]'
    shows 'slice("outer").start <= slice("inner").start and slice("inner").end <= slice("outer").end'
    shows 'named("submit consume") | .track == "helper"'
    shows '[slices.track] | all'
}

@test "a loop is one slice, around those of its iterations" {
    exits 0 env RONDO_TRACE=trace.json inspect_subject loop
    shows '[slice("turn")] | length == 3'
    shows '[slices | select(.cat == "while")] | length == 1 and .[0].name == "solve"
           and .[0].start <= ([slice("turn").start] | min) and .[0].end >= ([slice("turn").end] | max)'
}

@test "the slices of one track do not overlap, since Perfetto would drop them" {
    trace_timeline
    shows '[slices] | group_by(.tid) | map(sort_by(.start) | [.[:-1], .[1:]] | transpose[])
           | length > 0 and all(.[0].end <= .[1].start)'
}

@test "a slice has the device's own times" {
    exits 0 env RONDO_TRACE=trace.json inspect_subject device_times 1000000
    grep -qF "$(head -n 1 output)\"cat\":\"fill\",\"name\":\"asked\"" trace.json ||
        fail "the trace does not have the times of rondo_event_times"
    shows 'slice("unasked") | .dur > 0.001 and .start >= slice("asked").end'
}

@test "a long trace loses no command" {
    exits 0 env RONDO_TRACE=trace.json inspect_subject chain 3000
    shows '[slice("carry")] | length == 3000'
}
