"""A supervisor's work, in a real browser."""

from playwright.sync_api import expect

from controller.pit.access.passwords import hash_password
from controller.pit.access.staff import Member
from controller.trace import lines
from tests.pit import samples
from tests.pit.samples import box, hand, view, violation

COUNT_TONES = """
window.tones = 0;
window.allowed = false;
Object.defineProperty(BaseAudioContext.prototype, "state", { get: () => (allowed ? "running" : "suspended") });
AudioContext.prototype.resume = () => (allowed = true);
OscillatorNode.prototype.start = () => tones++;
OscillatorNode.prototype.stop = () => {};
"""


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def submit(page, action, *choices, **typed):
    press(page, action)
    dialog = page.get_by_role("dialog")
    for choice in choices:
        dialog.get_by_role("radio", name=choice).check()
    for name, value in typed.items():
        dialog.locator(f"[name={name}]").fill(value)
    press(dialog, action)


def test_signing_in_from_no_staff_to_removal(page, serve):
    served = serve()
    page.goto(served.url)
    expect(page.get_by_text("pitwatch staff --config FILE add")).to_be_visible()
    served.staff.add(first := Member("D101", "supervisor", hash_password("green felt")))
    page.get_by_label("Name").fill("D101")
    page.get_by_label("Password").fill("red felt")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_have_text("Wrong name or password.")
    page.get_by_label("Password").fill("green felt")
    press(page, "Sign in")
    expect(page.locator("h1")).to_have_text("BJ01")
    served.staff.remove(first)
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_an_alert_sounds_from_arrival_and_a_display_sees_it_resolved(page, browser, open_screen):
    page.add_init_script(COUNT_TONES)
    screen = open_screen()
    with browser.new_context() as other:
        wall = other.new_page()
        wall.goto(screen.link("display"))
        screen.show(finding=violation())
        page.get_by_role("button", name="Sound is blocked").click()
        expect(page.locator("nav")).not_to_contain_text("Sound is blocked")
        expect(page).to_have_title("(1) BJ01 · Pitwatch")
        assert page.evaluate("tones") > 0
        expect(wall.locator(".alert.calling")).to_be_visible()
        expect(wall.locator("main button")).to_have_count(0)

        press(page, "Acknowledge")
        expect(wall.locator(".alert")).to_contain_text("Acknowledged by Supervisor")
        expect(page).to_have_title("BJ01 · Pitwatch")
        expect(page.locator(".status")).to_have_text("1 to resolve")
        submit(page, "Resolve", "Corrected", why="Paid <i>$12.50</i>")
        expect(wall.locator(".alert.resolved")).to_contain_text(
            "Resolved as corrected by Supervisor: Paid <i>$12.50</i>"
        )
        expect(wall.locator(".status")).to_have_text("Watching")


def test_each_form_sends_its_action_and_a_refusal_keeps_what_was_typed(page, open_screen):
    screen = open_screen()
    screen.show(view=view(box(1, hand("8S --", None))))
    expect(page.locator(".card.unread")).to_be_visible()
    submit(page, "Enter a card", "10", "Hearts", why="a")
    submit(page, "Void round", why="b")
    submit(page, "One more round", why="c")
    submit(page, "Change dealer", dealer="D102", burn_cards="1")
    submit(page, "Change limits", min="19.99", why="d")
    submit(page, "Flag a chip", "Stolen", uid="E0040150", why="e")
    submit(page, "Close table")
    expect(page.locator(".status")).to_have_text("Closed")
    by = {"by": "Supervisor"}
    assert screen.desk.actions == [
        lines.CardEntered(100, 81.0, "TH", why="a", **by),
        lines.VoidRound(101, why="b", **by),
        lines.OneMoreRound(102, why="c", **by),
        lines.DealerChange(103, "D102", 1, **by),
        lines.Limits(104, 1999, 50000, why="d", **by),
        lines.FlagChip(105, "E0040150", "stolen", why="e", **by),
        lines.CloseTable(106, **by),
    ]
    screen.show(link=False)
    submit(page, "Open table", why="Evening shift")
    expect(page.locator("dialog .problem")).to_have_text("The table cannot be reached.")
    expect(page.locator("[name=why]")).to_have_value("Evening shift")


