"""A real two-node Slurm on loopback, with its own munged and all its files in one folder."""

import getpass
import os
import socket
import subprocess

from harness import wait_until

NODES = ("one", "two")

CONF = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmdParameters=config_overrides
SchedulerParameters=sched_min_interval=0,sched_interval=1
MessageTimeout=4
SlurmdTimeout=20
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} RealMemory=4000
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} RealMemory=4000
PartitionName=all Nodes=one,two Default=YES State=UP
"""


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class Cluster:
    def __init__(self, folder):
        host = socket.gethostname()
        # Slurm's daemons listen at the host name's address.
        assert socket.gethostbyname(host).startswith("127."), f"map {host} to 127.0.0.1 first"
        self.folder = folder
        self.conf = folder / "slurm.conf"
        self.conf.write_text(CONF.format(folder=folder, host=host.split(".")[0],
                                         user=getpass.getuser(), ports=free_ports(3)))
        self.env = {**os.environ, "SLURM_CONF": str(self.conf)}
        self.daemons = {}

    def start(self):
        key = self.folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        files = [f"--{kind}-file={self.folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        self._start("munged", "munged", "-F", "--force", f"--socket={self.folder}/munge.socket",
                    *files)
        wait_until((self.folder / "munge.socket").exists)
        self._start("slurmctld", "slurmctld", "-D")
        wait_until(lambda: "is UP" in self.ask("scontrol", "ping"))
        for node in NODES:
            self._start(node, "slurmd", "-D", "-N", node)
        wait_until(lambda: self.ask("sinfo", "-h", "-o", "%t %D") == "idle 2")

    def _start(self, name, program, *arguments):
        with open(self.folder / f"{name}.log", "w") as log:
            self.daemons[name] = subprocess.Popen([f"/usr/sbin/{program}", *arguments],
                                                  env=self.env, stdout=log, stderr=log)

    def stop(self, *names):
        for name in names or reversed(self.daemons):
            self.daemons[name].kill()
            self.daemons[name].wait()

    def ask(self, *argv):
        return subprocess.run(argv, env=self.env, text=True, capture_output=True).stdout.strip()

    def running(self):
        return self.ask("squeue", "-h", "-t", "running", "-o", "%i").split()

    def nodes_that_completed_jobs(self):
        return self.ask("squeue", "-h", "-t", "completed", "-o", "%N").split()
