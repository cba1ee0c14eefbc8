from ttgraph.logs import append_record, read_records, redact


def test_passwords_are_hidden():
    assert redact("at postgresql://ana:p@ss@db/x now") == "at postgresql://ana:***@db/x now"
    assert redact("postgresql://u:ab/cd99@h/x") == "postgresql://u:***@h/x"
    assert redact("mysql://u:12/c#d9@h/x") == "mysql://u:***@h/x"
    assert redact("https://u:ab/cd@h/x") == "https://u:***@h/x"
    assert redact("mysql://db:3306/x?user=a@b") == "mysql://db:3306/x?user=a@b"
    assert redact("host=db password=hunter2 port=1") == "host=db password=*** port=1"
    assert redact("see https://example.org:8080/a@b") == "see https://example.org:8080/a@b"


def test_half_a_line_costs_no_other_record(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text('{"n": 1}\n{"n": ')
    append_record(log, {"n": 3, "urls": ["redis://:hunter2@db"]})
    assert list(read_records(log)) == [{"n": 1}, {"n": 3, "urls": ["redis://:***@db"]}]
