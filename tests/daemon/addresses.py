"""The limit for one address. Loopback is exempt, so this needs a private network namespace."""

import subprocess

from harness import Process, ProgramTest, eventually, program

APART = ["unshare", "--map-root-user", "--net", "sh", "-c"]
ADD_ADDRESSES = """
set -e
PATH=$PATH:/usr/sbin:/sbin
ip link set lo up
for each in 192.0.2.1 192.0.2.2 2001:db8::1 2001:db8::2 2001:db8:1::1; do
    ip address add $each dev lo
done
exec "$@"
"""


class PerAddress(ProgramTest):
    def setUp(self):
        if subprocess.run([*APART, ADD_ADDRESSES], capture_output=True).returncode != 0:
            self.skipTest("this needs ip, IPv6 and the right to make a network namespace")
        flags = "--listen=:0", "--http=off", "--max-per-address=1", "--state-dir", self.temp_dir()
        self.running = self.launch(*APART, ADD_ADDRESSES, "sh", program("noughtsd"), *flags)
        self.port = self.running.expect(r"players on :(\d+)\s")[1]

    def launch(self, *command):
        process = Process(command)
        self.addCleanup(process.close)
        return process

    def knock(self, source):
        """The netcat that said hello from that address, if it was let in."""
        beside = "nsenter", "-t", self.running.pid, "--user", "--net", "--preserve-credentials"
        netcat = self.launch(*beside, "nc", "-n", "-s", source, source, self.port)
        netcat.type("hello ann")
        answer = netcat.expect("^(welcome|error code=server-full text=your address)")[1]
        return netcat if answer == "welcome" else None

    def test_an_address_is_refused_until_it_frees_a_place(self):
        first = self.knock("192.0.2.1")
        self.assertIsNone(self.knock("192.0.2.1"))
        self.assertTrue(self.knock("192.0.2.2"))
        first.stop()
        eventually(lambda: self.knock("192.0.2.1"), "the place to be free")

    def test_ipv6_counts_by_network(self):
        self.assertTrue(self.knock("2001:db8::1"))
        self.assertIsNone(self.knock("2001:db8::2"))
        self.assertTrue(self.knock("2001:db8:1::1"))
