"""The arena's workers under a real Slurm with four processors. Run it with tools/check-slurm."""

import shutil
import signal
import subprocess

from arena_runs import ENDLESS, FIXED_EFFORT, ArenaTest, is_worker
from harness import Process, descendants, eventually, is_running, program

SRUN = ["--launcher", "srun --unbuffered --ntasks=1"]


def jobs(states="pending,running"):
    command = ["squeue", "--noheader", "--format=%i", f"--states={states}"]
    return subprocess.check_output(command, text=True).split()


def workers():
    """This is every process of the cluster's namespace."""
    return list(filter(is_worker, descendants(1)))


class Slurm(ArenaTest):
    def setUp(self):
        eventually(lambda: not jobs("pending,running,completing"), "an empty queue")

    def test_the_results_are_those_of_a_local_run(self):
        expected = self.outputs()
        for count in (1, 4):
            self.assertEqual(self.outputs(*SRUN, "--workers", count, "--jobs", 2), expected)
            self.assertNotIn("started again", self.stderr)

    def test_a_path_may_have_spaces(self):
        directory = self.temp_dir() / "term 2"
        directory.mkdir()
        arena = Process([shutil.copy(program("noughts-arena"), directory), *FIXED_EFFORT, *SRUN])
        self.addCleanup(arena.close)
        self.assertEqual(arena.wait(), 0, arena.output)
        self.assertNotIn("started again", arena.output)

    def test_the_matches_of_a_cancelled_job_are_played_again(self):
        directory = self.temp_dir()
        waits = f"open('{directory}/ask', 'w'); os.path.exists('{directory}/go') or time.sleep(90)"
        run_flags = ["--game", "connect4", "--matches", 8, "--seed", 1, "--turn-time", "2m"]
        run_flags += ["--bot", "a=" + self.bot(waits), "--bot=b=mcts:20"]
        arena = self.start("noughts-arena", *run_flags, *SRUN, "--csv", directory / "matches.csv")
        eventually((directory / "ask").exists, "a match")
        (directory / "go").touch()
        subprocess.check_call(["scancel", *jobs()])
        arena.expect("it is started again, and 1 match will be played again")
        self.assertEqual(arena.wait(), 0, arena.output)
        self.assertEqual(self.rows(directory / "matches.csv"), self.outputs(run_flags=run_flags)[1])

    def test_time_in_the_queue_is_not_silence(self):
        other = Process(["srun", "--ntasks=4", "sleep", "5"])
        self.addCleanup(other.close)
        eventually(lambda: jobs("running"), "the cluster to be full")
        self.assertEqual(self.outputs(*SRUN, "--worker-timeout", "2s"), self.outputs())

    def test_no_job_outlives_the_coordinator(self):
        flags = ["--game", "tictactoe", "--bot", "a=" + self.bot(), "--bot=b=easy", *ENDLESS]
        for number in (signal.SIGINT, signal.SIGKILL):
            self.setUp()
            arena = self.start("noughts-arena", *flags, *SRUN, "--workers", 6)
            eventually(lambda: len(jobs("pending")) == 2 and len(workers()) == 4, "the workers")
            arena.expect("queued and waiting for resources")
            processes = [pid for worker in workers() for pid in (worker, *descendants(worker))]
            processes += descendants(arena.pid)
            arena.stop(number)
            eventually(lambda: not any(map(is_running, processes)), "every process to end")
            eventually(lambda: not jobs(), "every job to end")

    def test_a_launcher_that_runs_two_tasks_is_refused(self):
        arena = self.start("noughts-arena", *FIXED_EFFORT, "--launcher", "srun -u --ntasks=2")
        arena.expect("no worker is left: .* started more than once")
        self.assertEqual(arena.wait(), 1)
