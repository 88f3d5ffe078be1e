from benchmarks.fuzzing import outcomes


def test_a_changed_file_is_read_or_refused(tmp_path):
    results = list(outcomes(tmp_path, None, seed=0, cases=1000))
    assert [(one.path.name, one.fault) for one in results if one.fault] == []
    for refused in (False, True):
        assert len({one.path.suffix for one in results if one.refused is refused}) >= 16
