"""The same course with 120 students and with 1,200: nothing may grow faster than its job."""

import csv
import resource
import socket
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.request import ProxyHandler, build_opener

from servers import BIN_DIR, Server, daemon, scratch_dir, set_descriptor_limit

CLASS_SIZE = 120
GROWTH = 10
# Five students in six enter, since a tournament takes at most 1,000.
ENTRANTS_OF_SIX = 5
SWISS_ROUNDS = 4
REPEATS = 5
# How much faster than its job a cost may seem to grow, for noise and for indexes' depth.
ALLOWANCE = 1.5
ROWS = ["123", "456", "789", "147", "258", "369", "159", "357"]
PAGES = [
    "/games", "/tournaments", "/metrics", "/players?limit=100", "/leaderboard?limit=100",
    "/matches?limit=100", "/matches?state=live&limit=50", "/matches?order=ended&limit=100",
    "/matches?player=student1", "/players/student1", "/players/student1/ratings",
    "/players/student1/series",
]
WHOLE_LISTS = [
    "/status", "/players?q=nobody", "/players?format=csv", "/leaderboard?format=csv",
    "/matches?format=csv", "/tournaments/swiss", "/tournaments/swiss?format=csv",
]
COMMANDS = ["grades", "player list", "status", "tournament show swiss", "verify"]


class Student:
    """A connection in the full protocol."""

    def __init__(self, server: Server, row: dict[str, str], stack: ExitStack, resume: str = ""):
        self.socket = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        self.lines = stack.enter_context(self.socket.makefile())
        self.send(f"hello {row['name']} token={row['token']} comments=off {resume}")
        self.resume = self.expect("welcome")["resume"]

    def send(self, line: str) -> None:
        self.socket.sendall(f"{line}\n".encode())

    def expect(self, word: str) -> dict[str, str]:
        for line in self.lines:
            first, *fields = line.split()
            if first == word:
                return dict(field.split("=", 1) for field in fields)
            if first == "error":
                break
        raise SystemExit(f"the server did not say {word}")


def is_over(moves: str) -> bool:
    sides = set(moves[::2]), set(moves[1::2])
    return len(moves) == 9 or any(set(row) <= side for row in ROWS for side in sides)


