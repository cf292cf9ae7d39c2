# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A private LTTng for tests/bench/marks/measure, in $work and for user space only. Its daemon is
# never root's, which would use the machine's own paths and might load modules.

daemon='' litter=()

# Takes the ROOT in which lttng-tools and babeltrace2 are unpacked, which the user may be unable to
# reach. What the machine has installed is not there, and is found in its usual place.
start_lttng()
{
	local libraries=usr/lib/x86_64-linux-gnu file tries

	# Every instrumented program registers with that one too, and would do its sessions' work.
	! compgen -G '/run/lttng/lttng-ust-sock-*' >/dev/null ||
		fail "the machine's own LTTng daemon is running; stop it first"
	# LTTng never removes these.
	for file in /dev/shm/lttng-ust-wait-8{,"-$("${as_user[@]}" id -u)"}; do
		[ -e "$file" ] || litter+=("$file")
	done

	cp -a "$1/usr" "$work/"
	mkdir "$work/no-sessions"
	export LTTNG_HOME=$work LTTNG_UST_REGISTER_TIMEOUT=60000
	in_lttng=("${as_user[@]}" env "PATH=$work/usr/bin:$PATH" "LD_LIBRARY_PATH=$work/$libraries"
		"BABELTRACE_PLUGIN_PATH=$work/$libraries/babeltrace2/plugins")
	[ ! -d "$work/usr/share/xml/lttng" ] ||
		in_lttng+=("LTTNG_SESSION_CONFIG_XSD_PATH=$work/usr/share/xml/lttng")
	file=$work/$libraries/lttng/libexec/lttng-consumerd
	[ ! -e "$file" ] || in_lttng+=("LTTNG_CONSUMERD64_BIN=$file")

	"${in_lttng[@]}" lttng-sessiond --no-kernel --load "$work/no-sessions" >"$work/log" 2>&1 &
	daemon=$!
	for ((tries = 0; tries < 300; tries++)); do
		! lttng list 2>/dev/null || return 0
		kill -0 "$daemon" 2>/dev/null || break
		sleep 0.1
	done
	fail "lttng-sessiond did not start: $(<"$work/log")"
}

stop_lttng()
{
	[ -n "$daemon" ] || return 0
	kill "$daemon" 2>/dev/null || true
	wait "$daemon" || true
	rm -f "${litter[@]}"
}

lttng()
{
	"${in_lttng[@]}" lttng --no-sessiond "$@" >/dev/null
}

# Runs COMMAND while both events go to a ring in memory, with no context, timer or consumer at work.
record()
{
	lttng create bench --snapshot --output "$work/snapshot"
	lttng enable-channel --userspace --buffers-uid --overwrite --monitor-timer 0 ring
	lttng enable-event --userspace --channel ring bench:enter,bench:exit
	lttng start
	"${as_user[@]}" "$@"
	lttng stop
	lttng snapshot record
	lttng destroy
}

# Prints the number of events in the last snapshot, and removes it.
count_events()
{
	"${in_lttng[@]}" babeltrace2 "$work/snapshot" -c sink.utils.counter -p step=+0 |
		awk '$2 == "Event" { print $1 }'
	rm -r "$work/snapshot"
}
