"""Asking more of a stored run, in trials or in precision."""

import unittest

from harness import ProgramTest


class Extension(ProgramTest):
    def test_a_run_stopped_in_its_pilot_is_not_finished(self):
        run = ["simulate", "monopoly", "-o", "run.h5"]
        self.call(run, "--trials", "1e5")
        self.call(run, "--precision", "1e-7", "--time-limit", "100ms", status=75)
        self.assertFalse(self.json("show", "run.h5")["complete"])

    def test_a_precision_does_not_inherit_an_abandoned_count(self):
        endless = ["simulate", "draws", "--trials", "1e15", "--time-limit", "200ms"]
        alone = self.json("simulate", "draws", "--precision", 0.1, "--no-save")
        stopped = self.json(endless, status=75)
        beside = self.json("simulate", "draws", "--precision", 0.1)
        self.assertEqual(beside["digest"], alone["digest"])
        self.assertFalse(self.json("show", stopped["file"])["complete"])
        ended = self.json("resume", stopped["file"], "--precision", 0.1)
        self.assertGreaterEqual(ended["trials"], stopped["trials"])
        self.assertEqual(
            ended["digest"], self.digest("simulate", "draws", "--trials", ended["trials"])
        )

    def test_one_longer_run_does_not_hold_the_others_back(self):
        games = ["verify", "cards", "draws", "-o", "both.h5"]
        cards, draws = (run["trials"] for run in self.json(games, "--precision", 0.1)["runs"])
        self.assertTrue(draws < 10**6 < cards)
        runs = self.json(games, "--trials", "1e6")["runs"]
        self.assertEqual([run["trials"] for run in runs], [cards, 10**6])

    def test_a_precision_counts_every_merged_seed(self):
        for seed in range(4):
            self.call("simulate", "draws", "--trials", "1e6", "--seed", seed, "-o", f"{seed}.h5")
        self.call("merge", [f"{seed}.h5" for seed in range(4)], "-o", "all.h5")
        self.assertEqual(self.json("resume", "all.h5", "--precision", 0.002)["trials"], 4 * 10**6)

    def test_the_terms_of_a_merge_do_not_depend_on_its_order(self):
        run = ["simulate", "draws", "--trials", "1e6", "--shard"]
        self.call(run, "0/3", "--claim", "gain=1", "-o", "a.h5", status=1)
        self.call(run, "1/3", "-o", "b.h5")
        self.call(run, "2/3", "--claim", "gain=2", "-o", "c.h5", status=1)
        for files in [["a.h5", "b.h5"], ["b.h5", "a.h5"]]:
            self.assertEqual(
                self.json("merge", files, "--no-save", status=75)["verdict"], "disagrees"
            )
        self.refused("merge", "b.h5", "a.h5", "c.h5", naming=["c.h5", "claim"])

    def test_a_sweep_keeps_the_direction_that_it_was_last_shown_in(self):
        sweep = ["sweep", "draws", "--vary", "offers=1..3", "--trials", "1e5", "-o", "sweep.h5"]
        self.assertEqual(self.json(sweep)["best"], 2)
        self.assertEqual(self.json(sweep, "--minimize", "gain")["best"], 0)
        self.assertEqual(self.json("show", "sweep.h5")["best"], 0)


if __name__ == "__main__":
    unittest.main()
