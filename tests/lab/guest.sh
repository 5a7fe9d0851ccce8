# shellcheck shell=bash
# What each guest runs once it has booted. The first runs the script; the others carry out what it sends with `on`.
export PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root
# shellcheck source=tests/lab/node.sh
source "$LAB_SOURCE/node.sh"

serve_requests() {
  local request=/lab/$NODE.request
  while true; do
    if [[ -f $request ]]; then
      mv "$request" "$request.taken"
      # shellcheck source=/dev/null
      (source "$request.taken") </dev/null >"/lab/$NODE.reply" 2>&1
      echo $? >"/lab/$NODE.code"
    fi
    pause 0.1
  done
}

hostname "node$NODE"
# At random addresses, the emulator must translate a program anew each time that it starts.
echo 0 >/proc/sys/kernel/randomize_va_space
rm -f /root/.{bashrc,bash_profile,profile} # This machine's own, which can take seconds at each login.
ln -s /proc/self/fd /dev/fd
for stream in 0:in 1:out 2:err; do ln -s "fd/${stream%:*}" "/dev/std${stream#*:}"; done
mount --mkdir -t devpts pts /dev/pts
mount --mkdir -t tmpfs shm /dev/shm
mount -t configfs config /sys/kernel/config
insmod "$LAB_BOOT/labnic/labnic.ko" lower=eth0
# A copy on the guest's own disk starts faster, and any user may run it.
[[ -x $ROCECHECK ]] && cp "$ROCECHECK" /usr/local/bin/rocecheck
ulimit -l unlimited
ip -batch - <<<$'link set lo up\nlink set eth0 mtu 9000 allmulticast on addrgenmode none\nlink set eth0 up'
reset_node

if ((NODE == 1)); then
  for ((other = 2; other <= LAB_GUESTS; other++)); do on "$other" true; done
  bash "$@" </dev/null >/lab/output 2>&1
  echo $? >/lab/status
  echo b >/proc/sysrq-trigger
fi
serve_requests
