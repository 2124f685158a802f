import pytest

from askfirst.arguments import parse
from askfirst.commands import calibrate
from askfirst_core.errors import AskfirstError, Code

ROW = '{"scores": {"A": 0.75, "B": 0.25}, "correct": ["A"]}'


@pytest.fixture
def threshold(tmp_path):
    def threshold(text):
        (path := tmp_path / "scores.jsonl").write_bytes(text.encode())
        [record] = calibrate.run(parse(["calibrate", "--scores", str(path), "--coverage", "0.5"])).records
        return record["threshold"], record["n"]

    return threshold


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeffScores of May\r\n\r\n{ROW}\r\n\r\n{ROW}",
        f"# model 7\n{ROW},\n{ROW},\n",
        f"[{ROW}, {ROW}]".replace('["A"]', '" A"').replace("scores", "Scores").replace("0.75", '"0.75"'),
    ],
)
def test_scores_as_people_save_them_read_alike(threshold, text):
    assert threshold(text) == (0.25, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROW.replace('["A"]', '"A, B"'), "several labels"),
        (ROW.replace('["A"]', '["a"]'), "spell the two alike"),
        (ROW.replace("0.75", "75"), "scores, A: .*equal to 1"),
        (ROW.replace("correct", "corect"), "did you mean 'correct'"),
        ("# Nothing yet", "no records"),
    ],
)
def test_scores_that_would_be_misread_name_their_cause(threshold, text, cause):
    with pytest.raises(AskfirstError, match=cause) as caught:
        threshold(text)
    assert caught.value.code is Code.BAD_INPUT
