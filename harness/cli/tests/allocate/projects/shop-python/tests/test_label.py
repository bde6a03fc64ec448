import pytest
from shop import label


@pytest.mark.parametrize(("count", "text"), [(0, "empty"), (1, "item"), (10, "full")])
def test_label(count, text):
    assert label(count) == text
