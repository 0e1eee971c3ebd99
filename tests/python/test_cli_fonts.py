"""A font given to the commands other than atlas and render."""

from pathlib import Path

import pytest

CJK = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")


@pytest.mark.skipif(not CJK.is_file(), reason=f"there is no {CJK}")
def test_info_lists_each_face(nearfield):
    faces = nearfield.report("info", CJK)["faces"]
    assert [face["face"] for face in faces] == list(range(10))
    assert (faces[2]["family"], faces[2]["glyphs"]) == ("Noto Sans CJK SC", 65535)
    assert "face 2     Noto Sans CJK SC Regular" in nearfield("info", CJK).stdout


def test_info_lists_axes(nearfield, shared_data):
    font = shared_data / "flat" / "fonts" / "Outfit-VF.woff2"
    (face,) = nearfield.report("info", font)["faces"]
    assert face["axes"] == [
        {"tag": "wght", "name": "Weight", "min": 100, "default": 100, "max": 900}
    ]
    assert "wght (Weight) from 100 to 900" in nearfield("info", font).stdout


def test_bake_points_to_atlas(nearfield, tmp_path):
    (tmp_path / "Font.TTF").write_bytes(b"\0\1\0\0")
    assert "nearfield atlas" in nearfield("bake", "Font.TTF", "-o", "a.png", status=2).stderr
    assert "cut off" in nearfield("info", "Font.TTF", status=1).stderr
