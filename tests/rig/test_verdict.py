from xml.etree import ElementTree

from hil.scenario.junit import Result, junit_xml
from hil.scenario.model import Expectation
from hil.scenario.verdict import Verdict, compare

ALERT = {"kind": "violation", "code": "payout-wrong", "box": 1, "amount": 2500, "message": "Too much."}
LOST = {"device": "reader 1", "ok": False, "sources": ["1.bet"], "problem": "Silent."}
BACK = {"device": "reader 1", "ok": True}


def expecting(*outcomes):
    return [Expectation(line, "expect it", outcome) for line, outcome in enumerate(outcomes, 1)]


def test_one_expectation_excuses_one_alert():
    verdict = compare(expecting({"kind": "alert", "code": "payout-wrong"}), [ALERT, ALERT])
    assert verdict.failures == ["unexpected payout-wrong on box 1 (+$25.00): Too much."]


def test_the_wrong_amount_is_both_missing_and_unexpected():
    verdict = compare(expecting({"kind": "alert", "code": "payout-wrong", "amount": -2500}), [ALERT])
    assert (verdict.missing, len(verdict.unexpected)) == (["line 1 did not happen: expect it"], 1)


def test_a_loose_expectation_does_not_take_a_particular_ones_alert():
    loose = {"kind": "alert", "code": "payout-wrong"}
    assert compare(expecting(loose, loose | {"box": 1}), [ALERT, ALERT | {"box": 2}]).failures == []


def test_a_wrong_result_says_what_it_was():
    verdict = compare(expecting({"kind": "result", "box": 1, "net": 0}), [{"kind": "round", "net": {"1": -500}}])
    assert verdict.failures == ["line 1 did not happen: expect it (it was due -$5.00)"]


def test_a_device_comes_back_only_after_a_fault():
    back = expecting({"kind": "recovery", "device": "1.bet"})
    assert (len(compare(back, [BACK, LOST]).missing), compare(back, [LOST, BACK]).failures) == (1, [])


def test_an_unexpected_device_fault_fails_unless_it_clears():
    said = ["unexpected fault on reader 1: Silent."]
    assert (compare([], [LOST]), compare([], [LOST, BACK])) == (Verdict(unexpected=said), Verdict(notes=said))


def test_what_a_mode_cannot_see_is_said():
    verdict = compare(expecting({"kind": "lamp"}), [], unchecked=("lamp",))
    assert verdict == Verdict(notes=["line 1 is not checked in this mode: expect it"])


def test_junit_counts_and_keeps_text_as_text():
    verdicts = {"a<&": Verdict(missing=["</failure>\x1b"]), "b": Verdict(skipped="no USB"), "c": Verdict()}
    suite = ElementTree.fromstring(junit_xml("trace", [Result(*each, 1.0) for each in verdicts.items()]))[0]
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert (suite[0].get("name"), suite[0].findtext("failure")) == ("a<&", "</failure>?")
