# shellcheck shell=bash disable=SC2154
# A podman that shares nothing with the system's. Its images stay in $tools/engine.

helpers=()

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Sets $run to a scratch folder. At exit, it goes with the containers and the processes in $helpers.
prepare_podman() {
  [[ $EUID == 0 && $(type -P podman) && $(type -P runc) ]] || die "this needs root, podman and runc"
  run=$(mktemp -d)
  trap stop_podman EXIT
  mkdir -p "$tools/engine"
  export CONTAINERS_CONF=$run/containers.conf CONTAINERS_STORAGE_CONF=$run/storage.conf
  cat >"$CONTAINERS_CONF" <<END
[containers]
log_driver = "k8s-file"
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=4096:4096"]
[engine]
runtime = "runc" # crun refuses hybrid cgroups
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$tools/engine/tmp"
[network]
network_config_dir = "$run"
END
  cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "overlay"
graphroot = "$tools/engine/images"
runroot = "$tools/engine/run"
END
  # Two runs at once would remove each other's containers.
  exec 7>"$tools/engine/lock" && flock 7
}

stop_podman() {
  trap - EXIT
  podman rm --all --force --volumes --time=0 >/dev/null
  podman volume prune --force >/dev/null
  [[ ${#helpers[@]} == 0 ]] || kill "${helpers[@]}" || true
  flock --unlock 7
  rm -rf "$run"
}
