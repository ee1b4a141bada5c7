from anaphora.english import tree_head  # noqa: F401