def play_lab(server: Server, row: dict[str, str]) -> None:
    with socket.create_connection(("127.0.0.1", server.port)) as host, host.makefile() as lines:
        host.sendall(f"{row['lab_code']}\n".encode())
        lines.readline()
        for answer in b"Play Again\n", b"Fun Times\n":
            moves = ""
            while not is_over(moves):
                moves += min(set("123456789") - set(moves))
                host.sendall(f"{moves[-1]}\n".encode())
                if not is_over(moves):
                    moves += lines.readline()[0]
            host.sendall(answer)
        lines.read()


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Course:
    def __init__(self, size: int, state_dir: str):
        self.size = size
        self.state_dir = state_dir
        self.costs: dict[str, tuple[float, int]] = {}

    @contextmanager
    def measure(self, server: Server, what: str, job_growth: int = GROWTH) -> Iterator[None]:
        """The CPU time of the server and of noughtsctl. Of several tries, the least counts."""
        before = server.cpu_s() + children_cpu_s()
        yield
        cost = server.cpu_s() + children_cpu_s() - before
        self.costs[what] = min(cost, self.costs.get(what, (cost,))[0]), job_growth

    def control(self, command: str, text: str = "") -> str:
        words = [str(BIN_DIR / "noughtsctl"), "--state-dir", self.state_dir, *command.split()]
        return subprocess.run(words, input=text, capture_output=True, text=True, check=True).stdout

    def enrol(self, server: Server) -> list[dict[str, str]]:
        rows = "".join(f"student{i},Student Number{i}\n" for i in range(self.size))
        with self.measure(server, "import the class"):
            printed = self.control("player import -", "Username,Name\n" + rows)
        with self.measure(server, "import it again"):
            self.control("player import -", "Username,Name\n" + rows)
        roster = list(csv.DictReader(printed.splitlines()))
        with self.measure(server, "everyone plays the lab"), ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda row: play_lab(server, row), roster))
        grades = csv.DictReader(self.control("grades").splitlines())
        if sum(grade["complete"] == "yes" for grade in grades) != self.size:
            raise SystemExit("not every student has completed the lab")
        return roster

    def hold_tournament(self, server: Server, students: dict[str, Student], kind: str) -> None:
        """The matches end one at a time, as people's do, so that they share no work. Each is
        resigned at once, so that moves do not hide what the tournament itself costs."""
        rounds = f"--rounds {SWISS_ROUNDS}" if kind == "swiss" else ""
        terms = f"--game tictactoe --format {kind} --matches 1 {rounds}"
        self.control(f"tournament create {kind} {terms}")
        entrants = list(students.values())[:self.size * ENTRANTS_OF_SIX // 6]
        with self.measure(server, f"join a {kind} tournament"):
            for student in entrants:
                student.send(f"join {kind}")
                student.expect("joined")
        with self.measure(server, f"play the {kind} tournament"):
            self.control(f"tournament start {kind}")
            for number in range(1, server.get(f"/tournaments/{kind}")["rounds"] + 1):
                path = f"/tournaments/{kind}?round={number}"
                while not (pairings := server.get(path)["pairings"]):
                    pass
                for pairing in (each for each in pairings if each["second"]):
                    first = students[pairing["first"]]
                    first.expect("turn")
                    first.send("resign")
                    first.expect("over")
            for student in entrants:
                student.expect("finished")

    def read_lists(self, server: Server, student: Student) -> None:
        opener = build_opener(ProxyHandler({}))
        for _ in range(REPEATS):
            for path in PAGES + WHOLE_LISTS:
                with self.measure(server, path, 1 if path in PAGES else GROWTH):
                    with opener.open(server.url + path) as reply:
                        reply.read()
            for command in COMMANDS:
                with self.measure(server, f"noughtsctl {command}"):
                    self.control(command)
            with self.measure(server, "who"):
                student.send("who\nping")
                student.expect("pong")

    def run(self) -> None:
        with ExitStack() as stack, daemon(self.state_dir, "--dialect", "lines") as server:
            roster = self.enrol(server)
            students = {row["name"]: Student(server, row, stack) for row in roster}
            for kind in "swiss", "knockout":
                self.hold_tournament(server, students, kind)
            names = list(students)
            for one, other in zip(names[::2], names[1::2]):
                students[one].send(f"play vs={other}")
                students[other].send(f"play vs={one}")
                students[other].expect("start")
            self.read_lists(server, students[names[0]])
            before = server.cpu_s() + children_cpu_s()
        self.costs["stop, with everyone in a match"] = children_cpu_s() - before, GROWTH

        with ExitStack() as stack, daemon(self.state_dir) as server:
            self.costs["start again"] = server.cpu_s(), GROWTH
            with self.measure(server, "everyone resumes"):
                for row in roster:
                    resume = f"resume={students[row['name']].resume}"
                    Student(server, row, stack, resume).expect("start")


def costs_with(size: int) -> dict[str, tuple[float, int]]:
    with scratch_dir() as state_dir:
        course = Course(size, state_dir)
        course.run()
    return course.costs


def main() -> None:
    set_descriptor_limit()
    small, large = costs_with(CLASS_SIZE), costs_with(CLASS_SIZE * GROWTH)
    print(f"{'CPU time, ms':36}{CLASS_SIZE:9,}{CLASS_SIZE * GROWTH:9,}   growth  of the job")
    for what, (cost, job_growth) in small.items():
        growth = large[what][0] / cost
        verdict = "  TOO FAST" if growth > job_growth * ALLOWANCE else ""
        print(f"  {what:34}{cost * 1000:9.2f}{large[what][0] * 1000:9.2f}"
              f"{growth:9.1f}{job_growth:12}{verdict}")


if __name__ == "__main__":
    main()
