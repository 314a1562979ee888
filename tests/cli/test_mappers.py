from PIL import Image

from facespan import synthetic


def test_a_mapper_is_trained_used_and_erased(facespan, tmp_path):
    (tmp_path / "rig").mkdir()
    rows = ["file,subject,lamp"]
    for person in range(12):
        for lamp in -50, 0, 50:
            (tmp_path / f"rig/{person}_{lamp}.png").write_bytes(synthetic.photo(person, (lamp, 0)))
            rows.append(f"{person}_{lamp}.png,{person},{lamp}")
    (tmp_path / "rig/labels.csv").write_text("\n".join(rows))
    train = ["mapper", "train", "cli-rig", "rig", "--crop", "aligned", "--labels", "rig/labels.csv"]
    trained = facespan(*train, "--discrete", "lamp").stdout
    assert "lamp (3 values)" in trained
    assert "Skipped" not in trained
    assert "cli-rig" in facespan("mapper", "list").stdout

    face = ["rig/0_50.png", "--mapper", "cli-rig", "--crop", "aligned"]
    [feature] = facespan.json("features", *face, "--known", "lamp=-50")["features"]
    assert float(feature["nuisance"]["lamp"]) == -50
    facespan("render", *face, "-o", "lamps.png")
    with Image.open(tmp_path / "lamps.png") as picture:
        assert picture.width == 3 * picture.height
    assert "would replace" in facespan("render", *face, "-o", face[0], code=2).stderr

    facespan("mapper", "erase", "cli-rig", "--yes")
    facespan("mapper", "show", "cli-rig", code=5)
    (tmp_path / "rig/labels.csv").write_text("\n".join([*rows, "missing.png,1,0"]))
    assert "missing.png" in facespan(*train, code=2).stderr
