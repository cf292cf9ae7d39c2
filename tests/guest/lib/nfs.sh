# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# An NFS server and a mount of it, over loopback. For a guest only; needs no other file here.

NFS_MOUNT=/tmp/nfs
NFS_EXPORT=/tmp/nfs-export

nfs_start_server() {
	modprobe -a nfsd nfsv3 nfsv4 &&
		mkdir -p "$NFS_EXPORT" "$NFS_MOUNT" &&
		mount -t tmpfs nfs-export "$NFS_EXPORT" &&
		mount -t tmpfs nfs-state /var/lib/nfs &&
		mkdir /var/lib/nfs/{v4recovery,rpc_pipefs} &&
		: >/var/lib/nfs/etab && : >/var/lib/nfs/rmtab &&
		mount -t nfsd nfsd /proc/fs/nfsd &&
		exportfs -i -o rw,no_root_squash,no_subtree_check,insecure,fsid=0 \
			"127.0.0.1:$NFS_EXPORT" || return

	# In the foreground, so that their process ids are known.
	NFS_DAEMONS=()
	# A kernel that cannot track clients itself needs this to cut the grace period short.
	if [[ ! -e /proc/fs/nfsd/nfsv4recoverydir ]]; then
		mount -t rpc_pipefs sunrpc /var/lib/nfs/rpc_pipefs || return
		nfsdcld --foreground --pipefsdir /var/lib/nfs/rpc_pipefs &
		NFS_DAEMONS+=($!)
	fi
	rpcbind -f &
	NFS_DAEMONS+=($!)
	nfs_await 100000 || return
	rpc.mountd --foreground &
	NFS_DAEMONS+=($!)
	nfs_await 100005 || return

	echo 10 >/proc/fs/nfsd/nfsv4gracetime && rpc.nfsd 4 || return
	# Or the first OPEN waits out the grace period.
	echo Y >/proc/fs/nfsd/v4_end_grace || nfs_await_grace
}

# The kernel refuses to end a grace period that is over, or whose clients nothing tracks.
nfs_await_grace() {
	local tries

	for ((tries = 0; tries < 300; tries++)); do
		[[ $(</proc/fs/nfsd/v4_end_grace) == Y ]] && return
		sleep 0.1
	done
	echo 'The grace period did not end'
	return 1
}

# nfs_await PROGRAM: until that RPC program answers.
nfs_await() {
	local tries

	for ((tries = 0; tries < 200; tries++)); do
		rpcinfo -T tcp 127.0.0.1 "$1" &>/dev/null && return
		sleep 0.1
	done
	echo "RPC program $1 did not start"
	return 1
}

# nfs_start [VERSION]: mounts /tmp/nfs, with version 4.2 unless told otherwise.
nfs_start() {
	local version=${1:-4.2} path=/ options=rsize=65536,wsize=65536 log=/tmp/nfs-server.log

	if ! nfs_start_server </dev/null &>"$log"; then
		echo "The NFS server did not start: $(<"$log")" >&2
		return 1
	fi
	if [[ $version == 3 ]]; then
		path=$NFS_EXPORT
		options+=,nolock
	fi
	mount -t nfs -o "vers=$version,$options" "127.0.0.1:$path" "$NFS_MOUNT"
}

# Two jobs that create files, stat them, write with fsync and read back.
nfs_workload() {
	nfs-load "$NFS_MOUNT" 2 25
}

# Undoes as much of nfs_start as was done.
nfs_stop() {
	local dir status=0

	! mountpoint -q "$NFS_MOUNT" || umount "$NFS_MOUNT" || status=1
	if [[ -e /proc/fs/nfsd/threads ]]; then
		echo 0 >/proc/fs/nfsd/threads && exportfs -au && exportfs -f || status=1
	fi
	if [[ ${NFS_DAEMONS-} ]]; then
		kill "${NFS_DAEMONS[@]}" || status=1
		wait "${NFS_DAEMONS[@]}" 2>/dev/null || true
		NFS_DAEMONS=()
	fi
	for dir in /proc/fs/nfsd /var/lib/nfs "$NFS_EXPORT"; do
		! mountpoint -q "$dir" || umount --lazy "$dir" || status=1
	done
	return $status
}
