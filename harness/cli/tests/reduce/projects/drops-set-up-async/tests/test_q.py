import pytest
from q import Store


@pytest.fixture
async def store():
    yield Store()


@pytest.mark.parametrize("key", ["a", "_b"])
async def test_round(store, key):
    assert await store.size() == 0
    await store.put("other", 1)
    assert await store.get("other") == 1
    await store.put(key, 2)
    assert await store.size() == 2
    assert await store.get(key) == 2
