"""simulate, verify, exact and optimize: their figures, their digests and their exit statuses."""

import math
import unittest
from fractions import Fraction

from harness import ProgramTest


class Figures(ProgramTest):
    def test_verify_sets_every_estimate_beside_its_exact_answer(self):
        result = self.json("verify", "--trials", "2e6", "--strict", "-o", "all.h5")
        runs = {run["game"]: run for run in result["runs"]}
        self.assertEqual({run["verdict"] for run in runs.values()}, {"agrees"})
        self.assertEqual(runs["cards"]["quantities"]["gain"]["exact"], "0")
        self.assertEqual(runs["draws"]["strategy"]["thresholds"], [8, 8, 7, 6])
        self.assertEqual(runs["dice"]["quantities"]["win"]["exact"], "145664/177147")
        self.assertEqual(runs["mastermind-optimal"]["strategy"]["total"], 5625)
        for game in ["monopoly-simple", "monopoly", "monopoly-us"]:
            self.assertEqual(sum(map(Fraction, runs[game]["quantities"]["share"]["exact"])), 1)
        self.assertEqual(self.json("show", "all.h5"), result)
        table = self.call("show", "all.h5").stdout
        self.assertIn("thresholds = 8, 8, 7, 6", table)
        for game in runs:
            self.assertRegex(table, rf"\n  {game} .* agrees")

    def test_the_fields_of_a_simulation_fit_together(self):
        result = self.json("simulate", "cards", "--trials", "4e6", "--seed", 7, "--threads", 3)
        expected = {"format": 1, "command": "simulate", "game": "cards", "seed": 7, "rng": "pcg"}
        expected |= {"trials": 4_000_000, "complete": True, "threads": 3, "verdict": "agrees"}
        self.assertEqual({key: result[key] for key in expected}, expected)
        gain = result["quantities"]["gain"]
        self.assertAlmostEqual(gain["stderr"] / math.sqrt(26604018 / 4495 / 4e6), 1, delta=0.1)
        self.assertAlmostEqual(gain["z"], gain["mean"] / gain["stderr"])
        self.assertAlmostEqual(gain["interval"][1], gain["mean"] + 1.96 * gain["stderr"], places=4)
        self.assertGreater(gain["detectable"], 5 * gain["stderr"])
        self.assertTrue((self.folder / result["file"]).is_file())

    def test_exact_gives_fractions(self):
        gain = self.json("exact", "cards")["quantities"]["gain"]
        self.assertEqual((gain["exact"], gain["variance"]), ("0", "26604018/4495"))
        hands = {value: Fraction(odds) * 35960 for value, odds in gain["distribution"]}
        self.assertEqual(hands, {"5082": 8, "50": 896, "45": 1008, "3": 16128, "-10": 17920})

    def test_optimize_ranks_every_list_of_thresholds(self):
        result = self.json("optimize", "draws", "--set", "thresholds=9,8,6,5")
        self.assertEqual(result["strategy"]["thresholds"], [8, 8, 7, 6])
        self.assertEqual(result["quantities"]["gain"]["exact"], "16481/2000")
        self.assertEqual(len(result["tables"]["ranking"]), 10_000)
        self.assertEqual(self.json("show", result["file"]), result)

    def test_an_exported_tree_is_scored_as_any_other(self):
        self.call("optimize", "mastermind", "--tree", "best.json")
        played = self.json("exact", "mastermind", "--set", "strategy=best.json", "-o", "tree.h5")
        self.assertEqual(played["strategy"]["total"], 5625)
        tree = self.read("best.json")
        (self.folder / "best.json").unlink()
        self.call("show", "tree.h5", "--tree", "again.json")
        self.assertEqual(self.read("again.json"), tree)

    def test_a_game_without_an_exact_answer_is_still_simulated(self):
        cycled = ["monopoly", "--set", "deck=cycled"]
        result = self.json("simulate", cycled, "--trials", 100)
        self.assertEqual(result["verdict"], "no-reference")
        self.refused("exact", cycled, naming=result["why_no_exact"])
        self.call("simulate", cycled, "--trials", 100, "--strict", status=1)


