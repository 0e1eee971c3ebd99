"""Fixtures for the tests of the Python package, which ./dev test puts on PYTHONPATH."""

import pytest
from package_support import KNOT

import nearfield as nf


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def knot():
    return nf.load(KNOT)


@pytest.fixture
def ball():
    return nf.Formula("uniform float r = 1.0; float scene(vec3 p) { return length(p) - r; }")