def test_an_alerts_round_opens_before_the_server_answers_and_keeps_its_step_when_it_does(page, open_screen, tmp_path):
    held = []
    page.route(lambda url: "/round?" in url and "ahead" not in url, lambda route: held.append(route))
    with page.expect_request_finished(lambda request: "ahead=true" in request.url) as ahead:
        open_screen(samples.recorded_desk(tmp_path))
    story = ahead.value.response().json()
    page.get_by_role("link", name="Replay").first.click()
    press(page, "First")
    expect(page.locator(".readings")).to_contain_text(f"1 of {len(story['steps'])}")
    story["steps"].append(story["steps"][-1])
    held[0].fulfill(json=story)
    expect(page.locator(".readings")).to_contain_text(f"1 of {len(story['steps'])}")


def test_one_tap_replays_an_alert_and_history_and_reports_hold_it(page, open_screen, tmp_path):
    desk = samples.recorded_desk(tmp_path)
    alerts = list(desk.board.alerts)
    newest = max(alerts, key=lambda alert: alert["id"])
    open_screen(desk)
    page.get_by_role("link", name="Replay").first.click()
    expect(page.locator(".story .current")).to_contain_text(newest["title"])
    expect(page.locator(".readings")).to_contain_text(f"{desk.board.summary()['settings'].clock(newest['t']):%H:%M:%S}")
    press(page, "First")
    expect(page.locator(".layout .card")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".readings")).to_contain_text("2 of")
    press(page, "To the finding")
    expect(page.locator(".layout .card").first).to_be_visible()

    page.get_by_role("link", name="History").click()
    expect(page.locator(".row")).to_have_count(len(alerts))
    page.get_by_label("Words or code").fill(newest["code"])
    press(page, "Show")
    expect(page.locator(".row")).to_have_count(sum(alert["code"] == newest["code"] for alert in alerts))

    page.get_by_role("link", name="Reports").click()
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text(desk.board.id)
    page.get_by_label("To", exact=True).fill("2001-01-01T00:00")
    press(page, "Show")
    expect(page.locator(".problem")).to_contain_text("ends before it begins")


def test_history_shows_what_became_of_each_round_and_what_each_override_was_about(page, open_screen, tmp_path):
    screen = open_screen(samples.overridden_desk(tmp_path))
    page.goto(f"{screen.url}#history?show=rounds")
    expect(page.locator(".row")).to_have_class(["row unverified", "row calm", "row violation", "row calm"])
    expect(page.locator(".row .outcome")).to_have_text(["", "Wrong payout (mistaken)", "Wrong payout", ""])
    assert len({link.bounding_box()["x"] for link in page.get_by_role("link", name="Replay").all()}) == 1
    page.goto(f"{screen.url}#history?show=actions")
    expect(page.locator(".row").last).to_contain_text("Box 3Resolved as mistaken by AnnWrong payoutA tip")
    expect(page.get_by_role("link", name="Replay")).to_have_count(2)


def test_an_empty_layout_offers_no_form_to_void_or_enter_a_card(page, open_screen):
    open_screen()
    for action in ("Void round", "Enter a card"):
        press(page, action)
        expect(page.locator("dialog .problem")).to_contain_text("on the layout")
        expect(page.locator("dialog input")).to_have_count(0)
        press(page, "Close")


def test_a_closed_table_stands_out_while_cards_leave_its_shoe(page, open_screen):
    screen = open_screen()
    screen.show(action=lines.CloseTable(-500, by="Ann"), card_time=-400)
    expect(page.locator(".status")).to_have_text("Closed")
    screen.show(card_time=0)
    expect(page.locator(".status.warning")).to_have_text("Dealing while closed")
