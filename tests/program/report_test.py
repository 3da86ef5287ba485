"""`report`: its pages as a browser reads them, against what `--json` says of the same files."""

import json
import math
import re
import unittest
from fractions import Fraction
from typing import Any

from browser import Browser, find_chromium
from harness import ProgramTest
from long_jobs import give_up

CHROMIUM = find_chromium()
PHONE = 360
DESKTOP = 1000

# All that a page is made of. Nothing here can run, or fetch anything.
TAGS = """html head meta title style body header main section h1 h2 h3 p div span a small b i code
    wbr ul ol li dl dt dd table thead tbody tr th td figure details summary
    svg line polyline rect circle text"""
ATTRIBUTES = """lang charset http-equiv name content id class style title href open role aria-label
    viewBox preserveAspectRatio points x y x1 x2 y1 y2 cx cy r dy width height"""
HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "</title></svg><u>'&amp;{}",
    '" onclick="alert(1)',
]


def number(text: str) -> float:
    return float(text.replace(",", "").rstrip("%"))


class Page(ProgramTest):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        assert CHROMIUM
        cls.browser = Browser(CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def draw(self, *words: Any, status: int = 0) -> Any:
        """Runs a command, opens the report on it, and gives the command's own JSON."""
        found = self.json(*words, "-o", "run.h5", "--force", status=status)
        self.load("run.h5")
        return found

    def load(self, *files: str) -> None:
        """Opens a report, and holds it to what is true of every page."""
        self.call("report", files, "-o", "page.html")
        page, browser = self.folder / "page.html", self.browser
        browser.resize(PHONE)
        browser.emulate()
        browser.open(page)
        self.assertLessEqual(
            set(browser.value("[...new Set([...document.all].map(e => e.localName))]")),
            set(TAGS.split()),
        )
        names = "[...new Set([...document.all].flatMap(e => e.getAttributeNames()))]"
        self.assertLessEqual(set(browser.value(names)), set(ATTRIBUTES.split()))
        self.assertNotIn(
            False, browser.each("a", "!!document.querySelector(e.getAttribute('href'))")
        )
        self.assertNotRegex("".join(browser.each("style")), r"url\(|@import")
        requests = [told["request"]["url"] for told in browser.told("Network.requestWillBeSent")]
        self.assertEqual(requests, [page.as_uri()])
        self.assertEqual(browser.told("Log.entryAdded"), [])  # such as a coordinate it cannot read
        sections = browser.each("section", "e.id")
        self.assertEqual((sections[0], sections[-1]), ("verdicts", "provenance"))
        self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), PHONE)
        self.assertNotRegex(self.text("main"), r"\b(nan|inf)\b")

    def text(self, selector: str) -> str:
        return " ".join(self.browser.each(selector))

    def figure(self, title: str) -> str:
        """A selector for the one figure whose title begins so."""
        places = self.browser.each(
            ".figures > *", "e.querySelector(':scope > h3')?.textContent ?? ''"
        )
        found = [i + 1 for i, text in enumerate(places) if text.startswith(title)]
        self.assertEqual(len(found), 1, places)
        return f".figures > :nth-child({found[0]})"

    def rows(self, selector: str) -> list[dict[str, str]]:
        """Of the last table there, which is the whole one where there are two."""
        cells = "[...e.rows].map(row => [...row.cells].map(cell => cell.textContent))"
        headings, *rows = self.browser.each(f"{selector} table", cells)[-1]
        return [dict(zip(headings[::-1], row[::-1])) for row in rows]  # the first of a name counts

    def drawn(
        self, panel: str, marks: str, place: str = "e.cy.baseVal.valueInSpecifiedUnits"
    ) -> Any:
        """The heights of marks as a reader finds them, by the labels of the vertical axis."""
        ticks = self.browser.each(
            f"{panel} text.y", "[e.textContent, parseFloat(e.getAttribute('y'))]"
        )
        (low, bottom), (high, top) = ticks[0], ticks[-1]
        slope = (number(high) - number(low)) / (top - bottom)
        return [
            number(low) + (y - bottom) * slope
            for y in self.browser.each(f"{panel} {marks}:not(i)", place)
        ]

    def assert_close(self, shown: Any, expected: Any, delta: float) -> None:
        self.assertEqual(len(shown), len(expected))
        for one, other in zip(shown, expected):
            self.assertAlmostEqual(one, other, delta=delta)

    def assert_rounds(self, text: str, value: float) -> None:
        decimals = len(text.partition(".")[2])
        self.assertAlmostEqual(number(text), value, delta=0.5001 * 10**-decimals, msg=text)

    def test_a_simulation_shows_its_verdict_estimate_convergence_and_distribution(self) -> None:
        run = self.draw("simulate", "draws", "--trials", "1e6")
        gain = run["quantities"]["gain"]
        self.assertEqual(self.browser.each(".verdict .badge"), [run["verdict"]])
        mean, half_width = self.text(".value").split(" ± ")
        self.assert_rounds(mean, gain["mean"])
        self.assert_rounds(half_width, gain["interval"][1] - gain["mean"])
        self.assertIn(gain["exact"], self.text(".card"))
        for fact in (run["digest"], "pcg 1", "simulate draws --trials 1e6"):
            self.assertIn(fact, self.text("#provenance"))

        last = "e.points.getItem(e.points.length - 1).y"
        converging = self.figure("The estimate converges") + " .plot > svg"
        self.assert_close(
            self.drawn(converging + ":first-of-type", ".line", last), [gain["mean"]], 1e-4
        )
        self.assert_close(
            self.drawn(converging + ":last-of-type", ".line", last), [gain["z"]], 0.01
        )

        odds = self.json("exact", "draws", "--no-save")["quantities"]["gain"]["distribution"]
        figure = self.figure("Distribution of gain")
        rows = self.rows(figure)
        self.assertEqual([[row["gain"], row["fraction"]] for row in rows], odds)
        shares = [float(row["simulated"]) for row in rows]
        self.assertAlmostEqual(sum(i * share for i, share in enumerate(shares, 1)), gain["mean"])
        tops = "e.y.baseVal.valueInSpecifiedUnits"
        self.assert_close(
            self.drawn(figure + " .plot > svg:first-of-type", ".bar", tops), shares, 1e-4
        )
        for row, share in zip(rows, shares):
            p = Fraction(row["fraction"])
            self.assert_rounds(row["residual"], (share - p) / math.sqrt(p * (1 - p) / 1e6))

    def test_the_scatter_is_of_the_very_trials_that_were_played(self) -> None:
        run = self.draw("simulate", "cards", "--set", "hands=20", "--trials", 1000, "--seed", 7)
        tips = self.browser.each(self.figure("The first 1,000 trials") + " .speck")
        total = sum(int(tip.split(": ")[1]) for tip in tips)
        self.assertAlmostEqual(total / 1000, run["quantities"]["gain"]["mean"])

        self.draw("simulate", "cards", "--set", "hands=20", "--trials", "1e5", "--shard", "1/3")
        self.assertIn("shard 1/3", self.text(".verdict"))
        trial, gain = re.findall(r"-?\d+", self.browser.each(".speck")[0])
        self.assertGreater(int(trial), 0)
        self.assertIn(f"gain = {gain}\n", self.call("replay", "run.h5", "--trial", trial).stdout)

    def test_many_values_are_gathered_in_spans_that_lose_nothing(self) -> None:
        self.draw("exact", "draws", "--set", f"values={list(range(300))}", "--set", "offers=0")
        rows = self.rows(self.figure("Distribution of gain"))
        self.assertEqual([row["fraction"] for row in rows], ["1/100"] * 100)

    def test_a_board_is_a_ring_of_shares_with_bars_and_residuals(self) -> None:
        share = self.draw("simulate", "monopoly", "--trials", "2e6")["quantities"]["share"]
        self.assertEqual(self.browser.each(".board li[title]", "e.title"), share["labels"])
        for text, mean in zip(self.browser.each(".board b"), share["mean"]):
            self.assert_rounds(text.rstrip("%"), 100 * mean)
        places = self.browser.each(
            ".board li[title]", "[+e.style.gridRowStart, +e.style.gridColumnStart]"
        )
        self.assertEqual([places[i] for i in (0, 10, 20, 30)], [[11, 11], [11, 1], [1, 1], [1, 11]])
        self.assertEqual({math.dist(places[i - 1], places[i]) for i in range(40)}, {1})
        self.assertEqual(self.rows(".centre")[0]["the highest"], "Prigione/Transito")
        residuals = self.figure("share by square") + " .plot > svg:last-of-type"
        self.assert_close(self.drawn(residuals, ".dot"), share["z"], 0.01)

    def test_a_learning_curve(self) -> None:
        curve = self.draw("simulate", "matches", "--set", "heap=9", "--trials", 5000)
        panel = self.figure("win by game") + " .plot > svg:first-of-type"
        self.assert_close(
            self.drawn(panel, ".dot"), curve["quantities"]["win_by_game"]["mean"], 1e-3
        )

    def test_tables_are_drawn_as_they_ask(self) -> None:
        table = self.draw("optimize", "draws")["tables"]["thresholds"]
        figure = self.figure("The gain with each threshold")
        self.assert_close(self.drawn(figure, ".dot"), [row["gain"] for row in table], 2e-3)
        self.assertIn("8, 8, 7, 6", self.text(".strategy"))
        self.assertIn("The first 500 of 10,000 rows", self.text("summary"))

        beats = self.draw("exact", "dice")["tables"]["beats"]
        cells = self.browser.each(".matrix td + td", "[e.firstChild.textContent, e.className]")
        self.assertEqual(
            [text for text, _ in cells],
            [f"{float(Fraction(row[die])):.3f}" for row in beats for die in "ABCD"],
        )
        self.assertEqual((cells[1][1], cells[4][1]), ("cool", "warm"))  # B beats A

    def test_a_tree_is_whole_and_folds_open(self) -> None:
        self.draw("exact", "mastermind", "--set", "pegs=3", "--tree", "tree.json")

        def guesses(node: Any, mark: str = "") -> list[str]:
            own = mark + "".join(map(str, node["guess"]))
            return [own, *(g for key, child in node["next"].items() for g in guesses(child, key))]

        line = "[...e.querySelectorAll('b, i')].map(part => part.textContent).join('')"
        self.assertEqual(
            self.browser.each(".tree summary, .tree p", line),
            guesses(json.loads(self.read("tree.json"))),
        )
        height = "document.querySelector('.tree').offsetHeight"
        folded = self.browser.value(height)
        self.browser.value("document.querySelector('.tree details details summary').click()")
        self.assertGreater(self.browser.value(height), folded)

    def test_a_huge_tree_is_cut_and_says_so(self) -> None:
        self.draw(
            "exact",
            "mastermind",
            "--set",
            "pegs=5",
            "--set",
            "colors=7",
            "--set",
            "strategy=first-consistent",
        )
        self.assertRegex(
            self.text(self.figure("The strategy") + " .caption"),
            "only the first .* of 16,807 guesses",
        )
        self.assertLess(len(self.read("page.html")), 1_500_000)

    def test_a_sweep_is_a_line_or_a_heat_map(self) -> None:
        sweep = self.draw("sweep", "draws", "--vary", "offers=1..4", "--trials", "1e5")
        means = [run["quantities"]["gain"]["mean"] for run in sweep["runs"]]
        self.assert_close(self.drawn(self.figure("gain by offers"), ".dot"), means, 1e-3)
        rows = self.rows(self.figure("The points"))
        self.assertEqual([row["offers"] for row in rows], ["4", "3", "2", "1"])
        for row, run in zip(rows, sweep["runs"][::-1]):
            self.assert_rounds(row["from best"], run["difference"]["mean"])

        sweep = self.draw(
            "sweep", "draws", "--vary", "offers=1..3", "--vary", "cost=0,1", "--trials", "1e5"
        )
        cells = self.browser.each(".map td + td", "[e.textContent, e.matches('.marked')]")
        self.assertEqual([marked for _, marked in cells], [i == sweep["best"] for i in range(6)])
        for (text, _), run in zip(cells, sweep["runs"]):
            self.assert_rounds(text, run["quantities"]["gain"]["mean"])

    def test_scaling_stands_against_the_ideal(self) -> None:
        rows = self.draw("scale", "draws", "--trials", "1e7", "--threads", "1,2")["tables"][
            "scaling"
        ]
        self.assert_close(
            self.drawn(self.figure("Speed-up"), ".dot"), [row["speedup"] for row in rows], 0.05
        )
        self.assertIn("ideal", self.text(".legend"))

    def test_tables_fit_a_desktop_window(self) -> None:
        for run in (("optimize", "monopoly-us"), ("scale", "cards", "--trials", 9, "--threads", 1)):
            self.draw(run)
            self.browser.resize(DESKTOP)
            hidden = self.browser.each(".sheet", "e.scrollWidth - e.clientWidth")
            self.assertEqual(set(hidden), {0}, run)

    def test_a_race_tells_how_sure_it_is(self) -> None:
        race = self.draw("optimize", "dice", "--method", "simulation", "--margin", 0.05)
        self.assertIn(race["notes"][0], self.text(".verdict"))

    def test_the_verdicts_of_all_files_come_first(self) -> None:
        self.call("verify", "draws", "dice", "--trials", "1e5", "-o", "a.h5")
        wrong = self.json(
            "simulate", "draws", "--trials", "1e5", "--claim", "gain=8", "-o", "b.h5", status=1
        )
        self.call("simulate", "cards", "--trials", 1, "-o", "c.h5")
        self.call("exact", "cards", "--claim", "gain=0", "-o", "d.h5")
        self.load("a.h5", "b.h5", "c.h5", "d.h5")
        self.assertEqual(
            self.browser.each("#verdicts .verdict .badge"),
            ["agrees", "disagrees", "undecided", "agrees"],
        )
        self.assertIn(wrong["quantities"]["gain"]["reason"], self.text("#verdicts"))
        self.assertEqual(
            [row["quantity"] for row in self.rows(".summary")], ["gain", "points", "win"]
        )

    def test_unfinished_and_empty_runs(self) -> None:
        run = self.draw("simulate", "draws", "--trials", "1e15", "--time-limit", "0.2s", status=75)
        self.assertIn("incomplete", self.browser.each(".verdict .badge"))
        self.assertIn(
            f"{run['trials']:,} of " if run["trials"] else "No trials", self.text(".verdict")
        )
        for words in (["simulate", "monopoly"], ["sweep", "draws", "--vary", "offers=1,2"]):
            self.draw(words, "--trials", 10, "--shard", "1/2")
            self.assertIn("No trials yet", self.text(".verdict"))
            self.assertEqual(self.browser.each(".plot .simulated"), [])

    def test_hostile_names_stay_text(self) -> None:
        names = [json.dumps(name) for name in HOSTILE]
        dice = "\n".join(f"{name} = [{i}, 5]" for i, name in enumerate(names))
        squares = ", ".join(f"{{ name = {name} }}" for name in names * 2)
        rules = self.write("<u a='\">.toml", f'game = "dice"\n[dice]\n{dice}')
        board = self.write(
            "board.toml", f'game = "monopoly-simple"\ndoubles_limit = 0\nsquares = [{squares}]'
        )
        self.call("verify", rules, board, "--trials", "2e5", "-o", "<img src=x>.h5")
        self.call(
            "sweep",
            rules,
            "--vary",
            f"opponent=[{','.join(names)}]",
            "--trials",
            1000,
            "-o",
            "s.h5",
        )
        self.load("<img src=x>.h5", "s.h5")
        self.assertCountEqual(self.browser.each(".matrix th + th"), HOSTILE)
        self.assertEqual(self.browser.each(".board div > span"), HOSTILE * 2)
        self.assertEqual(self.browser.each(".board li[title]", "e.title")[1], "1 " + HOSTILE[1])
        self.assertIn(HOSTILE[0], self.browser.each("text.y"))
        self.assertIn("<img src=x>.h5", self.text("#provenance"))
        self.load("s.h5")
        self.assertEqual(self.browser.value("document.title"), "<u a='\"> · croupier")

    def test_the_page_is_dark_on_a_dark_screen_but_never_on_paper(self) -> None:
        self.draw("exact", "draws")
        for media, scheme, is_dark in [
            ("screen", "light", False),
            ("screen", "dark", True),
            ("print", "dark", False),
        ]:
            self.browser.emulate(media, scheme)
            ink, paper = (
                int(
                    re.findall(
                        r"\d+", self.browser.value(f"getComputedStyle(document.body).{name}")
                    )[0]
                )
                for name in ("color", "backgroundColor")
            )
            self.assertGreater(ink - paper if is_dark else paper - ink, 180, (media, scheme))


if __name__ == "__main__":
    if not CHROMIUM:
        give_up("there is no chromium on PATH")
    unittest.main()
