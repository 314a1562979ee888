import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    """As in the server. Small matrices are many times slower when BLAS threads share busy cores."""
    with threadpool_limits(1):
        yield
