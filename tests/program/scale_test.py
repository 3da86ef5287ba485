"""`scale`. Its figures are held to each other, never to a speed."""

import unittest

from long_jobs import CARDS, INCOMPLETE, LongJobTest

STUDY = ("scale", "cards", "--trials", "2e7", "--threads", "3,1,2")


class Scale(LongJobTest):
    def test_strong(self) -> None:
        rows = self.json(STUDY, "-o", "run.h5")["tables"]["scaling"]
        self.assertEqual([(row["ranks"], row["threads"]) for row in rows], [(1, 1), (1, 2), (1, 3)])
        (straight,) = self.straight(CARDS, 2e7)
        for row in rows:
            self.assertEqual((row["trials"], row["digest"]), (2 * 10**7, straight))
            self.assertTrue(0 < row["fastest"] <= row["seconds"] <= row["slowest"])
            self.assertAlmostEqual(row["trials"] / row["rate"], row["seconds"], delta=1e-4)
            self.assertAlmostEqual(row["speedup"], row["rate"] / rows[0]["rate"], delta=1e-3)
            self.assertAlmostEqual(row["efficiency"], row["speedup"] / row["cores"], delta=1e-3)
        self.assertEqual(self.shown()["tables"]["scaling"], rows)
        self.assertRegex(self.call("show", "run.h5").stdout, r"speedup +efficiency")

    def test_weak(self) -> None:
        for row in self.json(STUDY, "--mode", "weak", "--repeats", 1)["tables"]["scaling"]:
            self.assertEqual(row["trials"], 2 * 10**7 * row["threads"])
            self.assertEqual([row["digest"]], self.straight(CARDS, row["trials"]))
            self.assertEqual(row["fastest"], row["slowest"])

    def test_it_is_always_measured_afresh(self) -> None:
        endless = ("scale", "cards", "--trials", "1e15", "--time-limit", "50ms")
        self.call(endless, "-o", "run.h5", status=INCOMPLETE)
        self.refused("resume", "run.h5", naming="afresh")
        self.assertTrue(self.json(STUDY, "-o", "run.h5")["complete"])
        self.refused(STUDY, "-o", "run.h5", status=3, naming="--force")

    def test_bad_requests(self) -> None:
        for option, value in (("--threads", "1,0"), ("--repeats", "0"), ("--mode", "medium")):
            self.refused("scale", "cards", option, value, naming=option)
        too_many = ("--mode", "weak", "--trials", "1e15", "--threads", "1,2")
        self.refused("scale", "cards", too_many, naming="--trials")


if __name__ == "__main__":
    unittest.main()