class SameBits(ProgramTest):
    def isas(self):
        """Those of this processor, from the message that refuses any other."""
        message = self.call("simulate", "cards", "--isa", "?", status=2).stderr
        return message.split("use one of: auto, ")[1].strip().split(", ")

    def test_threads_and_instruction_sets_change_nothing(self):
        isas = self.isas()
        for game in ["cards", "draws", "monopoly-us"]:
            for trials in [1, 63, 10_000_019]:
                ways = [["--isa", isa, "--threads", n] for n, isa in enumerate(isas, 2)]
                words = ["simulate", game, "--trials", trials]
                digests = {self.digest(words, way) for way in [["--threads", 1], *ways]}
                self.assertEqual(len(digests), 1, words)

    def test_nor_do_they_past_two_to_the_32(self):
        far = ["--trials", 2**34 + 63, "--shard", "4/4097"]
        for game in ["cards", "monopoly"]:
            digests = {self.digest("simulate", game, far, "--isa", isa) for isa in self.isas()}
            self.assertEqual(len(digests), 1)

    def test_seeds_and_generators_do(self):
        ways = [[], ["--seed", 2], ["--rng", "philox"], ["--seed", 2**64 - 1]]
        digests = {self.digest("simulate", "draws", "--trials", 1000, way) for way in ways}
        self.assertEqual(len(digests), 4)

    def test_a_precision_is_reached_at_a_count_that_threads_do_not_change(self):
        for game, goal, quantity in [("dice", "win=0.001", "win"), ("monopoly", "0.0002", "share")]:
            words = ["simulate", game, "--precision", goal, "--no-save"]
            one, three = (self.json(words, "--threads", threads) for threads in [1, 3])
            self.assertEqual((one["trials"], one["digest"]), (three["trials"], three["digest"]))
            error = one["quantities"][quantity]["stderr"]
            half_width = 1.96 * (max(error) if quantity == "share" else error)
            self.assertTrue(0.5 < half_width / float(goal.split("=")[-1]) <= 1, half_width)


class Verdicts(ProgramTest):
    def test_a_false_claim_is_caught_and_a_true_one_is_not(self):
        words = ["simulate", "draws", "--trials", "1e7", "--claim"]
        self.assertEqual(self.json(words, "gain=8.2405")["verdict"], "agrees")
        result = self.json(words, "gain=8.25", status=1)
        self.assertEqual(result["verdict"], "disagrees")
        self.assertEqual(self.json("show", result["file"]), result)

    def test_one_entry_of_a_vector_can_be_claimed(self):
        words = ["simulate", "monopoly", "--trials", "1e7", "--claim"]
        self.call(words, "share.10=0.06259")
        self.call(words, "share.10=0.07", status=1)
        self.call(words, "share.10=0.07", "--set", "deck=cycled", status=1)

    def test_exact_compares_fractions(self):
        self.call("exact", "pair-plus", "--claim", "gain=-128/5525")
        self.call("exact", "pair-plus", "--claim", "gain=-0.023167420814", status=1)

    def test_strict_says_that_a_point_had_no_reference(self):
        words = ["sweep", "mastermind", "--vary", "strategy=knuth,random-consistent", "--strict"]
        self.assertIn("reference in 1 run", self.call(words, "--trials", 1e4, status=1).stdout)

    def test_an_empty_shard_says_why(self):
        printed = self.call("simulate", "cards", "--trials", 4096, "--shard", "1/2").stdout
        self.assertIn("take turns at 4,096 trials", printed)

    def test_too_few_trials_decide_nothing(self):
        self.assertEqual(self.json("simulate", "cards", "--trials", 1000)["verdict"], "undecided")
        self.call("simulate", "cards", "--trials", 1000, "--strict", status=1)
        words = ["simulate", "draws", "--trials", "1e6", "--tolerance"]
        self.assertEqual(self.json(words, 0.001)["verdict"], "undecided")
        self.assertEqual(self.json(words, 0.1)["verdict"], "agrees")


if __name__ == "__main__":
    unittest.main()
