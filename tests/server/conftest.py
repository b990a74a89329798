import pytest

from tests import servers


@pytest.fixture(scope="package")
def postgresql():
    with servers.postgresql() as url:
        yield url
