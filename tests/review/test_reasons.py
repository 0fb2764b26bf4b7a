from linkctl.api.export import export
from tests.review.helpers import MARKUP, decided, follow, press
from tests.store.helpers import rows


def test_the_history_has_each_answer_with_its_reason_and_who_took_it_back(served, page, workspace):
    page.goto(served.url)
    page.keyboard.press("r")
    page.keyboard.type(f"yes {MARKUP}")
    page.keyboard.press("Enter")
    assert decided(workspace) == []
    press(page, "n")

    page.goto(f"{served.url}questions/decisions")
    page.fill("#reviewer", "Bo")
    follow(page, "#name button")
    page.goto(f"{served.url}questions/decisions")
    follow(page, "a.decision")
    press(page, "tu")
    history = export("history", workspace=workspace).query("origin == 'rejected'")
    assert rows(history[["event", "reason"]]) == [("rejected", f"yes {MARKUP}"), ("undone", None), ("rejected", None)]
    assert (history["by"] == "Bo").tolist() == [False, True, True]
    assert MARKUP in page.inner_text("#history")
