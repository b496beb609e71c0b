"""Which of NetworkTables' tables are choosers, for a program in either language."""

from frcsim_bridge.tables import chooser_tables, typed_tables


def test_a_chooser_is_known_by_its_type_or_else_by_its_topics():
    types = {
        "/WPILib's/.type": "string",
        "/WPILib's/options": "string[]",
        "/Team's/options": "string[]",
        "/Team's/selected": "string",
        "/Field/.type": "string",
        "/Field/options": "string[]",
        "/Numbers/options": "double[]",
    }
    assert typed_tables(types) == ["/WPILib's", "/Field"]
    widgets = {"/WPILib's": "String Chooser", "/Field": "Field2d"}
    assert chooser_tables(types, widgets) == ["/Team's", "/WPILib's"]
