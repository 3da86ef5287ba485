"""Shards merge to the straight run, however they are cut and joined."""

import random
import unittest
from collections.abc import Iterable

from long_jobs import (
    CARDS,
    ENDLESS,
    INCOMPLETE,
    MONOPOLY,
    SWEEP,
    VERIFY,
    LongJobTest,
    Words,
    digests,
    of_each_run,
)

# Eight of Monopoly's chunks, and it ends within a walker.
TRIALS = 60_000_001


class Shards(LongJobTest):
    def play(
        self, run: Words, indices: Iterable[int], count: int, trials: int = TRIALS
    ) -> list[str]:
        files = {index: f"{run[0]}-{run[1]}-{index}-of-{count}.h5" for index in indices}
        started = [
            self.start(run, "--trials", trials, "--shard", f"{index}/{count}", "-o", file)
            for index, file in files.items()
        ]
        for process in started:
            self.finish(process)
        return list(files.values())

    def test_seven_shards_in_any_order(self) -> None:
        for run in (CARDS, MONOPOLY, SWEEP, VERIFY):
            with self.subTest(run[:2]):
                straight = self.json(run, "--trials", TRIALS, "--no-save")
                files = self.play(run, range(7), 7)
                for order in (files, random.Random(1).sample(files, 7)):
                    merged = self.json("merge", order, "--no-save")
                    self.assertEqual(digests(merged), digests(straight))
                    for key in ("trials", "quantities", "verdict", "difference"):
                        self.assertEqual(of_each_run(merged, key), of_each_run(straight, key))

    def test_in_stages_and_with_gaps(self) -> None:
        files = self.play(MONOPOLY, range(7), 7)
        straight = self.straight(MONOPOLY, TRIALS)
        odd = self.json("merge", files[1::2], "-o", "odd.h5", status=INCOMPLETE)
        self.assertEqual(odd["missing"], ["0/7", "2/7", "4/7", "6/7"])
        self.assertIn("0/7, 2/7, 4/7, 6/7", self.call("show", "odd.h5").stdout)
        self.call("merge", files[0::2], "-o", "even.h5", status=INCOMPLETE)
        self.refused("merge", files[0], "-o", "odd.h5", status=3, naming="odd.h5")
        self.assertEqual(digests(self.json("merge", "odd.h5", "even.h5", "-o", "odd.h5")), straight)
        self.assertEqual(digests(self.json("resume", "even.h5")), straight)

    def test_mixed_counts(self) -> None:
        files = self.play(CARDS, [0], 2) + self.play(CARDS, [1], 4) + self.play(CARDS, [3, 7], 8)
        straight = self.straight(CARDS, TRIALS)
        self.assertEqual(digests(self.json("merge", files, "--no-save")), straight)
        gap = self.json("merge", files[:3], "-o", "run.h5", status=INCOMPLETE)
        self.assertEqual(gap["missing"], ["7/8"])
        self.assertEqual(digests(self.json("resume", "run.h5")), straight)

    def test_shards_and_their_merger_can_be_extended(self) -> None:
        files = self.play(MONOPOLY, range(3), 3, TRIALS // 2 + 1)
        straight = self.straight(MONOPOLY, TRIALS)
        self.call("merge", files, "-o", "half.h5")
        self.assertEqual(digests(self.json("resume", "half.h5", "--trials", TRIALS)), straight)
        self.play(MONOPOLY, [1], 3)
        uneven = self.json("merge", files, "-o", "uneven.h5", status=INCOMPLETE)
        self.assertEqual(uneven["missing"], ["0/3", "2/3"])
        self.assertEqual(digests(self.json("resume", "uneven.h5")), straight)
        self.play(MONOPOLY, [0, 2], 3)
        self.assertEqual(digests(self.json("merge", files, "--no-save")), straight)

    def test_more_shards_than_there_is_work_for(self) -> None:
        files = self.play(MONOPOLY, range(3), 3, 1000)
        merged = self.json("merge", files[::-1], "--no-save")
        self.assertEqual(digests(merged), self.straight(MONOPOLY, 1000))

    def test_stopped_shards(self) -> None:
        shards = [(CARDS, ENDLESS, "--shard", f"{i}/3", "-o", f"{i}.h5") for i in range(2)]
        self.call(*shards[0], "--time-limit", "1ms", status=INCOMPLETE)
        process = self.start(*shards[1])
        self.wait_for_trials(file="1.h5")
        process.terminate()
        self.finish(process, INCOMPLETE)
        self.call("merge", "0.h5", "1.h5", "-o", "run.h5", status=INCOMPLETE)
        self.assert_ends_as_straight(CARDS)

    def test_shards_agree_on_the_count_for_a_precision(self) -> None:
        run = ("simulate", "draws", "--precision", "1e-3")
        for index in range(2):
            self.call(run, "--shard", f"{index}/2", "-o", f"{index}.h5")
        self.assertEqual(self.digest("merge", "0.h5", "1.h5"), self.digest(run))

    def test_a_precision_that_has_set_no_count_yet(self) -> None:
        run = (*VERIFY, "--precision", "1e-2")
        self.call(run, "--time-limit", "1ms", "--shard", "0/2", "-o", "0.h5", status=INCOMPLETE)
        self.call("merge", "0.h5", "-o", "run.h5", status=INCOMPLETE)
        resumed = self.json("resume", "run.h5")
        self.assertEqual(digests(resumed), digests(self.json(run, "--no-save")))

    def test_other_seeds_are_independent_samples(self) -> None:
        streams = {"a.h5": ("--seed", 1), "b.h5": ("--seed", 2), "c.h5": ("--rng", "philox")}
        files = list(streams)
        parts = [
            self.json("simulate", "draws", "--trials", "1e6", stream, "-o", file)
            for file, stream in streams.items()
        ]
        merged = self.json("merge", files, "-o", "run.h5")
        self.assertEqual((merged["trials"], merged["verdict"]), (3 * 10**6, "agrees"))
        name, whole = next(iter(merged["quantities"].items()))
        alone = [part["quantities"][name] for part in parts]
        self.assertAlmostEqual(whole["mean"], sum(one["mean"] for one in alone) / 3, places=12)
        self.assertAlmostEqual(alone[0]["stderr"] / whole["stderr"], 3**0.5, places=1)
        self.assertEqual(self.digest("merge", files[::-1]), merged["digest"])
        self.assertEqual(self.json("resume", "run.h5", "--trials", "4e6")["trials"], 4 * 10**6)

    def test_overlaps_are_refused_by_name(self) -> None:
        zero, one = self.play(CARDS, [0, 1], 2, 10**6)
        (quarter,) = self.play(CARDS, [3], 4, 10**6)
        self.refused("merge", zero, one, quarter, "-o", "run.h5", naming=[one, quarter, "overlap"])
        self.refused("merge", zero, zero, "-o", "run.h5", naming=[zero, "overlap"])
        self.assertFalse((self.folder / "run.h5").exists())

    def test_walkers_that_were_cut_short_overlap_too(self) -> None:
        for trials in (100, 200, 10**5):
            self.call(MONOPOLY, "--trials", trials, "-o", f"{trials}.h5")
        for files in (["100.h5", "200.h5"], ["100.h5", "100000.h5"], ["100000.h5", "100.h5"]):
            self.refused("merge", files, "--no-save", naming=[*files, "overlap"])

    def test_other_rules_are_refused_by_name(self) -> None:
        (ours,) = self.play(CARDS, [0], 2, 10**5)
        others = {
            "ranks": (*CARDS, "--set", "ranks=9"),
            "draws": ("simulate", "draws"),
            "verify": ("verify", "cards"),
        }
        for cause, run in others.items():
            self.call(run, "--trials", "1e5", "--shard", "1/2", "-o", "other.h5", "--force")
            self.refused("merge", ours, "other.h5", "--no-save", naming=[ours, "other.h5", cause])


if __name__ == "__main__":
    unittest.main()
