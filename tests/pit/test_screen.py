from threading import Event

from msgspec.structs import replace
from playwright.sync_api import expect
from yarl import URL

from controller.trace.lines import Resolve
from drivers.observations import DeviceStatus
from tests.pit import samples
from tests.pit.samples import box, hand, view, violation


def test_an_alert_tells_everything_in_table_time_and_can_be_corrected(page, open_screen):
    screen = open_screen(started="2020-01-02T23:59:00+10:00", adaptation=True)
    screen.show(view=view(box(3, hand("AH QS", 21, blackjack=True)), dealer_name="D101"), finding=violation())
    alert = page.locator(".alert[data-code=payout-wrong]")
    expect(alert).to_contain_text("BJ01 · Box 3")
    for words in [
        "Player is owed $12.50",
        "2020-01-03 00:00:35 · Dealer D101 · s 15(1), Queensland",
        "House remedy",
        "Adaptation",
    ]:
        expect(alert.get_by_text(words)).to_be_visible()
    expect(page.locator(".status")).to_have_text("1 new violation")
    expect(page.locator("[data-box='3']")).to_contain_text("Alert")

    screen.show(finding=violation(box=4, amount=100_000))
    screen.show(finding=samples.corrected())
    expect(page.locator(".alert.corrected")).to_contain_text("Box 3")
    expect(page.locator(".alert.violation")).to_contain_text("House is owed $1,000")
    expect(page.locator(".alert")).to_have_count(2)
    expect(page.locator("[data-box='3']")).not_to_contain_text("Alert")


def test_a_step_of_the_clock_leaves_earlier_alerts_their_times(page, open_screen):
    screen = open_screen(started="2020-01-02T20:00:00+10:00")
    stepped = replace(screen.desk.board.summary()["settings"], t=100, started="2020-01-02T23:00:00+10:00")
    screen.show(finding=violation(t=95), settings=stepped)
    screen.show(finding=violation(t=105))
    for load in (lambda: None, page.reload):
        load()
        expect(page.locator(".facts")).to_contain_text(["23:00:05", "20:01:35"])


def test_the_layout_shows_hands_money_and_doubt(page, open_screen):
    split = box(1, hand("8S 3D KH", 21), hand("8H 2C?", 10), chips=5000, insurance=1250)
    open_screen().show(view=view(split, box(7, hand("7D --", None))), card_time=-200)
    first, last = page.locator("[data-box='1']"), page.locator("[data-box='7']")
    expect(first.locator(".tag")).to_have_text(["21", "10?", "$50", "Ins. $12.50", "Wager $25", "1"])
    expect(first.locator(".uncertain")).to_have_attribute("data-card", "2C")
    expect(last.locator(".unread")).to_contain_text("UNREAD")
    expect(page.locator(".steps .current")).to_have_text("Players' turns")
    expect(page.locator(".readings")).to_contain_text("5 min ago")
    assert first.bounding_box()["x"] > last.bounding_box()["x"]  # the dealer, at the top, has box 1 on the left


def test_doubts_and_faults_are_not_violations(page, open_screen):
    screen = open_screen()
    fault = DeviceStatus(1, "chip reader", False, ("2.bet", "1.bet", "sweep"), "No answer.", "Check the cable.")
    screen.show(finding=samples.unverified(), device=fault)
    screen.show(finding=samples.warning())
    expect(page.locator(".alert.warning")).to_have_attribute("data-code", "unshuffled")
    expect(page.locator("li.unverified")).to_contain_text("Box 5")
    expect(page.locator("article.fault")).to_contain_text("Not monitored the sweep signal; bets on boxes 1, 2")
    expect(page.locator("[data-box='2']")).to_contain_text("Not read")
    expect(page.locator(".violation")).to_have_count(0)

    screen.show(finding=violation())
    expect(page.locator(".status")).to_contain_text("and 1 device fault")

    screen.show(device=DeviceStatus(2, "chip reader", True))
    expect(page.locator(".fault")).to_have_count(0)


def test_a_table_that_is_not_recording_is_named_on_every_screen(page, open_screen):
    screen = open_screen(*(samples.Desk(samples.board(name=name)) for name in ("BJ01", "BJ02")))
    screen.show("BJ02", device=DeviceStatus(1, "journal", False, (), "The disk is full."))
    expect(page.locator(".tile.fault")).to_contain_text("NOT RECORDING")
    page.locator(".tile.calm").click()
    expect(page.locator("nav")).to_contain_text("NOT RECORDING: BJ02")
    screen.show("BJ02", device=DeviceStatus(2, "journal", True))
    expect(page.locator("nav")).not_to_contain_text("NOT RECORDING")


def test_more_tabs_than_a_browser_has_connections_are_all_live(page, open_screen):
    screen = open_screen()
    for tab in [page.context.new_page() for _ in range(6)]:
        tab.goto(screen.url)
        expect(tab.locator("body")).to_have_attribute("data-link", "live")
    screen.show(finding=violation(message="Two\u2028lines"))
    tab.get_by_role("button", name="Acknowledge").click()
    expect(page.locator(".alert")).to_contain_text("Acknowledged by")
    assert screen.floor.feed.screens == 7


