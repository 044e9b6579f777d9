import pytest

from ruleatlas.core import InputError
from ruleatlas.core.reading.tokenizer import tokenize


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_within_quotes_count_towards_a_line_number(end):
    text = end.join(['a,"two', 'lines"', "b,c", 'd,"open', ""])
    with pytest.raises(InputError, match="on line 4 "):
        tokenize([text.encode()], ",")
