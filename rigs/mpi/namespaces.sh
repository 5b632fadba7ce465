#!/bin/sh
# namespaces.sh RANKS PROGRAM [ARGS]: runs each rank in a network namespace of its own, as if on a
# machine of its own. They talk TCP over a private bridge, which reaches nothing else.
set -eu
self=$(realpath -- "$0")
subnet=192.0.2 # It is set aside for documentation.

case $1 in
--inside)
    shift
    ;;
--as-ssh)
    # mpirun starts its daemons through this. Open MPI names its files after the machine.
    host=$2
    shift 2
    exec ip netns exec "$host" unshare --uts sh -c "hostname rank${host##*.} && $*"
    ;;
*)
    exec unshare --map-root-user --net --mount "$self" --inside "$@"
    ;;
esac

ranks=$1
shift
mount -t tmpfs none /run
ip link set lo up
ip link add switch up type bridge
ip address add $subnet.254/24 dev switch
hosts=
for rank in $(seq "$ranks"); do
    host=$subnet.$rank
    ip netns add "$host"
    ip link add "port$rank" up master switch type veth peer name cable netns "$host"
    ip -n "$host" link set lo up
    ip -n "$host" link set cable up
    ip -n "$host" address add "$host/24" dev cable
    hosts=${hosts:+$hosts,}$host
done

export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=$subnet.0/24
export OMPI_MCA_oob_tcp_if_include=$subnet.0/24 OMPI_MCA_plm_rsh_no_tree_spawn=1
export OMPI_MCA_plm_rsh_agent="$self --as-ssh"
mpirun.openmpi --timeout 600 --bind-to none --host "$hosts" -np "$ranks" "$@"

# Each cable has carried its rank's messages.
awk '/port/ { ++ports; if ($2 < 100000) quiet = 1; print $1, $2, "bytes" } END { exit quiet || !ports }' \
    /proc/net/dev
