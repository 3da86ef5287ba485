"""`croupier rng`: the raw streams."""

import os
import pty
import struct
import subprocess
import unittest
from pathlib import Path

from harness import PATIENCE, PROGRAM, ProgramTest


def raw(*words: str) -> bytes:
    command = [PROGRAM, "rng", *words]
    return subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE).stdout


def write_to(output: int) -> tuple[int, str]:
    """The exit status and the message of an endless stream into a descriptor, which is closed."""
    done = subprocess.run(
        [PROGRAM, "rng"], stdout=output, stderr=subprocess.PIPE, check=False, timeout=PATIENCE
    )
    os.close(output)
    return done.returncode, done.stderr.decode()


class RngTest(ProgramTest):
    def test_the_bytes_are_the_pieces_that_trials_draw(self) -> None:
        # The layout's known answers for draws below 10,000.
        for generator, draws in {"pcg": [3572, 4572], "philox": [251, 8902]}.items():
            pieces = struct.unpack("<2H", raw("--rng", generator, "--bytes", "4"))
            self.assertEqual([piece * 10_000 >> 16 for piece in pieces], draws)

    def test_every_order_starts_alike_and_goes_its_own_way(self) -> None:
        orders = ["trials", "draws", "seeds", "pairs", "wide"]
        streams = {order: raw("--order", order, "--bytes", "100001") for order in orders}
        self.assertEqual({len(stream) for stream in streams.values()}, {100_001})
        self.assertEqual(len({stream[:4] for stream in streams.values()}), 1)
        self.assertEqual(len(set(streams.values())), len(orders))
        self.assertEqual(streams["seeds"][8:12], raw("--seed", "3", "--bytes", "4"))
        self.assertEqual(streams["wide"], raw("--order=wide", "--bytes=100001", "--isa=scalar"))

    def test_a_closed_pipe_ends_it_quietly(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.assertEqual(write_to(writer), (0, ""))

    @unittest.skipUnless(Path("/dev/full").exists(), "needs /dev/full")
    def test_a_full_disk_is_an_error(self) -> None:
        status, message = write_to(os.open("/dev/full", os.O_WRONLY))
        self.assertEqual(status, 3)
        self.assertIn("cannot write standard output", message)

    def test_a_terminal_is_spared(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        status, message = write_to(terminal)
        self.assertEqual(status, 2)
        self.assertIn("pipe or redirect", message)

    def test_bad_options_are_named(self) -> None:
        self.refused("rng", "--order", "pair", naming=["--order", "pairs"])
        self.refused("rng", "--bytes", "1.5", naming="--bytes")


if __name__ == "__main__":
    unittest.main()