def test_faults_take_the_room_that_alerts_leave_on_a_wall(page, open_screen):
    screen = open_screen()
    page.set_viewport_size({"width": 1920, "height": 1080})
    for device in ("shoe", "chip reader", "gpio"):
        screen.show(device=DeviceStatus(1, device, False, ("sweep",), "No answer.", "Check the cable. " * 5))
    expect(page.locator("article.fault")).to_have_count(3)
    expect(page.locator("article.fault").last).to_be_in_viewport(ratio=0.99)
    for _ in range(10):
        screen.show(finding=violation())
    expect(page.locator(".alert")).to_have_count(10)
    for kind in (".alert", "article.fault"):
        expect(page.locator(kind).first).to_be_in_viewport(ratio=0.99)


def test_markup_stays_text(page, open_screen):
    markup = "<img src=x onerror=alert(1)>"
    screen = open_screen(name=markup, rules=markup)
    finding = violation(title=markup, message=markup, remedy=markup)
    screen.show(view=view(dealer_name=markup), finding=finding, device=DeviceStatus(1, markup, False, (), markup))
    for place in ["article.fault", "h1", ".rules", ".readings", ".title", ".facts"]:
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("img")).to_have_count(0)


def test_a_lost_server_shows_and_nothing_is_missed_or_doubled(page, open_screen, serve):
    screen = open_screen()
    screen.show(finding=violation(box=1))
    expect(page.locator(".alert")).to_have_count(1)
    expect(page.locator("#dead-link")).to_be_hidden()
    screen.close()
    expect(page.locator("#dead-link")).to_be_visible()

    screen.desk.board.show_finding(violation(box=2))
    serve(screen.desk, port=URL(screen.url).port)
    expect(page.locator(".alert .place")).to_have_text(["BJ01 · Box 2", "BJ01 · Box 1"])
    expect(page.locator("#dead-link")).to_be_hidden()


def test_a_hung_controller_shows_although_its_socket_is_open(page, open_screen):
    screen = open_screen()
    release = Event()
    screen.loop.call_soon_threadsafe(release.wait)
    try:
        expect(page.locator("#dead-link")).to_contain_text("Nothing below has been updated since")
        expect(page.locator("#dead-link")).to_be_visible()
    finally:
        release.set()
    expect(page.locator("#dead-link")).to_be_hidden()


def test_the_page_does_not_grow_yet_every_unresolved_alert_can_be_reached(page, open_screen):
    screen = open_screen()
    for number in range(1, 156):
        screen.show(finding=violation())
        if number <= 100:
            screen.show(action=Resolve(number, number, "upheld"))
    more = page.get_by_role("button", name="Show more (10 not listed)")
    expect(more).to_be_visible()
    expect(page.locator(".alert")).to_have_count(50)
    more.click()
    expect(page.locator(".alert.violation")).to_have_count(55)
    expect(page.locator(".alert.resolved")).to_have_count(5)


def test_the_floor_puts_trouble_first_and_shows_each_lost_link(page, open_screen):
    screen = open_screen(*(samples.Desk(samples.board(name=f"BJ{number}")) for number in range(8, 13)))
    expect(page.locator(".tile-name")).to_have_text(["BJ8", "BJ9", "BJ10", "BJ11", "BJ12"])
    screen.show("BJ12", view=view(box(3, hand("AH QS", 21)), dealer_name="<b>D101</b>"), finding=violation())
    screen.show("BJ10", finding=samples.warning())
    screen.show("BJ11", link=False)
    expect(page.locator(".tile-name")).to_have_text(["BJ12", "BJ11", "BJ10", "BJ8", "BJ9"])
    expect(page.locator(".alert .place")).to_have_text(["BJ12 · Box 3", "BJ10"])
    tallies = ["1 table with a violation", "1 table with no link", "1 table with a warning"]
    expect(page.locator(".floor-screen .tally")).to_have_text(tallies)
    page.locator(".tile", has_text="<b>D101</b>").click()
    expect(page.locator("[data-box='3'] .card")).to_have_count(2)
    expect(page.locator("nav")).to_contain_text("1 new alert1 table with no link")
    page.go_back()
    page.locator(".tile", has_text="No link").click()
    expect(page.locator("#dead-link")).to_contain_text("No link to BJ11")
    page.go_back()
    screen.loop.call_soon_threadsafe(screen.floor.show_link, "pit server's disk", False, "It is nearly full.")
    expect(page.locator("nav .fault")).to_contain_text("nearly full")
    expect(page.locator(".tile.calm")).to_have_count(2)
    screen.loop.call_soon_threadsafe(screen.floor.show_link, "broker", False, "Connection refused.")
    expect(page.locator("#dead-link")).to_contain_text("No link to the broker")
    expect(page.locator(".tile.calm")).to_have_count(0)


def test_a_wall_shows_all_of_120_tables(page, open_screen):
    open_screen(*(samples.Desk(samples.board(name=f"BJ{number}")) for number in range(120)))
    expect(page.locator(".tile", has_text="BJ119")).to_be_in_viewport(ratio=0.99)


def test_a_crowded_table_fits_a_wall_a_tablet_and_a_phone(page, open_screen):
    long_hand = hand("2S 3H AD 2C 4H AS 2D 3C", 18)
    crowd = [box(number, long_hand, long_hand, insurance=1250) for number in range(1, 10)]
    open_screen(boxes=9, name="High limit 12").show(view=view(*crowd, dealer_name="W" * 80), finding=violation())
    expect(page.locator(".alert")).to_be_visible()
    for width, height in [(1920, 1080), (1180, 820), (820, 1180), (390, 844)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        expect(page.locator(".alert .title")).to_be_in_viewport()
